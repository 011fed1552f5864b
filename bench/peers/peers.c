#include "bench/peers/peers.h"

#include "analysis/advise/advise.h"
#include "native/files.h"
#include "support/text.h"
#include <dlfcn.h>

const sl_stepper *const sl_peers[] = {&sl_gsl_msbdf, &sl_gsl_bsimp, &sl_gsl_rk8pd, &sl_cvode,
                                      &sl_ida,       &sl_lsoda,     &sl_radau5,    NULL};

sl_advice *sl_advise_with_peers(const sl_system *system, double t_end, const sl_advice_options *options,
                                sl_error *error) {
    return sl_advise_among(system, t_end, options, sl_peers, error);
}

/* It lies beside the command or, once installed, in lib/stifflab. RTLD_DEEPBIND keeps SUNDIALS to its own KLU, and
 * gives deSolve the module's stand-ins for R. */
static const void *load(sl_arena *arena, const char *name) {
    const char *program = sl_own_program(arena), *file = sl_format(arena, "stifflab-%s.so", name),
               *path = sl_path_beside(arena, program, file);
    if (!sl_is_file(path)) path = sl_path_beside(arena, program, sl_format(arena, "../lib/stifflab/%s", file));
    void *module = sl_is_file(path) ? dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND) : NULL;
    return module ? dlsym(module, sl_format(arena, "sl_%s_module", name)) : NULL;
}

/* A process has one libstdc++, the first that is asked for. R is content with MuJoCo's, but MuJoCo not with R's. */
const void *sl_load_peer_module(sl_arena *arena, const char *name) {
    if (sl_same(name, "desolve")) load(arena, "mujoco");
    return load(arena, name);
}

void *sl_open_in_mujoco(sl_arena *arena, const sl_mujoco *mujoco, const char *model) {
    void *simulation = mujoco->open(model);
    if (!simulation) sl_throw(arena, SL_FAILED, "MuJoCo %s does not take the model", mujoco->version());
    sl_arena_defer(arena, mujoco->close, simulation);
    return simulation;
}
