/* The two operands of `compare`. */
#pragma once

#include "pipeline/config/config.h"
#include "stages/store/results/change.h"

typedef struct {
    char *names[SIDES];          /* they differ */
    GPtrArray *databases[SIDES]; /* Database *: one for each repeat */
} Sides;

/* Each path is a capture, a database, or a folder of runs: their captures, or their reports. */
gboolean sides_load(Sides *sides, char **paths, const Config *config, GError **error);
void sides_clear(Sides *sides);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sides, sides_clear)
