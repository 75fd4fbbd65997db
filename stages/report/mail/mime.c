#include "stages/report/mail/mime.h"

#include <gmime/gmime.h>
#include <string.h>

#include "stages/report/text/printable.h"

enum { NAME_WIDTH = 100, BASE64_LINE_BYTES = 57, BASE64_LINE_COLUMNS = 76 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeContentDisposition, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeDataWrapper, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeMessage, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeMultipart, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeObject, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeStream, g_object_unref)

struct MimeMessage {
    GMimeMultipart *mixed;   /* the bodies, then the attachments */
    GMimeMultipart *related; /* the HTML, then its images */
};

/* GMime is started here, so that a job without mail does not pay for it. */
MimeMessage *mime_message_new(void) {
    g_mime_init();
    MimeMessage *message = g_new(MimeMessage, 1);
    *message = (MimeMessage){g_mime_multipart_new_with_subtype("mixed"),
                             g_mime_multipart_new_with_subtype("related")};
    g_mime_object_set_content_type_parameter(GMIME_OBJECT(message->related), "type", "text/html");
    return message;
}

void mime_message_free(MimeMessage *message) {
    g_object_unref(message->mixed);
    g_object_unref(message->related);
    g_free(message);
}

static GMimeObject *part_new(const char *type, const char *bytes, gsize size,
                             GMimeContentEncoding encoding) {
    g_auto(GStrv) words = g_strsplit(type, "/", 2);
    GMimePart *part = g_mime_part_new_with_type(words[0], words[1]);
    g_autoptr(GMimeStream) stream = g_mime_stream_mem_new_with_buffer(bytes, size);
    g_autoptr(GMimeDataWrapper) content =
        g_mime_data_wrapper_new_with_stream(stream, GMIME_CONTENT_ENCODING_DEFAULT);
    g_mime_part_set_content(part, content);
    g_mime_part_set_content_encoding(part, encoding);
    return GMIME_OBJECT(part);
}

void mime_add_file(MimeMessage *message, const char *type, const char *name, const char *content_id,
                   GBytes *content) {
    g_autoptr(GMimeObject) part =
        part_new(type, g_bytes_get_data(content, NULL), g_bytes_get_size(content),
                 GMIME_CONTENT_ENCODING_BASE64);
    if (content_id)
        g_mime_object_set_content_id(part, content_id);
    g_autoptr(GMimeContentDisposition) disposition = g_mime_content_disposition_new();
    g_mime_content_disposition_set_disposition(disposition, content_id ? "inline" : "attachment");
    g_mime_content_disposition_set_parameter(disposition, "filename", name);
    g_mime_object_set_content_disposition(part, disposition);
    g_mime_multipart_add(content_id ? message->related : message->mixed, part);
}

guint64 mime_encoded_size(guint64 size) {
    return (size / BASE64_LINE_BYTES + 1) * (BASE64_LINE_COLUMNS + strlen("\r\n"));
}

static void prepend_text(GMimeMultipart *parts, const char *type, const char *text) {
    g_autoptr(GMimeObject) part =
        part_new(type, text, strlen(text), GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE);
    g_mime_object_set_content_type_parameter(part, "charset", "utf-8");
    g_mime_multipart_insert(parts, 0, part);
}

static void add_addresses(GMimeMessage *letter, GMimeAddressType type, const GPtrArray *addresses) {
    for (guint i = 0; i < addresses->len; i++) {
        const MailAddress *address = addresses->pdata[i];
        g_autofree char *name = printable_within(address->name, NAME_WIDTH);
        g_mime_message_add_mailbox(letter, type, name, address->mailbox);
    }
}

static void add_headers(GMimeMessage *letter, const MailSettings *settings, const char *subject) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *unique = g_uuid_string_random();
    const char *domain =
        settings->from->len ? strrchr(((const MailAddress *)settings->from->pdata[0])->mailbox, '@')
                            : "@localhost";
    g_autofree char *id = g_strconcat(unique, domain, NULL);
    g_mime_message_set_date(letter, now);
    g_mime_message_set_message_id(letter, id);
    add_addresses(letter, GMIME_ADDRESS_TYPE_FROM, settings->from);
    add_addresses(letter, GMIME_ADDRESS_TYPE_TO, settings->to);
    g_mime_message_set_subject(letter, subject, "utf-8");
    g_mime_object_set_header(GMIME_OBJECT(letter), "Auto-Submitted", "auto-generated", NULL);
}

GString *mime_message_finish(MimeMessage *message, const MailSettings *settings,
                             const char *subject, const char *text, const char *html) {
    g_autoptr(GMimeMultipart) bodies = g_mime_multipart_new_with_subtype("alternative");
    prepend_text(message->related, "text/html", html);
    g_mime_multipart_add(bodies, GMIME_OBJECT(message->related));
    prepend_text(bodies, "text/plain", text);
    g_mime_multipart_insert(message->mixed, 0, GMIME_OBJECT(bodies));

    g_autoptr(GMimeMessage) letter = g_mime_message_new(FALSE);
    add_headers(letter, settings, subject);
    g_mime_message_set_mime_part(letter, GMIME_OBJECT(message->mixed));
    GMimeFormatOptions *format = g_mime_format_options_new();
    g_mime_format_options_set_newline_format(format, GMIME_NEWLINE_FORMAT_DOS);
    g_autofree char *bytes = g_mime_object_to_string(GMIME_OBJECT(letter), format);
    g_mime_format_options_free(format);
    return g_string_new(bytes);
}
