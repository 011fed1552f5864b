/* The adviser: it tries the steppers on one model, in one case or several, and says which to use and why. It starts
 * from a survey of each case (analysis/survey.h). Its own stages, a file each:
 *
 *     load_cases.c   the cases, and what is said of them together
 *     sensitivity.c  the parameters that move the fastest mode
 *     judge.c        the reference, and the error of a run against it
 *     digits.c       the cheapest setting of each stepper that reaches the digits
 *     frames.c       the same in real time, with
 *       stability.c    the longest stable step,
 *       cost.c         the time and the work of a frame,
 *       switches.c     where the model switches, jumps and sticks,
 *       unsplit.c      and what it costs that a rig's steps take no notice of that
 *     response.c     what a stepper does to one mode
 *     commands.c, words.c, summary.c   the result */
#pragma once
#include "analysis/doubt.h"

typedef struct {
    sl_strings steppers, watched; /* Empty: all of ours, and all values. */
    double digits;
    double frame, deadline; /* Both 0 unless the advice is for real time. */
    const char *cases;      /* The path of their table, or NULL. */
    sl_real_time setting;   /* With a frame above 0, this setting is judged and no other is sought. */
} sl_question;

/* A moment at which the model switches, or an event acts. */
typedef struct {
    double t;
    const sl_root_function *root;
    double slope, curvature; /* The largest jumps in a state's first two derivatives, over its size. */
} sl_crossing;

/* What the reference does between the frames. All is zero unless the model has switches and runs in real time. */
typedef struct {
    SL_LIST(sl_crossing) crossings;
    double *slack;    /* Like the samples: by how much the value jumps so near the frame that either side may show. */
    bool *is_stuck;   /* By time: a switch slides, as when dry friction sticks. */
    double stuck;     /* For so long in all, */
    const char *name; /* and this switch for longest. */
} sl_switching;

/* The model with one row of the table of cases; or as it is, if there is no table. */
typedef struct {
    int number;               /* From 1. */
    sl_experiment experiment; /* Its t_end is brought forward if the reference holds no longer. */
    sl_survey survey;

    sl_solution_pair reference;
    sl_sample_grid grid;  /* The reference's, as far as that holds. */
    const double *size;   /* By column. */
    double least_state;   /* As in the survey, but with every state that the reference has digits of. */
    double *last_samples; /* Of the run that was last judged. */
    bool has_every_frame; /* Among the grid's times. */
    bool was_doubted;
    bool is_confirmed; /* It was in doubt, and runs as fine as the dissenter's have given it again. */
    bool is_cut_short; /* The reference does not hold to the end, */
    enum { SL_PARTS_AS_CHAOS, SL_PARTS_FOR_LACK_OF_TIME, SL_PARTS_OTHERWISE } parting; /* and why. */
    sl_switching switching;
    sl_strings notes, unjudged; /* The names of the values that were not held to the digits. */
} sl_load_case;

/* The work of one frame. */
typedef struct {
    long evaluations, jacobians, factorizations;
    double operations; /* NaN if the model is not formulas alone. */
} sl_frame_work;

/* A stepper, with the runs that were made to find its setting. */
typedef struct {
    SL_LIST(sl_attempt) attempts;
    sl_attempt last; /* The one that counts. */
    bool fits;
    const char *reason; /* Why it does not. */
    sl_attempt cheaper; /* The last setting before that one to fall short. Its `spec` is NULL if there is none. */
    int dissents;       /* So many of its last runs in a row put the reference in doubt (analysis/doubt.h), */
    sl_attempt dissent; /* and this is the first of them. */
    struct {
        bool iterates;
        double margin;              /* The step could be this many times as long and stay stable, up to a limit. */
        double median, rare, worst; /* Seconds for one frame; `rare` is the 99.9th percentile. */
        sl_frame_work work;         /* The most that any takes. */
    } frame;
} sl_tried_stepper;

