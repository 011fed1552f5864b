/* Running gnuplot. */
#pragma once
#include "support/text.h"

/* A string literal in which nothing is special. Terminals must be set `noenhanced`. */
const char *sl_gnuplot_string(sl_arena *arena, const char *text);

/* The same for the name of a file to write. */
const char *sl_gnuplot_path(sl_arena *arena, const char *path);

/* Runs a script in `folder`, which may be NULL, and returns what it printed. Throws SL_FAILED with the reason. */
const char *sl_run_gnuplot(sl_arena *arena, const char *script, const char *folder);
