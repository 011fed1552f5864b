/* Sequences of commands, and the sensors that end an analysis. */
#include "tests/mbd/sequences.h"

TEST(commands_continue_change_and_switch_elements) {
    const char *decay = DIFF(1, "ic='1' expr='-DIF(1)'") DIFF(2, "is_implicit='TRUE' expr='DIF1(2)-1'");
    CHECK_NEAR(value_of(run(decay, UNTIL(0.4) "<Simulate analysis_type='Transient' duration='0.6'/>"), "DIF(1)"),
               exp(-1), 1e-8);
    CHECK_NEAR(value_of(run(decay, UNTIL(1) DIFF(1, "expr='-3*DIF(1)'") UNTIL(2)), "DIF(1)"), exp(-4), 1e-8);
    CHECK_NEAR(value_of(run(decay, UNTIL(1) DIFF(1, "ic='5'") UNTIL(2) UNTIL(3)), "DIF(1)"), 5 * exp(-2), 1e-8);
    CHECK_NEAR(value_of(run(decay, UNTIL(1) "<Stop/>" UNTIL(2)), "DIF(2)"), 1, 1e-9);
    CHECK_NEAR(value_of(run(decay, UNTIL(1) DIFF(2, "is_static_hold='TRUE'") STATIC), "DIF(2)"), 1, 1e-9);
    sl_solver *paused = run(decay, UNTIL(1) "<Deactivate element_type='DIFF' element_id='2'/>" UNTIL(
                                       3) "<Activate element_type='DIFF' element_id='2'/>" UNTIL(3.5));
    CHECK_NEAR(value_of(paused, "DIF(2)"), 1.5, 1e-9);
    sl_solver_reset(paused);
    CU_ASSERT_EQUAL(sl_solver_advance(paused, 2, NULL), SL_OK);
    CHECK_NEAR(value_of(paused, "DIF(2)"), 1, 1e-9);
}

/* The second equation makes y2 = y1, and then the first reads 2 y1' = -y1. */
TEST(states_that_are_recombined_are_carried_over) {
    const char *tied = DIFF(1, "ic='1' is_implicit='TRUE' expr='DIF1(1)+DIF1(2)+DIF(1)'")
        DIFF(2, "ic='1' is_implicit='TRUE' expr='DIF1(1)+DIF1(2)+DIF(2)'");
    CHECK_NEAR(value_of(run(tied, UNTIL(1) UNTIL(2)), "DIF(1)"), exp(-1), 1e-8);
}

/* A ball is let go at t = 1 and falls for 1 s. Then a motion takes it up at 2 m/s from where it is. */
TEST(joints_motions_and_forces_come_and_go_under_every_stepper) {
    const sl_system *system = from_text(
        "d.xml", commanded(GROUND GRAVITY BODY(2, "", BALL) JOINT(1, FIXED, 2, 1) JOINT(
                               2, TRANSLATIONAL, 2, 1) "<Motion_Joint id='1' joint_id='2' val_type='V' expr='2'/>",
                           "<Deactivate element_type='MOTION' element_id='1'/>" UNTIL(
                               1) "<Deactivate element_type='JOINT' element_id='1'/><Force_Gravity "
                                  "grav_z='-4'/>" UNTIL(2) "<Activate element_type='MOTION' "
                                                           "element_id='1'/>" UNTIL(2.5)));
    for (int k = 0; sl_steppers[k]; k++)
        CHECK_NEAR(value_of(solved(system, sl_steppers[k]->name, 2e-3), "BODY(2).z"), -1, 5e-3);
    const char *hanging = GROUND GRAVITY BODY(2, "pos_z='-1'", BALL)
        JOINT(1, TRANSLATIONAL, 2, 1) "<Force_SpringDamper stiffness='100' length='1'" ENDS(1, 2, 1) "/>";
    CHECK_NEAR(value_of(run(hanging, STATIC "<Force_SpringDamper id='1' stiffness='40'/>" STATIC), "BODY(2).z"), -1.5,
               1e-10);
}

