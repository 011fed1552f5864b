/* A narrow peak in a function of the state, such as a barrier, a melting point or a diode's conduction, may lie between
 * all the points at which a step looks at F. But the peak's argument is as smooth as the states are. So the arguments
 * are followed from step to step, and where one may have turned inside a step, or passed its function's centre, it is
 * searched along that step. The step is then taken again, so that it ends on the peak, where error control sees it. */
#pragma once
#include "integrators/workspace.h"

typedef struct {
    bool knows_start, knows_slopes;
    bool changes_sign; /* A divisor does, in the step that was last looked at. */
    double longest;    /* The next step, if no wave is to turn too far in it; or 0. */

    double *start, *end; /* The arguments at the ends of the step. */
    double *slopes;      /* Their mean rates over the step before. */
    double *middle, *near_ends, *probe, *x;
    double *units; /* 1 for a hump; 0 for an argument that is measured by its distance from zero. */
    bool has_waves;
    sl_double4 *samples, *x4; /* Four points of the step stand in the lanes. */
} sl_peaks;

void sl_open_peaks(sl_driver *driver);

/* For a step of h to x: the share of it at which it should end instead; or 1, and the step is then taken to stand. */
double sl_find_peak(sl_driver *driver, double h, const double *x);
