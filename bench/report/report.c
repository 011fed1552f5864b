#include "bench/report/report.h"

#include "support/embedded.h"
#include "support/files.h"
#include "support/source.h"

static sl_rows load(sl_arena *arena, const char *folder, const char *name) {
    const char *path = sl_format(arena, "%s/%s.csv", folder, name);
    return sl_table_rows(sl_table_parse(arena, path, sl_source_read(arena, path)->text));
}

static sl_rows load_if_there(sl_arena *arena, const char *folder, const char *name) {
    return sl_is_file(sl_format(arena, "%s/%s.csv", folder, name)) ? load(arena, folder, name) : (sl_rows){0};
}

static void load_results(sl_report *report, const char *from) {
    report->run = load(report->arena, from, "run");
    const sl_rows format = sl_where(report->run, "key", "format");
    if (format.count != 1 || sl_cell_number(format.at[0], "value") != SL_RESULTS_FORMAT)
        sl_throw(report->arena, SL_INVALID,
                 "%s/run.csv:2:1: these results are not of format %d, the one that this version reads", from,
                 SL_RESULTS_FORMAT);
    const struct {
        sl_rows *rows;
        const char *name;
    } files[] = {
        {&report->steppers, "steppers"},   {&report->problems, "problems"},     {&report->runs, "runs"},
        {&report->stability, "stability"}, {&report->drift, "drift"},           {&report->regions, "regions"},
        {&report->cloth, "cloth"},         {&report->robustness, "robustness"}, {&report->commands, "commands"}};
    for (int i = 0; i < SL_COUNT(files); i++) *files[i].rows = load(report->arena, from, files[i].name);
    report->sizes = load_if_there(report->arena, from, "sizes");
    report->films = load_if_there(report->arena, from, "films");
    report->controls = load_if_there(report->arena, from, "controls");
}

static void write_machine(sl_report *report) {
    SL_HTML(report, "<h2 id=\"run\">This run</h2>\n<div class=\"scroll\"><table class=\"plain\">\n");
    SL_EACH (row, report->run)
        SL_HTML(report, "<tr><th>%s</th><td>%s</td></tr>\n", sl_escaped(report, sl_cell(*row, "key")),
                sl_escaped(report, sl_cell(*row, "value")));
    sl_close_table(report);
    SL_HTML(report, "<h3>Steppers</h3>\n<div class=\"scroll\"><table class=\"plain\">\n");
    SL_EACH (row, report->steppers)
        SL_HTML(report, "<tr><th>%s</th><td>%s</td><td>%s model</td></tr>\n",
                sl_stepper_badge(report, sl_cell(*row, "stepper")), sl_escaped(report, sl_cell(*row, "summary")),
                sl_escaped(report, sl_cell(*row, "model")));
    sl_close_table(report);
    SL_HTML(report, "<p>Every number on this page comes from the CSV files of the run; <code>stifflab report</code> "
                    "makes it again from them.</p>\n");
}

sl_report_summary sl_write_report(sl_arena *arena, const char *from, const char *to) {
    sl_report report = {.arena = arena, .folder = to, .html = sl_text_new(arena)};
    load_results(&report, from);
    sl_make_folder(arena, to, 0777);
    report.summary.has_results = sl_usable_problems(&report).count > 0;

    SL_HTML(&report,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" "
            "content=\"width=device-width\">\n<title>stifflab "
            "benchmark</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>stifflab benchmark</h1>\n",
            sl_embedded("bench/report/page.css"));
    SL_HTML(&report,
            "<nav><a href=\"#stability\">Stability</a> <a href=\"#accuracy\">Accuracy</a> <a href=\"#time\">Time</a> "
            "%s%s<a href=\"#robustness\">Robustness</a> <a href=\"#run\">This run</a></nav>\n",
            sl_has_mechanisms(&report) ? "<a href=\"#mechanisms\">Mechanisms</a> " : "",
            report.controls.count > 0 ? "<a href=\"#controls\">Controls</a> " : "");
    sl_write_overview(&report);
    sl_write_stability(&report);
    sl_write_accuracy(&report);
    sl_write_time(&report);
    sl_write_mechanisms(&report);
    sl_write_controls(&report);
    sl_write_robustness(&report);
    write_machine(&report);
    SL_HTML(&report, "</body>\n</html>\n");
    sl_write_file(arena, sl_format(arena, "%s/index.html", to), report.html.chars);
    return report.summary;
}
