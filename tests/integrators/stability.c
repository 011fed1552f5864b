/* What linear stability theory says, and the properties that each method is chosen for. */
#include "tests/testing.h"

static double factor_of(const char *spec, double h) {
    sl_solver *solver = solver_for(catalogue("dahlquist"), spec);
    sl_solver_set_step(solver, h);
    sl_solver_advance(solver, h, NULL);
    return sl_solver_state(solver)[0];
}

TEST(one_step_multiplies_by_the_stability_function) {
    const double z = -3;
    CHECK_NEAR(factor_of("euler", 0.003), 1 + z, 1e-14);
    CHECK_NEAR(factor_of("verlet", 0.003), 1 + z + z * z / 2, 1e-14);
    CHECK_NEAR(factor_of("backward-euler", 0.003), 1 / (1 - z), 1e-14);
    CHECK_NEAR(factor_of("baraff-witkin", 0.003), 1 / (1 - z), 1e-14);
    CHECK_NEAR(factor_of("desbrun", 0.003), 1 / (1 - z), 1e-14);
    CHECK_NEAR(factor_of("trapezoid", 0.003), (1 + z / 2) / (1 - z / 2), 1e-14);
    CHECK_NEAR(factor_of("radau", 0.003), (1 + 0.4 * z + z * z / 20) / (1 - 0.6 * z + 0.15 * z * z - z * z * z / 60),
               1e-14);
    CHECK_NEAR(factor_of("rodas", 1e6), 0, 1e-7);
    CHECK_NEAR(value_of(solved(mech("init y=1\ny'=y\n@ total=2"), "backward-euler", 2), "y"), -1, 1e-14);
}

TEST(eulers_limit_is_one_five_hundredth) {
    const sl_system *system = mech("init y=1\ny'=-1000*y\n@ total=20");
    CU_ASSERT(fabs(value_of(solved(system, "euler", 0.999 / 500), "y")) < 1e-8);
    CHECK_NEAR(fabs(value_of(solved(system, "euler", 1.0 / 500), "y")), 1, 1e-6);
    sl_solver *beyond = solver_for(system, "euler");
    sl_solver_set_step(beyond, 1.001 / 500);
    CHECK_HAS(failure_of(beyond, SL_UNSTABLE), "y blows up");
}

TEST(every_explicit_stepper_is_caught_just_beyond_its_limit) {
    const struct {
        const char *spec;
        double limit;
    } limits[] = {{"verlet", 2}, {"symplectic-euler", 2}, {"rk4", 2.7853}, {"dopri5", 3.3066}};
    for (int i = 0; i < SL_COUNT(limits); i++) {
        sl_solver *solver = solver_for(mech("init y=1\ny'=-y\n@ total=1e4"), limits[i].spec);
        sl_solver_set_step(solver, 1.01 * limits[i].limit);
        CHECK_HAS(failure_of(solver, SL_UNSTABLE), "y blows up");
        CHECK(fabs(value_of(solver, "y")) < 1e7, "%s goes on to %g", limits[i].spec, value_of(solver, "y"));
    }
}

TEST(verlet_is_caught_beyond_its_limit_on_a_spring) {
    for (int digits = -2; digits <= 4; digits += 2) {
        const double frequency = pow(10, digits);
        sl_solver *solver = solver_for(
            mech(sl_format(arena, "init x=1\nx'=v\nv'=-%g^2*x\n@ total=%g", frequency, 500 / frequency)), "verlet");
        sl_solver_set_step(solver, 2.01 / frequency);
        CHECK_HAS(failure_of(solver, SL_UNSTABLE), "blows up");
    }
}

TEST(a_model_that_grows_by_itself_is_not_called_unstable) {
    const sl_system *growth = mech("init y=1\ny'=y\n@ total=60"), *filling = mech("y'=1e3*(1e18-y)\n@ total=1");
    CHECK_NEAR(value_of(solved(growth, "rk4", 0.05), "y") / exp(60), 1, 1e-5);
    CHECK_NEAR(value_of(solved(growth, "euler", 0.01), "y") / pow(1.01, 6000), 1, 1e-9);
    const sl_system *falling = mech("x'=v\nv'=1e3\n@ total=1e3"), *toppling = mech("init x=1\nx'=v\nv'=x\n@ total=40");
    for (int i = 0; sl_steppers[i]; i++) {
        CU_ASSERT_PTR_NULL(sl_solver_warning(solved(falling, sl_steppers[i]->name, 0.1), 0));
        CU_ASSERT_PTR_NULL(sl_solver_warning(solved(toppling, sl_steppers[i]->name, 0.01), 0));
    }
    CHECK_NEAR(value_of(solved(filling, "backward-euler", 0.1), "y") / 1e18, 1, 1e-12);
}

