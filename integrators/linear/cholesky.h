/* Sparse Cholesky factorisation, by CHOLMOD. The pattern is analysed once. */
#pragma once
#include "integrators/linear/entries.h"

typedef struct sl_cholesky sl_cholesky;

/* Only entries on or above the diagonal count. `sides` is the number of right sides in each solve. */
sl_cholesky *sl_cholesky_new(sl_arena *arena, int n, const sl_entries *entries, int sides, sl_counters *counters);

/* `values` has one number for each entry. SL_FAILED means that the matrix is not positive definite. */
sl_status sl_cholesky_factor(sl_cholesky *cholesky, const double *values);

/* Replaces the right sides, which stand one after the other in b, by the solutions. */
sl_status sl_cholesky_solve(sl_cholesky *cholesky, double *b);
