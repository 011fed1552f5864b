#include "integrators/views/reduced.h"

static bool has_accelerations(const sl_layout *layout) { return layout->lam > layout->acc; }

/* q, v and acc share the column of dv. */
static int column_of(const sl_layout *layout, int column) {
    if (column < layout->v) return column;
    if (column < layout->acc) return column - layout->v;
    return column < layout->lam ? column - layout->acc : column - 2 * layout->v;
}

int sl_reduced_row(const sl_layout *layout, int row) {
    return row < (has_accelerations(layout) ? layout->z : layout->v) ? -1 : column_of(layout, row);
}

/* The unknowns with a one on the diagonal are z, and v if its rows are f / M. */
static int first_with_unit_diagonal(const sl_layout *layout) {
    return has_accelerations(layout) ? layout->z : layout->v;
}

sl_reduced *sl_reduced_new(sl_stage *stage, bool with_constraints) {
    const sl_layout *layout = &stage->layout;
    const sl_shape *shape = &stage->system->shape[SL_JACOBIAN];
    sl_reduced *reduced = SL_NEW(stage->arena, sl_reduced, 1);
    reduced->stage = stage;
    reduced->first_constraint = layout->acc - layout->v;
    reduced->size = reduced->first_constraint + (with_constraints ? sl_constraint_count(layout) : 0);
    reduced->jacobian = SL_NEW(stage->arena, double, shape->count);
    reduced->w_block = sl_block_new(stage, layout->w, layout->acc);
    reduced->rates = sl_new_vector(stage);

    sl_entries entries = {0};
    for (int k = 0; k < shape->count; k++) {
        const int row = sl_reduced_row(layout, shape->row[k]), column = column_of(layout, shape->column[k]);
        const bool is_curvature = shape->row[k] >= layout->lam && shape->column[k] < layout->acc;
        if (row < 0 || row >= reduced->size || column >= reduced->size || is_curvature) continue;
        sl_entries_add(stage->arena, &entries, row, column);
        SL_PUSH(stage->arena, reduced->source, k);
    }
    for (int i = first_with_unit_diagonal(layout); i < layout->w; i++)
        sl_entries_add(stage->arena, &entries, i - layout->v, i - layout->v);
    reduced->lu = sl_lu_new(stage->arena, reduced->size, &entries, &stage->counters);
    return reduced;
}

sl_status sl_reduced_forces(sl_reduced *reduced, double t, double *x, double *out) {
    const sl_layout *layout = &reduced->stage->layout;
    sl_fill(layout->lam - layout->acc, x + layout->acc, 0);
    SL_TRY(sl_block_solve(reduced->w_block, t, x));
    SL_TRY(sl_rates(reduced->stage, t, x, reduced->rates));
    for (int i = first_with_unit_diagonal(layout); i < layout->lam; i++) out[column_of(layout, i)] = reduced->rates[i];
    return SL_OK;
}

sl_status sl_reduced_factor(sl_reduced *reduced, double t, double h, const double *x) {
    sl_stage *stage = reduced->stage;
    const int *columns = stage->system->shape[SL_JACOBIAN].column;
    SL_TRY(sl_jacobian(stage, SL_JACOBIAN, t, x, reduced->jacobian));
    double *value = reduced->lu->values;
    SL_EACH (k, reduced->source) {
        const double factor = columns[*k] < stage->layout.v ? h * h : columns[*k] < stage->layout.acc ? h : 1;
        *value++ = -factor * reduced->jacobian[*k];
    }
    sl_fill(reduced->lu->entry_count - reduced->source.count, value, 1);
    const sl_status status = sl_factor(stage, reduced->lu, stage->layout.v);
    if (status == SL_FAILED && reduced->lu->singular_column >= reduced->first_constraint)
        stage->trouble.index += stage->layout.v;
    return status;
}

void sl_reduced_add_product(const sl_reduced *reduced, double factor, const double *change, int count, double *out) {
    const sl_shape *shape = &reduced->stage->system->shape[SL_JACOBIAN];
    SL_EACH (k, reduced->source)
        if (shape->column[*k] < count)
            out[sl_reduced_row(&reduced->stage->layout, shape->row[*k])] +=
                factor * reduced->jacobian[*k] * change[shape->column[*k]];
}

void sl_reduced_constraint_side(sl_stage *stage, double t, double h, const double *x, double *out) {
    const int count = sl_constraint_count(&stage->layout);
    if (count > 0) sl_evaluate(stage, SL_CONSTRAINTS, t, x, stage->work[0]);
    for (int i = 0; i < count; i++) out[i] = -stage->work[0][i] / h - stage->work[0][count + i];
}

void sl_reduced_advance(const sl_reduced *reduced, double h, const double *change, double *x) {
    const int n = reduced->stage->layout.v;
    sl_add_scaled(reduced->first_constraint, x + n, 1, change);
    sl_add_scaled(n, x, h, x + n);
}
