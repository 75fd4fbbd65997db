#include "stages/report/mail/settings.h"

#include "base/error.h"
#include "base/text.h"

enum { MAX_MAILBOX_BYTES = 254, DEFAULT_TIMEOUT_S = 30, DEFAULT_RETRY_S = 2 };

/* NULL unless `text` is local@domain. The domain can be in any script. */
static char *ascii_mailbox(const char *text) {
    const char *at = strrchr(text, '@');
    g_autofree char *domain = at ? g_hostname_to_ascii(at + 1) : NULL;
    if (!domain)
        return NULL;
    g_autofree char *mailbox = g_strdup_printf("%.*s@%s", (int)(at - text), text, domain);
    gboolean plain =
        strlen(mailbox) <= MAX_MAILBOX_BYTES &&
        g_regex_match_simple("\\A[A-Za-z0-9.!#$%&'*+/=?^_`{|}~-]+@[a-z0-9._-]+\\z", mailbox, 0, 0);
    return plain ? g_steal_pointer(&mailbox) : NULL;
}

static char *unquoted(Text name) {
    GString *plain = g_string_new(NULL);
    for (size_t i = 0; i < name.size; i++) {
        if (name.at[i] == '\\' && i + 1 < name.size)
            g_string_append_c(plain, name.at[++i]);
        else if (name.at[i] != '"')
            g_string_append_c(plain, name.at[i]);
    }
    return g_string_free(plain, FALSE);
}

static gboolean add_address(Text text, GPtrArray *addresses, GError **error) {
    const char *bracket = text_ends(text, TEXT(">")) ? text_find_last(text, '<') : NULL;
    g_autofree char *given =
        text_to_utf8(bracket ? text_trim(text_between(bracket + 1, text_end(text) - 1)) : text);
    Text name = text_trim(text_between(text.at, bracket ? bracket : text.at));
    /* Two addresses with no comma between them must not pass for a name and an address. */
    gboolean run_together = !text_starts(name, TEXT("\"")) && text_find(name, TEXT("@"));
    char *mailbox = run_together ? NULL : ascii_mailbox(given);
    if (!mailbox)
        return FAIL(
            error, ERROR_USAGE,
            "\"%.*s\" is not an address such as team@example.com or Team <team@example.com>",
            (int)text.size, text.at);
    MailAddress *address = g_new(MailAddress, 1);
    *address = (MailAddress){unquoted(name), mailbox};
    g_ptr_array_add(addresses, address);
    return TRUE;
}

/* A comma or semicolon ends an address once it has its @, so "Doe, Jo <jo@example.com>" is one. */
static const char *end_of_address(const char *at) {
    gboolean quoted = FALSE;
    gboolean has_domain = FALSE;
    for (; *at && (quoted || !has_domain || !strchr(",;", *at)); at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (*at == '@' && !quoted)
            has_domain = TRUE;
    }
    return at;
}

gboolean mail_addresses_parse(const char *text, GPtrArray *addresses, GError **error) {
    while (*(text += strspn(text, ",; \t\r\n"))) {
        const char *end = end_of_address(text);
        if (!add_address(text_trim(text_between(text, end)), addresses, error))
            return FALSE;
        text = end;
    }
    return TRUE;
}

void mail_address_free(MailAddress *address) {
    g_free(address->name);
    g_free(address->mailbox);
    g_free(address);
}

/* A % that starts no escape is taken as it stands. */
static char *unescaped(Text text) {
    char *decoded = g_uri_unescape_segment(text.at, text_end(text), NULL);
    return decoded ? decoded : g_strndup(text.at, text.size);
}

gboolean mail_server_parse(const char *text, MailServer *server, GError **error) {
    /* The login runs to the last @, so no part of an unescaped password is taken for the host. */
    g_autoptr(GRegex) form =
        g_regex_new("\\A\\s*(smtps?://)(?:(.*)@)?([^\\s/"
                    ":?#\\[\\]]+|\\[[0-9a-f:.]+\\])(:\\d{1,5})?(/[\\w.-]*)?\\s*\\z",
                    G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *url = g_regex_match(form, text, 0, &match)
                               ? g_match_info_expand_references(match, "\\L\\1\\E\\3\\4\\5", NULL)
                               : NULL;
    if (!url || !g_uri_is_valid(url, G_URI_FLAGS_NONE, NULL))
        return FAIL(error, ERROR_USAGE, "expected smtp://HOST[:PORT] or smtps://HOST[:PORT]");
    server->url = g_steal_pointer(&url);
    g_autofree char *login = g_match_info_fetch(match, 2);
    Text rest = text_of(login);
    Text user = text_take_until(&rest, ':');
    server->user = user.size ? unescaped(user) : NULL;
    server->password = rest.size ? unescaped(rest) : NULL;
    return TRUE;
}

MailSettings *mail_settings_new(void) {
    const gint64 second_ns = 1000000000;
    MailSettings *settings = g_new(MailSettings, 1);
    *settings = (MailSettings){
        .server = {.timeout_ns = DEFAULT_TIMEOUT_S * second_ns,
                   .retry_ns = DEFAULT_RETRY_S * second_ns},
        .from = g_ptr_array_new_with_free_func((GDestroyNotify)mail_address_free),
        .to = g_ptr_array_new_with_free_func((GDestroyNotify)mail_address_free),
    };
    return settings;
}

void mail_settings_free(MailSettings *settings) {
    if (!settings)
        return;
    g_free(settings->server.url);
    g_free(settings->server.user);
    g_free(settings->server.password);
    g_free(settings->server.token);
    g_free(settings->server.ca_file);
    g_ptr_array_unref(settings->from);
    g_ptr_array_unref(settings->to);
    g_free(settings->report_url);
    g_free(settings);
}
