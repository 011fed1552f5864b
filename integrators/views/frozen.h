/* Desbrun's idea on a general system, which the paper does not treat: the matrix A* of views/reduced.h, without its
 * constraints, is factored at one state and kept. M and G stay current, or the method would not converge:
 *
 *     A* (dv, dz) = h (M* M^-1 (f - G^T lam) + h K* v,  r + h r_q* v),        G dv = -g/h - g'
 *
 * The order is 1 for any A*, but stability is not assured. So A* is renewed, and the step taken again, whenever it has
 * mispredicted the change in the forces by enough to alter the step by half. */
#pragma once
#include "integrators/stage.h"

typedef struct sl_frozen sl_frozen;

sl_frozen *sl_frozen_new(sl_stage *stage);
void sl_frozen_restart(sl_frozen *frozen, double *x);
sl_status sl_frozen_step(sl_frozen *frozen, double t, double h, double *x);
