/* Registers are given out in one pass. When none is free, the value whose next use is furthest away gives up its own
 * (Belady, 1966), and is written to the stack unless it stands in memory already.
 *
 *     the bytes:  literals | room for the function's start | its body
 *     the frame:  the function's arguments | the operands of a call in lanes | locals | spilled values */
#include "native/machine/translate.h"

#include <limits.h>
#include <string.h>

enum { NEVER = INT_MAX, NONE = -1, MOST_REGISTERS = 32, WIDEST = 64 };
enum { CALL_OPERANDS = WIDEST, FIRST_SLOT_IN_LANES = CALL_OPERANDS + 2 * WIDEST };
enum { LARGEST_FRAME = 256 << 10 }; /* Threads commonly have 8 MB of stack, and seldom under 512 kB. */
enum { ROOM_FOR_START = 1024 };     /* Enough to touch each page of that. */
enum { SOON = 48 }; /* A value in memory is worth a register if it is needed again within so many instructions. */

/* The four arrays, and the number of lanes that count. */
static const sl_x86_base arguments[] = {SL_RDI, SL_RSI, SL_RDX, SL_RCX, SL_R8};

typedef struct {
    sl_x86_operand home; /* Where it stands in memory, if that has a base. */
    int reg, next_use;
} value_state;

typedef struct {
    sl_x86 x;
    const sl_instruction *instructions;
    value_state *values;
    int now;               /* The place in the schedule. */
    const int *uses_after; /* For each operand of the present instruction, its next use after this. */

    sl_value holder[MOST_REGISTERS];
    uint32_t usable, free, pinned; /* Sets of vector registers. The pinned ones hold the present operands. */
    uint32_t lost;                 /* The general registers whose arguments a call has overwritten. */
    bool has_calls;
    int frame, first_local;
    sl_ints free_slots;
} translator;

/* ---- Memory ---- */

static sl_x86_operand on_stack(int offset) { return (sl_x86_operand){SL_RSP, false, offset}; }

static sl_x86_operand in_array(sl_address address, bool is_broadcast) {
    return (sl_x86_operand){arguments[address.array], is_broadcast, address.index * (int)sizeof(double)};
}

static sl_x86_operand reach(translator *t, sl_x86_operand memory) {
    if (!(t->lost >> memory.base & 1)) return memory;
    for (int k = 0; k < SL_ARRAY_COUNT; k++)
        if (arguments[k] == memory.base) sl_x86_restore(&t->x, memory.base, 8 * k);
    t->lost &= ~(1U << memory.base);
    return memory;
}

static int grow_frame(translator *t, int values) {
    const int offset = t->frame;
    if (offset + 8L * t->x.lanes * values > LARGEST_FRAME)
        sl_throw(t->x.arena, SL_FAILED, "machine code would need too much of the stack");
    t->frame += 8 * t->x.lanes * values;
    return offset;
}

static sl_x86_operand new_slot(translator *t) {
    return on_stack(t->free_slots.count > 0 && t->x.lanes != 2 ? t->free_slots.at[--t->free_slots.count]
                                                               : grow_frame(t, 1));
}

static sl_x86_operand local_of(const translator *t, const sl_instruction *instruction) {
    return on_stack(t->first_local + 8 * t->x.lanes * instruction->local);
}

/* A pair is moved and worked on as if the listing had two lanes. Returns the lanes to go back to. */
static int widen_for(translator *t, sl_value value) {
    const int lanes = t->x.lanes;
    if (t->instructions[value].is_pair) t->x.lanes = 2;
    return lanes;
}

/* ---- Registers ---- */

static void hold(translator *t, sl_value value, int reg) {
    t->values[value].reg = reg;
    t->holder[reg] = value;
    t->free &= ~(1U << reg);
}

static void let_go(translator *t, value_state *v) {
    if (v->reg != NONE) t->free |= 1U << v->reg;
    v->reg = NONE;
}

