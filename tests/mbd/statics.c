/* Static analyses. */
#include "bench/rods.h"
#include "tests/mbd/sequences.h"

static const char *failure(const char *elements, const char *commands) {
    return failure_of(solver_for(from_text("d.xml", commanded(elements, commands)), "bdf"), SL_FAILED);
}

/* y1' = -y1 is held at 2, and y2' = 4 (2 y1 + 1 - y2) settles at 5. */
TEST(held_states_stay_and_free_ones_settle_under_every_stepper) {
    const char *forms[] = {DIFF(1, "ic='2' is_static_hold='TRUE' expr='-DIF(1)'")
                               DIFF(2, "ic='9' is_static_hold='FALSE' expr='4*(2*DIF(1)+1-DIF(2))'"),
                           DIFF(1, "ic='2' is_static_hold='TRUE' is_implicit='TRUE' expr='SINH(DIF1(1))+SINH(DIF(1))'")
                               DIFF(2, "ic='9' is_implicit='TRUE' expr='ATAN(DIF1(2)/4)-ATAN(2*DIF(1)+1-DIF(2))'")};
    for (int i = 0; i < SL_COUNT(forms); i++) {
        sl_solver *at_rest = run(forms[i], STATIC);
        CHECK_NEAR(value_of(at_rest, "DIF(1)"), 2, 0);
        CHECK_NEAR(value_of(at_rest, "DIF(2)"), 5, 1e-11);
        const sl_system *system = from_text("d.xml", commanded(forms[i], STATIC UNTIL(0.5)));
        for (int k = 0; sl_steppers[k]; k++)
            CHECK_NEAR(value_of(solved(system, sl_steppers[k]->name, 1e-3), "DIF(2)"),
                       1 + (16 * exp(-0.5) - 4 * exp(-2)) / 3, 3e-3);
        sl_solver *later = run(forms[i], UNTIL(1) STATIC);
        CHECK_NEAR(value_of(later, "DIF(1)"), 2 * exp(-1), 1e-8);
        CHECK_NEAR(value_of(later, "DIF(2)"), 4 * exp(-1) + 1, 1e-8);
    }
}

TEST(equilibria_are_found_from_poor_starts_and_stable_ones_are_preferred) {
    const struct {
        const char *attributes;
        double value;
    } cases[] = {{"ic='0.1' expr='DIF(1)-DIF(1)**3'", 1},
                 {"ic='0' expr='DIF(1)-7'", 7},
                 {"ic='50' expr='-ATAN(DIF(1)-1)'", 1},
                 {"ic='30' expr='2-EXP(DIF(1))'", M_LN2},
                 {"ic='0' expr='1e-9*(3e6-DIF(1))'", 3e6},
                 {"ic='1e-3' expr='2-SQRT(DIF(1))'", 4},
                 {"ic='-3' expr='IF(DIF(1):1,1,1-DIF(1))'", 1},
                 {"ic='3' expr='0'", 3},
                 {"expr='MODE-DIF(1)'", 5}};
    for (int i = 0; i < SL_COUNT(cases); i++)
        check_near(value_of(run(sl_format(arena, DIFF(1, "%s"), cases[i].attributes), STATIC), "DIF(1)"),
                   cases[i].value, 1e-10 * cases[i].value, cases[i].attributes, __FILE__, __LINE__);
}

#define PENDULUM(centre, more)                                                                                  \
    GROUND GRAVITY MARKER(10, 1, "a00='1' a12='1'") BODY(2, centre, BALL more) MARKER(20, 2, "a00='1' a12='1'") \
        JOINT(1, REVOLUTE, 20, 10)

TEST(pendulums_hang_down) {
    const char *starts[] = {PENDULUM("pos_x='1'", ""), PENDULUM("pos_x='0.01' pos_z='0.99994999874993749'", ""),
                            PENDULUM("pos_x='-0.6' pos_z='0.8'", "w_ic_y='3'")};
    for (int i = 0; i < SL_COUNT(starts); i++) {
        sl_solver *solver = run(sl_format(arena, "%s" SHOW(1, "FZ(20,10)"), starts[i]), STATIC);
        CHECK_NEAR(value_of(solver, "BODY(2).z"), -1, 1e-10);
        CHECK_NEAR(value_of(solver, "VARVAL(1)"), 20, 1e-9);
        CHECK_NEAR(value_of(solver, "BODY(2).wy"), 0, 0);
    }
    sl_solver *arm =
        solved(from_text("arm.xml", sl_replace(arena,
                                               sl_replace(arena, sl_rods_deck(arena, (sl_rods){.count = 20}),
                                                          "a12='0.6' a22='0.8'", "a12='1'"),
                                               "</Model>", "</Model><Command>" STATIC "</Command>")),
               "bdf", 0);
    CHECK_NEAR(value_of(arm, "BODY(21).z"), -0.975, 1e-9);
}

