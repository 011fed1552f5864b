/* Steps that are compiled for one model. They must do what the library's own copy does, to the last bit. */
#include "tests/testing.h"

static sl_solver *solve(const char *model, const char *spec, sl_eval eval) {
    const sl_load_options options = {.size = sizeof options, .eval = eval};
    const char *name = strchr(model, '\n') ? scratch_file("special.mech", model) : model;
    sl_error error;
    const sl_system *system = sl_own_system(arena, sl_system_load_with(name, &options, &error), &error);
    sl_solver *solver = solver_for(system, spec);
    if (!sl_stepper_adapts(sl_solver_stepper(solver))) sl_solver_set_step(solver, 1e-3);
    CHECK(sl_solver_advance(solver, system->plan.t_end, &error) <= SL_STOPPED, "%s: %s", spec, error.message);
    return solver;
}

static sl_solver *check_same(const char *model, const char *spec) {
    sl_solver *plain = solve(model, spec, SL_EVAL_INTERPRETED), *special = solve(model, spec, SL_EVAL_COMPILED);
    CHECK(special->driver->take_steps != sl_take_steps, "%s is not specialised: %s", spec,
          sl_solver_warning(special, 0));
    CU_ASSERT(plain->driver->take_steps == sl_take_steps);
    for (int i = 0; i < plain->driver->workspace.system->state_count; i++)
        check_near(sl_solver_state(special)[i], sl_solver_state(plain)[i], 0, spec, __FILE__, __LINE__);
    for (sl_counter c = SL_STEPS; c <= SL_LINEAR_SIZE; c++)
        CU_ASSERT_EQUAL(sl_solver_count(special, c), sl_solver_count(plain, c));
    return special;
}

/* The pivots that suit its algebraic equations at the start are zero from t = 1 on. It also has a switch, an event
 * and a root whose argument reaches the edge of its domain. */
static const char *const awkward = "init x=1, y=1\nsolv a=1\nsolv b=0\nc=max(0,1-t)\n"
                                   "0=c*a+(1-c)*b-c*x-(1-c)*sin(t)\n0=-(1-c)*a+c*b+(1-c)*x-c*sin(t)\n"
                                   "x'=-a\ny'=-sqrt(y)\nz'=b\nevent kick: rises t-2.5 {z=z+1}\n@ total=3";

LONG_TEST(every_stepper_with_a_source_is_the_same_when_specialised) {
    for (int i = 0; sl_steppers[i]; i++) {
        if (!sl_steppers[i]->source) continue;
        const bool adapts = sl_stepper_adapts(sl_steppers[i]); /* A fixed step would cross that edge. */
        sl_solver *solver =
            check_same(adapts ? awkward : sl_replace(arena, awkward, "y=1", "y=4"), sl_steppers[i]->name);
        CHECK_NEAR(value_of(solver, "x"), exp(-3), 1e-5);
        CHECK_NEAR(value_of(solver, "z"), 2 - cos(3), 1e-4);
    }
}

LONG_TEST(so_are_they_on_kinetics_constraints_and_a_long_band) {
    check_same("pollu", "rodas5");
    check_same("pendulum", "radau");
    check_same("init u[1..150]=[j]/150\nu0=0\nu151=0\nu[1..150]'=1e3*(u[j-1]-2*u[j]+u[j+1])-u[j]^3\n@ total=1", "bdf");
}

/* Groups of five, three and seven, of which some members wait for others; rates that are constant or hold t; and groups
 * that spread to sums and products. */
LONG_TEST(so_are_they_where_operations_are_gathered_into_lanes) {
    check_same("init u[1..5]=[j]\nr[1..3]=sqrt(u[j]^2+u[j+1]^2)\ne[1..7]=exp(-u1*[j]/9)\n"
               "u[1..3]'=e[j]/r[j]-u[j]/(1+exp(-e[j+3]))\nu4'=e7/(2+u5/u4)\nu5'=-sqrt(sqrt(u5)+r1)/9\n@ total=2",
               "dopri5");
    check_same("par k=3\ninit x=1\nx'=-k*x*y+t/(1+x)\ny'=2\nz'=k*k\nw'=x\n@ total=2", "radau");
    check_same("hodgkin-huxley", "radau");
    check_same("pleiades", "dop853");
}

TEST(rough_powers_are_near_and_never_fall_as_the_number_rises) {
    double last = 0;
    for (int k = -4000; k <= 4000; k++) {
        const double x = pow(1.017, k), root = sl_rough_power(x, 0.2);
        CHECK(fabs(root / pow(x, 0.2) - 1) < 0.08 && fabs(sl_rough_power(x, -0.5) * sqrt(x) - 1) < 0.1 && root >= last,
              "at %g", x);
        last = root;
    }
    CU_ASSERT_EQUAL(sl_rough_power(1, -0.25), 1);
}