static void spill(translator *t, int reg) {
    value_state *v = &t->values[t->holder[reg]];
    const int lanes = widen_for(t, t->holder[reg]);
    if (v->home.base == SL_NO_BASE) sl_x86_store(&t->x, v->home = new_slot(t), reg);
    t->x.lanes = lanes;
    let_go(t, v);
}

/* The low registers make the shortest instructions. */
static int free_register(translator *t) {
    if (t->free) return __builtin_ctz(t->free);
    int best = 0, furthest = -1;
    for (uint32_t left = t->usable & ~t->pinned; left; left &= left - 1) {
        const int reg = __builtin_ctz(left), use = t->values[t->holder[reg]].next_use;
        best = use > furthest ? reg : best;
        furthest = use > furthest ? use : furthest;
    }
    spill(t, best);
    return best;
}

static int in_register(translator *t, sl_value value) {
    const value_state *v = &t->values[value];
    const bool is_held = v->reg >= 0;
    const int reg = is_held ? v->reg : free_register(t);
    const int lanes = widen_for(t, value);
    if (!is_held) sl_x86_load(&t->x, reg, reach(t, v->home));
    t->x.lanes = lanes;
    hold(t, value, reg);
    t->pinned |= 1U << reg;
    return reg;
}

static sl_x86_operand wherever(const translator *t, sl_value value) {
    const value_state *v = &t->values[value];
    return v->reg != NONE ? sl_x86_register(v->reg) : v->home;
}

/* Frees the registers and slots of the operands that are not needed again. They keep their numbers for now. */
static void pass_operands(translator *t, const sl_instruction *instruction) {
    for (int k = 0; k < instruction->operand_count; k++) {
        value_state *v = &t->values[instruction->operands[k]];
        v->next_use = t->uses_after[k];
        if (v->next_use != NEVER) continue;
        let_go(t, v);
        if (v->home.base == SL_RSP) SL_PUSH(t->x.arena, t->free_slots, v->home.offset);
    }
    t->pinned = 0;
}

/* ---- Instructions ---- */

static int result_register(translator *t, sl_value value) {
    const int reg = free_register(t);
    hold(t, value, reg);
    return reg;
}

/* The register comes before the operands' slots are freed, since a spill might otherwise take one that is yet to be
 * read. It is an operand's own if that is needed no more. */
static int register_after(translator *t, sl_value value) {
    const sl_instruction *instruction = &t->instructions[value];
    for (int k = 0; k < instruction->operand_count; k++)
        if (t->uses_after[k] == NEVER) let_go(t, &t->values[instruction->operands[k]]);
    const int reg = result_register(t, value);
    pass_operands(t, instruction);
    return reg;
}

/* Only the second operand can come straight from memory. So a sum or product has there the one that is in no register,
 * or else the one that is needed again later. */
static bool is_better_swapped(const translator *t, const sl_instruction *instruction) {
    if (instruction->opcode != SL_DO_ADD && instruction->opcode != SL_DO_MUL) return false;
    if (t->values[instruction->operands[0]].reg != NONE) return false;
    return t->values[instruction->operands[1]].reg != NONE || t->uses_after[0] > t->uses_after[1];
}

static void compute(translator *t, sl_value value) {
    const sl_instruction *instruction = &t->instructions[value];
    const int first = is_better_swapped(t, instruction), second = instruction->operand_count - 1 - first;
    const sl_value b = instruction->operands[second];
    const int a_register = in_register(t, instruction->operands[first]);
    const bool stays_in_memory = t->values[b].reg == NONE && t->uses_after[second] - t->now > SOON &&
                                 sl_x86_can_read(&t->x, instruction->opcode, t->values[b].home);
    const sl_x86_operand b_operand = stays_in_memory ? reach(t, t->values[b].home) : sl_x86_register(in_register(t, b));
    const int result = register_after(t, value), lanes = widen_for(t, value);
    sl_x86_compute(&t->x, instruction->opcode, result, a_register, b_operand);
    t->x.lanes = lanes;
}

