/* Other libraries' steppers behind our interface. They keep their own step control and linear algebra.
 * GSL reports errors through its global handler, so the program must have called gsl_set_error_handler_off. */
#pragma once
#include "integrators/stepper.h"

/* Ends with NULL. */
extern const sl_stepper *const sl_peers[];
