/* The step loop and error control. */
#include "integrators/driver/driver.h"
#include "integrators/driver/request.h"
#include "integrators/rotation.h"
#include "integrators/views/mechanical.h"
#include <float.h>

static inline const sl_stepper *stepper_of(const sl_driver *driver) {
    return SL_KNOWN(&SL_OWN_STEPPER, driver->stepper);
}

static inline bool has_delays(const sl_driver *driver) { return SL_KNOWN(SL_DELAYED, driver->delays.count > 0); }

/* A fraction of a step that is not worth a step of its own. */
static const double sliver = 1e-9;

/* A seed's relative error while it is tiny stays with it as it grows, so its absolute tolerance is far finer. The
 * least one still has a square. Within the margin of it, a seed has under two digits. */
static const double seed_atol_share = 1e-15, least_seed_atol = 1e-28, lost_seed_margin = 100;

/* An algebraic unknown is known no better than the rounding in the terms that fix it: this share of the largest. */
static const double algebraic_rounding = 50 * DBL_EPSILON;

/* Clips at zero all go one way and add up. So one counts as this many times its size, and more for each tolerance's
 * worth that has been clipped before. */
static const double clip_weight = 10, weight_per_earlier_clip = 1e4;

/* A projection of more tolerances than this shows an error that the estimate has missed. */
static const double largest_projection = 100;

/* After a step that gave no estimate, or after more rejections than these, the estimates are not to be trusted, and the
 * step shrinks by this factor at least. So many of those take any step down to rounding. */
enum { TRUSTED_REJECTIONS = 2, MOST_REJECTIONS = 100 };
static const double blind_factor = 0.25;

/* Times closer than this share of their size differ by rounding alone. */
static const double time_rounding = 4 * DBL_EPSILON;

/* A step can be no shorter than the rounding of the time since the last restart. A restart lifts that limit, as a diode
 * needs when it turns off. After so many in a row, with no step that shows in the model's time, it is a pole. */
enum { MOST_SHIFTS = 2 };
static const double visible_step = 1e3 * DBL_EPSILON;

/* A fixed step within this share of h stays on the grid. */
static const double grid_slack = 1e-6;

/* A crossing closer than this share of an adaptive step is taken where the run stands. It is far below `sliver`, as
 * the first steps after it may be that much shorter. */
static const double nearest_crossing = 1e-20;

static void weigh_seeds(sl_driver *driver) {
    sl_workspace *workspace = &driver->workspace;
    SL_EACH (i, workspace->signs.seeds) {
        const double size = workspace->x_new[*i], given = workspace->atols[*i];
        const double atol =
            workspace->is_scaled ? given : sl_min(given, sl_max(seed_atol_share * given, least_seed_atol));
        if (size > 0 && !workspace->is_scaled) workspace->weight[*i] = 1 / (atol + workspace->rtol * size);
        if (size > 0 && size < lost_seed_margin * atol && !driver->run.lost_a_seed) {
            driver->run.lost_a_seed = true;
            sl_warn(&driver->workspace,
                    "from t = %.6g on, %s is too small for atol to follow; should the model let it grow again, lower "
                    "atol to below its least value",
                    sl_now(driver), workspace->system->presentation.unknown_names[*i]);
        }
    }
}

static void set_weights(sl_driver *driver) {
    sl_workspace *workspace = &driver->workspace;
    const double *x = workspace->x_new;
    if (workspace->is_scaled) {
        sl_scale_weights(driver);
    } else {
        SL_INDEPENDENT
        for (int i = 0; i < sl_tested(workspace); i++)
            workspace->weight[i] = 1 / (workspace->atols[i] + workspace->rtol * fabs(x[i]));
    }
    if (workspace->keeps_non_negative && workspace->signs.seeds.count > 0) weigh_seeds(driver);
    if (sl_tested(workspace) == sl_differentials(workspace) || workspace->is_scaled) return;
    const double rounding = algebraic_rounding * sl_largest(sl_tested(workspace), x);
    for (int i = sl_differentials(workspace); i < sl_tested(workspace); i++)
        if (workspace->weight[i] * rounding > 1) workspace->weight[i] = 1 / rounding;
}

