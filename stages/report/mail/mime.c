#include "stages/report/mail/mime.h"

#include <gmime/gmime.h>
#include <string.h>

#include "base/late_library.h"
#include "stages/report/text/printable.h"

/* clang-format off */
#define FUNCTIONS(X) \
    X(g_mime_, content_disposition_new) X(g_mime_, content_disposition_set_disposition) \
    X(g_mime_, content_disposition_set_parameter) X(g_mime_, data_wrapper_new_with_stream) \
    X(g_mime_, format_options_free) X(g_mime_, format_options_new) \
    X(g_mime_, format_options_set_newline_format) X(g_mime_, init) \
    X(g_mime_, message_add_mailbox) X(g_mime_, message_new) X(g_mime_, message_set_date) \
    X(g_mime_, message_set_message_id) X(g_mime_, message_set_mime_part) \
    X(g_mime_, message_set_subject) X(g_mime_, multipart_add) X(g_mime_, multipart_insert) \
    X(g_mime_, multipart_new_with_subtype) X(g_mime_, object_set_content_disposition) \
    X(g_mime_, object_set_content_id) X(g_mime_, object_set_content_type_parameter) \
    X(g_mime_, object_set_header) X(g_mime_, object_to_string) X(g_mime_, part_new_with_type) \
    X(g_mime_, part_set_content) X(g_mime_, part_set_content_encoding) \
    X(g_mime_, stream_mem_new_with_buffer)
/* clang-format on */
LATE_LIBRARY(gmime, LIBRARY_FILE("gmime-3.0", 0), FUNCTIONS);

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

MimeMessage *mime_message_new(GError **error) {
    if (!late_library_load(&gmime_library, error)) {
        g_prefix_error(error, "cannot write the mail: ");
        return NULL;
    }
    gmime.init();
    MimeMessage *message = g_new(MimeMessage, 1);
    *message = (MimeMessage){gmime.multipart_new_with_subtype("mixed"),
                             gmime.multipart_new_with_subtype("related")};
    gmime.object_set_content_type_parameter((GMimeObject *)message->related, "type", "text/html");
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
    GMimePart *part = gmime.part_new_with_type(words[0], words[1]);
    g_autoptr(GMimeStream) stream = gmime.stream_mem_new_with_buffer(bytes, size);
    g_autoptr(GMimeDataWrapper) content =
        gmime.data_wrapper_new_with_stream(stream, GMIME_CONTENT_ENCODING_DEFAULT);
    gmime.part_set_content(part, content);
    gmime.part_set_content_encoding(part, encoding);
    return (GMimeObject *)part;
}

void mime_add_file(MimeMessage *message, const char *type, const char *name, const char *content_id,
                   GBytes *content) {
    g_autoptr(GMimeObject) part =
        part_new(type, g_bytes_get_data(content, NULL), g_bytes_get_size(content),
                 GMIME_CONTENT_ENCODING_BASE64);
    if (content_id)
        gmime.object_set_content_id(part, content_id);
    g_autoptr(GMimeContentDisposition) disposition = gmime.content_disposition_new();
    gmime.content_disposition_set_disposition(disposition, content_id ? "inline" : "attachment");
    gmime.content_disposition_set_parameter(disposition, "filename", name);
    gmime.object_set_content_disposition(part, disposition);
    gmime.multipart_add(content_id ? message->related : message->mixed, part);
}

guint64 mime_encoded_size(guint64 size) {
    return (size / BASE64_LINE_BYTES + 1) * (BASE64_LINE_COLUMNS + strlen("\r\n"));
}

static void prepend_text(GMimeMultipart *parts, const char *type, const char *text) {
    g_autoptr(GMimeObject) part =
        part_new(type, text, strlen(text), GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE);
    gmime.object_set_content_type_parameter(part, "charset", "utf-8");
    gmime.multipart_insert(parts, 0, part);
}

static void add_addresses(GMimeMessage *letter, GMimeAddressType type, const GPtrArray *addresses) {
    for (guint i = 0; i < addresses->len; i++) {
        const MailAddress *address = addresses->pdata[i];
        g_autofree char *name = printable_within(address->name, NAME_WIDTH);
        gmime.message_add_mailbox(letter, type, name, address->mailbox);
    }
}

static void add_headers(GMimeMessage *letter, const MailSettings *settings, const char *subject) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *unique = g_uuid_string_random();
    const char *domain =
        settings->from->len ? strrchr(((const MailAddress *)settings->from->pdata[0])->mailbox, '@')
                            : "@localhost";
    g_autofree char *id = g_strconcat(unique, domain, NULL);
    gmime.message_set_date(letter, now);
    gmime.message_set_message_id(letter, id);
    add_addresses(letter, GMIME_ADDRESS_TYPE_FROM, settings->from);
    add_addresses(letter, GMIME_ADDRESS_TYPE_TO, settings->to);
    gmime.message_set_subject(letter, subject, "utf-8");
    gmime.object_set_header((GMimeObject *)letter, "Auto-Submitted", "auto-generated", NULL);
}

GString *mime_message_finish(MimeMessage *message, const MailSettings *settings,
                             const char *subject, const char *text, const char *html) {
    g_autoptr(GMimeMultipart) bodies = gmime.multipart_new_with_subtype("alternative");
    prepend_text(message->related, "text/html", html);
    gmime.multipart_add(bodies, (GMimeObject *)message->related);
    prepend_text(bodies, "text/plain", text);
    gmime.multipart_insert(message->mixed, 0, (GMimeObject *)bodies);

    g_autoptr(GMimeMessage) letter = gmime.message_new(FALSE);
    add_headers(letter, settings, subject);
    gmime.message_set_mime_part(letter, (GMimeObject *)message->mixed);
    GMimeFormatOptions *format = gmime.format_options_new();
    gmime.format_options_set_newline_format(format, GMIME_NEWLINE_FORMAT_DOS);
    g_autofree char *bytes = gmime.object_to_string((GMimeObject *)letter, format);
    gmime.format_options_free(format);
    return g_string_new(bytes);
}
