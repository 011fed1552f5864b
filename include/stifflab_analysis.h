/* stifflab: questions about a model. docs/library-analysis.md is the guide.
 *
 * A call that returns a result gives NULL on failure. Free a result with its own function, before its system. A list
 * of pointers ends with NULL. Later versions may add fields at the end of any struct but sl_complex. */
#ifndef STIFFLAB_ANALYSIS_H
#define STIFFLAB_ANALYSIS_H

#include "stifflab.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- A reference: a solution that two different methods agree on ---- */

typedef struct {
    size_t size;                  /* sizeof(sl_reference_options) */
    double budget;                /* About how many seconds the search may take. 0: 10. */
    int (*interrupt)(void *user); /* A result other than 0 ends the call with SL_INTERRUPTED. It may be NULL. */
    void *user;
} sl_reference_options;

typedef struct {
    /* sl_system_value_count numbers for each time. After an event has stopped the run, its last values stand for all
     * later times. The rows after holds_until are NaN. */
    const double *samples;

    /* The largest magnitude of each value in those rows. It is 0 for a value that is zero but for rounding, and NaN for
     * an output on which no two methods agree. `error` covers neither. */
    const double *sizes;

    double error;       /* The worst difference between the two methods, over the value's size. */
    double holds_until; /* The last of the times up to which they agree to a digit more than was wanted. */
} sl_reference;

/* The times lead away from the system's start. At most 12 digits can be wanted. `options` may be NULL. */
sl_reference *sl_find_reference(const sl_system *system, const double *times, int count, double digits,
                                const sl_reference_options *options, sl_error *error);
void sl_reference_free(sl_reference *reference);

/* ---- A checked run: a run that is compared with another method's, and made again until they agree ---- */

typedef struct {
    size_t size;   /* sizeof(sl_check_options) */
    double digits; /* Of each value's largest size along the run; at most 12. 0: 4. */

    /* NULL: the rows, the frames and the solver's observer see the delivered run alone, which costs one more run.
     * Otherwise they see every run, and this is called after each with the run's `user`. If `is_best` is other than 0,
     * that run takes the place of the earlier ones; if not, it is to be forgotten. */
    void (*after_run)(int is_best, void *user);

    /* Further times at which the answer is to be checked, if the caller takes values between the rows. They lead from
     * the start towards the end. */
    const double *times;
    int time_count;
} sl_check_options;

typedef struct {
    size_t size;         /* sizeof(sl_accuracy), which the caller sets. */
    double error;        /* The estimated worst error at the times up to holds_until, over each value's largest size. */
    double holds_until;  /* Both are NaN if no check could be made. */
    int is_reached;      /* Other than 0: every value has the digits, to the end. */
    int runs;            /* Of the solver's own stepper. */
    const char *checker; /* The stepper that it was compared with, or NULL. */
    char shortfall[1020]; /* In words, what was not reached and why; or empty. */
} sl_accuracy;

/* As sl_solver_run, whose status it returns, for a solver that adapts its steps. The search starts from the solver's
 * tolerances, and leaves it with the settings of the delivered run, at that run's end. An interrupt leaves it at the
 * end of the best run so far. The counts are then the delivered run's, but SL_RUN_SECONDS and SL_COMPILE_SECONDS cover
 * all the runs of both methods. `check` may be NULL. */
sl_status sl_solver_run_checked(sl_solver *solver, const sl_run_options *options, const sl_check_options *check,
                                sl_accuracy *accuracy, sl_error *error);

/* ---- The right-hand side ---- */

/* Each of the points is a time and then a state. Writes the rates of the states at each, with the solver's present
 * parameters, and leaves its run as it is. SL_INVALID unless the system is y' = f(t, y), with no algebraic unknowns,
 * constraints or delays. */
sl_status sl_solver_rates(sl_solver *solver, const double *points, int count, double *rates);

/* ---- The spectrum: the eigenvalues of sl_solver_jacobian ---- */

typedef struct {
    double real, imaginary;
} sl_complex;

typedef struct {
    const sl_complex *values; /* The largest first. The upper one of a conjugate pair stands just before the lower. */
    int count;
    int is_estimate; /* Other than 0: the system is large, and these only approach its outermost eigenvalues. */
} sl_spectrum;

