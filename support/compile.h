/* Compiling C while the program runs. */
#pragma once
#include "support/arena.h"

/* Compiles `code`, or finds it in the user's cache, loads it for the life of `arena` and returns the address of
 * `symbol`. Throws SL_FAILED with the reason if it cannot. */
void *sl_compile_and_load(sl_arena *arena, const char *code, const char *symbol);
