#include "integrators/springs/stiffness.h"

#include "integrators/linear/cholesky.h"

/* A spring's 3 x 3 block: across I + extra u u^T. */
typedef struct {
    double u[3], across, extra;
} block;

typedef double matrix3[3][3];

struct sl_stiffness {
    sl_stage *stage;
    const sl_network *network;
    block *blocks;
    matrix3 *diagonal;
    int *number, free_count;
    double *residual, *direction, *product, *scaled;
    sl_cholesky *cholesky;
    double *entries;
};

static double block_entry(const block *b, int row, int column) {
    return b->extra * b->u[row] * b->u[column] + (row == column ? b->across : 0);
}

static void apply_block(const block *b, const double *in, double *out) {
    const double along = b->extra * sl_dot(3, b->u, in);
    for (int a = 0; a < 3; a++) out[a] = b->across * in[a] + along * b->u[a];
}

void sl_stiffness_linearise(sl_stiffness *self, double h, const double *x, double *b) {
    const sl_network *network = self->network;
    self->stage->counters.of[SL_JACOBIANS]++;
    for (int i = 0; i < network->particles.count; i++)
        for (int k = 0; k < 9; k++) self->diagonal[i][k / 3][k % 3] = k % 4 ? 0 : network->particles.at[i].mass;
    block *own = self->blocks;
    SL_EACH (spring, network->springs) {
        const sl_spring_state s = sl_spring_at(network, spring, x);
        const double across = sl_min(spring->k, sl_max(0, sl_stiffness_across(spring, &s)));
        const block stiffness = {{s.u[0], s.u[1], s.u[2]}, across, spring->k - across};
        double pull[3];
        apply_block(&stiffness, s.w, pull);
        sl_add_pull(spring, h, pull, b);
        *own = (block){{s.u[0], s.u[1], s.u[2]}, h * h * across, h * spring->c + h * h * stiffness.extra};
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 3; column++) {
                self->diagonal[spring->i][row][column] += block_entry(own, row, column);
                self->diagonal[spring->j][row][column] += block_entry(own, row, column);
            }
        own++;
    }
    for (int i = 0; i < 3 * network->particles.count; i++) b[i] = self->number[i / 3] < 0 ? 0 : h * b[i];
}

/* ---- Conjugate gradients, with the pins filtered out of every vector ---- */

static void multiply(const sl_stiffness *self, const double *in, double *out) {
    const sl_network *network = self->network;
    for (int i = 0; i < network->particles.count; i++)
        for (int a = 0; a < 3; a++) SL_TRIPLE(out, i)[a] = network->particles.at[i].mass * SL_TRIPLE(in, i)[a];
    const block *own = self->blocks;
    SL_EACH (spring, network->springs) {
        double gap[3], pull[3];
        for (int a = 0; a < 3; a++) gap[a] = SL_TRIPLE(in, spring->i)[a] - SL_TRIPLE(in, spring->j)[a];
        apply_block(own++, gap, pull);
        sl_add_pull(spring, 1, pull, out);
    }
    for (int i = 0; i < network->particles.count; i++)
        if (self->number[i] < 0) sl_fill(3, SL_TRIPLE(out, i), 0);
}

/* By cofactors; the matrix is symmetric. */
static void invert(matrix3 m) {
    matrix3 cofactor;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            cofactor[i][j] = m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3] -
                             m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3];
    const double reciprocal = 1 / sl_dot(3, m[0], cofactor[0]);
    for (int k = 0; k < 9; k++) m[k / 3][k % 3] = cofactor[k / 3][k % 3] * reciprocal;
}

/* Multiplies the residual by the inverse diagonal blocks, and returns its product with the result. */
static double precondition(const sl_stiffness *self) {
    const int count = self->network->particles.count;
    for (int i = 0; i < count; i++)
        for (int a = 0; a < 3 && self->number[i] >= 0; a++)
            SL_TRIPLE(self->scaled, i)[a] = sl_dot(3, self->diagonal[i][a], SL_TRIPLE(self->residual, i));
    return sl_dot(3 * count, self->residual, self->scaled);
}

