/* Advice that must be right when it is followed, and none where the reference is in doubt. */
#include "analysis/advise/advise.h"
#include "tests/testing.h"

static void free_advice(void *advice) { sl_advice_free(advice); }

static const sl_advice *advice_among(const sl_system *system, double t_end, const char *stepper,
                                     sl_advice_options options, const sl_stepper *const *more) {
    sl_error error;
    options.size = sizeof options;
    options.budget = 300;
    options.steppers = (const char *[]){stepper, NULL};
    sl_advice *advice = sl_advise_among(system, t_end, &options, more, &error);
    REQUIRE(advice, "%s", error.message);
    sl_arena_defer(arena, free_advice, advice);
    return advice;
}

static const sl_advice *advice_on(const sl_system *system, double t_end, const char *stepper,
                                  sl_advice_options options) {
    return advice_among(system, t_end, stepper, options, NULL);
}

/* Runs the file as the advice says, to the time t. */
static double followed(const char *file, const sl_advice *advice, double t, const char *name) {
    sl_text line = sl_text_new(arena);
    REQUIRE(advice->best, "%s", advice->text);
    for (const char *const *word = advice->arguments; *word; word++) sl_text_add(&line, " %s", *word);
    return json_number_at(json_of(shell("stifflab run %s%s --t-end %.17g --json", file, line.chars, t).out), "values",
                          name);
}

static const sl_system *from_callback(sl_callback *function, void *user) {
    const sl_callbacks callbacks = {
        .size = sizeof callbacks, .order = 1, .equations = 1, .function = function, .user = user, .y0 = (double[]){1}};
    sl_error error;
    return sl_own_system(arena, sl_system_from_callbacks(&callbacks, &error), &error);
}

/* y' = -y, and a dose of 1 in a pulse that nothing announces, about 1e-5 wide. */
static int hidden_dose(double t, const double *y, double *out, void *user) {
    const double width = 1e-5, u = (t - 0.43217) / width;
    (void)user;
    out[0] = -y[0] + (fabs(u) < 6 ? exp(-u * u) / (width * sqrt(M_PI)) : 0);
    return 0;
}

TEST(steps_that_meet_what_the_reference_skipped_are_not_rejected_for_it) {
    const sl_advice *advice =
        advice_on(from_callback(hidden_dose, NULL), 0.5, "rk4", (sl_advice_options){.frame = 1e-5, .deadline = 10});
    REQUIRE(advice->best, "%s", advice->text);
    CHECK_HAS(advice->text, "The first reference was in doubt");
    const sl_load_case *a = sl_adviser_of(advice)->shown;
    const int last = a->grid.times.count - 1;
    const double t = a->grid.times.at[last];
    CHECK_NEAR(a->reference.solutions[0].samples[last], exp(-t) + exp(0.43217 - t), 1e-4);
}

/* Euler's steps lag, so that at one step after another the flame has yet to ignite at the end. */
TEST(a_dissenter_that_finer_references_contradict_is_just_wrong) {
    const sl_advice_options options = {sizeof options, .budget = 2, .steppers = (const char *[]){"euler", NULL}};
    sl_advice *advice = sl_advise(mech("init y=1e-6\ny'=y^2-y^3"), 1000100, &options, NULL);
    CU_ASSERT(advice->outcome.status == SL_OK && sl_adviser_of(advice)->shown->is_confirmed);
    sl_advice_free(advice);
}

/* y' = -2 y, but half of that is missed until a stepper of the user's has run. So the first reference is wrong. */
static bool has_stepped;

static int late_decay(double t, const double *y, double *out, void *user) {
    (void)t, (void)user;
    out[0] = (has_stepped ? -2 : -1) * y[0];
    return 0;
}

static const sl_stepper *dopri5;

static sl_status telling_step(sl_workspace *workspace, double t, double h, double *x) {
    has_stepped = true;
    return dopri5->step(workspace, t, h, x);
}

TEST(a_reference_in_doubt_gives_way_to_a_tighter_one) {
    double options[SL_MOST_KEYS];
    dopri5 = sl_stepper_parse(arena, "dopri5", NULL, options);
    sl_stepper telling = *dopri5;
    telling.name = "telling";
    telling.step = telling_step;
    has_stepped = false;
    const sl_advice *advice = advice_among(from_callback(late_decay, NULL), 1, "telling", (sl_advice_options){0},
                                           (const sl_stepper *[]){&telling, NULL});
    REQUIRE(advice->best, "%s", advice->text);
    CHECK_HAS(advice->text, "The first reference was in doubt");
    const sl_load_case *a = sl_adviser_of(advice)->shown;
    CHECK_NEAR(a->reference.solutions[0].samples[a->grid.times.count - 1], exp(-2), 1e-9);
}

