/* stifflab_analysis.h as a program uses it, against closed forms. */
#include "stifflab_analysis.h"
#include "tests/testing.h"
#include <gsl/gsl_errno.h>

static void free_reference(void *result) { sl_reference_free(result); }
static void free_spectrum(void *result) { sl_spectrum_free(result); }
static void free_inspection(void *result) { sl_inspection_free(result); }
static void free_advice(void *result) { sl_advice_free(result); }

static void *owned(void *result, void (*release)(void *), const sl_error *error) {
    REQUIRE(result, "%s", error->message);
    sl_arena_defer(arena, release, result);
    return result;
}

static const sl_reference_options patient = {.size = sizeof patient, .budget = 300};

static const sl_reference *reference_of(const sl_system *system, const double *times, int count, double digits) {
    sl_error error;
    return owned(sl_find_reference(system, times, count, digits, &patient, &error), free_reference, &error);
}

static const sl_spectrum *spectrum_of(sl_solver *solver) {
    sl_error error;
    return owned(sl_solver_spectrum(solver, &error), free_spectrum, &error);
}

static const sl_inspection *inspection_of(const sl_system *system) {
    sl_error error;
    return owned(sl_inspect(system, &error), free_inspection, &error);
}

static const sl_advice *advice_on(const sl_system *system, double t_end, const char *stepper) {
    const sl_advice_options options = {
        .size = sizeof options, .digits = 5, .budget = 300, .steppers = (const char *[]){stepper, NULL}};
    sl_error error;
    return owned(sl_advise(system, t_end, &options, &error), free_advice, &error);
}

/* y' = -(y - cos t) / (r c^2) - sin t has the solution cos t, and the eigenvalue -1 / (r c^2). */
static int follower(double t, const double *y, double *out, void *user) {
    (void)user;
    out[0] = -(y[0] - cos(t)) / (y[1] * y[2] * y[2]) - sin(t);
    return 0;
}

static const sl_system *follower_system(void) {
    const sl_setting parameters[] = {{"r", 0.01}, {"c", 0.01}, {"idle", 3}};
    const sl_callbacks callbacks = {.size = sizeof callbacks,
                                    .order = 1,
                                    .equations = 1,
                                    .function = follower,
                                    .y0 = (const double[]){1},
                                    .parameters = parameters,
                                    .parameter_count = SL_COUNT(parameters)};
    sl_error error;
    return sl_own_system(arena, sl_system_from_callbacks(&callbacks, &error), &error);
}

TEST(rates_follow_each_point_and_leave_the_run_as_it_is) {
    sl_solver *solver = solver_for(mech("par k=2\ninit x=0, v=1\nx'=v\nv'=0.1*t-k*sign(v)"), "dopri5");
    const double points[] = {10, 0, 3, /* t, x and v */ 0, 5, -1};
    double rates[4];
    REQUIRE(sl_solver_advance(solver, 1, NULL) == SL_OK, "it sticks");
    REQUIRE(sl_solver_rates(solver, points, 2, rates) == SL_OK, "it is y' = f");
    CHECK(rates[0] == 3 && rates[1] == -1 && rates[2] == -1 && rates[3] == 2, "%g %g", rates[1], rates[3]);
    CHECK(sl_solver_advance(solver, 2, NULL) == SL_OK && fabs(value_of(solver, "v")) < 1e-9, "it still sticks");
    CU_ASSERT_EQUAL(sl_solver_rates(solver_for(mech("solv w\n0=w-x\nx'=w"), "bdf"), points, 1, rates), SL_INVALID);
}

TEST(a_reference_has_its_digits_and_sizes) {
    const sl_system *kaps = mech("init a=1, b=1\na'=-10002*a+1e4*b^2\nb'=a-b-b^2\nstill'=0\naux sum=a+b");
    const double times[] = {0.5, 1, 3};
    for (int digits = 3; digits <= 9; digits += 3) {
        const sl_reference *r = reference_of(kaps, times, 3, digits);
        CHECK(r->error > 0 && r->error <= pow(10, -digits - 1), "%g at %d digits", r->error, digits);
        CHECK_NEAR(r->holds_until, 3, 0);
        CHECK_NEAR(r->sizes[0], exp(-1), pow(10, -digits));
        CHECK_NEAR(r->sizes[2], 0, 0);
        for (long k = 0; k < 3; k++) {
            CHECK_NEAR(r->samples[4 * k], exp(-2 * times[k]), pow(10, -digits) * r->sizes[0]);
            CHECK_NEAR(r->samples[4 * k + 3], exp(-2 * times[k]) + exp(-times[k]), pow(10, -digits) * r->sizes[3]);
        }
    }
}

