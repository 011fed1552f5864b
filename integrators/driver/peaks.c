#include "integrators/driver/driver.h"
#include "support/dispatch.h"

/* A peak counts if its logarithm stands so far above both ends of the step. */
static const double least_height = 0.5;

/* A ramp is as good as centred within the first of these, and flat beyond the second. exp is zero below the third. */
static const double ramp_centre = 3, ramp_flat = 40, underflow = -700;

/* A wave may turn by less than half a period in a step, and the next step aims at the second figure. */
static const double most_turn = 2.5, aimed_turn = 2;

/* An argument is searched if it changes or sags by more than this in a step: in its own units for a hump, else as a
 * share of its distance from zero. */
static const double resolved_change = 0.7, resolved_sag = 0.1;

/* A step is sampled in so many parts. The best sample is then refined, down to this share of the step. A peak nearer to
 * the start than the next share has been seen by the step before. */
enum { PARTS = 8 };
static const double finest_share = 1e-7, seen_share = 1e-6, flat_enough = 0.1;

/* Three points of about one height rule out a peak only if the middle one is this share of the way from both ends. */
static const double well_inside = 0.2;

/* If an end is the best sample, a point this far inside tells whether the argument still rises towards it. */
static const double edge_share = 1e-4;

/* An argument must vary by this many times what the tolerance leaves open of it; else the peak may be noise. */
static const double least_clarity = 4;

/* Within so many tolerances of a pole, Newton's corrections are too short to show that it has not converged. So a step
 * goes only this share of the way there. */
static const double pole_clearance = 100, way_to_pole = 0.99;

static int count_of(const sl_driver *driver) { return driver->workspace.system->sharpness.count; }

/* The lists are filled up to this length with humps that stand still. */
static int in_fours(int count) { return (count + 3) / 4 * 4; }

void sl_open_peaks(sl_driver *driver) {
    sl_workspace *workspace = &driver->workspace;
    sl_peaks *peaks = &driver->peaks;
    sl_add_state(driver, SL_FIELDS_UP_TO(*peaks, start));
    if (count_of(driver) == 0) return;
    double **lists[] = {&peaks->start, &peaks->end, &peaks->slopes, &peaks->middle, &peaks->probe};
    for (int i = 0; i < SL_COUNT(lists); i++) *lists[i] = sl_new_numbers(workspace, in_fours(count_of(driver)));
    peaks->units = SL_NEW(workspace->arena, double, in_fours(count_of(driver)));
    for (int k = 0; k < in_fours(count_of(driver)); k++) {
        const sl_sharpness kind = k < count_of(driver) ? workspace->system->sharpness.at[k] : SL_HUMP;
        peaks->units[k] = kind == SL_HUMP;
        peaks->has_waves |= kind == SL_WAVE;
    }
    peaks->samples = SL_NEW(workspace->arena, sl_double4, PARTS / 4L * count_of(driver));
    peaks->near_ends = SL_NEW(workspace->arena, double, 2L * count_of(driver));
    peaks->x = sl_new_vector(workspace);
    peaks->x4 = SL_NEW(workspace->arena, sl_double4, workspace->layout.total);
}

typedef struct {
    sl_driver *driver;
    double h;
    const double *x;
    bool is_sampled, is_near_end_sampled[2];
} step;

/* The step is not accepted yet, so it has no dense output. The parabola through its ends and the start of the step
 * before stands in; after a restart, the chord. */
SL_VECTORISED_NARROWLY static void place(const step *s, double share) {
    const sl_workspace *workspace = &s->driver->workspace;
    const double *before = workspace->x_old, *from = workspace->x_new, last_h = workspace->h;
    const double bow = last_h == 0 ? 0 : share * (share - 1) * s->h / (s->h + last_h),
                 ratio = last_h == 0 ? 0 : s->h / last_h;
    const double *to = s->x;
    double *restrict x = s->driver->peaks.x;
    for (int i = 0; i < workspace->layout.total; i++) {
        const double rise = to[i] - from[i];
        x[i] = from[i] + share * rise + (bow == 0 ? 0 : bow * (rise - ratio * (from[i] - before[i])));
    }
}

