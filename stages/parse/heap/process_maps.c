#include "stages/parse/heap/process_maps.h"

#include <stdlib.h>

#include "base/order.h"
#include "stages/parse/input/scan.h"

struct ProcessMaps {
    GArray *all;
    gboolean sorted;
    GStringChunk *paths;
};

ProcessMaps *process_maps_new(void) {
    ProcessMaps *maps = g_new(ProcessMaps, 1);
    *maps = (ProcessMaps){g_array_new(FALSE, FALSE, sizeof(ProcessMap)), FALSE,
                          g_string_chunk_new(4096)};
    return maps;
}

void process_maps_free(ProcessMaps *maps) {
    g_array_unref(maps->all);
    g_string_chunk_free(maps->paths);
    g_free(maps);
}

gboolean process_maps_add(ProcessMaps *maps, Text line) {
    ProcessMap map;
    if (!text_take_hex(&line, &map.start) || !text_take(&line, TEXT("-")) ||
        !text_take_hex(&line, &map.end))
        return FALSE;
    text_take_word(&line); /* permissions */
    Text offset = text_take_word(&line);
    text_take_word(&line); /* device */
    if (!text_take_hex(&offset, &map.offset) || !text_take_word(&line).size)
        return FALSE;
    line = text_trim(line);
    map.path = g_string_chunk_insert_len(maps->paths, line.at, (gssize)line.size);
    g_array_append_val(maps->all, map);
    maps->sorted = FALSE;
    return TRUE;
}

static int by_start(gconstpointer a, gconstpointer b) {
    return ORDER(((const ProcessMap *)a)->start, ((const ProcessMap *)b)->start);
}

static int place_in_map(gconstpointer address, gconstpointer data) {
    const ProcessMap *map = data;
    return *(const guint64 *)address < map->start ? -1 : *(const guint64 *)address >= map->end;
}

const ProcessMap *process_maps_find(ProcessMaps *maps, guint64 address) {
    GArray *all = maps->all;
    if (!maps->sorted)
        g_array_sort(all, by_start);
    maps->sorted = TRUE;
    return all->len ? bsearch(&address, all->data, all->len, sizeof(ProcessMap), place_in_map)
                    : NULL;
}
