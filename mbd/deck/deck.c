/* A deck's structure and its commands. An element that is not understood is refused: dropping it would change the
 * answer. */
#include "mbd/deck/deck.h"
#include "mbd/readers.h"

static void read_transient_parameters(sl_deck *deck, const sl_element *element) {
    sl_plan *plan = &deck->model->system->plan;
    if (deck->simulate && element->parent == deck->simulate->parent) return; /* It would act on a later analysis. */
    /* integr_tol is an absolute error, so the relative part must not outweigh it. */
    plan->atol = sl_positive_attribute(deck, element, "integr_tol", plan->atol);
    if (plan->atol > 0) plan->rtol = sl_max(sl_min(plan->atol, 1e-6), 1e-15);
    plan->step = plan->h_max = sl_positive_attribute(deck, element, "h_max", plan->h_max);
    plan->first_h_max = sl_number_attribute(deck, element, "h0_max", plan->first_h_max);
    plan->max_order = (int)sl_min(ceil(sl_positive_attribute(deck, element, "max_order", plan->max_order)), 12);
}

static void read_simulate(sl_deck *deck, const sl_element *element) {
    sl_arena *arena = deck->model->arena;
    sl_plan *plan = &deck->model->system->plan;
    const sl_attribute *type = sl_required_attribute(deck, element, "analysis_type");
    if (!sl_attribute_is(deck, element, "analysis_type", "Transient") &&
        !sl_attribute_is(deck, element, "analysis_type", "Dynamic"))
        sl_refuse(arena, type->place, "Simulate with analysis_type %s is not supported; only Transient is",
                  type->value.text);
    if (deck->simulate) sl_refuse(arena, element->place, "a second Simulate is not supported");
    sl_check_attributes(deck, element,
                        "analysis_type start_time end_time duration print_interval print_increment num_step num_steps");
    deck->simulate = element;

    plan->t0 = sl_number_attribute(deck, element, "start_time", 0);
    if (!sl_attribute_of(element, "end_time") == !sl_attribute_of(element, "duration"))
        sl_refuse(arena, element->place, "Simulate needs either end_time or duration");
    plan->t_end =
        sl_number_attribute(deck, element, "end_time", plan->t0 + sl_number_attribute(deck, element, "duration", 0));
    const double steps =
        sl_positive_attribute(deck, element, "num_step", sl_positive_attribute(deck, element, "num_steps", 0));
    plan->dt_out =
        sl_positive_attribute(deck, element, "print_interval", steps > 0 ? fabs(plan->t_end - plan->t0) / steps : 0);
}

/* Motions come last among the parts, so that a joint is never blamed for a conflict that a motion brings. */
typedef enum { DECLARING, PARTS, MOTIONS, FORMULAS } stage;

typedef struct {
    const char *name;
    sl_element_reader *read; /* NULL: it has no effect on a transient. */
    enum { ANYWHERE, IN_MODEL, IN_COMMAND } home;
    stage stage;
} element_kind;

