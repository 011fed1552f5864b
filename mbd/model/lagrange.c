/* The equations of motion from the energies:
 *
 *     0 = Q - dD/dv + dL/dq - d/dt (dL/dv) - G^T lam,        0 = -g'',        L = T - V
 *
 * The time derivatives are total ones, with acc for v', so M acc and every mixed and time term come out by themselves.
 */
#include "mbd/model/model.h"

typedef struct {
    sl_model *model;
    sl_graph *graph;
    sl_ints coordinates; /* Those that the reader declared. */
    sl_node *balance;    /* By coordinate: the right side above. */
    sl_partials gradient;
} mechanism;

static sl_variable *variable(const mechanism *m, int i) { return &m->model->variables.at[i]; }
static sl_variable *velocity(const mechanism *m, int q) { return variable(m, variable(m, q)->partner); }
static sl_variable *acceleration(const mechanism *m, int q) { return variable(m, velocity(m, q)->partner); }

static void add_acceleration(const mechanism *m, int q) {
    const int acc = sl_add_variable(m->model, sl_format(m->model->arena, "%s'", velocity(m, q)->name),
                                    variable(m, q)->place, SL_ACCELERATION);
    velocity(m, q)->partner = acc;
    velocity(m, q)->row = variable(m, acc)->node;
}

static const sl_node *rates_of_variables(const mechanism *m) {
    sl_node *rates = SL_NEW(m->model->arena, sl_node, m->model->variables.count);
    for (int i = 0; i < m->model->variables.count; i++)
        rates[i] = variable(m, i)->role <= SL_STATE ? variable(m, i)->row : SL_ZERO;
    return rates;
}

/* Adds factor * d scalar / d(coordinate or velocity) to each coordinate's entry. A velocity follows its coordinate. */
static void add_gradient(mechanism *m, sl_node factor, sl_node scalar, sl_role by, sl_node *entries) {
    sl_gradient(m->graph, scalar, &m->gradient);
    SL_EACH (partial, m->gradient) {
        if (variable(m, partial->variable)->role != by) continue;
        sl_node *entry = &entries[partial->variable - (by == SL_VELOCITY)];
        *entry = sl_add(m->graph, *entry, sl_mul(m->graph, factor, partial->node));
    }
}

static void balance_forces(mechanism *m) {
    sl_model *model = m->model;
    const sl_node lagrangian = sl_sub(m->graph, model->kinetic, model->potential), minus = sl_constant(m->graph, -1);
    sl_node *momentum = SL_NEW(model->arena, sl_node, model->variables.count);
    add_gradient(m, SL_ONE, lagrangian, SL_VELOCITY, momentum);
    SL_EACH (q, m->coordinates) {
        const int stray =
            sl_reads_other_than(model, momentum[*q], 1U << SL_COORDINATE | 1U << SL_VELOCITY | 1U << SL_STATE);
        if (stray >= 0)
            sl_refuse(model->arena, variable(m, *q)->place,
                      "the momentum of %s reads %s, which has no derivative of its own", variable(m, *q)->name,
                      variable(m, stray)->name);
    }
    sl_differentiate(m->graph, momentum, model->variables.count, rates_of_variables(m));
    SL_EACH (q, m->coordinates) m->balance[*q] = sl_sub(m->graph, variable(m, *q)->force, momentum[*q]);
    add_gradient(m, SL_ONE, lagrangian, SL_COORDINATE, m->balance);
    add_gradient(m, minus, model->dissipation, SL_VELOCITY, m->balance);
    SL_EACH (q, m->coordinates)
        if (variable(m, *q)->pinned) m->balance[*q] = sl_neg(m->graph, acceleration(m, *q)->node);
}

/* A constraint that is switched off has the equations lam = 0 and mu = 0 instead of its own. */
static void add_constraints(mechanism *m) {
    sl_model *model = m->model;
    sl_graph *g = m->graph;
    SL_EACH (c, model->constraints) {
        const int mu =
            sl_add_variable(model, variable(m, c->multiplier)->name, variable(m, c->multiplier)->place, SL_STABILISER);
        variable(m, c->multiplier)->partner = mu;
    }
    const sl_node *rates = rates_of_variables(m);
    sl_node *correction = SL_NEW(model->arena, sl_node, model->variables.count);
    SL_EACH (c, model->constraints) {
        sl_variable *lam = variable(m, c->multiplier), *mu = variable(m, lam->partner);
        add_gradient(m, sl_neg(g, sl_mul(g, c->active, lam->node)), c->g, SL_COORDINATE, m->balance);
        add_gradient(m, sl_mul(g, c->active, mu->node), c->g, SL_COORDINATE, correction);
        sl_node derivative = c->g;
        mu->stabilised = sl_neg(g, sl_select(g, c->active, derivative, mu->node));
        sl_differentiate(g, &derivative, 1, rates);
        c->rate = derivative;
        lam->stabilised = sl_neg(g, sl_select(g, c->active, derivative, lam->node));
        sl_differentiate(g, &derivative, 1, rates);
        lam->row = sl_neg(g, sl_select(g, c->active, derivative, lam->node));
        lam->equation = mu->equation = sl_format(model->arena, "constraint '%s'", c->name);
    }
    SL_EACH (q, m->coordinates) variable(m, *q)->stabilised = sl_sub(g, variable(m, *q)->row, correction[*q]);
}

