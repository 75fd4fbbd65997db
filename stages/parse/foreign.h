/* Well-known files that are not read, and what to do with each. */
#pragma once

#include "base/text.h"

/* NULL when the bytes are of none of them. Ask only about bytes that no format knows. */
const char *foreign_format_explain(Text start);
