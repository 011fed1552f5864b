#include "integrators/tableau.h"

#include "integrators/views/algebraic.h"

void sl_runge_kutta_open(sl_stage *stage, const sl_tableau *tableau) {
    sl_runge_kutta *rk = stage->data = SL_NEW(stage->arena, sl_runge_kutta, 1);
    rk->tableau = tableau;
    rk->point = sl_new_vector(stage);
    for (int i = 0; i < tableau->stages; i++) rk->k[i] = sl_new_vector(stage);
}

static void add_stages(const sl_stage *stage, double h, const double *weights, int count, double *to) {
    const sl_runge_kutta *rk = stage->data;
    for (int j = 0; j < count; j++)
        if (weights[j] != 0) sl_add_scaled(stage->layout.w, to, h * weights[j], rk->k[j]);
}

sl_status sl_runge_kutta_step(sl_stage *stage, double t, double h, double *x) {
    const sl_runge_kutta *rk = stage->data;
    const sl_tableau *tableau = rk->tableau;
    const int n = stage->layout.w, stages = tableau->stages;
    const bool first_is_known = tableau->first_same_as_last && !stage->moved;
    if (first_is_known && stage->rejections == 0) sl_copy(n, rk->k[0], rk->k[stages - 1]);

    sl_copy(stage->n, rk->point, x);
    for (int i = first_is_known; i < stages; i++) {
        sl_copy(n, rk->point, x);
        add_stages(stage, h, tableau->a[i], i, rk->point);
        SL_TRY(sl_derivative(stage, t + tableau->c[i] * h, rk->point, rk->k[i]));
    }
    add_stages(stage, h, tableau->b, stages, x);
    sl_copy(stage->n - n, x + n, rk->point + n);
    sl_fill(stage->layout.tested, stage->error, 0);
    add_stages(stage, h, tableau->e, stages, stage->error);
    return SL_OK;
}
