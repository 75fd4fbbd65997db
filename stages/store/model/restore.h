/* Reads a capture.db back into a store, for questions that no stored result answers. */
#pragma once

#include "stages/store/model/store.h"

/* Fills an empty store with the threads, scheduler events, binder messages, CPU frequencies and
 * slices, and closes its input. Ids are not kept. */
gboolean store_restore_scheduling(Store *store, Database *saved, GError **error);
