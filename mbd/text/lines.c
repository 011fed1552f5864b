/* From a file to its statements, and from a statement to its words and items. */
#include "mbd/text/reader.h"
#include "support/files.h"
#include "support/number.h"
#include <string.h>

enum { MOST_INCLUDES = 100 };

sl_excerpt sl_piece(const sl_reader *reader, const sl_excerpt *text, const char *from, const char *to) {
    return sl_excerpt_part(reader->arena, text, from, to);
}

sl_excerpt sl_rest(const sl_reader *reader, const sl_excerpt *text, const char *from) {
    return sl_piece(reader, text, from, strchr(from, '\0'));
}

sl_item sl_take_word(const sl_reader *reader, const sl_excerpt *text, const char *enders) {
    const char *end = text->text;
    while (*end && !sl_is_blank(*end) && !strchr(enders, *end)) end++;
    return (sl_item){sl_piece(reader, text, text->text, end).text, sl_start_of(text), sl_rest(reader, text, end)};
}

static const char *after_blanks(const char *at) { return at + strspn(at, " \t"); }

static bool starts_item(const char *at) {
    const int length = sl_name_length(at);
    at = after_blanks(at + length + strspn(at + length, "'"));
    return length > 0 && at[0] == '=' && at[1] != '=';
}

/* A value ends at a comma outside brackets, or at a blank: any blank for XPPAUT, else one before the next NAME=. */
static const char *value_end(const sl_reader *reader, const char *at) {
    for (int depth = 0; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth <= 0 && (*at == ',' || (sl_is_blank(*at) && (reader->xppaut || starts_item(after_blanks(at))))))
            break;
    }
    return at;
}

sl_items sl_split_list(const sl_reader *reader, const sl_excerpt *text) {
    sl_items items = {0};
    for (const char *at = text->text; *(at += strspn(at, ", \t"));) {
        const char *name_end = at + strcspn(at, "=, \t"), *value = name_end, *end = name_end;
        if (*after_blanks(name_end) == '=') {
            value = after_blanks(after_blanks(name_end) + 1);
            end = starts_item(value) && value[-1] != '=' ? value : value_end(reader, value);
            if (end == value && !reader->xppaut)
                sl_refuse(reader->arena, sl_excerpt_place(text, value), "a value is missing after '='");
        }
        double number = 0;
        if (name_end > at && at + sl_scan_number(at, &number) == name_end && end == name_end)
            sl_refuse(reader->arena, sl_excerpt_place(text, at),
                      "a number stands where a name should; decimals take a point, not a comma");
        SL_PUSH(reader->arena, items,
                (sl_item){sl_piece(reader, text, at, name_end).text, sl_excerpt_place(text, at),
                          sl_piece(reader, text, value, end)});
        at = end;
    }
    return items;
}

/* Reads one line, with those that a backslash joins to it. XPPAUT joins even in a comment, except on the first line. */
static sl_excerpt join_lines(sl_reader *reader, const sl_source *source, int *offset) {
    const char *text = source->text;
    sl_text line = sl_text_new(reader->arena);
    sl_ints origin = {0};
    const bool is_first = *offset == 0;
    bool in_comment = false;
    int at = *offset;
    for (; text[at] && text[at] != '\n'; at++) {
        in_comment |=
            text[at] == '#' || text[at] == '"' || (text[at] == '%' && strspn(line.chars, " \t") == (size_t)line.length);
        if (text[at] == '\\' && (!in_comment || (reader->xppaut && !is_first))) {
            const char *rest = after_blanks(text + at + 1), *end = strchrnul(rest, '\n');
            const char *next = *end ? after_blanks(end + 1) : end;
            if (in_comment && !strchr("#\n", *next))
                sl_model_warn(reader->model, (sl_place){source, at},
                              "as in XPPAUT, this backslash makes the next line part of the comment");
            if (!in_comment && rest != end && *rest != '#')
                sl_model_warn(reader->model, (sl_place){source, at}, "the text after this backslash is dropped");
            at = (int)(end - text) - !*end;
            continue;
        }
        sl_text_append(&line, text + at, 1);
        SL_PUSH(reader->arena, origin, at);
    }
    SL_PUSH(reader->arena, origin, at);
    *offset = at + 1;
    return (sl_excerpt){source, line.chars, origin.at};
}

/* `done` ends the file. XPPAUT takes any keyword that starts with d for it. */
static bool is_done(sl_reader *reader, const sl_excerpt *line) {
    const sl_item word = sl_take_word(reader, line, "=('/[");
    const bool is_keyword =
        !word.value.text[0] || (sl_is_blank(line->text[strlen(word.name)]) && !strchr("=('/", word.value.text[0]));
    if (!is_keyword || sl_lower(word.name[0]) != 'd') return false;
    if (sl_same(word.name, "done") || sl_same(word.name, "d")) return true;
    if (reader->xppaut)
        sl_model_warn(reader->model, word.place,
                      "as in XPPAUT, '%s' is taken for 'done', and the rest of the file is not read", word.name);
    return reader->xppaut;
}

typedef struct {
    const char *path;
    const sl_source *source;
} inclusion;

static void open_included(sl_arena *arena, void *context) {
    inclusion *included = context;
    included->source = sl_source_read(arena, included->path);
}

const sl_source *sl_read_beside(sl_reader *reader, const sl_excerpt *name) {
    inclusion included = {sl_path_beside(reader->arena, name->source->name, name->text), NULL};
    sl_error error;
    if (++reader->files_read > MOST_INCLUDES)
        sl_refuse(reader->arena, sl_start_of(name), "more than %d files are read in; does one include itself?",
                  MOST_INCLUDES);
    if (sl_try(reader->arena, open_included, &included, &error) != SL_OK)
        sl_refuse(reader->arena, sl_start_of(name), "%s", error.message);
    return included.source;
}

/* What is left of a line without its comment. A % opens a comment unless it opens or closes a block. */
static sl_excerpt without_comment(const sl_reader *reader, const sl_excerpt *raw) {
    const char *start = after_blanks(raw->text), *end = strchrnul(start, '#');
    const bool is_remark = *start == '"' || (*start == '%' && !strchr("[#", *after_blanks(start + 1)));
    return sl_piece(reader, raw, start, is_remark ? start : end);
}

void sl_read_lines(sl_reader *reader, const sl_source *source, sl_excerpts *lines) {
    for (int offset = 0; offset < source->length;) {
        const sl_excerpt raw = join_lines(reader, source, &offset), line = without_comment(reader, &raw);
        if (sl_starts_with(raw.text, "#include") && sl_is_blank(raw.text[8]) && *after_blanks(raw.text + 8) != '<') {
            const sl_excerpt name = sl_rest(reader, &raw, raw.text + 8);
            sl_read_lines(reader, sl_read_beside(reader, &name), lines);
        } else if (line.text[0] == '@' && raw.text[0] != '@' && reader->xppaut) {
            sl_model_warn(reader->model, sl_start_of(&line),
                          "as in XPPAUT, an indented @ line is ignored; move it to the margin");
        } else if (is_done(reader, &line)) {
            return;
        } else if (line.text[0]) {
            SL_PUSH(reader->arena, *lines, line);
        }
    }
}
