/* Finding crossings on a step's interpolant. Equal signs at the ends prove nothing, so the step is sampled in panels.
 * A panel shrinks wherever a watcher bends by enough to reach the edge of its cell, and it grows only by doubling, so
 * that it cannot come to span a whole oscillation unseen. */
#include "integrators/driver/solver.h"
#include <float.h>

double sl_side_of(const sl_watcher *watcher, double value) {
    if (watcher->kind == SL_FLOOR_SWITCH || isnan(value)) return floor(value);
    return (value > 0) - (value < 0);
}

bool sl_triggers(const sl_watcher *watcher, double old_side, double new_side) {
    if (watcher->trigger == SL_IS_ZERO) return new_side == 0 && old_side != 0;
    if (!(old_side * new_side < 0)) return false;
    return watcher->trigger == SL_CROSSES || (watcher->trigger == SL_RISES) == (new_side > 0);
}

/* A switch leaves its side on reaching zero; an event has to pass zero. */
void sl_set_side(sl_solver *solver, int k, double side, double slack) {
    const sl_watcher *watcher = &solver->stage.system->watchers[k];
    sl_watch *watch = &solver->watches[k];
    const double edge = watcher->kind == SL_EVENT && watcher->trigger != SL_IS_ZERO ? 0 : DBL_TRUE_MIN;
    if (watch->retired) side = NAN;
    watch->side = side;
    watch->slack = slack;
    if (isnan(side))
        watch->cell = (sl_interval){-INFINITY, INFINITY};
    else if (watcher->kind == SL_FLOOR_SWITCH)
        watch->cell = (sl_interval){side - slack, sl_max(side, nextafter(side + 1, side)) + slack};
    else
        watch->cell = (sl_interval){side > 0   ? edge - slack
                                    : side < 0 ? -INFINITY
                                               : -slack,
                                    side < 0   ? slack - edge
                                    : side > 0 ? INFINITY
                                               : slack};
    if (watcher->kind == SL_SIGN_SWITCH || watcher->kind == SL_FLOOR_SWITCH)
        solver->stage.parameters[watcher->mode] = side;
}

typedef struct {
    double t;
    double *values;
} sample;

typedef struct {
    sl_solver *solver;
    int budget;      /* When this many panels are spent, the rest of the step gets no short ones. */
    double rounding; /* A change this small in a watcher may be rounding in the state. */
    bool failed;
    sample inside, outside; /* The bracket of a crossing. */
} search;

static double room_in_cell(const sl_watch *watch, double value) {
    return sl_min(value - watch->cell.low, watch->cell.high - value);
}

static sample take_sample(search *s, double t, double *values) {
    sl_solver *solver = s->solver;
    s->failed |= sl_state_at(solver, t, solver->x_crossing) != SL_OK;
    sl_evaluate(&solver->stage, SL_WATCHED, t, solver->x_crossing, values);
    /* A bounce of only a few times the blur could live on rounding for ever. */
    for (int k = 0; k < solver->state_watch_count; k++)
        if (solver->watches[k].side * values[k] > 1000 * solver->watches[k].blur) solver->watches[k].rebounding = false;
    return (sample){t, values};
}

static bool all_inside(const sl_solver *solver, sample at) {
    for (int k = 0; k < solver->state_watch_count; k++)
        if (!sl_in_cell(&solver->watches[k], at.values[k])) return false;
    return true;
}

static void keep(const sl_solver *solver, sample *to, sample from) {
    to->t = from.t;
    sl_copy(solver->state_watch_count, to->values, from.values);
}

/* The inner samples stand at irrational fractions, so that no period fits them. */
static const double fractions[] = {0, 0.3819660112501051, 0.7071067811865476, 1};

/* True if every watcher is nearly straight, or far from its edges for the amount that it bends. */
static bool is_resolved(const search *s, const sample *at) {
    const sl_solver *solver = s->solver;
    for (int k = 0; k < solver->state_watch_count; k++) {
        const double first = at[0].values[k], rise = at[3].values[k] - first;
        double bend = 0, room = INFINITY;
        for (int i = 0; i < 4; i++) {
            bend = sl_max(fabs(at[i].values[k] - first - fractions[i] * rise), bend);
            room = sl_min(room_in_cell(&solver->watches[k], at[i].values[k]), room);
        }
        if (bend > 0.05 * fabs(rise) && 3 * bend > room && bend > 1e-5 * s->rounding) return false;
    }
    return true;
}

/* Brackets the first crossing between s->inside, where all watchers are in their cells, and the end. */
static bool bracket(search *s, sample end) {
    sl_solver *solver = s->solver;
    while (s->inside.t != end.t) {
        const double left = sl_ahead(solver, s->inside.t, end.t),
                     shortest = fabs(solver->stage.h) * (--s->budget > 0 ? 1e-7 : 1e-2);
        const double length = sl_min(sl_max(solver->run.panel, sl_max(shortest, 16 * DBL_EPSILON * fabs(end.t))), left);
        sample at[4] = {s->inside, end, end, end};
        for (int i = 1; i < (length < left ? 4 : 3); i++)
            at[i] =
                take_sample(s, s->inside.t + solver->stage.direction * fractions[i] * length, solver->samples[i - 1]);
        if (solver->run.panel > sl_max(shortest, 16 * DBL_EPSILON * fabs(end.t)) && !is_resolved(s, at)) {
            solver->run.panel = length / 3;
            continue;
        }
        solver->run.panel = sl_max(solver->run.panel, 2 * length);
        for (int i = 1; i < 4; i++) {
            const bool inside = all_inside(solver, at[i]);
            keep(solver, inside ? &s->inside : &s->outside, at[i]);
            if (!inside) return true;
        }
    }
    return false;
}

