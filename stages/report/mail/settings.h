/* Where the job's mail goes, and how. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;    /* any UTF-8; can be empty */
    char *mailbox; /* local@domain in ASCII, safe in a header and in an SMTP command */
} MailAddress;

/* Appends the MailAddress * of "a@example.com, Some Name <b@example.com>". */
gboolean mail_addresses_parse(const char *text, GPtrArray *addresses, GError **error);
void mail_address_free(MailAddress *address);

typedef struct {
    char *url;         /* smtp:// or smtps://, with no login in it, so it can be shown */
    char *user;        /* NULL for no login */
    char *password;    /* a login has this or a token */
    char *token;       /* an OAuth2 access token */
    char *ca_file;     /* NULL for SSL_CERT_FILE, or else the system's authorities */
    gint64 timeout_ns; /* for connecting, and for each answer */
    gint64 retry_ns;   /* the first wait after a temporary failure; later ones double */
} MailServer;

/* Sets the URL, and the login if the URL holds one. The error never quotes `text`. */
gboolean mail_server_parse(const char *text, MailServer *server, GError **error);

typedef enum { MAIL_ALWAYS, MAIL_ON_FAILURE, MAIL_ON_CHANGE, MAIL_NEVER } MailWhen;

typedef struct {
    MailServer server;
    GPtrArray *from; /* MailAddress *: one, or none in a mail that is not sent */
    GPtrArray *to;   /* MailAddress * */
    MailWhen when;
    char *report_url; /* http or https; can be NULL */
} MailSettings;

MailSettings *mail_settings_new(void);
void mail_settings_free(MailSettings *settings);
