/* Baraff and Witkin's linear system for a spring network, A = M - h f_v - h^2 f_q.
 *
 * A spring adds  h c u u^T + h^2 (k u u^T + s (I - u u^T))  to the blocks (i,i) and (j,j), and takes it from (i,j) and
 * (j,i). The true s is tension / length; clamping it to [0, k] and dropping the dashpot's unsymmetric term keeps A
 * symmetric and no smaller than M. The forces themselves are never altered. */
#pragma once
#include "integrators/springs/network.h"

typedef struct sl_stiffness sl_stiffness;

/* `direct` chooses CHOLMOD over conjugate gradients. */
sl_stiffness *sl_stiffness_new(sl_stage *stage, bool direct);

/* Sets up A at x, and turns the forces in b into the right side h (f + h f_q v). */
void sl_stiffness_linearise(sl_stiffness *self, double h, const double *x, double *b);

/* Replaces b by dv, which is exactly zero at pins. */
sl_status sl_stiffness_solve(sl_stiffness *self, double tolerance, double *b);
