/* The one way to read timed records inside a span, whatever their kind. For a value that holds
 * between records, see steps.h. */
#pragma once

#include "stages/analyze/time/span.h"
#include "stages/store/model/event_type.h"

/* The records of any spool whose time the span keeps. The span must outlast the cursor. */
static inline SpoolCursor span_records(const Span *span, const Spool *spool) {
    return spool_cursor_within(spool, span->kept);
}

/* The first source that has events of that type, or NULL. */
const Source *analysis_source_of_events(const Analysis *analysis, const EventType *type);