/* The fraction of the bracket at which the first chord meets an edge. */
static double chord_fraction(const search *s) {
    double fraction = 1;
    for (int k = 0; k < s->solver->state_watch_count; k++) {
        const sl_watch *watch = &s->solver->watches[k];
        const double a = s->inside.values[k], b = s->outside.values[k];
        if (!sl_in_cell(watch, b))
            fraction = sl_min(((b < watch->cell.low ? watch->cell.low : watch->cell.high) - a) / (b - a), fraction);
    }
    return fraction;
}

/* Chords, aimed a little past the crossing on the side that did not move last; every fourth try is a bisection. */
static void narrow(search *s, double width, double *space) {
    double lean = 0;
    for (int iteration = 1; fabs(s->outside.t - s->inside.t) > width; iteration++) {
        const double span = s->outside.t - s->inside.t, least = 0.4 * width / fabs(span);
        double fraction = iteration % 4 ? chord_fraction(s) : 0.5;
        if (iteration % 4) fraction += lean * 0.1 * sl_min(fraction, 1 - fraction);
        const sample next = take_sample(s, s->inside.t + sl_min(sl_max(fraction, least), 1 - least) * span, space);
        lean = all_inside(s->solver, next) ? 1 : -1;
        keep(s->solver, lean > 0 ? &s->inside : &s->outside, next);
    }
}

/* Marks what has crossed. An event that crosses the wrong way just changes its side. True if a restart is due. */
static bool mark_crossings(const search *s, const double *at_end) {
    sl_solver *solver = s->solver;
    bool matters = false;
    for (int k = 0; k < solver->state_watch_count; k++) {
        const sl_watcher *watcher = &solver->stage.system->watchers[k];
        sl_watch *watch = &solver->watches[k];
        const double value = s->outside.values[k], side = sl_side_of(watcher, value);
        const double change = fabs(value - s->inside.values[k]), swing = fabs(at_end[k] - solver->watched[k]);
        if (sl_in_cell(watch, value)) continue;
        if (watcher->kind == SL_EVENT && !sl_triggers(watcher, watch->side, side)) {
            sl_set_side(solver, k, side, 0);
            continue;
        }
        /* A function that jumps across its edge is not left near it. */
        const double beyond = watcher->kind == SL_FLOOR_SWITCH ? 0 : fabs(value);
        watch->slack = change < 1e-6 * swing + s->rounding && side != 0 && watch->side != 0 ? beyond + change : 0;
        watch->blur = watch->slack > 0 ? change : 0;
        matters = watch->crossed = true;
    }
    return matters;
}

/* Once a watcher is clear of the edge that it crossed, its cell is the exact one again. */
static void tighten_cells(sl_solver *solver) {
    for (int k = 0; k < solver->state_watch_count; k++) {
        const sl_watch *watch = &solver->watches[k];
        if (watch->slack > 0 && room_in_cell(watch, solver->watched[k]) > 2 * watch->slack)
            sl_set_side(solver, k, watch->side, 0);
        if (isnan(watch->side) && solver->stage.system->watchers[k].kind == SL_EVENT)
            sl_set_side(solver, k, sl_side_of(&solver->stage.system->watchers[k], solver->watched[k]), 0);
    }
}

sl_status sl_scan_step(sl_solver *solver) {
    const sl_stage *stage = &solver->stage;
    search s = {solver,
                5000,
                1e-10 * sl_largest(stage->layout.w, stage->x_new),
                false,
                {0, solver->samples[3]},
                {0, solver->samples[4]}};
    const double width = 1e-14 * fabs(stage->h) + 8 * DBL_EPSILON * fabs(solver->run.t);
    const sample end = take_sample(&s, solver->run.t, solver->samples[5]);
    double *space = solver->samples[0];
    keep(solver, &s.inside, (sample){stage->t_old, solver->watched});
    if (solver->run.panel == 0) solver->run.panel = 1e-3 * fabs(stage->h);
    while (bracket(&s, end)) {
        narrow(&s, width, space);
        /* Going a little further gathers the crossings that only rounding keeps apart. */
        const double t =
            sl_ahead(solver, s.outside.t, end.t) > 8 * width ? s.outside.t + stage->direction * 8 * width : end.t;
        const sample further = take_sample(&s, t, space);
        keep(solver, &s.outside, all_inside(solver, further) ? take_sample(&s, s.outside.t, space) : further);
        if (mark_crossings(&s, end.values)) {
            sl_copy(solver->state_watch_count, solver->watched, s.outside.values);
            solver->run.t = s.outside.t;
            solver->run.at_crossing = true;
            solver->run.crossing_time = sl_time_at(solver, s.outside.t);
            return s.failed ? SL_FAILED : SL_OK;
        }
        keep(solver, &s.inside, s.outside);
    }
    sl_copy(solver->state_watch_count, solver->watched, end.values);
    tighten_cells(solver);
    return s.failed ? SL_FAILED : SL_OK;
}