/* An eigenvalue, and the one that the stepper gives in its place. */
typedef struct {
    double complex exact, stepped;
} sl_mode;

typedef struct {
    sl_arena *arena;
    sl_experiment experiment; /* Its t_end is the earliest of the cases'. */
    double asked_end;
    sl_question question;
    const char *model; /* Its name as the user gave it. */
    sl_error outcome;  /* Why the model cannot be advised on. */

    SL_LIST(sl_load_case) cases;
    const sl_load_case *shown; /* The stiffest; or the one that cannot be advised on. */
    SL_LIST(sl_sensitivity) sensitivities;
    double least_state, reference_error; /* The least and the largest of the cases'. */

    SL_LIST(sl_tried_stepper) candidates;   /* Those that fit come first, the cheapest at their head. */
    const sl_tried_stepper *best;           /* NULL if none fits. */
    sl_strings arguments, export_arguments; /* For `stifflab run MODEL` and `stifflab export MODEL`. */
    const char *costly_switch;
    const sl_chatter *chatter;
    double mode_step;
    SL_LIST(sl_mode) modes;
    sl_strings findings; /* Paragraphs on those two. */
    sl_strings notes, unjudged;
} sl_adviser;

/* The work behind a result of sl_advise. */
const sl_adviser *sl_adviser_of(const sl_advice *advice);

/* As sl_advise, but the options may also name the steppers in `more`, a list that ends with NULL. */
sl_advice *sl_advise_among(const sl_system *system, double t_end, const sl_advice_options *options,
                           const sl_stepper *const *more, sl_error *error);

/* As sl_advise for the options' one stepper, but it only judges this setting. The run is the first candidate's last. */
sl_advice *sl_judge_setting(const sl_system *system, double t_end, const sl_advice_options *options,
                            const sl_real_time *setting, sl_error *error);

/* ---- For the stages ---- */

#define SL_NOTE(adviser, ...) SL_PUSH((adviser)->arena, (adviser)->notes, sl_format((adviser)->arena, __VA_ARGS__))

#define SL_LARGEST_MARGIN 100.0

/* The search for settings ends at this share of the budget, which leaves a little for the modes. */
#define SL_SEARCH_SHARE 0.97

/* A stepper gets its share of the time that is left as if at most so many remained, since most need little of it. */
enum { SL_SHARING_STEPPERS = 4 };

/* A stepper's ladder ends once so many runs in a row have put the reference in doubt. */
enum { SL_ENOUGH_DISSENTS = 2 };

enum { SL_MOST_FRAMES = 5000000 }; /* Each is timed, and its time is kept. */

enum { SL_USUAL_FRAME_DIGITS = 2 }; /* A rig's sensors give about 1%. */

void sl_find_sensitivities(sl_adviser *adviser);
void sl_try_for_digits(sl_adviser *adviser);
void sl_try_for_frames(sl_adviser *adviser);
void sl_list_arguments(sl_adviser *adviser);
const char *sl_advice_text(const sl_adviser *adviser);
sl_advice sl_summarise_advice(const sl_adviser *adviser);

/* load_cases.c. The first throws for a bad table. The second gathers their notes, and what they leave unjudged. */
void sl_read_load_cases(sl_adviser *adviser);
void sl_gather_notes(sl_adviser *adviser);
void sl_add_unjudged(sl_adviser *adviser, const char *name);

/* "case 2 (V=20)"; and " in " with that, or "" if there is no table. */
const char *sl_case_text(const sl_adviser *adviser, const sl_load_case *k);
const char *sl_in_case(const sl_adviser *adviser, const sl_load_case *k);

static inline sl_load_case *sl_worst_case(const sl_adviser *a, const sl_attempt *run) {
    return &a->cases.at[run->worst_case];
}

/* The case that rules out the next cheaper setting; or else the one with the largest error, or that fails. */
static inline const sl_load_case *sl_limiting_case(const sl_adviser *a, const sl_tried_stepper *c) {
    return sl_worst_case(a, c->fits && c->cheaper.spec ? &c->cheaper : &c->last);
}

