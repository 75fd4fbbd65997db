/* Event types as a trace declares them, and the values of one event. Ids, offsets and widths
 * differ from trace to trace, so everything is found by name. */
#pragma once

#include "base/text.h"

enum { MAX_AUX_FIELDS = 32 };
enum { TYPE_HAS_AUX = 2, TYPE_NO_SERIAL = 4 };

typedef struct {
    char *name;
    guint offset;
    guint size; /* 0 for a string or an array, which follows the event as aux data */
    guint kind;
} EventField;

typedef struct {
    guint uid;
    char *name; /* "Logger.Event" */
    guint flags;
    size_t fixed_size;
    GArray *fields;                     /* EventField */
    const struct EventHandler *handler; /* NULL for a type that is not read */
    gint64 unread;                      /* events of such a type, not yet told to the source */
} EventType;

/* NULL when the declaration is damaged. */
EventType *event_type_read(Text declaration, int protocol);
void event_type_free(EventType *type);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EventType, event_type_free)

typedef struct {
    const EventType *type;
    int stream;
    GString *fixed;
    GString *aux[MAX_AUX_FIELDS]; /* by field; each can be NULL */
} Event;

/* Reuses the buffers of a zeroed or an earlier event. */
void event_start(Event *event, const EventType *type, int stream, Text fixed);
/* FALSE when a field outgrows its limit. */
gboolean event_add_aux(Event *event, guint field, Text bytes);
void event_clear(Event *event);

/* A field that is not declared is 0 or empty. */
gboolean event_has(const Event *event, const char *field);
guint64 event_number(const Event *event, const char *field);
/* Of a float or a signed integer. */
double event_real(const Event *event, const char *field);
Text event_bytes(const Event *event, const char *field);
char *event_string(const Event *event, const char *field);
