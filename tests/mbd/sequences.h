/* Short ways to write decks with several commands, and to run them. */
#pragma once
#include "tests/decks.h"

#define STATIC "<Simulate analysis_type='Static' end_time='0.'/>"
#define UNTIL(t) "<Simulate analysis_type='Transient' end_time='" #t "' print_interval='0.1'/>"
#define DIFF(id, more) "<Control_Diff id='" #id "' " more "/>"
#define SHOW(id, formula) "<Reference_Variable id='" #id "' expr='" formula "'/>"

static inline const char *commanded(const char *elements, const char *commands) {
    return sl_format(arena, "<MultiBodySystem><Model>\n%s\n</Model><Command>\n%s\n</Command></MultiBodySystem>",
                     elements, commands);
}

static inline sl_solver *run(const char *elements, const char *commands) {
    return solved(from_text("d.xml", commanded(elements, commands)), "bdf", 0);
}
