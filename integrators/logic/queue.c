#include "integrators/logic/queue.h"

static bool precedes(const sl_queued *a, const sl_queued *b) {
    return a->key != b->key ? a->key < b->key : a->serial < b->serial;
}

void sl_enqueue(sl_arena *arena, sl_queue *queue, double key, int gate, bool value) {
    const sl_queued item = {key, queue->serial++, gate, value};
    int at = SL_PUSH(arena, queue->heap, item);
    sl_queued *heap = queue->heap.at;
    for (; at > 0 && precedes(&item, &heap[(at - 1) / 2]); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = item;
}

sl_queued sl_dequeue(sl_queue *queue) {
    sl_queued *heap = queue->heap.at;
    const int count = --queue->heap.count;
    const sl_queued first = heap[0], last = heap[count];
    int at = 0;
    for (int child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &last)) break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return first;
}
