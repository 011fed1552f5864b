/* Markers and the functions that read them. */
#include "tests/decks.h"

/* Four frames in general motion, and the functions' values there, worked out from RecurDyn's published formulas and
 * checked by differences in 50 digits. */
static const struct {
    double r[3], x[3], z[3], v[3], w[3];
} frames[] = {
    {{1.55851069017475, -0.055673793449833336, 2.2541844836245835},
     {0.5704246154711903, 0.5574541787067985, -0.603208584742354},
     {0.8202995407944015, -0.3495241470400406, 0.45270468741600867},
     {0.5895465348528718, 0.7736356434314188, 0.015910891421452997},
     {-0.08856660599217879, 0.42905540439058165, 1.2532426875235176}},
    {{-1.120076836557861, 1.139692653768556, 0.5902305096735828},
     {0.06159972388800574, -0.08931286466696754, 0.9940969199338168},
     {-0.9979770040966148, 0.010183384632646397, 0.06275506331578937},
     {-0.6090145353077872, 0.1639418587688514, 0.7270436059233615},
     {-1.1236522723533968, -0.5685644161388057, -0.6897143290863159}},
    {{0.46542762102886526, 1.3378289515884538, -0.9121710484115461},
     {-0.26662908986869155, -0.27561544506721164, 0.9235502449115566},
     {0.7055721975673316, 0.5969581493811638, 0.3818492397627925},
     {0.4363876212595317, -0.25455504850381266, 0.24544495149618734},
     {-0.008499781533681663, 1.355098173935926, 0.5389382853770249}},
    {{-1.0648430013788783, -0.30226450206831756, 0.4003139972422432},
     {0.2909193117663728, 0.31962466669422623, -0.9017793668531038},
     {0.7235519005864562, -0.6901790565616296, -0.011203438821448747},
     {-0.24967073569303427, -0.024506103539551422, -1.5993414713860685},
     {0.08721413433752885, -1.2993375305386885, 1.9292446987314091}},
};

static const expectation calls[] = {
    {"DX(11)", 1.55851069017475},
    {"DY(11,22)", -1.1953664472183894},
    {"DZ(11,22,33)", 1.8117327054028127},
    {"DX(11,22,22)", 1.925893374200759},
    {"DY(11,0,33)", 0.9856365486802923},
    {"DM(11)", 2.7410587058434013},
    {"DM(11,22)", 3.3723100256249228},
    {"VX(11)", 0.5895465348528718},
    {"VY(11,22)", 0.6096937846625674},
    {"VZ(11,22,33)", 0.9380875551702681},
    {"VX(11,22,33)", -1.1443790637463254},
    {"VX(11,22,33,33)", 3.373238696254331},
    {"VX(11,22,33,44)", -2.839698077173649},
    {"VY(11,22,33,44)", 4.1614151898720655},
    {"VZ(11,22,33,44)", -3.4510127029640327},
    {"VX(11,22,44,33)", -3.388546007219873},
    {"VZ(11,22,22,22)", -3.1815898762336996},
    {"VY(11,22,0,44)", -4.412836695958772},
    {"VX(11,0,0,44)", 3.411084664312908},
    {"VX(11,22,33,0)", -1.1443790637463254},
    {"VM(11)", 0.9727951387678697},
    {"VM(11,22)", 1.5211787822592326},
    {"VM(11,22,22)", 4.685867494625851},
    {"VM(11,22,44)", 6.106615284101398},
    {"VR(11)", 0.332575668126098},
    {"VR(11,22)", 0.3850034911169809},
    {"VR(11,22,44)", 0.3850034911169812},
    {"VR(22,11)", 0.3850034911169809},
    {"WX(11)", -0.08856660599217879},
    {"WY(11,22)", 0.9976198205293874},
    {"WZ(11,22,33)", 2.0677816098183706},
    {"WX(11,22,22)", 1.906148293003891},
    {"WY(11,0,11)", 1.1497261865804829},
    {"WM(11)", 1.3276105669829947},
    {"WM(11,22)", 2.4169670273739605},
};

