/* One level of a tree of runs, such as all the folders two deep, and what its names look like. */
#pragma once

#include <glib.h>

typedef struct {
    GPtrArray *names;  /* char *: each run's name here, without `ending` */
    char *ending;      /* a file's extension, or what joins this to the next part of one name */
    const char *label; /* what it stands for; NULL until that is known, and "*" for nothing */
} Level;

typedef enum {
    LOOK_BUILD,    /* b101, 2026-01-31, v1.2.0 */
    LOOK_HASH,     /* 3fa9c01 */
    LOOK_NUMBERED, /* anything with a long number in it */
    LOOK_REPEAT,   /* r1, run2, 3 */
    LOOK_DEVICE,
    LOOK_BRANCH,
} Look;

/* An array of Level * for paths of one depth. Where names join a word and a build, as in
 * battle_b101, each part is a level. */
GPtrArray *levels_of(const GPtrArray *paths, gboolean are_files);
/* Whether most of its distinct names do. */
gboolean level_looks(const Level *level, Look look);
guint level_distinct(const Level *level);
/* Whether each name of `other` goes with only one of its names. */
gboolean level_follows(const Level *level, const Level *other);
