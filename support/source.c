#include "support/source.h"

#include "support/files.h"
#include <string.h>

typedef struct {
    const unsigned char *at, *end;
    enum { BYTES, UTF16_LITTLE, UTF16_BIG } encoding;
} decoder;

/* A byte that starts no valid UTF-8 sequence is taken as Latin-1. */
static unsigned next_character(decoder *in) {
    const unsigned first = *in->at++;
    if (in->encoding != BYTES) {
        const unsigned second = in->at < in->end ? *in->at++ : 0;
        const unsigned code = in->encoding == UTF16_BIG ? first << 8 | second : second << 8 | first;
        return code >= 0xd800 && code < 0xe000 ? '?' : code;
    }
    const int more = first >= 0xf8 ? 0 : (first >= 0xc2) + (first >= 0xe0) + (first >= 0xf0);
    if (more == 0 || more > in->end - in->at) return first;
    unsigned code = first & (0x3fU >> more);
    for (int i = 0; i < more; i++) {
        if ((in->at[i] & 0xc0) != 0x80) return first;
        code = code << 6 | (in->at[i] & 0x3fU);
    }
    in->at += more;
    return code;
}

static void add_utf8(sl_text *text, unsigned code) {
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4] = {(char)(more ? 0xff80U >> more | code >> 6 * more : code)};
    for (int i = 1; i <= more; i++) bytes[i] = (char)(0x80 | (code >> 6 * (more - i) & 0x3f));
    sl_text_append(text, bytes, more + 1);
}

const sl_source *sl_source_new(sl_arena *arena, const char *name, const char *bytes, int length) {
    decoder in = {(const unsigned char *)bytes, (const unsigned char *)bytes + length, BYTES};
    if (length >= 2 && ((in.at[0] == 0xff && in.at[1] == 0xfe) || in.at[1] == 0)) in.encoding = UTF16_LITTLE;
    if (length >= 2 && ((in.at[0] == 0xfe && in.at[1] == 0xff) || in.at[0] == 0)) in.encoding = UTF16_BIG;
    sl_text text = sl_text_new(arena);
    for (unsigned last = 0, code = 0; in.at < in.end; last = code) {
        code = next_character(&in);
        if (code == 0) sl_throw(arena, SL_INVALID, "%s:1:1: this is not a text file", name);
        const bool invisible = code == 0xfeff || code == 0x200b || code == 0x1a;
        if (invisible || (code == '\n' && last == '\r')) continue;
        if (code == '\r')
            add_utf8(&text, '\n');
        else if (code == 0xa0 || code == 0x202f || code == 0x2009 || code == '\f')
            add_utf8(&text, ' ');
        else
            add_utf8(&text, code == 0x2212 ? '-' : code);
    }
    sl_source *source = SL_NEW(arena, sl_source, 1);
    *source = (sl_source){sl_format(arena, "%s", name), text.chars, text.length};
    return source;
}

const sl_source *sl_source_read(sl_arena *arena, const char *path) {
    const sl_text bytes = sl_read_file(arena, path);
    return sl_source_new(arena, path, bytes.chars, bytes.length);
}

int sl_place_line(sl_place place) {
    int line = 1;
    for (int i = 0; i < place.offset; i++) line += place.source->text[i] == '\n';
    return line;
}

const char *sl_place_text(sl_arena *arena, sl_place place) {
    const char *text = place.source->text;
    int column = 1;
    for (int i = place.offset - 1; i >= 0 && text[i] != '\n'; i--) column += (text[i] & 0xc0) != 0x80;
    return sl_format(arena, "%s:%d:%d", place.source->name, sl_place_line(place), column);
}

void sl_refuse(sl_arena *arena, sl_place place, const char *format, ...) {
    sl_text cause = sl_text_new(arena);
    va_list arguments;
    va_start(arguments, format);
    sl_text_vadd(&cause, format, arguments);
    va_end(arguments);
    sl_throw(arena, SL_INVALID, "%s: %s", sl_place_text(arena, place), cause.chars);
}

sl_excerpt sl_excerpt_part(sl_arena *arena, const sl_excerpt *excerpt, const char *from, const char *to) {
    while (from < to && sl_is_blank(*from)) from++;
    while (from < to && sl_is_blank(to[-1])) to--;
    return (sl_excerpt){excerpt->source, sl_substring(arena, from, to - from),
                        excerpt->origin + (from - excerpt->text)};
}