static const double *evaluate(const step *s, double share, double *out) {
    sl_evaluate(&s->driver->workspace, SL_SHARP_ARGUMENTS, s->driver->run.t + share * s->h, s->driver->peaks.x, out);
    return out;
}

static const double *arguments_at(const step *s, double share, double *out) {
    place(s, share);
    return evaluate(s, share, out);
}

/* The samples from `first` on, four at once and with the same bits as one by one. False if the system cannot do that.
 */
SL_VECTORISED_NARROWLY static bool sample_in_lanes(const step *s, int first) {
    const sl_workspace *workspace = &s->driver->workspace;
    const sl_peaks *peaks = &s->driver->peaks;
    const double *before = workspace->x_old, *from = workspace->x_new, last_h = workspace->h;
    if (!workspace->system->methods->evaluate4 || last_h == 0) return false;
    const sl_double4 share = (first + (sl_double4){0, 1, 2, 3}) / (double)PARTS,
                     bow = share * (share - 1) * s->h / (s->h + last_h);
    const double ratio = s->h / last_h;
    sl_double4 time, *restrict x = peaks->x4;
    for (int lane = 0; lane < 4; lane++) time[lane] = sl_model_time(workspace, s->driver->run.t + share[lane] * s->h);
    for (int i = 0; i < workspace->layout.total; i++) {
        const double rise = s->x[i] - from[i];
        x[i] = from[i] + share * rise + bow * (rise - ratio * (from[i] - before[i]));
    }
    const int lanes = first + 4 < PARTS ? 4 : PARTS - first;
    return workspace->system->methods->evaluate4(workspace->instance, SL_SHARP_ARGUMENTS, lanes, &time, x,
                                                 peaks->samples + (long)(first / 4) * count_of(s->driver));
}

static void take_samples(const step *s) {
    const sl_peaks *peaks = &s->driver->peaks;
    const long count = count_of(s->driver);
    for (int first = 1; first < PARTS; first += 4) {
        if (sample_in_lanes(s, first)) continue;
        for (int i = first; i < first + 4 && i < PARTS; i++) {
            const double *arguments = arguments_at(s, (double)i / PARTS, peaks->probe);
            for (int k = 0; k < count; k++) peaks->samples[first / 4 * count + k][i - first] = arguments[k];
        }
    }
}

/* Argument k at the ends of all parts of the step. */
static void sample(step *s, int k, double a[PARTS + 1]) {
    const sl_peaks *peaks = &s->driver->peaks;
    const long count = count_of(s->driver);
    if (!s->is_sampled) take_samples(s);
    s->is_sampled = true;
    a[0] = peaks->start[k];
    for (int i = 1; i < PARTS; i++) a[i] = peaks->samples[(i - 1) / 4 * count + k][(i - 1) % 4];
    a[PARTS] = peaks->end[k];
}

/* Just inside the start or the end of the step. Like the samples, these serve all the arguments. */
static double sample_near_end(step *s, int part, double share, int k) {
    double *arguments = s->driver->peaks.near_ends + (long)(part > 0) * count_of(s->driver);
    if (!s->is_near_end_sampled[part > 0]) arguments_at(s, share, arguments);
    s->is_near_end_sampled[part > 0] = true;
    return arguments[k];
}

/* About the logarithm of the function's size, or of how near it is to its centre. -INFINITY where it has no value. */
static double height(sl_sharpness sharpness, double a) {
    if (isnan(a)) return -INFINITY;
    return sharpness == SL_HUMP ? a : -log(sharpness == SL_RAMP ? ramp_centre + fabs(a) : fabs(a));
}

/* Compares two heights without their logarithms. */
static bool is_higher(sl_sharpness sharpness, double a, double b) {
    if (isnan(b)) return height(sharpness, a) > -INFINITY;
    return sharpness == SL_HUMP ? a > b : fabs(a) < fabs(b);
}

