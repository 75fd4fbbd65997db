/* Hands a finished message to an SMTP server, through libcurl. */
#pragma once

#include "stages/report/mail/settings.h"

/* Needs a URL, a sender and a recipient. Retries temporary failures. No error holds the password.
 */
gboolean mail_send(const MailSettings *settings, const GString *message, GError **error);
