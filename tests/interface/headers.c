/* What compiled programs and plug-ins rely on: types, constants and the places of fields. Lines may be added here, but
 * never changed or taken out. */
#include "stifflab_ensemble.h"
#include "stifflab_stepper.h"
#include "stifflab_usersub.h"
#include "tests/testing.h"

#define HAS_TYPE(name, ...) _Static_assert(__builtin_types_compatible_p(__typeof__(name), __VA_ARGS__), #name)

HAS_TYPE(sl_system_load, sl_system *(const char *, sl_error *));
HAS_TYPE(sl_system_load_with, sl_system *(const char *, const sl_load_options *, sl_error *));
HAS_TYPE(sl_system_from_text, sl_system *(const char *, const char *, const sl_load_options *, sl_error *));
HAS_TYPE(sl_system_from_callbacks, sl_system *(const sl_callbacks *, sl_error *));
HAS_TYPE(sl_system_from_gsl, sl_system *(const gsl_odeiv2_system *, double, const double *, sl_error *));
HAS_TYPE(sl_system_free, void(sl_system *));
HAS_TYPE(sl_system_state_count, int(const sl_system *));
HAS_TYPE(sl_system_input, const char *(const sl_system *, int, double *));
HAS_TYPE(sl_system_value_count, int(const sl_system *));
HAS_TYPE(sl_system_value_name, const char *(const sl_system *, int));
HAS_TYPE(sl_system_find_value, int(const sl_system *, const char *));
HAS_TYPE(sl_system_start_time, double(const sl_system *));
HAS_TYPE(sl_system_end_time, double(const sl_system *));
HAS_TYPE(sl_system_warning, const char *(const sl_system *, int));
HAS_TYPE(sl_solver_new, sl_solver *(const sl_system *, const char *, sl_error *));
HAS_TYPE(sl_solver_free, void(sl_solver *));
HAS_TYPE(sl_solver_set_tolerance, sl_status(sl_solver *, double, double));
HAS_TYPE(sl_solver_set_step, sl_status(sl_solver *, double));
HAS_TYPE(sl_solver_set_end, sl_status(sl_solver *, double));
HAS_TYPE(sl_solver_set_max_steps, sl_status(sl_solver *, long));
HAS_TYPE(sl_solver_set_threads, sl_status(sl_solver *, int));
HAS_TYPE(sl_solver_set_interrupt, void(sl_solver *, int (*)(void *), void *));
HAS_TYPE(sl_solver_advance, sl_status(sl_solver *, double, sl_error *));
HAS_TYPE(sl_solver_step, sl_status(sl_solver *, double, sl_error *));
HAS_TYPE(sl_solver_reset, void(sl_solver *));
HAS_TYPE(sl_solver_time, double(const sl_solver *));
HAS_TYPE(sl_solver_state, const double *(sl_solver *));
HAS_TYPE(sl_solver_values, const double *(sl_solver *));
HAS_TYPE(sl_solver_value, double(sl_solver *, const char *));
HAS_TYPE(sl_solver_jacobian, int(sl_solver *, double *, size_t));
HAS_TYPE(sl_solver_count, long(const sl_solver *, sl_counter));
HAS_TYPE(sl_solver_event, const char *(const sl_solver *, int, double *));
HAS_TYPE(sl_solver_warning, const char *(const sl_solver *, int));
HAS_TYPE(sl_callback, int(double, const double *, double *, void *));