/* Below this height, rounding leaves nothing of the function's change. */
static double floor_of(sl_sharpness sharpness) {
    return sharpness == SL_DIVISOR ? -INFINITY : height(sharpness, sharpness == SL_HUMP ? underflow : ramp_flat);
}

SL_INLINE bool is_resolved(double own_unit, double a, double b, double sag) {
    const double distance = sl_min(fabs(a), fabs(b)), unit = own_unit > 0 ? own_unit : distance;
    return (fabs(b - a) < resolved_change * unit) & (sag < resolved_sag * unit);
}

static bool may_hide_peak(sl_sharpness sharpness, double a, double b, double sag) {
    if (isnan(a) || isnan(b)) return false;
    if (sharpness == SL_HUMP && sl_max(a, b) + fabs(b - a) + 4 * sag < underflow) return false;
    return sharpness != SL_RAMP || sl_min(fabs(a), fabs(b)) >= ramp_centre / 2;
}

typedef struct {
    double share, a;
} point;

/* The best of the samples, and then a search by golden sections between its neighbours. A change of sign is surer than
 * any sample. */
static point climb(step *s, int k, sl_sharpness sharpness) {
    double a[PARTS + 1];
    sample(s, k, a);
    int best = 0;
    bool changes_sign = false;
    for (int i = 1; i <= PARTS && !changes_sign; i++) {
        if (is_higher(sharpness, a[i], a[best])) best = i;
        changes_sign = sharpness != SL_HUMP && a[i] * a[i - 1] < 0;
        if (changes_sign) best = fabs(a[i]) < fabs(a[i - 1]) ? i : i - 1;
    }
    const int left = best > 0 ? best - 1 : 0, right = best < PARTS ? best + 1 : PARTS;
    point low = {(double)left / PARTS, a[left]}, top = {(double)best / PARTS, a[best]},
          high = {(double)right / PARTS, a[right]};
    if ((best == 0 || best == PARTS) && !changes_sign) {
        point inside = {best == 0 ? edge_share : 1 - edge_share, 0};
        inside.a = sample_near_end(s, best, inside.share, k);
        if (!is_higher(sharpness, inside.a, top.a)) return top;
        top = inside;
    }
    while (high.share - low.share > finest_share) {
        const double level = height(sharpness, top.a),
                     drop = level - sl_min(height(sharpness, low.a), height(sharpness, high.a));
        const double nearer = sl_min(top.share - low.share, high.share - top.share);
        if (drop < flat_enough && nearer > well_inside * (high.share - low.share)) break;
        const bool goes_right = high.share - top.share > top.share - low.share;
        point next = {top.share + 0.381966 * ((goes_right ? high : low).share - top.share), 0};
        next.a = arguments_at(s, next.share, s->driver->peaks.probe)[k];
        if (is_higher(sharpness, next.a, top.a)) {
            *(goes_right ? &low : &high) = top;
            top = next;
        } else {
            *(goes_right ? &high : &low) = next;
        }
    }
    return top;
}

/* What the tolerance leaves open of the argument. */
static double blur_at(const step *s, int k, point top) {
    const sl_workspace *workspace = &s->driver->workspace;
    const sl_peaks *peaks = &s->driver->peaks;
    place(s, top.share);
    for (int i = 0; i < workspace->layout.tested; i++) peaks->x[i] += cos(2.4 * i) / workspace->weight[i];
    return fabs(evaluate(s, top.share, peaks->probe)[k] - top.a);
}

