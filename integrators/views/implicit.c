#include "integrators/views/implicit.h"

enum { STALE = 1000 }; /* An age at which nothing is used any more. */

sl_status sl_implicit_linearise(sl_implicit *implicit, double t, const double *x) {
    implicit->matrix_age = implicit->jacobian_age = STALE;
    SL_TRY(sl_jacobian(implicit->stage, implicit->stage->jacobian, t, x, implicit->jacobian));
    implicit->jacobian_age = 0;
    return SL_OK;
}

static double gamma_of_row(const sl_layout *layout, const sl_gammas *gammas, int i) {
    return i < layout->v ? gammas->q : i < layout->z ? gammas->v : gammas->z;
}

sl_status sl_implicit_factor(sl_implicit *implicit, sl_gammas gammas) {
    sl_stage *stage = implicit->stage;
    const int count = stage->system->shape[stage->jacobian].count;
    double *values = implicit->lu->values;
    for (int k = 0; k < count; k++) values[k] = -implicit->jacobian[k];
    for (int i = 0; i < stage->layout.w; i++) values[count + i] = 1 / gamma_of_row(&stage->layout, &gammas, i);
    implicit->gammas = gammas;
    implicit->matrix_age = STALE;
    SL_TRY(sl_factor(stage, implicit->lu, 0));
    implicit->matrix_age = 0;
    return SL_OK;
}

void sl_implicit_forget(sl_implicit *implicit) {
    implicit->newton.factored = false;
    implicit->matrix_age = implicit->jacobian_age = STALE;
}

/* ---- To rounding ---- */

static sl_status residual(void *context, const double *x, double *r) {
    const sl_implicit *implicit = context;
    const sl_layout *layout = &implicit->stage->layout;
    SL_TRY(sl_rates(implicit->stage, implicit->t, x, r));
    for (int i = 0; i < layout->w; i++) r[i] -= (x[i] - implicit->psi[i]) / gamma_of_row(layout, &implicit->gammas, i);
    return SL_OK;
}

static sl_status factor(void *context, const double *x) {
    sl_implicit *implicit = context;
    SL_TRY(sl_implicit_linearise(implicit, implicit->t, x));
    return sl_implicit_factor(implicit, implicit->gammas);
}

static void solve(void *context, double *r) { sl_lu_solve(((sl_implicit *)context)->lu, r); }

static sl_status solve_for(sl_implicit *implicit, sl_gammas gammas, double *x) {
    if (!(fabs(gammas.z / implicit->gammas.z - 1) < 1e-6)) implicit->newton.factored = false;
    implicit->gammas = gammas;
    return sl_newton_solve(&implicit->newton, x, 0);
}

/* Kinetics have roots with negative concentrations too. Where psi has none, a root without them is worth a search. */
static bool is_spurious(const sl_implicit *implicit, const double *x) {
    const sl_stage *stage = implicit->stage;
    bool negative = false;
    SL_EACH (i, stage->system->non_negative) {
        if (implicit->psi[*i] < 0) return false;
        negative |= x[*i] < -stage->atol;
    }
    return negative && implicit->gammas.z > 0 && stage->system->presumed.count == 0;
}

/* Follows the root from a tiny gamma up to the true one. */
static sl_status follow_root(sl_implicit *implicit, sl_gammas gammas, double *x) {
    for (int halvings = 16; halvings >= 0; halvings--)
        SL_TRY(solve_for(
            implicit, (sl_gammas){ldexp(gammas.q, -halvings), ldexp(gammas.v, -halvings), ldexp(gammas.z, -halvings)},
            x));
    return SL_OK;
}

sl_status sl_implicit_solve(sl_implicit *implicit, double t, sl_gammas gammas, double *x) {
    const int n = implicit->stage->n;
    implicit->t = t;
    sl_copy(n, implicit->guess, x);
    const sl_status direct = solve_for(implicit, gammas, x);
    if (direct == SL_OK ? !is_spurious(implicit, x) : direct != SL_FAILED) return direct;
    const sl_status followed = follow_root(implicit, gammas, implicit->guess);
    if (followed == SL_OK) sl_copy(n, x, implicit->guess);
    return direct == SL_OK ? SL_OK : followed;
}

/* ---- To a tolerance ---- */

enum { MOST_CORRECTIONS = 4, OLDEST_MATRIX = 20, OLDEST_DIFFERENCES = 50 };
static const double widest_mismatch = 0.25; /* Between the step's gamma and the matrix's. */

