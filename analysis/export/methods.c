#include "analysis/export/methods.h"

#include <string.h>

#define OPEN "open(workspace)"
#define RESTART "restart(workspace, x)"
#define STEP(function) #function "(workspace, t, h, x)"
#define ROSENBROCK(function)                                                                                        \
    "sl_rosenbrock sl_implicit", "sl_rosenbrock_open(workspace)", NULL, STEP(function), .matrix = SL_NEWTON_MATRIX, \
                                                                                        .reads_time_rates = true
#define NEWTON .matrix = SL_NEWTON_MATRIX, .iterates = true
#define GENERAL \
    "open_general(workspace)", "restart_general(workspace, x)", STEP(step_general), .matrix = SL_REDUCED_MATRIX

static const sl_method methods[] = {
    {"euler", "sl_forces", OPEN, .step = STEP(step)},
    {"symplectic-euler", "sl_forces", OPEN, .step = STEP(step)},
    {"verlet", "work sl_forces", OPEN, .step = STEP(step)},
    {"rk4", "sl_explicit", OPEN, .step = STEP(step)},
    {"dopri5", "sl_explicit", OPEN, .step = STEP(dopri5_step)},
    {"dop853", "sl_explicit", OPEN, .step = "sl_explicit_step(workspace, &sl_dop853_tableau, t, h, x)"},
    {"rodas", ROSENBROCK(rodas_step)},
    {"rodas5", ROSENBROCK(rodas5_step)},
    {"baraff-witkin", "work sl_reduced", GENERAL, .reads_time_rates = true},
    {"desbrun", "sl_frozen sl_reduced", GENERAL},
    {"backward-euler", "sl_implicit", OPEN, NULL, STEP(step), NEWTON},
    {"trapezoid", "sl_implicit", OPEN, NULL, STEP(step), NEWTON},
    {"generalized-alpha", "work sl_implicit", OPEN, RESTART, STEP(step), NEWTON},
    {"bdf", "work sl_implicit", OPEN, RESTART, STEP(fixed_step), "accept_fixed_step(workspace)", NEWTON},
    {"radau", "sl_radau_equations", "workspace->data = sl_radau_equations_new(workspace)", NULL,
     "take_radau_step(workspace->data, t, h, x)", .matrix = SL_STAGE_MATRIX, .iterates = true,
     .file = "integrators/radau/fixed_step.c"},
};

const sl_method *sl_method_of(sl_arena *arena, const sl_stepper *stepper) {
    for (int i = 0; i < SL_COUNT(methods) && !stepper->definition; i++)
        if (strcmp(methods[i].stepper, stepper->name) == 0) return &methods[i];
    sl_throw(arena, SL_INVALID, "%s is not one of the library's own steppers, and cannot be exported", stepper->name);
}

const char *sl_stepper_file(sl_arena *arena, const sl_method *method) {
    return sl_format(arena, "integrators/steppers/%s.c", sl_replace(arena, method->stepper, "-", "_"));
}

/* The Makefile embeds them. */
static const char *const sources[] = {"include/stifflab.h",
                                      "integrators/dop853.h",
                                      "integrators/explicit.h",
                                      "integrators/linear/entries.h",
                                      "integrators/linear/plan.c",
                                      "integrators/linear/plan.h",
                                      "integrators/newton.c",
                                      "integrators/newton.h",
                                      "integrators/radau/fixed_step.c",
                                      "integrators/radau/fixed_step.h",
                                      "integrators/real_time/events.c",
                                      "integrators/real_time/frames.c",
                                      "integrators/real_time/frames.h",
                                      "integrators/real_time/gates.c",
                                      "integrators/real_time/lines.c",
                                      "integrators/rosenbrock.h",
                                      "integrators/rotation.c",
                                      "integrators/stepper.h",
                                      "integrators/system.c",
                                      "integrators/system.h",
                                      "integrators/tableau.h",
                                      "integrators/vector.h",
                                      "integrators/views/algebraic.c",
                                      "integrators/views/algebraic.h",
                                      "integrators/views/frozen.c",
                                      "integrators/views/frozen.h",
                                      "integrators/views/implicit.c",
                                      "integrators/views/implicit.h",
                                      "integrators/views/implicit_exact.c",
                                      "integrators/views/mechanical.c",
                                      "integrators/views/mechanical.h",
                                      "integrators/views/reduced.c",
                                      "integrators/views/reduced.h",
                                      "integrators/workspace.h",
                                      "model/graph/exp.h",
                                      "model/graph/locate.h",
                                      "analysis/export/runtime/workspace.c",
                                      "analysis/export/runtime/matrices.c",
                                      "analysis/export/runtime/tables.c"};

void sl_offer_sources(sl_paster *paster, const char *stepper_file) {
    sl_offer_file(paster, stepper_file);
    for (int i = 0; i < SL_COUNT(sources); i++) sl_offer_file(paster, sources[i]);
}
