#include "integrators/springs/filter.h"

#include "integrators/linear/cholesky.h"

struct sl_filter {
    sl_stage *stage;
    const sl_network *network;
    int *number, free_count;
    sl_cholesky *cholesky;
    double *entries; /* The diagonal, then one entry for each spring between free particles. */
    double *sides;   /* Axis by axis. */
    double h;
};

sl_filter *sl_filter_new(sl_stage *stage) {
    const sl_network *network = stage->system->network;
    sl_filter *filter = SL_NEW(stage->arena, sl_filter, 1);
    *filter = (sl_filter){.stage = stage,
                          .network = network,
                          .number = SL_NEW(stage->arena, int, network->particles.count),
                          .sides = sl_new_vector(stage)};
    filter->free_count = sl_number_free_particles(network, filter->number);
    sl_entries entries = {0};
    for (int i = 0; i < filter->free_count; i++) sl_entries_add(stage->arena, &entries, i, i);
    SL_EACH (spring, network->springs) {
        const int i = filter->number[spring->i], j = filter->number[spring->j];
        if (i >= 0 && j >= 0) sl_entries_add(stage->arena, &entries, i < j ? i : j, i < j ? j : i);
    }
    filter->entries = SL_NEW(stage->arena, double, entries.row.count);
    if (filter->free_count > 0)
        filter->cholesky = sl_cholesky_new(stage->arena, filter->free_count, &entries, 3, &stage->counters);
    return filter;
}

void sl_filter_forget(sl_filter *filter) { filter->h = 0; }

static sl_status factor(sl_filter *filter, double h) {
    const sl_network *network = filter->network;
    double *diagonal = filter->entries, *off_diagonal = diagonal + filter->free_count;
    for (int i = 0; i < network->particles.count; i++)
        if (filter->number[i] >= 0) diagonal[filter->number[i]] = network->particles.at[i].mass;
    SL_EACH (spring, network->springs) {
        const int i = filter->number[spring->i], j = filter->number[spring->j];
        const double weight = h * spring->c + h * h * spring->k;
        if (i >= 0) diagonal[i] += weight;
        if (j >= 0) diagonal[j] += weight;
        if (i >= 0 && j >= 0) *off_diagonal++ = -weight;
    }
    filter->stage->trouble = (sl_trouble){SL_LINEAR_SOLVER_FAILED, -1};
    SL_TRY(sl_cholesky_factor(filter->cholesky, filter->entries));
    filter->h = h;
    return SL_OK;
}

sl_status sl_filter_apply(sl_filter *filter, double h, const double *v, const double *force, double *dv) {
    const int count = filter->network->particles.count;
    if (!filter->cholesky) return SL_OK;
    if (fabs(h - filter->h) > 1e-9 * fabs(h)) SL_TRY(factor(filter, h));

    sl_copy(3 * count, dv, force);
    SL_EACH (spring, filter->network->springs) {
        double w[3];
        for (int a = 0; a < 3; a++) w[a] = SL_TRIPLE(v, spring->j)[a] - SL_TRIPLE(v, spring->i)[a];
        sl_add_pull(spring, h * spring->k, w, dv);
    }
    for (int i = 0; i < count; i++)
        for (int a = 0; a < 3 && filter->number[i] >= 0; a++)
            filter->sides[a * filter->free_count + filter->number[i]] = h * SL_TRIPLE(dv, i)[a];
    SL_TRY(sl_cholesky_solve(filter->cholesky, filter->sides));
    for (int i = 0; i < count; i++)
        for (int a = 0; a < 3; a++)
            SL_TRIPLE(dv, i)[a] = filter->number[i] < 0 ? 0 : filter->sides[a * filter->free_count + filter->number[i]];
    return SL_OK;
}
