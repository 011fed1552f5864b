#include "model/graph/statements.h"

static int renumbered(const sl_tape *tape, const int *writer, int index) {
    return index < tape->first_result ? index : tape->first_result + writer[index - tape->first_result];
}

sl_statements sl_statements_of(sl_arena *arena, const sl_tape *tape) {
    sl_tape_statement *all = SL_NEW(arena, sl_tape_statement, tape->length);
    int *outputs = SL_NEW(arena, int, tape->output_count), *writer = SL_NEW(arena, int, tape->result_count), i = 0;
    const int *third = tape->thirds.at;
    SL_EACH (run, tape->runs)
        for (int result = run->result; result < run->result + run->count; result++, i++) {
            const int operands[] = {tape->operands[i].a, tape->operands[i].b, sl_arity(run->op) == 3 ? *third++ : 0};
            all[i].op = run->op;
            for (int k = 0; k < SL_COUNT(operands); k++) all[i].operands[k] = renumbered(tape, writer, operands[k]);
            writer[result - tape->first_result] = i;
        }
    for (int k = 0; k < tape->output_count; k++) outputs[k] = renumbered(tape, writer, tape->outputs[k]);
    return (sl_statements){all, outputs};
}

int sl_side_by_side(const sl_tape *tape, const sl_statements *statements, int i, int most) {
    int count = 1;
    for (; count < most && i + count < tape->length && statements->at[i + count].op == statements->at[i].op; count++)
        for (int k = 0; k < sl_arity(statements->at[i].op); k++)
            if (statements->at[i + count].operands[k] >= tape->first_result + i) return count;
    return count;
}
