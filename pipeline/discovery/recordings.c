#include "pipeline/discovery/recordings.h"

#include "base/order.h"

typedef struct {
    GPtrArray *companions; /* CaptureFile *, borrowed */
    GPtrArray *recordings; /* GPtrArray of CaptureFile * */
    GHashTable *by_key;    /* what the files of one recording share -> that recording */
} Family;

static void family_free(gpointer data) {
    Family *family = data;
    g_ptr_array_unref(family->companions);
    g_ptr_array_unref(family->recordings);
    g_hash_table_unref(family->by_key);
    g_free(family);
}

static GPtrArray *new_recordings(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
}

/* "x_part2.csv" belongs with "x.csv". */
static char *recording_key(const CaptureFile *file) {
    if (file->format->role == ROLE_PIECE)
        return g_strdup("");
    if (!strstr(file->name, "_part"))
        return g_strdup(file->name);
    g_autoptr(GRegex) part = g_regex_new("_part\\d+(?=(\\.[^/]*)?$)", 0, 0, NULL);
    return g_regex_replace_literal(part, file->name, -1, 0, "", 0, NULL);
}

static Family *family_of(GTree *families, const CaptureFile *file) {
    Family *family = g_tree_lookup(families, format_family(file->format));
    if (!family) {
        family = g_new(Family, 1);
        *family = (Family){g_ptr_array_new(), new_recordings(),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
        g_tree_insert(families, (gpointer)format_family(file->format), family);
    }
    return family;
}

static void add_to_recording(Family *family, CaptureFile *file) {
    g_autofree char *key = recording_key(file);
    GPtrArray *recording = g_hash_table_lookup(family->by_key, key);
    if (!recording) {
        recording = capture_files_new();
        for (guint i = 0; i < family->companions->len; i++)
            g_ptr_array_add(recording, capture_file_ref(family->companions->pdata[i]));
        g_ptr_array_add(family->recordings, recording);
        g_hash_table_insert(family->by_key, g_steal_pointer(&key), recording);
    }
    g_ptr_array_add(recording, capture_file_ref(file));
}

static void repeat_clear(gpointer data) {
    Repeat *repeat = data;
    g_free(repeat->suffix);
    g_ptr_array_unref(repeat->recordings);
}

static void add_repeat(GArray *repeats, const char *suffix, guint siblings) {
    Repeat repeat = {g_strdup(suffix), siblings, new_recordings()};
    g_array_append_val(repeats, repeat);
}

/* Gives each recording a repeat. Families of one size are taken to be recorded together. */
static gboolean deal_repeats(G_GNUC_UNUSED gpointer name, gpointer value, gpointer data) {
    const Family *family = value;
    GArray *repeats = data;
    guint count = family->recordings->len;
    guint first = 0;
    while (first < repeats->len && g_array_index(repeats, Repeat, first).siblings != count)
        first++;
    for (guint i = 0; count > 1 && i < count; i++) {
        GPtrArray *recording = family->recordings->pdata[i];
        const CaptureFile *file = recording->pdata[family->companions->len];
        if (first + i == repeats->len)
            add_repeat(repeats, file->name, count);
        g_ptr_array_add(g_array_index(repeats, Repeat, first + i).recordings,
                        g_ptr_array_ref(recording));
    }
    return FALSE;
}

static gboolean share_singles(G_GNUC_UNUSED gpointer name, gpointer value, gpointer data) {
    const GPtrArray *recordings = ((const Family *)value)->recordings;
    GArray *repeats = data;
    if (recordings->len == 1 && !repeats->len)
        add_repeat(repeats, NULL, 1);
    for (guint i = 0; recordings->len == 1 && i < repeats->len; i++)
        g_ptr_array_add(g_array_index(repeats, Repeat, i).recordings,
                        g_ptr_array_ref(recordings->pdata[0]));
    return FALSE;
}

GArray *recordings_sort(const GPtrArray *files) {
    g_autoptr(GTree) families = g_tree_new_full(order_keys_by_bytes, NULL, NULL, family_free);
    for (guint i = 0; i < files->len; i++) {
        CaptureFile *file = files->pdata[i];
        if (file->format->role == ROLE_COMPANION)
            g_ptr_array_add(family_of(families, file)->companions, file);
    }
    for (guint i = 0; i < files->len; i++) {
        CaptureFile *file = files->pdata[i];
        if (file->format->role != ROLE_COMPANION)
            add_to_recording(family_of(families, file), file);
    }

    GArray *repeats = g_array_new(FALSE, FALSE, sizeof(Repeat));
    g_array_set_clear_func(repeats, repeat_clear);
    g_tree_foreach(families, deal_repeats, repeats);
    g_tree_foreach(families, share_singles, repeats);
    return repeats;
}
