/* The rank of a sparse matrix, and which of its rows and columns make it up. */
#pragma once
#include "integrators/linear/entries.h"

typedef struct {
    int rank;
    bool *row_used, *column_used; /* It has a pivot. */
    struct sl_elimination *work;
} sl_rank;

/* How large a pivot must be, in a matrix whose entries are about 1 at most. */
typedef struct {
    double least;
    int expected;        /* Once there are so many pivots, */
    double least_beyond; /* a further one must be this large too. */
} sl_pivot_rule;

sl_rank sl_rank_new(sl_arena *arena, int rows, int columns, const sl_entries *entries);

/* `values` has a number for each entry. The first calls allocate, so this may give SL_NO_MEMORY. */
sl_status sl_find_rank(sl_rank *rank, const double *values, sl_pivot_rule rule);
