#include "pipeline/config/mail_keys.h"

#include "base/files.h"
#include "pipeline/config/values.h"

/* Where to put a fault that matters only for sending. The first is kept. */
static GError **when_sending(MailKeys *keys) {
    return keys->unsendable ? NULL : &keys->unsendable;
}

/* NULL for a value that is empty, as CI secrets are in a fork, or that needs an unset variable. */
static const Node *if_known(const Node *node, MailKeys *keys) {
    const char *unused = NULL;
    if (!node || node->kind != NODE_SCALAR)
        return node;
    if (node->unset_variable)
        read_text(node, &unused, when_sending(keys));
    return node->unset_variable || !*node->text ? NULL : node;
}

static gboolean read_copy(const Node *node, char **copy, GError **error) {
    const char *text = NULL;
    if (!node || !read_text(node, &text, error))
        return !node;
    g_free(*copy);
    *copy = g_strdup(text);
    return TRUE;
}

static gboolean read_addresses(const Node *list, MailKeys *keys, GPtrArray *addresses,
                               GError **error) {
    for (guint i = 0; i < list_length(list); i++) {
        const Node *item = if_known(list_item(list, i), keys);
        const char *text = "";
        GError *cause = NULL;
        if (!read_text(item, &text, error))
            return FALSE;
        if (!mail_addresses_parse(text, addresses, &cause))
            return node_fail_from(item, error, cause);
    }
    return TRUE;
}

static gboolean read_url(const Node *node, MailServer *server, GError **error) {
    const char *text = "";
    GError *cause = NULL;
    if (!node || !read_text(node, &text, error))
        return !node;
    return mail_server_parse(text, server, &cause) || node_fail_from(node, error, cause);
}

static gboolean read_server(const Node *map, MailKeys *keys, GError **error) {
    MailServer *server = &keys->settings->server;
    const Node *timeout = if_known(node_get(map, "timeout"), keys);
    return read_url(if_known(node_get(map, "smtp"), keys), server, error) &&
           read_copy(if_known(node_get(map, "user"), keys), &server->user, error) &&
           read_copy(if_known(node_get(map, "password"), keys), &server->password, error) &&
           read_copy(if_known(node_get(map, "token"), keys), &server->token, error) &&
           read_path(if_known(node_get(map, "ca_file"), keys), &server->ca_file, error) &&
           read_duration(if_known(node_get(map, "retry_wait"), keys), &server->retry_ns, error) &&
           read_duration(timeout, &server->timeout_ns, error) &&
           (server->timeout_ns > 0 || node_fail(timeout, error, "the timeout must be above 0"));
}

static gboolean read_report_url(const Node *node, char **url, GError **error) {
    if (!node || !read_copy(node, url, error))
        return !node;
    return g_regex_match_simple("\\Ahttps?://\\P{Cc}+\\z", *url, G_REGEX_CASELESS, 0) ||
           node_fail(node, error, "expected a URL that starts with https:// or http://");
}

static gboolean read_when(const Node *node, MailWhen *when, GError **error) {
    int choice = MAIL_ALWAYS;
    gboolean known =
        read_choice(node, KEYS("always", "failure", "change", "never"), &choice, error);
    *when = choice;
    return known;
}

static gboolean check_complete(const Node *map, const MailSettings *settings, GError **error) {
    const MailServer *server = &settings->server;
    gboolean has_secret = server->password || server->token;
    const char *lacking = !server->url                  ? "smtp"
                          : !settings->from->len        ? "from"
                          : !settings->to->len          ? "to"
                          : has_secret && !server->user ? "user"
                          : server->user && !has_secret
                              ? (node_get(map, "token") ? "token" : "password")
                              : NULL;
    if (lacking)
        return node_fail(map, error, "the key \"%s\" is missing or empty", lacking);
    if (server->password && server->token)
        return node_fail(map, error, "give a password or a token, not both");
    return !server->ca_file || file_is_readable(server->ca_file) ||
           node_fail(node_get(map, "ca_file"), error, "cannot read %s", server->ca_file);
}

/* In {password:abc} and {password: a,bc} the secret reads as a key, which must not be quoted. */
static gboolean check_keys(const Node *map, GError **error) {
    const char *const *known = KEYS("smtp", "from", "to", "user", "password", "token", "when",
                                    "report_url", "ca_file", "timeout", "retry_wait");
    for (guint i = 0; i < map->keys->len; i++) {
        const Node *key = map->keys->pdata[i];
        if (!node_get(map, key->text) && !g_strv_contains(known, key->text))
            return node_fail(key, error,
                             "expected KEY: VALUE, with a space; quote a value that has a comma");
    }
    return read_map(map, known, error);
}

gboolean mail_keys_read(const Node *map, MailKeys *keys, GError **error) {
    if (!map)
        return TRUE;
    MailSettings *settings = keys->settings = mail_settings_new();
    if (!check_keys(map, error) || !read_server(map, keys, error) ||
        !read_addresses(node_get(map, "from"), keys, settings->from, error) ||
        !read_addresses(node_get(map, "to"), keys, settings->to, error) ||
        !read_when(if_known(node_get(map, "when"), keys), &settings->when, error) ||
        !read_report_url(if_known(node_get(map, "report_url"), keys), &settings->report_url, error))
        return FALSE;
    if (settings->from->len > 1)
        return node_fail(node_get(map, "from"), error, "expected one address");
    check_complete(map, settings, when_sending(keys));
    return TRUE;
}

void mail_keys_clear(MailKeys *keys) {
    g_clear_pointer(&keys->settings, mail_settings_free);
    g_clear_error(&keys->unsendable);
}

gboolean mail_keys_check_sendable(const MailKeys *keys, GError **error) {
    if (!keys->unsendable || keys->settings->when == MAIL_NEVER)
        return TRUE;
    g_set_error(error, keys->unsendable->domain, keys->unsendable->code,
                "%s; --no-mail runs without sending", keys->unsendable->message);
    return FALSE;
}
