/* The workspace is all that a stepper sees: the system, the tolerances, the counters and its own working data.
 * A stepper's times count from the last restart, so a huge start time costs no digits. */
#pragma once
#include "integrators/services.h"
#include "integrators/system.h"
#include "integrators/vector.h"

enum { SL_MOST_KEYS = 6 };

/* Where neither the caller nor the model gives tolerances. */
#define SL_USUAL_RTOL 1e-6
#define SL_USUAL_ATOL 1e-9

/* Why the last attempt failed; the driver turns it into a message. `index` is a row of F or an entry of x, or -1. */
typedef struct {
    sl_cause cause;
    int index;
} sl_failure;

/* A piece of memory that holds no pointers. */
typedef struct {
    void *at;
    size_t size;
} sl_region;

typedef SL_LIST(sl_region) sl_regions;
typedef SL_LIST(sl_lu *) sl_matrices;
typedef SL_LIST(const sl_lu_plan *) sl_plans;

/* The fields of a struct that stand before the named one. */
#define SL_FIELDS_UP_TO(object, field) ((sl_region){&(object), offsetof(__typeof__(object), field)})

typedef struct sl_workspace {
    /* For steppers to read */
    const sl_system *system;
    sl_arena *arena;
    sl_layout layout;
    int n;                       /* The unknowns in this stepper's form of F. */
    double option[SL_MOST_KEYS]; /* The values of the stepper's keys; a choice is its number in the list. */
    double equal_step; /* In real time, the length of every step; else 0. Matrices then have no sparse solver. */
    int iterations;    /* In real time, after the start: Newton's method takes just so many. Else 0. */
    bool adaptive;
    bool may_leap;     /* Nobody will look inside a step, so another library may go on to `end` in one call. */
    int threads;       /* The most that a step may use. */
    bool is_scaled;    /* No atol is given, and scale.h finds them. `atol` is then only a rough scale. */
    double rtol, atol; /* atol is the least of `atols`. */
    double *atols;     /* By unknown. */
    double *weight;    /* 1 / (atol + rtol |x|) at the start of the step. */
    int rejections;    /* How often this step has been tried in vain. */
    bool moved;        /* x is not what the stepper last returned: there was a restart, a projection or a clip. */
    double t_old, h;   /* The last accepted step, */
    double *x_old;     /* from here */
    double *x_new;     /* to here. */

    /* For steppers to write */
    void *data;
    double *error;   /* An adaptive step's estimate of its error. */
    int error_order; /* That estimate grows like h^(error_order + 1). */
    sl_counters counters;
    sl_failure failure;

    /* For the views and the driver */
    void *instance;
    double *parameters;
    double good_step;              /* See sl_next_step_factor. */
    double origin, end, direction; /* The model's time is origin + t, and never beyond `end`. */
    sl_signs signs;
    bool keeps_non_negative;
    sl_function rates, jacobian;
    double *work[5], *held_modes;
    int freed; /* The calls of sl_free_switches that are still open. */
    struct {
        double *x, *rates;
    } edge;
    struct sl_colouring *colourings[SL_FUNCTION_COUNT]; /* By Jacobian, for differences; see differences.h. */
    struct sl_block *algebraic_block, *constraint_block;
    struct sl_past *past;            /* NULL without delays. */
    struct sl_constraint_rows *rows; /* NULL without constraints. */
    bool *dropped;                   /* By constraint; see constraints/rows.h. */
    int dropped_count;
    int sliding_count;    /* The switches that slide at the moment. */
    sl_plans written;     /* The matrices that specialised code writes out. */
    sl_regions memory;    /* What lasts from step to step, */
    sl_matrices matrices; /* with the factors of these. */
    long number_count;    /* The size of that memory and of all working space, in numbers. */
    sl_strings *warnings;
    const void *definition; /* That of the stepper. */
} sl_workspace;

/* `warnings` must be set, and `equal_step` may be. */
void sl_workspace_open(sl_workspace *workspace, const sl_system *system, sl_arena *arena, bool stabilised);

/* Chooses between the stabilised form of F and the index-1 form. */
void sl_take_form(sl_workspace *workspace, bool stabilised);

/* A workspace for looking at a system as it starts, with no solver. Its times count from the start. */
void sl_workspace_open_at_start(sl_workspace *workspace, const sl_system *system, sl_arena *arena);

/* For set-up only: a zeroed vector as long as x; so many zeroed numbers, or fours of them; and a matrix whose work is
 * counted. A copy of a solver takes these over. */
double *sl_new_vector(sl_workspace *workspace);
double *sl_new_numbers(sl_workspace *workspace, long count);
sl_double4 *sl_new_lanes(sl_workspace *workspace, long count);
sl_lu *sl_new_matrix(sl_workspace *workspace, int n, const sl_entries *entries);

/* Numbers that carry nothing from step to step. */
double *sl_new_scratch(sl_workspace *workspace, long count);

/* A stepper names whatever else it carries from step to step: a variable, or the numbers at the head of a struct. */
void sl_remember(sl_workspace *workspace, sl_region region);
#define SL_REMEMBER(workspace, variable) sl_remember(workspace, (sl_region){&(variable), sizeof(variable)})
#define SL_REMEMBER_UP_TO(workspace, object, field) sl_remember(workspace, SL_FIELDS_UP_TO(object, field))

