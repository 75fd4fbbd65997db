/* junit.xml, for a CI system's test page: a case for each check, whose name stays the same from
 * night to night, and one for the runs. It has a failure or an error unless the job passed. */
#pragma once

#include "stages/report/job/findings.h"

gboolean junit_write(const Findings *findings, GError **error);
