/* The sentences under the opening table. Each is computed from the data, and left out where the data has no answer. */
#include "bench/report/report.h"
#include <string.h>

#define FIND(report, ...) SL_PUSH((report)->arena, (report)->summary.findings, sl_format((report)->arena, __VA_ARGS__))

static double seconds_of(const sl_report *report, sl_row problem, const char *stepper) {
    const sl_row *run = sl_quickest_accurate(report, problem, stepper);
    return run ? sl_cell_number(*run, "seconds") : INFINITY;
}

/* -1 if none is accurate. */
static int quickest(const sl_report *report, sl_row problem, sl_strings steppers, double *seconds) {
    int best = -1;
    *seconds = INFINITY;
    for (int i = 0; i < steppers.count; i++) {
        const double own = seconds_of(report, problem, steppers.at[i]);
        if (own < *seconds) best = i;
        *seconds = fmin(*seconds, own);
    }
    return best;
}

static void tell_winners(sl_report *report, const char *groups, const char *among) {
    const sl_strings steppers = sl_steppers_in(report, groups);
    const sl_rows problems = sl_usable_problems(report);
    int *wins = SL_NEW(report->arena, int, steppers.count + 1) + 1;
    double seconds = 0;
    SL_EACH (problem, problems) wins[quickest(report, *problem, steppers, &seconds)]++;
    sl_text list = sl_text_new(report->arena);
    for (int count = problems.count; count > 0; count--)
        for (int i = 0; i < steppers.count; i++) {
            if (wins[i] != count) continue;
            sl_text_add(&list, "%s%s", list.length ? ", " : "", steppers.at[i]);
            if (problems.count > 1)
                sl_text_add(&list, " on %d", count);
            else
                sl_text_add(&list, ", in %s", sl_duration(report, seconds));
        }
    if (list.length && steppers.count > 1)
        FIND(report, "%s, the quickest to %g%% is %s%s.", among, 100 * SL_ACCURATE, list.chars,
             problems.count > 1 ? sl_format(report->arena, " of the %d problems", problems.count) : "");
}

static void tell_reach(sl_report *report) {
    const sl_strings steppers = sl_steppers_in(report, "main");
    const sl_rows problems = sl_usable_problems(report);
    sl_text list = sl_text_new(report->arena);
    SL_EACH (stepper, steppers) {
        int reached = 0;
        SL_EACH (problem, problems) reached += isfinite(seconds_of(report, *problem, *stepper)) != 0;
        sl_text_add(&list, "%s%s %d", list.length ? ", " : "", *stepper, reached);
    }
    if (problems.count > 1)
        FIND(report, "Problems solved to %g%% within the time limit: %s.", 100 * SL_ACCURATE, list.chars);
}

static void tell_widest_gap(sl_report *report) {
    const sl_row *widest = NULL;
    double ratio = 10;
    SL_EACH (row, report->stability) {
        const double gap = sl_cell_number(*row, "stable_h") / sl_cell_number(*row, "accurate_h");
        if (strcmp(sl_group_of(report, sl_cell(*row, "stepper")), "main") != 0 || !(gap > ratio)) continue;
        widest = row;
        ratio = gap;
    }
    if (widest)
        FIND(report, "Stable is not accurate: on %s, %s is stable at h = %s but needs h = %s to stay within %g%%.",
             sl_cell(*widest, "problem"), sl_cell(*widest, "stepper"),
             sl_step_text(report, sl_cell_number(*widest, "stable_h")),
             sl_step_text(report, sl_cell_number(*widest, "accurate_h")), 100 * SL_ACCURATE);
}

static void tell_speed(sl_report *report) {
    const sl_speedup s = sl_speedup_over(report, "bdf", "gsl-msbdf");
    if (isfinite(s.ratio))
        FIND(report,
             "At six correct digits, bdf with interpreted models is %.1f times as fast as GSL's msbdf with compiled "
             "ones (geometric mean over %s; "
             "%.1f to %.1f between the extremes of the repeats).",
             s.ratio, s.problems, s.least, s.most);
}

/* Peers win somewhere; the reader should not have to dig for it. */
static void tell_peer_wins(sl_report *report) {
    const sl_rows problems = sl_usable_problems(report);
    const sl_strings ours = sl_steppers_in(report, "main rival"), peers = sl_steppers_in(report, "peer");
    sl_text list = sl_text_new(report->arena);
    SL_EACH (problem, problems) {
        double own = INFINITY, theirs = INFINITY;
        const char *winner = NULL;
        SL_EACH (stepper, ours) own = fmin(own, sl_time_to_six_digits(report, *problem, *stepper));
        SL_EACH (peer, peers) {
            const double seconds = sl_time_to_six_digits(report, *problem, *peer);
            if (seconds < theirs) winner = *peer;
            theirs = fmin(theirs, seconds);
        }
        if (winner && isfinite(own) && 1.1 * theirs < own)
            sl_text_add(&list, "%s%s (%s, %.1f times)", list.length ? ", " : "", sl_cell(*problem, "problem"), winner,
                        own / theirs);
    }
    if (list.length) FIND(report, "At six digits a peer is quicker than all of our steppers on %s.", list.chars);
}

static void tell_honesty(sl_report *report) {
    const sl_rows wrong = sl_where(report->robustness, "verdict", "silently wrong");
    int ours = 0;
    SL_EACH (row, wrong) ours += strcmp(sl_group_of(report, sl_cell(*row, "stepper")), "peer") != 0;
    if (report->robustness.count > 0)
        FIND(report,
             "On %d awkward models, runs that were silently wrong: %d by our adaptive steppers, %d by the peers.",
             sl_distinct(report->robustness, "model").count, ours, wrong.count - ours);
    const sl_rows digitless = sl_runs_without_a_digit(report);
    double tightest = INFINITY;
    SL_EACH (run, digitless) tightest = fmin(tightest, sl_cell_number(*run, "rtol"));
    if (digitless.count > 0)
        FIND(report,
             "Adaptive runs that ended with success and no correct digit: %d, the tightest at rtol = %.0e. They are "
             "listed under Robustness.",
             digitless.count, tightest);
}

void sl_gather_findings(sl_report *report) {
    if (sl_where(report->run, "value", "quick").count > 0)
        FIND(report, "This was a quick run, with a tenth of the usual time limits; do not cite it.");
    SL_EACH (problem, report->problems) {
        if (*sl_cell(*problem, "note")) FIND(report, "%s: %s", sl_cell(*problem, "problem"), sl_cell(*problem, "note"));
        if (report->problems.count == 1 && sl_cell_number(*problem, "usable") == 1)
            FIND(report,
                 "The reference comes from %s at rtol = %s, which agree to %s digits; smaller errors than that cannot "
                 "be told apart.",
                 sl_cell(*problem, "methods"), sl_cell(*problem, "rtol"), sl_cell(*problem, "digits"));
    }
    tell_winners(report, "main", "In this table");
    if (sl_steppers_in(report, "rival peer").count > 0)
        tell_winners(report, "main rival peer", "With the rivals and peers");
    tell_reach(report);
    tell_widest_gap(report);
    tell_speed(report);
    tell_peer_wins(report);
    tell_honesty(report);
}
