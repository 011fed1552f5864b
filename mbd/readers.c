#include "mbd/readers.h"

#include "mbd/system/builder.h"

void sl_read_system(sl_system *system, const sl_source *source, sl_settings *settings, sl_eval eval) {
    sl_arena *scratch = sl_arena_child(system->arena);
    sl_model *model = sl_model_new(system, scratch, settings, source);
    if (sl_ends_with(source->name, ".xml"))
        sl_read_deck(model, source);
    else if (sl_ends_with(source->name, ".mech"))
        sl_read_mech(model, source);
    else if (sl_ends_with(source->name, ".ode"))
        sl_read_ode(model, source);
    else
        sl_refuse(scratch, model->place, "the format is not known; a model file ends in .mech, .ode or .xml");
    sl_settings_check_used(scratch, settings, system->name);
    sl_build_system(model, eval);
    sl_arena_free(scratch);
}
