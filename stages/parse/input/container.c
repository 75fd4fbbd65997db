#include "stages/parse/input/container.h"

#include "base/error.h"
#include "base/files.h"
#include "stages/parse/input/archive.h"
#include "stages/parse/input/layers.h"

enum { MAX_WRAPPINGS = 4, MAX_ARCHIVES = 4, MAGIC_BYTES = 6 };

typedef struct {
    Archive *archive;
    guint layers;     /* how many of the container's it reads through */
    gsize name_bytes; /* of its own path */
    gint64 unpacked;  /* by every archive at this depth, so that many small ones add up */
} Level;

struct Container {
    GPtrArray *layers; /* Input *; each reads the one before */
    Level levels[MAX_ARCHIVES];
    int depth;
    GString *name;
    gboolean begun;
    char *damage;
    gboolean fails_checksum;
};

static Input *top_layer(const Container *container) {
    return container->layers->pdata[container->layers->len - 1];
}

static void unwrap(Container *container) {
    static const struct {
        const char *magic;
        Input *(*open)(Input *inner);
    } wrappings[] = {
        {"\x1f\x8b\x08", input_inflate}, {"\x28\xb5\x2f\xfd", input_unzstd},
        {"\xfd\x37zXZ", input_unxz},     {"\xff\xfe", input_from_utf16},
        {"\xfe\xff", input_from_utf16},
    };
    for (int depth = 0; depth < MAX_WRAPPINGS; depth++) {
        Text start = input_peek(top_layer(container), MAGIC_BYTES);
        guint kind = 0;
        while (kind < G_N_ELEMENTS(wrappings) &&
               !text_starts(start, text_of(wrappings[kind].magic)))
            kind++;
        if (kind == G_N_ELEMENTS(wrappings))
            break;
        g_ptr_array_add(container->layers, wrappings[kind].open(top_layer(container)));
    }
    Text utf8_mark = TEXT("\xef\xbb\xbf");
    if (text_starts(input_peek(top_layer(container), utf8_mark.size), utf8_mark))
        input_skip(top_layer(container), utf8_mark.size);
}

Container *container_new(Input *file) {
    Container *container = g_new0(Container, 1);
    container->layers = g_ptr_array_new_with_free_func((GDestroyNotify)input_free);
    g_ptr_array_add(container->layers, file);
    container->name = g_string_new(NULL);
    return container;
}

Container *container_open(const char *path, GError **error) {
    FILE *file = g_str_equal(path, "-") ? file_open_standard_input() : file_open(path, "r");
    if (!file) {
        fail_errno(error, "open", "the file");
        return NULL;
    }
    return container_new(input_from_file(file));
}

void container_free(Container *container) {
    if (!container)
        return;
    while (container->depth)
        archive_close(container->levels[--container->depth].archive);
    g_ptr_array_unref(container->layers);
    g_string_free(container->name, TRUE);
    g_free(container->damage);
    g_free(container);
}

/* Returns whether the top layer is an archive, which is then the innermost level. */
static gboolean enter_archive(Container *container) {
    if (container->depth == MAX_ARCHIVES)
        return FALSE;
    Level *level = &container->levels[container->depth];
    level->archive =
        archive_open(top_layer(container), container->layers->pdata[0], &level->unpacked);
    level->layers = container->layers->len;
    level->name_bytes = container->name->len;
    container->depth += level->archive != NULL;
    return level->archive != NULL;
}

static void leave_archive(Container *container) {
    Archive *archive = container->levels[--container->depth].archive;
    Input *around = top_layer(container);
    input_skip(around, G_MAXUINT64);
    const GError *failure = input_failure(around);
    container->fails_checksum |= failure && failure->code == ERROR_CORRUPT;
    if (!container->damage)
        container->damage = g_strdup(failure ? failure->message : archive_damage(archive));
    archive_close(archive);
}

/* Makes the next member of any level the top layer. */
static gboolean open_member(Container *container) {
    while (container->depth) {
        const Level *level = &container->levels[container->depth - 1];
        /* What libarchive passed over by itself would not count against the limit of expansion. */
        if (container->depth > 1 && container->layers->len > level->layers)
            input_skip(container->layers->pdata[level->layers], G_MAXUINT64);
        g_ptr_array_set_size(container->layers, (gint)level->layers);
        const char *name = NULL;
        Input *member = archive_next(level->archive, &name);
        if (member) {
            g_ptr_array_add(container->layers, member);
            g_string_truncate(container->name, level->name_bytes);
            g_string_append_printf(container->name, "%s%s", level->name_bytes ? "/" : "",
                                   g_str_has_prefix(name, "./") ? name + 2 : name);
            return TRUE;
        }
        leave_archive(container);
    }
    return FALSE;
}

Input *container_next(Container *container, const char **member) {
    *member = NULL;
    gboolean found = !container->begun || open_member(container);
    container->begun = TRUE;
    for (; found; found = open_member(container)) {
        unwrap(container);
        if (!enter_archive(container)) {
            *member = container->depth ? container->name->str : NULL;
            return top_layer(container);
        }
    }
    return NULL;
}

gboolean container_fails_checksum(const Container *container) {
    return container->fails_checksum;
}

const char *container_damage(const Container *container) {
    return container->damage;
}
