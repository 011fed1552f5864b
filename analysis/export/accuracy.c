#include "analysis/export/accuracy.h"

#include "analysis/advise/advise.h"
#include "analysis/result.h"
#include "support/prose.h"

enum { MOST_NAMED = 8 };

static void add_conditions(const sl_adviser *a, sl_text *text) {
    const sl_system *system = a->experiment.system;
    const char *inputs = system->presentation.origin.options.inputs;
    sl_text_add(text, " from t = %.6g to %.6g", a->experiment.t0, a->experiment.t_end);
    if (a->question.cases)
        sl_text_add(text, ", in %s of %s",
                    a->cases.count > 1 ? sl_format(text->arena, "all %d cases", a->cases.count) : "the case",
                    sl_file_name(a->question.cases));
    if (inputs) sl_text_add(text, ", with the inputs of %s", sl_file_name(inputs));
    if (!inputs && system->inputs.count > 0) sl_text_add(text, ", with the inputs held at their defaults");
}

/* In chaos no later answer can be known, and the span with a reference is all that can be asked for. */
static bool covers_the_run(const sl_adviser *a) {
    SL_EACH (k, a->cases)
        if (k->is_cut_short && k->parting != SL_PARTS_AS_CHAOS) return false;
    return true;
}

static void add_result(const sl_adviser *a, sl_text *text) {
    const sl_attempt *run = &a->candidates.at[0].last;
    const sl_solution_pair *reference = &sl_worst_case(a, run)->reference;
    const char *verdict = !a->best ? "has NOT passed" : covers_the_run(a) ? "has passed" : "has passed ONLY A PART of";
    sl_text_add(text, "It %s the check to %g digits", verdict, a->question.digits);
    if (a->question.watched.count > 0)
        sl_text_add(text, " of %s", sl_first_names(text->arena, a->question.watched, MOST_NAMED));
    add_conditions(a, text);
    if (run->status != SL_OK) {
        sl_text_add(text, ". The run failed%s: %s.", sl_in_case(a, sl_worst_case(a, run)), run->message);
        return;
    }
    sl_text_add(text,
                ". The worst error is %.2g of a value's largest size, in %s at t = %.4g%s, against %s and %s, which "
                "agree to %.1g.",
                run->error, run->worst_value, run->worst_time, sl_in_case(a, sl_worst_case(a, run)),
                reference->solutions[0].attempt.spec, reference->solutions[1].attempt.spec, reference->error);
    bool is_cut_short = false;
    SL_EACH (k, a->cases) is_cut_short |= k->is_cut_short;
    if (is_cut_short)
        sl_text_add(text, " No reference was found for later times%s.",
                    covers_the_run(a) ? ", as the motion is chaotic" : "; try a larger budget or an earlier end time");
    if (a->unjudged.count > 0)
        sl_text_add(text, " These values were not held to the digits: %s.",
                    sl_first_names(text->arena, a->unjudged, MOST_NAMED));
    SL_EACH (finding, a->findings)
        sl_text_add(text, " %s", sl_replace(text->arena, *finding, a->model, sl_file_name(a->model)));
}

static sl_export_accuracy unchecked(sl_arena *arena, const char *reason) {
    return (sl_export_accuracy){sl_format(arena, "Its accuracy could NOT be checked. %s", reason), .has_digits = false};
}

sl_export_accuracy sl_check_accuracy(sl_arena *arena, const sl_system *system, double t_end, const char *stepper,
                                     const sl_real_time *real_time, sl_advice_options options) {
    const double frames = (t_end - system->plan.t0) / real_time->frame;
    if (frames < 1) return unchecked(arena, "The run is shorter than a frame; give a later end time.");
    if (frames > SL_MOST_FRAMES) return unchecked(arena, "The run has too many frames; give an earlier end time.");
    options.frame = real_time->frame;
    options.deadline = 0;
    options.steppers = (const char *[]){stepper, NULL};
    sl_error error;
    sl_advice *advice = sl_judge_setting(system, t_end, &options, real_time, &error);
    if (!advice) sl_throw_error(arena, &error);
    sl_arena_defer(arena, sl_free_result, advice);
    sl_adviser a = *sl_adviser_of(advice);
    a.arena = arena; /* The advice's own has nobody left to throw to. */
    if (a.outcome.status != SL_OK) {
        const bool is_idle = system->inputs.count > 0 && !system->presentation.origin.options.inputs;
        return unchecked(arena,
                         sl_format(arena, "%s%s", a.outcome.message,
                                   is_idle ? " The inputs were held at their defaults; a file can feed them." : ""));
    }
    if (a.candidates.at[0].last.status == SL_INTERRUPTED)
        return unchecked(arena, "The budget ran out; give a larger one.");
    sl_text text = sl_text_new(arena);
    add_result(&a, &text);
    return (sl_export_accuracy){text.chars, a.best && covers_the_run(&a), a.cases.at[0].experiment.names};
}
