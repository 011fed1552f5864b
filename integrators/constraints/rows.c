#include "integrators/constraints/rows.h"

#include <string.h>

static const sl_shape *pattern(const sl_stage *stage) { return &stage->system->shape[SL_ALGEBRAIC_JACOBIAN]; }
static bool is_acceleration(const sl_layout *layout, int i) { return i >= layout->acc && i < layout->lam; }

sl_constraint_rows *sl_constraint_rows_new(sl_stage *stage) {
    const sl_layout *layout = &stage->layout;
    const sl_shape *shape = pattern(stage);
    sl_arena *arena = stage->arena, *scratch = sl_arena_child(arena);
    sl_constraint_rows *rows = SL_NEW(arena, sl_constraint_rows, 1);
    const int count = sl_constraint_count(layout);
    *rows = (sl_constraint_rows){.count = count,
                                 .scale = SL_NEW(arena, double, count),
                                 .misses = SL_NEW(arena, double, 2L * count),
                                 .jacobian = SL_NEW(arena, double, shape->count),
                                 .off = SL_NEW(arena, bool, count),
                                 .spare = SL_NEW(arena, bool, count)};
    sl_entries entries = {0};
    for (int k = 0; k < shape->count; k++) {
        if (shape->row[k] < layout->lam || !is_acceleration(layout, shape->column[k])) continue;
        sl_entries_add(scratch, &entries, shape->row[k] - layout->lam, shape->column[k] - layout->acc);
        SL_PUSH(arena, rows->source, k);
    }
    rows->entries = SL_NEW(arena, double, rows->source.count);
    rows->rank = sl_rank_new(arena, count, sl_velocity_count(layout), &entries);
    sl_arena_free(scratch);
    return rows;
}

void sl_silence_dormant_rows(const sl_stage *stage, sl_function function, const double *x, double *out) {
    const sl_shape *shape = &stage->system->shape[function];
    const int count = sl_constraint_count(&stage->layout), lam = stage->layout.lam;
    if (function == SL_JACOBIAN || function == SL_STABILISED_JACOBIAN || function == SL_ALGEBRAIC_JACOBIAN) {
        for (int k = 0; k < shape->count; k++)
            if (shape->row[k] >= lam && stage->dormant[(shape->row[k] - lam) % count])
                out[k] = shape->row[k] == shape->column[k] ? -1 : 0;
    } else if (function == SL_RATES || function == SL_STABILISED_RATES || function == SL_TIME_RATES) {
        for (int i = lam; i < shape->count; i++)
            if (stage->dormant[(i - lam) % count]) out[i] = function == SL_TIME_RATES ? 0 : -x[i];
    } else if (function == SL_CONSTRAINTS) {
        for (int i = 0; i < count; i++)
            if (stage->dormant[i]) out[i] = out[count + i] = 0;
    }
}

static double entry_in_units(const sl_stage *stage, int k) {
    const bool is_length = pattern(stage)->column[k] - stage->layout.acc < sl_plain_count(&stage->layout);
    return stage->rows->jacobian[k] * (is_length ? stage->rows->unit : 1);
}

static int constraint_of(const sl_stage *stage, int k) { return pattern(stage)->row[k] - stage->layout.lam; }

sl_status sl_measure_rows(sl_stage *stage, double t, const double *x) {
    sl_constraint_rows *rows = stage->rows;
    const sl_shape *shape = pattern(stage);
    const sl_counters counters = stage->counters;
    const int dormant_count = stage->dormant_count;
    stage->dormant_count = 0;
    sl_evaluate(stage, SL_CONSTRAINTS, t, x, rows->misses);
    const sl_status status = sl_jacobian(stage, SL_ALGEBRAIC_JACOBIAN, t, x, rows->jacobian);
    stage->dormant_count = dormant_count;
    stage->counters = counters;
    SL_TRY(status);

    const double size = sl_largest(stage->layout.v, x);
    rows->unit = stage->system->length > 0 ? stage->system->length : size > 0 ? sl_min(sl_max(size, 1e-3), 1) : 1;
    sl_fill(rows->count, rows->scale, 0);
    SL_EACH (k, rows->source) {
        double *scale = &rows->scale[constraint_of(stage, *k)];
        *scale = sl_max(*scale, fabs(entry_in_units(stage, *k)));
    }
    for (int k = 0; k < shape->count; k++)
        if (shape->row[k] >= stage->layout.lam && shape->row[k] == shape->column[k])
            rows->off[constraint_of(stage, k)] = rows->jacobian[k] != 0;
    for (int i = 0; i < rows->count; i++) {
        if (rows->scale[i] == 0) rows->scale[i] = 1;
        rows->misses[i] /= rows->scale[i];
        rows->misses[rows->count + i] /= rows->scale[i];
    }
    const int bad = sl_first_not_finite(2 * rows->count, rows->misses);
    return bad < 0 ? SL_OK : sl_fail(stage, SL_NOT_FINITE, stage->layout.lam + bad);
}

