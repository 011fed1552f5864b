#include "bench/report/film.h"
#include "bench/report/gnuplot.h"
#include "bench/report/trajectory.h"
#include "bench/study.h"
#include "cli/outcome.h"
#include "support/clock.h"
#include "support/number.h"
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_ROWS = 400, MOST_ROWS = 10000000, USUAL_STEPS = 1000 };

typedef struct {
    const sl_arguments *arguments;
    sl_arena *arena;
    sl_outcome outcome;
    double t0, t_end, dt_out;
    FILE *csv;
    const char *csv_name;
    bool draws;
    sl_trajectory trajectory;
    sl_film film;
    int frames, frames_taken; /* 0 without --animate. */
} session;

static volatile sig_atomic_t interrupted;

static void on_signal(int number) { interrupted = number; }

static int is_interrupted(void *user) {
    (void)user;
    return interrupted;
}

static void warn(session *s, const char *text) {
    fprintf(stderr, "warning: %s\n", text);
    SL_PUSH(s->arena, s->outcome.warnings, text);
}

/* The number of the option's value among its three choices. The first is the default. */
static int choice_given(const sl_arguments *arguments, const char *option, const char *second, const char *third) {
    const char *given = sl_given(arguments, option), *names[] = {"auto", second, third};
    for (int i = 0; i < SL_COUNT(names); i++)
        if (!given || sl_same(given, names[i])) return i;
    sl_throw(arguments->arena, SL_INVALID, "%s is auto, %s or %s, not '%s'", option, second, third, given);
}

static void load(session *s) {
    sl_outcome *o = &s->outcome;
    sl_load_options options = sl_settings_given(s->arguments);
    options.eval = choice_given(s->arguments, "--eval", "interpreted", "compiled");
    options.formulation = choice_given(s->arguments, "--formulation", "symbolic", "numeric");
    o->system = sl_own_system(s->arena, sl_system_load_with(o->model, &options, &o->error), &o->error);
    o->solver = sl_own_solver(s->arena, o->system, o->stepper, &o->error);
    if (!o->solver) sl_throw(s->arena, o->error.status, "%s", o->error.message);
    for (int i = 0; sl_system_warning(o->system, i); i++) warn(s, sl_system_warning(o->system, i));
}

static void choose_times(session *s) {
    const sl_plan *plan = &s->outcome.system->plan;
    s->t0 = plan->t0;
    s->t_end = sl_number_given(s->arguments, "--t-end", plan->t_end);
    if (isnan(s->t_end)) sl_throw(s->arena, SL_INVALID, "%s gives no end time; add --t-end", s->outcome.model);
    const double span = fabs(s->t_end - s->t0);
    const bool fits = plan->dt_out > 0 && plan->dt_out <= span * (1 + 1e-9) && span / plan->dt_out <= MOST_ROWS;
    s->dt_out = sl_positive_given(s->arguments, "--dt-out", fits ? plan->dt_out : span / USUAL_ROWS);
    if (span > 1e3 * MOST_ROWS * s->dt_out)
        sl_throw(s->arena, SL_INVALID, "--dt-out %g would give %.1e rows", s->dt_out, span / s->dt_out);
}

static void configure(session *s) {
    sl_solver *solver = s->outcome.solver;
    double h = sl_positive_given(s->arguments, "--h", 0);
    if (h == 0 && solver->stepper->control == SL_FIXED) {
        const double own = sl_model_step(s->outcome.system);
        h = own > 0 ? own : s->t_end != s->t0 ? fabs(s->t_end - s->t0) / USUAL_STEPS : 1;
        fprintf(stderr, "note: %s does not adapt its step, so it takes %s, h = %g; --h sets another\n",
                solver->stepper->name, own > 0 ? "the model's step" : "a thousandth of the span", h);
    }
    sl_solver_set_step(solver, h);
    sl_solver_set_tolerance(solver, sl_positive_given(s->arguments, "--rtol", solver->stage.rtol),
                            sl_positive_given(s->arguments, "--atol", solver->stage.atol));
    sl_solver_set_end(solver, s->t_end);
    sl_solver_set_max_steps(solver, sl_count_given(s->arguments, "--max-steps", 0));
    sl_solver_set_interrupt(solver, is_interrupted, NULL);
    if (solver->settings.fault.status != SL_OK) sl_throw(s->arena, SL_INVALID, "%s", solver->settings.fault.message);
}

/* The file is opened only now, so that a refused run leaves an existing one as it was. */
static void open_csv(session *s, bool to_pipe) {
    const char *path = sl_given(s->arguments, "--output");
    s->csv_name = path ? path : "standard output";
    s->csv = path ? fopen(path, "we") : to_pipe ? stdout : NULL;
    if (path && !s->csv) sl_throw(s->arena, SL_INVALID, "%s: cannot be written: %s", path, strerror(errno));
    if (!s->csv) return;
    sl_text header = sl_text_new(s->arena);
    for (int i = 0; i < sl_system_value_count(s->outcome.system); i++) {
        sl_text_add(&header, ",");
        sl_csv_field(&header, sl_system_value_name(s->outcome.system, i));
    }
    fprintf(s->csv, "t%s\n", header.chars);
}