/* Marker 11 is on Body1, and so on. Each is off its body's centre, which is at the origin. */
static const char *moving_bodies(void) {
    sl_text text = sl_text_new(arena);
    for (int b = 1; b <= SL_COUNT(frames); b++) {
        const double *r = frames[b - 1].r, *w = frames[b - 1].w;
        sl_text_add(&text, "<Reference_Marker id='%d' body_id='%d' label='Marker1'", 11 * b, b);
        for (int k = 0; k < 3; k++)
            sl_text_add(&text, " pos_%c='%.17g' a%d0='%.17g' a%d2='%.17g'", "xyz"[k], r[k], k, frames[b - 1].x[k], k,
                        frames[b - 1].z[k]);
        sl_text_add(&text,
                    "/><Reference_Marker id='%d' body_id='%d'/><Body_Rigid id='%d' label='Body%d' cg_id='%d' mass='1' "
                    "inertia_xx='2' inertia_yy='3' inertia_zz='4'",
                    b, b, b, b, b);
        for (int k = 0; k < 3; k++)
            sl_text_add(&text, " w_ic_%c='%.17g' v_ic_%c='%.17g'", "xyz"[k], w[k], "xyz"[k],
                        frames[b - 1].v[k] - w[(k + 1) % 3] * r[(k + 2) % 3] + w[(k + 2) % 3] * r[(k + 1) % 3]);
        sl_text_add(&text, "/>\n");
    }
    return text.chars;
}

static double at_start(const char *elements, const char *formula) {
    const char *text = sl_format(arena, "%s<Reference_Variable id='1' expr='%s'/>", elements, formula);
    sl_solver *solver = solver_for(formulated(text, SL_FORMULATION_AUTO), "bdf");
    sl_solver_advance(solver, 0, NULL);
    return value_of(solver, "VARVAL(1)");
}

TEST(marker_functions_have_their_reference_values_by_id_and_by_name) {
    const char *bodies = moving_bodies();
    for (int i = 0; i < SL_COUNT(calls); i++) {
        const char *named = sl_replace(arena, calls[i].formula, ",0", ", Ground.InertiaMarker");
        for (int b = 1; b <= SL_COUNT(frames); b++)
            named = sl_replace(arena, named, sl_format(arena, "%d", 11 * b),
                               sl_format(arena, b % 2 ? "Body%d.Marker1" : ".rig.body%d.marker1", b));
        check_near(at_start(bodies, calls[i].formula), calls[i].value, 1e-12, calls[i].formula, __FILE__, __LINE__);
        check_near(at_start(bodies, named), calls[i].value, 1e-12, named, __FILE__, __LINE__);
    }
}

/* A Control_Diff integrates each rate, and must gain just what the quantity itself does. */
TEST(each_rate_is_the_derivative_of_its_quantity) {
    const char *pairs[][2] = {{"VY(11,22,33,33)", "DY(11,22,33)"},      {"VR(11,22)", "DM(11,22)"},
                              {"ACCX(11,22,33,33)", "VX(11,22,33,33)"}, {"ACCZ(11,22)", "VZ(11,22)"},
                              {"WDTY(11,22,44,44)", "WY(11,22,44)"},    {"WDTX(11)", "WX(11)"}};
    const char *bodies = moving_bodies();
    for (int i = 0; i < SL_COUNT(pairs); i++)
        EXPECT(sl_format(arena, "%s<Control_Diff id='1' expr='%s'/>", bodies, pairs[i][0]),
               {sl_format(arena, "%s-DIF(1)", pairs[i][1]), at_start(bodies, pairs[i][1])});
    CHECK_NEAR(at_start(bodies, "ACCM(11,22,33)**2-ACCX(11,22,0,33)**2-ACCY(11,22,0,33)**2-ACCZ(11,22,0,33)**2"), 0,
               1e-11);
}

