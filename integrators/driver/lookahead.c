/* What depends on time alone is known before the step is taken. Interval arithmetic encloses it over the whole step,
 * so even the shortest pulse cannot slip between two samples. */
#include "integrators/driver/solver.h"

typedef struct {
    sl_solver *solver;
    int budget;        /* Enclosures can be too wide at every scale; when this is spent, only points are looked at. */
    double resolution; /* Spans shorter than this are not split. */
    double found;
} search;

static const sl_interval *enclose(const search *s, sl_function function, double a, double b) {
    const sl_stage *stage = &s->solver->stage;
    stage->system->methods->bound(stage->instance, function, (sl_interval){sl_min(a, b), sl_max(a, b)},
                                  s->solver->bounds);
    return s->solver->bounds;
}

static bool can_split(search *s, double a, double middle, double b) {
    return --s->budget > 0 && middle != a && middle != b && fabs(b - a) > s->resolution;
}

/* ---- Clocks ---- */

static bool clocks_stay(const search *s, double a, double b) {
    const sl_solver *solver = s->solver;
    const sl_interval *bound = enclose(s, SL_CLOCKS, a, b);
    for (int k = solver->state_watch_count; k < solver->watch_count; k++, bound++) {
        const sl_watch *watch = &solver->watches[k];
        const bool unknown = isnan(watch->side) ? !watch->retired && !isnan(bound->low) : a != b && isnan(bound->low);
        if (unknown || !sl_in_cell(watch, bound->low) || !sl_in_cell(watch, bound->high)) return false;
    }
    return true;
}

/* Finds the first time in (a, b] at which a clock is outside its cell. */
static bool find_crossing(search *s, double a, double b) {
    const double middle = a + (b - a) / 2;
    if (s->budget > 0 ? clocks_stay(s, a, b) : clocks_stay(s, b, b)) return false;
    s->budget--;
    s->found = b;
    if (middle == a || middle == b || fabs(b - a) <= s->resolution) return !clocks_stay(s, b, b);
    return find_crossing(s, a, middle) || find_crossing(s, middle, b);
}

static bool ends_at_clock(sl_solver *solver, double *h) {
    const sl_stage *stage = &solver->stage;
    const double now = sl_time_at(solver, solver->run.t);
    if (!solver->run.clock_crosses && sl_ahead(solver, solver->run.clear_until, now + *h) > 0) {
        const double horizon = sl_ahead(solver, now + 16 * *h, stage->end) > 0 ? now + 16 * *h : stage->end;
        search s = {solver, 2000, 1e-22 * fabs(*h), 0};
        solver->run.clock_crosses = find_crossing(&s, solver->run.clear_until, horizon);
        solver->run.clear_until = solver->run.clock_crosses ? s.found : horizon;
    }
    const double distance = sl_ahead(solver, solver->run.t, solver->run.clear_until - stage->origin);
    if (!solver->run.clock_crosses || distance > fabs(*h)) return false;
    *h = stage->direction * sl_max(distance, 0);
    return true;
}

/* ---- Pulses: a term that inside the step goes well beyond what it is at both ends ---- */

static bool within(sl_interval allowed, double value) { return !(value < allowed.low || value > allowed.high); }

static bool find_pulse(search *s, double a, double b) {
    const sl_solver *solver = s->solver;
    const int count = solver->stage.system->shape[SL_FORCINGS].count;
    const double middle = a + (b - a) / 2;
    const sl_interval *bound = enclose(s, SL_FORCINGS, a, b);
    bool suspect = false;
    for (int k = 0; k < count; k++)
        suspect |= !within(solver->allowed[k], bound[k].low) || !within(solver->allowed[k], bound[k].high);
    if (!suspect || !can_split(s, a, middle, b)) return false;
    s->found = middle;
    bound = enclose(s, SL_FORCINGS, middle, middle);
    for (int k = 0; k < count; k++)
        if (!within(solver->allowed[k], bound[k].low)) return true;
    return find_pulse(s, a, middle) || find_pulse(s, middle, b);
}

static bool hides_pulse(sl_solver *solver, double *h) {
    const sl_stage *stage = &solver->stage;
    const int count = stage->system->shape[SL_FORCINGS].count;
    const double t = solver->run.t, now = sl_time_at(solver, t);
    sl_evaluate(stage, SL_FORCINGS, t, stage->x_new, solver->forcings);
    for (int k = 0; k < count; k++) solver->allowed[k].low = solver->forcings[k];
    sl_evaluate(stage, SL_FORCINGS, t + *h, stage->x_new, solver->forcings);
    for (int k = 0; k < count; k++) {
        const double first = solver->allowed[k].low, last = solver->forcings[k];
        const double margin = 0.5 * sl_max(fabs(first), fabs(last));
        solver->allowed[k] = (sl_interval){sl_min(first, last) - margin, sl_max(first, last) + margin};
    }
    search s = {solver, 100, 1e-13 * (fabs(now) + fabs(t)), 0};
    if (!find_pulse(&s, now, now + *h)) return false;
    *h = s.found - now;
    return true;
}

bool sl_look_ahead(sl_solver *solver, double *h) {
    const sl_shape *shape = solver->stage.system->shape;
    bool at_clock = shape[SL_CLOCKS].count > 0 && ends_at_clock(solver, h);
    if (shape[SL_FORCINGS].count == 0 || !solver->stage.adaptive) return at_clock;
    for (int round = 0; round < 60 && hides_pulse(solver, h); round++) at_clock = false;
    return at_clock;
}
