/* Advice for real time and for several cases. It is followed, and the runs are held to closed forms. */
#include "tests/testing.h"
#include <stdlib.h>

static json_t *advice_on(const char *arguments) {
    const command_result run = shell("stifflab advise %s --json --budget 300", arguments);
    REQUIRE(run.status == 0, "%s: %s%s", arguments, run.err, run.out);
    return json_of(run.out);
}

static const json_t *best_of(const json_t *advice) {
    const json_t *best = json_object_get(advice, "recommendation");
    REQUIRE(json_is_object(best), "none fits: %s", json_string_value(json_object_get(advice, "message")));
    return best;
}

static double number(const json_t *json, const char *key) { return json_number_value(json_object_get(json, key)); }

static const char *text(const json_t *json, const char *key) {
    const char *found = json_string_value(json_object_get(json, key));
    return found ? found : "";
}

static const char *words_of(const json_t *advice, const char *key) {
    const json_t *words = json_object_get(best_of(advice), key);
    sl_text line = sl_text_new(arena);
    for (size_t i = 0; i < json_array_size(words); i++)
        sl_text_add(&line, " %s", json_string_value(json_array_get(words, i)));
    return line.chars;
}

/* The largest difference of a run's first value from a closed form, over all its rows. */
static double worst_error(const char *model, const char *words, double (*exact)(double t)) {
    const sl_strings rows = sl_split(arena, shell("stifflab run %s %s", model, words).out, "\n");
    double worst = 0;
    int count = 0;
    SL_EACH (row, rows) {
        char *end = NULL;
        const double t = strtod(*row, &end);
        if (end == *row || *end != ',') continue;
        worst = worse(worst, fabs(strtod(end + 1, NULL) - exact(t)));
        count++;
    }
    REQUIRE(count > 20, "only %d rows", count);
    return worst;
}

/* The lag is on for the first 1.2 ms of every 4. */
static double valve(double t) {
    double x = 0;
    for (int k = 0; 0.004 * k < t; k++) {
        const double start = 0.004 * k;
        x += exp((fmin(start + 0.0012, t) - t) / 0.05) - exp((start - t) / 0.05);
    }
    return x;
}

TEST(a_switch_between_frames_is_paid_for_and_named) {
    scratch_file("pwm.mech", "x'=(heav(0.0012-mod(t,0.004))-x)/0.05\ny'=1+1e-4*heav(sin(3000*t))-y\n@ total=0.1");
    const json_t *advice = advice_on("pwm.mech --h 0.001 -s rk4 --deadline 10");
    const double size = valve(0.097);
    CHECK(worst_error("pwm.mech", "-s rk4 --real-time --h 0.001", valve) > 0.1 * size, "plain steps are far off");
    CHECK_NEAR(worst_error("pwm.mech", words_of(advice, "args"), valve) / size, number(best_of(advice), "error"), 1e-5);
    CHECK(number(best_of(advice), "error") < 0.01, "two digits");
    CHECK_HAS(text(advice, "costly_switch"), "pwm.mech:1:5");
    CHECK_HAS(words_of(advice, "export_args"), " -s rk4 --h 0.001 --substeps ");
}

TEST(a_switch_is_named_though_the_winners_own_error_hides_it) {
    CHECK_HAS(text(advice_on("relay --h 0.01 -s euler -s rk4 --deadline 10"), "costly_switch"), "relay.mech:");
}

TEST(an_event_is_blamed_only_if_it_has_to_wait) {
    const char *model = "held u=0\nx'=(u-x)/0.01\nevery %g {u=1-u}\n@ total=0.1";
    scratch_file("late.mech", sl_format(arena, model, 0.0025));
    scratch_file("timely.mech", sl_format(arena, model, 0.002));
    const json_t *late = advice_on("late.mech --h 0.001 -s rk4 --deadline 10");
    CHECK_NEAR(json_number_at(best_of(late), "frame", "substeps"), 2, 0);
    CU_ASSERT(json_is_string(json_object_get(late, "costly_switch")));
    const json_t *timely = advice_on("timely.mech --h 0.001 -s euler --deadline 10");
    CHECK(json_number_at(best_of(timely), "frame", "substeps") > 1, "Euler's own error needs substeps");
    CU_ASSERT(json_is_null(json_object_get(timely, "costly_switch")));
}