/* judge.c. This sets `outcome` if there is no reference. `dissent` is NULL, or the run that has put the case's present
 * reference in doubt. */
void sl_choose_reference(sl_adviser *adviser, sl_load_case *k, const sl_attempt *dissent);

/* Makes the stepper's last attempt in every case, up to the first in which it fails. Fills in its error, and adds it to
 * its attempts. */
void sl_judge(const sl_adviser *adviser, sl_solver *solver, sl_tried_stepper *c, double deadline);

/* How far the i-th of a run's samples is from the reference, as a share of its size; 0 if it is not judged at all. */
double sl_sample_error(const sl_load_case *k, const double *samples, long i);
const char *sl_column_name(const sl_load_case *k, long column);

/* True if the value may chatter while a switch slides, and is not held to the digits then. */
bool sl_may_chatter(const sl_adviser *adviser, const sl_load_case *k, long column);

/* The first of the candidates that puts a reference in doubt, or NULL. */
const sl_tried_stepper *sl_dissenter(const sl_adviser *adviser);

/* What a setting must stay within to be advised; and without that safety, whether an error is within the digits. */
double sl_allowed_error(const sl_adviser *adviser);
static inline bool sl_has_digits(const sl_adviser *a, double error) {
    return error + a->reference_error <= pow(10, -a->question.digits);
}

/* stability.c: from `t` on in some case, no step longer than `h` is stable. Each limit is below the one before it. */
typedef struct {
    double h, t;
    int load_case;
} sl_step_limit;
typedef SL_LIST(sl_step_limit) sl_step_limits;

sl_step_limits sl_find_step_limits(const sl_adviser *adviser, const char *spec);

/* cost.c. The seconds of a frame near the start; whether the iterations change its work; and the figures of `frame`. */
double sl_probe_frames(const sl_adviser *adviser, sl_solver *solver, const sl_attempt *attempt);
bool sl_iterates(const sl_adviser *adviser, const char *spec);
void sl_measure_frames(const sl_adviser *adviser, sl_solver *solver, sl_tried_stepper *c, double deadline);

/* switches.c */
void sl_trace_switches(const sl_adviser *adviser, sl_load_case *k);

/* unsplit.c. The error of the same steps in the run's worst case, if they are split at switches and follow the inputs.
 */
double sl_error_when_split(const sl_adviser *adviser, const sl_attempt *run);
void sl_explain_unsplit_steps(sl_adviser *adviser);

/* response.c: the factor that one step of length 1 gives the mode with the eigenvalue z. */
double complex sl_response(sl_arena *arena, const char *spec, const sl_stepper *const *more, bool is_mechanical,
                           double complex z);
double complex sl_model_response(const sl_adviser *adviser, const char *spec, double complex z);
void sl_find_mode_errors(sl_adviser *adviser);
const char *sl_fixed_step_spec(const sl_attempt *attempt);

/* The damping ratio that the stepper adds to a mode; and the relative error of its frequency, or NaN if it has none. */
static inline double sl_added_damping(const sl_mode *m) {
    return (creal(m->exact) - creal(m->stepped)) / cabs(m->exact);
}
static inline double sl_frequency_error(const sl_mode *m) {
    return cimag(m->exact) > 0 ? cimag(m->stepped) / cimag(m->exact) - 1 : NAN;
}

/* words.c: "h = 0.01", "rtol = 1e-06" or "4 substeps of 2 iterations"; and what was wrong with that run. */
const char *sl_setting_text(sl_arena *arena, const sl_attempt *attempt);
const char *sl_shortfall_text(const sl_adviser *adviser, const sl_attempt *run);

static inline double sl_cost_of(const sl_tried_stepper *c) {
    return c->last.real_time.frame > 0 ? c->frame.median : c->last.seconds;
}