/* 2 is given by 3-1-3 angles. 5 is turned about z, y and x in turn, each time relative to the marker before. */
TEST(angles_give_back_the_turns_that_made_a_marker) {
    EXPECT(GROUND "<Control_Diff id='1' expr='1'/>" MARKER(2, 1, "psi='0.4' theta='1.1' phi='-2'")
               MARKER(3, 1, "psi='0.7' pos_x='1'")
                   MARKER(4, 1, "rm_id='3' psi='1.5707963267948966' theta='0.3' phi='-1.5707963267948966' pos_y='2'")
                       MARKER(5, 1, "rm_id='4' theta='-0.9'"),
           {"PSI(2)", 0.4}, {"THETA(2)", 1.1}, {"PHI(2)", -2}, {"YAW(5)", 0.7}, {"PITCH(5)", -0.3}, {"ROLL(5)", -0.9},
           {"AZ(3)", 0.7}, {"AY(4,3)", 0.3}, {"AX(5,4)", -0.9}, {"PSI(3)", 0.7}, {"PHI(3)", 0},
           {"DX(5)", 1 - 2 * sin(0.7)});
}

/* The quaternion is that of 2.4 rad about (2, 3, 6) / 7, which takes that vector into itself. */
TEST(a_marker_is_oriented_by_yaw_pitch_and_roll_or_by_parameters) {
    const double sine = sin(1.2) / 7;
    EXPECT(sl_format(arena,
                     GROUND "<Control_Diff id='1' expr='1'/>" MARKER(2, 1, "yaw='0.7' pitch='0.3' roll='-0.9'") MARKER(
                         3, 1, "rm_id='2' pos_x='1'") MARKER(4, 1, "e0='%.17g' e1='%.17g' e2='%.17g' e3='%.17g'")
                         MARKER(5, 1, "rm_id='4' pos_x='2' pos_y='3' pos_z='6'") MARKER(6, 1, "rm_id='4' pos_x='7'"),
                     cos(1.2), 2 * sine, 3 * sine, 6 * sine),
           {"YAW(2)", 0.7}, {"PITCH(2)", 0.3}, {"ROLL(2)", -0.9}, {"DZ(3)", sin(0.3)}, {"DY(3)", cos(0.3) * sin(0.7)},
           {"DX(5)", 2}, {"DZ(5)", 6}, {"DY(6)", 6 * sin(2.4) + 6.0 / 7 * (1 - cos(2.4))});
}

/* A turn about z and then about the new y leaves y in the plane, but tilts z towards y. */
TEST(ax_is_measured_between_the_y_axes) {
    EXPECT(GROUND "<Control_Diff id='1' expr='1'/>" MARKER(2, 1, "yaw='0.7' pitch='0.3'"), {"AX(2)", 0});
}

TEST(angles_count_whole_turns) {
    for (int k = 0; k < 3; k++)
        EXPECT(sl_format(arena, BODY(2, "", BALL "w_ic_%c='-20'"), "xyz"[k]),
               {sl_format(arena, "A%c(2)", "XYZ"[k]), -20}, {sl_format(arena, "A%cU(2)", "XYZ"[k]), -20});
    const sl_system *system =
        formulated(BODY(2, "", BALL "w_ic_z='20'") "<Reference_Variable id='1' expr='AZ(2)'/>", 0);
    CHECK_NEAR(value_of(solved(system, "verlet", 0.1), "VARVAL(1)"), 20, 1e-12);
}

/* The y axis of a body that spins about z passes through x twice in a turn, where AX has no value; or close by. */
TEST(an_angle_that_is_singular_costs_few_steps) {
    const char *tilts[] = {"0", "1e-12", "1e-6", "1e-3", "0.01"};
    for (int i = 0; i < SL_COUNT(tilts); i++) {
        long steps[2];
        for (int with = 0; with < 2; with++) {
            const char *elements =
                sl_format(arena, BODY(2, "pitch='%s'", BALL "w_ic_z='20'") "<Reference_Variable id='1' expr='%s'/>",
                          tilts[i], with ? "AX(2)" : "0");
            sl_solver *solver = solver_for(formulated(elements, 0), "radau:order=5");
            CHECK(sl_solver_advance(solver, 1, NULL) == SL_OK, "it fails at a tilt of %s", tilts[i]);
            steps[with] = sl_solver_count(solver, SL_STEPS);
            CHECK_NEAR(remainder(value_of(solver, "VARVAL(1)"), 2 * M_PI), 0, 0.03);
        }
        CHECK(steps[1] < (i < 2 ? 2 : 6) * steps[0], "%ld steps for %ld at a tilt of %s", steps[1], steps[0], tilts[i]);
    }
}