TEST(faulty_commands_are_refused) {
    const char *cases[][2] = {
        {"<Deactivate element_type='DIFF' element_id='4'/>" UNTIL(1),
         "d.xml:4:1: this command names the id 4, but the model has no such Control_Diff"},
        {"<Deactivate element_type='BEAM' element_id='1'/>", "BEAM is not supported"},
        {DIFF(2, "expr='1'") UNTIL(1), "no such Control_Diff"},
        {UNTIL(2) UNTIL(1), "time must go forward"},
        {UNTIL(1) "<Simulate analysis_type='Transient' start_time='3' end_time='4'/>", "goes on from t = 1"}};
    for (int i = 0; i < SL_COUNT(cases); i++)
        CHECK_HAS(refusal_of("d.xml", commanded(DIFF(1, "expr='1'"), cases[i][0])), cases[i][1]);
}

/* ---- Sensors ---- */

#define SENSOR(more) DIFF(1, "expr='1'") DIFF(2, "ic='1' expr='-20*DIF(2)'") "<Sensor_Event id='3' " more "/>"

TEST(sensors_halt_where_their_comparison_comes_true) {
    const struct {
        const char *deck;
        double time, tolerance;
    } cases[] = {
        {SENSOR("expr='DIF(1)' compare='GE' value='0.3' halt='TRUE'"), 0.3, 1e-9},
        {SENSOR("expr='TIME' value='0.25' halt='TRUE'"), 0.25, 1e-12},
        {SENSOR("expr='DIF(2)' compare='LT' value='0.5' halt='TRUE'"), M_LN2 / 20, 1e-8},
        {SENSOR("expr='DIF(2)' compare='GE' value='0.5' halt='TRUE'"), 0, 0},
        {SENSOR("expr='DIF(2)' compare='EQ' value='0' error_tol='0.01' halt='TRUE'"), log(100) / 20 + 0.01, 1e-7},
        {SENSOR("expr='DIF(1)' compare='GE' value='7' halt='TRUE'"), 1, 0}};
    for (int i = 0; i < SL_COUNT(cases); i++)
        check_near(sl_solver_time(run(cases[i].deck, UNTIL(1))), cases[i].time, cases[i].tolerance, cases[i].deck,
                   __FILE__, __LINE__);
    sl_solver *counting = run(SENSOR("label='peak' expr='SIN(20*TIME)' compare='GE' value='0.5'"), UNTIL(1));
    double t = 0;
    CHECK_HAS(sl_solver_event(counting, 3, &t), "peak");
    CHECK_NEAR(t, (M_PI / 6 + 6 * M_PI) / 20, 1e-12);
    CU_ASSERT_PTR_NULL(sl_solver_event(counting, 4, NULL));
}

TEST(a_sensor_returns_to_the_next_command_and_sets_the_print_interval) {
    sl_solver *solver = run(SENSOR("expr='DIF(1)' compare='GE' value='0.3' return='TRUE'"),
                            UNTIL(1) "<Deactivate element_type='SENSOR' element_id='3'/>" DIFF(
                                1, "expr='10'") "<Simulate analysis_type='Transient' duration='0.5'/>");
    CHECK_NEAR(sl_solver_time(solver), 0.8, 1e-9);
    CHECK_NEAR(value_of(solver, "DIF(1)"), 5.3, 1e-8);
    scratch_file("rows.xml", commanded(SENSOR("expr='TIME' compare='GE' value='0.25' dt='0.5'"),
                                       UNTIL(1) DIFF(1, "is_static_hold='TRUE'") DIFF(2, "expr='4-DIF(2)'") STATIC
                                       "<Simulate analysis_type='Transient' end_time='1.5' print_interval='0.3'/>"));
    CHECK_HAS(shell("stifflab run rows.xml | cut -d, -f1 | cut -c-4 | tr '\\n' ' '").out,
              "t 0 0.1 0.2 0.25 0.75 1 1 1.5 ");
}