/* Between two that were opened alike. It may throw. */
void sl_copy_workspace(sl_workspace *to, const sl_workspace *from);

/* For the caller to read. One for which there is no memory is lost. */
void sl_warn(sl_workspace *workspace, const char *format, ...) SL_PRINTF(2, 3);

/* The sizes, for loops inside a step: specialised code has constants here. */
static inline int sl_unknowns(const sl_workspace *workspace) { return SL_KNOWN(SL_UNKNOWNS, workspace->n); }
static inline int sl_differentials(const sl_workspace *workspace) {
    return SL_KNOWN(SL_DIFFERENTIALS, workspace->layout.w);
}
static inline int sl_tested(const sl_workspace *workspace) { return SL_KNOWN(SL_TESTED, workspace->layout.tested); }
static inline int sl_total(const sl_workspace *workspace) { return SL_KNOWN(SL_TOTAL, workspace->layout.total); }
static inline int sl_jacobian_size(const sl_workspace *workspace) {
    return SL_KNOWN(SL_ENTRIES, workspace->system->shape[workspace->jacobian].count);
}
static inline bool sl_is_constrained(const sl_workspace *workspace) {
    return SL_KNOWN(SL_CONSTRAINED, workspace->rows != NULL);
}
static inline bool sl_is_tied(const sl_workspace *workspace) {
    return SL_KNOWN(SL_TIED, workspace->system->ties.count > 0);
}
static inline bool sl_is_autonomous(const sl_workspace *workspace) {
    return SL_KNOWN(SL_AUTONOMOUS, workspace->system->is_autonomous);
}

static inline sl_status sl_fail(sl_workspace *workspace, sl_cause cause, int index) {
    workspace->failure = (sl_failure){cause, index};
    return SL_FAILED;
}

void sl_silence_dropped_rows(const sl_workspace *workspace, sl_function function, const double *x, double *out);

static inline double sl_model_time(const sl_workspace *workspace, double t) {
    const double asked = workspace->origin + t;
    return workspace->direction * (asked - workspace->end) > 0 ? workspace->end : asked;
}

/* Any function of the system, unchecked. */
SL_INLINE void sl_evaluate(const sl_workspace *workspace, sl_function function, double t, const double *x,
                           double *out) {
    const double time = sl_model_time(workspace, t);
    if (!SL_KNOWN(sl_written_model(function, time, x, workspace->parameters, out), false))
        workspace->system->methods->evaluate(workspace->instance, function, time, x, out);
    if (sl_is_constrained(workspace) && workspace->dropped_count > 0)
        sl_silence_dropped_rows(workspace, function, x, out);
}

/* Lets every switch follow its function, and holds them again as they were. */
void sl_free_switches(sl_workspace *workspace);
void sl_hold_switches(sl_workspace *workspace);

/* Real time has no time for differences, and takes zero for a derivative that is infinite or 0/0. */
static inline sl_status sl_drop_not_finite(int count, double *derivatives) {
    for (int k = 0; k < count; k++)
        if (!isfinite(derivatives[k])) derivatives[k] = 0;
    return SL_OK;
}

/* What the functions below do about a result that is missing or not finite. */
sl_status sl_rates_beyond_edge(sl_workspace *workspace, sl_function rates, double t, const double *x, double *out);
sl_status sl_mend_jacobian(sl_workspace *workspace, sl_function jacobian, double t, const double *x, double *out);
sl_status sl_time_differences(sl_workspace *workspace, double t, double h, const double *x, double *out);

/* F: SL_RATES or SL_STABILISED_RATES. Fails outside the model's domain. */
SL_INLINE sl_status sl_rates_of(sl_workspace *workspace, sl_function rates, double t, const double *x, double *out) {
    workspace->counters.of[SL_RHS]++;
    sl_evaluate(workspace, rates, t, x, out);
    const int n =
        SL_KNOWN(rates == SL_OWN_RATES, false) ? sl_unknowns(workspace) : workspace->system->shape[rates].count;
    if (SL_USUALLY(sl_all_finite(n, out))) return SL_OK;
    sl_copy(n, workspace->edge.x, x); /* See SL_SCRATCH. */
    sl_copy(n, workspace->edge.rates, out);
    const sl_status status = sl_rates_beyond_edge(workspace, rates, t, workspace->edge.x, workspace->edge.rates);
    sl_copy(n, out, workspace->edge.rates);
    return status;
}

SL_INLINE sl_status sl_rates(sl_workspace *workspace, double t, const double *x, double *out) {
    return sl_rates_of(workspace, SL_KNOWN(SL_OWN_RATES, workspace->rates), t, x, out);
}

/* SL_RATES at the points in the first `count` lanes, one after the other; and at once, if the system can. */
sl_status sl_rates_lane_by_lane(sl_workspace *workspace, int count, const sl_double4 *t, const sl_double4 *x,
                                sl_double4 *out);