static double decay(double t) { return exp(-500 * t); }

/* Nothing of the transient is left at the end. */
TEST(frames_are_judged_though_a_controller_acts_in_each) {
    scratch_file("sampled.mech", "init x=1\nheld n=0\nx'=-500*x\nevery 0.001 {n=n+1}\n@ total=0.1");
    const json_t *advice = advice_on("sampled.mech --h 0.001 -s euler --deadline 10");
    CHECK_NEAR(worst_error("sampled.mech", words_of(advice, "args"), decay), 0.004, 0.003);
}

/* A lag of 0.01 behind a ramp that is held is half a frame late. */
TEST(held_inputs_are_blamed_where_no_substeps_help) {
    scratch_file("fed.mech", "input u=0\nx'=(u-x)/0.01\n@ total=0.1");
    scratch_file("ramp.csv", "t,u\n0,0\n0.1,1\n");
    const command_result run =
        shell("stifflab advise fed.mech --inputs ramp.csv --h 0.002 -s rk4 --watch x --budget 300 --deadline 10");
    CHECK_HAS(run.out, "None fits");
    CHECK_HAS(run.out, "Holding the inputs over a frame");
    CHECK_HAS(run.out, "x is off by 0.011");
}

/* The block stops at t = 1 / 1.5 and then sticks, while a rig's friction flips between -1 and 1. */
TEST(dry_friction_gets_advice_with_its_chatter) {
    scratch_file("block.mech", "init v=1\nv'=-0.5-sign(v)\naux friction=sign(v)\n@ total=2");
    const json_t *advice = advice_on("block.mech --h 0.01 -s euler --deadline 10");
    const json_t *chatter = json_object_get(advice, "chatter");
    const double steps = json_number_at(best_of(advice), "frame", "substeps") * 100 * (2 - 1 / 1.5);
    CHECK_HAS(text(chatter, "switch"), "block.mech:2:9");
    CHECK_NEAR(number(chatter, "stuck"), 2 - 1 / 1.5, 0.02);
    CHECK_NEAR(number(chatter, "flips"), steps / 2, 0.02 * steps); /* One step down takes three to undo. */
    CU_ASSERT_STRING_EQUAL(text(chatter, "value"), "friction");
    CU_ASSERT_STRING_EQUAL(json_string_value(json_array_get(json_object_get(advice, "unjudged"), 0)), "friction");
    CHECK_HAS(shell("stifflab advise block.mech --h 0.01 -s euler --watch friction --budget 300").out, "None fits");
}

TEST(implicit_steppers_take_part_and_a_frames_work_is_counted) {
    scratch_file("cubic.mech", "init y=1\ny'=-1e4*(y^3-(1+t)^3)\n@ total=1");
    const json_t *frame =
        json_object_get(best_of(advice_on("cubic.mech --h 0.1 -s backward-euler --digits 3 --deadline 10")), "frame");
    CHECK_NEAR(number(frame, "substeps"), 1, 0);
    CHECK_NEAR(number(frame, "iterations"), 2, 0); /* The first leaves 0.01 of a step of 0.1, and the second 1e-4. */
    CHECK_NEAR(number(frame, "factorizations"), 2, 0);

    scratch_file("chain.mech", "par n=10\ninit x1=1\nx0=0\nx[1..n]'=x[j-1]*x[j-1]-x[j]\n@ total=1");
    double operations[2];
    for (int k = 0; k < 2; k++) {
        const char *line =
            sl_format(arena, "chain.mech --h 0.1 -s rk4 --watch x1 --set n=%d --deadline 10", 10 + 10 * k);
        frame = json_object_get(best_of(advice_on(line)), "frame");
        CHECK(number(frame, "evaluations") == 4 && number(frame, "iterations") == 0, "four stages");
        operations[k] = number(frame, "operations");
    }
    CHECK_NEAR(operations[1] - operations[0], 4 * 10 * 2, 0); /* A product and a difference for each further state. */
}

