/* The methods of a system that comes from a graph: its tapes are interpreted, or run as machine code. */
#include "model/system/evaluator.h"

#include "model/graph/emit.h"
#include "model/graph/native.h"

/* The functions that steppers call. Their results never overlap x, and nor do those of SL_VALUES. */
enum { STEPPED_COUNT = SL_LOGIC + 1 };

typedef struct {
    sl_tape tapes[SL_FUNCTION_COUNT];
    sl_registers registers;
    sl_routines routines;
    sl_assignments assignments;
    sl_native_tape *native[SL_FUNCTION_COUNT], *four_points[SL_FUNCTION_COUNT];
} program;

typedef struct {
    const program *program;
    sl_arena *arena;
    double *registers, *parameters;
    sl_outside *outside;
    sl_interval *enclosures;
    double *jumps;
    sl_graph *settable; /* NULL until something is set. */
    sl_sign_memory signs;
    long operations;
} instance;

static void *open_instance(const sl_system *system, sl_arena *arena, double **parameters) {
    const program *p = system->data;
    instance *self = SL_NEW(arena, instance, 1);
    *self = (instance){.program = p,
                       .arena = arena,
                       .registers = SL_NEW(arena, double, p->registers.count),
                       .enclosures = SL_NEW(arena, sl_interval,
                                            p->tapes[SL_TIME_ROOTS].result_count + p->tapes[SL_FORCINGS].result_count),
                       .jumps = SL_NEW(arena, double, p->tapes[SL_JUMPS].output_count),
                       .outside = p->routines.count > 0 ? sl_caller_new(arena, &p->routines) : NULL};
    sl_copy(p->registers.constants.count, self->registers + p->registers.first_constant, p->registers.constants.at);
    *parameters = self->parameters = self->registers + p->registers.first_parameter;
    return self;
}

/* It stands apart so that `evaluate` need save no registers. */
__attribute__((noinline)) static void evaluate_copy(const instance *self, sl_function function, const double *x,
                                                    double *out) {
    const sl_tape *tape = &self->program->tapes[function];
    sl_machine_function *code = sl_request_code(&self->program->native[function]->code);
    sl_copy(tape->input_count, self->registers + 1, x);
    if (code)
        code(self->registers + 1, out, self->parameters, self->registers, 1);
    else
        sl_tape_run(tape, self->registers, self->parameters, self->outside, out);
}

static void evaluate(void *data, sl_function function, double t, const double *x, double *out) {
    instance *self = data;
    sl_machine_function *code = sl_code_if_made(&self->program->native[function]->code);
    self->operations += self->program->tapes[function].length;
    self->registers[0] = t;
    if (code && ((int)function < STEPPED_COUNT || function == SL_VALUES))
        code(x, out, self->parameters, self->registers, 1);
    else
        evaluate_copy(self, function, x, out);
}

static bool evaluate4(void *data, sl_function function, int count, const sl_double4 *t, const sl_double4 *x,
                      sl_double4 *out) {
    instance *self = data;
    sl_machine_function *code = sl_request_code(&self->program->four_points[function]->code);
    if (!code) return false;
    code((const double *)x, (double *)out, self->parameters, (const double *)t, count);
    self->operations += (long)count * self->program->tapes[function].length;
    return true;
}

double sl_operations_done(const sl_system *system, const void *data) {
    const bool is_tapes = system->methods->evaluate == evaluate && !system->calls_user_code && !system->network;
    return is_tapes ? (double)((const instance *)data)->operations : NAN;
}

const sl_tape *sl_tapes_of(const sl_system *system, const sl_registers **registers) {
    if (system->methods->evaluate != evaluate) return NULL;
    const program *p = system->data;
    *registers = &p->registers;
    return p->tapes;
}

const sl_assignments *sl_assignments_of(const sl_system *system) {
    return &((const program *)system->data)->assignments;
}

static sl_jump jump(void *data, int event, double t, double *x) {
    const instance *self = data;
    const int first = self->program->assignments.first_jumps[event],
              end = self->program->assignments.first_jumps[event + 1];
    evaluate(data, SL_JUMPS, t, x, self->jumps);
    if (self->jumps[first] == 0) return SL_PASSED_OVER;
    if (!sl_all_finite(end - first, self->jumps + first)) return SL_JUMP_HAS_NO_VALUE;
    for (int i = first + 1; i < end; i++) {
        const sl_target *target = &self->program->assignments.targets[i];
        (target->is_parameter ? self->parameters : x)[target->index] = self->jumps[i];
    }
    return SL_JUMPED;
}

static sl_graph *settable_graph(instance *self) {
    if (!self->settable) self->settable = sl_settable_graph(self->arena, self->program->assignments.settable);
    return self->settable;
}

static void check_parameter(void *data, sl_named_parameter parameter, double value, const sl_start_values *values) {
    instance *self = data;
    sl_check_parameter(self->program->assignments.settable, settable_graph(self), parameter, value, values);
}

