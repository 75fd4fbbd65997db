/* The critical paths that capture.db keeps, as `sppipe explain` prints them. */
#pragma once

#include <stdio.h>

#include "stages/store/db/database.h"

/* With an `app`, these take only the subjects on its threads, or that name it. */
gint64 explanations_count(Database *database, const char *app);
void explanations_print_text(Database *database, const char *app, FILE *stream);
void explanations_print_json(Database *database, const char *app, FILE *stream);
