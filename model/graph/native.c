#include "model/graph/native.h"

#include "model/graph/products.h"
#include "support/dispatch.h"
#include <math.h>

enum { INPUTS, OUTPUTS, PARAMETERS = SL_CALLEES_ARRAY, TIME };
enum { NOT_LISTED = -1 };

/* The code of a longer tape would come from main memory, as the tape does, and gain little. */
enum { LONGEST_TAPE = 500000 };

enum { FEW_OUTPUTS = 100 }; /* So many take as long to translate as the memory for the code takes to map. */

/* The operations that are no instructions of the processor are called, each in a function made from their table. */
#define AS_CALLEE(name, arity, value)                                  \
    static double callee_##name(double a, double b, const double *p) { \
        const double c = 0;                                            \
        (void)a, (void)b, (void)c, (void)p;                            \
        return (value);                                                \
    }
#define AS_ENTRY(name, arity, value) [SL_##name] = callee_##name,
SL_OPERATIONS(AS_CALLEE)
static sl_callee *const callees[] = {SL_OPERATIONS(AS_ENTRY)};

typedef struct {
    sl_listing listing;
    const sl_tape *tape;
    const sl_registers *registers;
    sl_tape_form form;
    sl_value *values; /* Those of the registers before the results, and then one for each operation. */
    sl_value zero, one, minus_one, sign, magnitude;
} lister;

static sl_value list_register(lister *l, int index) {
    const sl_registers *r = l->registers;
    if (index >= r->first_constant) return sl_list_literal(&l->listing, r->constants.at[index - r->first_constant]);
    if (l->form == SL_IN_LANES) return sl_list_input(&l->listing, (sl_address){INPUTS, index * SL_LANES});
    if (index >= r->first_parameter)
        return sl_list_shared_input(&l->listing, (sl_address){PARAMETERS, index - r->first_parameter});
    return sl_list_input(&l->listing,
                         index == 0 ? (sl_address){TIME, 0} : (sl_address){INPUTS, (index - 1) * l->listing.lanes});
}

static sl_value value_of(lister *l, int index) {
    if (l->values[index] == NOT_LISTED) l->values[index] = list_register(l, index);
    return l->values[index];
}

/* Each case must agree with operations.h, also for NaN and the sign of zero. */
static sl_value list_operation(lister *l, sl_op op, sl_value a, sl_value b, sl_value c) {
    sl_listing *s = &l->listing;
    switch (op) {
    case SL_ADD: return sl_list_binary(s, SL_DO_ADD, a, b);
    case SL_SUB: return sl_list_binary(s, SL_DO_SUB, a, b);
    case SL_MUL: return sl_list_binary(s, SL_DO_MUL, a, b);
    case SL_DIV: return sl_list_binary(s, SL_DO_DIV, a, b);
    case SL_NEG: return sl_list_binary(s, SL_DO_XOR, a, l->sign);
    case SL_ABS: return sl_list_binary(s, SL_DO_AND, a, l->magnitude);
    case SL_SQRT: return sl_list_unary(s, SL_DO_SQRT, a);
    case SL_FLOOR: return sl_list_unary(s, SL_DO_FLOOR, a);
    case SL_SCALE: return sl_list_choice(s, SL_IF_EQUAL, a, l->zero, l->zero, sl_list_binary(s, SL_DO_MUL, a, b));
    case SL_MIN: return sl_list_choice(s, SL_IF_NAN, a, a, a, sl_list_binary(s, SL_DO_MIN, a, b));
    case SL_MAX: return sl_list_choice(s, SL_IF_NAN, a, a, a, sl_list_binary(s, SL_DO_MAX, a, b));
    case SL_HELD: return sl_list_choice(s, SL_IF_NAN, a, a, b, a);
    case SL_SIGN:
        return sl_list_choice(s, SL_IF_LESS, l->zero, a, l->one,
                              sl_list_choice(s, SL_IF_LESS, a, l->zero, l->minus_one, a));
    case SL_SELECT:
        return sl_list_choice(s, SL_IF_LESS, l->zero, a, b, sl_list_choice(s, SL_IF_AT_MOST, a, l->zero, c, a));
    case SL_NONZERO:
        return sl_list_choice(s, SL_IF_EQUAL, a, l->zero, sl_list_literal(s, callee_NONZERO(0, 0, NULL)), a);
    case SL_LOOKUP:
        if (s->lanes > 1) return sl_list_call(s, callees[op], 1, a, b);
        return sl_list_choice(s, SL_IF_NAN, a, a, a,
                              sl_list_unary(s, SL_DO_LOOK_UP, sl_list_binary(s, SL_DO_MAX, a, l->zero)));
    case SL_STORE:
    case SL_CALL:
    case SL_LINK: sl_throw(s->arena, SL_FAILED, "only the interpreter calls subroutines");
    default: return sl_list_call(s, callees[op], sl_arity(op), a, b);
    }
}

