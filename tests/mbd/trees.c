/* The recursive formulation, against the two that work in the bodies' own coordinates. */
#include "bench/rods.h"
#include "tests/decks.h"

static const char *const joints[] = {"SPHERICAL", "REVOLUTE",      "TRANSLATIONAL", "CYLINDRICAL",  "FIXED",   "PLANAR",
                                     "UNIVERSAL", "HOOKE",         "CONVEL",        "SCREW",        "ATPOINT", "INLINE",
                                     "INPLANE",   "PARALLEL_AXES", "ORIENTATION",   "PERPENDICULAR"};
enum { FIRST_PRIMITIVE = 10 };

static double between(unsigned short *seed, double low, double high) { return low + (high - low) * erand48(seed); }

static const char *random_pose(unsigned short *seed) {
    double v[6];
    for (int k = 0; k < 6; k++) v[k] = between(seed, -1, 1);
    return sl_format(arena, "pos_x='%.17g' pos_y='%.17g' pos_z='%.17g' psi='%.17g' theta='%.17g' phi='%.17g'", v[0],
                     v[1], v[2], 3 * v[3], 3 * v[4], 3 * v[5]);
}

/* Either marker may be on the parent, and parallel axes may point opposite ways. */
static void add_joint(sl_text *text, unsigned short *seed, int body, int parent, int kind) {
    const char *type = joints[kind];
    const bool is_reversed = erand48(seed) < 0.5,
               is_cross = sl_same(type, "UNIVERSAL") || sl_same(type, "PERPENDICULAR"),
               is_flipped = erand48(seed) < 0.3 && !sl_same(type, "CONVEL") && !sl_same(type, "SCREW");
    sl_text_add(text, "<Reference_Marker id='%d1' body_id='%d' %s/>", body, is_reversed ? body : parent,
                random_pose(seed));
    sl_text_add(text, "<Reference_Marker id='%d2' body_id='%d' rm_id='%d1' %s/>\n", body, is_reversed ? parent : body,
                body,
                is_cross     ? "psi='0.4' theta='1.5707963267948966' phi='2'"
                : is_flipped ? "a00='-1' a22='-1'"
                             : "");
    sl_text_add(text, "<Constraint_%s id='%d' type='%s' i_marker_id='%d2' j_marker_id='%d1' %s/>",
                kind < FIRST_PRIMITIVE ? "Joint" : "Jprim", body, type, body, body,
                sl_same(type, "SCREW") ? "pitch='2'" : "");
    sl_text_add(text, "<Post_Request id='%d' type='MARKER_FORCE' i_marker_id='%d2' j_marker_id='%d1'/>\n", body, body,
                body);
}

static const char *random_tree(unsigned short *seed, int bodies, int *next_kind) {
    sl_text text = sl_text_new(arena);
    sl_text_add(&text,
                GROUND "<Force_Gravity grav_z='-2'/>"); /* More would fold a CONVEL over, where it is singular. */
    for (int body = 2; body < bodies + 2; body++) {
        double v[8];
        for (int k = 0; k < 8; k++) v[k] = between(seed, 1, 2);
        sl_text_add(&text,
                    "<Body_Rigid id='%d' cg_id='%d0' mass='%g' inertia_xx='%g' inertia_yy='%g' inertia_zz='%g' "
                    "v_ic_x='%g' v_ic_z='%g' w_ic_y='%g' w_ic_z='%g' v_ic_flag='FALSE' w_ic_flag='FALSE'/>",
                    body, body, v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]);
        sl_text_add(&text, "<Reference_Marker id='%d0' body_id='%d' %s/>\n", body, body, random_pose(seed));
        if (erand48(seed) < 0.9)
            add_joint(&text, seed, body, 1 + (int)between(seed, 0, body - 1), (*next_kind)++ % SL_COUNT(joints));
    }
    sl_text_add(&text, "<Force_SpringDamper id='1' i_marker_id='20' j_marker_id='%d0' stiffness='5' damping='1'/>",
                bodies + 1);
    sl_text_add(&text, "<Post_Request id='1' type='MARKER_ACCELERATION' i_marker_id='%d0' j_marker_id='20'/>",
                bodies + 1);
    return text.chars;
}

static double largest_difference(sl_solver *a, sl_solver *b) {
    double worst = 0;
    for (int i = 0; i < sl_system_value_count(sl_solver_system(a)); i++)
        worst =
            worse(worst, fabs(sl_solver_values(a)[i] - sl_solver_values(b)[i]) / (1 + fabs(sl_solver_values(a)[i])));
    return worst;
}

static void check_agreement(const char *elements, const char *stepper, sl_formulation other) {
    const sl_system *tree = formulated(elements, SL_FORMULATION_RECURSIVE);
    const double difference =
        largest_difference(solved(formulated(elements, other), "dopri5", 0), solved(tree, stepper, 0));
    CHECK(tree->original && difference < 1e-6, "%s differs by %g on\n%s", stepper, difference, elements);
}

