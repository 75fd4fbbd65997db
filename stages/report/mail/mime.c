#include "stages/report/mail/mime.h"

#include <string.h>

#include "stages/report/text/printable.h"

enum {
    LINE_COLUMNS = 76,
    BASE64_LINE_BYTES = 57,
    ENCODED_WORD_BYTES = 39, /* with its wrapping, fits a line after "Subject: " */
    NAME_WIDTH = 100,
};

/* Text that only looks like an encoded word must be encoded too, or readers would decode it. */
static gboolean is_plain(const char *text) {
    return g_regex_match_simple("\\A[ -~]*\\z", text, 0, 0) && !strstr(text, "=?");
}

/* RFC 2047. A word holds whole characters. */
static void add_encoded_words(GString *message, const char *text) {
    for (const char *at = text; *at;) {
        const char *end = at;
        while (*end && g_utf8_next_char(end) - at <= ENCODED_WORD_BYTES)
            end = g_utf8_next_char(end);
        g_autofree char *word = g_base64_encode((const guchar *)at, end - at);
        g_string_append_printf(message, "%s =?utf-8?B?%s?=", at == text ? "" : "\r\n", word);
        at = end;
    }
}

static void add_folded(GString *message, size_t column, const char *text) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (guint i = 0; words[i]; i++) {
        size_t width = 1 + strlen(words[i]);
        gboolean fold = i && *words[i] && column + width > LINE_COLUMNS;
        g_string_append_printf(message, "%s %s", fold ? "\r\n" : "", words[i]);
        column = (fold ? 0 : column) + width;
    }
}

void mime_text_header(GString *message, const char *name, const char *text) {
    g_string_append_printf(message, "%s:", name);
    if (is_plain(text))
        add_folded(message, strlen(name) + 1, text);
    else
        add_encoded_words(message, text);
    g_string_append(message, "\r\n");
}

static void add_address(GString *message, const MailAddress *address) {
    g_autofree char *name = printable_within(address->name, NAME_WIDTH);
    if (!*name) {
        g_string_append_printf(message, " %s", address->mailbox);
    } else if (is_plain(name) && !strpbrk(name, "\"\\")) {
        g_string_append_printf(message, " \"%s\" <%s>", name, address->mailbox);
    } else {
        add_encoded_words(message, name);
        g_string_append_printf(message, "\r\n <%s>", address->mailbox);
    }
}

void mime_address_header(GString *message, const char *name, const GPtrArray *addresses) {
    if (addresses->len)
        g_string_append_printf(message, "%s:", name);
    for (guint i = 0; i < addresses->len; i++) {
        add_address(message, addresses->pdata[i]);
        g_string_append(message, i + 1 < addresses->len ? ",\r\n" : "\r\n");
    }
}

/* Neither quoted-printable nor base64 can hold "=_", so no content can imitate the boundary. */
void mime_open_multipart(GString *message, const char *subtype, const char *parameters) {
    g_string_append_printf(message, "Content-Type: multipart/%s; boundary=\"=_%s\"%s\r\n", subtype,
                           subtype, parameters);
}

void mime_next_part(GString *message, const char *subtype) {
    g_string_append_printf(message, "\r\n--=_%s\r\n", subtype);
}

void mime_close_multipart(GString *message, const char *subtype) {
    g_string_append_printf(message, "\r\n--=_%s--\r\n", subtype);
}

void mime_text_part(GString *message, const char *subtype, const char *text) {
    g_string_append_printf(message,
                           "Content-Type: text/%s; charset=utf-8\r\n"
                           "Content-Transfer-Encoding: quoted-printable\r\n\r\n",
                           subtype);
    size_t line_start = message->len;
    for (const char *at = text; *at; at++) {
        if (*at == '\n' || message->len - line_start + strlen("=XX=") > LINE_COLUMNS) {
            g_string_append(message, *at == '\n' ? "\r\n" : "=\r\n");
            line_start = message->len;
        }
        gboolean inner_space = *at == ' ' && at[1] && at[1] != '\n';
        if (inner_space || (g_ascii_isgraph(*at) && *at != '='))
            g_string_append_c(message, *at);
        else if (*at != '\n')
            g_string_append_printf(message, "=%02X", (guint8)*at);
    }
}

/* RFC 2231, in pieces of whole characters, unless the name needs no escape. */
static void add_file_name(GString *message, const char *name) {
    enum { PIECE_LETTERS = 4 };
    if (g_regex_match_simple("\\A[A-Za-z0-9._-]{1,60}\\z", name, 0, 0)) {
        g_string_append_printf(message, ";\r\n filename=\"%s\"", name);
        return;
    }
    glong letters = g_utf8_strlen(name, -1);
    for (glong first = 0; first < letters; first += PIECE_LETTERS) {
        g_autofree char *piece = g_utf8_substring(name, first, MIN(first + PIECE_LETTERS, letters));
        g_autofree char *escaped = g_uri_escape_string(piece, NULL, FALSE);
        g_string_append_printf(message, ";\r\n filename*%ld*=%s%s", first / PIECE_LETTERS,
                               first ? "" : "utf-8''", escaped);
    }
}

void mime_file_part(GString *message, const char *type, const char *name, const char *content_id,
                    GBytes *content) {
    g_string_append_printf(message, "Content-Type: %s\r\nContent-Transfer-Encoding: base64\r\n",
                           type);
    if (content_id)
        g_string_append_printf(message, "Content-ID: <%s>\r\n", content_id);
    g_string_append_printf(message, "Content-Disposition: %s",
                           content_id ? "inline" : "attachment");
    add_file_name(message, name);
    g_string_append(message, "\r\n\r\n");
    gsize size = 0;
    const guchar *bytes = g_bytes_get_data(content, &size);
    for (gsize at = 0; at < size; at += BASE64_LINE_BYTES) {
        g_autofree char *line = g_base64_encode(bytes + at, MIN(size - at, BASE64_LINE_BYTES));
        g_string_append(g_string_append(message, line), "\r\n");
    }
}

guint64 mime_encoded_size(guint64 size) {
    return (size / BASE64_LINE_BYTES + 1) * (LINE_COLUMNS + strlen("\r\n"));
}
