#include "native/specialise/specialise.h"

#include "integrators/radau/fixed_step.h"
#include "integrators/rotation.h"
#include "integrators/views/implicit.h"
#include "integrators/views/mechanical.h"
#include "native/compile.h"
#include "native/embedded.h"
#include "native/specialise/linear.h"
#include <string.h>

/* The library's functions that the specialised sources call. They are not exported, so it gets their addresses. */
// clang-format off
#define IMPORTS(X) \
    X(sl_rates_beyond_edge) X(sl_mend_jacobian) X(sl_time_differences) X(sl_silence_dropped_rows)  \
    X(sl_factor_by_plan) X(sl_solve_by_plan) X(sl_factor_with_pivoting) X(sl_solve_with_pivoting) \
    X(sl_factor_shifted) X(sl_solve_shifted) X(sl_solve_first_shifted) X(sl_rates_lane_by_lane) X(sl_radau_weights) X(sl_solve_radau_equations) \
    X(sl_newton_solve) X(sl_implicit_solve) X(sl_block_solve) X(sl_project_positions) X(sl_project_velocities) \
    X(sl_normalise) X(sl_first_step) X(sl_look_ahead) X(sl_scan_step) X(sl_check_poles) X(sl_check_growth) \
    X(sl_scale_weights) X(sl_reweigh) X(sl_learn_from_rejection) X(sl_longest_blind_step) X(sl_test_floors) \
    X(sl_find_peak) X(sl_tune) X(sl_check_pace) X(sl_has_blown_up) X(sl_review_floors) X(sl_explain_failure) \
    X(sl_prepare_tracks) X(sl_stop_at_echo) X(sl_limit_delayed_step) X(sl_step_with_delays) X(sl_record_step) \
    X(sl_warn) X(sl_meet_ties) X(sl_longest_coasting_step) X(sl_starts_coasting) \
    X(sl_rows_need_choosing) X(sl_step_is_suspect) X(sl_is_out_of_reach)
// clang-format on
#define AS_NAME(function) #function,
#define AS_ADDRESS(function) (any_function *)(function),

typedef void any_function(void);
static const char *const import_names[] = {IMPORTS(AS_NAME)};
static any_function *const import_addresses[] = {IMPORTS(AS_ADDRESS)};

typedef struct {
    void (*link)(any_function *const *imports, sl_driver *driver);
} module;

typedef struct {
    sl_text code;
    sl_strings included;
} unit;

static void include(unit *u, const char *name);

/* Adds C, with the library's files that it includes in their places. */
static void add_source(unit *u, const char *line) {
    static const char directive[] = "#include \"";
    for (long length = 0; *line; line += length) {
        length = (long)strcspn(line, "\n") + 1;
        if (sl_starts_with(line, directive))
            include(u, sl_substring(u->code.arena, line + strlen(directive), length - (long)strlen(directive) - 2));
        else if (!sl_starts_with(line, "#pragma once") && !sl_starts_with(line, "#include <gsl/"))
            sl_text_append(&u->code, line, length);
    }
}

static void include(unit *u, const char *name) {
    sl_arena *arena = u->code.arena;
    SL_EACH (done, u->included)
        if (strcmp(*done, name) == 0) return;
    SL_PUSH(arena, u->included, name);
    const char *source = sl_embedded(strchr(name, '/') ? name : sl_format(arena, "include/%s", name));
    if (!source) sl_throw(arena, SL_FAILED, "the library lacks its source %s", name);
    add_source(u, source);
}

static void write_constants(sl_text *code, const sl_workspace *workspace) {
    const sl_system *system = workspace->system;
    const struct {
        const char *name;
        int value;
    } constants[] = {{"SPECIALISED", 1},
                     {"UNKNOWNS", workspace->n},
                     {"DIFFERENTIALS", workspace->layout.w},
                     {"TESTED", workspace->layout.tested},
                     {"TOTAL", workspace->layout.total},
                     {"ENTRIES", system->shape[workspace->jacobian].count},
                     {"CONSTRAINED", sl_constraint_count(&workspace->layout) > 0},
                     {"DELAYED", system->delays.count > 0},
                     {"TIED", system->ties.count > 0},
                     {"AUTONOMOUS", system->is_autonomous},
                     {"OWN_RATES", workspace->rates},
                     {"OWN_JACOBIAN", workspace->jacobian}};
    for (int i = 0; i < SL_COUNT(constants); i++)
        sl_text_add(code, "#define SL_%s %d\n", constants[i].name, constants[i].value);
}

/* Each import's declaration becomes that of a pointer, which `link` sets. */
static const char *source_for(sl_arena *arena, const sl_driver *driver) {
    const sl_workspace *workspace = &driver->workspace;
    unit u = {.code = sl_text_new(arena)};
    sl_text_add(&u.code, "#define _GNU_SOURCE\ntypedef struct gsl_odeiv2_system gsl_odeiv2_system;\n");
    write_constants(&u.code, workspace);
    for (int i = 0; i < SL_COUNT(import_names); i++)
        sl_text_add(&u.code, "#define %s (*import_%d)\n", import_names[i], i);
    include(&u, "integrators/vector.h");
    include(&u, "integrators/linear/plan.h");

    const sl_function wanted[] = {workspace->rates, workspace->jacobian, SL_TIME_RATES};
    const int count = driver->stepper->view == SL_ODE ? 1 : SL_COUNT(wanted);
    sl_text model = sl_text_new(arena);
    if (!workspace->system->methods->write ||
        !workspace->system->methods->write(workspace->system, wanted, count, &model))
        sl_text_add(&model, "#define sl_written_model(...) false\n#define sl_written_rates4(...) false\n");
    add_source(&u, model.chars);
    sl_write_matrices(&u.code, workspace);

    include(&u, "integrators/views/implicit.c");
    include(&u, "integrators/radau/fixed_step.h"); /* It declares some of the imports. */
    include(&u, driver->stepper->source);
    sl_text_add(&u.code, "#define SL_OWN_STEPPER sl_%s\n", sl_replace(arena, driver->stepper->name, "-", "_"));
    include(&u, "integrators/driver/step.c");

    sl_text_add(&u.code, "static void link(void (*const *imports)(void), sl_driver *driver) {\n");
    for (int i = 0; i < SL_COUNT(import_names); i++)
        sl_text_add(&u.code, "import_%d = (__typeof__(import_%d))imports[%d];\n", i, i, i);
    sl_text_add(&u.code, workspace->equal_step > 0 ? "driver->step = SL_OWN_STEPPER.step;\n"
                                                   : "driver->take_steps = sl_take_steps;\n");
    sl_text_add(&u.code, "}\n" SL_EXPORT " const struct { __typeof__(&link) link; } module = {link};\n");
    return u.code.chars;
}

void sl_specialise(sl_arena *arena, sl_driver *driver, sl_compile_effort effort) {
    sl_arena *scratch = sl_arena_child(arena);
    const sl_code_kind kind = driver->workspace.n < SL_FEWEST_BY_FOURS ? SL_NATIVE_SCALAR : SL_NATIVE_VECTOR;
    const module *m = sl_compile_and_load(arena, source_for(scratch, driver), "module", kind, effort);
    sl_arena_free(scratch);
    m->link(import_addresses, driver);
}

double sl_seconds_to_specialise(const sl_workspace *workspace) {
    double operations = sl_min((double)workspace->system->operations, 1000);
    SL_EACH (plan, workspace->written) operations += (*plan)->column.count + (*plan)->target.count;
    return 0.45 + 6e-4 * operations;
}