TEST(random_trees_with_every_kind_of_joint_agree_between_the_formulations) {
    static const char *const steppers[] = {"dopri5", "radau", "rodas5", "bdf"};
    unsigned short seed[3] = {1, 6, 16};
    for (int round = 0, kind = 0; round < 24; round++)
        check_agreement(random_tree(seed, 2 + round % 5, &kind), steppers[round % 4],
                        round % 3 ? SL_FORMULATION_NUMERIC : SL_FORMULATION_SYMBOLIC);
}

TEST(a_large_tree_is_linear_in_its_bodies_and_takes_its_jacobian_from_differences) {
    const sl_load_options options = {.size = sizeof options, .formulation = SL_FORMULATION_RECURSIVE};
    const sl_system *arms[2];
    for (int k = 0; k < 2; k++)
        arms[k] = sl_own_system(
            arena, sl_system_from_text("arm.xml", sl_rods_deck(arena, (sl_rods){.count = 20 << k}), &options, NULL),
            NULL);
    CU_ASSERT(arms[0]->lacks_jacobian && arms[0]->layout.total == 40);
    CHECK_NEAR((double)arms[1]->operations / arms[0]->operations, 2, 0.15);
    unsigned short seed[3] = {4, 0, 4};
    const char *elements = random_tree(seed, 16, &(int){0}); /* Its screw and its CONVEL stay constraints. */
    CU_ASSERT(formulated(elements, SL_FORMULATION_RECURSIVE)->lacks_jacobian);
    check_agreement(elements, "bdf", SL_FORMULATION_NUMERIC);
    check_agreement(elements, "dopri5", SL_FORMULATION_NUMERIC);
}

#define HINGED \
    GROUND GRAVITY BODY(2, "pos_x='1'", BALL) MARKER(3, 2, "theta='1.5707963267948966'") MARKER(4, 1, "rm_id='3'")

/* The link has no inertia, and is free in the tree: only the loop holds it. */
TEST(a_loop_may_be_closed_by_a_body_without_mass) {
    check_agreement(HINGED JOINT(1, REVOLUTE, 3, 4) BODY(5, "pos_x='2'", "") BODY(6, "pos_x='2' pos_z='1'", BALL)
                        MARKER(7, 2, "pos_x='1.5' theta='1.5707963267948966'") MARKER(8, 5, "rm_id='7'")
                            MARKER(9, 5, "pos_x='2' pos_z='1'") MARKER(10, 1, "pos_x='2' pos_z='1'")
                                JOINT(2, REVOLUTE, 8, 7) JOINT(3, SPHERICAL, 9, 6) JOINT(4, TRANSLATIONAL, 6, 10),
                    "radau", SL_FORMULATION_SYMBOLIC);
}

/* Friction in the hinge, and an added mass. */
TEST(a_force_may_read_a_reaction_or_an_acceleration) {
    check_agreement(HINGED JOINT(1, REVOLUTE, 3, 4) MARKER(5, 2, "rm_id='3'")
                        MARKER(6, 1, "rm_id='3'") "<Force_Scalar_TwoBody type='Torque' "
                                                  "val_expression='-0.1*FM(3,4)*TANH(WZ(3,4,4))'" ENDS(2, 5, 6) "/>",
                    "bdf", SL_FORMULATION_SYMBOLIC);
    check_agreement(
        HINGED JOINT(1, REVOLUTE, 3, 4) "<Force_Vector_OneBody id='2' marker_id='2' fz_expression='-ACCZ(2)'/>",
        "rodas5", SL_FORMULATION_SYMBOLIC);
}

TEST(each_analysis_has_its_own_tree) {
    const char *elements =
        HINGED JOINT(1, REVOLUTE, 3, 4) BODY(5, "pos_x='2'", BALL "w_ic_y='9'") MARKER(6, 5, "pos_x='1'")
            JOINT(2, SPHERICAL, 6,
                  2) "<Force_Bushing id='1' i_marker_id='5' j_marker_id='1' kx='9' ky='9' kz='99' ktx='1' ktz='1'/>";
    const char *commands =
        "<Simulate analysis_type='Static'/><Deactivate element_type='BUSH' element_id='1'/>"
        "<Simulate analysis_type='Transient' end_time='1.5'/><Deactivate element_type='JOINT' element_id='1'/>"
        "<Simulate analysis_type='Transient' end_time='2'/>";
    const sl_system *tree = scripted(elements, commands, SL_FORMULATION_RECURSIVE);
    CU_ASSERT(!tree->original && tree->analysis.next->layout.total < tree->analysis.next->analysis.next->layout.total);
    CHECK_NEAR(largest_difference(solved(scripted(elements, commands, SL_FORMULATION_SYMBOLIC), "radau", 0),
                                  solved(tree, "radau", 0)),
               0, 1e-6);
}