double sl_largest_miss(const sl_stage *stage, bool of_rates, bool dormant) {
    const sl_constraint_rows *rows = stage->rows;
    double miss = 0;
    for (int i = 0; i < rows->count; i++)
        if (stage->dormant[i] == dormant) miss = sl_max(miss, fabs(rows->misses[of_rates ? rows->count + i : i]));
    return miss;
}

double sl_speed(const sl_stage *stage, const double *x) {
    const int plain = sl_plain_count(&stage->layout);
    const double *v = x + stage->layout.v;
    return sl_max(sl_largest(plain, v) / stage->rows->unit, sl_largest(3 * stage->layout.turns, v + plain));
}

sl_status sl_find_spare_rows(sl_stage *stage, double least_pivot, double least_new_pivot) {
    sl_constraint_rows *rows = stage->rows;
    int awake = 0;
    for (int i = 0; i < rows->count; i++) awake += !rows->off[i] && !stage->dormant[i];
    double *entry = rows->entries;
    SL_EACH (k, rows->source) {
        const int i = constraint_of(stage, *k);
        const double preference = (stage->dormant[i] ? 0.25 : 1) * (1 - 0.3 * i / rows->count);
        *entry++ = preference * entry_in_units(stage, *k) / rows->scale[i];
    }
    SL_TRY(sl_find_rank(&rows->rank, rows->entries, (sl_pivot_rule){least_pivot, awake, least_new_pivot}));
    rows->spare_count = 0;
    for (int i = 0; i < rows->count; i++) {
        rows->spare[i] = !rows->off[i] && !rows->rank.row_used[i];
        rows->spare_count += rows->spare[i];
    }
    return SL_OK;
}

void sl_rest_spare_rows(sl_stage *stage) {
    memcpy(stage->dormant, stage->rows->spare, stage->rows->count * sizeof(bool));
    stage->dormant_count = stage->rows->spare_count;
}

void sl_wake_rows(sl_stage *stage) {
    memset(stage->dormant, 0, sl_constraint_count(&stage->layout) * sizeof(bool));
    stage->dormant_count = 0;
}

/* [M G^T; G 0] is regular just if the rows of M and G together have full rank. */
int sl_find_massless_freedom(const sl_stage *stage) {
    const sl_layout *layout = &stage->layout;
    const sl_shape *shape = pattern(stage);
    const int n = sl_velocity_count(layout), count = layout->mu - layout->acc;
    sl_arena *scratch = sl_arena_child(stage->arena);
    double *largest = SL_NEW(scratch, double, count);
    sl_entries entries = {0};
    sl_doubles values = {0};
    for (int k = 0; k < shape->count; k++) {
        const int i = shape->row[k] - layout->acc;
        if (i < 0 || !is_acceleration(layout, shape->column[k])) continue;
        sl_entries_add(scratch, &entries, i, shape->column[k] - layout->acc);
        SL_PUSH(scratch, values, entry_in_units(stage, k));
        largest[i] = sl_max(largest[i], fabs(entry_in_units(stage, k)));
    }
    for (int k = 0; k < values.count; k++)
        if (values.at[k] != 0) values.at[k] /= largest[entries.row.at[k]];
    sl_rank rank = sl_rank_new(scratch, count, n, &entries);
    if (sl_find_rank(&rank, values.at, (sl_pivot_rule){1e-8, n, 1}) != SL_OK) sl_out_of_memory(scratch);
    int free_velocity = -1;
    for (int j = n - 1; j >= 0; j--)
        if (!rank.column_used[j]) free_velocity = j;
    sl_arena_free(scratch);
    return free_velocity;
}