SL_INLINE sl_status sl_rates4(sl_workspace *workspace, int count, const sl_double4 *t, const sl_double4 *x,
                              sl_double4 *out) {
    const sl_system_methods *methods = workspace->system->methods;
    sl_double4 time = workspace->origin + *t;
    if (!SL_USUALLY(workspace->direction * (time[count - 1] - workspace->end) <= 0)) /* The last is the latest. */
        for (int k = 0; k < count; k++) time[k] = sl_model_time(workspace, (*t)[k]);
    if (workspace->dropped_count == 0 &&
        (SL_KNOWN(sl_written_rates4(&time, x, workspace->parameters, out), false) ||
         (methods->evaluate4 && methods->evaluate4(workspace->instance, SL_RATES, count, &time, x, out)))) {
        sl_double4 sums = {-0.0, -0.0, -0.0, -0.0}; /* Adding to -0.0 costs no operation. */
        for (int i = 0; i < sl_unknowns(workspace); i++) sums += out[i];
        double sum = -0.0;
        for (int k = 0; k < count; k++) sum += sums[k];
        if (SL_USUALLY(isfinite(sum))) {
            workspace->counters.of[SL_RHS] += count;
            return SL_OK;
        }
    }
    return sl_rates_lane_by_lane(workspace, count, t, x, out);
}

/* A system that is linear in its algebraic unknowns knows their Jacobian, even if it lacks the rest. */
static inline bool sl_lacks(const sl_system *system, sl_function jacobian) {
    return system->lacks_jacobian && !(jacobian == SL_ALGEBRAIC_JACOBIAN && system->algebraically_linear);
}

/* The entries of one of the three Jacobians. Differences stand in for any that are missing, infinite or 0/0. */
SL_INLINE sl_status sl_jacobian(sl_workspace *workspace, sl_function jacobian, double t, const double *x, double *out) {
    const int count = SL_KNOWN(jacobian == SL_OWN_JACOBIAN, false) ? sl_jacobian_size(workspace)
                                                                   : workspace->system->shape[jacobian].count;
    workspace->counters.of[SL_JACOBIANS]++;
    if (sl_lacks(workspace->system, jacobian)) return sl_mend_jacobian(workspace, jacobian, t, x, out);
    sl_evaluate(workspace, jacobian, t, x, out);
    return sl_all_finite(count, out) ? SL_OK : sl_mend_jacobian(workspace, jacobian, t, x, out);
}

/* dF/dt of the index-1 form, for a step of h. */
static inline sl_status sl_time_rates(sl_workspace *workspace, double t, double h, const double *x, double *out) {
    if (workspace->system->lacks_time_rates) return sl_time_differences(workspace, t, h, x, out);
    sl_evaluate(workspace, SL_TIME_RATES, t, x, out);
    return sl_all_finite(workspace->layout.mu, out) ? SL_OK : sl_time_differences(workspace, t, h, x, out);
}

/* A Jacobian as it is at the start, to plan an LU with. It has ones where it is not known without running user code. */
void sl_sample_jacobian(const sl_workspace *workspace, sl_function jacobian, double *out);

/* Plans a stepper's LU, whose values must hold a typical matrix. Specialised code writes it out if it is small. */
void sl_plan_matrix(sl_workspace *workspace, sl_lu *lu, const sl_entries *entries);

/* Factors, and records the failure if that fails. Column j belongs to the unknown first + j; -1 if to none. */
SL_INLINE sl_status sl_factor_of_order(int n, sl_workspace *workspace, sl_lu *lu, int first) {
    const sl_status status = sl_lu_factor_of_order(n, lu);
    return status == SL_FAILED ? sl_fail(workspace, SL_CAUSE_SINGULAR, first < 0 ? -1 : first + lu->singular_column)
                               : status;
}

static inline sl_status sl_factor(sl_workspace *workspace, sl_lu *lu, int first) {
    return sl_factor_of_order(lu->n, workspace, lu, first);
}

/* The root mean square of the tested entries, in units of the tolerance. Four sums do not wait for each other. */
SL_INLINE double sl_norm(const sl_workspace *workspace, const double *vector) {
    const int n = sl_tested(workspace), in_fours = n / 4 * 4;
    const double *weight = workspace->weight;
    double sum[4] = {-0.0, -0.0, -0.0, -0.0};
    SL_ROLLED
    for (int i = 0; i < in_fours; i += 4)
        for (int k = 0; k < 4; k++) sum[k] += (vector[i + k] * weight[i + k]) * (vector[i + k] * weight[i + k]);
    double total = (sum[0] + sum[2]) + (sum[1] + sum[3]);
    for (int i = in_fours; i < n; i++) total += (vector[i] * weight[i]) * (vector[i] * weight[i]);
    return sqrt(total * (1.0 / n));
}

/* The entry that counts most in sl_norm. */
SL_INLINE int sl_worst_entry(const sl_workspace *workspace, const double *vector) {
    int worst = 0;
    double largest = 0;
    for (int i = 0; i < sl_tested(workspace); i++) {
        const double size = fabs(vector[i]) * workspace->weight[i];
        if (size > largest) worst = i;
        largest = sl_max(size, largest);
    }
    return worst;
}
