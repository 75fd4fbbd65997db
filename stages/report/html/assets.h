/* The files of the assets folder, and the system's dygraphs, which the build puts into the
 * program. Each constant is one or more files, and a NUL. */
#pragma once

#include "base/text.h"

extern const Text embedded_style;
extern const Text embedded_dygraphs;
extern const Text embedded_views; /* draws every block but the IR viewer */
extern const Text embedded_ir_viewer;
