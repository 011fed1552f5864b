/* Arrays are text: u[1..3]'=u[j-1] stands for three lines, in which each bracket is replaced by its number. */
#include "formats/text/reader.h"
#include "support/number.h"
#include <string.h>

typedef struct {
    bool exists;
    long first, last;
} range;

static const char *closing_bracket(const sl_reader *reader, const sl_excerpt *line, const char *open) {
    const char *close = strchr(open, ']');
    if (!close) sl_refuse(reader->arena, sl_excerpt_place(line, open), "this [ is not closed");
    return close;
}

static long index_value(sl_reader *reader, sl_excerpt text, const sl_local *j) {
    const double value =
        sl_fixed_value(reader->model, sl_parse(&reader->scope, text, j), sl_start_of(&text), "an index");
    if (fabs(value - round(value)) > 1e-9 || fabs(value) > 1e9)
        sl_refuse(reader->arena, sl_start_of(&text),
                  "this index is %g; it must be a whole number of at most nine digits", value);
    return lround(value);
}

static range find_range(sl_reader *reader, const sl_excerpt *line) {
    range found = {0};
    for (const char *open = strchr(line->text, '['); open; open = strchr(strchr(open, ']'), '[')) {
        const char *close = closing_bracket(reader, line, open), *dots = memmem(open, close - open, "..", 2);
        if (!dots) continue;
        const range next = {true, index_value(reader, sl_piece(reader, line, open + 1, dots), NULL),
                            index_value(reader, sl_piece(reader, line, dots + 2, close), NULL)};
        if (found.exists && (next.first != found.first || next.last != found.last))
            sl_refuse(reader->arena, sl_excerpt_place(line, open), "a line can have only one range");
        if (next.last < next.first && reader->xppaut)
            sl_model_warn(reader->model, sl_excerpt_place(line, open), "this range is empty");
        found = next;
    }
    return found;
}

static sl_digits pasted_index(sl_reader *reader, const sl_excerpt *line, const char *open, const char *close,
                              const sl_local *j) {
    const bool is_range = memmem(open, close - open, "..", 2),
               ends_name = open > line->text && sl_is_name_part(open[-1]);
    const bool is_j = is_range || (close == open + 2 && open[1] == 'j');
    const long index = is_j && j ? lround(sl_at(reader->graph, j->node).value)
                                 : index_value(reader, sl_piece(reader, line, open + 1, close), j);
    if (index < 0 && ends_name)
        sl_refuse(reader->arena, sl_excerpt_place(line, open),
                  "this index comes to %ld; a name cannot have a negative one", index);
    if (index < 0 && reader->xppaut && (close[1] == '^' || sl_starts_with(close + 1, "**")))
        sl_model_warn(reader->model, sl_excerpt_place(line, open),
                      "as in XPPAUT, a negative index is pasted as text, so the power acts before its sign");
    sl_digits digits;
    sl_print(digits.text, sizeof digits.text, index < 0 && !reader->xppaut ? "(%ld)" : "%ld", index);
    return digits;
}

/* Declares the line for one value of j, or for none. */
static void declare_expanded(sl_reader *reader, const sl_excerpt *line, const sl_local *j) {
    if (!strchr(line->text, '[')) {
        sl_declare(reader, line);
        return;
    }
    sl_text text = {.arena = reader->arena};
    sl_ints origin = {0};
    const long length = (long)strlen(line->text) + 1; /* Room for that much is as a rule enough. */
    text.chars = sl_reserve(reader->arena, NULL, length, &text.capacity, 1);
    origin.at = sl_reserve(reader->arena, NULL, length, &origin.capacity, sizeof *origin.at);
    for (const char *at = line->text; at < line->text + length;) {
        const char *start = at;
        const bool is_index = *at == '[';
        if (is_index) {
            at = closing_bracket(reader, line, start) + 1;
            const sl_digits index = pasted_index(reader, line, start, at - 1, j);
            sl_text_append(&text, index.text, (long)strlen(index.text));
        } else {
            at += strcspn(at, "[");
            at += !*at;
            sl_text_append(&text, start, at - start);
        }
        for (const int *from = line->origin + (start - line->text); origin.count < text.length; from += !is_index)
            SL_QUICK_PUSH(reader->arena, origin, *from);
    }
    sl_declare(reader, &(sl_excerpt){line->source, text.chars, origin.at});
}

/* This comes before the work, so that a range that is too large costs no time. */
static void count_repeats(sl_reader *reader, const sl_excerpt *line, long repeats) {
    reader->used.statements += repeats;
    reader->used.expanded_text += repeats * (long)strlen(line->text);
    if (reader->used.statements > SL_MOST_STATEMENTS)
        sl_refuse(reader->arena, sl_start_of(line), "the model expands to more than %d statements", SL_MOST_STATEMENTS);
    if (reader->used.expanded_text > SL_MOST_TEXT)
        sl_refuse(reader->arena, sl_start_of(line), "the model expands to more than %d characters", SL_MOST_TEXT);
}

static void declare_over(sl_reader *reader, range over, const sl_excerpt *lines, long count) {
    if (count == 0 || over.last < over.first) return;
    for (long i = 0; i < count; i++) count_repeats(reader, &lines[i], over.last - over.first + 1);
    for (long j = over.first; j <= over.last; j++)
        for (long i = 0; i < count; i++)
            declare_expanded(reader, &lines[i], &(sl_local){"j", sl_constant(reader->graph, (double)j), NULL});
}

/* Returns the line that closes the block. */
static const sl_excerpt *declare_block(sl_reader *reader, const sl_excerpt *opening, const sl_excerpt *end) {
    const range over = find_range(reader, opening);
    if (!over.exists) return opening;
    const sl_excerpt *closing = opening + 1;
    for (; closing < end && closing->text[0] != '%'; closing++)
        if (find_range(reader, closing).exists)
            sl_refuse(reader->arena, sl_start_of(closing), "a line inside a %% block cannot have a range of its own");
    if (closing < end && closing->text[1])
        sl_refuse(reader->arena, sl_start_of(closing),
                  "blocks cannot nest; close the one above by a line with %% alone");
    if (closing == end)
        sl_refuse(reader->arena, sl_start_of(opening), "this block is not closed by a line with %% alone");
    declare_over(reader, over, opening + 1, closing - opening - 1);
    return closing;
}

void sl_declare_lines(sl_reader *reader, const sl_excerpts *lines) {
    SL_EACH (line, *lines) {
        sl_refuse_integrals(reader, line);
        if (sl_declares_size(reader, line)) sl_declare(reader, line);
    }
    for (const sl_excerpt *line = lines->at; line && line < lines->at + lines->count; line++) {
        if (line->text[0] == '%') {
            line = declare_block(reader, line, lines->at + lines->count);
        } else if (!sl_declares_size(reader, line)) {
            const range over = find_range(reader, line);
            reader->in_array_line = over.exists;
            if (over.exists) {
                declare_over(reader, over, line, 1);
            } else {
                count_repeats(reader, line, 1);
                declare_expanded(reader, line, NULL);
            }
            reader->in_array_line = false;
        }
    }
}
