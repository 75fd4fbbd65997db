#include "pipeline/discovery/remembered_probe.h"

/* Each capture's name, place in its container, format ("" for none) and other members. */
#define ANSWER "a(sisaay)"

static const Format *format_called(const char *name) {
    const Format *const *format = all_formats;
    while (*format && !g_str_equal((*format)->name, name))
        format++;
    return *format;
}

static void recall(GVariant *answer, const char *path, GPtrArray *files) {
    for (gsize i = 0; i < g_variant_n_children(answer); i++) {
        const char *name = NULL;
        const char *format = NULL;
        int member = 0;
        g_autofree const char **others = NULL;
        g_variant_get_child(answer, i, "(&si&s^a&ay)", &name, &member, &format, &others);
        CaptureFile *file = capture_file_unreadable(path, name, NULL);
        file->member = member;
        file->format = format_called(format);
        if (*others)
            file->other_members = g_ptr_array_new_with_free_func(g_free);
        for (const char **other = others; *other; other++)
            g_ptr_array_add(file->other_members, g_strdup(*other));
        g_ptr_array_add(files, file);
    }
}

/* A failure may pass, as that of a network share does, so none is remembered. */
static void remember(FileMemo *memo, const char *key, CaptureFile *const *files, guint count) {
    g_auto(GVariantBuilder) answer = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(ANSWER));
    for (guint i = 0; i < count; i++) {
        const CaptureFile *file = files[i];
        if (file->problem || file->archive_damage)
            return;
        const GPtrArray *others = file->other_members;
        g_variant_builder_add(
            &answer, "(sis@aay)", file->name, file->member, file->format ? file->format->name : "",
            g_variant_new_bytestring_array(others ? (const char *const *)others->pdata : NULL,
                                           others ? others->len : 0));
    }
    file_memo_add(memo, key, g_variant_builder_end(&answer));
}

void identify_with_memo(FileMemo *memo, const char *path, const char *name, const Format *assumed,
                        GPtrArray *files) {
    g_autofree char *question = g_strjoin("\n", "format", assumed ? assumed->name : "", name, NULL);
    g_autofree char *key = file_memo_key(memo, question, (const char *const[]){path, NULL});
    g_autoptr(GVariant) answer = file_memo_find(memo, key, ANSWER);
    if (answer && g_variant_n_children(answer)) {
        recall(answer, path, files);
        return;
    }
    guint first = files->len;
    parse_identify(path, name, assumed, files);
    remember(memo, key, (CaptureFile *const *)files->pdata + first, files->len - first);
}
