#include "analysis/advise/advise.h"

#include "analysis/result.h"
#include "support/clock.h"
#include <stdlib.h>

static const double frames_budget_ratio = 1.5; /* Every frame is judged, and more is measured. */

typedef struct {
    const sl_system *system;
    double t_end;
    const sl_advice_options *options;
    const sl_stepper *const *more;
    const sl_real_time *setting;
} request;

typedef struct {
    sl_advice advice;
    sl_adviser adviser;
} result;

static void take_options(sl_adviser *a, const request *r) {
    const sl_advice_options *o = r->options;
    SL_CHECK_SIZE(a->arena, o, sl_advice_options);
    a->experiment = sl_begin_experiment(a->arena, r->system, r->t_end, o->budget);
    a->experiment.interrupt = o->interrupt;
    a->experiment.user = o->user;
    SL_LIST(const sl_stepper *) more = {0};
    for (int i = 0; r->more && r->more[i]; i++) SL_PUSH(a->arena, more, r->more[i]);
    SL_PUSH(a->arena, more, NULL);
    a->experiment.more = more.at;
    a->model = r->system->presentation.origin.model ? r->system->presentation.origin.model : r->system->name;
    a->question = (sl_question){.steppers = sl_take_strings(a->arena, o->steppers),
                                .watched = sl_take_strings(a->arena, o->watched),
                                .digits = o->digits != 0 ? o->digits
                                          : o->frame > 0 ? SL_USUAL_FRAME_DIGITS
                                                         : SL_USUAL_DIGITS,
                                .frame = o->frame,
                                .deadline = o->deadline != 0 ? o->deadline : o->frame,
                                .cases = o->cases ? sl_format(a->arena, "%s", o->cases) : NULL};
    if (r->setting) a->question.setting = *r->setting;
    a->asked_end = r->t_end;
}

static void check_numbers(const sl_adviser *a) {
    const sl_question *q = &a->question;
    const double span = a->experiment.t_end - a->experiment.t0;
    sl_check_digits(a->arena, q->digits);
    if (!(span > 0 && isfinite(span))) sl_throw(a->arena, SL_INVALID, "%s needs an end time after its start", a->model);
    if (!(q->frame >= 0 && isfinite(q->frame) && q->deadline >= 0))
        sl_throw(a->arena, SL_INVALID, "the length of a frame and its deadline must be above 0");
    if (q->deadline > 0 && q->frame == 0) sl_throw(a->arena, SL_INVALID, "a deadline needs the length of a frame");
    if (q->frame > 0 && span / q->frame > SL_MOST_FRAMES)
        sl_throw(a->arena, SL_INVALID, "%s would take %.2g frames of %g; give an earlier end time", a->model,
                 span / q->frame, q->frame);
    if (q->frame > span)
        sl_throw(a->arena, SL_INVALID, "a frame of %g is longer than the whole run of %s; give a later end time",
                 q->frame, a->model);
}

static void check_names(const sl_adviser *a) {
    const sl_system *system = a->experiment.system;
    SL_EACH (name, a->question.watched) {
        sl_guess guess = {.typed = *name};
        for (int i = 0; i < sl_system_value_count(system); i++) sl_guess_offer(&guess, sl_system_value_name(system, i));
        if (sl_system_find_value(system, *name) < 0)
            sl_throw(a->arena, SL_INVALID, "%s has no value '%s' to watch%s", a->model, *name,
                     sl_guess_hint(a->arena, &guess));
    }
}

static void check_stepper(const sl_adviser *a, const char *spec) {
    sl_arena *scratch = sl_arena_child(a->arena);
    sl_attempt attempt = {spec, .real_time = {sizeof attempt.real_time, .frame = a->question.frame}};
    double option[SL_MOST_KEYS];
    const sl_stepper *stepper = sl_stepper_parse(scratch, spec, a->experiment.more, option);
    for (const sl_stepper *const *other = a->experiment.more; *other && a->question.frame > 0; other++)
        if (*other == stepper)
            sl_throw(a->arena, SL_INVALID, "%s is another library's, and has no fixed cost; it cannot run in real time",
                     spec);
    sl_solver_or_throw(&a->experiment, scratch, &attempt);
    sl_arena_free(scratch);
}

/* What rk4 cannot take in real time, no stepper can. */
static void check_steppers(const sl_adviser *a) {
    SL_EACH (spec, a->question.steppers) check_stepper(a, *spec);
    if (a->question.frame > 0 && a->question.steppers.count == 0) check_stepper(a, "rk4");
}

static int by_merit(const void *left, const void *right) {
    const sl_tried_stepper *a = left, *b = right;
    if (a->fits != b->fits) return b->fits - a->fits;
    return a->fits ? (sl_cost_of(a) > sl_cost_of(b)) - (sl_cost_of(a) < sl_cost_of(b)) : 0;
}

static void fail_in(sl_adviser *a, const sl_load_case *k) {
    const sl_error outcome = a->outcome;
    a->shown = k;
    if (!a->question.cases) return;
    sl_error_set(&a->outcome, outcome.status, "There is no answer for %s. %s", sl_case_text(a, k), outcome.message);
    a->outcome.cause = outcome.cause;
}

static bool is_stiffer(const sl_survey *s, const sl_survey *other) {
    if (s->is_stiff != other->is_stiff) return s->is_stiff;
    return s->limiting && (!other->limiting || cabs(s->limiting->fastest) > cabs(other->limiting->fastest));
}

