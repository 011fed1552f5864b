#include "tests/testing.h"

static const json_t *formulas_of(const char *model) {
    const command_result run = shell("stifflab inspect %s --json", model);
    REQUIRE(run.status == 0, "%s", run.err);
    return json_object_get(json_of(run.out), "formulas");
}

static const char *entry(const json_t *formulas, const char *section, const char *row, const char *column) {
    const json_t *found = json_object_get(json_object_get(formulas, section), row);
    const char *text = json_string_value(column ? json_object_get(found, column) : found);
    return text ? text : "0";
}

#define CHECK_TEXT(got, want) CHECK(strcmp(got, want) == 0, "\"%s\" is not \"%s\"", got, want)

TEST(the_trebuchets_equations_are_those_derived_by_hand) {
    const json_t *hinged = formulas_of("trebuchet-hinged"), *whipper = formulas_of("trebuchet-whipper");
    CHECK_TEXT(entry(hinged, "M", "theta", "theta"), "l1^2*m1 + l2^2*m2 + ma*la^2 + Ia");
    CHECK_TEXT(entry(hinged, "M", "psi", "theta"), "-l2*l3*m2*cos(theta - psi)");
    CHECK_TEXT(entry(hinged, "M", "phi", "psi"), "0");
    CHECK_TEXT(entry(hinged, "f", "phi", NULL), "l1*l4*m1*theta'^2*sin(theta - phi) - l4*m1*g*cos(phi)");
    const char *columns[] = {"G[theta]", "G[phi]", "G[psi]", "gamma"},
               *ground[] = {"-l2*cos(theta)", "0", "l3*cos(psi)", "l3*psi'^2*sin(psi) - l2*theta'^2*sin(theta)"},
               *weight[] = {"-1", "1", "0", "0"}, *sling[] = {"-1", "0", "1", "0"};
    for (int k = 0; k < SL_COUNT(columns); k++) {
        CHECK_TEXT(entry(hinged, "constraints", "ground", columns[k]), ground[k]);
        CHECK_TEXT(entry(whipper, "constraints", "weight", columns[k]), weight[k]);
        CHECK_TEXT(entry(whipper, "constraints", "sling", columns[k]), sling[k]);
    }
}

TEST(gamma_has_its_mixed_and_time_terms) {
    scratch_file("curves.mech",
                 "coord x=1, y=1, z=0\nkinetic (x'^2+y'^2+z'^2)/2\nconstraint a: x*y-1\nconstraint b: z-x*t^2");
    const command_result run = shell("stifflab inspect curves.mech");
    CHECK_HAS(run.out, "a: gamma = -2*x'*y'\n");
    CHECK_HAS(run.out, "b: gamma = 2*x + 4*x'*t\n");
    CHECK_HAS(run.out, "degrees of freedom: 1\n");
}

/* Each printed formula is read back, as an output beside the one that it came from. */
TEST(a_printed_formula_has_the_value_of_the_original) {
    const char *formulas[] = {"sin(x)*cos(2*y)^2*sin(x-y)/(a+cos(x))",    "(x-a)^4/y^3/sin(y)",
                              "atan2(x,y)*exp(-x/a)-abs(y)^1.5",          "if(x<=y|x==a)then(sqrt(y))else(2)-min(x,y)",
                              "if(x>y)then(1)else(a)*heav(x)+mod(7*x,y)", "sin(-x)*sin(sin(y))*a"};
    for (int i = 0; i < SL_COUNT(formulas); i++) {
        const char *head = "par a=1.7\ninit x=0.4, y=1.3\ny'=1\n@ total=0\n";
        scratch_file("f.mech", sl_format(arena, "%sx'=%s", head, formulas[i]));
        const char *printed = entry(formulas_of("f.mech"), "rates", "x", NULL);
        sl_solver *solver =
            solved(mech(sl_format(arena, "%sx'=1\naux miss=%s-(%s)", head, formulas[i], printed)), "bdf", 0);
        check_near(value_of(solver, "miss"), 0, 1e-11, printed, __FILE__, __LINE__);
    }
}

TEST(freedoms_count_redundancy_and_pins) {
    const json_t *bricard = json_of(shell("stifflab inspect bricard --json").out);
    CU_ASSERT(json_number_at(bricard, "freedoms", NULL) == 1 && json_number_at(bricard, "redundant", NULL) == 1);
    CHECK_HAS(shell("stifflab inspect spring-pendulum").out, "degrees of freedom: 3\n");
    CHECK_HAS(shell("stifflab inspect cloth --set n=4").out, "degrees of freedom: 42\n");
}

TEST(switches_and_rough_tables_are_listed) {
    scratch_file("noisy.csv", "0,0\n1,1.3\n2,1.8\n3,3.4\n4,3.9\n5,5.2\n6,5.7\n");
    scratch_file("rough.mech",
                 "table noisy noisy.csv\ntable smooth % 50 0 6 sin(t)\nx'=abs(x-1)+heav(t-2)+noisy(t)+smooth(t)");
    const char *out = shell("stifflab inspect rough.mech").out;
    CHECK_HAS(out, "rough.mech:3:4: kink, on states");
    CHECK_HAS(out, "rough.mech:3:13: jump, on time");
    CHECK_HAS(out, "noisy: 7 knots, linear; rough");
    CHECK_HAS(out, "smooth: 50 knots, linear\n");
}

TEST(gates_are_not_listed_as_parameters) {
    const json_t *parameters = json_object_get(formulas_of("relay"), "parameters");
    CU_ASSERT(json_object_get(parameters, "supply") && !json_object_get(parameters, "low"));
}