static const char *first_warning(const sl_solver *solver) {
    return sl_solver_warning(solver, 0) ? sl_solver_warning(solver, 0) : "none";
}

TEST(statics_leaves_a_hilltop_on_which_it_starts) {
    const char *upright[] = {PENDULUM("pos_z='1'", ""), PENDULUM("pos_x='1e-8' pos_z='1'", ""),
                             GROUND GRAVITY BODY(2, "pos_z='1'", BALL) MARKER(20, 2, "") JOINT(1, SPHERICAL, 20, 1)};
    for (int i = 0; i < SL_COUNT(upright); i++) {
        sl_solver *solver = run(upright[i], STATIC);
        CHECK_NEAR(value_of(solver, "BODY(2).z"), -1, 1e-10);
        CHECK_HAS(first_warning(solver), "left an unstable equilibrium for a stable one");
    }
    sl_solver *two_links =
        run(PENDULUM("pos_z='1'", "") BODY(3, "pos_z='3'", BALL) MARKER(21, 2, "pos_z='2' a00='1' a12='1'")
                MARKER(30, 3, "pos_z='2' a00='1' a12='1'") JOINT(2, REVOLUTE, 30, 21),
            STATIC);
    CHECK_NEAR(value_of(two_links, "BODY(2).z"), -1, 1e-10);
    CHECK_NEAR(value_of(two_links, "BODY(3).z"), -3, 1e-10);
}

TEST(every_unstable_state_is_left_and_held_and_conserved_ones_are_kept) {
    sl_solver *wells = run(DIFF(1, "expr='1e4*(DIF(1)-DIF(1)**3)'") DIFF(2, "expr='1e-5*(4*DIF(2)-DIF(2)**3)'")
                               DIFF(3, "ic='9' is_static_hold='TRUE' expr='1'")
                                   DIFF(4, "expr='DIF(3)*DIF(4)-DIF(4)**3'") DIFF(5, "expr='DIF(3)*DIF(5)-DIF(5)**3'"),
                           STATIC);
    const double sizes[] = {1, 2, 9, 3, 3};
    for (int i = 0; i < SL_COUNT(sizes); i++)
        CHECK_NEAR(fabs(value_of(wells, sl_format(arena, "DIF(%d)", i + 1))), sizes[i], 1e-11);
    const char *one_way[] = {DIFF(1, "ic='1' expr='DIF(1)**2-1'"), DIFF(1, "ic='-1' expr='1-DIF(1)**2'")};
    for (int i = 0; i < 2; i++) CHECK_NEAR(value_of(run(one_way[i], STATIC), "DIF(1)"), i ? 1 : -1, 1e-11);
    sl_solver *exchange = run(DIFF(1, "ic='2' expr='DIF(1)*DIF(2)*(DIF(1)-DIF(2))'")
                                  DIFF(2, "ic='2' expr='DIF(1)*DIF(2)*(DIF(2)-DIF(1))'"),
                              STATIC);
    CHECK_NEAR(value_of(exchange, "DIF(1)") + value_of(exchange, "DIF(2)"), 4, 1e-9);
    CHECK_NEAR(value_of(exchange, "DIF(1)") * value_of(exchange, "DIF(2)"), 0, 1e-9);
}

TEST(an_unstable_equilibrium_that_is_the_only_one_gets_a_warning) {
    sl_solver *solver = run(DIFF(1, "expr='DIF(1)-7'"), STATIC);
    CHECK_NEAR(value_of(solver, "DIF(1)"), 7, 1e-11);
    CHECK_HAS(first_warning(solver), "found only an unstable equilibrium");
}

/* A balanced wheel, a pendulum with an upright axis, one that hangs and may spin, a free body, and one on a spring that
 * may swing about any axis, to which rounding gives a slight stiffness. */
