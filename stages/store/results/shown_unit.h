/* Memory is kept in KiB, which is what configs, summary.json and the databases have. People are
 * shown MiB. */
#pragma once

#include <glib.h>

typedef struct {
    const char *unit;
    double scale; /* what to multiply values by */
} ShownUnit;

static inline ShownUnit larger_unit(const char *unit) {
    if (!g_strcmp0(unit, "KiB"))
        return (ShownUnit){"MiB", 1.0 / 1024};
    return g_strcmp0(unit, "KiB/min") ? (ShownUnit){unit, 1} : (ShownUnit){"MiB/min", 1.0 / 1024};
}

/* `owner` names a metric or a module. The user's own numbers keep the unit that they came in. */
static inline ShownUnit shown_unit(const char *owner, const char *unit) {
    return owner && g_str_has_prefix(owner, "memory") ? larger_unit(unit) : (ShownUnit){unit, 1};
}
