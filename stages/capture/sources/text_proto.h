/* A protobuf message in text form, as Perfetto's configs are, read without its schema. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;        /* NULL for the outermost message */
    char *value;       /* as written, with its quotes; NULL for a message */
    GPtrArray *fields; /* ProtoField *, in order; empty for a value */
} ProtoField;

/* The error's message starts with the line's number. */
ProtoField *text_proto_parse(const char *text, GError **error);
void proto_field_free(ProtoField *field);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProtoField, proto_field_free)

/* The first field of that name, or NULL. `message` can be NULL. */
ProtoField *text_proto_find(const ProtoField *message, const char *name);
guint text_proto_count(const ProtoField *message, const char *name);
void text_proto_remove(ProtoField *message, const char *name);

/* Moves into `message` what it lacks of `other`. Its own values win, but for the fields that are
 * named in `lists`, which take both sides' values once each. */
void text_proto_merge(ProtoField *message, ProtoField *other, const char *const *lists);

char *text_proto_print(const ProtoField *message);
