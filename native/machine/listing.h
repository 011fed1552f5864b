/* A listing is a function without loops or branches, on its way to machine code (code.h). Each instruction gives one
 * value, which never changes and is known by the instruction's number. A value has one number in each lane.
 *
 * The function takes four arrays. Its instructions may run in any order that their operands allow. */
#pragma once
#include "native/machine/product.h"

typedef int sl_value;

typedef enum {
    SL_DO_INPUT,
    SL_DO_LITERAL,
    SL_DO_ADD,
    SL_DO_SUB,
    SL_DO_MUL,
    SL_DO_DIV,
    SL_DO_MIN, /* a < b ? a : b */
    SL_DO_MAX, /* a > b ? a : b */
    SL_DO_AND, /* These two work on the bits. */
    SL_DO_XOR,
    SL_DO_SQRT,
    SL_DO_FLOOR,
    SL_DO_PAIR, /* In a listing of one lane: two numbers in one value. Where one is wanted, it stands for the first. */
    SL_DO_SECOND,  /* Of a pair. */
    SL_DO_LOOK_UP, /* In a listing of one lane: the entry of SL_CALLEES_ARRAY at the whole part of a. */
    SL_DO_CHOOSE,
    SL_DO_CALL,
    SL_DO_OUTPUT,
    /* These have a function of C work on an array on the stack. All but the last give no number, and are operands only
     * to keep the order. */
    SL_DO_PUT,
    SL_DO_PRODUCT,
    SL_DO_MAP,
    SL_DO_TAKE
} sl_opcode;

/* In the order of the processor's own numbers for them. Only the last holds if either side is NaN. */
typedef enum { SL_IF_EQUAL, SL_IF_LESS, SL_IF_AT_MOST, SL_IF_NAN } sl_condition;

/* Where the first lane stands in one of the function's arrays. The others follow it. */
typedef struct {
    int array, index;
} sl_address;

/* A function of C that a listing calls. It gets the array SL_CALLEES_ARRAY. */
typedef double sl_callee(double a, double b, const double *array);
typedef void sl_map(double *numbers, int count); /* One that replaces each of a multiple of four numbers. */
enum { SL_CALLEES_ARRAY = 2, SL_ARRAY_COUNT = 4 };

enum { SL_MOST_OPERANDS = 4 };
typedef struct {
    sl_opcode opcode : 8;
    unsigned operand_count : 8;
    bool is_shared; /* All lanes have the same number. */
    bool is_pair;
    sl_value operands[SL_MOST_OPERANDS];
    union {
        struct {
            sl_address address;
            sl_value replaced; /* By an output: the input at the same address, or -1. */
        };
        struct {
            union {
                const sl_strips *matrix;
                sl_map *map;
            };
            int local; /* The place among the function's locals. */
            int count; /* Of the locals that are mapped. */
        };
        double literal;
        sl_condition condition;
        sl_callee *callee;
    };
} sl_instruction;

typedef struct {
    sl_arena *arena;
    int lanes; /* 1, 4 or 8. */
    SL_LIST(sl_instruction) instructions;
    int local_count;
} sl_listing;

static inline bool sl_is_call(sl_opcode opcode) {
    return opcode == SL_DO_CALL || opcode == SL_DO_PRODUCT || opcode == SL_DO_MAP;
}

sl_value sl_list_input(sl_listing *listing, sl_address address);
sl_value sl_list_shared_input(sl_listing *listing, sl_address address); /* One number for all lanes. */
sl_value sl_list_literal(sl_listing *listing, double number);
sl_value sl_list_unary(sl_listing *listing, sl_opcode opcode, sl_value a);
sl_value sl_list_binary(sl_listing *listing, sl_opcode opcode, sl_value a, sl_value b);
sl_value sl_list_call(sl_listing *listing, sl_callee *callee, int operand_count, sl_value a, sl_value b);

/* Does the same operation on a[0] and b[0] and on a[1] and b[1], in the time of one. A root takes a alone. */
void sl_list_twice(sl_listing *listing, sl_opcode opcode, const sl_value a[2], const sl_value b[2],
                   sl_value results[2]);

/* `yes` where the condition holds between a and b, else `no`. */
sl_value sl_list_choice(sl_listing *listing, sl_condition condition, sl_value a, sl_value b, sl_value yes, sl_value no);

/* Replaces each of `sums` as sl_subtract_product does. The matrix must last as long as the code. */
void sl_list_product(sl_listing *listing, const sl_strips *matrix, const sl_value *vector, sl_value *sums);

/* Replaces each of `values` with one call for them all. */
void sl_list_map(sl_listing *listing, sl_map *map, int count, sl_value *values);

/* An address takes one output at most. If it has an input too, the second form must say which. */
void sl_list_output(sl_listing *listing, sl_address address, sl_value value);
void sl_list_replacement(sl_listing *listing, sl_value input, sl_value value);

/* The literal with every bit set but the sign, for SL_DO_AND. */
sl_value sl_list_magnitude_mask(sl_listing *listing);

/* A good order for the instructions that the outputs need, without the inputs and literals. */
sl_ints sl_schedule(const sl_listing *listing);
