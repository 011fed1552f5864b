#include "integrators/views/mechanical.h"

sl_forces *sl_forces_new(sl_stage *stage) {
    sl_forces *forces = SL_NEW(stage->arena, sl_forces, 1);
    *forces = (sl_forces){stage, sl_block_new(stage, stage->layout.w, stage->layout.lam), sl_new_vector(stage)};
    return forces;
}

sl_status sl_free_rates(sl_forces *forces, double t, double *x) {
    if (forces->block) {
        sl_fill(sl_constraint_count(&forces->stage->layout), x + forces->stage->layout.lam, 0);
        SL_TRY(sl_block_solve(forces->block, t, x));
    }
    return sl_rates(forces->stage, t, x, forces->rates);
}

typedef enum { POSITIONS, VELOCITIES } level;

/* Solves [M G^T; G 0] (d, .) = (0, -g), or the same with g', and returns d. */
static const double *least_change(sl_stage *stage, level which, double t, const double *x) {
    const sl_layout *layout = &stage->layout;
    const int count = sl_constraint_count(layout);
    double *misses = stage->work[0], *change = stage->work[1];
    sl_evaluate(stage, SL_CONSTRAINTS, t, x, misses);
    sl_fill(layout->v, change + layout->acc, 0);
    for (int i = 0; i < count; i++) change[layout->lam + i] = -misses[which == VELOCITIES ? count + i : i];
    sl_block_back_solve(stage->constraint_block, change);
    return change + layout->acc;
}

/* Newton's method on g(t, q) = 0. With h = 0 it renews the matrix as it goes; else v follows q, as in sl_drift. */
static sl_status meet_constraints(sl_stage *stage, double t, double h, double *x) {
    const int n = stage->layout.v;
    double last_size = INFINITY;
    for (int iteration = 0; iteration < 200; iteration++) {
        const double *change = least_change(stage, POSITIONS, t, x);
        if (sl_first_not_finite(n, change) >= 0) break;
        sl_add_scaled(n, x, 1, change);
        if (h != 0) sl_add_scaled(n, x + n, 1 / h, change);
        const double size = sl_largest(n, change), scale = sl_largest(n, x) + stage->atol;
        if (size <= 1e-14 * scale || (size > 0.5 * last_size && size <= 1e-11 * (scale + 1e-3))) return SL_OK;
        if (h == 0 && size > 1e-3 * sl_min(scale, last_size) && sl_block_factor(stage->constraint_block, t, x) != SL_OK)
            break;
        last_size = size;
    }
    sl_evaluate(stage, SL_CONSTRAINTS, t, x, stage->work[0]);
    return sl_fail(stage, SL_OFF_CONSTRAINT,
                   stage->layout.lam + sl_largest_at(sl_constraint_count(&stage->layout), stage->work[0]));
}

sl_status sl_project_positions(sl_stage *stage, double t, double *x) {
    if (!stage->constraint_block) return SL_OK;
    SL_TRY(sl_block_factor(stage->constraint_block, t, x));
    return meet_constraints(stage, t, 0, x);
}

sl_status sl_project_velocities(sl_stage *stage, double t, double *x) {
    if (!stage->constraint_block) return SL_OK;
    SL_TRY(sl_block_factor(stage->constraint_block, t, x));
    sl_add_scaled(stage->layout.v, x + stage->layout.v, 1, least_change(stage, VELOCITIES, t, x));
    return SL_OK;
}

sl_status sl_drift(sl_stage *stage, double t, double h, double *x) {
    if (stage->constraint_block) SL_TRY(sl_block_factor(stage->constraint_block, t, x));
    sl_add_scaled(stage->layout.v, x, h, x + stage->layout.v);
    return stage->constraint_block ? meet_constraints(stage, t + h, h, x) : SL_OK;
}