static const element_kind kinds[] = {
    {"Control_Diff", sl_declare_control_diff, IN_MODEL, DECLARING},
    {"Reference_Variable", sl_declare_variable, IN_MODEL, DECLARING},
    {"Post_Request", sl_declare_request, IN_MODEL, DECLARING},
    {"Reference_Marker", sl_declare_marker, IN_MODEL, DECLARING},
    {"Body_Rigid", sl_declare_body, IN_MODEL, DECLARING},
    {"Body_Point", sl_declare_body, IN_MODEL, DECLARING},
    {"Constraint_Joint", sl_read_joint, IN_MODEL, PARTS},
    {"Constraint_Jprim", sl_read_primitive, IN_MODEL, PARTS},
    {"Constraint_General", sl_read_general_constraint, IN_MODEL, PARTS},
    {"Force_SpringDamper", sl_read_spring_damper, IN_MODEL, PARTS},
    {"Force_Bushing", sl_read_bushing, IN_MODEL, PARTS},
    {"Force_Scalar_TwoBody", sl_read_scalar_force, IN_MODEL, PARTS},
    {"Force_Vector_TwoBody", sl_read_two_body_force, IN_MODEL, PARTS},
    {"Force_Vector_OneBody", sl_read_one_body_force, IN_MODEL, PARTS},
    {"Motion_Joint", sl_read_joint_motion, IN_MODEL, MOTIONS},
    {"Motion_Marker", sl_read_marker_motion, IN_MODEL, MOTIONS},
    {"Force_Gravity", sl_read_gravity, IN_MODEL, FORMULAS},
    {"Param_Transient", read_transient_parameters, ANYWHERE, DECLARING},
    {"Simulate", read_simulate, IN_COMMAND, DECLARING},
    {"Param_Unit", sl_read_units, ANYWHERE, DECLARING},
    {"Param_Static", NULL, ANYWHERE, DECLARING},
    {"Param_Simulation", NULL, ANYWHERE, DECLARING},
    {"Param_Linear", NULL, ANYWHERE, DECLARING},
    {"Param_FreqResponse", NULL, ANYWHERE, DECLARING},
    {"Reference_String", NULL, ANYWHERE, DECLARING},
    {"Post_Graphic", NULL, ANYWHERE, DECLARING},
    {"H3DOutput", NULL, ANYWHERE, DECLARING},
    {"ResOutput", NULL, ANYWHERE, DECLARING},
    {"Messaging", NULL, ANYWHERE, DECLARING},
};

static void read_element(sl_deck *deck, const sl_element *element, bool in_command, stage now) {
    sl_arena *arena = deck->model->arena;
    sl_guess guess = {.typed = element->name};
    for (const element_kind *kind = kinds; kind < kinds + SL_COUNT(kinds); kind++) {
        if (!sl_same(kind->name, element->name)) continue;
        if (kind->home == (in_command ? IN_MODEL : IN_COMMAND))
            sl_refuse(arena, element->place, "%s is not supported in %s", element->name, element->parent->name);
        if (kind->read && element->children.count > 0)
            sl_refuse(arena, element->children.at[0]->place, "%s cannot stand inside %s", element->children.at[0]->name,
                      element->name);
        if (kind->read && kind->stage == now) kind->read(deck, element);
        return;
    }
    for (int i = 0; i < SL_COUNT(kinds); i++) sl_guess_offer(&guess, kinds[i].name);
    sl_refuse(arena, element->place, "the element %s is not supported%s", element->name,
              guess.distance <= 2 ? sl_guess_hint(arena, &guess) : "");
}

static void read_sections(sl_deck *deck, const sl_element *root, const char *name, stage now) {
    const bool is_command = sl_same(name, "Command");
    SL_EACH (section, root->children) {
        if (!sl_same((*section)->name, name)) continue;
        SL_EACH (element, (*section)->children) {
            if (is_command && sl_same((*element)->name, "Stop")) break;
            read_element(deck, *element, is_command, now);
        }
    }
}

static const sl_element *read_root(sl_arena *arena, const sl_source *source) {
    const sl_element *root = sl_read_xml(arena, source);
    if (!sl_same(root->name, "MultiBodySystem"))
        sl_refuse(arena, root->place, "a deck's root element is MultiBodySystem, not %s", root->name);
    SL_EACH (section, root->children) {
        const char *name = (*section)->name;
        if (!sl_same(name, "Model") && !sl_same(name, "Command") && !sl_same(name, "Messaging"))
            sl_refuse(arena, (*section)->place, "MultiBodySystem holds Model, Command and Messaging, not %s", name);
    }
    return root;
}

sl_mechanism *sl_read_deck(sl_model *model, const sl_source *source) {
    const sl_element *root = read_root(model->arena, source);
    sl_deck deck = {.model = model,
                    .mechanism = sl_mechanism_new(model),
                    .unwraps_angles = sl_setting_or(model->settings, "unwrap_angles", 0) != 0};
    read_sections(&deck, root, "Model", DECLARING);
    read_sections(&deck, root, "Command", DECLARING);
    sl_define_bodies(&deck);
    sl_open_deck_scope(&deck);
    for (stage now = PARTS; now <= FORMULAS; now++) read_sections(&deck, root, "Model", now);
    sl_define_controls(&deck);
    for (int i = 0; i < deck.parts.count; i++) sl_define_part(&deck, i);
    sl_define_outputs(&deck);
    return deck.mechanism;
}
