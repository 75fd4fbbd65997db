/* Makes a store and its sources, closes their input, and frees them. This is the one file that
 * knows every part of the model. */
#pragma once

#include "stages/store/model/saving.h"
#include "stages/store/model/source.h"

/* Events that outgrow memory go to a nameless file in `scratch_folder`. */
Store *store_new(const char *scratch_folder, GError **error);
void store_free(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)

/* `format` must outlive the store. */
Source *store_add_source(Store *store, const char *format);
/* Takes back the newest source, and every row that was added since. */
void store_drop_source(Store *store, Source *source);
/* Ends the newest source's input, and keeps it. */
void store_keep_source(Store *store, Source *source);

gboolean store_close_input(Store *store, GError **error);
