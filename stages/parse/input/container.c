#include "stages/parse/input/container.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"
#include "stages/parse/input/layers.h"

enum { MAX_WRAPPINGS = 4, MAGIC_BYTES = 6 };

typedef struct {
    Input *inner;
    struct archive *archive;
    size_t lent; /* bytes of `inner` that libarchive is still looking at */
    gint64 unpacked;
} Archive;

struct Container {
    GPtrArray *layers; /* Input *; each reads the one before */
    guint file_layers; /* those that last from one member to the next */
    Archive *zip;
    char *damage;
    gboolean finished;
};

static la_ssize_t lend_bytes(G_GNUC_UNUSED struct archive *unused, void *state,
                             const void **bytes) {
    Archive *archive = state;
    input_skip(archive->inner, archive->lent);
    Text ahead = input_peek(archive->inner, 1);
    *bytes = ahead.at;
    archive->lent = ahead.size;
    return (la_ssize_t)ahead.size;
}

static Archive *archive_open(Input *inner) {
    Archive *archive = g_new(Archive, 1);
    *archive = (Archive){inner, archive_read_new()};
    archive_read_support_filter_xz(archive->archive);
    archive_read_support_format_zip_streamable(archive->archive);
    archive_read_support_format_raw(archive->archive);
    archive_read_open(archive->archive, archive, NULL, lend_bytes, NULL);
    return archive;
}

static void archive_close(gpointer state) {
    archive_read_free(((Archive *)state)->archive);
    g_free(state);
}

static const char *archive_problem(const Archive *archive) {
    const char *problem = archive_error_string(archive->archive);
    return problem ? problem : "unknown fault";
}

static gssize read_archive(gpointer state, char *buffer, size_t size, GError **error) {
    Archive *archive = state;
    gssize got = archive_read_data(archive->archive, buffer, size);
    if (got < 0 && !archive->lent)
        return input_fail_short(archive->inner, "compressed data", error);
    if (got < 0) {
        g_set_error(error, SPPIPE_ERROR, ERROR_CORRUPT, "the compressed data cannot be read: %s",
                    archive_problem(archive));
        return -1;
    }
    archive->unpacked += got;
    return check_expansion(archive_filter_bytes(archive->archive, -1), archive->unpacked, error)
               ? got
               : -1;
}

static Input *input_unxz(Input *inner) {
    Archive *archive = archive_open(inner);
    struct archive_entry *entry = NULL;
    archive_read_next_header(archive->archive, &entry);
    return input_new(read_archive, archive, archive_close);
}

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
    unwrap(container);
    container->file_layers = container->layers->len;
    if (text_starts(input_peek(top_layer(container), MAGIC_BYTES), TEXT("PK\x03\x04")))
        container->zip = archive_open(top_layer(container));
    return container;
}

Container *container_open(const char *path, GError **error) {
    int fd = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        fail_errno(error, "open", "the file");
        return NULL;
    }
    return container_new(input_from_fd(fd));
}

void container_free(Container *container) {
    if (!container)
        return;
    g_clear_pointer(&container->zip, archive_close);
    g_ptr_array_unref(container->layers);
    g_free(container->damage);
    g_free(container);
}

static Input *next_in_zip(Container *container, const char **member) {
    g_ptr_array_set_size(container->layers, (gint)container->file_layers);
    struct archive_entry *entry = NULL;
    int code = ARCHIVE_OK;
    do
        code = archive_read_next_header(container->zip->archive, &entry);
    while ((code == ARCHIVE_OK || code == ARCHIVE_WARN) &&
           archive_entry_filetype(entry) != AE_IFREG);
    if (code != ARCHIVE_OK && code != ARCHIVE_WARN) {
        container->finished = TRUE;
        container->damage = code == ARCHIVE_EOF ? NULL : g_strdup(archive_problem(container->zip));
        return NULL;
    }
    *member = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "unnamed";
    g_ptr_array_add(container->layers, input_new(read_archive, container->zip, NULL));
    unwrap(container);
    return top_layer(container);
}

Input *container_next(Container *container, const char **member) {
    *member = NULL;
    if (container->finished)
        return NULL;
    if (container->zip)
        return next_in_zip(container, member);
    container->finished = TRUE;
    return top_layer(container);
}

const char *container_damage(const Container *container) {
    return container->damage;
}