/* The small state rings at 50, and the large one knows nothing of it. */
TEST(a_small_state_gets_its_digits_whether_or_not_the_model_gives_an_atol) {
    for (int gives_atol = 0; gives_atol < 2; gives_atol++) {
        const char *text = sl_format(arena, "init big=1, q=1e-20\nbig'=-big\nq'=50*p\np'=-50*q\n@ total=1%s",
                                     gives_atol ? ", atol=1e-6" : "");
        scratch_file("mixed.mech", text);
        const sl_advice *advice = advice_on(mech(text), 1, "rodas5", (sl_advice_options){0});
        CHECK_NEAR(followed("mixed.mech", advice, 1, "q"), 1e-20 * cos(50), 1e-24);
        CU_ASSERT_EQUAL(advice->best->atol > 0, gives_atol);
        CU_ASSERT_PTR_NULL(advice->unjudged[0]);
    }
}

/* The filter follows a pulse of 1e-6 with a lag of as much, and soon after it nothing is left to see. */
TEST(a_brief_pulse_is_judged_and_fixed_steps_do_not_hop_over_it) {
    const char *text = "init v=0, w=1\nv'=(heav(t-0.3)*heav(0.300001-t)-v)/1e-6\nw'=-w\n@ total=1";
    scratch_file("brief.mech", text);
    const sl_advice *advice = advice_on(mech(text), 1, "radau", (sl_advice_options){.digits = 3});
    const sl_load_case *a = sl_adviser_of(advice)->shown;
    CHECK_NEAR(a->size[0], 1 - exp(-1), 0.1);
    CHECK_NEAR(followed("brief.mech", advice, 0.300002, "v"), (1 - exp(-1)) * exp(-1), 1e-3);

    text = "init y=0\ny'=1+exp(-((t-0.4321)/0.001)^2)/0.01\n@ total=1";
    scratch_file("bump.mech", text);
    advice = advice_on(mech(text), 1, "rk4", (sl_advice_options){0});
    CHECK_NEAR(followed("bump.mech", advice, 1, "y"), 1 + 0.1 * sqrt(M_PI), 1e-4);
}

/* Both states fall to exp(-40) and come back to 1. The reference follows them down, which no --rtol does. */
TEST(a_run_of_the_reference_is_advised_only_if_a_command_repeats_it) {
    const char *text = "init a=1, b=1\na'=(t-20)/5*a+(b-a)/2\nb'=(t-20)/5*b+a-b\n@ total=40";
    scratch_file("trough.mech", text);
    const sl_advice *advice = advice_on(mech(text), 40, "radau", (sl_advice_options){.digits = 2});
    if (advice->best)
        CHECK_NEAR(followed("trough.mech", advice, 40, "a"), 1, 1e-2);
    else
        CHECK_HAS(advice->text, "--digits");
}

/* The ball lands at t = 1 and 2, and the clock switches once. */
TEST(the_survey_tells_jumps_by_the_state_from_those_by_the_clock) {
    const sl_system *ball = mech("init x=1\nx'=v\nv'=-2\nz'=heav(t^2-0.1)\nevent land: falls x {v=-v/2}\n@ total=2.2");
    const sl_experiment experiment = sl_begin_experiment(arena, ball, 2.2, 300);
    const sl_survey survey = sl_survey_model(&experiment);
    REQUIRE(survey.jumps.count == 3 && survey.crossings.count == 2, "%d and %d", survey.jumps.count,
            survey.crossings.count);
    CHECK_NEAR(survey.crossings.at[0], 1, 1e-4);
    CHECK_NEAR(survey.crossings.at[1], 2, 1e-4);
}

/* A chain of first-order reactions, each faster than the last, so that the species get ever rarer. The first two have
 * Bateman's closed form. */
LONG_TEST(a_kinetic_model_of_150_states_gets_advice_for_all_its_span) {
    const char *text = "k[0..149]=10^([j]/15)\ninit c0=1\nc0'=-k0*c0\nc[1..149]'=k[j-1]*c[j-1]-k[j]*c[j]\n@ total=2";
    scratch_file("chain150.mech", text);
    const sl_advice *advice = advice_on(mech(text), 2, "bdf", (sl_advice_options){.digits = 3});
    const double k1 = pow(10, 1.0 / 15);
    CHECK_NEAR(followed("chain150.mech", advice, 2, "c1"), (exp(-2) - exp(-2 * k1)) / (k1 - 1), 3e-4);
    CU_ASSERT(advice->is_stiff && advice->holds_until == 2 && !advice->unjudged[0]);
}
