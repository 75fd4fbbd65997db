#include "stages/analyze/time/span_records.h"

const Source *analysis_source_of_events(const Analysis *analysis, const EventType *type) {
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++)
        if (source_events(source, type))
            break;
    return source;
}
