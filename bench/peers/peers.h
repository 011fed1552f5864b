/* Other libraries' steppers behind our interface. They keep their own step control and linear algebra.
 * GSL reports errors through its global handler, so the program must have called gsl_set_error_handler_off. */
#pragma once
#include "bench/peers/module.h"
#include "bench/peers/mujoco.h"
#include "stifflab_analysis.h"
#include "support/arena.h"
#include <gsl/gsl_odeiv2.h>

extern const sl_stepper sl_gsl_msbdf, sl_gsl_bsimp, sl_gsl_rk8pd, sl_cvode, sl_ida, sl_lsoda, sl_radau5;

/* Ends with NULL. */
extern const sl_stepper *const sl_peers[];

/* As sl_advise, but the options may also name peers. */
sl_advice *sl_advise_with_peers(const sl_system *system, double t_end, const sl_advice_options *options,
                                sl_error *error);

/* The table of an optional peer's module; NULL if this build lacks it. */
const void *sl_load_peer_module(sl_arena *arena, const char *name);

static inline const sl_mujoco *sl_load_mujoco(sl_arena *arena) { return sl_load_peer_module(arena, "mujoco"); }

/* The simulation belongs to the arena. */
void *sl_open_in_mujoco(sl_arena *arena, const sl_mujoco *mujoco, const char *model);

/* Which build the module "sundials" or "desolve" has; NULL if it is missing, and then its peers cannot be opened. */
const char *sl_peer_build(sl_arena *arena, const char *module);
bool sl_is_installed(sl_arena *arena, const sl_stepper *stepper);

/* alone.c: a peer as its own users run it, on a model without constraints or delays. */
typedef struct {
    const char *lack;    /* Why it cannot take the model; or NULL. */
    const char *failure; /* What it returned; NULL if it reports success. */
    bool is_endless;
    double t;
    const double *values; /* At that time, as from sl_solver_values. */
} sl_lone_run;

sl_lone_run sl_run_alone(sl_arena *arena, const sl_stepper *peer, const sl_system *system, double rtol, double atol);

/* For that. The first is NULL for a peer that is not GSL's; the second returns the failure, or NULL. */
const gsl_odeiv2_step_type *sl_gsl_type_of(const sl_stepper *peer);
const char *sl_solve_in_module(sl_arena *arena, const sl_stepper *peer, const sl_plain_problem *problem, double *t,
                               double *y);

/* Beyond this, one step with a dense matrix outlasts any time limit and cannot be interrupted. */
enum { SL_LARGEST_DENSE = 500 };
