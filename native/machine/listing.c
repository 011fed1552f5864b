#include "native/machine/listing.h"

#include <stdint.h>
#include <string.h>

static sl_value add(sl_listing *listing, sl_instruction instruction) {
    if (instruction.operand_count > 0) instruction.is_shared = true;
    for (int k = 0; k < instruction.operand_count; k++)
        instruction.is_shared &= listing->instructions.at[instruction.operands[k]].is_shared;
    return SL_PUSH(listing->arena, listing->instructions, instruction);
}

sl_value sl_list_input(sl_listing *listing, sl_address address) {
    return add(listing, (sl_instruction){SL_DO_INPUT, .address = address});
}

sl_value sl_list_shared_input(sl_listing *listing, sl_address address) {
    return add(listing, (sl_instruction){SL_DO_INPUT, .is_shared = true, .address = address});
}

sl_value sl_list_literal(sl_listing *listing, double number) {
    return add(listing, (sl_instruction){SL_DO_LITERAL, .is_shared = true, .literal = number});
}

sl_value sl_list_magnitude_mask(sl_listing *listing) {
    double mask = 0;
    memcpy(&mask, &(int64_t){INT64_MAX}, sizeof mask);
    return sl_list_literal(listing, mask);
}

sl_value sl_list_unary(sl_listing *listing, sl_opcode opcode, sl_value a) {
    return add(listing, (sl_instruction){opcode, 1, .operands = {a}});
}

sl_value sl_list_binary(sl_listing *listing, sl_opcode opcode, sl_value a, sl_value b) {
    return add(listing, (sl_instruction){opcode, 2, .operands = {a, b}});
}

static sl_value pair_of(sl_listing *listing, const sl_value two[2]) {
    return add(listing, (sl_instruction){SL_DO_PAIR, 2, .is_pair = true, .operands = {two[0], two[1]}});
}

void sl_list_twice(sl_listing *listing, sl_opcode opcode, const sl_value a[2], const sl_value b[2],
                   sl_value results[2]) {
    sl_instruction both = {opcode, 1, .is_pair = true, .operands = {pair_of(listing, a)}};
    if (opcode != SL_DO_SQRT) both.operands[both.operand_count++] = pair_of(listing, b);
    results[0] = add(listing, both);
    results[1] = sl_list_unary(listing, SL_DO_SECOND, results[0]);
}

sl_value sl_list_call(sl_listing *listing, sl_callee *callee, int operand_count, sl_value a, sl_value b) {
    return add(listing, (sl_instruction){SL_DO_CALL, operand_count == 1 ? 1 : 2, .operands = {a, b}, .callee = callee});
}

sl_value sl_list_choice(sl_listing *listing, sl_condition condition, sl_value a, sl_value b, sl_value yes,
                        sl_value no) {
    return add(listing, (sl_instruction){SL_DO_CHOOSE, 4, .operands = {a, b, yes, no}, .condition = condition});
}

/* Puts a value in the next local. `last` is the instruction that filled the one before, or -1. */
static sl_value put(sl_listing *listing, sl_value value, sl_value last) {
    return add(listing, (sl_instruction){SL_DO_PUT, last < 0 ? 1 : 2, .operands = {value, last},
                                         .local = listing->local_count++});
}

static void take(sl_listing *listing, sl_value call, int first, int count, sl_value *values) {
    for (int i = 0; i < count; i++)
        values[i] = add(listing, (sl_instruction){SL_DO_TAKE, 1, .operands = {call}, .local = first + i});
}

void sl_list_product(sl_listing *listing, const sl_strips *matrix, const sl_value *vector, sl_value *sums) {
    const int first = listing->local_count;
    sl_value last = -1;
    for (int k = 0; k < matrix->columns; k++) last = put(listing, vector[k], last);
    for (int i = 0; i < matrix->rows; i++) last = put(listing, sums[i], last);
    last = add(listing, (sl_instruction){SL_DO_PRODUCT, 1, .operands = {last}, .matrix = matrix, .local = first});
    take(listing, last, first + matrix->columns, matrix->rows, sums);
}

/* The last value is repeated up to a multiple of four numbers. */
void sl_list_map(sl_listing *listing, sl_map *map, int count, sl_value *values) {
    const int first = listing->local_count;
    sl_value last = -1;
    for (int i = 0; i < count || i * listing->lanes % 4 != 0; i++)
        last = put(listing, values[i < count ? i : count - 1], last);
    last = add(listing, (sl_instruction){SL_DO_MAP, 1, .operands = {last}, .map = map, .local = first,
                                         .count = listing->local_count - first});
    take(listing, last, first, count, values);
}

void sl_list_output(sl_listing *listing, sl_address address, sl_value value) {
    add(listing, (sl_instruction){SL_DO_OUTPUT, 1, .operands = {value}, .address = address, .replaced = -1});
}

void sl_list_replacement(sl_listing *listing, sl_value input, sl_value value) {
    const sl_address address = listing->instructions.at[input].address;
    add(listing, (sl_instruction){SL_DO_OUTPUT, 1, .operands = {value}, .address = address, .replaced = input});
}
