/* A run's labels: a GTree of text to text. */
#pragma once

#include <glib.h>

GTree *labels_new(void);
GTree *labels_copy(GTree *labels);
/* Fails when the label is there with another value. `origin` says where this one comes from. */
gboolean labels_add(GTree *labels, const char *key, const char *value, const char *origin,
                    GError **error);
/* Adds each "KEY=VALUE" of a flag such as --label. `pairs` can be NULL. */
gboolean labels_add_pairs(GTree *labels, char **pairs, const char *flag, GError **error);
/* Adds those of a run.yaml. */
gboolean labels_add_file(GTree *labels, const char *path, GError **error);
gboolean labels_write_file(GTree *labels, const char *path, GError **error);