/* A blow on the centre of mass, across the arm, is shared with the hinge: m r^2 / (m r^2 + J) = 0.4 of it remains. */
TEST(the_states_of_a_body_can_be_set) {
    for (sl_formulation how = SL_FORMULATION_SYMBOLIC; how <= SL_FORMULATION_RECURSIVE; how++)
        for (int is_running = 0; is_running < 2; is_running++) {
            sl_solver *solver = solver_for(
                formulated(GROUND BODY(2, "pos_x='1'", BALL) MARKER(3, 2, "") JOINT(1, REVOLUTE, 3, 1), how), "radau");
            if (is_running) CU_ASSERT_EQUAL(sl_solver_advance(solver, 1, NULL), SL_OK);
            CU_ASSERT_EQUAL(sl_solver_set(solver, "BODY(2).vy", 5, NULL), SL_OK);
            CU_ASSERT_EQUAL(sl_solver_set(solver, "BODY(2).vx", 7, NULL), SL_OK);
            if (!is_running) sl_solver_reset(solver);
            CU_ASSERT_EQUAL(sl_solver_advance(solver, is_running + 0.5, NULL), SL_OK);
            CHECK_NEAR(value_of(solver, "BODY(2).y"), sin(1), 1e-5);
        }
}

#define HINGED_BALL(id, marker) BODY(id, "pos_x='1'", BALL) MARKER(marker, id, "") JOINT(id, REVOLUTE, marker, 1)

/* After the blow of the last test, a ball turns at the rate 2. */
TEST(setting_a_state_in_real_time_leaves_the_other_bodies_where_they_are) {
    sl_error error;
    const sl_system *tree = formulated(GROUND HINGED_BALL(2, 3) HINGED_BALL(4, 5), SL_FORMULATION_RECURSIVE);
    sl_solver *solver = sl_keep_solver(
        arena, sl_solver_new_real_time(tree, "rk4", &(sl_real_time){sizeof(sl_real_time), .frame = 0.01}, &error));
    REQUIRE(solver, "%s", error.message);
    sl_solver_set(solver, "BODY(2).vy", 5, NULL);
    sl_solver_advance(solver, 0.25, NULL);
    sl_solver_set(solver, "BODY(4).vy", 5, NULL);
    CU_ASSERT_EQUAL(sl_solver_advance(solver, 0.5, NULL), SL_OK);
    CHECK_NEAR(value_of(solver, "BODY(2).y"), sin(1), 1e-6);
    CHECK_NEAR(value_of(solver, "BODY(4).y"), sin(0.5), 1e-6);
}

TEST(going_back_to_a_copy_undoes_the_states_that_were_set_since) {
    const sl_system *tree = formulated(GROUND HINGED_BALL(2, 3) HINGED_BALL(4, 5), SL_FORMULATION_RECURSIVE);
    sl_solver *solver = solver_for(tree, "radau");
    sl_solver_advance(solver, 1, NULL);
    sl_solver *copy = sl_keep_solver(arena, sl_solver_copy(solver, NULL));
    sl_solver_set(solver, "BODY(2).vy", 5, NULL);
    sl_solver_advance(solver, 1.5, NULL);
    sl_solver_restore(solver, copy, NULL);
    sl_solver_set(solver, "BODY(4).vy", 5, NULL);
    CU_ASSERT_EQUAL(sl_solver_advance(solver, 1.5, NULL), SL_OK);
    CHECK_NEAR(value_of(solver, "BODY(2).y"), 0, 1e-6);
    CHECK_NEAR(value_of(solver, "BODY(4).y"), sin(1), 1e-5);
}

/* Together, the two coordinates are a quarter turn. Either alone is off the hinge's circle. */
TEST(a_copy_takes_over_the_settings_that_are_yet_to_be_assembled) {
    const sl_system *tree = formulated(GROUND HINGED_BALL(2, 3), SL_FORMULATION_RECURSIVE);
    sl_solver *solver = solver_for(tree, "radau");
    sl_solver_advance(solver, 1, NULL);
    sl_solver_set(solver, "BODY(2).x", 0, NULL);
    sl_solver *both[] = {solver, sl_keep_solver(arena, sl_solver_copy(solver, NULL))};
    for (int k = 0; k < 2; k++) {
        sl_solver_set(both[k], "BODY(2).y", 1, NULL);
        CU_ASSERT_EQUAL(sl_solver_advance(both[k], 1.5, NULL), SL_OK);
    }
    CHECK_NEAR(largest_difference(both[0], both[1]), 0, 0);
}
