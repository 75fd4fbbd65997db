/* Folders that the layout makes builds of, and that hold no capture: nights that recorded nothing.
 */
#pragma once

#include "pipeline/config/layout.h"
#include "pipeline/discovery/walk.h"

/* RunEntry *, with only a name, labels, and as the failure what the folder holds instead. `labels`
 * are those of --label, and `only` a glob over run names; they and `layout` can be NULL. */
GPtrArray *vacant_builds_find(const Walk *walk, const Layout *layout, char **labels,
                              const char *only);
