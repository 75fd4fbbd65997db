#include "stages/parse/dumpsys/rings.h"

#include "base/order.h"
#include "stages/parse/dumpsys/namesakes.h"

typedef struct {
    gint64 key_ns;
    gint64 subkey;
    Frame frame;
} Row;

typedef struct {
    Interval keys;
    guint rows;
    gboolean full;
} Dump;

struct Ring {
    Rings *rings;
    FrameKind kind;
    char *name;
    char *process;
    gint64 pid;
    GArray *rows;        /* Row */
    guint distinct;      /* how many at their start are in order, with no repeat */
    GArray *dumps;       /* Dump */
    GArray *unfinished;  /* gint64: keys */
    Interval keys;       /* of the dump being read */
    gint64 first_key_ns; /* that is taken */
};

struct Rings {
    GPtrArray *all; /* Ring * */
    GHashTable *by_identity;
    Interval extent;
};

static void ring_free(gpointer data) {
    Ring *ring = data;
    g_free(ring->name);
    g_free(ring->process);
    g_array_unref(ring->rows);
    g_array_unref(ring->dumps);
    g_array_unref(ring->unfinished);
    g_free(ring);
}

Rings *rings_new(void) {
    Rings *rings = g_new(Rings, 1);
    *rings = (Rings){g_ptr_array_new_with_free_func(ring_free),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), INTERVAL_NONE};
    return rings;
}

void rings_free(Rings *rings) {
    g_ptr_array_unref(rings->all);
    g_hash_table_unref(rings->by_identity);
    g_free(rings);
}

Ring *rings_find(Rings *rings, FrameKind kind, const char *name, const char *process, gint64 pid,
                 const char *instance) {
    g_autofree char *identity =
        g_strdup_printf("%d %" G_GINT64_FORMAT " %s\n%s", (int)kind, pid, name, instance);
    Ring *ring = g_hash_table_lookup(rings->by_identity, identity);
    if (ring)
        return ring;
    ring = g_new(Ring, 1);
    *ring = (Ring){.rings = rings,
                   .kind = kind,
                   .name = g_strdup(name),
                   .process = g_strdup(process),
                   .pid = pid,
                   .rows = g_array_new(FALSE, FALSE, sizeof(Row)),
                   .dumps = g_array_new(FALSE, FALSE, sizeof(Dump)),
                   .unfinished = g_array_new(FALSE, FALSE, sizeof(gint64)),
                   .keys = INTERVAL_NONE};
    g_ptr_array_add(rings->all, ring);
    g_hash_table_insert(rings->by_identity, g_steal_pointer(&identity), ring);
    return ring;
}

static int by_key(gconstpointer a, gconstpointer b) {
    const Row *first = a;
    const Row *second = b;
    if (first->key_ns != second->key_ns)
        return ORDER(first->key_ns, second->key_ns);
    return ORDER(first->subkey, second->subkey);
}

/* Polls that come in order only repeat frames or add later ones, and so never need a sort. */
static void keep_row(Ring *ring, Row row) {
    Row *rows = (Row *)ring->rows->data;
    guint count = ring->rows->len;
    if (ring->distinct == count && (!count || by_key(&rows[count - 1], &row) < 0)) {
        ring->distinct++;
    } else if (ring->distinct == count) {
        Row *known = bsearch(&row, rows, count, sizeof row, by_key);
        if (known) {
            *known = row;
            return;
        }
    }
    g_array_append_val(ring->rows, row);
}

void ring_start_after(Ring *ring, gint64 key_ns) {
    ring->first_key_ns = MAX(ring->first_key_ns, key_ns + 1);
}

gboolean ring_add(Ring *ring, gint64 key_ns, gint64 subkey, Frame frame) {
    if (key_ns < ring->first_key_ns)
        return FALSE;
    keep_row(ring, (Row){key_ns, subkey, frame});
    interval_include(&ring->keys, key_ns);
    interval_include(&ring->rings->extent, frame.present_ns);
    return TRUE;
}

void ring_add_unfinished(Ring *ring, gint64 key_ns) {
    g_array_append_val(ring->unfinished, key_ns);
}

static void remove_repeats(Ring *ring) {
    if (ring->distinct == ring->rows->len)
        return;
    g_array_sort(ring->rows, by_key);
    Row *rows = (Row *)ring->rows->data;
    guint kept = 0;
    for (guint i = 0; i < ring->rows->len; i++)
        if (i + 1 == ring->rows->len || by_key(&rows[i], &rows[i + 1]) != 0)
            rows[kept++] = rows[i];
    g_array_set_size(ring->rows, kept);
    ring->distinct = kept;
}

