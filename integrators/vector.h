/* Loops over vectors, so that a stepper reads like its formula. */
#pragma once
#include "integrators/known.h"
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Four numbers that are worked on at once, each in a lane of the processor's vector unit. It needs no alignment. */
typedef double sl_double4 __attribute__((vector_size(32), aligned(8)));

/* Unlike fmax and fmin these compile to one instruction. If either argument is NaN they give b. */
static inline double sl_max(double a, double b) { return a > b ? a : b; }
static inline double sl_min(double a, double b) { return a < b ? a : b; }

typedef union {
    double value;
    int64_t bits;
} sl_bits;

/* x^power to within about 6%, for x > 0 and a power between -1 and 1, and exactly at x = 1: good enough for a step
 * size, and far quicker than pow. A double's bits are its logarithm, with straight lines between the powers of 2. */
static inline double sl_rough_power(double x, double power) {
    const int64_t one = (sl_bits){1}.bits;
    return (sl_bits){.bits = one + (int64_t)(power * (double)((sl_bits){x}.bits - one))}.value;
}

static inline void sl_copy(int n, double *to, const double *from) {
    int i = 0;
    for (; SL_BY_FOURS && i + 4 <= n; i += 4) memmove(to + i, from + i, 4 * sizeof *to);
    for (; i < n; i++) to[i] = from[i];
}

/* Copies working space from SL_SCRATCH to the vector that it may stand in for. */
SL_INLINE void sl_keep(int n, double *kept, const double *scratch) {
    if (SL_SCRATCH_IS_LOCAL) sl_copy(n, kept, scratch);
}

static inline void sl_fill(int n, double *to, double value) {
    for (int i = 0; i < n; i++) to[i] = value;
}

/* y += a x */
static inline void sl_add_scaled(int n, double *y, double a, const double *x) {
    for (int i = 0; i < n; i++) y[i] += a * x[i];
}

/* y += sum_j a_j x_j, for vectors x_j that stand `stride` apart. */
SL_INLINE void sl_add_combination(int n, double *restrict y, int count, const double *a, const double *x, long stride) {
    for (int i = 0; i < n; i++) {
        double sum = y[i];
        SL_UNROLLED
        for (int j = 0; j < count; j++) sum += a[j] * x[j * stride + i];
        y[i] = sum;
    }
}

static inline double sl_dot(int n, const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

/* The index of the entry of largest size; 0 if n is 0. */
static inline int sl_largest_at(int n, const double *x) {
    int at = 0;
    for (int i = 1; i < n; i++)
        if (fabs(x[i]) > fabs(x[at])) at = i;
    return at;
}

static inline double sl_largest(int n, const double *x) {
    double size = 0;
    for (int i = 0; i < n; i++) size = sl_max(fabs(x[i]), size);
    return size;
}

/* In four parts, so that the processor need not wait for each addition before the next. */
static inline double sl_sum_in_parts(int n, const double *x) {
    double a = -0.0, b = -0.0, c = -0.0, d = -0.0;
    int i = 0;
    SL_ROLLED
    for (; i + 4 <= n; i += 4) {
        a += x[i];
        b += x[i + 1];
        c += x[i + 2];
        d += x[i + 3];
    }
    for (; i < n; i++) a += x[i];
    return (a + b) + (c + d);
}

/* Without a branch for each entry. A sum is finite only if its terms are; 1 more than an infinite exponent carries. */
static inline bool sl_all_finite(int n, const double *x) {
    enum { SHORT = 32 };
    if (n <= SHORT && SL_USUALLY(isfinite(sl_sum_in_parts(n, x)))) return true;
    uint64_t carries = 0;
    for (int i = 0; i < n; i++) carries |= (uint64_t)(sl_bits){fabs(x[i])}.bits + (1ULL << 52);
    return carries >> 63 == 0;
}

/* The index of the first entry that is infinite or NaN, or -1. */
static inline int sl_first_not_finite(int n, const double *x) {
    for (int i = 0; i < n; i++)
        if (!isfinite(x[i])) return i;
    return -1;
}
