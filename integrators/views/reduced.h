/* The linearised backward Euler step with the positions eliminated by dq = h (v + dv):
 *
 *     [ M - h f_v - h^2 K    -h f_z     -h f_w    G^T ] [ dv     ]   [ h (f - G^T lam + h K v) ]
 *     [  -h r_v - h^2 r_q    I - h r_z  -h r_w     0  ] [ dz     ] = [ h (r + h r_q v)         ]
 *     [  -h a_v - h^2 a_q     -h a_z    -h a_w     0  ] [ dw     ]   [ h (a + h a_q v)         ]
 *     [        G                 0         0       0  ] [ h dlam ]   [ -g/h - g'               ]
 *
 * K = f_q - d(G^T lam)/dq holds the geometric stiffness. Baraff-Witkin and Desbrun both start from this. */
#pragma once
#include "integrators/views/algebraic.h"

typedef struct {
    sl_stage *stage;
    int size;
    int first_constraint; /* The row and column at which G stands, or would stand. */
    double *jacobian;     /* SL_JACOBIAN as of the last factorisation. */
    sl_lu *lu;
    sl_ints source; /* The entry of the Jacobian behind each entry of the matrix. */
    sl_block *w_block;
    double *rates;
} sl_reduced;

/* Without constraints, the last row and column are left out. */
sl_reduced *sl_reduced_new(sl_stage *stage, bool with_constraints);

/* The row of the matrix for a row of F; -1 if it has none. */
int sl_reduced_row(const sl_layout *layout, int row);

/* Solves for w, sets acc to 0, and gives (f - G^T lam, r, a). */
sl_status sl_reduced_forces(sl_reduced *reduced, double t, double *x, double *out);

sl_status sl_reduced_factor(sl_reduced *reduced, double t, double h, const double *x);

/* Adds `factor` times the Jacobian of (f - G^T lam, r, a), applied to `change`; only its first `count` entries count.
 */
void sl_reduced_add_product(const sl_reduced *reduced, double factor, const double *change, int count, double *out);

/* -g/h - g'. The first term pulls back what has drifted off. */
void sl_reduced_constraint_side(sl_stage *stage, double t, double h, const double *x, double *out);

/* Adds (dv, dz, dw) to x, and then h v to q. */
void sl_reduced_advance(const sl_reduced *reduced, double h, const double *change, double *x);
