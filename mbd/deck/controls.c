/* Control_Diff and Reference_Variable, and the names by which expressions read them. */
#include "mbd/deck/deck.h"
#include <string.h>

/* The element's label if that is a plain identifier, else NULL. */
static const char *plain_label(const sl_element *element) {
    const sl_attribute *label = sl_attribute_of(element, "label");
    if (!label || !sl_is_letter(label->value.text[0])) return NULL;
    for (const char *c = label->value.text; *c; c++)
        if (!sl_is_letter(*c) && !sl_is_digit(*c)) return NULL;
    return label->value.text;
}

static sl_control *declare(sl_deck *deck, const sl_element *element, const char *function) {
    sl_arena *arena = deck->model->arena;
    const long id = sl_id_of(deck, element);
    const sl_control control = {.element = element,
                                .name = sl_format(arena, "%s(%ld)", function, id),
                                .title = sl_format(arena, "%s %ld", element->name, id),
                                .label = plain_label(element),
                                .variable = -1,
                                .is_state = sl_same(function, "DIF"),
                                .implicit = sl_flag_attribute(deck, element, "is_implicit"),
                                .value = SL_NO_NODE};
    sl_register(deck, element, deck->controls.count);
    sl_required_attribute(deck, element, "expr");
    const int index = SL_PUSH(arena, deck->controls, control);
    return &deck->controls.at[index];
}

static void add_unknown(const sl_deck *deck, sl_control *control, sl_role role) {
    sl_model *model = deck->model;
    const char *label = control->label;
    const double start =
        sl_setting_or(model->settings, control->name, sl_number_attribute(deck, control->element, "ic", 0));
    control->variable =
        sl_add_variable(model, label ? sl_format(model->arena, "%s (%s)", control->name, label) : control->name,
                        control->element->place, role);
    model->variables.at[control->variable].start = label ? sl_setting_or(model->settings, label, start) : start;
}

static void add_slope(const sl_deck *deck, const sl_control *control) {
    sl_make_implicit(deck->model, control->variable, sl_replace(deck->model->arena, control->name, "DIF", "DIF1"),
                     sl_number_attribute(deck, control->element, "ic_dot", 0));
}

void sl_declare_control_diff(sl_deck *deck, const sl_element *element) {
    sl_require_expression_type(deck, element);
    sl_check_attributes(deck, element, "type expr ic ic_dot is_implicit is_static_hold");
    /* These two matter only in statics and in implicit equations, but a malformed value is wrong anywhere. */
    sl_flag_attribute(deck, element, "is_static_hold");
    sl_number_attribute(deck, element, "ic_dot", 0);
    sl_control *control = declare(deck, element, "DIF");
    add_unknown(deck, control, SL_STATE);
    if (control->implicit) add_slope(deck, control);
}

void sl_declare_variable(sl_deck *deck, const sl_element *element) {
    sl_require_expression_type(deck, element);
    sl_check_attributes(deck, element, "type expr ic is_implicit static_hold dot_form autobalance penalty penalty1");
    const bool has_penalty =
        sl_number_attribute(deck, element, "penalty", 0) != 0 || sl_number_attribute(deck, element, "penalty1", 0) != 0;
    if (has_penalty || sl_flag_attribute(deck, element, "dot_form"))
        sl_refuse(deck->model->arena, element->place, "%s with %s is not supported", element->name,
                  has_penalty ? "a penalty" : "dot_form");
    sl_control *control = declare(deck, element, "VARVAL");
    if (control->implicit) add_unknown(deck, control, SL_ALGEBRAIC);
}

/* The unknown that a control's equation determines, a state's slope or a variable itself; SL_NO_NODE if it is explicit.
 */
static sl_node unknown_of(const sl_deck *deck, const sl_control *control) {
    if (control->variable < 0) return SL_NO_NODE;
    const sl_variable *variable = &deck->model->variables.at[control->variable];
    return !control->is_state ? variable->node : variable->partner >= 0 ? variable->row : SL_NO_NODE;
}

