/* A hash table from names to numbers. All zero is the empty one, which takes names in any letter case. */
#pragma once
#include "support/text.h"
#include <stdint.h>

typedef struct {
    const char *name;
    int number;
    uint32_t hash; /* It spares a look at most names that differ. */
} sl_name_entry;

typedef struct {
    sl_name_entry *entries;
    int count, capacity;
    bool minds_case;
} sl_names;

/* The table keeps the pointer `name`, not a copy. */
void sl_names_put(sl_arena *arena, sl_names *names, const char *name, int number);
int sl_names_get(const sl_names *names, const char *name); /* -1 if it is not there. */
void sl_names_offer(const sl_names *names, sl_guess *guess);

/* One round of the FNV-1a hash. */
#define SL_HASH_START UINT64_C(0xcbf29ce484222325)
static inline uint64_t sl_hash_add(uint64_t hash, uint64_t item) { return (hash ^ item) * UINT64_C(0x100000001b3); }