TEST(a_stiff_model_that_starts_from_nothing_is_not_called_unstable) {
    sl_solver *solver = solved(mech("y'=-1e9*(y-t^3)\n@ total=1"), "desbrun", 1e-4);
    CHECK_NEAR(value_of(solver, "y"), 1, 1e-3);
    CU_ASSERT_PTR_NULL(sl_solver_warning(solver, 0));
}

TEST(verlet_takes_one_evaluation_a_step_and_holds_the_energy) {
    const sl_system *spring = mech("init x=1\nx'=v\nv'=-x\naux energy=(x^2+v^2)/2\n@ total=1000");
    sl_solver *solver = solved(spring, "verlet", 0.1);
    CHECK_NEAR(value_of(solver, "energy"), 0.5, 0.5 * 0.01 / 4);
    CU_ASSERT_EQUAL(sl_solver_count(solver, SL_RHS), 10001);
    CHECK_NEAR(value_of(solved(spring, "trapezoid", 5), "energy"), 0.5, 1e-10);
}

TEST(generalized_alpha_damps_the_highest_frequencies_by_rho) {
    const char *models[] = {"init x=1\nx'=v\nv'=-1e16*x", "init x=1\nx'=-1e16*x"};
    for (int i = 0; i < SL_COUNT(models); i++) {
        sl_solver *solver = solver_for(mech(models[i]), "generalized-alpha:rho=0.7");
        sl_solver_set_step(solver, 1);
        sl_solver_advance(solver, 400, NULL);
        const double before = value_of(solver, "x");
        sl_solver_advance(solver, 401, NULL);
        CHECK_NEAR(value_of(solver, "x") / before, -0.7, 0.01);
    }
}

TEST(backward_euler_finds_the_root_without_negative_concentrations) {
    for (int steps = 1; steps <= 40; steps++) {
        sl_solver *solver = solver_for(catalogue("hires"), "backward-euler");
        sl_solver_set_step(solver, 320.0 / steps);
        double least = 0;
        while (sl_solver_time(solver) < 320 && sl_solver_step(solver, 320, NULL) == SL_OK)
            for (int i = 0; i < 8; i++) least = fmin(least, sl_solver_state(solver)[i]);
        CHECK(sl_solver_time(solver) == 320 && least == 0, "%d steps reach t = %g, and go down to %g", steps,
              sl_solver_time(solver), least);
    }
}

TEST(baraff_witkin_has_its_time_term) {
    sl_solver *solver = solver_for(catalogue("prothero-robinson"), "baraff-witkin");
    sl_solver_advance(solver, 1, NULL);
    CHECK_NEAR(value_of(solver, "y1"), sin(1), 5e-5);
}

TEST(desbrun_refreshes_a_filter_that_has_gone_stale) {
    sl_solver *solver = solver_for(catalogue("rober"), "desbrun");
    sl_solver_set_step(solver, 0.1);
    CU_ASSERT_EQUAL(sl_solver_advance(solver, 40, NULL), SL_OK);
    CHECK_NEAR(value_of(solver, "y1") + value_of(solver, "y2") + value_of(solver, "y3"), 1, 1e-12);
    CHECK_NEAR(value_of(solver, "y1"), 0.7158270687, 0.05); /* The filter may be off by half before it is renewed. */
    CU_ASSERT(sl_solver_count(solver, SL_FACTORIZATIONS) > 1 && sl_solver_count(solver, SL_FACTORIZATIONS) < 40);
}

TEST(constraints_hold_to_rounding_or_to_h_squared) {
    for (int i = 0; sl_steppers[i]; i++) {
        sl_solver *solver = solved(catalogue("pendulum"), sl_steppers[i]->name, 0.01);
        CHECK_NEAR(hypot(value_of(solver, "x"), value_of(solver, "y")), 1,
                   sl_steppers[i]->view == SL_REDUCED ? 2e-3 : 1e-13);
    }
}

TEST(geometric_stiffness_keeps_a_loaded_rope_together) {
    const sl_system *rope = mech("x0=0\ny0=0\ncoord x[1..10]=[j]/10, "
                                 "y[j]=0\nm[1..10]=if([j]==10)then(1)else(0.01)\nkinetic m[1..10]*(x[j]'^2+y[j]'^2)/2\n"
                                 "potential 9.81*m[1..10]*y[j]\nconstraint link[1..10]: "
                                 "((x[j]-x[j-1])^2+(y[j]-y[j-1])^2-0.01)/2\naux first=sqrt(x1^2+y1^2)\n@ total=2");
    CHECK_NEAR(value_of(solved(rope, "baraff-witkin", 1.0 / 60), "first"), 0.1, 1e-3);
    CHECK_NEAR(value_of(solved(rope, "desbrun", 1.0 / 60), "first"), 0.1, 1e-3);
}
