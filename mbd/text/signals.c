/* `table NAME FILE.csv [column=NAME|NUMBER] [method=linear|cubic|akima]`: a measured signal against the file's first
 * column. Beyond its ends it stays level. */
#include "mbd/text/reader.h"
#include "support/number.h"
#include <string.h>

typedef struct {
    char *text;
    sl_place place;
} cell;

typedef struct {
    sl_reader *reader;
    const sl_source *file;
    char separator;
    sl_item column; /* As the user names it. */
    int number;     /* Its place in a row, from 0; or -1 until a heading gives it. */
    cell doubtful;  /* The start of the last heading, if that could as well be a damaged row of numbers. */
    int headings;   /* How many the last row of them has. */
    sl_samples samples;
} table_reader;

/* The end of the file's name, or NULL if that is no CSV file's. */
static const char *end_of_csv_name(const char *text) {
    for (const char *at = text; *at; at++)
        if (sl_starts_with(at, ".csv") && (!at[4] || sl_is_blank(at[4]) || at[4] == '"')) return at + 4;
    return NULL;
}

bool sl_is_signal(const sl_symbol *table) { return table->text.text[0] != '%' && end_of_csv_name(table->text.text); }

/* Takes a cell off the line, without quotes and the blanks around it. */
static cell take_cell(const table_reader *t, const char **at) {
    const char *start = *at + strspn(*at, t->separator == '\t' ? " " : " \t"), *end = start;
    for (bool in_quotes = false; *end && *end != '\n' && (in_quotes || *end != t->separator); end++)
        in_quotes ^= *end == '"';
    *at = end + (*end == t->separator);
    while (end > start && (sl_is_blank(end[-1]) || end[-1] == '"')) end--;
    while (start < end && *start == '"') start++;
    return (cell){sl_substring(t->reader->arena, start, end - start), {t->file, (int)(start - t->file->text)}};
}

/* Where commas do not part the cells, they are decimal ones. */
static bool read_number(const table_reader *t, cell c, double *value) {
    return sl_parse_number(t->separator == ',' ? c.text : sl_replace(t->reader->arena, c.text, ",", "."), value);
}

/* Up to the last one that is not empty. */
static int count_cells(const table_reader *t, const char *at) {
    int count = 0;
    for (int k = 1; *at && *at != '\n'; k++)
        if (take_cell(t, &at).text[0]) count = k;
    return count;
}

static void read_heading(table_reader *t, const char *at, cell first) {
    double value = 0;
    t->headings = count_cells(t, at);

    t->doubtful = (cell){0};
    for (int k = 0; *at && *at != '\n'; k++) {
        const cell c = take_cell(t, &at);
        if (sl_same(c.text, t->column.value.text) && t->number < 0)
            t->number = k;
        else if (k == t->number && read_number(t, c, &value))
            t->doubtful = first;
    }
}

/* Rows before the first number are titles and headings. */
static void read_row(table_reader *t, const char *line) {
    sl_arena *arena = t->reader->arena;
    sl_samples *samples = &t->samples;
    const char *at = line;
    const cell first = take_cell(t, &at);
    double x = 0, y = 0;
    if (!read_number(t, first, &x)) {
        if (samples->x.count > 0) sl_refuse(arena, first.place, "expected a number, not '%s'", first.text);
        read_heading(t, line, first);
        return;
    }
    if (t->doubtful.text)
        sl_refuse(arena, t->doubtful.place, "expected a number, not '%s'. If this row is a heading, put # before it",
                  t->doubtful.text);

    if (t->separator == ',' && t->headings > 1 && count_cells(t, line) > t->headings)
        sl_refuse(arena, first.place,
                  "this row has %d cells under %d headings. With decimal commas, part the cells by semicolons",
                  count_cells(t, line), t->headings);
    if (t->number < 0)
        sl_refuse(arena, t->column.place, "%s has no column with the heading '%s'", t->file->name,
                  t->column.value.text);
    cell chosen = first;
    for (int k = 0; k < t->number; k++) chosen = take_cell(t, &at);
    if (!read_number(t, chosen, &y))
        sl_refuse(arena, chosen.place, "expected a number in column %d, not '%s'", t->number + 1, chosen.text);
    if (samples->x.count > 0 && x <= samples->x.at[samples->x.count - 1])
        sl_refuse(arena, first.place, "the first column must rise, but %g follows %g", x,
                  samples->x.at[samples->x.count - 1]);
    SL_PUSH(arena, samples->x, x);
    SL_PUSH(arena, samples->y, y);
}

/* The last row that has anything is surely one of numbers. */
static char separator_of(const sl_source *file) {
    const char *end = file->text + file->length;
    while (end > file->text && !sl_is_digit(end[-1])) end--;
    char separator = ',';
    for (; end > file->text && end[-1] != '\n'; end--)
        if (end[-1] == ';' || (end[-1] == '\t' && separator == ',')) separator = end[-1];
    return separator;
}

static sl_curve_method read_options(table_reader *t, const sl_excerpt *list) {
    const sl_items items = sl_split_list(t->reader, list);
    sl_curve_method method = SL_LINEAR;
    SL_EACH (item, items) {
        double number = 0;
        if (sl_same(item->name, "column") && item->value.text[0]) {
            t->column = *item;
            t->number =
                sl_parse_number(item->value.text, &number) && number >= 1 && number < 1e6 && number == floor(number)
                    ? (int)number - 1
                    : -1;
            continue;
        }
        for (method = 0; method < SL_CURVE_METHODS && !sl_same(item->value.text, sl_curve_method_names[method]);)
            method++;
        if (!sl_same(item->name, "method") || method == SL_CURVE_METHODS)
            sl_refuse(t->reader->arena, item->place,
                      "a table's options are column=NAME or NUMBER, and method=linear, cubic or akima");
    }
    return method;
}

void sl_fill_signal(sl_reader *reader, sl_symbol *table) {
    const char *start = table->text.text, *end = end_of_csv_name(start);
    const sl_excerpt name = sl_piece(reader, &table->text, start + (*start == '"'), end),
                     options = sl_rest(reader, &table->text, end + (*end == '"'));
    table_reader t = {.reader = reader,
                      .file = sl_read_beside(reader, &name),
                      .column.value.text = "",
                      .number = 1,
                      .samples = {.name = table->name, .beyond = SL_STAYS}};
    const sl_curve_method method = read_options(&t, &options);
    t.separator = separator_of(t.file);
    for (const char *line = t.file->text; *line; line += strcspn(line, "\n"), line += *line == '\n')
        if (!strchr("\n#", line[strspn(line, " \t,;\"")])) read_row(&t, line);
    if (t.samples.x.count < 2)
        sl_refuse(reader->arena, (sl_place){t.file, 0}, "a table needs two rows of numbers at least");
    table->table.curve = sl_fit_curve(reader->model, &t.samples, method);
}