static void write_row(const session *s) {
    const double *values = sl_solver_values(s->outcome.solver);
    fputs(sl_exact(sl_solver_time(s->outcome.solver)).text, s->csv);
    for (int i = 0; i < sl_system_value_count(s->outcome.system); i++) fprintf(s->csv, ",%.17g", values[i]);
    putc('\n', s->csv);
}

/* A picture needs the steps themselves, since all the action may lie between two output times. */
static bool advance(session *s, double t) {
    sl_outcome *o = &s->outcome;
    do {
        const double start = sl_clock();
        (s->draws ? sl_solver_step : sl_solver_advance)(o->solver, t, &o->error);
        o->seconds += sl_clock() - start;
        if (s->draws)
            sl_trajectory_add(s->arena, &s->trajectory, sl_solver_time(o->solver), sl_solver_values(o->solver));
    } while (o->error.status == SL_OK && sl_solver_time(o->solver) != t);
    if (interrupted && o->error.status == SL_OK) sl_error_set(&o->error, SL_INTERRUPTED, "interrupted at t = %.10g", t);
    return o->error.status == SL_OK;
}

/* More frames are taken than a film has, since an event may end the run long before its end time. */
static void open_film(session *s, const char *title) {
    const sl_system *system = s->outcome.system;
    s->film = sl_film_new(s->arena, system, title);
    s->frames = (int)sl_max(20, sl_min(1000, 2e7 / s->film.numbers));
    if (s->film.is_guessed)
        fprintf(stderr,
                "note: %s does not say what it looks like, so the film shows its first coordinates as one point; "
                "`draw` statements give it a shape\n",
                system->name);
}

static bool film_and_advance(session *s, double t) {
    for (; s->frames_taken < s->frames; s->frames_taken++) {
        const double frame_time = s->t0 + (s->t_end - s->t0) * s->frames_taken / s->frames;
        if (fabs(frame_time - s->t0) >= fabs(t - s->t0)) break;
        if (!advance(s, frame_time)) return false;
        sl_film_add(s->arena, &s->film, s->outcome.solver);
    }
    return advance(s, t);
}

/* 3 * 0.1 is shown as 0.3. */
static double output_time(const session *s, long k) {
    const double span = s->t_end - s->t0, offset = (double)k * s->dt_out;
    if (offset >= fabs(span) - 1e-9 * s->dt_out) return s->t_end;
    char text[32];
    double rounded = 0;
    sl_print(text, sizeof text, "%.15g", copysign(offset, span));
    sl_scan_number(text, &rounded);
    return s->t0 + rounded;
}

static void solve_with_output(session *s) {
    const double first_output = s->outcome.system->plan.first_output;
    double written = NAN;
    for (long k = 0;; k++) {
        const double t = k == 0 ? s->t0 : s->csv || s->draws ? output_time(s, k) : s->t_end;
        const bool goes_on = film_and_advance(s, t) && t != s->t_end;
        const double now = sl_solver_time(s->outcome.solver);
        if (s->csv && now != written && !(goes_on && fabs(now) < fabs(first_output) * (1 - 1e-12))) write_row(s);
        written = now;
        if (!goes_on || (s->csv && ferror(s->csv))) break;
    }
    if (s->frames > 0) sl_film_add(s->arena, &s->film, s->outcome.solver);
    s->outcome.seconds -= s->outcome.solver->run.compile_seconds;
    s->outcome.setup_seconds += s->outcome.solver->run.compile_seconds;
    if (s->csv && (ferror(s->csv) | (s->csv == stdout ? fflush(stdout) : fclose(s->csv))))
        sl_error_set(&s->outcome.error, SL_FAILED, "%s: cannot be written: %s", s->csv_name, strerror(errno));
}

static void solve_again(sl_outcome *o, double t_end) {
    sl_solver_reset(o->solver);
    const double start = sl_clock();
    sl_solver_advance(o->solver, t_end, &o->error);
    o->seconds = fmin(o->seconds, sl_clock() - start - o->solver->run.compile_seconds);
}

static void gather_warnings(session *s) {
    const sl_outcome *o = &s->outcome;
    for (int i = 0; sl_solver_warning(o->solver, i); i++) warn(s, sl_solver_warning(o->solver, i));
    const int bad = sl_first_not_finite(sl_system_value_count(o->system), sl_solver_values(o->solver));
    if (bad >= 0 && sl_succeeded(o))
        warn(s, sl_format(s->arena, "%s has no finite value at the end", sl_system_value_name(o->system, bad)));
}

