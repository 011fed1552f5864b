/* A low-pass filter, y' = (u - y) / tau, for USER(id of the input variable, tau). Build it with
 *
 *     cc -shared -fPIC -I ../../include filter.c -o filter.so
 */
#include <stifflab_usersub.h>

/* NOLINTNEXTLINE(readability-non-const-parameter): MotionSolve sets the argument list. */
void DIFSUB(int *id, double *time, double *par, int *npar, int *dflag, int *iflag, double *results) {
    const int input = (int)par[0];
    double u = 0, y = 0;
    int err = 0;
    (void)time, (void)npar, (void)dflag, (void)iflag;
    c_sysfnc("VARVAL", &input, 1, &u, &err);
    c_sysfnc("DIF", id, 1, &y, &err);
    results[0] = (u - y) / par[1];
}
