#include "model/graph/emit.h"

#include "model/graph/groups.h"
#include "support/text.h"
#include <math.h>

/* A function with fewer operations is copied into each place that calls it. */
enum { SHORT = 40 };

#define QUOTED(...) #__VA_ARGS__
#define TEXT_OF(...) QUOTED(__VA_ARGS__)
#define AS_VALUE(name, arity, value) [SL_##name] = #value,

static const char *const values[] = {SL_OPERATIONS(AS_VALUE)};

typedef struct {
    sl_text *code;
    const sl_registers *registers;
    const sl_tape *tape;
    sl_statements statements;
    const sl_group *const *group_of;
    bool *is_written;
} writer;

static void add_operand(const writer *w, int index) {
    const sl_registers *registers = w->registers;
    const int constant = index - registers->first_constant;
    if (constant >= registers->constants.count)
        sl_text_add(w->code, "v%d", constant - registers->constants.count);
    else if (index < registers->first_parameter)
        sl_text_add(w->code, index == 0 ? "t" : "x[%d]", index - 1);
    else if (constant >= 0 && isfinite(registers->constants.at[constant]))
        sl_text_add(w->code, "(%a)", registers->constants.at[constant]);
    else
        sl_text_add(w->code, "p[%d]", index - registers->first_parameter);
}

/* Writes the operation's value from the table, with its operands in place of the words a, b and c. */
static void add_statement(const writer *w, const char *type, int i) {
    const sl_tape_statement *statement = &w->statements.at[i];
    sl_text_add(w->code, "const %s v%d = ", type, i);
    for (const char *at = values[statement->op]; *at;) {
        int length = 1;
        while (sl_is_letter(*at) && (sl_is_letter(at[length]) || sl_is_digit(at[length]))) length++;
        if (length == 1 && *at >= 'a' && *at <= 'c')
            add_operand(w, statement->operands[*at - 'a']);
        else
            sl_text_append(w->code, at, length);
        at += length;
    }
    sl_text_add(w->code, ";\n");
}

static void add_outputs(const writer *w, int first, const char *ending) {
    for (int k = first; k < w->tape->output_count; k++) {
        sl_text_add(w->code, "out[%d] = ", k);
        add_operand(w, w->statements.outputs[k]);
        sl_text_add(w->code, "%s;\n", ending);
    }
}

/* ---- At one point ---- */

static void add_vector(const writer *w, const int operands[4]) {
    for (int lane = 0; lane < 4; lane++) {
        sl_text_add(w->code, lane > 0 ? ", " : "(sl_double4){");
        add_operand(w, operands[lane]);
    }
    sl_text_add(w->code, "}");
}

/* The last member is repeated in the lanes that are left over. */
static void add_group(const writer *w, const sl_group *group) {
    static const char signs[] = {[SL_ADD] = '+', [SL_SUB] = '-', [SL_MUL] = '*', [SL_DIV] = '/'};
    const int name = group->members[0];
    const sl_op op = w->statements.at[name].op;
    sl_text_add(w->code, "sl_double4 g%d = ", name);
    for (int k = 0; k < sl_arity(op); k++) {
        int operands[4];
        for (int lane = 0; lane < 4; lane++)
            operands[lane] =
                w->statements.at[group->members[lane < group->count ? lane : group->count - 1]].operands[k];
        if (k > 0) sl_text_add(w->code, " %c ", signs[op]);
        add_vector(w, operands);
    }
    sl_text_add(w->code, ";\n");
    if (op == SL_EXP) sl_text_add(w->code, "sl_exp4(&g%d);\n", name);
    if (op == SL_SQRT)
        sl_text_add(w->code, "g%d = (sl_double4){sqrt(g%d[0]), sqrt(g%d[1]), sqrt(g%d[2]), sqrt(g%d[3])};\n", name,
                    name, name, name, name);
    for (int lane = 0; lane < group->count; lane++)
        sl_text_add(w->code, "const double v%d = g%d[%d];\n", group->members[lane], name, lane);
}

