/* The exponential function, against the C library's in long double. */
#include "model/graph/exp.h"
#include "tests/guarded.h"
#include "tests/testing.h"
#include <float.h>
#include <stdlib.h>

static double any_argument(unsigned short *seed) {
    static const double sizes[] = {1e-9, 0.05, 3, 300, 760};
    return sizes[nrand48(seed) % SL_COUNT(sizes)] * (2 * erand48(seed) - 1);
}

TEST(exp_errs_by_under_six_tenths_of_the_last_place) {
    unsigned short seed[3] = {1, 2, 3};
    const double allowed = LDBL_MANT_DIG > DBL_MANT_DIG ? 0.6 : 1; /* Else the reference is rounded too. */
    double worst = 0;
    for (int i = 0; i < 400000; i++) {
        const double x = fmin(any_argument(seed), 709.7), y = sl_exp(x);
        const double error = (double)(fabsl(y - expl(x)) / (nextafter(y, INFINITY) - y));
        if (!(error <= worst)) worst = error;
    }
    CHECK(worst <= allowed, "%g units", worst);
    CU_ASSERT(sl_exp(0) == 1 && sl_exp(-0.0) == 1 && sl_exp(1) == M_E);
    CU_ASSERT(sl_exp(710) == INFINITY && sl_exp(INFINITY) == INFINITY && sl_exp(-INFINITY) == 0 && isnan(sl_exp(NAN)));
}

TEST(exp_has_the_same_bits_in_lanes) {
    static const double special[] = {0, -0.0, NAN, INFINITY, -INFINITY, 660, -660, 1e300, -745, 5e-324};
    unsigned short seed[3] = {4, 5, 6};
    int different = 0;
    for (int i = 0; i < 100000; i++) {
        sl_double4 x;
        for (int k = 0; k < 4; k++)
            x[k] = nrand48(seed) % 30 ? any_argument(seed) : special[nrand48(seed) % SL_COUNT(special)];
        sl_double4 y = x;
        sl_exp4(&y);
        for (int k = 0; k < 4; k++) different += !same_bits(y[k], sl_exp(x[k]));
    }
    CU_ASSERT_EQUAL(different, 0);
}
