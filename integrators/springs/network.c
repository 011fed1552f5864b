#include "integrators/springs/network.h"

void sl_network_forces(const sl_network *network, const double *x, double *force) {
    const sl_particle *particles = network->particles.at;
    for (int i = 0; i < network->particles.count; i++)
        for (int a = 0; a < 3; a++) SL_TRIPLE(force, i)[a] = particles[i].mass * network->gravity[a];
    SL_EACH (spring, network->springs) {
        const sl_spring_state s = sl_spring_at(network, spring, x);
        sl_add_pull(spring, s.tension, s.u, force);
    }
    for (int i = 0; i < network->particles.count; i++)
        if (particles[i].pinned) sl_fill(3, SL_TRIPLE(force, i), 0);
}

sl_status sl_network_forces_checked(sl_stage *stage, const double *x, double *force) {
    stage->counters.of[SL_RHS]++;
    sl_network_forces(stage->system->network, x, force);
    const int bad = sl_first_not_finite(stage->layout.v, force);
    return bad < 0 ? SL_OK : sl_fail(stage, SL_NOT_FINITE, stage->layout.v + bad);
}

int sl_number_free_particles(const sl_network *network, int *number) {
    int count = 0;
    for (int i = 0; i < network->particles.count; i++) number[i] = network->particles.at[i].pinned ? -1 : count++;
    return count;
}
