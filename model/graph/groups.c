#include "model/graph/groups.h"

typedef struct {
    sl_arena *arena;
    const sl_tape *tape;
    const sl_tape_statement *statements;
    const sl_group **group_of;
} grouper;

/* The operation that gives operand k of operation i; negative for an input or a constant. */
static int source_of(const grouper *g, int i, int k) { return g->statements[i].operands[k] - g->tape->first_result; }

static bool is_dear(sl_op op) { return op == SL_DIV || op == SL_SQRT || op == SL_EXP; }

/* All that the members read must stand before the first of them. That keeps the groups in an order. */
static bool can_be_a_group(const grouper *g, const sl_group *group) {
    const int *members = group->members;
    for (int lane = 0; lane < group->count; lane++) {
        if (members[lane] < 0 || g->group_of[members[lane]]) return false;
        const sl_op op = g->statements[members[lane]].op;
        if (op != g->statements[members[0]].op || !(op <= SL_MUL || is_dear(op))) return false;
        for (int other = 0; other < group->count; other++) {
            if (other != lane && members[other] == members[lane]) return false;
            for (int k = 0; k < sl_arity(op); k++)
                if (source_of(g, members[lane], k) >= members[other]) return false;
        }
    }
    return true;
}

static void try_group(const grouper *g, sl_group group) {
    if (!can_be_a_group(g, &group)) return;
    sl_group *kept = SL_NEW(g->arena, sl_group, 1);
    *kept = group;
    for (int lane = 0; lane < group.count; lane++) g->group_of[group.members[lane]] = kept;
}

static void group_dear_operations(const grouper *g, const sl_statements *statements) {
    for (int first = 0, ready = 0; first < g->tape->length; first += ready) {
        ready = is_dear(g->statements[first].op) ? sl_side_by_side(g->tape, statements, first, g->tape->length) : 1;
        for (int i = first; ready >= SL_FEWEST_IN_LANES && i + 1 < first + ready; i += 4)
            try_group(g, (sl_group){first + ready - i < 4 ? first + ready - i : 4, {i, i + 1, i + 2, i + 3}});
    }
}

static void group_sources(const grouper *g, const sl_group *group) {
    for (int k = 0; k < sl_arity(g->statements[group->members[0]].op) && group->count >= SL_FEWEST_IN_LANES; k++) {
        sl_group sources = {group->count, {0}};
        for (int lane = 0; lane < group->count; lane++) sources.members[lane] = source_of(g, group->members[lane], k);
        try_group(g, sources);
    }
}

/* The operation of this kind on the results of a and b; or -1. */
static int user_of(const grouper *g, sl_op op, int a, int b) {
    for (int i = a; i < g->tape->length; i++)
        if (g->statements[i].op == op && source_of(g, i, 0) == a && source_of(g, i, 1) == b) return i;
    return -1;
}

/* If operation i reads the first members of two groups, it may have its like in the other lanes. */
static void group_users(const grouper *g, int i) {
    const sl_op op = g->statements[i].op;
    if (op > SL_MUL || source_of(g, i, 0) < 0 || source_of(g, i, 1) < 0) return;
    const sl_group *a = g->group_of[source_of(g, i, 0)], *b = g->group_of[source_of(g, i, 1)];
    if (!a || !b || a->count != b->count || a->members[0] != source_of(g, i, 0) || b->members[0] != source_of(g, i, 1))
        return;
    sl_group users = {a->count, {0}};
    for (int lane = 0; lane < a->count; lane++)
        users.members[lane] = user_of(g, op, a->members[lane], b->members[lane]);
    try_group(g, users);
}

const sl_group *const *sl_group_operations(sl_arena *arena, const sl_tape *tape, const sl_statements *statements) {
    const grouper g = {arena, tape, statements->at, SL_NEW(arena, const sl_group *, tape->length)};
    group_dear_operations(&g, statements);
    for (int i = tape->length - 1; i >= 0; i--)
        if (g.group_of[i] && g.group_of[i]->members[0] == i) group_sources(&g, g.group_of[i]);
    for (int i = 0; i < tape->length; i++) group_users(&g, i);
    return g.group_of;
}