/* The coordinate's own entry of M, if that is fixed and the only one in its row; else SL_NO_NODE. */
static sl_node diagonal_mass(mechanism *m, int q) {
    sl_node mass = SL_ZERO;
    bool diagonal = true, constrained = false;
    sl_gradient(m->graph, m->balance[q], &m->gradient);
    SL_EACH (partial, m->gradient) {
        if (partial->variable == velocity(m, q)->partner)
            mass = sl_neg(m->graph, partial->node);
        else if (variable(m, partial->variable)->role == SL_ACCELERATION)
            diagonal = false;
        constrained |= variable(m, partial->variable)->role == SL_MULTIPLIER;
    }
    const bool fixed = sl_is_fixed(m->graph, mass);
    if (fixed && (sl_at(m->graph, mass).value < 0 || (sl_at(m->graph, mass).value == 0 && !constrained)))
        sl_refuse(m->model->arena, variable(m, q)->place,
                  "coordinate %s has %s mass: the kinetic energy must grow with %s", variable(m, q)->name,
                  sl_at(m->graph, mass).value < 0 ? "a negative" : "no", velocity(m, q)->name);
    return diagonal && fixed ? mass : SL_NO_NODE;
}

/* With a fixed diagonal M and no constraints, v' = f / m. True if that is so. */
static bool divide_by_masses(mechanism *m) {
    const int count = m->model->variables.count;
    sl_node *mass = SL_NEW(m->model->arena, sl_node, count), *at_rest = sl_no_nodes(m->graph, count);
    bool diagonal = m->model->constraints.count == 0;
    SL_EACH (q, m->coordinates) {
        mass[*q] = diagonal_mass(m, *q);
        diagonal &= mass[*q] != SL_NO_NODE;
        at_rest[velocity(m, *q)->partner] = SL_ZERO;
    }
    if (!diagonal) return false;
    SL_EACH (q, m->coordinates) acceleration(m, *q)->row = m->balance[*q];
    sl_model_substitute(m->model, at_rest);
    SL_EACH (q, m->coordinates) {
        velocity(m, *q)->row = sl_div(m->graph, acceleration(m, *q)->row, mass[*q]);
        acceleration(m, *q)->role = SL_ELIMINATED;
        velocity(m, *q)->partner = -1;
    }
    return true;
}

/* The state that is exactly this one's derivative, if both are free to be paired; else -1. */
static int velocity_for(const mechanism *m, int i) {
    const sl_node_data rate = sl_at(m->graph, variable(m, i)->row);
    const bool fits = variable(m, i)->role == SL_STATE && rate.op == SL_VARIABLE && rate.index != i &&
                      variable(m, rate.index)->role == SL_STATE;
    return fits ? rate.index : -1;
}

/* Pairs from state i on along its chain: x' = v, v' = a, a' = j gives (x, v) and (a, j). */
static void pair_chain(const mechanism *m, int i, bool with_accelerations) {
    for (int v = velocity_for(m, i); v >= 0; v = i >= 0 ? velocity_for(m, i) : -1) {
        const sl_node rate = variable(m, v)->row;
        const int next = velocity_for(m, v);
        variable(m, i)->role = SL_COORDINATE;
        variable(m, i)->partner = v;
        variable(m, v)->role = SL_VELOCITY;
        if (with_accelerations) {
            add_acceleration(m, i);
            acceleration(m, i)->row = sl_sub(m->graph, rate, acceleration(m, i)->node);
        }
        i = next;
    }
}

/* Finds second-order structure among first-order states. Chains are taken from their starts, and rings after them. */
static void pair_states(const mechanism *m, bool with_accelerations) {
    const int count = m->model->variables.count;
    bool *is_a_rate = SL_NEW(m->model->arena, bool, count);
    for (int i = 0; i < count; i++)
        if (velocity_for(m, i) >= 0) is_a_rate[velocity_for(m, i)] = true;
    for (int i = 0; i < count; i++)
        if (!is_a_rate[i]) pair_chain(m, i, with_accelerations);
    for (int i = 0; i < count; i++) pair_chain(m, i, with_accelerations);
}

void sl_derive_equations_of_motion(sl_model *model) {
    mechanism m = {.model = model, .graph = model->graph};
    for (int i = 0; i < model->variables.count; i++)
        if (variable(&m, i)->role == SL_COORDINATE) SL_PUSH(model->arena, m.coordinates, i);
    bool with_accelerations = false;
    if (m.coordinates.count > 0) {
        SL_EACH (q, m.coordinates) add_acceleration(&m, *q);
        m.balance = SL_NEW(model->arena, sl_node, model->variables.count);
        balance_forces(&m);
        if (model->constraints.count > 0) add_constraints(&m);
        with_accelerations = !divide_by_masses(&m);
    }
    if (with_accelerations)
        SL_EACH (q, m.coordinates) acceleration(&m, *q)->row = m.balance[*q];
    pair_states(&m, with_accelerations);
}
