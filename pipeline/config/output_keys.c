#include "pipeline/config/output_keys.h"

#include "pipeline/config/values.h"

gboolean output_keys_read(const Node *list, guint *outputs, GError **error) {
    *outputs = list ? 0 : OUTPUT_ALL;
    for (guint i = 0; i < list_length(list); i++) {
        int bit = 0;
        if (!read_choice(list_item(list, i), KEYS("xlsx", "png", "html"), &bit, error))
            return FALSE;
        *outputs |= 1U << bit;
    }
    return TRUE;
}