HAS_TYPE(sl_cause_name, const char *(sl_cause));
HAS_TYPE(sl_system_name, const char *(const sl_system *));
HAS_TYPE(sl_system_state_name, const char *(const sl_system *, int));
HAS_TYPE(sl_system_parameter, const char *(const sl_system *, int, double *));
HAS_TYPE(sl_system_featured, int(const sl_system *, int, const char **));
HAS_TYPE(sl_system_step, double(const sl_system *));
HAS_TYPE(sl_system_file, const char *(const sl_system *, int));
HAS_TYPE(sl_system_sketch, const sl_sketch *(const sl_system *));
HAS_TYPE(sl_problem_at, sl_status(int, sl_problem_info *));
HAS_TYPE(sl_stepper_at, const sl_stepper *(int));
HAS_TYPE(sl_stepper_name, const char *(const sl_stepper *));
HAS_TYPE(sl_stepper_summary, const char *(const sl_stepper *));
HAS_TYPE(sl_stepper_order, int(const sl_stepper *));
HAS_TYPE(sl_stepper_adapts, int(const sl_stepper *));
HAS_TYPE(sl_stepper_key, const sl_key *(const sl_stepper *, int));
HAS_TYPE(sl_formulation_name, const char *(sl_formulation));
HAS_TYPE(sl_this_model, sl_system *(sl_error *));
HAS_TYPE(sl_system_column, int(const sl_system *, int));
HAS_TYPE(sl_solver_new_real_time, sl_solver *(const sl_system *, const char *, const sl_real_time *, sl_error *));
HAS_TYPE(sl_solver_frame, sl_status(sl_solver *, const double *, sl_error *));
HAS_TYPE(sl_solver_stepper_used, const char *(const sl_solver *, int, long *));
HAS_TYPE(sl_solver_system, const sl_system *(const sl_solver *));
HAS_TYPE(sl_solver_stepper, const sl_stepper *(const sl_solver *));
HAS_TYPE(sl_solver_set_tolerances, sl_status(sl_solver *, double, const double *));
HAS_TYPE(sl_solver_set_longest_step, sl_status(sl_solver *, double));
HAS_TYPE(sl_solver_set_observer, void(sl_solver *, sl_observer *, void *));
HAS_TYPE(sl_solver_sample, sl_status(sl_solver *, const double *, int, double *, sl_error *));
HAS_TYPE(sl_solver_run, sl_status(sl_solver *, const sl_run_options *, sl_error *));
HAS_TYPE(sl_solver_set, sl_status(sl_solver *, const char *, double, sl_error *));
HAS_TYPE(sl_solver_set_state, sl_status(sl_solver *, const double *, sl_error *));
HAS_TYPE(sl_solver_restart, void(sl_solver *));
HAS_TYPE(sl_solver_copy, sl_solver *(sl_solver *, sl_error *));
HAS_TYPE(sl_solver_restore, sl_status(sl_solver *, sl_solver *, sl_error *));
HAS_TYPE(sl_solver_sketch, void(sl_solver *, double *));
HAS_TYPE(sl_solver_last_step, void(const sl_solver *, double *, double *));
HAS_TYPE(sl_solver_interpolate, sl_status(sl_solver *, double, double *));
HAS_TYPE(sl_solver_figure, double(const sl_solver *, sl_figure));
HAS_TYPE(sl_solver_rates, sl_status(sl_solver *, const double *, int, double *));
HAS_TYPE(sl_observer, int(sl_solver *, void *));

HAS_TYPE(sl_host_size, int(const sl_host *, sl_host_part));
HAS_TYPE(sl_host_option, double(const sl_host *, int));
HAS_TYPE(sl_host_vector, double *(sl_host *, int));
HAS_TYPE(sl_host_data, void *(sl_host *));
HAS_TYPE(sl_host_moved, int(const sl_host *));
HAS_TYPE(sl_host_rejections, int(const sl_host *));
HAS_TYPE(sl_host_error, double *(sl_host *));
HAS_TYPE(sl_host_weights, const double *(sl_host *));
HAS_TYPE(sl_host_norm, double(sl_host *, const double *));
HAS_TYPE(sl_host_derivative, int(sl_host *, double, double *, double *));
HAS_TYPE(sl_host_project_positions, int(sl_host *, double, double *));
HAS_TYPE(sl_host_project_velocities, int(sl_host *, double, double *));
HAS_TYPE(sl_host_implicit, int(sl_host *, double, double, const double *, double *));
HAS_TYPE(sl_host_rates, int(sl_host *, double, const double *, double *));
HAS_TYPE(sl_host_time_rates, int(sl_host *, double, double, const double *, double *));
HAS_TYPE(sl_host_linearise, int(sl_host *, double, const double *));
HAS_TYPE(sl_host_multiply, int(sl_host *, const double *, double *));
HAS_TYPE(sl_host_factor, int(sl_host *, double));
HAS_TYPE(sl_host_solve, int(sl_host *, double *));
HAS_TYPE(sl_host_free_rates, int(sl_host *, double, double *, double *));
HAS_TYPE(sl_host_drift, int(sl_host *, double, double, double *));

