/* Which operations of a tape are done together at one point, in the lanes of a vector. Divisions, roots and
 * exponentials are dear, so up to four of a kind make a group. From there the groups spread to the operations before
 * and after, as long as those are alike in all lanes (Larsen and Amarasinghe, 2000). */
#pragma once
#include "model/graph/statements.h"

typedef struct {
    int count;
    int members[4];
} sl_group;

/* For each operation its group, or NULL. No member waits for another, and no two groups for each other. */
const sl_group *const *sl_group_operations(sl_arena *arena, const sl_tape *tape, const sl_statements *statements);