TEST(a_reference_is_found_for_callbacks_backwards_and_past_a_stop) {
    CHECK_NEAR(reference_of(follower_system(), (const double[]){2}, 1, 8)->samples[0], cos(2), 1e-8 * -cos(2));
    CHECK_NEAR(reference_of(mech("init y=1\ny'=-y"), (const double[]){-1, -2}, 2, 6)->samples[1], exp(2),
               1e-6 * exp(2));
    const sl_reference *stopped =
        reference_of(mech("init y=1\ny'=-y\nevent half: falls y-0.5 {stop}"), (const double[]){0.5, 5}, 2, 6);
    CHECK_NEAR(stopped->samples[1], 0.5, 1e-6);
}

TEST(a_chaotic_reference_holds_for_a_while_and_gives_no_numbers_after) {
    double times[100];
    for (int k = 0; k < 100; k++) times[k] = k + 1;
    const sl_reference *r =
        reference_of(mech("init x=1, y=1, z=1\nx'=10*(y-x)\ny'=x*(28-z)-y\nz'=x*y-8*z/3"), times, 100, 2);
    CHECK_NEAR(r->holds_until, 35, 15); /* Errors grow by e^0.9t once the spiral is left. */
    const int first_lost = 3 * (int)r->holds_until;
    CU_ASSERT(isfinite(r->samples[first_lost - 1]) && isnan(r->samples[first_lost]) && isnan(r->samples[299]));
}

static sl_cause cause_of_refusal(const sl_system *system, const double *times, int count, double digits,
                                 const sl_reference_options *options) {
    sl_error error;
    sl_reference_free(sl_find_reference(system, times, count, digits, options, &error));
    return error.cause;
}

static int after_some_steps(void *count) { return ++*(int *)count > 20; }

TEST(a_missing_reference_has_a_cause) {
    const sl_system *decay = mech("init y=1\ny'=-y"), *swing = mech("init x=1\nx'=v\nv'=-x");
    const double *two = (const double[]){2};
    int calls = 0;
    const sl_reference_options hasty = {.size = sizeof hasty, .budget = 1e-9},
                               impatient = {.size = sizeof impatient, .interrupt = after_some_steps, .user = &calls};
    CU_ASSERT_EQUAL(cause_of_refusal(mech("init y=1\ny'=y^2"), two, 1, 4, &patient), SL_CAUSE_BLOW_UP);
    CU_ASSERT_EQUAL(cause_of_refusal(swing, (const double[]){1e3}, 1, 4, &hasty), SL_CAUSE_OUT_OF_TIME);
    CU_ASSERT_EQUAL(cause_of_refusal(swing, (const double[]){1e3}, 1, 4, &impatient), SL_CAUSE_INTERRUPTED);
    CU_ASSERT_EQUAL(calls, 21);
    CU_ASSERT_EQUAL(cause_of_refusal(NULL, two, 1, 4, NULL), SL_CAUSE_BAD_INPUT);
    CU_ASSERT_EQUAL(cause_of_refusal(decay, NULL, 1, 4, NULL), SL_CAUSE_BAD_INPUT);
    CU_ASSERT_EQUAL(cause_of_refusal(decay, two, 1, 13, NULL), SL_CAUSE_BAD_INPUT);
    CU_ASSERT_EQUAL(cause_of_refusal(decay, (const double[]){2, 1}, 2, 4, NULL), SL_CAUSE_BAD_INPUT);
    CU_ASSERT_EQUAL(cause_of_refusal(decay, (const double[]){NAN}, 1, 4, NULL), SL_CAUSE_BAD_INPUT);
    CU_ASSERT_EQUAL(cause_of_refusal(decay, two, 1, 4, &(sl_reference_options){0}), SL_CAUSE_BAD_INPUT);
}

