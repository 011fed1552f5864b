#include "support/arena.h"

#include "support/number.h"
#include <errno.h>
#include <limits.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { LONG_LIST_BYTES = 4 << 20 };

/* The head of every allocation. An arena's blocks form a ring. */
typedef struct block {
    alignas(max_align_t) struct block *older;
    struct block *newer;
    void (*release)(void *);
    void *resource;
} block;

typedef struct {
    jmp_buf jump;
    sl_error *error;
} trap;

struct sl_arena {
    block ring;
    trap *trap;
    sl_arena *parent;
    block *entry_in_parent;
    bool has_run_out; /* Kept in the eldest. */
};

static void link_block(block *item) { item->older->newer = item->newer->older = item; }

static void remove_block(block *item) {
    item->older->newer = item->newer;
    item->newer->older = item->older;
    free(item);
}

sl_arena *sl_arena_new(void) {
    sl_arena *arena = calloc(1, sizeof *arena);
    if (arena) arena->ring.older = arena->ring.newer = &arena->ring;
    return arena;
}

void sl_arena_free(sl_arena *arena) {
    if (!arena) return;
    if (arena->entry_in_parent) remove_block(arena->entry_in_parent);
    for (const block *item = arena->ring.older; item != &arena->ring; item = item->older)
        if (item->release) item->release(item->resource);
    for (block *item = arena->ring.older; item != &arena->ring;) {
        block *older = item->older;
        free(item);
        item = older;
    }
    free(arena);
}

static block *add_block(sl_arena *arena, size_t size) {
    block *item = calloc(1, sizeof *item + size);
    if (!item) return NULL;
    item->older = arena->ring.older;
    item->newer = &arena->ring;
    link_block(item);
    return item;
}

void sl_arena_defer(sl_arena *arena, void (*release)(void *), void *resource) {
    block *item = add_block(arena, 0);
    if (!item) {
        release(resource);
        sl_out_of_memory(arena);
    }
    item->release = release;
    item->resource = resource;
}

/* The parent is going through its blocks, and frees the child's entry itself. */
static void free_child(void *child) {
    ((sl_arena *)child)->entry_in_parent = NULL;
    sl_arena_free(child);
}

sl_arena *sl_arena_child(sl_arena *parent) {
    sl_arena *child = sl_arena_new();
    if (!child) sl_out_of_memory(parent);
    sl_arena_defer(parent, free_child, child);
    child->parent = parent;
    child->entry_in_parent = parent->ring.older;
    return child;
}

sl_status sl_try(sl_arena *arena, sl_task *task, void *context, sl_error *error) {
    sl_error unwanted;
    trap here = {.error = error ? error : &unwanted};
    trap *const outer = arena->trap;
    sl_error_clear(here.error);
    arena->trap = &here;
    if (setjmp(here.jump) == 0) task(arena, context);
    arena->trap = outer;
    return here.error->status;
}

sl_status sl_try_optional(sl_arena *arena, sl_task *task, void *context, sl_error *error) {
    const bool had_run_out = *sl_shortage(arena);
    const sl_status status = sl_try(arena, task, context, error);
    *sl_shortage(arena) = had_run_out;
    return status;
}

sl_arena *sl_try_new(sl_task *task, void *context, sl_error *error) {
    sl_arena *arena = sl_arena_new();
    if (arena && sl_try(arena, task, context, error) == SL_OK) return arena;
    if (!arena) sl_error_set(error, SL_NO_MEMORY, "out of memory");
    sl_arena_free(arena);
    return NULL;
}

sl_status sl_try_once(sl_task *task, void *context, sl_error *error) {
    sl_error unwanted;
    if (!error) error = &unwanted;
    sl_arena_free(sl_try_new(task, context, error));
    return error->status;
}

void sl_throw_error(sl_arena *arena, const sl_error *error) {
    while (!arena->trap) arena = arena->parent;
    *arena->trap->error = *error;
    longjmp(arena->trap->jump, 1);
}

void sl_throw(sl_arena *arena, sl_status status, const char *format, ...) {
    sl_error thrown = {.status = status, .cause = sl_usual_cause(status)};
    va_list arguments;
    va_start(arguments, format);
    sl_vprint(thrown.message, sizeof thrown.message, format, arguments);
    va_end(arguments);
    sl_throw_error(arena, &thrown);
}

void sl_throw_errno(sl_arena *arena, sl_status status, int code, const char *format, ...) {
    if (code == ENOMEM) sl_out_of_memory(arena);
    sl_error failed;
    va_list arguments;
    va_start(arguments, format);
    sl_vprint(failed.message, sizeof failed.message, format, arguments);
    va_end(arguments);
    sl_throw(arena, status, "%s: %s", failed.message, strerror(code));
}

void sl_out_of_memory(sl_arena *arena) {
    *sl_shortage(arena) = true;
    sl_throw_error(arena, &(sl_error){SL_NO_MEMORY, "out of memory", SL_CAUSE_NO_MEMORY});
}

bool *sl_shortage(sl_arena *arena) {
    while (arena->parent) arena = arena->parent;
    return &arena->has_run_out;
}

void *sl_alloc(sl_arena *arena, long count, size_t size) {
    size_t bytes = 0;
    const bool is_sane =
        count >= 0 && count <= INT_MAX && !__builtin_mul_overflow((size_t)count, size, &bytes) && bytes <= PTRDIFF_MAX;
    block *item = is_sane ? add_block(arena, bytes) : NULL;
    if (!item) sl_out_of_memory(arena);
    return item + 1;
}

void *sl_reserve(sl_arena *arena, void *items, long count, int *capacity, size_t size) {
    if (items && count <= *capacity) return items;
    /* The spare room is filled with zeros, which is dear in a long list; and the system moves that without copying. */
    const long spare = count * size < LONG_LIST_BYTES ? count / 2 + 3 : count / 8, wanted = count + spare;
    if (wanted > INT_MAX) sl_out_of_memory(arena);
    if (items) {
        block *item = realloc((block *)items - 1, sizeof *item + (size_t)wanted * size);
        if (!item) sl_out_of_memory(arena);
        link_block(item);
        items = item + 1;
        memset((char *)items + (size_t)*capacity * size, 0, (size_t)(wanted - *capacity) * size);
    } else {
        items = sl_alloc(arena, wanted, size);
    }
    *capacity = (int)wanted;
    return items;
}

void *sl_copy_items(sl_arena *arena, void *items, int *capacity, const void *from, int count, size_t size) {
    return count > 0 ? memcpy(sl_reserve(arena, items, count, capacity, size), from, count * size) : items;
}