static bool is_division(sl_op op) { return op == SL_DIV || op == SL_SQRT; }

bool sl_waits_for_divider(const sl_tape *tape) {
    enum { FEWEST_DIVISIONS = 16, OPERATIONS_PER_DIVISION = 16 }; /* A processor does so many in the time of one. */
    long divisions = 0;
    SL_EACH (run, tape->runs) divisions += is_division(run->op) ? run->count : 0;
    return divisions >= FEWEST_DIVISIONS && OPERATIONS_PER_DIVISION * divisions > tape->length;
}

static void list_two_divisions(lister *l, const sl_tape_statement *two, sl_value *results) {
    sl_value operands[2][2] = {{0}};
    for (int k = 0; k < sl_arity(two->op); k++)
        for (int j = 0; j < 2; j++) operands[k][j] = value_of(l, two[j].operands[k]);
    sl_list_twice(&l->listing, two->op == SL_DIV ? SL_DO_DIV : SL_DO_SQRT, operands[0], operands[1], results);
}

SL_VECTORISED_NARROWLY static void exponentials(double *numbers, int count) {
    for (int i = 0; i < count; i += 4) sl_exp4((sl_double4 *)(numbers + i));
}

static void list_exponentials(lister *l, const sl_tape_statement *all, int count, sl_value *results) {
    for (int k = 0; k < count; k++) results[k] = value_of(l, all[k].operands[0]);
    sl_list_map(&l->listing, exponentials, count, results);
}

static bool has_exponentials_to_gather(const lister *l) {
    SL_EACH (run, l->tape->runs)
        if (run->op == SL_EXP && run->count * l->listing.lanes >= SL_FEWEST_IN_LANES) return true;
    return false;
}

/* The natural order needs the fewest registers. In the tape's own, operations of one kind stand side by side, and the
 * dear ones can be done together. */
static void list_operations(lister *l, const sl_statements *statements, const bool *is_late, bool late) {
    enum { MOST_TOGETHER = 64 };
    const bool pairs = l->listing.lanes == 1 && sl_waits_for_divider(l->tape), gathers = has_exponentials_to_gather(l);
    for (int rank = 0; rank < l->tape->length; rank++) {
        const int i = pairs || gathers ? rank : l->tape->natural_order[rank];
        const sl_tape_statement *a = &statements->at[i];
        sl_value *result = l->values + l->tape->first_result + i;
        if (is_late[i] != late || *result != NOT_LISTED) continue;
        const int most = gathers && a->op == SL_EXP    ? MOST_TOGETHER
                         : pairs && is_division(a->op) ? 2
                                                       : 1,
                  ready = sl_side_by_side(l->tape, statements, i, most);
        int count = 1;
        while (count < ready && is_late[i + count] == late) count++;
        if (a->op == SL_EXP && count * l->listing.lanes >= SL_FEWEST_IN_LANES) {
            list_exponentials(l, a, count, result);
        } else if (is_division(a->op) && count == 2) {
            list_two_divisions(l, a, result);
        } else {
            sl_value operands[3] = {0};
            for (int k = 0; k < sl_arity(a->op); k++) operands[k] = value_of(l, a->operands[k]);
            *result = list_operation(l, a->op, operands[0], operands[1], operands[2]);
        }
    }
}

static sl_value *values_of(lister *l, const sl_ints *registers) {
    sl_value *values = SL_NEW(l->listing.arena, sl_value, registers->count);
    for (int k = 0; k < registers->count; k++) values[k] = value_of(l, registers->at[k]);
    return values;
}

