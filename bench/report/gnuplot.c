#include "bench/report/gnuplot.h"

#include "support/process.h"
#include <string.h>

const char *sl_gnuplot_string(sl_arena *arena, const char *text) {
    char *plain = sl_replace(arena, text, "'", "''");
    for (char *c = plain; *c; c++)
        if ((unsigned char)*c < ' ') *c = ' ';
    return sl_format(arena, "'%s'", plain);
}

/* A name that starts with | would be a command. */
const char *sl_gnuplot_path(sl_arena *arena, const char *path) {
    return sl_gnuplot_string(arena, sl_format(arena, "%s%s", path[0] == '/' ? "" : "./", path));
}

const char *sl_run_gnuplot(sl_arena *arena, const char *script, const char *folder) {
    const char *const arguments[] = {"gnuplot", "--default-settings", NULL};
    const sl_process_result result = sl_run_program(arena, arguments, folder, script);
    if (result.status == SL_NOT_STARTED)
        sl_throw(arena, SL_FAILED, "gnuplot is not installed (Debian's package is gnuplot-nox)");
    if (result.status != 0) {
        const char *cause = strstr(result.output, "line ") ? strstr(result.output, "line ") : result.output;
        sl_throw(arena, SL_FAILED, "gnuplot failed: %.300s", sl_replace(arena, cause, "\n", " "));
    }
    return result.output;
}
