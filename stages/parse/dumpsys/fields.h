/* Scanning the lines of dumps, also as a spreadsheet saves them. */
#pragma once

#include "stages/parse/input/scan.h"
#include "stages/parse/input/written_number.h"

/* Splits at tabs, else semicolons, else commas, else spaces, and leaves out empty fields. Fills in
 * at most `most`, and returns how many the line has. */
guint fields_split(Text line, Text *fields, guint most);

/* Reads the "123 [name] **" of a process's heading. */
gboolean heading_read_process(Text rest, gint64 *pid, Text *name);