/* The sums that it replaces are then needed no more, and drop out of the code. */
static void list_product(lister *l, const sl_product *product) {
    sl_value *sums = values_of(l, &product->starts);
    sl_list_product(&l->listing, product->matrix, values_of(l, &product->vector), sums);
    for (int i = 0; i < product->results.count; i++) l->values[product->results.at[i]] = sums[i];
}

static void list_tape(lister *l, sl_arena *lasting) {
    const sl_tape *tape = l->tape;
    const sl_statements statements = sl_statements_of(l->listing.arena, tape);
    const sl_products products = sl_find_products(lasting, l->listing.arena, tape, l->registers, &statements);
    list_operations(l, &statements, products.is_late, false);
    SL_EACH (product, products.all) list_product(l, product);
    list_operations(l, &statements, products.is_late, true);
    bool *is_written = SL_NEW(l->listing.arena, bool, tape->result_count);
    for (int k = 0; k < tape->output_count; k++) {
        const int result = tape->outputs[k] - tape->first_result;
        if (l->form == SL_IN_LANES && (result < 0 || is_written[result])) continue;
        if (result >= 0) is_written[result] = true;
        const int index = l->form == SL_IN_LANES ? tape->outputs[k] * SL_LANES : k * l->listing.lanes;
        sl_list_output(&l->listing, (sl_address){OUTPUTS, index}, value_of(l, statements.outputs[k]));
    }
}

sl_machine_function *sl_assemble_tape(sl_arena *arena, const sl_tape *tape, const sl_registers *registers,
                                      sl_tape_form form, sl_instruction_set set) {
    if (tape->length + tape->output_count > LONGEST_TAPE || registers->count > 16 * LONGEST_TAPE)
        sl_throw(arena, SL_FAILED, "the model is too large to gain from machine code");
    sl_arena *scratch = sl_arena_child(arena);
    const int lanes = form == SL_ONE_POINT ? 1 : form == SL_IN_LANES && set == SL_AVX512 ? SL_LANES : 4;
    const int count = tape->first_result + tape->length;
    lister l = {{scratch, .lanes = lanes}, tape, registers, form, .values = SL_NEW(scratch, sl_value, count)};
    for (int i = 0; i < count; i++) l.values[i] = NOT_LISTED;
    l.zero = sl_list_literal(&l.listing, 0);
    l.one = sl_list_literal(&l.listing, 1);
    l.minus_one = sl_list_literal(&l.listing, -1);
    l.sign = sl_list_literal(&l.listing, -0.0);
    l.magnitude = sl_list_magnitude_mask(&l.listing);
    list_tape(&l, arena);
    sl_machine_function *function = sl_assemble(arena, &l.listing, set);
    sl_arena_free(scratch);
    return function;
}

static sl_machine_function *make(sl_arena *arena, const void *subject) {
    const sl_native_tape *native = subject;
    return sl_assemble_tape(arena, &native->tape, &native->registers, native->form, native->set);
}

/* Outputs cost as much to translate as operations do, but get no quicker. */
static long calls_to_break_even(const sl_tape *tape) {
    return sl_calls_to_break_even(tape->length) * (1 + tape->output_count / (tape->length + FEW_OUTPUTS));
}

/* Whoever asks for four points at once is about to do so at every step, and need not wait. */
sl_native_tape *sl_native_tape_new(sl_arena *arena, const sl_tape *tape, const sl_registers *registers,
                                   sl_tape_form form, sl_eval eval) {
    sl_native_tape *native = SL_NEW(arena, sl_native_tape, 1);
    *native = (sl_native_tape){.tape = *tape, .registers = *registers, .form = form, .set = sl_instruction_set_here()};
    const bool waits = eval == SL_EVAL_AUTO && form != SL_FOUR_POINTS;
    if (eval != SL_EVAL_INTERPRETED)
        sl_make_lazily(arena, &native->code, make, native, waits ? calls_to_break_even(tape) : 0);
    return native;
}

void sl_native_run_lanes(sl_native_tape *native, sl_lanes *registers) {
    sl_machine_function *function = sl_request_code(&native->code);
    const int lanes = native->set == SL_AVX512 ? SL_LANES : 4;
    if (!function) sl_tape_run_lanes(&native->tape, registers);
    for (int first = 0; function && first < SL_LANES; first += lanes)
        function(registers[0] + first, registers[0] + first, registers[0], NULL, lanes);
}
