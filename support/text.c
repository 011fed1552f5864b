#include "support/text.h"

#include "support/number.h"
#include <string.h>

sl_text sl_text_new(sl_arena *arena) {
    sl_text text = {.arena = arena};
    sl_text_append(&text, "", 0);
    return text;
}

void sl_text_append(sl_text *text, const char *chars, long length) {
    text->chars = sl_reserve(text->arena, text->chars, text->length + length + 1, &text->capacity, 1);
    memcpy(text->chars + text->length, chars, (size_t)length);
    text->length += (int)length;
    text->chars[text->length] = '\0';
}

void sl_text_vadd(sl_text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = sl_vprint(NULL, 0, format, again);
    va_end(again);
    text->chars = sl_reserve(text->arena, text->chars, text->length + 1L + length, &text->capacity, 1);
    text->length += sl_vprint(text->chars + text->length, (size_t)length + 1, format, arguments);
}

void sl_text_add(sl_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sl_text_vadd(text, format, arguments);
    va_end(arguments);
}

char *sl_format(sl_arena *arena, const char *format, ...) {
    sl_text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    sl_text_vadd(&text, format, arguments);
    va_end(arguments);
    return text.chars;
}

char *sl_substring(sl_arena *arena, const char *chars, long length) {
    return memcpy(SL_NEW(arena, char, length + 1), chars, (size_t)length);
}

char *sl_replace(sl_arena *arena, const char *string, const char *from, const char *to) {
    sl_text text = sl_text_new(arena);
    for (const char *found = strstr(string, from); found; found = strstr(string, from)) {
        sl_text_append(&text, string, found - string);
        sl_text_add(&text, "%s", to);
        string = found + strlen(from);
    }
    sl_text_add(&text, "%s", string);
    return text.chars;
}

const char *sl_html_text(sl_arena *arena, const char *string) {
    static const char *const entities[][2] = {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}};
    for (int i = 0; i < SL_COUNT(entities); i++)
        if (strstr(string, entities[i][0])) string = sl_replace(arena, string, entities[i][0], entities[i][1]);
    return string;
}

const char *sl_shell_word(sl_arena *arena, const char *string) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:./";
    const bool is_plain = *string && *string != '=' && !string[strspn(string, plain)]; /* zsh expands =name. */
    return is_plain ? string : sl_format(arena, "'%s'", sl_replace(arena, string, "'", "'\\''"));
}

/* The bytes of the printable character at `at`; 0 if there is none. */
static int printable_length(const unsigned char *at) {
    static const unsigned least[] = {0, 0xa0, 0x800, 0x10000};
    if (*at < 0x80) return (*at >= ' ' && *at != 0x7f) || *at == '\n' || *at == '\t';
    if (*at < 0xc0 || *at >= 0xf8) return 0;
    const int more = 1 + (*at >= 0xe0) + (*at >= 0xf0);
    unsigned code = *at & (0x3fU >> more);
    for (int i = 1; i <= more; i++) {
        if ((at[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }
    const bool is_reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff || code > 0x10ffff;
    return code < least[more] || is_reserved ? 0 : 1 + more;
}

char *sl_make_printable(char *string) {
    for (char *at = string; *at;) {
        const int length = printable_length((const unsigned char *)at);
        if (length == 0) *at = '?';
        at += length;
    }
    return string;
}

char *sl_printable(sl_arena *arena, const char *string) { return sl_make_printable(sl_format(arena, "%s", string)); }

sl_strings sl_split(sl_arena *arena, const char *string, const char *separators) {
    sl_strings pieces = {0};
    while (*(string += strspn(string, separators))) {
        const long length = (long)strcspn(string, separators);
        SL_PUSH(arena, pieces, sl_substring(arena, string, length));
        string += length;
    }
    return pieces;
}

bool sl_starts_with(const char *string, const char *head) {
    for (; *head; string++, head++)
        if (sl_lower(*string) != sl_lower(*head)) return false;
    return true;
}

bool sl_ends_with(const char *string, const char *tail) {
    return strlen(string) >= strlen(tail) && sl_same(string + strlen(string) - strlen(tail), tail);
}

enum { LONGEST_GUESS = 40 };

static int smaller(int a, int b) { return a < b ? a : b; }

/* The fewest insertions, deletions, replacements and swaps of neighbours that turn a into b. */
static int edit_distance(const char *a, int m, const char *b, int n) {
    int cost[LONGEST_GUESS + 1][LONGEST_GUESS + 1] = {{0}};
    for (int i = 0; i <= m; i++)
        for (int j = 0; j <= n; j++) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                                 cost[i - 1][j - 1] + (sl_lower(a[i - 1]) != sl_lower(b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[m][n];
}

void sl_guess_offer(sl_guess *guess, const char *candidate) {
    const int m = (int)strlen(guess->typed), n = (int)strlen(candidate);
    if (m > LONGEST_GUESS || n > LONGEST_GUESS) return;
    int distance = edit_distance(guess->typed, m, candidate, n);
    if (m >= 4 && sl_starts_with(candidate, guess->typed)) distance = smaller(distance, 2);
    if (distance > 1 + m / 4 || distance >= m || (guess->best && distance >= guess->distance)) return;
    guess->best = candidate;
    guess->distance = distance;
}

const char *sl_guess_hint(sl_arena *arena, const sl_guess *guess) {
    return guess->best ? sl_format(arena, "; did you mean '%s'?", guess->best) : "";
}
