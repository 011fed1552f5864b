#include "bench/owned.h"
#include "bench/report/advice.h"
#include "cli/cli.h"
#include "native/saving.h"

static json_t *limiting_json(const sl_limiting_mode *mode) {
    if (!mode) return json_pack("{sn sn}", "state", "t");
    json_t *parameters = json_array();
    for (const sl_sensitivity *const *s = mode->sensitivities; *s; s++)
        json_array_append_new(parameters, json_pack("{so sf sf}", "name", sl_json_text((*s)->name), "value",
                                                    (*s)->value, "exponent", (*s)->exponent));
    return json_pack("{so sf ss so sb so}", "state", sl_json_text(mode->state), "t", mode->t, "kind",
                     mode->oscillates ? "oscillation" : "decay", "eigenvalue", sl_json_complex(mode->eigenvalue),
                     "estimated", mode->is_estimate, "parameters", parameters);
}

static json_t *frame_json(const sl_candidate *c) {
    return json_pack("{si si sf sf sf sf sI sI sI so}", "substeps", c->substeps, "iterations", c->iterations, "margin",
                     c->margin, "median", c->median_frame, "p999", c->p999_frame, "worst", c->worst_frame,
                     "evaluations", (json_int_t)c->evaluations, "jacobians", (json_int_t)c->jacobians, "factorizations",
                     (json_int_t)c->factorizations, "operations", sl_json_number(c->operations));
}

static json_t *candidate_json(const sl_candidate *c) {
    json_t *json = json_pack("{so sb so}", "stepper", sl_json_text(c->stepper), "fits", c->fits, "reason",
                             c->reason ? sl_json_text(c->reason) : json_null());
    if (c->limiting_case > 0) json_object_set_new(json, "limiting_case", json_integer(c->limiting_case));
    if (!c->fits) return json;
    json_object_set_new(json, c->h > 0 ? "h" : "rtol", json_real(c->h > 0 ? c->h : c->rtol));
    if (c->h == 0) json_object_set_new(json, "atol", json_real(c->atol));
    json_object_set_new(json, "error", sl_json_number(c->error));
    json_object_set_new(json, "steps", json_integer(c->steps));
    json_object_set_new(json, "seconds", sl_json_number(c->seconds));
    if (c->substeps > 0) json_object_set_new(json, "frame", frame_json(c));
    return json;
}

static json_t *case_json(const sl_advised_case *c, int number) {
    json_t *values = json_object();
    for (const sl_setting *const *s = c->settings; *s; s++) sl_json_put(values, (*s)->name, json_real((*s)->value));
    return json_pack("{si so sb so so}", "case", number, "values", values, "stiff", c->is_stiff, "holds_until",
                     sl_json_number(c->holds_until), "error", sl_json_number(c->error));
}

static json_t *chatter_json(const sl_chatter *c) {
    if (!c) return json_null();
    return json_pack("{so so sf sI so so so}", "switch", sl_json_text(c->name), "case",
                     c->load_case > 0 ? json_integer(c->load_case) : json_null(), "stuck", c->stuck, "flips",
                     (json_int_t)c->flips, "value", sl_json_text(c->value), "amplitude", sl_json_number(c->amplitude),
                     "error", sl_json_number(c->error));
}

static json_t *mode_json(const sl_mode_error *m) {
    return json_pack("{so so so so}", "eigenvalue", sl_json_complex(m->eigenvalue), "stepped",
                     sl_json_complex(m->stepped), "added_damping", sl_json_number(m->added_damping), "frequency_error",
                     sl_json_number(m->frequency_error));
}

static json_t *advice_json(const sl_advice *a, const char *model) {
    json_t *candidates = json_array(), *modes = json_array(), *best = a->best ? candidate_json(a->best) : json_null();
    if (a->best) json_object_set_new(best, "args", sl_json_list(a->arguments));
    if (a->export_arguments[0]) json_object_set_new(best, "export_args", sl_json_list(a->export_arguments));
    json_t *cases = json_array();
    for (int i = 0; a->cases[i]; i++) json_array_append_new(cases, case_json(a->cases[i], i + 1));
    for (int i = 0; a->candidates[i]; i++) json_array_append_new(candidates, candidate_json(a->candidates[i]));
    for (int i = 0; a->modes[i]; i++) json_array_append_new(modes, mode_json(a->modes[i]));
    return json_pack(
        "{si so ss so so sb so so so sf so so so so so so so so so}", "format", 1, "model", sl_json_text(model),
        "status", a->outcome.status == SL_OK ? "ok" : "failed", "message", sl_json_text(a->outcome.message), "cause",
        sl_json_cause(&a->outcome), "stiff", a->is_stiff, "stiff_from", sl_json_number(a->stiff_from), "stiff_until",
        sl_json_number(a->stiff_until), "limiting", limiting_json(a->limiting), "digits", a->digits, "holds_until",
        sl_json_number(a->holds_until), "recommendation", best, "candidates", candidates, "modes", modes, "unjudged",
        sl_json_list(a->unjudged), "notes", sl_json_list(a->notes), "cases", cases, "costly_switch",
        a->costly_switch ? sl_json_text(a->costly_switch) : json_null(), "chatter", chatter_json(a->chatter));
}