TEST(the_spectrum_follows_the_solver_and_keeps_slow_modes) {
    sl_solver *solver =
        solver_for(mech("par k=25\ninit x=1, z=1\nx'=v\nv'=-k*x-6*v\nz'=if(x+k>30)then(-1e12*z)else(-z^2)"), "bdf");
    sl_solver_set_tolerance(solver, 1e-10, 1e-12);
    sl_solver_advance(solver, 1, NULL);
    const sl_spectrum *s = spectrum_of(solver);
    REQUIRE(s->count == 3 && !s->is_estimate, "%d eigenvalues", s->count);
    CHECK_NEAR(hypot(s->values[0].real + 3, s->values[0].imaginary - 4), 0, 1e-14);
    CHECK_NEAR(s->values[1].imaginary, -4, 1e-14);
    CHECK_NEAR(s->values[2].real, -1, 1e-7); /* -2 z, with z = 1 / (1 + t) */
    sl_solver_set(solver, "k", 45, NULL);
    s = spectrum_of(solver);
    CHECK_NEAR(s->values[0].real, -1e12, 1e-3);
    CHECK_NEAR(hypot(s->values[1].real + 3, s->values[1].imaginary - 6), 0, 1e-14);
    CU_ASSERT_PTR_NULL(sl_solver_spectrum(NULL, NULL));
}

static int gsl_errors;
static void count_gsl_error(const char *reason, const char *file, int line, int code) {
    (void)reason, (void)file, (void)line, (void)code;
    gsl_errors++;
}

/* The eigenvalues are the roots of -(1 + c) and -(1 - c). GSL's QR iteration gives up on some of these. */
TEST(weakly_coupled_oscillators_have_a_spectrum_and_raise_no_error_in_gsl) {
    gsl_set_error_handler(count_gsl_error);
    for (int digits = 1; digits <= 12; digits++)
        for (int sign = -1; sign <= 1; sign += 2) {
            const double c = pow(10, -digits);
            const char *text = sl_format(arena, "x'=u\ny'=v\nu'=-x+(%g)*y\nv'=(%g)*x-y", sign * c, sign * c);
            const sl_spectrum *s = spectrum_of(solver_for(mech(text), "bdf"));
            CHECK_NEAR(s->values[0].imaginary, sqrt(1 + c), 1e-14);
            CHECK_NEAR(s->values[2].imaginary, sqrt(1 - c), 1e-14);
        }
    CU_ASSERT_EQUAL(gsl_errors, 0);
    CU_ASSERT(gsl_set_error_handler_off() == count_gsl_error);
}

static const char *formula_of(const sl_inspection *in, const char *kind, const char *row) {
    for (const sl_formula_info *const *f = in->formulas; *f; f++)
        if (!strcmp((*f)->kind, kind) && !strcmp((*f)->row, row)) return (*f)->text;
    return "";
}

TEST(inspection_shows_a_model_from_text_and_one_from_callbacks) {
    const sl_inspection *in = inspection_of(mech("par g=4\ncoord x=0, y=-1\nkinetic 3*(x'^2+y'^2)/2\npotential 3*g*y\n"
                                                 "constraint rod: x^2+y^2-1\nz'=heav(t-1)"));
    CU_ASSERT(in->outcome.status == SL_OK && in->coordinates == 2 && in->first_order_states == 1);
    CU_ASSERT(in->constraints == 1 && in->freedoms == 1);
    CU_ASSERT(!strcmp(in->unknowns[1]->name, "y") && in->unknowns[1]->start == -1 && !in->unknowns[5]);
    CU_ASSERT_STRING_EQUAL(formula_of(in, "M", "x"), "3");
    CU_ASSERT(!strcmp(in->switches[0]->kind, "jump") && !in->switches[0]->reads_states && !in->switches[1]);
    CHECK_NEAR(in->spectrum->values[0].imaginary, 2, 1e-9); /* sqrt(g / l) */

    in = inspection_of(follower_system());
    CU_ASSERT(!in->formulas[0] && !in->tables[0] && !in->warnings[0]);
    CHECK_NEAR(in->spectrum->values[0].real, -1e6, 1);
    CU_ASSERT_EQUAL(inspection_of(mech("coord x=1\nkinetic x'^2/2\nconstraint c: x^2+1"))->outcome.cause,
                    SL_CAUSE_CONSTRAINT_CONFLICT);
    CU_ASSERT_PTR_NULL(sl_inspect(NULL, NULL));
}

