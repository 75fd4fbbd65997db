/* What the mail says, as plain text and as one column of HTML that reads on a phone. */
#pragma once

#include "stages/report/job/findings.h"

enum { MAIL_MAX_STORIES = 10 };

typedef struct {
    /* For each of the first stories, its trend's content ID, or NULL. */
    char *trend_ids[MAIL_MAX_STORIES];
    guint workbooks_left_out;
    const char *report_url; /* can be NULL */
} MailExtras;

/* The verdict, the build and the worst finding, on one line. */
char *mail_subject(const Findings *findings);
/* Appends the same content to both. */
void mail_body(const Findings *findings, const MailExtras *extras, GString *text, GString *html);
