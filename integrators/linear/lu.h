/* LU factorisation with pivoting: dense for a small or full matrix, KLU for the rest. */
#pragma once
#include "integrators/linear/entries.h"

typedef struct {
    int n;
    double *values;      /* One for each entry; fill them, then factor. */
    int singular_column; /* Set when factoring fails. */

    int entry_count;
    sl_counters *counters;
    struct sl_dense_lu *dense;
    struct sl_sparse_lu *sparse;
} sl_lu;

sl_lu *sl_lu_new(sl_arena *arena, int n, const sl_entries *entries, sl_counters *counters);

/* SL_OK, SL_FAILED for a singular matrix, or SL_NO_MEMORY. */
sl_status sl_lu_factor(sl_lu *lu);

/* Replaces b by the solution of A x = b. */
void sl_lu_solve(const sl_lu *lu, double *b);