/* One that comes to read itself becomes an unknown, with an equation. */
sl_node sl_control_value(sl_deck *deck, sl_control *control) {
    sl_model *model = deck->model;
    if (control->in_progress && unknown_of(deck, control) == SL_NO_NODE) {
        if (control->is_state)
            add_slope(deck, control);
        else
            add_unknown(deck, control, SL_ALGEBRAIC);
    }
    if (control->value == SL_NO_NODE && !control->in_progress) {
        control->in_progress = true;
        control->value = sl_parse(&deck->scope, sl_attribute_of(control->element, "expr")->value, NULL);
        control->in_progress = false;
        const sl_node unknown = unknown_of(deck, control);
        if (unknown != SL_NO_NODE)
            SL_PUSH(model->arena, model->equations,
                    (sl_equation){control->title, control->element->place,
                                  control->implicit ? control->value : sl_sub(model->graph, control->value, unknown)});
        else if (control->is_state)
            model->variables.at[control->variable].row = control->value;
    }
    return unknown_of(deck, control) != SL_NO_NODE ? unknown_of(deck, control) : control->value;
}

static sl_node read_control(sl_parser *parser, const char *name, const char *where) {
    sl_deck *deck = parser->scope->reader;
    const bool is_variable = sl_same(name, "VARVAL");
    const sl_node argument = sl_parse_arguments(parser, name, where, 1).at[0];
    const double id = sl_fixed_value(deck->model, argument, sl_excerpt_place(&parser->text, where), "an id");
    const char *kind = is_variable ? "Reference_Variable" : "Control_Diff";
    const int index = sl_index_of(deck, kind, id);
    if (index < 0) sl_parse_error(parser, where, "%s(%.17g): the deck has no %s with that id", name, id, kind);
    sl_control *control = &deck->controls.at[index];
    if (sl_same(name, "DIF")) return deck->model->variables.at[control->variable].node;
    return control->implicit ? unknown_of(deck, control) : sl_control_value(deck, control);
}

static sl_node resolve(sl_parser *parser, const char *name, const char *where) {
    static const char unsupported[] =
        " STEP5 HAVSIN IMPACT BISTOP POLY CHEBY SHF FORSIN FORCOS CUBSPL LINSPL LININT AKISPL ARYVAL MODE ";
    sl_model *model = parser->scope->model;
    if (sl_same(name, "DIF") || sl_same(name, "DIF1") || sl_same(name, "VARVAL"))
        return read_control(parser, name, where);
    if (sl_same(name, "TIME")) return SL_T;
    if (sl_same(name, "PI")) return sl_constant(model->graph, M_PI);
    if (sl_same(name, "DTOR")) return sl_constant(model->graph, M_PI / 180);
    if (sl_same(name, "RTOD")) return sl_constant(model->graph, 180 / M_PI);
    for (const char *blank = unsupported; blank; blank = strchr(blank + 1, ' '))
        if (sl_starts_with(blank + 1, name) && blank[1 + strlen(name)] == ' ')
            sl_parse_error(parser, where, "%s is not supported", name);
    return sl_parse_marker_function(parser, name, where);
}

static void offer_names(const sl_parser *parser, sl_guess *guess) {
    static const char *const names[] = {"DIF", "DIF1", "VARVAL", "TIME", "PI"};
    sl_offer_marker_functions(parser->scope->model->arena, guess);
    for (int i = 0; i < SL_COUNT(names); i++) sl_guess_offer(guess, names[i]);
}

static void warn_of_algebraic_states(const sl_deck *deck) {
    sl_model *model = deck->model;
    sl_nodes residuals = {0};
    SL_EACH (equation, model->equations) SL_PUSH(model->arena, residuals, equation->residual);
    sl_cone(model->graph, residuals.at, residuals.count, SL_ON_VARIABLE);
    SL_EACH (control, deck->controls)
        if (control->implicit && control->is_state && !sl_in_cone(model->graph, unknown_of(deck, control)))
            sl_model_warn(
                model, control->element->place,
                "no implicit equation has the derivative of %s, so it is solved for, and its ic is only a guess",
                control->name);
}

void sl_open_deck_scope(sl_deck *deck) {
    deck->scope = (sl_scope){.model = deck->model,
                             .dialect = &sl_deck_dialect,
                             .resolve = resolve,
                             .offer_names = offer_names,
                             .reader = deck};
}

void sl_define_controls(sl_deck *deck) {
    SL_EACH (control, deck->controls) sl_control_value(deck, control);
    warn_of_algebraic_states(deck);
}
