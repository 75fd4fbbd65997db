/* summary.md, to post as a pull request's comment. It stays under GitHub's 65,536 characters, and
 * users' text appears only in code spans, where it cannot become markup, a link or a mention. */
#pragma once

#include "stages/report/job/findings.h"

gboolean summary_markdown_write(const Findings *findings, GError **error);
