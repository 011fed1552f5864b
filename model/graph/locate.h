/* Finding a place in a table, which is the count of its rising knots and then the knots. Compiled and exported models
 * get this text too. */
#pragma once
#include <math.h>

/* How many knots lie at or below x. Knots that are evenly spaced are found at the first guess. */
static inline long sl_count_knots(double x, const double *table) {
    long low = 1, high = (long)table[0];
    if (!(x >= table[low])) return 0;
    if (x >= table[high]) return high;
    const double even_place = (x - table[1]) * ((double)(high - 1) / (table[high] - table[1])) + 1.5;
    const long nearest = even_place < (double)high ? (long)even_place : high, guess = nearest - (x < table[nearest]);
    if (x >= table[guess] && x < table[guess + 1]) return guess;
    for (int halving = 0; halving < 32 && high - low > 1; halving++) {
        const long middle = (low + high) / 2;
        *(x < table[middle] ? &high : &low) = middle;
    }
    return low;
}

/* That count, and a fraction that rises steadily from each knot to the next. It stays above 0 and below the number of
 * knots plus 1. Rounding never takes the fraction up to 1. */
static inline double sl_locate(double x, const double *table) {
    const long k = sl_count_knots(x, table);
    const double whole = (double)k, most = (whole + 1) * (1 - 0x1p-53);
    const double place = k == 0              ? 0.5 + 0.5 / (1 + (table[1] - x) / (table[2] - table[1]))
                         : whole == table[0] ? whole + 0.5 - 0.5 / (1 + (x - table[k]) / (table[k] - table[k - 1]))
                                             : whole + (x - table[k]) / (table[k + 1] - table[k]);
    return place > most ? most : place;
}
