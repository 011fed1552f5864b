#include "model/graph/emit.h"

#include "model/graph/statements.h"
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
    int *group; /* By operation: the first of those that are done with it, in the lanes of one vector. */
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

static void add_outputs(const writer *w, const char *ending) {
    for (int k = 0; k < w->tape->output_count; k++) {
        sl_text_add(w->code, "out[%d] = ", k);
        add_operand(w, w->statements.outputs[k]);
        sl_text_add(w->code, "%s;\n", ending);
    }
}

/* ---- At one point. Divisions, roots and exponentials are dear, so up to four of a kind are done at once. ---- */

static void form_groups(const writer *w) {
    for (int i = 0; i < w->tape->length;) {
        const sl_op op = w->statements.at[i].op;
        const bool is_dear = op == SL_DIV || op == SL_SQRT || op == SL_EXP;
        const int ready = is_dear ? sl_side_by_side(w->tape, &w->statements, i, w->tape->length) : 1;
        for (int k = 0; k < ready; k++) w->group[i + k] = ready < SL_FEWEST_IN_LANES ? i + k : i + k / 4 * 4;
        i += ready;
    }
}

/* The last is repeated in the lanes that are left over. */
static void add_group(const writer *w, int first, int count) {
    const sl_tape_statement *members = &w->statements.at[first];
    sl_text_add(w->code, "sl_double4 g%d = ", first);
    for (int which = 0; which < sl_arity(members->op); which++)
        for (int k = 0; k < 4; k++) {
            sl_text_add(w->code, k > 0 ? ", " : which > 0 ? "} / (sl_double4){" : "(sl_double4){");
            add_operand(w, members[k < count ? k : count - 1].operands[which]);
        }
    sl_text_add(w->code, "};\n");
    if (members->op == SL_EXP) sl_text_add(w->code, "sl_exp4(&g%d);\n", first);
    if (members->op == SL_SQRT)
        sl_text_add(w->code, "for (int k = 0; k < 4; k++) g%d[k] = sqrt(g%d[k]);\n", first, first);
    for (int k = 0; k < count; k++) sl_text_add(w->code, "const double v%d = g%d[%d];\n", first + k, first, k);
}

/* Writes operation i with its group, after whatever they need. */
static void add_operation(const writer *w, int i) {
    if (i < 0 || w->is_written[i]) return;
    const int first = w->group[i];
    int end = first;
    for (; end < w->tape->length && w->group[end] == first; end++) {
        w->is_written[end] = true;
        for (int k = 0; k < sl_arity(w->statements.at[end].op); k++)
            add_operation(w, w->statements.at[end].operands[k] - w->tape->first_result);
    }
    if (end - first > 1)
        add_group(w, first, end - first);
    else
        add_statement(w, "double", i);
}

static void add_function(const writer *w, int number) {
    sl_text_add(w->code,
                "%s void f%d(double t, const double *restrict x, const double *restrict p, double *restrict out) {\n",
                w->tape->length < SHORT ? "SL_INLINE" : "static __attribute__((noinline))", number);
    form_groups(w);
    for (int i = 0; i < w->tape->length; i++) /* These take longest, so they start first. */
        if (w->group[i] != i && w->statements.at[i].op == SL_EXP) add_operation(w, i);
    for (int rank = 0; rank < w->tape->length; rank++) add_operation(w, w->tape->natural_order[rank]);
    add_outputs(w, "");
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
    add_outputs(w, " - (sl_double4){0}");
    sl_text_add(w->code, "return true;\n}\n");
}

static writer writer_for(sl_text *code, const sl_registers *registers, const sl_tape *tape) {
    return (writer){code,
                    registers,
                    tape,
                    sl_statements_of(code->arena, tape),
                    SL_NEW(code->arena, int, tape->length),
                    SL_NEW(code->arena, bool, tape->length)};
}

void sl_emit_inline(sl_text *code, const sl_registers *registers, const sl_tape *tapes, const sl_function *functions,
                    int count) {
    sl_text_add(code, "#include \"model/graph/exp.h\"\n#include \"model/graph/locate.h\"\n%s\n",
                TEXT_OF(SL_RECALL_FUNCTION));
    for (int i = 0; i < count; i++) {
        const writer w = writer_for(code, registers, &tapes[functions[i]]);
        add_function(&w, (int)functions[i]);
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
