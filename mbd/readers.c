#include "mbd/readers.h"

#include "mbd/bodies/formulation.h"

/* Only a deck has a mechanism. */
static sl_mechanism *read_model(sl_model *model, sl_formulation formulation) {
    const sl_source *source = model->place.source;
    sl_mechanism *mechanism = NULL;
    if (sl_ends_with(source->name, ".xml"))
        mechanism = sl_read_deck(model, source);
    else if (sl_ends_with(source->name, ".mech"))
        sl_read_mech(model, source);
    else if (sl_ends_with(source->name, ".ode"))
        sl_read_ode(model, source);
    else
        sl_refuse(model->arena, model->place, "the format is not known; a model file ends in .mech, .ode or .xml");
    sl_settings_check_used(model->arena, model->settings, model->system->name);
    model->system->formulation = mechanism ? sl_formulate(mechanism, formulation) : SL_FORMULATION_SYMBOLIC;
    return mechanism;
}

void sl_read_system(sl_system *system, const sl_source *source, sl_settings *settings, const sl_load_options *options) {
    sl_arena *scratch = sl_arena_child(system->arena);
    sl_model *model = sl_model_new(system, scratch, settings, source);
    const sl_mechanism *mechanism = read_model(model, options->formulation);
    sl_builder builder = sl_derive_rows(model);
    sl_build_system(&builder, options->eval);
    if (system->formulation == SL_FORMULATION_NUMERIC) sl_assemble_from_kernels(mechanism, &builder);
    if (mechanism) sl_find_start(mechanism, &builder);
    sl_arena_free(scratch);
}

sl_shown_formulas sl_read_equations(sl_arena *arena, const sl_source *source, sl_settings *settings) {
    sl_arena *scratch = sl_arena_child(arena);
    sl_model *model = sl_model_new(&(sl_system){.arena = scratch, .name = source->name}, scratch, settings, source);
    read_model(model, SL_FORMULATION_SYMBOLIC);
    const sl_shown_formulas formulas = sl_show_equations(arena, model);
    sl_arena_free(scratch);
    return formulas;
}
