#include "support/number.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* uselocale changes the calling thread alone, and is undone at once. */
static locale_t enter_plain_locale(void) { return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); }

static void leave_plain_locale(locale_t host) {
    locale_t plain = uselocale(host);
    if (plain != host) freelocale(plain);
}

int sl_vprint(char *out, size_t size, const char *format, va_list arguments) {
    locale_t host = enter_plain_locale();
    const int length = vsnprintf(out, size, format, arguments);
    leave_plain_locale(host);
    return length;
}

int sl_print(char *out, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = sl_vprint(out, size, format, arguments);
    va_end(arguments);
    return length;
}

static size_t sign_length(const char *text) { return *text == '+' || *text == '-'; }
static size_t digit_count(const char *text) { return strspn(text, "0123456789"); }

int sl_scan_number(const char *text, double *value) {
    *value = 0;
    const char *digits = text + sign_length(text);
    if (digit_count(digits + (*digits == '.')) == 0) return 0;
    /* strtod would take 0x10 for sixteen. */
    if (digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X')) return (int)(digits + 1 - text);
    char *end = NULL;
    locale_t host = enter_plain_locale();
    *value = strtod(text, &end);
    leave_plain_locale(host);
    return (int)(end - text);
}

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t\n"); }

bool sl_parse_number(const char *text, double *value) {
    text = skip_blanks(text);
    const int length = sl_scan_number(text, value);
    text = skip_blanks(text + length);
    if (*text == '/') {
        double divisor = 0;
        text = skip_blanks(text + 1);
        text = skip_blanks(text + sl_scan_number(text, &divisor));
        *value = divisor == 0 ? NAN : *value / divisor;
    }
    return length > 0 && *text == '\0' && isfinite(*value);
}

sl_digits sl_exact(double value) {
    sl_digits result;
    for (int digits = 15; digits <= 17; digits++) {
        double back = 0;
        sl_print(result.text, sizeof result.text, "%.*g", digits, value);
        sl_scan_number(result.text, &back);
        if (back == value) break;
    }
    return result;
}