static double at_most(double h, double limit) { return limit > 0 ? sl_min(h, limit) : h; }

/* The size of the next step, before switches are thought of. */
static double planned_step(sl_driver *driver, double room) {
    const sl_workspace *workspace = &driver->workspace;
    if (!workspace->adaptive) {
        const double h = driver->run.h, grid_point = driver->run.grid_start +
                                                     workspace->direction * (double)(driver->run.grid_steps + 1) * h;
        const double step = sl_ahead(driver, driver->run.t, grid_point);
        return room - step < sliver * h + time_rounding * fabs(grid_point) ? room : step;
    }
    if (driver->run.h == 0)
        driver->run.h = driver->run.first_step > 0 ? driver->run.first_step : sl_first_step(driver, room);
    driver->run.first_step = 0;
    if (driver->constraints.coasting > 0) driver->run.h = sl_min(driver->run.h, sl_longest_coasting_step(driver));
    const double chosen = driver->common->chosen.h_max;
    const double h = at_most(at_most(at_most(driver->run.h, driver->peaks.longest), driver->run.h_max),
                             chosen == 0 && sl_is_opaque(workspace->system) ? sl_longest_blind_step(driver) : chosen);
    if (room <= h * (1 + sliver)) return room;
    return room < SL_ROOM_FOR_TWO * h && stepper_of(driver)->control == SL_ESTIMATES ? room / 2 : h;
}

/* Falling below a floor of zero counts as an error, and what the tolerance lets pass is clipped. Returns the largest
 * clip, in units of the tolerance. */
static double clip_to_floor(sl_driver *driver, double *x) {
    sl_workspace *workspace = &driver->workspace;
    double largest = 0;
    SL_EACH (i, workspace->signs.non_negative) {
        if (x[*i] >= 0) continue;
        if (largest == 0)
            SL_EACH (w, workspace->signs.presumed) workspace->keeps_non_negative &= x[*w] >= 0;
        if (!workspace->keeps_non_negative) return 0;
        workspace->error[*i] =
            sl_max(fabs(workspace->error[*i]), -x[*i] * (clip_weight + weight_per_earlier_clip * driver->run.clipped));
        largest = sl_max(largest, -x[*i] * workspace->weight[*i]);
        x[*i] = 0;
    }
    return largest;
}

static sl_status project(sl_driver *driver, double t, double *x) {
    sl_workspace *workspace = &driver->workspace;
    double *move = driver->projection;
    sl_copy(sl_tested(workspace), move, x);
    SL_TRY(sl_project(workspace, t, x));
    sl_add_scaled(sl_tested(workspace), move, -1, x);
    if (workspace->adaptive && stepper_of(driver)->control == SL_ESTIMATES &&
        sl_norm(workspace, move) > largest_projection)
        return sl_fail(workspace, SL_CAUSE_STEP_TOO_SMALL, sl_worst_entry(workspace, move));
    return stepper_of(driver)->view == SL_RESIDUAL ? sl_block_solve(workspace->algebraic_block, t, x) : SL_OK;
}

static bool seeks_peaks(const sl_driver *driver) {
    return driver->workspace.system->sharpness.count > 0 && driver->workspace.adaptive &&
           stepper_of(driver)->control == SL_ESTIMATES;
}

