/* Takes the place of trace_dat_child.c in a build without libtracecmd. */
#include "stages/parse/ftrace/trace_dat.h"

const gboolean built_with_libtracecmd = FALSE;

int trace_dat_child_main(void) {
    return 1;
}
