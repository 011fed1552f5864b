#include "mbd/deck/deck.h"
#include "support/number.h"
#include <string.h>

static sl_place value_place(const sl_attribute *attribute) {
    return sl_excerpt_place(&attribute->value, attribute->value.text);
}

double sl_number_attribute(const sl_deck *deck, const sl_element *element, const char *name, double otherwise) {
    const sl_attribute *attribute = sl_attribute_of(element, name);
    double value = otherwise;
    if (attribute && !sl_parse_number(attribute->value.text, &value))
        sl_refuse(deck->model->arena, value_place(attribute), "%s is \"%s\", which is not a number%s", attribute->name,
                  attribute->value.text, strchr(attribute->value.text, ',') ? "; decimals take a point" : "");
    return value;
}

double sl_positive_attribute(const sl_deck *deck, const sl_element *element, const char *name, double otherwise) {
    const sl_attribute *attribute = sl_attribute_of(element, name);
    const double value = sl_number_attribute(deck, element, name, otherwise);
    if (attribute && value <= 0)
        sl_refuse(deck->model->arena, value_place(attribute), "%s must be above 0", attribute->name);
    return value;
}

bool sl_attribute_is(const sl_deck *deck, const sl_element *element, const char *name, const char *keyword) {
    const sl_attribute *attribute = sl_attribute_of(element, name);
    if (!attribute) return false;
    const sl_strings words = sl_split(deck->model->arena, attribute->value.text, " ");
    return words.count == 1 && sl_same(words.at[0], keyword);
}

bool sl_flag_attribute(const sl_deck *deck, const sl_element *element, const char *name) {
    const sl_attribute *attribute = sl_attribute_of(element, name);
    if (sl_attribute_is(deck, element, name, "TRUE") || sl_attribute_is(deck, element, name, "YES")) return true;
    if (attribute && !sl_attribute_is(deck, element, name, "FALSE") && !sl_attribute_is(deck, element, name, "NO"))
        sl_refuse(deck->model->arena, value_place(attribute), "%s is TRUE or FALSE, not \"%s\"", attribute->name,
                  attribute->value.text);
    return false;
}

const sl_attribute *sl_required_attribute(const sl_deck *deck, const sl_element *element, const char *name) {
    const sl_attribute *attribute = sl_attribute_of(element, name);
    if (!attribute) sl_refuse(deck->model->arena, element->place, "%s needs the attribute %s", element->name, name);
    return attribute;
}

long sl_id_of(const sl_deck *deck, const sl_element *element) {
    const sl_attribute *attribute = sl_required_attribute(deck, element, "id");
    const double id = sl_number_attribute(deck, element, "id", 0);
    if (id != floor(id) || id < 1 || id > 1e15)
        sl_refuse(deck->model->arena, value_place(attribute), "an id is a whole number above 0, not \"%s\"",
                  attribute->value.text);
    return (long)id;
}

void sl_check_attributes(const sl_deck *deck, const sl_element *element, const char *known) {
    sl_arena *scratch = sl_arena_child(deck->model->arena);
    const sl_strings names = sl_split(scratch, sl_format(scratch, "%s id label full_label comment", known), " ");
    SL_EACH (attribute, element->attributes) {
        sl_guess guess = {.typed = attribute->name};
        bool is_known = false;
        SL_EACH (name, names) is_known |= sl_same(*name, attribute->name);
        if (is_known) continue;
        SL_EACH (name, names) sl_guess_offer(&guess, *name);
        if (guess.best)
            sl_refuse(scratch, attribute->place, "%s has no attribute %s%s", element->name, attribute->name,
                      sl_guess_hint(scratch, &guess));
        sl_model_warn(deck->model, attribute->place, "the attribute %s of %s is not read", attribute->name,
                      element->name);
    }
    sl_arena_free(scratch);
}

int sl_choice_attribute(const sl_deck *deck, const sl_element *element, const char *name, const char *choices,
                        int otherwise) {
    sl_arena *arena = deck->model->arena;
    if (otherwise != SL_REQUIRED && !sl_attribute_of(element, name)) return otherwise;
    const sl_attribute *attribute = sl_required_attribute(deck, element, name);
    const sl_strings words = sl_split(arena, choices, " ");
    for (int i = 0; i < words.count; i++)
        if (sl_attribute_is(deck, element, name, words.at[i])) return i;
    sl_refuse(arena, value_place(attribute), "%s with the %s %s is not supported; the choices are %s",
              sl_title_of(deck, element), attribute->name, attribute->value.text,
              sl_replace(arena, choices, " ", ", "));
}

void sl_require_function(const sl_deck *deck, const sl_element *element) {
    sl_choice_attribute(deck, element, "type", "EXPRESSION USERSUB", 0);
    if (!sl_calls_subroutine(deck, element)) sl_required_attribute(deck, element, "expr");
}

bool sl_is_given_anew(const sl_deck *deck, const sl_element *element, const char *name) {
    const sl_attribute *attribute = sl_attribute_of(element, name);
    return attribute && attribute->given_for == deck->analysis - deck->script->analyses.at;
}

bool sl_is_held(const sl_deck *deck, const sl_element *element, const char *flag) {
    return (sl_flag_attribute(deck, element, flag) && deck->analysis->is_static) || element->is_inactive;
}

const char *sl_plain_label(const sl_element *element) {
    const sl_attribute *label = sl_attribute_of(element, "label");
    if (!label || !sl_is_letter(label->value.text[0])) return NULL;
    for (const char *c = label->value.text; *c; c++)
        if (!sl_is_letter(*c) && !sl_is_digit(*c)) return NULL;
    return label->value.text;
}

const char *sl_title_of(const sl_deck *deck, const sl_element *element) {
    const sl_attribute *label = sl_attribute_of(element, "label");
    sl_text title = sl_text_new(deck->model->arena);
    sl_text_add(&title, "%s", element->name);
    if (sl_attribute_of(element, "id")) sl_text_add(&title, " %ld", sl_id_of(deck, element));
    if (label && label->value.text[0]) sl_text_add(&title, " (%s)", label->value.text);
    return title.chars;
}

void sl_register(sl_deck *deck, const sl_element *element, int index) {
    sl_arena *arena = deck->model->arena;
    const char *key = sl_format(arena, "%s %ld", element->name, sl_id_of(deck, element));
    const int other = sl_names_get(&deck->numbered, key);
    if (other >= 0)
        sl_refuse(arena, element->place, "there is a %s already, on line %d", key,
                  sl_place_line(deck->registered.at[other].element->place));
    sl_names_put(arena, &deck->numbered, key, SL_PUSH(arena, deck->registered, (struct sl_registered){element, index}));
}

int sl_index_of(const sl_deck *deck, const char *kind, double id) {
    char key[80];
    sl_print(key, sizeof key, "%s %.17g", kind, id);
    const int found = sl_names_get(&deck->numbered, key);
    return found < 0 ? -1 : deck->registered.at[found].index;
}
