/* Desbrun's filter for a spring network. One scalar matrix, A = diag(m) - h C - h^2 H, serves all three axes and is
 * factored once for each step size. H_ij = k_ij and H_ii = -sum_j k_ij; C is made from the dashpots in the same way.
 * The rows and columns of pins are left out. */
#pragma once
#include "integrators/springs/network.h"

typedef struct sl_filter sl_filter;

sl_filter *sl_filter_new(sl_stage *stage);
void sl_filter_forget(sl_filter *filter);

/* Solves A dv = h (force + h H v). */
sl_status sl_filter_apply(sl_filter *filter, double h, const double *v, const double *force, double *dv);
