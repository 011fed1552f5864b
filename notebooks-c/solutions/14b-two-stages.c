#include "exercise.h"

double two_stages(rate *f, rate *jacobian, double t, double y, double h) {
    const double gamma = 1 + sqrt(0.5);
    const double d = 1 - gamma * h * jacobian(t, y);
    const double k1 = f(t, y) / d;
    const double k2 = (f(t, y + h * k1) - 2 * k1) / d;
    return y + h * (1.5 * k1 + 0.5 * k2);
}

/* @right 1 + sqrt(0.5) => 1 - 1 / sqrt(2)
 * @right 1 + sqrt(0.5) => 1.71
 * @right 1 + sqrt(0.5) => 0.293
 * @wrong 1 + sqrt(0.5) => 1 :: not L-stable
 * @wrong 1 + sqrt(0.5) => 0.1 :: blows up
 * @wrong 1 - gamma * h => 1 + gamma * h :: blows up
 * @wrong jacobian(t, y); => f(t, y); :: that d has the Jacobian
 * @wrong - 2 * k1 => - k1 :: does not follow the slope
 * @wrong 2 * k1) / d => 2 * k1) / (1 - gamma * h * jacobian(t, y + h * k1)) :: share one d
 * @wrong y + h * k1 => y :: only order 1
 */
