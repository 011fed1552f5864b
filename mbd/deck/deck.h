/* The reader of MotionSolve decks: what its files share. */
#pragma once
#include "mbd/deck/xml.h"
#include "mbd/formula/formula.h"
#include "support/names.h"

/* A Control_Diff or a Reference_Variable. */
typedef struct {
    const sl_element *element;
    const char *name;  /* DIF(id) or VARVAL(id) */
    const char *title; /* Control_Diff id */
    int variable;      /* The state; or the unknown of a variable that needs one, else -1. */
    bool implicit, in_progress;
    sl_node value; /* Of its expression, once that is read. */
} sl_control;

typedef struct {
    sl_model *model;
    sl_scope scope;
    SL_LIST(sl_control) controls;
    sl_names control_named;
    SL_LIST(const sl_element *) requests;
    const sl_element *simulate;
} sl_deck;

/* attributes.c. A value that is missing gives `otherwise`, and one that is malformed is refused. */
double sl_number_attribute(const sl_deck *deck, const sl_element *element, const char *name, double otherwise);
double sl_positive_attribute(const sl_deck *deck, const sl_element *element, const char *name, double otherwise);
bool sl_flag_attribute(const sl_deck *deck, const sl_element *element, const char *name);
const sl_attribute *sl_required_attribute(const sl_deck *deck, const sl_element *element, const char *name);
long sl_id_of(const sl_deck *deck, const sl_element *element);

/* True if the attribute is there and holds this keyword. */
bool sl_attribute_is(const sl_deck *deck, const sl_element *element, const char *name, const char *keyword);

/* Refuses what looks like a misspelling of one in `known`, a list with blanks between, and warns of other strangers. */
void sl_check_attributes(const sl_deck *deck, const sl_element *element, const char *known);

/* controls.c: elements are declared in the order of the file, and defined once all are known. */
void sl_declare_control_diff(sl_deck *deck, const sl_element *element);
void sl_declare_variable(sl_deck *deck, const sl_element *element);
void sl_declare_request(sl_deck *deck, const sl_element *element);
void sl_define_controls(sl_deck *deck);