/* Looks at the step that the stepper has made into x_trial. One that fails may leave *error as it is. */
static sl_status test_step(sl_driver *driver, double *h, double *error) {
    sl_workspace *workspace = &driver->workspace;
    const sl_stepper *stepper = stepper_of(driver);
    double *x = driver->x_trial;
    if (has_delays(driver) && driver->run.at_crossing) return SL_OK;
    if (stepper->control == SL_OWN_CONTROL) *h = workspace->h;
    if (!sl_all_finite(sl_unknowns(workspace), x))
        return sl_fail(workspace, SL_CAUSE_NOT_FINITE, sl_first_not_finite(workspace->n, x));

    if (workspace->is_scaled && workspace->adaptive) sl_reweigh(driver, *h, x);
    if (workspace->keeps_non_negative && sl_is_opaque(workspace->system)) sl_test_floors(driver, *h, x);
    const double clip = workspace->keeps_non_negative ? clip_to_floor(driver, x) : 0;
    const double size =
        workspace->adaptive && stepper->control == SL_ESTIMATES ? sl_norm(workspace, workspace->error) : 0;
    if (!(size <= 1)) {
        *error = size;
        return sl_fail(workspace, SL_CAUSE_STEP_TOO_SMALL, sl_worst_entry(workspace, workspace->error));
    }
    const bool projects = sl_is_constrained(workspace) && (stepper->view == SL_ODE || stepper->view == SL_RESIDUAL);
    if (workspace->layout.turns > 0) sl_normalise(&workspace->layout, x);
    if (projects) SL_TRY(project(driver, driver->run.t + *h, x));
    if (sl_is_tied(workspace)) SL_TRY(sl_meet_ties(driver, driver->run.t + *h, x));
    workspace->moved = projects || clip > 0 || sl_is_tied(workspace);
    driver->run.clipped += clip;
    *error = size;
    return SL_OK;
}

static void accept_step(sl_driver *driver, double h, double error) {
    sl_workspace *workspace = &driver->workspace;
    double *const spare = workspace->x_old;
    workspace->x_old = workspace->x_new;
    workspace->x_new = driver->x_trial;
    driver->x_trial = spare;
    workspace->t_old = driver->run.t;
    workspace->h = h;
    driver->run.t += h;
    driver->output.slopes_ready = false;
    workspace->counters.of[SL_STEPS]++;
    if (driver->run.shifts > 0 && fabs(h) > visible_step * driver->run.elapsed) driver->run.shifts = 0;

    double factor = 1;
    if (stepper_of(driver)->accept)
        factor = stepper_of(driver)->accept(workspace, error);
    else if (workspace->adaptive)
        factor = sl_next_step_factor(workspace, error);
    if (workspace->adaptive) {
        driver->run.h = fabs(h) * (workspace->rejections > 0 ? sl_min(factor, 1) : factor);
    } else if (fabs(fabs(h) - driver->run.h) < grid_slack * driver->run.h) {
        driver->run.grid_steps++;
    } else {
        driver->run.grid_start = driver->run.t;
        driver->run.grid_steps = 0;
    }
}

/* Only an adaptive step may be tried again, shorter. */
static bool shorten(sl_driver *driver, double h, double error) {
    sl_workspace *workspace = &driver->workspace;
    if (!workspace->adaptive || stepper_of(driver)->control != SL_ESTIMATES) return false;
    workspace->counters.of[SL_REJECTED]++;
    const double factor = isfinite(error) ? sl_step_factor(error, workspace->error_order) : blind_factor;
    driver->run.h = fabs(h) * (++workspace->rejections > TRUSTED_REJECTIONS ? sl_min(factor, blind_factor) : factor);
    if (workspace->is_scaled) sl_learn_from_rejection(driver, h);
    return workspace->rejections < MOST_REJECTIONS;
}

static sl_status stop_at_break(sl_driver *driver) {
    driver->run.at_break = true;
    return sl_stop_for_restart(driver, driver->lookahead.clear_until, driver->workspace.x_new);
}