HAS_TYPE(DIFSUB, void(int *, double *, double *, int *, int *, int *, double *));
HAS_TYPE(REQSUB, void(int *, double *, double *, int *, int *, double *));
HAS_TYPE(SENSUB, void(int *, double *, double *, int *, int *, double *));
HAS_TYPE(GSESUB, void(int *, double *, double *, int *, int *, int *, int *, double *, int *, double *, int *, double *,
                      double *));
HAS_TYPE(c_sysfnc, void(const char *, const int *, int, double *, int *));
HAS_TYPE(c_sysary, void(const char *, const int *, int, double *, int *, int *));
HAS_TYPE(c_errmes, void(int, const char *, int, const char *));
HAS_TYPE(c_usrmes, void(int, const char *, int, const char *));
HAS_TYPE(c_getmod, void(int *));

#define COUNT_UP(...) check_counting(#__VA_ARGS__, (const int[]){__VA_ARGS__}, SL_COUNT(((const int[]){__VA_ARGS__})))

static void check_counting(const char *names, const int *values, int count) {
    for (int i = 0; i < count; i++) CHECK(values[i] == i, "number %d of %s is %d", i, names, values[i]);
}

TEST(constants_keep_their_values) {
    COUNT_UP(SL_OK, SL_STOPPED, SL_UNSTABLE, SL_FAILED, SL_INTERRUPTED, SL_INVALID, SL_NO_MEMORY);
    COUNT_UP(SL_EVAL_AUTO, SL_EVAL_INTERPRETED, SL_EVAL_COMPILED);
    COUNT_UP(SL_FORMULATION_AUTO, SL_FORMULATION_SYMBOLIC, SL_FORMULATION_NUMERIC, SL_FORMULATION_RECURSIVE);
    COUNT_UP(SL_LOGIC_SORTED, SL_LOGIC_EVENT);
    COUNT_UP(SL_STEPS, SL_REJECTED, SL_RHS, SL_JACOBIANS, SL_FACTORIZATIONS, SL_SOLVES, SL_LINEAR_SIZE);
    COUNT_UP(SL_CAUSE_NONE, SL_CAUSE_BAD_INPUT, SL_CAUSE_NO_MEMORY, SL_CAUSE_SYSTEM, SL_CAUSE_INTERRUPTED,
             SL_CAUSE_EVENT, SL_CAUSE_BLOW_UP, SL_CAUSE_POLE, SL_CAUSE_NOT_FINITE, SL_CAUSE_SINGULAR,
             SL_CAUSE_NO_CONVERGENCE, SL_CAUSE_NO_SOLUTION, SL_CAUSE_OFF_CONSTRAINT, SL_CAUSE_CONSTRAINT_CONFLICT,
             SL_CAUSE_NO_EQUILIBRIUM, SL_CAUSE_STEP_TOO_SMALL, SL_CAUSE_LINEAR_SOLVER, SL_CAUSE_STEPPER_GAVE_UP,
             SL_CAUSE_CHATTER, SL_CAUSE_ZENO, SL_CAUSE_ENDLESS_LOOP, SL_CAUSE_USER_CODE, SL_CAUSE_STEP_LIMIT,
             SL_CAUSE_SLOW_PACE, SL_CAUSE_OUT_OF_TIME, SL_CAUSE_NO_REFERENCE);
    COUNT_UP(SL_RTOL, SL_ATOL, SL_RUN_SECONDS, SL_COMPILE_SECONDS);
    COUNT_UP(SL_VIEW_ODE, SL_VIEW_RESIDUAL, SL_VIEW_STABILISED, SL_VIEW_MECHANICAL);
    COUNT_UP(SL_SIZE_POSITIONS, SL_SIZE_VELOCITIES, SL_SIZE_STATES, SL_SIZE_UNKNOWNS, SL_SIZE_VECTOR);
    const int claims[] = {SL_CLAIM_A_STABLE, SL_CLAIM_L_STABLE, SL_CLAIM_SYMPLECTIC, SL_CLAIM_LINEAR_INVARIANTS,
                          SL_CLAIM_QUADRATIC_INVARIANTS};
    for (int i = 0; i < SL_COUNT(claims); i++) CHECK(claims[i] == 1 << i, "claim %d is %d", i, claims[i]);
}