static void set_parameter(void *data, sl_named_parameter parameter, double value, const sl_start_values *values) {
    instance *self = data;
    sl_set_parameter(self->program->assignments.settable, settable_graph(self), parameter, value, values,
                     self->parameters);
}

static void find_signs(void *data, double t, const double *x, sl_signs *signs) {
    instance *self = data;
    sl_find_live_signs(self->program->assignments.settable, settable_graph(self), &self->signs, self->parameters, t, x,
                       signs);
}

static void bound(void *data, sl_function function, sl_interval time, sl_interval *out) {
    const instance *self = data;
    sl_tape_enclose(&self->program->tapes[function], time, self->registers, self->parameters, self->enclosures, out);
}

static bool write_inline(const sl_system *system, const sl_function *functions, int count, sl_text *code) {
    const program *p = system->data;
    long length = 0;
    for (int i = 0; i < count; i++) length += p->tapes[functions[i]].length + p->tapes[functions[i]].output_count;
    if (length > SL_LONGEST_INLINE) return false;
    sl_emit_inline(code, &p->registers, p->tapes, functions, count);
    return true;
}

static const char *fault(const void *data, double *t) { return sl_caller_fault(((const instance *)data)->outside, t); }

static const char *message(const void *data, int index) {
    return sl_caller_message(((const instance *)data)->outside, index);
}

/* So that no step of a run that is timed has to. */
static void make_code_now(sl_system *system, const program *p) {
    sl_error error = {0};
    for (int f = 0; f < STEPPED_COUNT && error.status == SL_OK; f++)
        if (p->tapes[f].output_count > 0) sl_make_now(&p->native[f]->code, &error);
    system->compiled = error.status == SL_OK;
    if (!system->compiled)
        SL_PUSH(system->arena, system->presentation.warnings,
                sl_format(system->arena, "%s; the model is interpreted instead", error.message));
}

static void make_code(const sl_system *system) {
    const program *p = system->data;
    for (int f = 0; f < SL_FUNCTION_COUNT; f++) sl_make_now(&p->native[f]->code, NULL);
}

static sl_node count_knots(void *graph, sl_node old, const sl_node *arguments) {
    const sl_node_data inner = sl_at(graph, arguments[0]);
    if (sl_at(graph, old).op != SL_FLOOR || inner.op != SL_LOCATE) return SL_NO_NODE;
    return sl_binary(graph, SL_KNOTS, inner.argument[0], inner.argument[1]);
}

/* This comes last, so that nothing else need know of SL_KNOTS. */
static void shorten_look_ups(sl_builder *b) {
    for (int f = 0; f <= SL_CONSTRAINTS && b->system->presentation.tables.count > 0; f++)
        sl_rewrite(b->graph, b->roots[f].at, b->roots[f].count, count_knots, b->graph);
}

void sl_build_evaluator(sl_builder *b, sl_eval eval) {
    static const sl_system_methods methods = {.open = open_instance,
                                              .evaluate = evaluate,
                                              .evaluate4 = evaluate4,
                                              .jump = jump,
                                              .check_parameter = check_parameter,
                                              .set_parameter = set_parameter,
                                              .find_signs = find_signs,
                                              .bound = bound,
                                              .write = write_inline,
                                              .make_code = make_code,
                                              .fault = fault,
                                              .message = message};
    sl_system *system = b->system;
    program *p = SL_NEW(system->arena, program, 1);
    shorten_look_ups(b);
    p->registers = sl_record_tapes(system->arena, b->graph, b->position, system->layout.total, b->roots,
                                   SL_FUNCTION_COUNT, p->tapes);
    p->routines = b->model->routines;
    p->assignments = (sl_assignments){b->first_jumps.at, b->targets.at, b->settable};
    system->calls_user_code = p->routines.count > 0;
    for (int f = 0; f < SL_FUNCTION_COUNT; f++)
        p->native[f] = sl_native_tape_new(system->arena, &p->tapes[f], &p->registers, SL_ONE_POINT, eval);
    const sl_function in_fours[] = {SL_RATES, SL_SHARP_ARGUMENTS};
    for (const sl_function *f = in_fours; f < in_fours + SL_COUNT(in_fours); f++)
        p->four_points[*f] = sl_native_tape_new(system->arena, &p->tapes[*f], &p->registers, SL_FOUR_POINTS, eval);
    if (system->calls_user_code) eval = SL_EVAL_INTERPRETED; /* The tapes that call it are never compiled. */
    for (int f = 0; f < SL_FUNCTION_COUNT; f++)
        if (!system->shape[f].row) system->shape[f].count = b->roots[f].count;
    for (int f = 0; f < STEPPED_COUNT; f++) system->operations += p->tapes[f].length;

    double *parameters = SL_NEW(system->arena, double, b->graph->parameters.count);
    sl_copy(b->graph->parameters.count, parameters, b->graph->parameters.at);
    system->parameters = parameters;
    system->parameter_count = b->graph->parameters.count;
    system->methods = &methods;
    system->data = p;
    system->eval = eval;
    if (eval == SL_EVAL_COMPILED) make_code_now(system, p);
}
