#include "integrators/views/frozen.h"

#include "integrators/views/reduced.h"

struct sl_frozen {
    sl_stage *stage;
    sl_reduced *reduced;
    sl_block *mass; /* NULL if the rows of v are f / M already. */
    sl_lu *schur;   /* G A*^-1 M* M^-1 G^T, dense and column by column. */
    double h;       /* The step that A* was made for; 0 if there is none. */
    double *start, *change, *side, *misses, *multiplier_change, *accelerations;
};

sl_frozen *sl_frozen_new(sl_stage *stage) {
    sl_frozen *frozen = SL_NEW(stage->arena, sl_frozen, 1);
    *frozen = (sl_frozen){.stage = stage,
                          .reduced = sl_reduced_new(stage, false),
                          .mass = sl_block_new(stage, stage->layout.acc, stage->layout.lam)};
    double **vectors[] = {
        &frozen->start,        &frozen->change, &frozen->side, &frozen->misses, &frozen->multiplier_change,
        &frozen->accelerations};
    for (int i = 0; i < SL_COUNT(vectors); i++) *vectors[i] = sl_new_vector(stage);
    const int count = sl_constraint_count(&stage->layout);
    sl_entries entries = {0};
    for (int j = 0; j < count; j++)
        for (int i = 0; i < count; i++) sl_entries_add(stage->arena, &entries, i, j);
    if (count > 0) frozen->schur = sl_lu_new(stage->arena, count, &entries, &stage->counters);
    return frozen;
}

void sl_frozen_restart(sl_frozen *frozen, double *x) {
    frozen->h = 0;
    sl_fill(sl_constraint_count(&frozen->stage->layout), x + frozen->stage->layout.lam, 0);
}

/* out -= J in, for the block of a Jacobian J with these rows and columns. */
typedef struct {
    int first, last;
} range;

static void subtract_product(const sl_shape *shape, const double *jacobian, range rows, range columns, const double *in,
                             double *out) {
    for (int k = 0; k < shape->count; k++) {
        const int i = shape->row[k], j = shape->column[k];
        if (i >= rows.first && i < rows.last && j >= columns.first && j < columns.last)
            out[i - rows.first] -= jacobian[k] * in[j - columns.first];
    }
}

/* Replaces a force by M* M^-1 times it. */
static void rescale(const sl_frozen *frozen, double *force) {
    const sl_layout *layout = &frozen->stage->layout;
    const range acc = {layout->acc, layout->lam};
    sl_copy(layout->v, frozen->accelerations + acc.first, force);
    sl_block_back_solve(frozen->mass, frozen->accelerations);
    sl_fill(layout->v, force, 0);
    subtract_product(&frozen->stage->system->shape[SL_JACOBIAN], frozen->reduced->jacobian, acc, acc,
                     frozen->accelerations + acc.first, force);
}

/* out = A*^-1 (M* M^-1 G^T multipliers, 0) */
static void respond_to(const sl_frozen *frozen, const double *multipliers, double *out) {
    const sl_layout *layout = &frozen->stage->layout;
    sl_fill(frozen->reduced->size, out, 0);
    subtract_product(&frozen->stage->system->shape[SL_ALGEBRAIC_JACOBIAN], sl_block_jacobian(frozen->mass),
                     (range){layout->acc, layout->lam}, (range){layout->lam, layout->mu}, multipliers, out);
    rescale(frozen, out);
    sl_lu_solve(frozen->reduced->lu, out);
}

/* out += G dv. A constraint that is switched off has a one on the diagonal instead, so it adds its multiplier. */
static void add_constraint_rates(const sl_frozen *frozen, const double *dv, const double *multipliers, double *out) {
    const sl_layout *layout = &frozen->stage->layout;
    const sl_shape *shape = &frozen->stage->system->shape[SL_ALGEBRAIC_JACOBIAN];
    const range lam = {layout->lam, layout->mu};
    subtract_product(shape, sl_block_jacobian(frozen->mass), lam, (range){layout->acc, layout->lam}, dv, out);
    subtract_product(shape, sl_block_jacobian(frozen->mass), lam, lam, multipliers, out);
}

