/* Where a run's rows go, and keeping a user's library out of standard output. */
#pragma once
#include "integrators/driver/solver.h"
#include "support/text.h"
#include <stdio.h>

/* While standard output is diverted, whatever is printed there goes to standard error. */
void sl_divert_standard_output(void);
void sl_restore_standard_output(void);

typedef struct {
    FILE *file; /* NULL: nowhere. */
    const char *name;
    bool is_standard_output;
    double time, *values; /* The last row. */
} sl_csv_output;

/* With no path it is the true standard output. */
sl_csv_output sl_open_csv(sl_arena *arena, const char *path, const sl_system *system);

/* A second row at the same time is written only if it says something new. */
void sl_write_row(sl_csv_output *csv, sl_solver *solver);

/* Sets the error if anything could not be written. */
void sl_close_csv(const sl_csv_output *csv, sl_error *error);
