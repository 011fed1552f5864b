#include "check.h"

typedef double stepper(rate *f, rate *jacobian, double t, double y, double h);

static double square(double t, double y) { return -y * y + 0 * t; }
static double square_slope(double t, double y) { return -2 * y + 0 * t; }
static double square_slope_at_one(double t, double y) { return -2 + 0 * t * y; }
static double decay(double t, double y) { return -3 * y + 0 * t; }
static double decay_slope(double t, double y) { return -3 + 0 * t * y; }

static double one_step(rate *f, rate *jacobian, double y, double h) {
    double y1 = 0;
    EXPERIMENT(y1) { y1 = ((stepper *)student_function())(f, jacobian, 0, y, h); }
    return y1;
}

/* On y' = -y^2, whose solution is 1/(1 + t). */
static double miss(double h) { return fabs(one_step(square, square_slope, 1, h) - 1 / (1 + h)); }

/* The growth factor. It starts from y = 2, where the slope and the Jacobian differ. */
static double factor_at(double z) { return one_step(decay, decay_slope, 2, -z / 3) / 2; }

static void follows_the_slope(void) {
    const double h = 1e-3, slope = (one_step(square, square_slope, 1, h) - 1) / h;
    mistake(slope == 0, 0, "y stays as it is");
    mistake(!near(slope, -1, 0.02), 0, "a short step does not follow the slope: where f is -1, y moves at %.3g", slope);
}

static void order(void) {
    follows_the_slope();
    mistake(!(miss(0.02) > 6 * miss(0.01)), 0.5, "the step has only order 1: check where the second stage looks");
    mistake(one_step(square, square_slope, 1, 0.5) != one_step(square, square_slope_at_one, 1, 0.5), 0.5,
            "the Jacobian is taken away from y: both stages share one d, which is what makes the method cheap");
}

static void damping(void) {
    follows_the_slope();
    for (int power = 0; power <= 8; power += 2) {
        const double z = -pow(10, power / 2.0), factor = factor_at(z);
        mistake(!(fabs(factor) <= 1), 0, "at z = %g the factor is %.3g, so a decay blows up: check d and gamma", z,
                factor);
    }
    const double left = factor_at(-1e6);
    mistake(fabs(left) > 0.02, 0.25,
            "at a huge z the factor is %.3g, which is not L-stable: check gamma, and that d has the Jacobian", left);
}

EXERCISE(.file = "14b-two-stages.c", .function = "two_stages", .parts = {order, damping},
         .hints = {"Each line of the method is one line of C, such as  double k1 = f(t, y) / d;",
                   "L-stable means that the factor goes to 0. Set the question's formula to 0.",
                   "Multiply that equation by gamma^2. It is then a quadratic."})
