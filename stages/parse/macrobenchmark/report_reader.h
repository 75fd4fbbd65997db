/* Takes a benchmarkData.json apart into its context and its tests, one at a time. The lists of
 * every frame's value, which are nearly all of its size, are passed over. */
#pragma once

#include <json.h>

#include "stages/parse/input/input.h"

typedef enum { REPORT_CONTEXT, REPORT_TEST } ReportPart;

/* `object` is NULL when the part that starts on that line is no JSON. FALSE stops the reading. */
typedef gboolean ReportVisitor(ReportPart part, json_object *object, gint64 line, gpointer data);

/* From the first line that starts with a brace; empty without one. */
Text report_after_banner(Text start);
/* Fails with ERROR_CORRUPT if the input ends early, after giving the parts that are whole. */
gboolean report_read(Input *input, ReportVisitor *visit, gpointer data, GError **error);

/* The member at a path such as "build.version.sdk" as text, or NULL. It lives as long. */
const char *report_text(json_object *object, const char *path);