/* The places are in bytes, where a pointer has eight. */
#define AT(type, field, place) \
    CHECK(sizeof(void *) != 8 || offsetof(type, field) == (place), #type "." #field " has moved")
#define SLOT(field) (int)(offsetof(sl_host_table, field) / sizeof(void *))

TEST(fields_keep_their_places) {
    AT(sl_error, status, 0), AT(sl_error, message, 4), AT(sl_error, cause, 1024);
    AT(sl_setting, name, 0), AT(sl_setting, value, 8);
    AT(sl_load_options, size, 0), AT(sl_load_options, settings, 8), AT(sl_load_options, setting_count, 16);
    AT(sl_load_options, eval, 20), AT(sl_load_options, formulation, 24), AT(sl_load_options, logic, 28);
    AT(sl_load_options, allow_code, 32), AT(sl_load_options, selection, 40);
    AT(sl_callbacks, size, 0), AT(sl_callbacks, order, 8), AT(sl_callbacks, equations, 12);
    AT(sl_callbacks, function, 16), AT(sl_callbacks, jacobian, 24), AT(sl_callbacks, user, 32);
    AT(sl_callbacks, t0, 40), AT(sl_callbacks, y0, 48), AT(sl_callbacks, names, 56);
    AT(sl_callbacks, parameters, 64), AT(sl_callbacks, events, 80), AT(sl_callbacks, pattern, 96);
    AT(sl_callbacks, mass_entries, 112), AT(sl_callbacks, mass, 120), AT(sl_callbacks, mass_count, 128);
    AT(sl_callback_event, function, 16), AT(sl_callback_event, action, 32), AT(sl_callback_event, stops, 40);
    AT(sl_run_options, t_end, 8), AT(sl_run_options, row, 24), AT(sl_run_options, user, 48);
    AT(sl_plugin_key, name, 0), AT(sl_plugin_key, help, 8), AT(sl_plugin_key, preset, 16);
    AT(sl_plugin_key, least, 24), AT(sl_plugin_key, most, 32);
    AT(sl_plugin, version, 0), AT(sl_plugin, name, 8), AT(sl_plugin, summary, 16), AT(sl_plugin, order, 24);
    AT(sl_plugin, error_order, 28), AT(sl_plugin, view, 32), AT(sl_plugin, claims, 36), AT(sl_plugin, keys, 40);
    AT(sl_plugin, vectors, 48), AT(sl_plugin, data_size, 56), AT(sl_plugin, step, 64), AT(sl_plugin, restart, 72);
    AT(sl_plugin, accept, 80), AT(sl_plugin, interpolate, 88);
    COUNT_UP(SLOT(size), SLOT(option), SLOT(vector), SLOT(data), SLOT(moved), SLOT(rejections), SLOT(error),
             SLOT(weights), SLOT(norm), SLOT(derivative), SLOT(rates), SLOT(time_rates), SLOT(linearise),
             SLOT(multiply), SLOT(factor), SLOT(solve), SLOT(implicit), SLOT(free_rates), SLOT(drift),
             SLOT(project_positions), SLOT(project_velocities));
    /* These three have no size field, so they can never grow. */
    CHECK(sizeof(sl_error) == 1028, "sl_error");
    CHECK(sizeof(void *) != 8 || (sizeof(sl_setting) == 16 && sizeof(sl_plugin_key) == 40), "the items of arrays");
}

TEST(the_fields_of_version_2_keep_their_places) {
    AT(sl_load_options, inputs, 48);
    AT(sl_callbacks, parameter_count, 72), AT(sl_callbacks, event_count, 88), AT(sl_callbacks, pattern_count, 104);
    AT(sl_callback_event, size, 0), AT(sl_callback_event, name, 8), AT(sl_callback_event, direction, 24);
    AT(sl_entry, row, 0), AT(sl_entry, column, 4);
    AT(sl_stroke, from, 0), AT(sl_stroke, to, 4), AT(sl_stroke, group, 8);
    AT(sl_sketch, point_count, 0), AT(sl_sketch, stroke_count, 4), AT(sl_sketch, strokes, 8);
    AT(sl_sketch, up, 16), AT(sl_sketch, is_guessed, 20);
    AT(sl_problem_info, name, 0), AT(sl_problem_info, summary, 64);
    AT(sl_key, name, 0), AT(sl_key, help, 8), AT(sl_key, preset, 16), AT(sl_key, least, 24), AT(sl_key, most, 32);
    AT(sl_key, whole, 40), AT(sl_key, choices, 48);
    AT(sl_real_time, size, 0), AT(sl_real_time, frame, 8), AT(sl_real_time, substeps, 16);
    AT(sl_real_time, iterations, 20);
    AT(sl_run_options, size, 0), AT(sl_run_options, interval, 16), AT(sl_run_options, frame, 32);
    AT(sl_run_options, frames, 40);
    CHECK(sizeof(sl_entry) == 8 && sizeof(sl_stroke) == 12 && sizeof(sl_problem_info) == 320, "these cannot grow");
    CHECK(SL_HAS_GSL == 1, "SL_HAS_GSL");
}

/* The words are what scripts branch on. */
TEST(causes_and_formulations_keep_their_words) {
    sl_text words = sl_text_new(arena);
    for (sl_cause cause = SL_CAUSE_BAD_INPUT; cause <= SL_CAUSE_NO_REFERENCE; cause++)
        sl_text_add(&words, "%s ", sl_cause_name(cause));
    for (sl_formulation how = SL_FORMULATION_AUTO; how <= SL_FORMULATION_RECURSIVE; how++)
        sl_text_add(&words, "%s ", sl_formulation_name(how));
    CU_ASSERT_STRING_EQUAL(words.chars,
                           "bad-input no-memory system interrupted event blow-up pole not-finite singular "
                           "no-convergence no-solution off-constraint constraint-conflict no-equilibrium "
                           "step-too-small linear-solver stepper-gave-up chatter zeno endless-loop user-code "
                           "step-limit slow-pace out-of-time no-reference auto symbolic numeric recursive ");
}

/* A field that is added must lie beyond these sizes, and not in their padding; and these must still be taken. */
TEST(the_first_sizes_of_structs_are_taken) {
    const bool is_wide = sizeof(void *) == 8;
    const sl_load_options options = {.size = is_wide ? 40 : sizeof options};
    sl_error error;
    sl_system_free(sl_system_load_with("rober", &options, &error));
    CHECK(error.status == SL_OK, "%s", error.message);
    CHECK(!sl_system_from_callbacks(&(sl_callbacks){.size = is_wide ? 56 : sizeof(sl_callbacks)}, &error), "no order");
    CHECK_HAS(error.message, "the order is 0");
    CHECK(!sl_system_load_with("rober", &(sl_load_options){.size = sizeof options, .eval = 7}, &error), "eval = 7");
}

/* ---- stifflab_analysis.h ---- */

HAS_TYPE(sl_find_reference,
         sl_reference *(const sl_system *, const double *, int, double, const sl_reference_options *, sl_error *));
HAS_TYPE(sl_reference_free, void(sl_reference *));
HAS_TYPE(sl_solver_spectrum, sl_spectrum *(sl_solver *, sl_error *));
HAS_TYPE(sl_spectrum_free, void(sl_spectrum *));
HAS_TYPE(sl_inspect, sl_inspection *(const sl_system *, sl_error *));
HAS_TYPE(sl_inspection_free, void(sl_inspection *));
HAS_TYPE(sl_advise, sl_advice *(const sl_system *, double, const sl_advice_options *, sl_error *));
HAS_TYPE(sl_advice_free, void(sl_advice *));
HAS_TYPE(sl_solver_run_checked,
         sl_status(sl_solver *, const sl_run_options *, const sl_check_options *, sl_accuracy *, sl_error *));
HAS_TYPE(sl_solver_linearisation_count, int(const sl_solver *));
HAS_TYPE(sl_solver_linearisation, sl_linearisation *(sl_solver *, int, sl_error *));
HAS_TYPE(sl_linearisation_free, void(sl_linearisation *));

TEST(the_fields_of_analyses_keep_their_places) {
    AT(sl_reference_options, size, 0), AT(sl_reference_options, budget, 8), AT(sl_reference_options, interrupt, 16);
    AT(sl_reference_options, user, 24);
    AT(sl_reference, samples, 0), AT(sl_reference, sizes, 8), AT(sl_reference, error, 16);
    AT(sl_reference, holds_until, 24);
    AT(sl_complex, real, 0), AT(sl_complex, imaginary, 8);
    AT(sl_spectrum, values, 0), AT(sl_spectrum, count, 8), AT(sl_spectrum, is_estimate, 12);
    AT(sl_unknown_info, name, 0), AT(sl_unknown_info, kind, 8), AT(sl_unknown_info, start, 16);
    AT(sl_formula_info, kind, 0), AT(sl_formula_info, row, 8), AT(sl_formula_info, column, 16);
    AT(sl_formula_info, text, 24);
    AT(sl_switch_info, name, 0), AT(sl_switch_info, kind, 8), AT(sl_switch_info, reads_states, 16);
    AT(sl_table_info, name, 0), AT(sl_table_info, method, 8), AT(sl_table_info, knots, 16);
    AT(sl_table_info, wiggles, 20), AT(sl_table_info, is_rough, 24);
    AT(sl_inspection, outcome, 0), AT(sl_inspection, t, 1032), AT(sl_inspection, coordinates, 1040);
    AT(sl_inspection, velocities, 1044), AT(sl_inspection, first_order_states, 1048);
    AT(sl_inspection, algebraic_unknowns, 1052), AT(sl_inspection, freedoms, 1056);
    AT(sl_inspection, constraints, 1060), AT(sl_inspection, active, 1064), AT(sl_inspection, redundant, 1068);
    AT(sl_inspection, particles, 1072), AT(sl_inspection, springs, 1076), AT(sl_inspection, gates, 1080);
    AT(sl_inspection, loop_gates, 1084), AT(sl_inspection, rigid_bodies, 1088), AT(sl_inspection, formulation, 1092);
    AT(sl_inspection, unknowns, 1096), AT(sl_inspection, formulas, 1104), AT(sl_inspection, switches, 1112);
    AT(sl_inspection, tables, 1120), AT(sl_inspection, spectrum, 1128), AT(sl_inspection, warnings, 1136);
    AT(sl_advice_options, size, 0), AT(sl_advice_options, digits, 8), AT(sl_advice_options, budget, 16);
    AT(sl_advice_options, frame, 24), AT(sl_advice_options, deadline, 32), AT(sl_advice_options, watched, 40);
    AT(sl_advice_options, steppers, 48), AT(sl_advice_options, interrupt, 56);
    AT(sl_advice_options, user, 64), AT(sl_advice_options, cases, 72);
    AT(sl_sensitivity, name, 0), AT(sl_sensitivity, value, 8), AT(sl_sensitivity, exponent, 16);
    AT(sl_limiting_mode, state, 0), AT(sl_limiting_mode, t, 8), AT(sl_limiting_mode, eigenvalue, 16);
    AT(sl_limiting_mode, oscillates, 32), AT(sl_limiting_mode, is_estimate, 36);
    AT(sl_limiting_mode, sensitivities, 40);
    AT(sl_candidate, stepper, 0), AT(sl_candidate, fits, 8), AT(sl_candidate, reason, 16), AT(sl_candidate, h, 24);
    AT(sl_candidate, rtol, 32), AT(sl_candidate, atol, 40), AT(sl_candidate, error, 48), AT(sl_candidate, seconds, 56);
    AT(sl_candidate, steps, 64), AT(sl_candidate, substeps, 72), AT(sl_candidate, margin, 80);
    AT(sl_candidate, median_frame, 88), AT(sl_candidate, p999_frame, 96), AT(sl_candidate, worst_frame, 104);
    AT(sl_candidate, iterations, 112), AT(sl_candidate, evaluations, 120), AT(sl_candidate, jacobians, 128);
    AT(sl_candidate, factorizations, 136), AT(sl_candidate, operations, 144), AT(sl_candidate, limiting_case, 152);
    AT(sl_advised_case, settings, 0), AT(sl_advised_case, is_stiff, 8), AT(sl_advised_case, holds_until, 16);
    AT(sl_advised_case, error, 24);
    AT(sl_chatter, name, 0), AT(sl_chatter, load_case, 8), AT(sl_chatter, stuck, 16), AT(sl_chatter, flips, 24);
    AT(sl_chatter, value, 32), AT(sl_chatter, amplitude, 40), AT(sl_chatter, error, 48);
    AT(sl_mode_error, eigenvalue, 0), AT(sl_mode_error, stepped, 16), AT(sl_mode_error, added_damping, 32);
    AT(sl_mode_error, frequency_error, 40);
    AT(sl_advice, outcome, 0), AT(sl_advice, text, 1032), AT(sl_advice, digits, 1040), AT(sl_advice, holds_until, 1048);
    AT(sl_advice, is_stiff, 1056), AT(sl_advice, stiff_from, 1064), AT(sl_advice, stiff_until, 1072);
    AT(sl_advice, limiting, 1080), AT(sl_advice, best, 1088), AT(sl_advice, candidates, 1096);
    AT(sl_advice, modes, 1104), AT(sl_advice, arguments, 1112), AT(sl_advice, unjudged, 1120);
    AT(sl_advice, notes, 1128), AT(sl_advice, cases, 1136), AT(sl_advice, export_arguments, 1144);
    AT(sl_advice, costly_switch, 1152), AT(sl_advice, chatter, 1160);
    AT(sl_check_options, size, 0), AT(sl_check_options, digits, 8), AT(sl_check_options, after_run, 16);
    AT(sl_check_options, times, 24), AT(sl_check_options, time_count, 32);
    AT(sl_accuracy, size, 0), AT(sl_accuracy, error, 8), AT(sl_accuracy, holds_until, 16);
    AT(sl_accuracy, is_reached, 24), AT(sl_accuracy, runs, 28), AT(sl_accuracy, checker, 32);
    AT(sl_accuracy, shortfall, 40);
    AT(sl_linearisation, t, 0), AT(sl_linearisation, state_count, 8), AT(sl_linearisation, input_count, 12);
    AT(sl_linearisation, output_count, 16), AT(sl_linearisation, states, 24), AT(sl_linearisation, inputs, 32);
    AT(sl_linearisation, outputs, 40), AT(sl_linearisation, a, 48), AT(sl_linearisation, b, 56);
    AT(sl_linearisation, c, 64), AT(sl_linearisation, d, 72), AT(sl_linearisation, spectrum, 80);
    AT(sl_derivative_info, name, 0), AT(sl_derivative_info, place, 8), AT(sl_derivative_info, times, 16);
    AT(sl_inspection, differentiated, 1144);
    CHECK(sizeof(sl_complex) == 16, "the items of a spectrum");
    CHECK(SL_CAUSE_OUT_OF_TIME == 24 && SL_CAUSE_NO_REFERENCE == 25, "their causes");
}

/* ---- stifflab_ensemble.h ---- */

HAS_TYPE(sl_ensemble_new, sl_ensemble *(const sl_solver *, const sl_ensemble_options *, sl_error *));
HAS_TYPE(sl_ensemble_free, void(sl_ensemble *));
HAS_TYPE(sl_member_function, int(const sl_member *, void *));
HAS_TYPE(sl_ensemble_run, sl_status(sl_ensemble *, const double *, long, sl_member_function *, void *, sl_error *));
HAS_TYPE(sl_ensemble_solve, sl_status(sl_ensemble *, const double *, long, double *, sl_status *, sl_error *));
HAS_TYPE(sl_cases_open, sl_cases *(const sl_solver *, const char *, sl_error *));
HAS_TYPE(sl_cases_free, void(sl_cases *));
HAS_TYPE(sl_cases_names, const char *const *(const sl_cases *));
HAS_TYPE(sl_cases_count, long(const sl_cases *));
HAS_TYPE(sl_cases_read, long(sl_cases *, double *, long, sl_error *));

TEST(the_fields_of_ensembles_keep_their_places) {
    AT(sl_ensemble_options, size, 0), AT(sl_ensemble_options, names, 8), AT(sl_ensemble_options, t_end, 16);
    AT(sl_ensemble_options, times, 24), AT(sl_ensemble_options, time_count, 32), AT(sl_ensemble_options, digits, 40);
    AT(sl_member_event, name, 0), AT(sl_member_event, t, 8);
    AT(sl_member_stepper, stepper, 0), AT(sl_member_stepper, steps, 8);
    AT(sl_member, index, 0), AT(sl_member, status, 8), AT(sl_member, cause, 12);
    AT(sl_member, message, 16), AT(sl_member, stepper, 24), AT(sl_member, in_lanes, 32);
    AT(sl_member, t, 40), AT(sl_member, values, 48), AT(sl_member, samples, 56);
    AT(sl_member, events, 64), AT(sl_member, event_count, 72), AT(sl_member, used, 80);
    AT(sl_member, used_count, 88), AT(sl_member, warnings, 96), AT(sl_member, linearisations, 104);
    AT(sl_member, accuracy, 112), AT(sl_member, rtol, 120), AT(sl_member, atol, 128);
    AT(sl_member, counts, 136), AT(sl_member, seconds, 264);
    CHECK(sizeof(void *) != 8 || (sizeof(sl_member_event) == 16 && sizeof(sl_member_stepper) == 16),
          "the items of arrays");
}
