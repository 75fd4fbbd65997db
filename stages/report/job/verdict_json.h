/* The parts of summary.json that come from the judge. */
#pragma once

#include "base/json_writer.h"
#include "stages/report/job/summary.h"

/* Adds the members build, warnings, checks and tables to the open object. */
void json_add_verdicts(JsonWriter *json, const Summary *summary);