static void choose(translator *t, sl_value value) {
    const sl_instruction *instruction = &t->instructions[value];
    int r[SL_MOST_OPERANDS];
    for (int k = 0; k < SL_MOST_OPERANDS; k++) r[k] = in_register(t, instruction->operands[k]);
    sl_x86_choose(&t->x, instruction->condition, register_after(t, value), r[0], r[1], r[2], r[3]);
}

static void look_up(translator *t, sl_value value) {
    const int index = in_register(t, t->instructions[value].operands[0]);
    const sl_x86_base array = reach(t, in_array((sl_address){SL_CALLEES_ARRAY, 0}, false)).base;
    sl_x86_look_up(&t->x, register_after(t, value), array, index);
}

static void output(translator *t, const sl_instruction *instruction) {
    const sl_x86_operand place = in_array(instruction->address, false);
    if (instruction->replaced != NONE && t->values[instruction->replaced].next_use != NEVER) {
        in_register(t, instruction->replaced);
        t->values[instruction->replaced].home.base = SL_NO_BASE;
    }
    value_state *v = &t->values[instruction->operands[0]];
    const int reg = in_register(t, instruction->operands[0]);
    sl_x86_store(&t->x, reach(t, place), reg);
    if (v->home.base == SL_NO_BASE && !t->instructions[instruction->operands[0]].is_pair) v->home = place;
    pass_operands(t, instruction);
}

/* ---- Calls ---- */

static void spill_all(translator *t) {
    for (uint32_t held = t->usable & ~t->free; held; held &= held - 1) spill(t, __builtin_ctz(held));
}

static void call_function(translator *t, uintptr_t function) {
    sl_x86_call(&t->x, function);
    for (int k = 0; k < SL_ARRAY_COUNT; k++) t->lost |= 1U << arguments[k];
}

/* The operands go in the first two registers, and the result comes in the first. */
static void call_once(translator *t, sl_value value) {
    const sl_instruction *instruction = &t->instructions[value];
    sl_x86_operand from[2] = {0};
    for (int k = 0; k < instruction->operand_count; k++) from[k] = wherever(t, instruction->operands[k]);
    for (int k = 0; k < instruction->operand_count; k++)
        if (t->uses_after[k] == NEVER) let_go(t, &t->values[instruction->operands[k]]);
    spill_all(t);
    if (instruction->operand_count == 2) sl_x86_load(&t->x, SL_X86_SPARE, reach(t, from[1]));
    sl_x86_load(&t->x, 0, reach(t, from[0]));
    if (instruction->operand_count == 2) sl_x86_load(&t->x, 1, sl_x86_register(SL_X86_SPARE));
    pass_operands(t, instruction);
    sl_x86_restore(&t->x, SL_RDI, 8 * SL_CALLEES_ARRAY);
    call_function(t, (uintptr_t)instruction->callee);
    hold(t, value, 0);
}

/* The lanes beyond `count` repeat the last result, since what the stack happens to hold could be slow to work with. */
static void call_by_lane(sl_callee *callee, const double *array, const double *operands, double *results, int count,
                         int lanes) {
    double result = 0;
    for (int k = 0; k < lanes; k++) {
        if (k < count) result = callee(operands[k], operands[WIDEST / sizeof(double) + k], array);
        results[k] = result;
    }
}

static void call_in_lanes(translator *t, sl_value value) {
    const sl_instruction *instruction = &t->instructions[value];
    for (int k = 0; k < instruction->operand_count; k++)
        sl_x86_store(&t->x, on_stack(CALL_OPERANDS + k * WIDEST), in_register(t, instruction->operands[k]));
    pass_operands(t, instruction);
    spill_all(t);
    t->values[value].home = new_slot(t);
    sl_x86_set(&t->x, SL_RDI, (uintptr_t)instruction->callee);
    sl_x86_restore(&t->x, SL_RSI, 8 * SL_CALLEES_ARRAY);
    sl_x86_point_at(&t->x, SL_RDX, CALL_OPERANDS);
    sl_x86_point_at(&t->x, SL_RCX, t->values[value].home.offset);
    if (instruction->is_shared)
        sl_x86_set(&t->x, SL_R8, 1);
    else
        sl_x86_restore(&t->x, SL_R8, 8 * SL_ARRAY_COUNT);
    sl_x86_set(&t->x, SL_R9, (uint64_t)t->x.lanes);
    call_function(t, (uintptr_t)call_by_lane);
}

