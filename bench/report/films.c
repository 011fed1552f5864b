/* The films: one cloth under three steppers, and a trebuchet's throw. */
#include "bench/draw/film.h"
#include "bench/report/pages.h"
#include <string.h>

static sl_film read_film(const sl_report *report, sl_rows rows) {
    const sl_doubles strokes = sl_numbers_in(report, rows.at[0], "strokes");
    const double up = sl_cell_number(rows.at[0], "up");
    sl_film film = {.title = sl_cell(rows.at[0], "title"),
                    .sketch.up = up == 0   ? 0
                                 : up == 1 ? 1
                                           : 2,
                    .numbers = sl_numbers_in(report, rows.at[0], "points").count};
    bool fits = film.numbers > 0 && film.numbers % 3 == 0 && strokes.count % 3 == 0;
    for (int i = 0; i < strokes.count; i++)
        fits &= i % 3 == 2 ? fabs(strokes.at[i]) < 1e9 : strokes.at[i] >= 0 && 3 * strokes.at[i] < film.numbers;
    sl_stroke *lines = SL_NEW(report->arena, sl_stroke, strokes.count / 3);
    for (int i = 0; i < strokes.count && fits; i += 3)
        lines[film.sketch.stroke_count++] =
            (sl_stroke){(int)strokes.at[i], (int)strokes.at[i + 1], (int)strokes.at[i + 2]};
    film.sketch.strokes = lines;
    SL_EACH (row, rows) {
        const sl_doubles points = sl_numbers_in(report, *row, "points");
        if (!fits || points.count != film.numbers) sl_refuse_row(*row, "the points do not fit the film's strokes");
        SL_EACH (number, points) SL_PUSH(report->arena, film.frames, *number);
        SL_PUSH(report->arena, film.times, sl_cell_number(*row, "t"));
    }
    return film;
}

void sl_write_film(sl_report *report, const char *scene, const char *description) {
    const sl_rows rows = sl_where(report->films, "scene", scene);
    const sl_strings titles = sl_distinct(rows, "title");
    sl_film *films = SL_NEW(report->arena, sl_film, titles.count);
    for (int i = 0; i < titles.count; i++) films[i] = read_film(report, sl_where(rows, "title", titles.at[i]));
    sl_add_film(report, sl_format(report->arena, "film-%s", scene), description,
                sl_film_script(report->arena, films, titles.count).chars);
}

/* What the study of sizes found for that stepper, on a cloth of as many particles as the film's. */
static void write_take(sl_report *report, sl_row frame) {
    const char *title = sl_cell(frame, "title"),
               *stepper = sl_substring(report->arena, title, (long)strcspn(title, ","));
    const double n = sqrt(sl_numbers_in(report, frame, "points").count / 3.0);
    const sl_rows rows = sl_where(sl_where(report->cloth, "stepper", stepper), "n", sl_format(report->arena, "%g", n));
    SL_HTML(report, "<span><b>%s</b><br>", sl_escaped(report, stepper));
    SL_EACH (row, rows) {
        const double seconds = sl_cell_number(*row, "seconds"), error = sl_cell_number(*row, "error");
        if (isnan(seconds)) continue;
        SL_HTML(report, "<a href=\"scaling.html#cloth-times\">%s steps in %s",
                sl_escaped(report, sl_cell(*row, "steps")), sl_duration(report, seconds));
        if (!isnan(error)) SL_HTML(report, ", %.2g cm off", 100 * error);
        SL_HTML(report, "</a>");
    }
    SL_HTML(report, "</span>\n");
}

void sl_write_cloth_film(sl_report *report) {
    const sl_rows rows = sl_where(report->films, "scene", "cloth");
    const sl_strings titles = sl_distinct(rows, "title");
    if (titles.count == 0) return;
    SL_HTML(report, "<section><h2 id=\"cloth\">One cloth under three steppers</h2>\n");
    sl_write_film(report, "cloth", "The same cloth falls and swings under each of the steppers");
    SL_HTML(report, "<div class=\"takes\">\n");
    SL_EACH (title, titles) write_take(report, sl_where(rows, "title", *title).at[0]);
    SL_HTML(report,
            "</div>\n<p class=\"aside\">Verlet takes a step short enough to be stable; the other two take a frame's "
            "length, and damp the motion.%s</p></section>\n",
            report->cloth.count > 0 ? " Below each is the time for half a second of a cloth 1 m wide, and how far its "
                                      "centre then is from Verlet's. Those runs are apart from the film, for which "
                                      "Verlet's step is shortened to divide a frame."
                                    : "");
}
