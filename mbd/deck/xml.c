#include "mbd/deck/xml.h"

#include <expat.h>
#include <string.h>

typedef struct {
    sl_arena *arena;
    const sl_source *source;
    XML_Parser parser;
    int skipped; /* Blanks before the declaration, which XML forbids and editors add. */
    sl_element *open, *root;
    const char *name, **attributes; /* Of the tag that is being read. */
    const char *chars;              /* Or the text that is, */
    int length;
    sl_error error;
} reader;

static sl_place current_place(const reader *r) {
    const long offset = r->skipped + XML_GetCurrentByteIndex(r->parser);
    return (sl_place){r->source, offset < 0 || offset > r->source->length ? r->source->length : (int)offset};
}

/* Expat gives an attribute's value with its entities replaced, and no place. This finds both again in the source. */
static sl_attribute locate(const reader *r, const char *name, const char *value, const char **raw) {
    const char *text = r->source->text, *at = *raw + strspn(*raw, " \t\n");
    const long length = (long)strlen(value);
    int *origin = SL_NEW(r->arena, int, length + 1);
    const sl_attribute attribute = {sl_format(r->arena, "%s", name),
                                    {r->source, (int)(at - text)},
                                    {r->source, sl_substring(r->arena, value, length), origin},
                                    0};
    at += strcspn(at, "\"'");
    const char *end = strchrnul(at + (*at != '\0'), *at);
    at += at < end;
    for (long i = 0; i <= length; i++) {
        origin[i] = (int)(at - text);
        if (at < end) at += *at == '&' ? strcspn(at, ";") + 1 : 1;
    }
    *raw = end + (*end != '\0');
    return attribute;
}

static void add_element(sl_arena *arena, void *data) {
    reader *r = data;
    const char *name = r->name, **attributes = r->attributes;
    sl_element *element = SL_NEW(arena, sl_element, 1);
    const char *prefix_end = strchr(name, ':');
    *element = (sl_element){.name = sl_format(r->arena, "%s", prefix_end ? prefix_end + 1 : name),
                            .place = current_place(r),
                            .parent = r->open};
    const char *raw = r->source->text + element->place.offset + 1 + strlen(name);
    for (; attributes[0]; attributes += 2) {
        const sl_attribute attribute = locate(r, attributes[0], attributes[1], &raw);
        if (element->attributes.count < 100 && sl_attribute_of(element, attribute.name))
            sl_refuse(r->arena, attribute.place, "%s has the attribute %s twice", element->name, attribute.name);
        SL_PUSH(r->arena, element->attributes, attribute);
    }
    if (r->open)
        SL_PUSH(r->arena, r->open->children, element);
    else
        r->root = element;
    r->open = element;
}

/* Nothing may be thrown through Expat, which could then not be freed. */
static void run_handler(reader *r, sl_task *task) {
    if (r->error.status == SL_OK && sl_try(r->arena, task, r, &r->error) != SL_OK) XML_StopParser(r->parser, false);
}

static void start_element(void *data, const char *name, const char **attributes) {
    reader *r = data;
    r->name = name;
    r->attributes = attributes;
    run_handler(r, add_element);
}

static void end_element(void *data, const char *name) {
    reader *r = data;
    (void)name;
    if (r->error.status == SL_OK) r->open = r->open->parent;
}

static void add_text(sl_arena *arena, void *data) {
    const reader *r = data;
    if (!r->open->text.chars) r->open->text = sl_text_new(arena);
    sl_text_append(&r->open->text, r->chars, r->length);
}

static void take_text(void *data, const char *chars, int length) {
    reader *r = data;
    r->chars = chars;
    r->length = length;
    if (r->open && r->open->children.count == 0) run_handler(r, add_text);
}

/* Entities and attribute defaults could read other files, or grow without bound. */
static void refuse_definitions(sl_arena *arena, void *data) {
    sl_refuse(arena, current_place(data), "a DOCTYPE with definitions, such as entities, is not read");
}

static void start_doctype(void *data, const char *name, const char *system, const char *public, int has_definitions) {
    (void)name, (void)system, (void)public;
    if (has_definitions) run_handler(data, refuse_definitions);
}

static void free_parser(void *parser) { XML_ParserFree(parser); }

const sl_element *sl_read_xml(sl_arena *arena, const sl_source *source) {
    reader r = {.arena = arena,
                .source = source,
                .parser = XML_ParserCreate("UTF-8"),
                .skipped = (int)strspn(source->text, " \t\n")};
    if (!r.parser) sl_out_of_memory(arena);
    sl_arena_defer(arena, free_parser, r.parser);
    XML_SetUserData(r.parser, &r);
    XML_SetElementHandler(r.parser, start_element, end_element);
    XML_SetCharacterDataHandler(r.parser, take_text);
    XML_SetStartDoctypeDeclHandler(r.parser, start_doctype);
    if (XML_Parse(r.parser, source->text + r.skipped, source->length - r.skipped, true) == XML_STATUS_OK) return r.root;
    if (r.error.status != SL_OK) sl_throw(arena, r.error.status, "%s", r.error.message);
    const enum XML_Error code = XML_GetErrorCode(r.parser);
    const bool cut_short = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN;
    if (cut_short && r.open)
        sl_refuse(arena, current_place(&r), "the file ends too soon: <%s> is not closed", r.open->name);
    if (code == XML_ERROR_TAG_MISMATCH && r.open)
        sl_refuse(arena, current_place(&r), "this closing tag does not match <%s> of line %d", r.open->name,
                  sl_place_line(r.open->place));
    sl_refuse(arena, current_place(&r), "this is not valid XML: %s", XML_ErrorString(code));
}

const sl_attribute *sl_attribute_of(const sl_element *element, const char *name) {
    SL_EACH (attribute, element->attributes)
        if (sl_same(attribute->name, name)) return attribute;
    return NULL;
}