/* Where the solver is. It fails if the model has no Jacobian there. */
sl_spectrum *sl_solver_spectrum(sl_solver *solver, sl_error *error);
void sl_spectrum_free(sl_spectrum *spectrum);

/* ---- What a deck's Linear analysis gives:  x' = A x + B u,  y = C x + D u ---- */

typedef struct {
    double t;
    int state_count, input_count, output_count;
    const char *const *states; /* They are independent: no constraint ties them. */
    const char *const *inputs, *const *outputs;
    const double *a, *b, *c, *d; /* Row by row. */
    const sl_spectrum *spectrum; /* Of A. */
} sl_linearisation;

/* How many Linear analyses the solver has reached since its start; and the result of one of them, counted from 0. */
int sl_solver_linearisation_count(const sl_solver *solver);
sl_linearisation *sl_solver_linearisation(sl_solver *solver, int index, sl_error *error);
void sl_linearisation_free(sl_linearisation *linearisation);

/* ---- Inspection: what `stifflab inspect` shows. Each `kind` is one of the fixed words of its JSON. ---- */

typedef struct {
    const char *name;
    const char *kind; /* "coordinate", "velocity", "first-order" or "algebraic" */
    double start;
} sl_unknown_info;

/* An entry of a matrix that is not listed is 0. */
typedef struct {
    const char *kind;         /* "parameters", "M", "f", "constraints", "rates", "residuals", "jacobian" or "where" */
    const char *row, *column; /* The column may be NULL. */
    const char *text;
} sl_formula_info;

/* A place where the stepper starts afresh. */
typedef struct {
    const char *name;
    const char *kind; /* "event", "jump", "kink", "steps or knots" or "delay" */
    int reads_states; /* 0: it depends on time alone. */
} sl_switch_info;

typedef struct {
    const char *name, *method;
    int knots;
    int wiggles;  /* How often its curvature changes sign from one knot to the next. */
    int is_rough; /* Other than 0: that is so often that its data look like noise. */
} sl_table_info;

/* An equation that was differentiated to reduce the index. */
typedef struct {
    const char *name, *place;
    int times;
} sl_derivative_info;

/* It is of the first analysis that is not static. */
typedef struct {
    sl_error outcome; /* Not SL_OK if a run cannot start. Then `freedoms` means nothing, and the spectrum is empty. */
    double t;         /* The start time. */
    int coordinates, velocities, first_order_states, algebraic_unknowns, freedoms;
    int constraints, active, redundant; /* Equations; those that are on; and the redundant ones among those. */
    int particles, springs;             /* Of a system that is a spring network alone. */
    int gates, loop_gates;
    int rigid_bodies;
    sl_formulation formulation; /* The one that was taken for those. */
    const sl_unknown_info *const *unknowns;
    const sl_formula_info *const *formulas; /* Empty if the model has none, or is too large. */
    const sl_switch_info *const *switches;
    const sl_table_info *const *tables;
    const sl_spectrum *spectrum;
    const char *const *warnings;
    const sl_derivative_info *const *differentiated; /* Empty unless the index is above 1. */
} sl_inspection;

/* For the formulas, a model's file is read once more. */
sl_inspection *sl_inspect(const sl_system *system, sl_error *error);
void sl_inspection_free(sl_inspection *inspection);

/* ---- Advice: which stepper to use, and why. docs/advise.md explains the figures. ---- */

typedef struct {
    size_t size;                  /* sizeof(sl_advice_options) */
    double digits;                /* Of each watched value's largest size; at most 12. 0: 4, or 2 with frames. */
    double budget;                /* About how many seconds it may take. 0: 10 for each case, or 15 with frames. */
    double frame;                 /* Above 0: the advice is for real time, in frames of this length. */
    double deadline;              /* The seconds that a frame may take. 0: its length. */
    const char *const *watched;   /* The names of the values to judge. NULL: all. */
    const char *const *steppers;  /* Those to try, as for sl_solver_new. NULL: the library's own. */
    int (*interrupt)(void *user); /* A result other than 0 ends the call with SL_INTERRUPTED. It may be NULL. */
    void *user;
    const char *cases; /* NULL, or the path of a table as sl_cases_open takes it. The advice holds for every row. */
} sl_advice_options;

