#include "cli/output.h"

#include "support/number.h"
#include "support/table.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static int true_output = STDOUT_FILENO;

void sl_divert_standard_output(void) {
    fflush(stdout);
    if (true_output == STDOUT_FILENO) true_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

void sl_restore_standard_output(void) {
    fflush(stdout);
    dup2(true_output, STDOUT_FILENO);
}

sl_csv_output sl_open_csv(sl_arena *arena, const char *path, const sl_system *system) {
    const sl_csv_output csv = {path ? fopen(path, "we") : fdopen(fcntl(true_output, F_DUPFD_CLOEXEC, 0), "w"),
                               path ? path : "standard output", !path, NAN,
                               SL_NEW(arena, double, sl_system_value_count(system))};
    if (!csv.file) sl_throw(arena, SL_INVALID, "%s: cannot be written: %s", csv.name, strerror(errno));
    sl_text header = sl_text_new(arena);
    for (int i = 0; i < sl_system_value_count(system); i++) {
        sl_text_add(&header, ",");
        sl_csv_field(&header, sl_system_value_name(system, i));
    }
    fprintf(csv.file, "t%s\n", header.chars);
    return csv;
}

void sl_write_row(sl_csv_output *csv, sl_solver *solver) {
    const int count = sl_system_value_count(solver->stage.system);
    const double *values = sl_solver_values(solver), time = sl_solver_time(solver);
    bool is_new = time != csv->time;
    for (int i = 0; i < count; i++)
        is_new |= fabs(values[i] - csv->values[i]) > solver->stage.atol + solver->stage.rtol * fabs(values[i]);
    if (!is_new) return;
    fputs(sl_exact(time).text, csv->file);
    for (int i = 0; i < count; i++) fprintf(csv->file, ",%.17g", values[i]);
    putc('\n', csv->file);
    if (solver->stage.system->calls_user_code) fflush(csv->file); /* A library that crashes takes us with it. */
    csv->time = time;
    sl_copy(count, csv->values, values);
}

void sl_close_csv(const sl_csv_output *csv, sl_error *error) {
    if (csv->file && (ferror(csv->file) | fclose(csv->file)))
        sl_error_set(error, SL_FAILED, "%s: cannot be written: %s", csv->name, strerror(errno));
}
