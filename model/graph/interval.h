/* Interval arithmetic: bounds on an operation from bounds on its arguments. NaN bounds mean that nothing is known. */
#pragma once
#include "integrators/system.h"
#include "integrators/vector.h"
#include "model/graph/operations.h"

static inline sl_interval sl_point(double value) { return (sl_interval){value, value}; }

/* `same` says that a and b are one quantity, so that their product is a square. */
sl_interval sl_enclose(sl_op op, sl_interval a, sl_interval b, sl_interval c, bool same, const double *p);

/* The same bounds for the commonest operations, at a fraction of the cost. Where it takes more care to find them, as
 * with NaN or with zero times infinity, `low` is not at or below `high`. */
SL_INLINE sl_interval sl_enclose_quickly(sl_op op, sl_interval a, sl_interval b, bool same) {
    if (op == SL_ADD) return (sl_interval){a.low + b.low, a.high + b.high};
    if (op == SL_SUB) return (sl_interval){a.low - b.high, a.high - b.low};
    if (op == SL_NEG) return (sl_interval){-a.high, -a.low};
    if (op == SL_EXP) return (sl_interval){sl_exp(a.low), sl_exp(a.high)};
    const double ll = a.low * b.low, lh = a.low * b.high, hl = a.high * b.low, hh = a.high * b.high;
    if (op != SL_MUL || isnan((ll + lh) + (hl + hh))) return sl_point(NAN);
    if (same) return (sl_interval){lh > 0 ? sl_min(ll, hh) : 0, sl_max(ll, hh)};
    return (sl_interval){sl_min(sl_min(ll, lh), sl_min(hl, hh)), sl_max(sl_max(ll, lh), sl_max(hl, hh))};
}
