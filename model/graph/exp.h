/* The exponential function of all models. Unlike the C library's, it can be found for four numbers at once with the
 * same bits as one by one. The error is under 0.6 units in the last place. Compiled and exported models get this text
 * too.
 *
 * The method is Tang's (1989). With x = (32 m + j) log(2) / 32 + r, where m and j are whole and |r| <= log(2) / 64,
 *
 *     exp(x) = 2^m 2^(j / 32) (1 + r + r^2 / 2 + ... + r^6 / 720). */
#pragma once
#include "integrators/vector.h"

// clang-format off
/* 2^(j / 32), and the share of it that rounding has taken away. */
static const double sl_roots_of_two[32][2] = {
    {1, 0}, {1.0218971486541166, 5.000e-17}, {1.0442737824274138, 8.189e-17},
    {1.0671404006768237, -7.403e-17}, {1.0905077326652577, -2.794e-17}, {1.1143867425958924, 9.342e-17},
    {1.1387886347566916, 7.827e-17}, {1.1637248587775775, 3.290e-17}, {1.189207115002721, 3.348e-17},
    {1.215247359980469, -6.347e-17}, {1.241857812073484, 3.751e-17}, {1.2690509571917332, 2.102e-18},
    {1.2968395546510096, 1.957e-17}, {1.3252366431597413, -2.157e-17}, {1.3542555469368927, 5.686e-17},
    {1.383909881963832, -4.892e-17}, {1.4142135623730951, -6.836e-17}, {1.4451808069770467, -2.092e-17},
    {1.4768261459394993, -2.359e-17}, {1.5091644275934228, -6.735e-17}, {1.5422108254079407, 5.155e-17},
    {1.5759808451078865, -6.432e-18}, {1.6104903319492543, 1.534e-17}, {1.645755478153965, -6.153e-17},
    {1.681792830507429, 4.875e-17}, {1.718619298122478, -1.077e-17}, {1.7562521603732995, 1.685e-17},
    {1.7947090750031072, 1.016e-17}, {1.8340080864093424, 1.790e-17}, {1.8741676341103, -3.267e-17},
    {1.9152065613971474, -5.545e-17}, {1.9571441241754002, 4.578e-17}};
// clang-format on

/* Beyond this, the result or a term of it is near overflow or underflow, and the C library takes over. */
static const double sl_exp_reach = 660;

/* log(2) / 32 in two parts, of which the first is short enough for its multiples to be exact; and its reciprocal. */
static const double sl_exp_step[] = {0x1.62e42fefap-6, 0x1.cf79abc9e3b3ap-45, 46.16624130844683};

/* Adding this rounds a number to a whole one, which then stands in the lowest bits. */
static const double sl_exp_shift = 0x1.8p52;

#define SL_EXP_SERIES(lack, r, r2)                         \
    (((lack) + (r)) + (r2) * (1.0 / 2 + (r) * (1.0 / 6)) + \
     (r2) * (r2) * (1.0 / 24 + (r) * (1.0 / 120) + (r2) * (1.0 / 720)))

static inline double sl_exp(double x) {
    if (!(fabs(x) < sl_exp_reach)) return exp(x);
    const double shifted = x * sl_exp_step[2] + sl_exp_shift;
    uint64_t bits = 0, scale_bits = 0;
    memcpy(&bits, &shifted, sizeof bits);
    const double steps = (int32_t)bits, r = x - steps * sl_exp_step[0] - steps * sl_exp_step[1], r2 = r * r;
    const double *root = sl_roots_of_two[bits & 31];
    memcpy(&scale_bits, root, sizeof scale_bits);
    scale_bits += bits >> 5 << 52;
    double scale = 0;
    memcpy(&scale, &scale_bits, sizeof scale);
    return scale + scale * SL_EXP_SERIES(root[1], r, r2);
}

/* The same operations, in place. */
SL_INLINE void sl_exp4(sl_double4 *numbers) {
    typedef uint64_t bits4 __attribute__((vector_size(32)));
    const sl_double4 x = *numbers, squares = x * x;
    if (!SL_USUALLY((squares[0] + squares[2]) + (squares[1] + squares[3]) < sl_exp_reach * sl_exp_reach)) {
        for (int k = 0; k < 4; k++) (*numbers)[k] = sl_exp(x[k]);
        return;
    }
    const sl_double4 shifted = x * sl_exp_step[2] + sl_exp_shift, steps = shifted - sl_exp_shift,
                     r = x - steps * sl_exp_step[0] - steps * sl_exp_step[1], r2 = r * r;
    const bits4 bits = (bits4)shifted, j = bits & 31;
    const double *a = sl_roots_of_two[j[0]], *b = sl_roots_of_two[j[1]], *c = sl_roots_of_two[j[2]],
                 *d = sl_roots_of_two[j[3]];
    const sl_double4 root = {a[0], b[0], c[0], d[0]}, lack = {a[1], b[1], c[1], d[1]},
                     scale = (sl_double4)((bits4)root + (bits >> 5 << 52));
    *numbers = scale + scale * SL_EXP_SERIES(lack, r, r2);
}
