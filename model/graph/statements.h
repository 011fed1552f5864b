/* A tape as a compiler wants it. A long tape uses a register many times; here operation i has the register
 * first_result + i to itself, so the operations may run in their natural order. */
#pragma once
#include "model/graph/tape.h"

typedef struct {
    sl_op op;
    int operands[3];
} sl_tape_statement;

typedef struct {
    const sl_tape_statement *at;
    const int *outputs;
} sl_statements;

sl_statements sl_statements_of(sl_arena *arena, const sl_tape *tape);

/* How many operations from i on, up to `most`, are of one kind and do not wait for each other. */
int sl_side_by_side(const sl_tape *tape, const sl_statements *statements, int i, int most);

/* Fewer numbers than this are not worth gathering into the lanes of a vector. */
enum { SL_FEWEST_IN_LANES = 3 };
