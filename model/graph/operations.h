/* Every operation of the graph, once: its name, its number of arguments, and its value in C from the arguments a, b, c
 * and the parameters p. Constant folding, the tape and the compiled code are all made from this table, so they agree.
 * NaN passes through every one of them that does not discard the argument. */
#pragma once
#include "model/graph/exp.h"
#include "model/graph/locate.h"

// clang-format off
#define SL_OPERATIONS(X) \
    X(ADD, 2, a + b) \
    X(SUB, 2, a - b) \
    X(MUL, 2, a * b) \
    X(DIV, 2, a / b) \
    X(NEG, 1, -a) \
    X(SCALE, 2, a == 0 ? 0 : a * b) /* A product in which zero wins over NaN. */ \
    X(POW, 2, pow(a, b)) \
    X(SQRT, 1, sqrt(a)) \
    X(EXP, 1, sl_exp(a)) \
    X(LOG, 1, log(a)) \
    X(LOG10, 1, log10(a)) \
    X(SIN, 1, sin(a)) \
    X(COS, 1, cos(a)) \
    X(TAN, 1, tan(a)) \
    X(ASIN, 1, asin(a)) \
    X(ACOS, 1, acos(a)) \
    X(ATAN, 1, atan(a)) \
    X(ATAN2, 2, atan2(a, b)) \
    X(SINH, 1, sinh(a)) \
    X(COSH, 1, cosh(a)) \
    X(TANH, 1, tanh(a)) \
    X(ERF, 1, erf(a)) \
    X(ERFC, 1, erfc(a)) \
    X(LGAMMA, 1, lgamma_r(a, &(int){0})) \
    X(BESSELJ, 2, fabs(a) < 1e4 ? jn((int)a, b) : NAN) \
    X(BESSELY, 2, fabs(a) < 1e4 ? yn((int)a, b) : NAN) \
    X(WRAP, 1, remainder(a, 6.283185307179586)) /* The same angle, between -pi and pi. */ \
    X(ABS, 1, fabs(a)) \
    X(MIN, 2, a < b || isnan(a) ? a : b) \
    X(MAX, 2, a > b || isnan(a) ? a : b) \
    X(SIGN, 1, a > 0 ? 1 : a < 0 ? -1 : a) \
    X(FLOOR, 1, floor(a)) \
    X(HELD, 2, isnan(a) ? b : a) /* The side a at which the driver holds a switch, or else the free side b. */ \
    X(SELECT, 3, a > 0 ? b : a <= 0 ? c : a) \
    X(NONZERO, 1, a == 0 ? 2.23e-15 : a) /* XPPAUT's divisor. */ \
    X(LOOKUP, 1, isnan(a) ? a : p[(int)a]) \
    X(LOCATE, 2, sl_locate(a, p + (int)b)) \
    X(KNOTS, 2, isnan(a) ? a : (double)sl_count_knots(a, p + (int)b)) /* The floor of that, found sooner. */ \
    X(PAST, 2, sl_recall(a, b, p)) /* A delayed formula at the time a; see model/delays.h. */ \
    X(STORE, 3, NAN) /* These three call a user's subroutine; see model/caller.h. */ \
    X(CALL, 2, NAN) \
    X(LINK, 3, 0)

/* The place before a solver's parameters holds the address of its sl_past, which starts with this function. This is a
 * macro so that compiled models can be given its text. */
#define SL_RECALL_FUNCTION \
    static inline double sl_recall(double time, double code, const double *p) { \
        double (**past)(void *, double, int) = 0; \
        __builtin_memcpy((void *)&past, p - 1, sizeof past); \
        return (*past)((void *)past, time, (int)code); \
    }
SL_RECALL_FUNCTION

#define SL_AS_ENUM(name, arity, value) SL_##name,
typedef enum { SL_CONSTANT, SL_TIME, SL_VARIABLE, SL_PARAMETER, SL_OPERATIONS(SL_AS_ENUM) } sl_op;
// clang-format on

#define SL_AS_ARITY(name, arity, value) [SL_##name] = (arity),
static inline int sl_arity(sl_op op) {
    static const int arities[] = {SL_OPERATIONS(SL_AS_ARITY)};
    return arities[op];
}

double sl_operate(sl_op op, double a, double b, double c, const double *p);
