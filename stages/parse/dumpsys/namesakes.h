/* An activity's SurfaceViews differ only in ids that change with each start. Those that follow one
 * another are one stream; those that draw at the same time must not be. */
#pragma once

#include "base/interval.h"
#include "base/text.h"

typedef struct {
    Text name; /* without its ids */
    Interval time;
    guint frames;
    gpointer layer; /* the caller's */
    guint number;   /* of its stream among those of that name: 1 has the most frames */
} Namesake;

/* Sets each one's `number`, and sorts them by name and start. */
void namesakes_number(GArray *namesakes);
/* "NAME", then "NAME (2)" and so on. */
char *namesake_stream_name(const Namesake *namesake);