/* Writes operation i with its group, after whatever they need. */
static void add_operation(const writer *w, int i) {
    if (i < 0 || w->is_written[i]) return;
    const sl_group group = w->group_of[i] ? *w->group_of[i] : (sl_group){1, {i}};
    for (int lane = 0; lane < group.count; lane++) {
        const sl_tape_statement *member = &w->statements.at[group.members[lane]];
        w->is_written[group.members[lane]] = true;
        for (int k = 0; k < sl_arity(member->op); k++) add_operation(w, member->operands[k] - w->tape->first_result);
    }
    if (group.count > 1)
        add_group(w, &group);
    else
        add_statement(w, "double", i);
}

/* Steppers read many rates as vectors, and a processor is slow to read one that was written number by number. */
static int add_outputs_in_fours(const writer *w) {
    int k = 0;
    for (; k + 4 <= w->tape->output_count; k += 4) {
        sl_text_add(w->code, "*(sl_double4 *)(out + %d) = ", k);
        add_vector(w, w->statements.outputs + k);
        sl_text_add(w->code, ";\n");
    }
    return k;
}

static void add_function(const writer *w, sl_function function) {
    const bool is_short = w->tape->length < SHORT;
    sl_text_add(w->code,
                "%s void f%d(double t, const double *restrict x, const double *restrict p, double *restrict out) {\n",
                is_short ? "SL_INLINE" : "static __attribute__((noinline))", function);
    for (int i = 0; i < w->tape->length; i++) /* These take longest, so they start first. */
        if (w->group_of[i] && w->statements.at[i].op == SL_EXP) add_operation(w, i);
    for (int rank = 0; rank < w->tape->length; rank++) add_operation(w, w->tape->natural_order[rank]);
    const bool in_fours = function == SL_RATES && !is_short && w->tape->output_count >= SL_FEWEST_BY_FOURS;
    add_outputs(w, in_fours ? add_outputs_in_fours(w) : 0, "");
    sl_text_add(w->code, "}\n");
}

/* ---- At four points. Machine code does that as well, unless the call to it counts. ---- */

static bool is_short_arithmetic(const sl_tape *tape) {
    SL_EACH (run, tape->runs)
        if (run->op > SL_NEG) return false;
    return tape->length < SHORT;
}

/* A value is a vector only if it depends on t or x. Subtracting zeros spreads any other over the lanes. */
static void add_rates_in_lanes(const writer *w) {
    sl_text_add(w->code, "SL_INLINE bool sl_written_rates4(const sl_double4 *times, const sl_double4 *restrict x, "
                         "const double *restrict p, sl_double4 *restrict out) {\nconst sl_double4 t = *times;\n");
    for (int rank = 0; rank < w->tape->length; rank++) add_statement(w, "__auto_type", w->tape->natural_order[rank]);
    add_outputs(w, 0, " - (sl_double4){0}");
    sl_text_add(w->code, "return true;\n}\n");
}

static writer writer_for(sl_text *code, const sl_registers *registers, const sl_tape *tape) {
    writer w = {code, registers, tape, sl_statements_of(code->arena, tape),
                .is_written = SL_NEW(code->arena, bool, tape->length)};
    w.group_of = sl_group_operations(code->arena, tape, &w.statements);
    return w;
}

void sl_emit_inline(sl_text *code, const sl_registers *registers, const sl_tape *tapes, const sl_function *functions,
                    int count) {
    sl_text_add(code, "#include \"model/graph/exp.h\"\n#include \"model/graph/locate.h\"\n%s\n",
                TEXT_OF(SL_RECALL_FUNCTION));
    for (int i = 0; i < count; i++) {
        const writer w = writer_for(code, registers, &tapes[functions[i]]);
        add_function(&w, functions[i]);
    }
    if (is_short_arithmetic(&tapes[SL_RATES])) {
        const writer w = writer_for(code, registers, &tapes[SL_RATES]);
        add_rates_in_lanes(&w);
    } else {
        sl_text_add(code, "#define sl_written_rates4(...) false\n");
    }
    sl_text_add(code,
                "SL_INLINE bool sl_written_model(int function, double t, const double *x, double *p, double *out) {\n");
    for (int i = 0; i < count; i++)
        sl_text_add(code, "if (function == %d) return f%d(t, x, p, out), true;\n", functions[i], functions[i]);
    sl_text_add(code, "return false;\n}\n");
}