/* Few steps come here, so it is kept out of the loop that all of them take. */
__attribute__((noinline)) static double share_for_peak(step *s, int k, sl_sharpness sharpness) {
    const sl_peaks *peaks = &s->driver->peaks;
    const point top = climb(s, k, sharpness);
    if (!(top.share > seen_share && top.share < 1 - seen_share)) return 1;
    const double ends =
        sl_max(floor_of(sharpness), sl_max(height(sharpness, peaks->start[k]), height(sharpness, peaks->end[k])));
    if (!(height(sharpness, top.a) > ends + least_height)) return 1;
    const double blur = blur_at(s, k, top);
    if (sl_max(fabs(peaks->start[k] - top.a), fabs(peaks->end[k] - top.a)) < least_clarity * blur) return 1;
    const bool is_pole =
        sharpness == SL_DIVISOR && fabs(top.a) < pole_clearance * blur && fabs(peaks->start[k]) > pole_clearance * blur;
    return is_pole ? way_to_pole * top.share : top.share;
}

/* How far argument k is expected to be from its chord in the middle of the step, from its slope over the step before.
 */
SL_INLINE double sag_of(const sl_peaks *peaks, int k, double h, double last_h) {
    return fabs(h / (4 * (h + last_h)) * (peaks->end[k] - peaks->start[k] - h * peaks->slopes[k]));
}

__attribute__((noinline)) static double share_for_all(sl_driver *driver, double h, const double *x) {
    sl_peaks *peaks = &driver->peaks;
    step s = {.driver = driver, .h = h, .x = x};
    const double *middle = peaks->knows_slopes ? NULL : arguments_at(&s, 0.5, peaks->middle);
    const sl_sharpness *kinds = driver->workspace.system->sharpness.at;
    double share = 1, turn = 0;
    for (int k = 0; k < count_of(driver); k++) {
        const double a = peaks->start[k], b = peaks->end[k];
        const double sag = middle ? fabs(middle[k] - (a + b) / 2) : sag_of(peaks, k, h, driver->workspace.h);
        if (kinds[k] == SL_WAVE) {
            turn = sl_max(sl_max(fabs(b - a), 2 * sag), turn);
        } else if (!SL_USUALLY(is_resolved(peaks->units[k], a, b, sag))) {
            peaks->changes_sign |= kinds[k] == SL_DIVISOR && a * b < 0;
            if (may_hide_peak(kinds[k], a, b, sag)) share = sl_min(share, share_for_peak(&s, k, kinds[k]));
        }
    }
    if (turn > most_turn) share = sl_min(share, aimed_turn / turn);
    if (share == 1) peaks->longest = turn > 0 ? fabs(h) * aimed_turn / turn : 0;
    return share;
}

/* Most steps resolve every argument. The loops that find that out have no branches, and so use the vector unit. */
SL_VECTORISED_NARROWLY static double find_peak(sl_driver *driver, double h, const double *x) {
    sl_peaks *peaks = &driver->peaks;
    const int count = in_fours(count_of(driver));
    const double last_h = driver->workspace.h, per_time = 1 / h;
    int64_t unresolved = peaks->has_waves || !peaks->knows_slopes;
    if (!unresolved)
        for (int k = 0; k < count; k++)
            unresolved |= !is_resolved(peaks->units[k], peaks->start[k], peaks->end[k], sag_of(peaks, k, h, last_h));
    const double share = unresolved ? share_for_all(driver, h, x) : 1;
    if (share < 1) return share;
    SL_INDEPENDENT
    for (int k = 0; k < count; k++) {
        peaks->slopes[k] = (peaks->end[k] - peaks->start[k]) * per_time;
        peaks->start[k] = peaks->end[k];
    }
    peaks->knows_slopes = true;
    return 1;
}

double sl_find_peak(sl_driver *driver, double h, const double *x) {
    const sl_workspace *workspace = &driver->workspace;
    sl_peaks *peaks = &driver->peaks;
    if (!peaks->knows_start) sl_evaluate(workspace, SL_SHARP_ARGUMENTS, driver->run.t, workspace->x_new, peaks->start);
    peaks->knows_start = true;
    peaks->changes_sign = false;
    sl_evaluate(workspace, SL_SHARP_ARGUMENTS, driver->run.t + h, x, peaks->end);
    return find_peak(driver, h, x);
}
