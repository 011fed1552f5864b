/* Filling in an sl_error. */
#pragma once
#include "stifflab.h"

#define SL_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Returns from the calling function unless `call` gives SL_OK. */
#define SL_TRY(call)                      \
    do {                                  \
        const sl_status tried = (call);   \
        if (tried != SL_OK) return tried; \
    } while (0)

/* Returns `status`. `error` may be NULL. */
sl_status sl_error_set(sl_error *error, sl_status status, const char *format, ...) SL_PRINTF(3, 4);
