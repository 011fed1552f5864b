/* RODAS (Hairer and Wanner, Solving Ordinary Differential Equations II, VI.4): a stiffly accurate Rosenbrock method.
 * Order 4, L-stable. Each step takes a new Jacobian, one factorisation and six solves, and never iterates. */
#include "integrators/stepper.h"
#include "integrators/tableau.h"
#include "integrators/views/implicit.h"

enum { STAGES = 6 };

const sl_rosenbrock_tableau sl_rodas_tableau = {
    .stages = STAGES,
    .gamma = 0.25,
    .c = {0, 0.386, 0.21, 0.63, 1, 1},
    .d = {0.25, -0.1043, 0.1035, -0.0362, 0, 0},
    .a = {{0},
          {1.544},
          {0.9466785280815826, 0.2557011698983284},
          {3.314825187068521, 2.896124015972201, 0.9986419139977817},
          {1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950},
          {1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950, 1}},
    .g = {{0},
          {-5.6688},
          {-2.430093356833875, -0.2063599157091915},
          {-0.1073529058151375, -9.594562251023355, -20.47028614809616},
          {7.496443313967647, -10.24680431464352, -33.99990352819905, 11.70890893206160},
          {8.083246795921522, -7.981132988064893, -31.52159432874371, 16.31930543123136, -6.058818238834054}},
};

/* The interpolant is the chord plus s (1 - s) (bend[0] + s bend[1]), where each bend is a sum over the stages. */
static const double bend_weights[2][STAGES - 1] = {
    {10.12623508344586, -7.487995877610167, -34.80091861555747, -7.992771707568823, 1.025137723295662},
    {-0.6762803392801253, 6.087714651680015, 16.43084320892478, 24.76722511418386, -6.594389125716872},
};

typedef struct {
    sl_implicit *implicit;
    double *u[STAGES], *bend[2], *time_rates, *point;
} work;

static void open(sl_stage *stage) {
    work *w = stage->data = SL_NEW(stage->arena, work, 1);
    w->implicit = sl_implicit_new(stage);
    for (int i = 0; i < STAGES; i++) w->u[i] = sl_new_vector(stage);
    for (int i = 0; i < 2; i++) w->bend[i] = sl_new_vector(stage);
    w->time_rates = sl_new_vector(stage);
    w->point = sl_new_vector(stage);
}

static sl_status solve_stages(sl_stage *stage, double t, double h, const double *x) {
    const work *w = stage->data;
    const sl_rosenbrock_tableau *m = &sl_rodas_tableau;
    for (int i = 0; i < STAGES; i++) {
        sl_copy(stage->n, w->point, x);
        for (int j = 0; j < i; j++) sl_add_scaled(stage->n, w->point, m->a[i][j], w->u[j]);
        SL_TRY(sl_rates(stage, t + m->c[i] * h, w->point, w->u[i]));
        for (int j = 0; j < i; j++) sl_add_scaled(stage->layout.w, w->u[i], m->g[i][j] / h, w->u[j]);
        sl_add_scaled(stage->n, w->u[i], m->d[i] * h, w->time_rates);
        sl_lu_solve(w->implicit->lu, w->u[i]);
    }
    return SL_OK;
}

/* The last stage estimates the error at the end of the step, and the interpolant's defect that inside it. */
static sl_status estimate_error(sl_stage *stage, double t, double h, const double *x0, const double *x1) {
    const work *w = stage->data;
    const double s = 0.25;
    double *inner = w->u[0], *slope = w->u[1];
    for (int i = 0; i < stage->n; i++) {
        const double bend = w->bend[0][i] + s * w->bend[1][i];
        inner[i] = x0[i] + s * (x1[i] - x0[i]) + s * (1 - s) * bend;
        slope[i] = (x1[i] - x0[i] + (1 - 2 * s) * bend + s * (1 - s) * w->bend[1][i]) / h;
    }
    SL_TRY(sl_implicit_defect(w->implicit, t + s * h, inner, slope, stage->error));
    for (int i = 0; i < stage->layout.tested; i++)
        stage->error[i] = sl_max(0.25 * fabs(stage->error[i]), fabs(w->u[STAGES - 1][i]));
    stage->error_order = 3;
    return SL_OK;
}

static sl_status step(sl_stage *stage, double t, double h, double *x) {
    const work *w = stage->data;
    if (stage->rejections == 0 || w->implicit->jacobian_age > 0) SL_TRY(sl_implicit_linearise(w->implicit, t, x));
    SL_TRY(sl_time_rates(stage, t, h, x, w->time_rates));
    SL_TRY(sl_implicit_factor(w->implicit, sl_one_gamma(sl_rodas_tableau.gamma * h)));
    SL_TRY(solve_stages(stage, t, h, x));
    sl_add_scaled(stage->n, w->point, 1, w->u[STAGES - 1]);
    for (int i = 0; i < 2; i++) {
        sl_fill(stage->n, w->bend[i], 0);
        for (int j = 0; j < STAGES - 1; j++) sl_add_scaled(stage->n, w->bend[i], bend_weights[i][j], w->u[j]);
    }
    if (stage->adaptive) SL_TRY(estimate_error(stage, t, h, x, w->point));
    sl_copy(stage->n, x, w->point);
    return SL_OK;
}

static void interpolate(sl_stage *stage, double t, double *x) {
    const work *w = stage->data;
    const double s = (t - stage->t_old) / stage->h;
    sl_interpolate_linearly(stage, t, x);
    for (int i = 0; i < stage->n; i++) x[i] += s * (1 - s) * (w->bend[0][i] + s * w->bend[1][i]);
}

const sl_stepper sl_rodas = {
    .name = "rodas",
    .summary = "Rosenbrock 4(3): stiff and adaptive without Newton iterations; quick on small models",
    .order = 4,
    .view = SL_RESIDUAL,
    .control = SL_ESTIMATES,
    .open = open,
    .step = step,
    .interpolate = interpolate,
};
