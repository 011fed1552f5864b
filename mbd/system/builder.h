/* From a model's rows of F to a system: the layout, the switches, the Jacobians, and a tape for each function. */
#pragma once
#include "mbd/model/model.h"

typedef struct {
    sl_model *model;
    sl_system *system;
    sl_graph *graph;
    sl_ints order; /* The variable at each place of x, */
    int *position; /* and the place of each variable, or -1. */
    sl_nodes roots[SL_FUNCTION_COUNT];
} sl_builder;

/* Fills in model->system. */
void sl_build_system(sl_model *model, sl_eval eval);

/* watchers.c: makes F read its switches from parameters, and lists them with the events, jumps and forcings. */
void sl_build_watchers(sl_builder *builder);

/* positivity.c: finds the states that cannot go negative. */
void sl_find_non_negative(sl_builder *builder);

/* divisors.c: lists the divisors whose zeros may be poles of F. */
void sl_find_divisors(sl_builder *builder);

/* evaluator.c: gives the system its methods. */
void sl_build_evaluator(sl_builder *builder, sl_eval eval);
