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

/* Derives the model's equations and lays out its unknowns: the roots of F, in both forms, and of the constraints. */
sl_builder sl_derive_rows(sl_model *model);

/* Fills in the rest of model->system. */
void sl_build_system(sl_builder *builder, sl_eval eval);

/* One stage of that: the roots and shapes of the three Jacobians. */
void sl_derive_jacobians(sl_builder *builder);

/* sequence.c: makes the system start where the last one ends. It comes before sl_build_system. */
void sl_follow_analysis(sl_builder *builder, const sl_system *last, bool keeps_velocities);

/* gates.c */
void sl_build_circuit(sl_builder *builder);

/* watchers.c: makes F read its switches from parameters, and lists them with the events, jumps and forcings. */
void sl_build_watchers(sl_builder *builder);

/* positivity.c: finds the states that cannot go negative. */
void sl_find_non_negative(sl_builder *builder);

/* divisors.c: lists the divisors whose zeros may be poles of F. */
void sl_find_divisors(sl_builder *builder);

/* evaluator.c: gives the system its methods. */
void sl_build_evaluator(sl_builder *builder, sl_eval eval);
