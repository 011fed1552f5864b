#include "mbd/readers.h"

#include "integrators/logic/circuit.h"
#include "mbd/bodies/formulation.h"
#include "mbd/deck/script.h"

static bool is_deck(const sl_source *source) { return sl_ends_with(source->name, ".xml"); }

static void read_text(sl_model *model, const sl_load_options *options) {
    const sl_source *source = model->place.source;
    if (sl_ends_with(source->name, ".mech"))
        sl_read_mech(model, source);
    else if (sl_ends_with(source->name, ".ode"))
        sl_read_ode(model, source);
    else
        sl_refuse(model->arena, model->place, "the format is not known; a model file ends in .mech, .ode or .xml");
    sl_settings_check_used(model->arena, model->settings, model->system->name);
    model->system->formulation = SL_FORMULATION_SYMBOLIC;
    if (model->circuit) model->circuit->engine = options->logic;
}

/* Bodies start with the deck's velocities in the first analysis in which they can move. */
static void build_analysis(sl_model *model, sl_deck_script *script, int index, const sl_system *last,
                           const sl_load_options *options) {
    sl_system *system = model->system;
    sl_mechanism *mechanism = sl_read_analysis(model, script, index);
    if (index == 0) sl_settings_check_used(model->arena, model->settings, system->name);
    system->formulation = sl_formulate(mechanism, options->formulation);
    bool has_moved = false;
    for (int k = 0; k < index; k++)
        has_moved |= !script->analyses.at[k].is_static || script->analyses.at[k].end > script->analyses.at[k].start;
    sl_builder builder = sl_derive_rows(model);
    if (last) sl_follow_analysis(&builder, last, has_moved);
    sl_build_system(&builder, system->analysis.is_static ? SL_EVAL_INTERPRETED : options->eval);
    if (system->formulation == SL_FORMULATION_NUMERIC) sl_assemble_from_kernels(mechanism, &builder);
    if (!last) sl_find_start(mechanism, &builder);
    if (last && !has_moved && !system->analysis.is_static) sl_keep_start_velocities(mechanism, &builder);
}

static bool report_alike(const sl_system *a, const sl_system *b) {
    bool are_alike = a->shape[SL_VALUES].count == b->shape[SL_VALUES].count;
    for (int i = 0; i < a->shape[SL_VALUES].count && are_alike; i++)
        are_alike = sl_same(a->value_names[i], b->value_names[i]);
    return are_alike;
}

static double step_of(const sl_system *system) {
    return system->plan.step > 0 ? system->plan.step : system->plan.dt_out;
}

/* The first system speaks for the whole run. If it is static, it takes the settings of the first transient. */
static void append_analysis(sl_system *first, sl_system *last, sl_system *next, bool is_first_transient) {
    last->analysis.next = next;
    first->warnings = next->warnings;
    if (step_of(next) == 0) next->plan.step = step_of(last);
    for (sl_system *earlier = first; is_first_transient && earlier != next;
         earlier = (sl_system *)earlier->analysis.next) {
        earlier->plan.rtol = next->plan.rtol;
        earlier->plan.atol = next->plan.atol;
        earlier->plan.step = step_of(next);
    }
}

static void read_deck(sl_model *outline, const sl_load_options *options) {
    sl_system *first = outline->system, *last = NULL;
    sl_deck_script script = {.allows_code = options->allow_code != 0};
    bool has_transient = false;
    sl_read_commands(outline, &script);
    for (int k = 0; k < script.analyses.count; k++) {
        sl_system *system = last ? SL_NEW(first->arena, sl_system, 1) : first;
        if (last)
            *system = (sl_system){
                .arena = first->arena, .name = first->name, .plan.first_output = NAN, .warnings = first->warnings};
        sl_arena *scratch = sl_arena_child(outline->arena);
        build_analysis(sl_model_new(system, scratch, outline->settings, outline->place.source), &script, k, last,
                       options);
        sl_arena_free(scratch);
        if (!report_alike(first, system))
            sl_refuse(outline->arena, script.analyses.at[k].simulate->place,
                      "the commands before this analysis change which results there are");
        if (last) append_analysis(first, last, system, !has_transient && !system->analysis.is_static);
        has_transient |= !system->analysis.is_static;
        last = system;
    }
}

void sl_read_system(sl_system *system, const sl_source *source, sl_settings *settings, const sl_load_options *options) {
    sl_arena *scratch = sl_arena_child(system->arena);
    sl_model *model = sl_model_new(system, scratch, settings, source);
    if (is_deck(source)) {
        read_deck(model, options);
    } else {
        read_text(model, options);
        sl_builder builder = sl_derive_rows(model);
        sl_build_system(&builder, options->eval);
    }
    sl_arena_free(scratch);
}

/* Of a deck: its first transient, or else its last analysis. */
sl_shown_formulas sl_read_equations(sl_arena *arena, const sl_source *source, const sl_load_options *options) {
    sl_arena *scratch = sl_arena_child(arena);
    sl_model *model = sl_model_new(&(sl_system){.arena = scratch, .name = source->name}, scratch,
                                   sl_settings_new(scratch, options), source);
    if (is_deck(source)) {
        sl_deck_script script = {.allows_code = options->allow_code != 0};
        sl_read_commands(model, &script);
        int index = 0;
        while (index + 1 < script.analyses.count && script.analyses.at[index].is_static) index++;
        sl_formulate(sl_read_analysis(model, &script, index), SL_FORMULATION_SYMBOLIC);
    } else {
        read_text(model, options);
    }
    const sl_shown_formulas formulas = sl_show_equations(arena, model);
    sl_arena_free(scratch);
    return formulas;
}