static sl_status iterate(sl_implicit *implicit, double t, double gamma, double accuracy, double *x) {
    sl_stage *stage = implicit->stage;
    double *correction = implicit->newton.correction;
    /* With another gamma in the matrix, stiff components want a factor of 1 and the others gamma / its gamma. */
    const double factor = 2 * gamma / (gamma + implicit->gammas.z), reciprocal = 1 / gamma;
    double last_size = 0;
    for (int iteration = 0; iteration < MOST_CORRECTIONS; iteration++) {
        SL_TRY(sl_rates(stage, t, x, correction));
        for (int i = 0; i < stage->layout.w; i++) correction[i] -= (x[i] - implicit->psi[i]) * reciprocal;
        sl_lu_solve(implicit->lu, correction);
        sl_add_scaled(stage->n, x, factor, correction);
        const double size = sl_norm(stage, correction);
        if (iteration > 0) implicit->rate = sl_max(0.2 * implicit->rate, size / last_size);
        if (size * sl_min(1, 1.5 * sl_max(implicit->rate, fabs(factor - 1))) <= accuracy) return SL_OK;
        if (iteration > 0 && !(size < 0.9 * last_size)) break;
        last_size = size;
    }
    return sl_fail(stage, SL_NO_CONVERGENCE, sl_worst_entry(stage, correction));
}

/* An exact Jacobian costs less than its factorisation, so the two are renewed together. Differences are kept longer. */
static sl_status renew(sl_implicit *implicit, double t, double gamma, const double *x) {
    if (!implicit->stage->system->lacks_jacobian || implicit->jacobian_age >= OLDEST_DIFFERENCES)
        SL_TRY(sl_implicit_linearise(implicit, t, x));
    implicit->rate = 0.5;
    return sl_implicit_factor(implicit, sl_one_gamma(gamma));
}

sl_status sl_implicit_correct(sl_implicit *implicit, double t, double gamma, double accuracy, double *x) {
    double *guess = implicit->guess;
    sl_copy(implicit->stage->n, guess, x);
    for (;;) {
        if (implicit->matrix_age >= OLDEST_MATRIX || fabs(gamma - implicit->gammas.z) > widest_mismatch * fabs(gamma))
            SL_TRY(renew(implicit, t, gamma, x));
        const bool fresh = implicit->jacobian_age == 0;
        implicit->matrix_age++;
        implicit->jacobian_age++;
        if (iterate(implicit, t, gamma, accuracy, x) == SL_OK) return SL_OK;
        sl_implicit_forget(implicit);
        if (fresh) return SL_FAILED;
        sl_copy(implicit->stage->n, x, guess);
    }
}

sl_status sl_implicit_defect(sl_implicit *implicit, double t, const double *u, const double *slope, double *out) {
    SL_TRY(sl_rates(implicit->stage, t, u, out));
    sl_add_scaled(implicit->stage->layout.w, out, -1, slope);
    sl_lu_solve(implicit->lu, out);
    return SL_OK;
}

sl_implicit *sl_implicit_new(sl_stage *stage) {
    const sl_shape *shape = &stage->system->shape[stage->jacobian];
    sl_arena *scratch = sl_arena_child(stage->arena);
    sl_entries entries = {0};
    for (int k = 0; k < shape->count; k++) sl_entries_add(scratch, &entries, shape->row[k], shape->column[k]);
    for (int i = 0; i < stage->layout.w; i++) sl_entries_add(scratch, &entries, i, i);

    sl_implicit *implicit = SL_NEW(stage->arena, sl_implicit, 1);
    implicit->stage = stage;
    implicit->jacobian = SL_NEW(stage->arena, double, shape->count);
    implicit->lu = sl_lu_new(stage->arena, stage->n, &entries, &stage->counters);
    implicit->psi = sl_new_vector(stage);
    implicit->guess = sl_new_vector(stage);
    implicit->newton = (sl_newton){.stage = stage,
                                   .n = stage->n,
                                   .tested = stage->layout.acc,
                                   .context = implicit,
                                   .residual = residual,
                                   .factor = factor,
                                   .solve = solve,
                                   .wanders = true,
                                   .patience = 200};
    sl_newton_open(&implicit->newton);
    sl_implicit_forget(implicit);
    sl_arena_free(scratch);
    return implicit;
}
