#include "integrators/linear/cholesky.h"

#include "integrators/vector.h"
#include <cholmod.h>

struct sl_cholesky {
    int n, sides;
    sl_columns columns;
    sl_counters *counters;
    cholmod_common common;
    cholmod_sparse matrix;
    cholmod_factor *factor;
    cholmod_dense *solution, *work[2];
};

static void release(void *data) {
    sl_cholesky *c = data;
    cholmod_free_factor(&c->factor, &c->common);
    cholmod_free_dense(&c->solution, &c->common);
    cholmod_free_dense(&c->work[0], &c->common);
    cholmod_free_dense(&c->work[1], &c->common);
    cholmod_finish(&c->common);
}

sl_cholesky *sl_cholesky_new(sl_arena *arena, int n, const sl_entries *entries, int sides, sl_counters *counters) {
    sl_cholesky *c = SL_NEW(arena, sl_cholesky, 1);
    *c = (sl_cholesky){.n = n, .sides = sides, .columns = sl_compress(arena, n, entries), .counters = counters};
    cholmod_start(&c->common);
    c->common.print = 0;
    sl_arena_defer(arena, release, c);
    c->matrix = (cholmod_sparse){.nrow = n,
                                 .ncol = n,
                                 .nzmax = c->columns.count,
                                 .p = c->columns.start,
                                 .i = c->columns.row,
                                 .x = c->columns.values,
                                 .stype = 1,
                                 .itype = CHOLMOD_INT,
                                 .xtype = CHOLMOD_REAL,
                                 .dtype = CHOLMOD_DOUBLE,
                                 .sorted = 1,
                                 .packed = 1};
    c->factor = cholmod_analyze(&c->matrix, &c->common);
    if (!c->factor) sl_out_of_memory(arena);
    return c;
}

sl_status sl_cholesky_factor(sl_cholesky *c, const double *values) {
    c->counters->of[SL_FACTORIZATIONS]++;
    sl_columns_fill(&c->columns, values);
    if (!cholmod_factorize(&c->matrix, c->factor, &c->common)) return SL_NO_MEMORY;
    return c->common.status == CHOLMOD_NOT_POSDEF ? SL_FAILED : SL_OK;
}

sl_status sl_cholesky_solve(sl_cholesky *c, double *b) {
    sl_count_solve(c->counters, c->n);
    cholmod_dense sides = {.nrow = c->n,
                           .ncol = c->sides,
                           .nzmax = (size_t)c->n * c->sides,
                           .d = c->n,
                           .x = b,
                           .xtype = CHOLMOD_REAL,
                           .dtype = CHOLMOD_DOUBLE};
    if (!cholmod_solve2(CHOLMOD_A, c->factor, &sides, NULL, &c->solution, NULL, &c->work[0], &c->work[1], &c->common))
        return SL_NO_MEMORY;
    sl_copy(c->n * c->sides, b, c->solution->x);
    return SL_OK;
}