/* What may end the run inside an accepted step, or call for a restart. */
static sl_status review_step(sl_driver *driver, bool ends_at_root) {
    const sl_workspace *workspace = &driver->workspace;
    if (!workspace->adaptive && !workspace->system->analysis.is_static) SL_TRY(sl_check_growth(driver));
    if (driver->events.state_count > 0 && sl_scan_step(driver) != SL_OK)
        return sl_explain_failure(driver, SL_FAILED, false);
    if (workspace->system->shape[SL_DIVISORS].count > 0 && (!seeks_peaks(driver) || driver->peaks.changes_sign))
        SL_TRY(sl_check_poles(driver));
    if (has_delays(driver)) SL_TRY(sl_record_step(driver));
    if (driver->run.at_crossing) return SL_OK;
    if (ends_at_root) return stop_at_break(driver);
    if (workspace->dropped_count > 0 && sl_rows_need_choosing(driver)) return sl_restart_here(driver);
    if (has_delays(driver)) sl_stop_at_echo(driver);
    return SL_OK;
}

static double end_of(const sl_workspace *workspace) { return workspace->end - workspace->origin; }

/* A step is complete only as the next begins: until then an event or a caller's change may still cut it short. */
static bool completes_with_event(const sl_driver *driver) {
    const sl_workspace *workspace = &driver->workspace;
    const sl_system_methods *methods = workspace->system->methods;
    return SL_KNOWN(false, methods->complete_step != NULL) &&
           methods->complete_step(workspace->instance, sl_model_time(workspace, driver->run.t), workspace->x_new);
}

static sl_status begin_step(sl_driver *driver) {
    sl_workspace *workspace = &driver->workspace;
    if (completes_with_event(driver))
        return sl_stop_for_restart(driver, sl_model_time(workspace, driver->run.t), workspace->x_new);
    if (!workspace->keeps_non_negative && workspace->signs.presumed.count > 0) sl_review_floors(driver);
    if (has_delays(driver)) {
        SL_TRY(sl_prepare_tracks(driver));
        sl_stop_at_echo(driver);
        if (driver->run.at_crossing) return SL_OK;
    }
    if (workspace->adaptive) set_weights(driver);
    workspace->rejections = 0;
    return SL_OK;
}

/* Chooses the step to try, unless a restart is due right here. */
static sl_status request_step(sl_driver *driver, sl_step_request *request) {
    sl_workspace *workspace = &driver->workspace;
    const bool is_repeat = request->is_rejected;
    request->is_open = request->is_rejected = false;
    if (!is_repeat) SL_TRY(begin_step(driver));
    if (driver->run.at_crossing) return SL_OK;
    const double room = sl_ahead(driver, driver->run.t, end_of(workspace)), planned = planned_step(driver, room);
    if (workspace->adaptive && planned < room && planned <= 2 * time_rounding * fabs(driver->run.t)) {
        int unknown = 0;
        if (driver->run.shifts++ < MOST_SHIFTS && !sl_has_blown_up(driver, &unknown)) return sl_restart_here(driver);
        if (workspace->rejections == 0)
            sl_fail(workspace, SL_CAUSE_STEP_TOO_SMALL, sl_worst_entry(workspace, workspace->error));
        return sl_explain_failure(driver, SL_FAILED, true);
    }
    double asked = workspace->direction * planned;
    const bool ends_at_root = driver->lookahead.is_needed && sl_look_ahead(driver, &asked);
    const double negligible =
        (workspace->adaptive ? nearest_crossing : sliver) * planned + time_rounding * fabs(sl_now(driver));
    if (ends_at_root && fabs(asked) <= negligible) return stop_at_break(driver);
    request->h = has_delays(driver) ? sl_limit_delayed_step(driver, asked) : asked;
    request->to_root = ends_at_root ? asked : 0;
    request->is_open = true;
    return SL_OK;
}

static sl_status call_stepper(sl_driver *driver, double *h) {
    sl_workspace *workspace = &driver->workspace;
    sl_copy(sl_total(workspace), driver->x_trial, workspace->x_new);
    return has_delays(driver) ? sl_step_with_delays(driver, stepper_of(driver)->step, h, driver->x_trial)
                              : stepper_of(driver)->step(workspace, driver->run.t, *h, driver->x_trial);
}

