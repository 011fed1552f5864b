/* The model formats. Each reader fills in a model, or throws with the place and the cause. */
#pragma once

#include "mbd/inspect/equations.h"

void sl_read_ode(sl_model *model, const sl_source *source);
void sl_read_mech(sl_model *model, const sl_source *source);

/* Chooses the reader by the file's ending, and builds the system. */
void sl_read_system(sl_system *system, const sl_source *source, sl_settings *settings, const sl_load_options *options);

/* The same, but only as far as its equations, which it gives as text. */
sl_shown_formulas sl_read_equations(sl_arena *arena, const sl_source *source, const sl_load_options *options);