/* Each swings to 5 rad:  5 sin(10 t). */
TEST(a_bushing_winds_up_past_half_a_turn) {
    for (int k = 0; k < 3; k++)
        EXPECT(sl_format(arena,
                         GROUND BODY(2, "", BALL "w_ic_%c='50'") "<Force_Bushing kt%c='300' %s" ENDS(1, 2, 1) "/>",
                         "xyz"[k], "xyz"[k], k == 2 ? "ktx='70' kty='70'" : ""),
               {sl_format(arena, "W%c(2)", "XYZ"[k]), 50 * cos(10)},
               {sl_format(arena, "BUSH(1,0,%d,0)", 6 + k), -1500 * sin(10)});
    EXPECT(GROUND BODY(2, "", BALL "w_ic_x='50'") "<Force_Bushing ktx='300' kty='300' ktz='300'" ENDS(
               1, 2, 1) "/>" MARKER(3, 2, "a10='1' a02='1'") MARKER(4, 1, "rm_id='3'") JOINT(1, REVOLUTE, 4, 3),
           {"WX(2)", 50 * cos(10)});
}

/* A beam on a driven hinge, at rest: 20 of weight at an arm of 3, and 5 more that pushes on the hinge's marker. */
TEST(loads_are_read_by_marker_and_by_element) {
    EXPECT(GROUND "<Force_Gravity grav_y='-10'/>" BODY(2, "pos_x='3'", BALL) MARKER(3, 2, "") MARKER(4, 1, "yaw='0.9'")
               JOINT(1, REVOLUTE, 3,
                     1) "<Motion_Joint id='1' joint_id='1' expr='0'/>"
                        "<Force_Vector_OneBody id='1' marker_id='3' fy_expression='5' fx_expression='NULL'/>",
           {"FY(3)", 20}, {"FY(3,1)", 15}, {"FY(1)", -15}, {"TZ(3)", 60}, {"FX(3,0,4)", 20 * sin(0.9)},
           {"MOTION(1,0,8,0)", 60}, {"MOTION(1,1,8,0)", -60}, {"MOTION(1,0,1,0)", 0}, {"MOTION(1,1,5,0)", 60},
           {"JOINT(1,0,3,0)", 15}, {"JOINT(1,1,2,4)", -15 * sin(0.9)}, {"JOINT(1,0,5,0)", 0}, {"VFORCE(1,1,3,0)", 0});
}

TEST(requests_give_columns) {
    const char *bodies = GROUND GRAVITY BODY(2, "", BALL "w_ic_z='0.5'") MARKER(3, 1, "theta='1.5707963267948966'");
    const char *requests =
        "<Post_Request id='1' type='MARKER_DISPLACEMENT' i_marker_id='2' j_marker_id='1'/>"
        "<Post_Request id='2' type='marker_velocity' i_marker_id='2' j_marker_id='1' ref_marker_id='3'/>"
        "<Post_Request id='3' type='MARKER_ACCELERATION' i_marker_id='2' j_marker_id='1'/>"
        "<Post_Request id='4' expr2='VM(2)'/>";
    sl_solver *solver = solved(formulated(sl_format(arena, "%s%s", bodies, requests), SL_FORMULATION_AUTO), "bdf", 0);
    const expectation columns[] = {{"REQ(1).Z", -5},    {"REQ(1).PSI", 0.5},      {"REQ(2).Y", -10},
                                   {"REQ(2).RY", 0.5},  {"REQ(3).Z", -10},        {"REQ(4).2", 10},
                                   {"BODY(2).vz", -10}, {"BODY(2).e3", sin(0.25)}};
    for (int i = 0; i < SL_COUNT(columns); i++)
        check_near(value_of(solver, columns[i].formula), columns[i].value, 1e-7, columns[i].formula, __FILE__,
                   __LINE__);
}
