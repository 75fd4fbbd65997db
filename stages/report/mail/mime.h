/* An Internet message with a text and an HTML body, inline images and attachments. GMime is used
 * only behind this header. No text given here can end a header or a part. */
#pragma once

#include "stages/report/mail/settings.h"

typedef struct MimeMessage MimeMessage;

MimeMessage *mime_message_new(GError **error);
void mime_message_free(MimeMessage *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MimeMessage, mime_message_free)

/* Shown inline under `content_id`, or attached when that is NULL. */
void mime_add_file(MimeMessage *message, const char *type, const char *name, const char *content_id,
                   GBytes *content);
/* What a file of `size` bytes adds to a message, besides its headers. */
guint64 mime_encoded_size(guint64 size);

/* The message as it is saved and sent, in 7-bit lines that end in CRLF. Call it once. */
GString *mime_message_finish(MimeMessage *message, const MailSettings *settings,
                             const char *subject, const char *text, const char *html);
