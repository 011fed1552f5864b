#include "support/error.h"

#include "support/number.h"

sl_status sl_error_set(sl_error *error, sl_status status, const char *format, ...) {
    if (!error) return status;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    sl_vprint(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return status;
}
