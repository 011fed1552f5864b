/* The logic's turn at a restart. */
#include "integrators/driver/solver.h"
#include "integrators/logic/logic.h"
#include "support/text.h"

static _Noreturn void name_restless_gates(sl_arena *arena, const sl_logic *logic) {
    enum { MOST_NAMED = 8 };
    sl_text names = sl_text_new(arena);
    int count = 0;
    SL_EACH (gate, logic->changed) {
        const sl_gate *g = &logic->circuit->gates.at[*gate];
        if (!g->in_loop || !g->events[0]) continue;
        if (count < MOST_NAMED) sl_text_add(&names, "%s%s", count ? ", " : "", g->name);
        count++;
    }
    if (count > MOST_NAMED) sl_text_add(&names, " and %d more", count - MOST_NAMED);
    sl_throw(arena, SL_FAILED, "a loop of gates never settles: %s. Give one of them a delay with `after`", names.chars);
}

static void update(sl_arena *arena, void *context) {
    sl_solver *solver = context;
    sl_logic *logic = solver->logic;
    const bool is_start = solver->run.logic_updates++ == 0;
    if (!sl_logic_update(logic, is_start)) name_restless_gates(arena, logic);
    if (solver->stage.h == 0 && solver->run.elapsed == 0) return; /* These are the start values. */
    SL_EACH (gate, logic->changed) {
        const char *name = logic->circuit->gates.at[*gate].events[sl_gate_value(logic, *gate)];
        if (name) SL_PUSH(arena, solver->events, (sl_fired_event){name, solver->stage.origin});
    }
}

sl_status sl_update_gates(sl_solver *solver, const char **changed) {
    sl_error error;
    *changed = NULL;
    if (!solver->logic) return SL_OK;
    if (sl_try(solver->stage.arena, update, solver, &error) != SL_OK)
        return sl_end_run(solver, error.status, "%s", error.message);
    if (solver->logic->changed.count > 0)
        *changed = solver->logic->circuit->gates.at[solver->logic->changed.at[0]].name;
    return SL_OK;
}
