/* The job's mail. */
#pragma once

#include "stages/report/job/findings.h"
#include "stages/report/mail/settings.h"

/* The whole message, as it goes into mail.eml. It takes files from the job's folder, so the
 * summaries come first. Without `summaries_written`, those there may be last night's and are left
 * out. */
GString *mail_compose(const Findings *findings, const MailSettings *settings,
                      gboolean summaries_written, GError **error);

/* Whether `when` asks for this job's mail. */
gboolean mail_is_due(const JobResult *job, MailWhen when);
