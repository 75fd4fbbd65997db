/* libtracecmd crashes on damaged files, so a child process decodes trace.dat into ftrace text. */
#pragma once

#include <glib.h>

extern const gboolean built_with_libtracecmd;

/* The program must hand over to trace_dat_child_main() when this is its only argument. */
#define TRACE_DAT_CHILD_ARGUMENT "--decode-trace-dat"
/* The child's last line. Output without it is incomplete, however the child ended. */
#define TRACE_DAT_END_LINE "# end of trace.dat"

/* Reads the seekable file on standard input, and prints a line for each event. Returns the exit
 * status. */
int trace_dat_child_main(void);