/* Finds the change in the multipliers that makes the step meet the constraints, by a Schur complement. */
static sl_status constrain(const sl_frozen *frozen, double t, double h, double *x) {
    sl_stage *stage = frozen->stage;
    const int count = sl_constraint_count(&stage->layout);
    double *unit = frozen->multiplier_change, *column = frozen->schur->values, *misses = frozen->misses;
    sl_fill(count * count, column, 0);
    sl_fill(count, unit, 0);
    for (int j = 0; j < count; j++, column += count) {
        unit[j] = 1;
        respond_to(frozen, unit, frozen->side);
        add_constraint_rates(frozen, frozen->side, unit, column);
        unit[j] = 0;
    }
    SL_TRY(sl_factor(stage, frozen->schur, stage->layout.lam));
    sl_reduced_constraint_side(stage, t, h, x, misses);
    for (int i = 0; i < count; i++) misses[i] = -misses[i];
    add_constraint_rates(frozen, frozen->change, unit, misses);
    sl_lu_solve(frozen->schur, misses);
    respond_to(frozen, misses, frozen->side);
    sl_add_scaled(frozen->reduced->size, frozen->change, -1, frozen->side);
    sl_add_scaled(count, x + stage->layout.lam, 1 / h, misses);
    return SL_OK;
}

static sl_status filtered_step(sl_frozen *frozen, double t, double h, double *x) {
    sl_reduced *reduced = frozen->reduced;
    const int n = frozen->stage->layout.v;
    SL_TRY(sl_reduced_forces(reduced, t, x, frozen->change));
    sl_copy(frozen->stage->n, frozen->start, x);
    if (frozen->h == 0) SL_TRY(sl_reduced_factor(reduced, t, h, x));
    frozen->h = h;
    if (frozen->mass) {
        SL_TRY(sl_block_factor(frozen->mass, t, x));
        rescale(frozen, frozen->change);
    }
    sl_reduced_add_product(reduced, h, x + n, n, frozen->change);
    for (int i = 0; i < reduced->size; i++) frozen->change[i] *= h;
    sl_lu_solve(reduced->lu, frozen->change);
    if (frozen->schur) SL_TRY(constrain(frozen, t, h, x));
    sl_reduced_advance(reduced, h, frozen->change, x);
    return SL_OK;
}

/* |A*^-1 h (F1 - F0 - predicted change)| <= |(dv, dz)| / 2, with both forces at the old time and the new multipliers.
 */
static bool still_fits(const sl_frozen *frozen, double t, double h, const double *x) {
    const sl_layout *layout = &frozen->stage->layout;
    sl_reduced *reduced = frozen->reduced;
    double *point = frozen->misses, *miss = frozen->side, *old_forces = frozen->accelerations;
    sl_copy(layout->acc, point, frozen->start);
    sl_copy(layout->mu - layout->acc, point + layout->acc, x + layout->acc);
    if (sl_reduced_forces(reduced, t, point, old_forces) != SL_OK) return false;
    sl_copy(layout->acc, point, x);
    if (sl_reduced_forces(reduced, t, point, miss) != SL_OK) return false;
    sl_add_scaled(layout->acc, point, -1, frozen->start);
    sl_add_scaled(reduced->size, miss, -1, old_forces);
    sl_reduced_add_product(reduced, -1, point, layout->acc, miss);
    sl_lu_solve(reduced->lu, miss);
    const int n = layout->w - layout->v;
    return h * h * sl_dot(n, miss, miss) <= 0.25 * sl_dot(n, frozen->change, frozen->change);
}

sl_status sl_frozen_step(sl_frozen *frozen, double t, double h, double *x) {
    if (fabs(h - frozen->h) > 1e-6 * fabs(h)) frozen->h = 0;
    const bool is_old = frozen->h != 0;
    SL_TRY(filtered_step(frozen, t, h, x));
    if (!is_old || still_fits(frozen, t, h, x)) return SL_OK;
    frozen->stage->counters.of[SL_REJECTED]++;
    frozen->h = 0;
    sl_copy(frozen->stage->n, x, frozen->start);
    return filtered_step(frozen, t, h, x);
}