/* Each case has an equal share of the budget for its survey and its reference, and seldom needs much of that. */
static void prepare_cases(sl_adviser *a) {
    a->shown = a->cases.at;
    SL_EACH (k, a->cases) {
        k->experiment.budget = a->experiment.budget / a->cases.count;
        k->experiment.start = sl_clock();
        k->survey = sl_survey_model(&k->experiment);
        a->outcome = k->survey.outcome;
        if (a->outcome.status == SL_OK) sl_choose_reference(a, k, NULL);
        if (is_stiffer(&k->survey, &a->shown->survey)) a->shown = k;
        if (a->outcome.status == SL_OK) continue;
        fail_in(a, k);
        return;
    }
}

static void search(sl_adviser *a) {
    a->experiment.t_end = a->least_state = INFINITY;
    a->reference_error = 0;
    SL_EACH (k, a->cases) {
        a->experiment.t_end = sl_min(a->experiment.t_end, k->experiment.t_end);
        a->least_state = sl_min(a->least_state, k->least_state);
        a->reference_error = sl_max(a->reference_error, k->reference.error);
    }
    (a->question.frame > 0 ? sl_try_for_frames : sl_try_for_digits)(a);
}

static const char *dissent_text(const sl_adviser *a, const sl_attempt *run) {
    const sl_solution *known = sl_worst_case(a, run)->reference.solutions;
    return sl_format(a->arena,
                     "%s at %s is finer than %s and %s at rtol = %g, and settles on another answer: %s differs "
                     "by %.2g of its size at t = %.5g",
                     run->spec, sl_setting_text(a->arena, run), known[0].attempt.spec, known[1].attempt.spec,
                     known[0].attempt.rtol, run->worst_value, run->error, run->worst_time);
}

/* A candidate that puts a reference in doubt voids all that was judged, and the work starts again with a finer one. If
 * that differs and is in doubt too, or cannot be had, nothing is certified. */
static void search_until_beyond_doubt(sl_adviser *a) {
    for (search(a); sl_dissenter(a); search(a)) {
        const sl_attempt dissent = sl_dissenter(a)->dissent;
        const char *doubt = dissent_text(a, &dissent);
        sl_load_case *k = sl_worst_case(a, &dissent);
        const bool is_second = k->was_doubted;
        a->candidates.count = 0;
        if (!is_second) sl_choose_reference(a, k, &dissent);
        if (is_second || a->outcome.status != SL_OK) {
            sl_error_set(&a->outcome, SL_FAILED, "The reference is in doubt, so there is no advice. %s. %s.", doubt,
                         is_second ? "A tighter search did not show which is right"
                                   : "No tighter reference could be had");
            a->outcome.cause = SL_CAUSE_NO_REFERENCE;
            fail_in(a, k);
            return;
        }
        if (!k->is_confirmed)
            SL_PUSH(
                a->arena, k->notes,
                sl_format(a->arena, "The first reference was in doubt, and a tighter one took its place. %s.", doubt));
    }
}

static bool has_delays(const sl_system *system) {
    while (system && system->delays.count == 0) system = system->analysis.next;
    return system != NULL;
}

static void run_stages(sl_adviser *a) {
    const sl_system *system = a->experiment.system;
    const bool seeks = a->question.setting.frame == 0;
    for (int i = 0; sl_system_warning(system, i); i++) SL_NOTE(a, "%s", sl_system_warning(system, i));
    if (has_delays(system))
        SL_NOTE(a, "The eigenvalues take each delayed value for a given input. They show what limits a step that is "
                   "shorter than the lags. They leave out the endless row of modes that feedback through a delay adds, "
                   "and so do not say whether the model is stable, or how it oscillates.");
    prepare_cases(a);
    if (a->outcome.status == SL_OK) search_until_beyond_doubt(a);
    if (a->shown->survey.limiting && seeks) sl_find_sensitivities(a);
    if (a->outcome.status != SL_OK) return;
    sl_gather_notes(a);
    if (a->candidates.count > 0) qsort(a->candidates.at, a->candidates.count, sizeof *a->candidates.at, by_merit);
    if (a->candidates.count > 0 && a->candidates.at[0].fits) a->best = &a->candidates.at[0];
    if (a->question.frame > 0) sl_explain_unsplit_steps(a);
    if (!a->best || !seeks) return;
    sl_list_arguments(a);
    sl_find_mode_errors(a);
}

static void advise(sl_arena *arena, void *made, const void *context) {
    result *r = made;
    sl_adviser *a = &r->adviser;
    a->arena = arena;
    take_options(a, context);
    check_numbers(a);
    check_names(a);
    check_steppers(a);
    sl_read_load_cases(a);
    if (((const request *)context)->options->budget == 0)
        a->experiment.budget *= a->cases.count * (a->question.frame > 0 ? frames_budget_ratio : 1);
    run_stages(a);
    r->advice = sl_summarise_advice(a);
}

sl_advice *sl_judge_setting(const sl_system *system, double t_end, const sl_advice_options *options,
                            const sl_real_time *setting, sl_error *error) {
    return sl_make_result(sizeof(result), advise, &(request){system, t_end, options, NULL, setting}, error);
}

sl_advice *sl_advise_among(const sl_system *system, double t_end, const sl_advice_options *options,
                           const sl_stepper *const *more, sl_error *error) {
    return sl_make_result(sizeof(result), advise, &(request){system, t_end, options, more, NULL}, error);
}

sl_advice *sl_advise(const sl_system *system, double t_end, const sl_advice_options *options, sl_error *error) {
    const sl_advice_options usual = {.size = sizeof usual};
    return sl_advise_among(system, t_end, options ? options : &usual, NULL, error);
}

void sl_advice_free(sl_advice *advice) { sl_free_result(advice); }

const sl_adviser *sl_adviser_of(const sl_advice *advice) { return &((const result *)advice)->adviser; }
