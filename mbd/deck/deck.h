/* The reader of MotionSolve decks: what its files share. Elements may name later ones, so they are read in stages. */
#pragma once
#include "mbd/bodies/mechanism.h"
#include "mbd/deck/xml.h"
#include "mbd/formula/formula.h"
#include "support/names.h"

/* A Control_Diff or a Reference_Variable. */
typedef struct {
    const sl_element *element;
    const char *name;  /* DIF(id) or VARVAL(id) */
    const char *title; /* Control_Diff id */
    const char *label; /* NULL unless it is a plain identifier. */
    int variable;      /* The state; or the unknown of a variable that needs one, else -1. */
    bool is_state, implicit, in_progress;
    sl_node value; /* Of its expression, once that is read. */
} sl_control;

/* `number` is its number in the mechanism. */
typedef struct {
    const sl_element *element;
    int number;
} sl_deck_body;

typedef struct {
    const sl_element *element;
    int number;
    bool has_pose;
    sl_pose pose; /* Global. */
} sl_deck_marker;

typedef struct {
    const sl_element *element;
    sl_part part; /* As it is handed to the mechanism. */
    const sl_attribute *formulas[6];
    enum { SL_UNREAD, SL_BEING_READ, SL_READ } progress; /* Of the formulas. */
} sl_deck_part;

typedef struct {
    sl_model *model;
    sl_mechanism *mechanism;
    sl_scope scope;
    sl_names numbered; /* From "Kind id" to a place in `registered`. */
    SL_LIST(struct sl_registered {
        const sl_element *element;
        int index;
    })
    registered;

    SL_LIST(sl_control) controls;
    SL_LIST(const sl_element *) requests;
    SL_LIST(sl_deck_body) bodies;
    SL_LIST(sl_deck_marker) markers;
    SL_LIST(sl_deck_part) parts; /* In the mechanism's order. */
    sl_names marker_named;
    const sl_element *simulate, *gravity;
    double mass_factor;
    double supplied_ground; /* The id that stands for a ground which the deck lacks, or 0. */
    bool unwraps_angles;
} sl_deck;

typedef void sl_element_reader(sl_deck *deck, const sl_element *element);

/* ---- attributes.c. A value that is missing gives `otherwise`, and one that is malformed is refused. ---- */

double sl_number_attribute(const sl_deck *deck, const sl_element *element, const char *name, double otherwise);
double sl_positive_attribute(const sl_deck *deck, const sl_element *element, const char *name, double otherwise);
bool sl_flag_attribute(const sl_deck *deck, const sl_element *element, const char *name);
const sl_attribute *sl_required_attribute(const sl_deck *deck, const sl_element *element, const char *name);
long sl_id_of(const sl_deck *deck, const sl_element *element);

/* The number of the value among `choices`, a list with blanks between. */
enum { SL_REQUIRED = -1 };
int sl_choice_attribute(const sl_deck *deck, const sl_element *element, const char *name, const char *choices,
                        int otherwise);

/* True if the attribute is there and holds this keyword. */
bool sl_attribute_is(const sl_deck *deck, const sl_element *element, const char *name, const char *keyword);
void sl_require_expression_type(const sl_deck *deck, const sl_element *element);

/* Refuses what looks like a misspelling of one in `known`, a list with blanks between, and warns of other strangers. */
void sl_check_attributes(const sl_deck *deck, const sl_element *element, const char *known);

/* "Body_Rigid 2 (Arm)" */
const char *sl_title_of(const sl_deck *deck, const sl_element *element);

/* Ids are unique within a kind of element. Looking up gives the index that was registered, or -1. */
void sl_register(sl_deck *deck, const sl_element *element, int index);
int sl_index_of(const sl_deck *deck, const char *kind, double id);

/* ---- controls.c, outputs.c ---- */

sl_element_reader sl_declare_control_diff, sl_declare_variable, sl_declare_request;
void sl_open_deck_scope(sl_deck *deck);
sl_node sl_control_value(sl_deck *deck, sl_control *control); /* A state's derivative, or a variable's value. */
void sl_define_controls(sl_deck *deck);
void sl_define_outputs(sl_deck *deck);

/* ---- units.c, bodies.c, markers.c ---- */

sl_element_reader sl_read_units, sl_declare_body, sl_declare_marker;
void sl_define_bodies(sl_deck *deck);
void sl_place_markers(sl_deck *deck);
void sl_name_marker(sl_deck *deck, const sl_deck_marker *marker, const sl_element *body, bool on_ground);

/* NULL if the attribute is missing or 0. */
sl_deck_marker *sl_marker_named_by(const sl_deck *deck, const sl_element *element, const char *attribute);

/* Reads an id or a name in a formula, and returns the marker's number in the mechanism. */
int sl_parse_marker(sl_parser *parser);

/* ---- parts.c, constraints.c, forces.c ---- */

sl_element_reader sl_read_joint, sl_read_primitive, sl_read_general_constraint, sl_read_joint_motion,
    sl_read_marker_motion;
sl_element_reader sl_read_gravity, sl_read_spring_damper, sl_read_bushing, sl_read_scalar_force, sl_read_two_body_force,
    sl_read_one_body_force;

sl_deck_part sl_begin_part(const sl_deck *deck, const sl_element *element, const char *known_attributes);
void sl_end_part(sl_deck *deck, sl_deck_part read);

/* A marker's number in the mechanism. A part's ends must be named; another marker is by default the global frame. */
int sl_end_marker(const sl_deck *deck, const sl_element *element, const char *attribute);
int sl_optional_marker(const sl_deck *deck, const sl_element *element, const char *attribute);

/* The part, with its formulas read. */
sl_part *sl_define_part(sl_deck *deck, int index);

/* ---- measures.c ---- */

typedef enum {
    SL_DISPLACEMENT,
    SL_LINEAR_VELOCITY,
    SL_ANGULAR_VELOCITY,
    SL_LINEAR_ACCELERATION,
    SL_ANGULAR_ACCELERATION,
    SL_FORCE,
    SL_TORQUE
} sl_quantity;

/* `markers` has i, j, k and l: that of i relative to j, in the axes of k, with derivatives taken in l. */
sl_vec sl_measure(sl_deck *deck, sl_quantity quantity, const int *markers, sl_place place);

/* SL_NO_NODE if the name is none of theirs. */
sl_node sl_parse_marker_function(sl_parser *parser, const char *name, const char *where);
void sl_offer_marker_functions(sl_arena *arena, sl_guess *guess);
