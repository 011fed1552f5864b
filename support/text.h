/* Strings. Letter case means ASCII's, whatever the locale is. */
#pragma once
#include "support/arena.h"
#include <stdarg.h>

/* A string that grows at its end. */
typedef struct {
    sl_arena *arena;
    char *chars;
    int length, capacity;
} sl_text;

sl_text sl_text_new(sl_arena *arena);
void sl_text_append(sl_text *text, const char *chars, long length);
void sl_text_add(sl_text *text, const char *format, ...) SL_PRINTF(2, 3);
void sl_text_vadd(sl_text *text, const char *format, va_list arguments) SL_PRINTF(2, 0);

char *sl_format(sl_arena *arena, const char *format, ...) SL_PRINTF(2, 3);
char *sl_substring(sl_arena *arena, const char *chars, long length);

/* A copy of `string` with every `from` replaced by `to`. */
char *sl_replace(sl_arena *arena, const char *string, const char *from, const char *to);

/* `string` as plain text in a page of HTML, also within an attribute. */
const char *sl_html_text(sl_arena *arena, const char *string);

/* `string` as one word for a shell, in quotes if it needs them. */
const char *sl_shell_word(sl_arena *arena, const char *string);

/* Puts a question mark for each byte that is not UTF-8, or is of a control character other than tab and newline. A
 * terminal would obey those, and XML forbids them. Returns `string`. */
char *sl_make_printable(char *string);
char *sl_printable(sl_arena *arena, const char *string); /* The same in a copy. */

/* The pieces between the separators, without the empty ones. */
sl_strings sl_split(sl_arena *arena, const char *string, const char *separators);

static inline bool sl_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool sl_is_blank(char c) { return c == ' ' || c == '\t' || c == '\n'; }
static inline char sl_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }
static inline bool sl_is_letter(char c) { return (sl_lower(c) >= 'a' && sl_lower(c) <= 'z') || c == '_'; }

/* These three ignore letter case. */
static inline bool sl_same(const char *a, const char *b) {
    for (; sl_lower(*a) == sl_lower(*b); a++, b++)
        if (!*a) return true;
    return false;
}
bool sl_starts_with(const char *string, const char *head);
bool sl_ends_with(const char *string, const char *tail);

/* Finds the known name that a mistyped one was meant to be: offer each candidate, then ask for the hint. */
typedef struct {
    const char *typed, *best;
    int distance;
} sl_guess;

void sl_guess_offer(sl_guess *guess, const char *candidate);
const char *sl_guess_hint(sl_arena *arena, const sl_guess *guess); /* "; did you mean 'x'?", or "" */