static void put(translator *t, const sl_instruction *instruction) {
    sl_x86_store(&t->x, local_of(t, instruction), in_register(t, instruction->operands[0]));
    pass_operands(t, instruction);
}

static void call_product(translator *t, const sl_instruction *instruction) {
    spill_all(t);
    sl_x86_set(&t->x, SL_RDI, (uintptr_t)instruction->matrix);
    sl_x86_point_at(&t->x, SL_RSI, local_of(t, instruction).offset);
    sl_x86_set(&t->x, SL_RDX, (uint64_t)t->x.lanes);
    sl_x86_restore(&t->x, SL_RCX, 8 * SL_ARRAY_COUNT);
    call_function(t, (uintptr_t)sl_subtract_product);
}

static void call_map(translator *t, const sl_instruction *instruction) {
    spill_all(t);
    sl_x86_point_at(&t->x, SL_RDI, local_of(t, instruction).offset);
    sl_x86_set(&t->x, SL_RSI, (uint64_t)instruction->count * t->x.lanes);
    call_function(t, (uintptr_t)instruction->map);
}

/* ---- AddressSanitizer cannot see into machine code, so under it a function first has its arrays checked ---- */

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { CHECKS_ARRAYS = true };

/* Reading the first bad byte brings the sanitizer's own report. */
static void check_array(double *array, size_t first, size_t end) {
    const volatile char *bad = __asan_region_is_poisoned(array + first, (end - first) * sizeof *array);
    if (bad) (void)*bad;
}

static void add_checks(translator *t, const sl_listing *listing) {
    for (int k = 0; k < SL_ARRAY_COUNT; k++) {
        int first = INT_MAX, end = 0;
        SL_EACH (access, listing->instructions) {
            if ((access->opcode != SL_DO_INPUT && access->opcode != SL_DO_OUTPUT) || access->address.array != k)
                continue;
            const int width = access->opcode == SL_DO_INPUT && access->is_shared ? 1 : listing->lanes;
            if (access->address.index < first) first = access->address.index;
            if (access->address.index + width > end) end = access->address.index + width;
        }
        if (end == 0) continue;
        sl_x86_restore(&t->x, SL_RDI, 8 * k);
        sl_x86_set(&t->x, SL_RSI, (uint64_t)first);
        sl_x86_set(&t->x, SL_RDX, (uint64_t)end);
        call_function(t, (uintptr_t)check_array);
    }
}
#else
enum { CHECKS_ARRAYS = false };
static void add_checks(const translator *t, const sl_listing *listing) { (void)t, (void)listing; }
#endif

/* ---- The whole ---- */

static void add_bytes(sl_x86 *x, const void *bytes, int count) {
    x->bytes.at = sl_reserve(x->arena, x->bytes.at, (long)x->bytes.count + count, &x->bytes.capacity, 1);
    if (bytes) memcpy(x->bytes.at + x->bytes.count, bytes, (size_t)count);
    x->bytes.count += count;
}

/* The literals stand in the order of their first use. */
static void find_homes(translator *t, const sl_ints *order) {
    SL_EACH (value, *order) {
        const sl_instruction *user = &t->instructions[*value];
        t->has_calls |= sl_is_call(user->opcode);
        for (int k = 0; k < user->operand_count; k++) {
            const sl_instruction *operand = &t->instructions[user->operands[k]];
            sl_x86_operand *home = &t->values[user->operands[k]].home;
            if (operand->operand_count > 0 || home->base != SL_NO_BASE) continue;
            const bool is_broadcast = operand->is_shared && t->x.lanes > 1;
            *home = operand->opcode == SL_DO_INPUT ? in_array(operand->address, is_broadcast)
                                                   : (sl_x86_operand){SL_RIP, is_broadcast, t->x.bytes.count};
            if (operand->opcode == SL_DO_LITERAL) add_bytes(&t->x, &operand->literal, sizeof operand->literal);
        }
    }
}