TEST(neutral_equilibria_stay_where_they_are) {
    const char *neutral[] = {PENDULUM("", ""),
                             GROUND GRAVITY BODY(2, "pos_x='0.6' pos_y='0.8'", BALL) MARKER(20, 2, "")
                                 JOINT(1, REVOLUTE, 20, 1),
                             GROUND GRAVITY BODY(2, "pos_z='-1'", BALL) MARKER(20, 2, "") JOINT(1, SPHERICAL, 20, 1),
                             GROUND BODY(2, "pos_x='3'", BALL),
                             GROUND BODY(2, "pos_x='-0.1' pos_y='-0.6' pos_z='0.6'",
                                         BALL) "<Force_SpringDamper stiffness='1e4' length='2'" ENDS(1, 2, 1) "/>"};
    for (int i = 0; i < SL_COUNT(neutral); i++) {
        sl_solver *solver = run(sl_format(arena, "%s" SHOW(1, "ABS(AX(2))+ABS(AY(2))+ABS(AZ(2))"), neutral[i]), STATIC);
        CHECK_NEAR(value_of(solver, "VARVAL(1)"), 0, 1e-12);
        CHECK_HAS(first_warning(solver), "none");
    }
}

/* A rod of length 1 stands on a spring of 10 per radian, under a load of 20 t. It buckles at t = 1/2, and from there
 * on its angle a has a / sin(a) = 2 t. */
TEST(a_column_buckles_under_a_quasi_static_load) {
    const char *text = commanded(
        GROUND MARKER(10, 1, "a00='1' a12='1'") BODY(2, "pos_z='1'", BALL) MARKER(20, 2, "a00='1' a12='1'")
            JOINT(1, REVOLUTE, 20, 10) "<Force_SpringDamper type='ROTATIONAL' stiffness='10'" ENDS(
                1, 20, 10) "/><Force_Vector_OneBody id='2' marker_id='2' fz_expression='-20*TIME'/>" SHOW(1,
                                                                                                          "AZ(20,10)"),
        "<Simulate analysis_type='Static' end_time='1' print_interval='0.05'/>");
    sl_solver *solver = solver_for(from_text("d.xml", text), "bdf");
    sl_solver_set_end(solver, 1);
    double last = 0;
    for (int k = 1; k <= 33; k++) {
        CU_ASSERT_EQUAL(sl_solver_advance(solver, 0.03 * k, NULL), SL_OK);
        const double angle = value_of(solver, "VARVAL(1)");
        CHECK_NEAR(k <= 16 ? angle : angle / sin(angle) - 0.06 * k, 0, 1e-9);
        CHECK(angle * last >= 0, "the rod has changed sides at t = %g", 0.03 * k);
        last = angle;
    }
    CHECK_HAS(first_warning(solver), "statics left an unstable equilibrium");
    CU_ASSERT_PTR_NULL(sl_solver_warning(solver, 1));
}

/* A ball that may still spin and roll, on a contact 5 m below; a door on two hinges; a spring that is wound three
 * times. */
TEST(statics_takes_contacts_neutral_freedoms_redundancy_and_many_turns) {
    CHECK_NEAR(value_of(run(GROUND GRAVITY BODY(2, "pos_z='5' psi='1' theta='2'",
                                                BALL) "<Force_Vector_OneBody id='1' marker_id='2' "
                                                      "fz_expression='IMPACT(DZ(2),VZ(2),0,2e7,1.5,100,1e-3)'/>",
                            STATIC),
                        "BODY(2).z"),
               -1e-4, 1e-12);
    CHECK_NEAR(value_of(run(PENDULUM("pos_x='1'", "") MARKER(11, 1, "pos_y='1' a00='1' a12='1'")
                                MARKER(21, 2, "pos_y='1' a00='1' a12='1'") JOINT(2, REVOLUTE, 21, 11),
                            STATIC),
                        "BODY(2).z"),
               -1, 1e-10);
    CHECK_NEAR(
        value_of(run(GROUND BODY(2, "", BALL) JOINT(1, REVOLUTE, 2, 1)
                         SHOW(1, "AZU(2)") "<Force_SpringDamper type='ROTATIONAL' stiffness='2' preload='40'" ENDS(
                             1, 2, 1) "/>",
                     STATIC),
                 "VARVAL(1)"),
        20, 1e-9);
}

