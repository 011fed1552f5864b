/* Exact derivatives, as new nodes. */
#pragma once
#include "mbd/graph/walk.h"

typedef struct {
    int variable;
    sl_node node;
} sl_partial;

typedef SL_LIST(sl_partial) sl_partials;

/* Replaces the list's contents by the partial derivatives of `root` that are not identically zero. */
void sl_gradient(sl_graph *graph, sl_node root, sl_partials *out);

/* Replaces each root by its derivative in time, where variable i has the rate by_variable[i].
 * With by_variable NULL the variables stand still. */
void sl_differentiate(sl_graph *graph, sl_node *roots, int count, const sl_node *by_variable);
