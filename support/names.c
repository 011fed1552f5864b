#include "support/names.h"

#include <string.h>

static uint32_t hash_of(const char *name) {
    uint64_t hash = SL_HASH_START;
    for (const char *c = name; *c; c++) hash = sl_hash_add(hash, (unsigned char)sl_lower(*c));
    return (uint32_t)(hash ^ hash >> 32);
}

/* The entry with this name, or else a free one. */
static sl_name_entry *entry_for(const sl_names *names, const char *name, uint32_t hash) {
    for (uint32_t i = hash;; i++) {
        sl_name_entry *entry = &names->entries[i & (uint32_t)(names->capacity - 1)];
        if (!entry->name) return entry;
        if (entry->hash == hash && (names->minds_case ? strcmp(entry->name, name) == 0 : sl_same(entry->name, name)))
            return entry;
    }
}

void sl_names_put(sl_arena *arena, sl_names *names, const char *name, int number) {
    if (2 * names->count >= names->capacity) {
        const sl_names old = *names;
        names->capacity = old.capacity > 0 ? 2 * old.capacity : 32;
        names->entries = SL_NEW(arena, sl_name_entry, names->capacity);
        for (int i = 0; i < old.capacity; i++)
            if (old.entries[i].name) *entry_for(names, old.entries[i].name, old.entries[i].hash) = old.entries[i];
    }
    const uint32_t hash = hash_of(name);
    sl_name_entry *entry = entry_for(names, name, hash);
    names->count += !entry->name;
    *entry = (sl_name_entry){name, number, hash};
}

void sl_names_offer(const sl_names *names, sl_guess *guess) {
    for (int i = 0; i < names->capacity; i++)
        if (names->entries[i].name) sl_guess_offer(guess, names->entries[i].name);
}

int sl_names_get(const sl_names *names, const char *name) {
    const sl_name_entry *entry = names->capacity ? entry_for(names, name, hash_of(name)) : NULL;
    return entry && entry->name ? entry->number : -1;
}