static sl_status iterate(const sl_stiffness *self, double tolerance, double *dv) {
    const int n = 3 * self->network->particles.count;
    double *residual = self->residual, *direction = self->direction;
    sl_count_solve(&self->stage->counters, 3 * self->free_count);
    for (int i = 0; i < n / 3; i++)
        if (self->number[i] >= 0) invert(self->diagonal[i]);
    sl_copy(n, residual, dv);
    sl_fill(n, dv, 0);
    const double goal = tolerance * tolerance * sl_dot(n, residual, residual);
    double delta = precondition(self);
    sl_copy(n, direction, self->scaled);
    for (int iteration = 0; iteration < 1000 + 10 * n && isfinite(delta); iteration++) {
        if (sl_dot(n, residual, residual) <= goal) return SL_OK;
        multiply(self, direction, self->product);
        const double length = delta / sl_dot(n, direction, self->product), last_delta = delta;
        sl_add_scaled(n, dv, length, direction);
        sl_add_scaled(n, residual, -length, self->product);
        delta = precondition(self);
        for (int i = 0; i < n; i++) direction[i] = self->scaled[i] + delta / last_delta * direction[i];
    }
    return sl_fail(self->stage, SL_LINEAR_SOLVER_FAILED, -1);
}

/* ---- CHOLMOD, on the free particles alone ---- */

static void add_block_entries(sl_arena *arena, sl_entries *entries, int i, int j) {
    for (int k = 0; k < 9; k++)
        sl_entries_add(arena, entries, 3 * (i < j ? i : j) + k / 3, 3 * (i < j ? j : i) + k % 3);
}

static void open_direct(sl_stiffness *self) {
    sl_arena *arena = self->stage->arena, *scratch = sl_arena_child(arena);
    sl_entries entries = {0};
    for (int i = 0; i < self->free_count; i++) add_block_entries(scratch, &entries, i, i);
    SL_EACH (spring, self->network->springs)
        if (self->number[spring->i] >= 0 && self->number[spring->j] >= 0)
            add_block_entries(scratch, &entries, self->number[spring->i], self->number[spring->j]);
    self->entries = SL_NEW(arena, double, entries.row.count);
    self->cholesky = sl_cholesky_new(arena, 3 * self->free_count, &entries, 1, &self->stage->counters);
    sl_arena_free(scratch);
}

static sl_status solve_directly(const sl_stiffness *self, double *b) {
    const sl_network *network = self->network;
    double *entry = self->entries;
    for (int i = 0; i < network->particles.count; i++) {
        if (self->number[i] < 0) continue;
        for (int k = 0; k < 9; k++) *entry++ = self->diagonal[i][k / 3][k % 3];
        sl_copy(3, SL_TRIPLE(self->residual, self->number[i]), SL_TRIPLE(b, i));
    }
    for (int s = 0; s < network->springs.count; s++)
        if (self->number[network->springs.at[s].i] >= 0 && self->number[network->springs.at[s].j] >= 0)
            for (int k = 0; k < 9; k++) *entry++ = -block_entry(&self->blocks[s], k / 3, k % 3);
    self->stage->trouble = (sl_trouble){SL_LINEAR_SOLVER_FAILED, -1};
    SL_TRY(sl_cholesky_factor(self->cholesky, self->entries));
    SL_TRY(sl_cholesky_solve(self->cholesky, self->residual));
    for (int i = 0; i < network->particles.count; i++)
        if (self->number[i] >= 0) sl_copy(3, SL_TRIPLE(b, i), SL_TRIPLE(self->residual, self->number[i]));
    return SL_OK;
}

sl_status sl_stiffness_solve(sl_stiffness *self, double tolerance, double *b) {
    return self->cholesky ? solve_directly(self, b) : iterate(self, tolerance, b);
}

sl_stiffness *sl_stiffness_new(sl_stage *stage, bool direct) {
    const sl_network *network = stage->system->network;
    sl_stiffness *self = SL_NEW(stage->arena, sl_stiffness, 1);
    *self = (sl_stiffness){.stage = stage,
                           .network = network,
                           .blocks = SL_NEW(stage->arena, block, network->springs.count),
                           .diagonal = SL_NEW(stage->arena, matrix3, network->particles.count),
                           .number = SL_NEW(stage->arena, int, network->particles.count),
                           .residual = sl_new_vector(stage),
                           .direction = sl_new_vector(stage),
                           .product = sl_new_vector(stage),
                           .scaled = sl_new_vector(stage)};
    self->free_count = sl_number_free_particles(network, self->number);
    if (direct && self->free_count > 0) open_direct(self);
    return self;
}
