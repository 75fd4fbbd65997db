#pragma once

#include "base/text.h"

/* FALSE when there is no target of that name. The modules cost far more than a parser, so only one
 * input in `analyse_one_in`, chosen by its content, goes on to them. */
gboolean fuzz_target_run(const char *name, Text bytes, guint analyse_one_in);

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *bytes, size_t size);
