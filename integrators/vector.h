/* Loops over vectors, so that a stepper reads like its formula. */
#pragma once
#include <math.h>
#include <stdbool.h>

/* Unlike fmax and fmin these compile to one instruction. If either argument is NaN they give b. */
static inline double sl_max(double a, double b) { return a > b ? a : b; }
static inline double sl_min(double a, double b) { return a < b ? a : b; }

static inline void sl_copy(int n, double *to, const double *from) {
    for (int i = 0; i < n; i++) to[i] = from[i];
}

static inline void sl_fill(int n, double *to, double value) {
    for (int i = 0; i < n; i++) to[i] = value;
}

/* y += a x */
static inline void sl_add_scaled(int n, double *y, double a, const double *x) {
    for (int i = 0; i < n; i++) y[i] += a * x[i];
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

/* The index of the first entry that is infinite or NaN, or -1. */
static inline int sl_first_not_finite(int n, const double *x) {
    for (int i = 0; i < n; i++)
        if (!isfinite(x[i])) return i;
    return -1;
}