/* The size of the limiting eigenvalue goes with the parameter to the power `exponent`. */
typedef struct {
    const char *name;
    double value, exponent;
} sl_sensitivity;

/* The fastest mode that does not grow, at the time when it is fastest. It limits the step of an explicit method. */
typedef struct {
    const char *state; /* The one that takes the largest part in it. */
    double t;
    sl_complex eigenvalue;
    int oscillates, is_estimate;
    const sl_sensitivity *const *sensitivities; /* The strongest first. */
} sl_limiting_mode;

typedef struct {
    const char *stepper;
    int fits;              /* 0: no setting was seen to do, and the numbers below mean nothing. */
    const char *reason;    /* Why not, or a reservation; else NULL. */
    double h, rtol, atol;  /* Either h or both tolerances are 0. */
    double error, seconds; /* With several cases, the worst error; and the seconds and steps of all together. */
    long steps;
    int substeps;  /* In a frame. From here to `operations`, all is 0 unless the advice is for real time. */
    double margin; /* The step could be this many times as long and stay stable, up to 100. */
    double median_frame, p999_frame, worst_frame; /* In seconds. */
    int iterations;                               /* Of Newton's method; 0 if nothing iterates. */
    long evaluations, jacobians, factorizations;  /* The most that a frame takes; */
    double operations;                            /* this is NaN unless the model is formulas alone. */
    int limiting_case; /* The row, from 1, that rules out a cheaper setting, or any; 0 without a table of cases. */
} sl_candidate;

/* One row of the table of cases. */
typedef struct {
    const sl_setting *const *settings;
    int is_stiff;
    double holds_until;
    double error; /* Of the best stepper; NaN if none fits. */
} sl_advised_case;

/* In real time, a switch flips from step to step where the model sticks on it, as dry friction does. */
typedef struct {
    const char *name;
    int load_case;           /* The row, from 1, in which it is worst; 0 without a table. */
    double stuck;            /* For so long the model sticks, */
    long flips;              /* and so often a switch changes its side meanwhile under the best stepper. */
    const char *value;       /* The one that is furthest off then, */
    double amplitude, error; /* and by how much: in its own unit, and as a share of its size. */
} sl_chatter;

/* What the best stepper does to one mode. */
typedef struct {
    sl_complex eigenvalue, stepped; /* The second takes the place of the first. */
    double added_damping;           /* As a damping ratio. */
    double frequency_error;         /* Relative; NaN if the mode does not oscillate. */
} sl_mode_error;

typedef struct {
    sl_error outcome; /* Not SL_OK if the model cannot be solved or has no reference. There are no candidates then. */
    const char *text; /* All of it in plain words. */
    double digits;
    double holds_until; /* The end of the span that the advice is for; NaN if there is none. */
    int is_stiff;
    double stiff_from, stiff_until;   /* NaN unless it is. */
    const sl_limiting_mode *limiting; /* NULL if nothing decays or oscillates. */
    const sl_candidate *best;         /* NULL if none fits. */
    const sl_candidate *const *candidates;
    const sl_mode_error *const *modes;
    const char *const *arguments; /* What `stifflab run MODEL` needs to follow the advice. */
    const char *const *unjudged;  /* The values that were not held to the digits. */
    const char *const *notes;
    const sl_advised_case *const *cases; /* Empty without a table. Stiffness and modes above are the stiffest case's. */
    const char *const *export_arguments; /* For `stifflab export MODEL`; empty unless the advice can be exported. */
    const char *costly_switch;           /* NULL, or the switch or event whose falling between steps costs accuracy. */
    const sl_chatter *chatter;           /* NULL if there is none. */
} sl_advice;

/* Tries the steppers from the system's start to t_end. `options` may be NULL. */
sl_advice *sl_advise(const sl_system *system, double t_end, const sl_advice_options *options, sl_error *error);
void sl_advice_free(sl_advice *advice);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