/* Lists the next use after each use, in the order of the uses. A value that is two operands at once ends at the second.
 */
static const int *find_uses(translator *t, const sl_ints *order) {
    long count = 0;
    SL_EACH (value, *order) count += t->instructions[*value].operand_count;
    int *uses = SL_NEW(t->x.arena, int, count) + count;
    for (int now = order->count - 1; now >= 0; now--) {
        const sl_instruction *instruction = &t->instructions[order->at[now]];
        for (int k = instruction->operand_count - 1; k >= 0; k--) {
            *--uses = t->values[instruction->operands[k]].next_use;
            t->values[instruction->operands[k]].next_use = now;
        }
    }
    return uses;
}

static void add_body(translator *t, const sl_listing *listing, const sl_ints *order) {
    t->uses_after = find_uses(t, order);
    if (t->has_calls) t->frame = t->x.lanes > 1 ? FIRST_SLOT_IN_LANES : (int)sizeof(void *) * SL_COUNT(arguments);
    t->first_local = grow_frame(t, listing->local_count);
    for (int k = 0; k < SL_COUNT(arguments) && t->has_calls; k++) sl_x86_save(&t->x, 8 * k, arguments[k]);
    add_checks(t, listing);
    for (t->now = 0; t->now < order->count; t->now++) {
        const sl_value value = order->at[t->now];
        switch (t->instructions[value].opcode) {
        case SL_DO_LOOK_UP: look_up(t, value); break;
        case SL_DO_CHOOSE: choose(t, value); break;
        case SL_DO_CALL: (t->x.lanes > 1 ? call_in_lanes : call_once)(t, value); break;
        case SL_DO_OUTPUT: output(t, &t->instructions[value]); break;
        case SL_DO_PUT: put(t, &t->instructions[value]); break;
        case SL_DO_PRODUCT: call_product(t, &t->instructions[value]); break;
        case SL_DO_MAP: call_map(t, &t->instructions[value]); break;
        case SL_DO_TAKE: t->values[value].home = local_of(t, &t->instructions[value]); break;
        default: compute(t, value);
        }
        t->uses_after += t->instructions[value].operand_count;
    }
    sl_x86_leave(&t->x, t->frame);
}

sl_translation sl_translate(const sl_listing *listing, bool has_avx512) {
    const sl_ints order = sl_schedule(listing);
    translator t = {.x = {listing->arena, .lanes = listing->lanes, .has_avx512 = has_avx512},
                    .instructions = listing->instructions.at,
                    .has_calls = CHECKS_ARRAYS,
                    .values = SL_NEW(listing->arena, value_state, listing->instructions.count)};
    t.free = t.usable = (has_avx512 ? UINT32_MAX : UINT16_MAX) & ~(1U << SL_X86_SPARE);
    for (int i = 0; i < listing->instructions.count; i++)
        t.values[i] = (value_state){{.base = SL_NO_BASE}, NONE, NEVER};
    sl_x86 start = t.x;
    find_homes(&t, &order);
    add_bytes(&t.x, NULL, ROOM_FOR_START + (-t.x.bytes.count & (WIDEST - 1)));
    const int body = t.x.bytes.count;
    add_body(&t, listing, &order);

    sl_x86_enter(&start, t.frame); /* Only now is the size of the frame known. */
    memcpy(t.x.bytes.at + body - start.bytes.count, start.bytes.at, (size_t)start.bytes.count);
    return (sl_translation){t.x.bytes.at, t.x.bytes.count, body - start.bytes.count};
}
