/* The state behind store_start_saving(), store_finish_saving() and store_commit(). */
#pragma once

#include "stages/store/model/store.h"

/* Waits for the writer, and removes a database that was not committed. */
void saving_free(Saving *saving);
