/* Numbers to and from text, with a decimal point whatever the host program's locale is. */
#pragma once
#include "support/error.h"
#include <stdarg.h>
#include <stdbool.h>

/* As vsnprintf and snprintf. */
int sl_vprint(char *out, size_t size, const char *format, va_list arguments) SL_PRINTF(3, 0);
int sl_print(char *out, size_t size, const char *format, ...) SL_PRINTF(3, 4);

/* Reads a decimal number at the head of `text` and returns its length: 0, with *value = 0, if there is none. */
int sl_scan_number(const char *text, double *value);

/* True if `text` is one finite number or a fraction such as 1/60, blanks apart. */
bool sl_parse_number(const char *text, double *value);

/* The shortest of 15, 16 and 17 digits that reads back as the same double. */
typedef struct {
    char text[32];
} sl_digits;
sl_digits sl_exact(double value);