TEST(a_transient_after_statics_starts_with_the_decks_velocities_unless_one_has_run) {
    const char *pendulum = PENDULUM("pos_x='1'", "w_ic_y='2'");
    sl_solver *first = run(pendulum, STATIC UNTIL(1e-9));
    CHECK_NEAR(value_of(first, "BODY(2).wy"), 2, 1e-7);
    CHECK_NEAR(value_of(first, "BODY(2).vx"), -2, 1e-7);
    CHECK_NEAR(value_of(run(pendulum, UNTIL(0.2) STATIC UNTIL(1)), "BODY(2).wy"), 0, 1e-8);
}

/* A torque of 20 t holds the pendulum at asin(t). */
TEST(quasi_statics_has_an_equilibrium_at_every_time) {
    const char *text = commanded(
        PENDULUM("pos_z='-1'", "") "<Force_Scalar_TwoBody type='Torque' val_expression='-20*TIME'" ENDS(
            1, 20, 10) "/>" DIFF(1, "expr='DX(2)-DIF(1)'") BODY(3, "", BALL)
            JOINT(2, TRANSLATIONAL, 3, 1) "<Motion_Joint id='1' joint_id='2' expr='TIME**2'/>" SHOW(1, "FZ(3,1)"),
        "<Simulate analysis_type='Static' end_time='1.2' print_interval='0.3'/>");
    sl_solver *solver = solver_for(from_text("d.xml", text), "euler");
    sl_solver_set_end(solver, 1.2);
    for (int k = 1; k < 7; k++) {
        CU_ASSERT_EQUAL(sl_solver_advance(solver, 0.13 * k, NULL), SL_OK);
        CHECK_NEAR(value_of(solver, "DIF(1)"), 0.13 * k, 1e-10);
        CHECK_NEAR(value_of(solver, "BODY(3).z"), pow(0.13 * k, 2), 1e-10);
        CHECK_NEAR(value_of(solver, "VARVAL(1)"), 20, 1e-9);
    }
    CHECK_HAS(failure_of(solver, SL_FAILED), "no equilibrium");
}

TEST(without_an_equilibrium_the_equation_is_named) {
    const char *settles = DIFF(1, "expr='1-DIF(1)'");
    CHECK_HAS(failure(sl_format(arena, "%s" DIFF(7, "label='sum' expr='DIF(1)'"), settles), STATIC),
              "DIF(7) in Control_Diff 7 (sum) cannot be met with all derivatives at 0. It is a pure integrator, whose "
              "input is not 0; is_static_hold=\"TRUE\"");
    CHECK_HAS(failure(DIFF(1, "expr='TANH(DIF(2))-DIF(1)'") DIFF(2, "expr='2-DIF(1)'"), STATIC), "Control_Diff 2");
    CHECK_HAS(failure(sl_format(arena, "%s" DIFF(2, "expr='1+DIF(2)**2'"), settles), STATIC), "Control_Diff 2");
    CHECK_HAS(
        failure(sl_format(arena, "%s" DIFF(2, "is_implicit='TRUE' expr='DIF1(2)**3+DIF1(2)-DIF(1)'"), settles), STATIC),
        "Control_Diff 2");
    CHECK_HAS(failure(GROUND GRAVITY BODY(2, "", BALL) JOINT(1, TRANSLATIONAL, 2, 1), STATIC),
              "nothing balances the load that drives BODY(2).vz");
}

TEST(a_root_without_a_slope_is_found_and_a_rate_that_only_fades_is_not) {
    CHECK_NEAR(value_of(run(DIFF(1, "ic='1' expr='-DIF(1)**3'"), STATIC), "DIF(1)"), 0, 1e-12);
    CHECK_NEAR(value_of(run(DIFF(1, "ic='1' expr='(2-DIF(1))*ABS(2-DIF(1))'"), STATIC), "DIF(1)"), 2, 1e-11);
    CHECK_HAS(failure(DIFF(1, "ic='1' expr='EXP(-DIF(1))'"), STATIC), "no equilibrium");
    CHECK_HAS(failure(DIFF(1, "ic='1' expr='1/(1+DIF(1))'"), STATIC), "no equilibrium");
}