TEST(a_slow_undamped_mode_leaves_rk4_stable) {
    const json_t *advice = advice_on("pendulum --h 0.01 -s rk4 --t-end 2 --deadline 10");
    CHECK_NEAR(json_number_at(best_of(advice), "frame", "substeps"), 1, 0);
}

/* Euler is stable for h k < 2. */
TEST(real_time_advice_holds_for_every_case_and_names_the_limit) {
    scratch_file("lag.mech", "par k=1\ninit y=1\ny'=-k*(y-cos(t))\n@ total=0.2");
    scratch_file("rates.csv", "name;k\nslow;100\nfast;5000\nmiddle;2500\n");
    const json_t *advice = advice_on("lag.mech --h 0.001 -s euler --cases rates.csv --deadline 10"),
                 *best = best_of(advice);
    CHECK_NEAR(json_number_at(best, "frame", "substeps"), 4, 0);
    CHECK_NEAR(json_number_at(best, "frame", "margin"), 2.0 / 5000 * 4000, 0.02);
    CHECK_NEAR(number(best, "limiting_case"), 2, 0);
    CHECK_NEAR(json_number_at(json_array_get(json_object_get(advice, "cases"), 2), "values", "k"), 2500, 0);
    CHECK_NEAR(number(json_array_get(json_object_get(json_object_get(advice, "limiting"), "parameters"), 0), "value"),
               5000, 0);
    CHECK_HAS(shell("stifflab advise lag.mech --h 0.001 -s euler --cases rates.csv --budget 300").out,
              "The row that limits it is case 2 (k=5000)");
}

TEST(advice_for_digits_holds_for_every_case) {
    scratch_file("swing.mech", "par w=1\ninit x=1\nx'=w*v\nv'=-w*x\n@ total=1");
    scratch_file("swings.csv", "w,x\n1,2\n60,1e-6\n5,1\n");
    const double rows[][2] = {{1, 2}, {60, 1e-6}, {5, 1}};
    const char *const steppers[] = {"rk4", "dopri5"};
    for (int s = 0; s < SL_COUNT(steppers); s++) {
        const json_t *advice =
            advice_on(sl_format(arena, "swing.mech --digits 5 --cases swings.csv -s %s", steppers[s]));
        CHECK_NEAR(number(best_of(advice), "limiting_case"), 2, 0);
        const json_t *ends =
            json_object_get(json_of(shell("stifflab run swing.mech %s --json", words_of(advice, "args")).out), "cases");
        for (int k = 0; k < SL_COUNT(rows); k++)
            CHECK_NEAR(json_number_at(json_array_get(ends, k), "values", "x"), rows[k][1] * cos(rows[k][0]),
                       1e-5 * rows[k][1]);
    }
}

TEST(a_case_without_an_answer_is_named_and_a_bad_question_refused) {
    scratch_file("pole.mech", "init y=1\ny'=y^2\n@ total=2");
    scratch_file("starts.csv", "y\n0.1\n1\n");
    const command_result run = shell("stifflab advise pole.mech --cases starts.csv --budget 300");
    CU_ASSERT_EQUAL(run.status, 1);
    CHECK_HAS(run.out, "no answer for case 2 (y=1)");
    CHECK_HAS(shell("stifflab advise pole.mech --cases starts.csv --set Y=2").err, "takes no --set");
    CHECK_HAS(shell("(echo y; seq 1001) > many.csv; stifflab advise pole.mech --cases many.csv").err, "at most 1000");
    CHECK_HAS(shell("stifflab advise pole.mech --h 3").err, "longer than the whole run");
    CHECK_HAS(shell("stifflab advise pole.mech --h 0.1 -s auto").err, "no fixed cost");
    CHECK_HAS(shell("stifflab advise pole.mech --h 0.1 -s gsl-rk8pd").err, "no fixed cost");
    CHECK_HAS(shell("stifflab advise dahlquist -s gsl-rk8pd --budget 300").out, "-s gsl-rk8pd");
}