static sl_advice_options options_given(const sl_arguments *arguments) {
    sl_strings steppers = sl_steppers_given(arguments);
    SL_PUSH(arguments->arena, steppers, NULL);
    const sl_advice_options options = {.size = sizeof options,
                                       .digits = sl_positive_given(arguments, "--digits", 0),
                                       .budget = sl_positive_given(arguments, "--budget", 0),
                                       .frame = sl_positive_given(arguments, "--h", 0),
                                       .deadline = sl_positive_given(arguments, "--deadline", 0),
                                       .watched = sl_list_given(arguments, "--watch"),
                                       .steppers = steppers.at,
                                       .cases = sl_given(arguments, "--cases")};
    if (options.deadline > 0 && options.frame == 0)
        sl_throw(arguments->arena, SL_INVALID, "--deadline needs --h, the length of a frame");
    return options;
}

static void free_advice(void *advice) { sl_advice_free(advice); }

static const sl_advice *advice_on(const sl_arguments *arguments, const char *model, const sl_advice_options *options) {
    sl_arena *arena = arguments->arena;
    sl_load_options load = sl_load_options_given(arguments);
    load.inputs = sl_given(arguments, "--inputs");
    sl_error error;
    const sl_system *system = sl_own_system(arena, sl_system_load_with(model, &load, &error), &error);
    const double t_end = sl_number_given(arguments, "--t-end", sl_system_end_time(system));
    if (!(t_end > sl_system_start_time(system)))
        sl_throw(arena, SL_INVALID, "%s needs an end time after its start; give one with --t-end", model);
    sl_advice *advice = sl_advise_with_peers(system, t_end, options, &error);
    if (!advice) sl_throw_error(arena, &error);
    sl_arena_defer(arena, free_advice, advice);
    return advice;
}

static int advise(const sl_arguments *arguments) {
    const char *model = sl_model_given(arguments), *folder = sl_given(arguments, "--output");
    const sl_advice_options options = options_given(arguments);
    if (folder) sl_check_folder(arguments->arena, folder);
    const sl_advice *advice = advice_on(arguments, model, &options);
    sl_restore_standard_output();
    const bool json = sl_given(arguments, "--json") != NULL;
    if (json)
        sl_print_json(advice_json(advice, model));
    else
        sl_say(stdout, "%s", advice->text);
    sl_flush_standard_output();
    const char *trouble = folder ? sl_write_advice_page(arguments->arena, advice, folder) : NULL;
    if (trouble) sl_say(stderr, "warning: the page lacks plots, because %s\n", trouble);
    if (folder && !json) sl_say(stdout, "\nThe page is %s/index.html\n", folder);
    return advice->outcome.status == SL_OK ? SL_EXIT_OK : SL_EXIT_ENDED_EARLY;
}

static const sl_option options[] = {
    {"--digits", NULL, "D", "errors of at most 10^-D of each value's largest size (default: 4, or 2 with --h)"},
    {"--watch", NULL, "NAME", "judge only this state or output; repeatable (default: all)"},
    {"--h", NULL, "H", "advise for real time, in frames of H"},
    {"--deadline", NULL, "SECONDS", "the time that a frame may take (default: H)"},
    {"--budget", NULL, "SECONDS", "about how long the search may take (default: 10 a case, or 15 with --h)"},
    {"--cases", NULL, "FILE.csv", "advise for every row of this table of parameters and start values"},
    {"--stepper", "-s", "NAME", "try this stepper; repeatable (default: all of ours)"},
    {"--t-end", NULL, "T", "the end time (default: the model's)"},
    SL_SET_OPTION,
    SL_INPUTS_OPTION,
    SL_ALLOW_CODE_OPTION,
    {"--output", "-o", "DIR", "also write a page with pictures"},
    SL_JSON_OPTION,
    {0},
};

const sl_command sl_advise_command = {
    .name = "advise",
    .operands = "MODEL",
    .most_operands = 1,
    .summary = "Try the steppers on a model, and say which to use and why",
    .example = "stifflab advise braking-wheel --h 0.001",
    .options = options,
    .run = advise,
};
