/* Gathers the lines of an ArkCompiler log into dumps, and gives each to its function. */
#pragma once

#include "stages/store/model/source.h"

typedef struct Dumps Dumps;

Dumps *dumps_new(Source *source);
void dumps_free(Dumps *dumps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dumps, dumps_free)

/* `text` has no colours, tag or blanks around it. Returns FALSE when it is damaged. */
gboolean dumps_read_line(Dumps *dumps, Text text, gint64 line);
/* Ends the open dump. Returns how many were stored. */
gint64 dumps_finish(Dumps *dumps);
