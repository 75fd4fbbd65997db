#include "stages/parse/dumpsys/namesakes.h"

#include "base/order.h"

/* Layers that follow one another. */
typedef struct {
    gint64 end_ns;
    gint64 frames;
    guint index;
} Lane;

static int by_name_and_start(gconstpointer a, gconstpointer b) {
    const Namesake *first = a;
    const Namesake *second = b;
    int order = ORDER(first->name.size, second->name.size);
    order = order ? order : memcmp(first->name.at, second->name.at, first->name.size);
    return order ? order : ORDER(first->time.start_ns, second->time.start_ns);
}

static int most_frames_first(gconstpointer a, gconstpointer b) {
    return ORDER(((const Lane *)b)->frames, ((const Lane *)a)->frames);
}

static Lane *free_lane(GArray *lanes, gint64 start_ns) {
    enum { LANES_TRIED = 64 };
    /* A layer can outlive the start of its successor by a few frames. */
    const gint64 handover_ns = 100 * NS_PER_MS;
    for (guint i = 0; i < MIN(lanes->len, LANES_TRIED); i++)
        if (g_array_index(lanes, Lane, i).end_ns <= start_ns + handover_ns)
            return &g_array_index(lanes, Lane, i);
    g_array_append_vals(lanes, &(Lane){.index = lanes->len}, 1);
    return &g_array_index(lanes, Lane, lanes->len - 1);
}

static void number_one_name(Namesake *layers, guint count) {
    g_autoptr(GArray) lanes = g_array_new(FALSE, FALSE, sizeof(Lane));
    for (guint i = 0; i < count; i++) {
        Lane *lane = free_lane(lanes, layers[i].time.start_ns);
        lane->end_ns = MAX(lane->end_ns, layers[i].time.end_ns);
        lane->frames += layers[i].frames;
        layers[i].number = lane->index;
    }
    g_array_sort(lanes, most_frames_first);
    g_autofree guint *numbers = g_new0(guint, lanes->len);
    for (guint i = 0; i < lanes->len; i++)
        numbers[g_array_index(lanes, Lane, i).index] = i + 1;
    for (guint i = 0; i < count; i++)
        layers[i].number = numbers[layers[i].number];
}

void namesakes_number(GArray *namesakes) {
    g_array_sort(namesakes, by_name_and_start);
    Namesake *all = (Namesake *)namesakes->data;
    for (guint first = 0, end = 0; first < namesakes->len; first = end) {
        while (end < namesakes->len && text_equal(all[end].name, all[first].name))
            end++;
        number_one_name(all + first, end - first);
    }
}

char *namesake_stream_name(const Namesake *namesake) {
    g_autofree char *name = text_to_utf8(namesake->name);
    return namesake->number > 1 ? g_strdup_printf("%s (%u)", name, namesake->number)
                                : g_steal_pointer(&name);
}