static void print_text_plot(sl_arena *arena, void *context) {
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    fputs(sl_plot_as_text(arena, context, size.ws_col >= 40 && size.ws_col <= 120 ? size.ws_col - 1 : 79), stdout);
}

static int run(const sl_arguments *arguments) {
    if (arguments->operands.count == 0)
        sl_throw(arguments->arena, SL_INVALID, "run needs a MODEL: a file, or a name from 'stifflab list problems'");
    const char *stepper = sl_given(arguments, "--stepper"), *plot = sl_given(arguments, "--plot");
    const bool json = sl_given(arguments, "--json") != NULL, on_terminal = !json && isatty(STDOUT_FILENO);
    const long repeats = sl_count_given(arguments, "--repeat", 1);
    if (plot && !sl_is_plot_file(plot))
        sl_throw(arguments->arena, SL_INVALID, "--plot needs a file that ends in .svg or .png, not '%s'", plot);
    const char *film = sl_given(arguments, "--animate");
    if (film && !sl_ends_with(film, ".gif"))
        sl_throw(arguments->arena, SL_INVALID, "--animate needs a file that ends in .gif, not '%s'", film);
    session s = {.arguments = arguments,
                 .arena = arguments->arena,
                 .outcome = {.model = arguments->operands.at[0], .stepper = stepper ? stepper : "bdf"},
                 .draws = plot || on_terminal};

    const double start = sl_clock();
    load(&s);
    s.outcome.setup_seconds = sl_clock() - start;
    choose_times(&s);
    configure(&s);
    const char *title = sl_format(s.arena, "%s with %s", s.outcome.model, s.outcome.stepper);
    if (film) open_film(&s, title);
    open_csv(&s, !json && !on_terminal);
    s.trajectory = sl_trajectory_new(s.outcome.system);
    const struct sigaction once = {.sa_handler = on_signal, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);
    solve_with_output(&s);
    for (long i = 1; i < repeats && sl_succeeded(&s.outcome); i++) solve_again(&s.outcome, s.t_end);

    sl_error trouble;
    if (on_terminal && !plot && s.trajectory.offered > 1 &&
        sl_try(s.arena, print_text_plot, &s.trajectory, &trouble) != SL_OK)
        fprintf(stderr, "note: no plot: %s\n", trouble.message);
    gather_warnings(&s);
    if (json)
        sl_print_outcome_json(&s.outcome);
    else if (s.csv != stdout)
        sl_print_outcome(&s.outcome);
    fflush(stdout);
    if (!sl_succeeded(&s.outcome)) fprintf(stderr, "stifflab: %s\n", s.outcome.error.message);
    if (plot) sl_plot_trajectory(s.arena, &s.trajectory, title, plot);
    if (film) sl_run_gnuplot(s.arena, sl_film_script(s.arena, &s.film, 1, film).chars, NULL);
    return sl_succeeded(&s.outcome) ? SL_EXIT_OK : SL_EXIT_ENDED_EARLY;
}

static const sl_option options[] = {
    {"--stepper", "-s", "NAME", "NAME[:key=value]..., from 'stifflab list steppers' (default: bdf)"},
    {"--h", NULL, "H", "take fixed steps of H, as 0.001 or 1/60"},
    {"--rtol", NULL, "R", "relative tolerance (default: the model's, or 1e-6)"},
    {"--atol", NULL, "A", "absolute tolerance (default: the model's, or 1e-9)"},
    {"--t-end", NULL, "T", "the end time (default: the model's)"},
    {"--dt-out", NULL, "D", "the interval between output rows (default: the model's)"},
    {"--set", NULL, "NAME=VALUE", "change a parameter or start value; repeatable"},
    {"--output", "-o", "FILE", "write the trajectory as CSV"},
    {"--plot", NULL, "FILE", "draw it, as SVG or PNG by the file's ending"},
    {"--animate", NULL, "FILE.gif", "film a mechanism, a rope or a cloth"},
    {"--json", NULL, NULL, "print the end of the run as one JSON object"},
    {"--eval", NULL, "HOW", "auto, interpreted or compiled (default: auto)"},
    {"--formulation", NULL, "HOW", "auto, symbolic or numeric, for bodies and joints (default: auto)"},
    {"--repeat", NULL, "N", "solve N times, and report the fastest"},
    {"--max-steps", NULL, "N", "end after N steps (default: only if the pace is hopeless)"},
    {0},
};

const sl_command sl_run_command = {
    .name = "run",
    .operands = "MODEL",
    .most_operands = 1,
    .summary = "Solve one model with one stepper",
    .example = "stifflab run pendulum -s verlet --h 0.01 --plot swing.svg",
    .options = options,
    .run = run,
};