/* Accepts or rejects the step, for which the stepper has returned this status. */
static sl_status judge_step(sl_driver *driver, sl_step_request *request, sl_status status) {
    sl_workspace *workspace = &driver->workspace;
    double h = request->h, error = INFINITY;
    request->is_open = false;
    if (status == SL_OK) status = test_step(driver, &h, &error);
    if (has_delays(driver) && (driver->run.at_crossing || driver->run.ending.status != SL_OK)) return status;
    if (sl_is_constrained(workspace) && (status == SL_FAILED || sl_step_is_suspect(driver, h, driver->x_trial)) &&
        sl_starts_coasting(driver, h))
        return sl_restart_here(driver);
    if (status == SL_OK && stepper_of(driver)->view == SL_REDUCED && workspace->system->is_driven &&
        sl_is_out_of_reach(driver, driver->run.t + h, driver->x_trial))
        return sl_explain_failure(driver, SL_FAILED, true);
    const double share = status == SL_OK && seeks_peaks(driver) ? sl_find_peak(driver, h, driver->x_trial) : 1;
    if (share < 1 && workspace->rejections < MOST_REJECTIONS) {
        workspace->counters.of[SL_REJECTED]++;
        workspace->rejections++;
        driver->run.h = share * fabs(h);
    } else if (status == SL_OK) {
        const bool is_last = fabs(h) == sl_ahead(driver, driver->run.t, end_of(workspace));
        accept_step(driver, h, error);
        if (is_last) driver->run.t = end_of(workspace);
        return review_step(driver, request->to_root != 0 && h == request->to_root);
    } else if (status != SL_FAILED || !shorten(driver, h, error)) {
        return sl_explain_failure(driver, status, true);
    }
    request->is_rejected = true;
    return SL_OK;
}

/* One accepted step, or none if a restart is due right here. */
static sl_status take_step(sl_driver *driver) {
    sl_step_request request = {0};
    do {
        SL_TRY(request_step(driver, &request));
        if (!request.is_open) break;
        const sl_status status = call_stepper(driver, &request.h);
        SL_TRY(judge_step(driver, &request, status));
    } while (request.is_rejected);
    return SL_OK;
}

/* Now and then, and beyond the caller's limit on steps, the run as a whole is looked at. */
static bool is_check_due(const sl_driver *driver) {
    const long limit = driver->common->chosen.max_steps;
    return driver->run.moves % SL_CHECK_INTERVAL == 0 || (limit > 0 && driver->run.moves > limit);
}

static bool must_pause(const sl_driver *driver, double goal) {
    return driver->run.at_crossing || sl_ahead(driver, driver->run.t, goal) <= 0;
}

/* The caller's function may look at the solver. */
static bool is_interrupted(sl_driver *driver) {
    sl_show_progress(driver);
    return driver->common->interrupt(driver->common->user);
}

sl_status sl_take_steps(sl_driver *driver, double goal, long most_steps) {
    for (;;) {
        if (driver->common->interrupt && is_interrupted(driver)) return SL_INTERRUPTED;
        driver->run.moves++;
        const bool is_checked = is_check_due(driver);
        if (is_checked) sl_tune(driver);
        if (is_checked) SL_TRY(sl_check_pace(driver));
        SL_TRY(take_step(driver));
        if (is_checked || must_pause(driver, goal) || driver->workspace.counters.of[SL_STEPS] >= most_steps)
            return SL_OK;
    }
}

#ifndef SL_SPECIALISED
__attribute__((flatten)) void sl_next_request(sl_driver *driver, double goal, sl_step_request *request,
                                              sl_status status) {
    if (request->is_open && judge_step(driver, request, status) != SL_OK) return;
    if (!request->is_rejected) {
        if (must_pause(driver, goal)) return;
        driver->run.moves++;
        if (is_check_due(driver) && sl_check_pace(driver) != SL_OK) return;
    }
    request_step(driver, request);
}
#endif
