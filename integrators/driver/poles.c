/* A step can hop over a pole of F, as in x' = -1/x, and its error estimate not notice. The sign of a divisor does. */
#include "integrators/driver/solver.h"

/* Evaluates on the straight line through the last step, a share of the way along it. */
static void evaluate_along(sl_solver *solver, sl_function function, double share, double *out) {
    sl_stage *stage = &solver->stage;
    double *x = solver->poles.x;
    for (int i = 0; i < stage->layout.total; i++) x[i] = (1 - share) * stage->x_old[i] + share * stage->x_new[i];
    sl_evaluate(stage, function, stage->t_old + share * stage->h, x, out);
}

static double zero_of_divisor(sl_solver *solver, int k) {
    double low = 0, high = 1;
    while (high - low > 1e-9) {
        const double middle = (low + high) / 2;
        evaluate_along(solver, SL_DIVISORS, middle, solver->poles.between);
        if ((solver->poles.between[k] > 0) == (solver->poles.before[k] > 0))
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* The row of F that grows without bound toward `share`, or -1: a quotient such as sin(x) / x has no pole. */
static int unbounded_row(sl_solver *solver, double share) {
    const double toward_middle = share < 0.5 ? 1 : -1;
    double *far = solver->poles.rates[0], *near = solver->poles.rates[1], *nearer = solver->poles.rates[2];
    evaluate_along(solver, SL_RATES, share + 0.5 * toward_middle, far);
    evaluate_along(solver, SL_RATES, share + 1e-4 * toward_middle, near);
    evaluate_along(solver, SL_RATES, share + 1e-5 * toward_middle, nearer);
    for (int i = 0; i < solver->stage.layout.w; i++)
        if (fabs(near[i]) > 100 * fabs(far[i]) && fabs(nearer[i]) > 5 * fabs(near[i])) return i;
    return -1;
}

sl_status sl_check_poles(sl_solver *solver) {
    const sl_stage *stage = &solver->stage;
    const int count = stage->system->shape[SL_DIVISORS].count;
    double *before = solver->poles.before, *after = solver->poles.after;
    if (solver->run.at_crossing) { /* The rest of the step, with any pole in it, is thrown away. */
        solver->run.divisors_ready = false;
        return SL_OK;
    }
    if (!solver->run.divisors_ready || stage->t_old == 0) evaluate_along(solver, SL_DIVISORS, 0, before);
    evaluate_along(solver, SL_DIVISORS, 1, after);
    for (int k = 0; k < count; k++) {
        const int row = before[k] * after[k] < 0 ? unbounded_row(solver, zero_of_divisor(solver, k)) : -1;
        if (row < 0) continue;
        solver->run.t = stage->t_old;
        return sl_end_run(solver, SL_UNSTABLE,
                          "the next step crosses a pole: a divisor passes zero, and the rate of %s is infinite there. "
                          "If %s ends here too, the model has no solution beyond this time",
                          stage->system->unknown_names[row],
                          stage->adaptive ? "a tighter tolerance" : "a shorter step");
    }
    sl_copy(count, before, after);
    solver->run.divisors_ready = true;
    return SL_OK;
}
