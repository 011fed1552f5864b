/* A priority queue, as a binary heap. Of equal keys, the one that was put in first comes out first. */
#pragma once
#include "support/arena.h"

typedef struct {
    double key;
    long serial;
    int gate;
    bool value;
} sl_queued;

typedef struct {
    SL_LIST(sl_queued) heap; /* The next to come out stands first. */
    long serial;
} sl_queue;

void sl_enqueue(sl_arena *arena, sl_queue *queue, double key, int gate, bool value);
sl_queued sl_dequeue(sl_queue *queue);