TEST(advice_on_callbacks_names_the_parameters_and_reaches_its_digits) {
    const sl_system *system = follower_system();
    const sl_advice *advice = advice_on(system, 10, "radau");
    REQUIRE(advice->is_stiff && advice->best, "%s", advice->text);
    CHECK_NEAR(advice->limiting->eigenvalue.real, -1e6, 1);
    const sl_sensitivity *const *causes = advice->limiting->sensitivities;
    REQUIRE(causes[0] && causes[1] && !causes[2], "c and r");
    CU_ASSERT_STRING_EQUAL(causes[0]->name, "c");
    CHECK_NEAR(causes[0]->exponent, -2, 1e-3);
    CHECK_NEAR(causes[1]->exponent, -1, 1e-3);
    CHECK_HAS(advice->text, "use radau with rtol = ");

    sl_solver *solver = solver_for(system, advice->best->stepper);
    sl_solver_set_tolerance(solver, advice->best->rtol, advice->best->atol);
    sl_solver_set_end(solver, 10);
    for (int t = 1; t <= 10; t++) {
        sl_solver_advance(solver, t, NULL);
        CHECK_NEAR(sl_solver_state(solver)[0], cos(t), 1e-5);
    }
}

/* The fastest mode of a rope goes with the root of k, which its solvers cannot set. */
TEST(a_parameter_that_cannot_be_set_is_raised_by_loading_again) {
    const sl_load_options options = {.size = sizeof options, .settings = &(sl_setting){"n", 3}, .setting_count = 1};
    sl_error error;
    const sl_system *rope = sl_own_system(arena, sl_system_load_with("rope", &options, &error), &error);
    REQUIRE(sl_solver_set(solver_for(rope, "bdf"), "k", 1, NULL) == SL_INVALID, "k can be set");
    const sl_limiting_mode *mode = advice_on(rope, 0.01, "dopri5")->limiting;
    const sl_sensitivity *cause = mode ? mode->sensitivities[0] : NULL;
    CU_ASSERT_STRING_EQUAL(cause ? cause->name : "", "k");
    CHECK_NEAR(cause ? cause->exponent : NAN, 0.5, 1e-6);
}

static sl_cause cause_of_no_advice(const sl_system *system, double t_end, sl_advice_options options) {
    sl_error error;
    options.size = sizeof options;
    sl_advice *advice = sl_advise(system, t_end, &options, &error);
    const sl_cause cause = advice ? advice->outcome.cause : error.cause;
    sl_advice_free(advice);
    return cause;
}

TEST(missing_advice_has_a_cause) {
    const sl_system *swing = mech("init x=1\nx'=v\nv'=-x");
    const char *const peer[] = {"gsl-rk8pd", NULL};
    int calls = 0;
    CU_ASSERT_EQUAL(cause_of_no_advice(swing, 1, (sl_advice_options){.budget = 300}), SL_CAUSE_NONE);
    CU_ASSERT_EQUAL(cause_of_no_advice(swing, 1, (sl_advice_options){.steppers = peer}), SL_CAUSE_BAD_INPUT);
    CU_ASSERT_EQUAL(cause_of_no_advice(NULL, 1, (sl_advice_options){0}), SL_CAUSE_BAD_INPUT);
    CU_ASSERT_EQUAL(cause_of_no_advice(swing, NAN, (sl_advice_options){0}), SL_CAUSE_BAD_INPUT);
    CU_ASSERT_EQUAL(cause_of_no_advice(swing, 1, (sl_advice_options){.deadline = 1}), SL_CAUSE_BAD_INPUT);
    CU_ASSERT_EQUAL(cause_of_no_advice(swing, 1e3, (sl_advice_options){.budget = 1e-9}), SL_CAUSE_OUT_OF_TIME);
    CU_ASSERT_EQUAL(cause_of_no_advice(swing, 1e3, (sl_advice_options){.interrupt = after_some_steps, .user = &calls}),
                    SL_CAUSE_INTERRUPTED);
    CU_ASSERT_EQUAL(cause_of_no_advice(mech("y'=0"), 1, (sl_advice_options){.budget = 300}), SL_CAUSE_NO_REFERENCE);
}