void ring_end_dump(Ring *ring, guint rows, gboolean full) {
    Dump dump = {ring->keys, rows, full};
    if (interval_exists(ring->keys))
        g_array_append_val(ring->dumps, dump);
    ring->keys = INTERVAL_NONE;
    if (ring->rows->len / 2 > ring->distinct)
        remove_repeats(ring);
}

Interval rings_extent(const Rings *rings) {
    return rings->extent;
}

static int by_first_key(gconstpointer a, gconstpointer b) {
    const Dump *first = a;
    const Dump *second = b;
    if (first->keys.start_ns != second->keys.start_ns)
        return ORDER(first->keys.start_ns, second->keys.start_ns);
    return first->full - second->full;
}

/* Returns whether the dumps are of one ring: no other's frames lie among those of any. */
static gboolean mark_gaps(Ring *ring) {
    g_array_sort(ring->dumps, by_first_key);
    Row *rows = (Row *)ring->rows->data;
    gboolean agree = TRUE;
    gint64 reached_ns = -1;
    for (guint i = 0, first = 0; i < ring->dumps->len; i++) {
        const Dump *dump = &g_array_index(ring->dumps, Dump, i);
        while (rows[first].key_ns < dump->keys.start_ns)
            first++;
        rows[first].frame.after_gap |= dump->full && dump->keys.start_ns > reached_ns;
        reached_ns = MAX(reached_ns, dump->keys.end_ns);
        agree &= dump->rows >= ring->rows->len - first ||
                 rows[first + dump->rows].key_ns > dump->keys.end_ns;
    }
    return agree;
}

/* The last frames before the screen rests leave no frame time to bridge, and the rest is known. */
static gboolean only_starts_rest(const Row *before, gint64 key_ns, const Row *after) {
    return key_ns - before->frame.present_ns <= FRAMES_IDLE_NS &&
           after->key_ns - MAX(key_ns, before->frame.present_ns) > FRAMES_IDLE_NS;
}

static void mark_unfinished(Ring *ring) {
    g_array_sort(ring->unfinished, order_leading_int64);
    Row *rows = (Row *)ring->rows->data;
    for (guint i = 0, next = 0; i < ring->unfinished->len; i++) {
        gint64 key_ns = g_array_index(ring->unfinished, gint64, i);
        while (next < ring->rows->len && rows[next].key_ns < key_ns)
            next++;
        if (next && next < ring->rows->len && rows[next].key_ns > key_ns)
            rows[next].frame.after_gap |= !only_starts_rest(&rows[next - 1], key_ns, &rows[next]);
    }
}

static void write_ring(Ring *ring, const char *name, Source *source, gint64 offset_ns) {
    mark_unfinished(ring);
    if (!mark_gaps(ring) && ring->kind == FRAMES_LATENCY) {
        source_add_issue(source, ISSUE_CORRUPT,
                         "the dumps of %s overlap in time with different frames, so they are left "
                         "out; if they are of several layers, put `--latency LAYER` on a line "
                         "before each",
                         ring->name);
        return;
    }
    FrameStreamId stream =
        source_frame_stream(source, ring->kind, text_of(name), text_of(ring->process), ring->pid);
    for (guint i = 0; i < ring->rows->len; i++) {
        Frame frame = g_array_index(ring->rows, Row, i).frame;
        frame.present_ns += offset_ns;
        frame.intended_ns += offset_ns;
        source_add_frame(source, stream, frame);
    }
}

static Namesake namesake_of(Ring *ring) {
    const Row *rows = (const Row *)ring->rows->data;
    return (Namesake){.name = layer_without_run_details(text_of(ring->name)),
                      .time = {rows[0].key_ns, rows[ring->rows->len - 1].key_ns},
                      .frames = ring->rows->len,
                      .layer = ring};
}

void rings_write(Rings *rings, Source *source, gint64 offset_ns) {
    g_autoptr(GArray) layers = g_array_new(FALSE, FALSE, sizeof(Namesake));
    for (guint i = 0; i < rings->all->len; i++) {
        Ring *ring = rings->all->pdata[i];
        remove_repeats(ring);
        if (ring->rows->len && ring->kind == FRAMES_LATENCY)
            g_array_append_vals(layers, (Namesake[]){namesake_of(ring)}, 1);
        else if (ring->rows->len)
            write_ring(ring, ring->name, source, offset_ns);
    }
    namesakes_number(layers);
    for (guint i = 0; i < layers->len; i++) {
        const Namesake *layer = &g_array_index(layers, Namesake, i);
        g_autofree char *name = namesake_stream_name(layer);
        write_ring(layer->layer, name, source, offset_ns);
    }
}
