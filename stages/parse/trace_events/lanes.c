#include "stages/parse/trace_events/lanes.h"

enum {
    MAX_NAMED_GROUPS = 1024,
    MAX_LANES_IN_GROUP = 256,
    MAX_FURTHER_LANES = 1024, /* beyond the first of each group */
    MAX_OPEN_SLICES = 100000,
};

struct LaneGroup {
    gint64 key;
    const Task *process;
    NameId name;
    SliceTrack *first; /* also takes what needs no lane, or finds none */
    GPtrArray *idle;   /* SliceTrack */
    int lanes;
};

typedef struct {
    Slice slice;
    gint64 index; /* in its track's slices */
} Begun;

/* A key that has slices open. */
typedef struct {
    gint64 key;
    LaneGroup *group;
    SliceTrack *lane; /* NULL when none was left */
    GArray *stack;    /* Begun */
    guint32 writer;
    guint losses; /* of the writer, until then */
} Work;

struct Lanes {
    Source *source;
    Spool marks;
    GHashTable *groups;
    GHashTable *works;
    GHashTable *losses; /* writer -> how many */
    int further_lanes;
    guint open_slices;
};

static void group_free(gpointer data) {
    g_ptr_array_unref(((LaneGroup *)data)->idle);
    g_free(data);
}

Lanes *lanes_new(Source *source) {
    Lanes *lanes = g_new(Lanes, 1);
    *lanes = (Lanes){source,
                     .groups = g_hash_table_new_full(g_int64_hash, g_int64_equal, group_free, NULL),
                     .works = g_hash_table_new(g_int64_hash, g_int64_equal),
                     .losses = g_hash_table_new(NULL, NULL)};
    spool_init(&lanes->marks, source->store->scratch, sizeof(LaneMark));
    return lanes;
}

LaneGroup *lanes_group(Lanes *lanes, const Task *process, NameId name) {
    gint64 key = (gint64)((guint64)name << 32 | (guint32)(process ? process->index + 1 : 0));
    LaneGroup *group = g_hash_table_lookup(lanes->groups, &key);
    if (group)
        return group;
    if (name && g_hash_table_size(lanes->groups) >= MAX_NAMED_GROUPS)
        return lanes_group(lanes, process, NAME_NONE);
    group = g_new(LaneGroup, 1);
    *group = (LaneGroup){key, process, name, .idle = g_ptr_array_new()};
    g_hash_table_add(lanes->groups, group);
    return group;
}

void lanes_add(Lanes *lanes, const LaneMark *mark) {
    *(LaneMark *)spool_append(&lanes->marks, mark->slice.ts_ns) = *mark;
}

void thread_add_mark(Source *source, SliceTrack *thread, const LaneMark *mark) {
    if (mark->kind == LANE_BEGIN)
        slice_track_begin(source, thread, mark->slice);
    else if (mark->kind == LANE_END)
        slice_track_end(source, thread, mark->slice.ts_ns, mark->slice.args);
    else if (mark->kind == LANE_WHOLE)
        slice_track_add(source, thread, mark->slice);
    else if (mark->kind == LANE_FLOW)
        slice_track_add_flow(source, thread, mark->flow);
    else
        slice_track_lose(source, thread, mark->slice.ts_ns);
}

static void add_lane(Source *source, LaneGroup *group) {
    Text name =
        group->name ? text_of(names_text(source->store->names, group->name)) : TEXT("async");
    SliceTrack *lane = source_add_slice_track(
        source, group->process ? SLICE_TRACK_PROCESS : SLICE_TRACK_SYSTEM, group->process, name);
    g_ptr_array_add(group->idle, lane);
    if (!group->lanes++)
        group->first = lane;
}

static SliceTrack *first_lane(Source *source, LaneGroup *group) {
    if (!group->first)
        add_lane(source, group);
    return group->first;
}

static SliceTrack *borrow_lane(Lanes *lanes, LaneGroup *group) {
    first_lane(lanes->source, group);
    if (!group->idle->len && group->lanes < MAX_LANES_IN_GROUP &&
        lanes->further_lanes < MAX_FURTHER_LANES) {
        add_lane(lanes->source, group);
        lanes->further_lanes++;
    }
    return group->idle->len ? g_ptr_array_steal_index(group->idle, group->idle->len - 1) : NULL;
}

static SliceTrack *track_of(const Work *work) {
    return work->lane ? work->lane : work->group->first;
}

/* A lane with an unfinished slice is not lent again, as that would seem to hold later ones. */
static gboolean work_free(G_GNUC_UNUSED gpointer key, gpointer data, gpointer lanes) {
    Work *work = data;
    if (work->lane && !work->stack->len)
        g_ptr_array_add(work->group->idle, work->lane);
    ((Lanes *)lanes)->open_slices -= work->stack->len;
    g_array_unref(work->stack);
    g_free(work);
    return TRUE;
}

static void drop_work(Lanes *lanes, Work *work) {
    g_hash_table_remove(lanes->works, work);
    work_free(NULL, work, lanes);
}

static guint losses_of(const Lanes *lanes, guint32 writer) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(lanes->losses, GUINT_TO_POINTER(writer)));
}

static Work *find_work(Lanes *lanes, gint64 key) {
    Work *work = g_hash_table_lookup(lanes->works, &key);
    if (!work || work->losses == losses_of(lanes, work->writer))
        return work;
    drop_work(lanes, work);
    return NULL;
}

static void begin(Lanes *lanes, Work *work, LaneGroup *group, const LaneMark *mark) {
    if (lanes->open_slices == MAX_OPEN_SLICES || (work && work->stack->len == MAX_SLICE_DEPTH)) {
        source_count_damage(
            lanes->source, ISSUE_UNSUPPORTED,
            "times that open asynchronous slices were left unfinished, at the limit "
            "of 100,000 or of 4096 levels",
            "ns", mark->slice.ts_ns);
        if (lanes->open_slices == MAX_OPEN_SLICES)
            g_hash_table_foreach_remove(lanes->works, work_free, lanes);
        else
            drop_work(lanes, work);
        work = NULL;
    }
    if (!work) {
        work = g_new(Work, 1);
        *work = (Work){mark->key,
                       group,
                       borrow_lane(lanes, group),
                       g_array_new(FALSE, FALSE, sizeof(Begun)),
                       mark->writer,
                       losses_of(lanes, mark->writer)};
        g_hash_table_add(lanes->works, work);
    }
    Begun begun = {mark->slice, track_of(work)->slices.count};
    begun.slice.dur_ns = SLICE_UNFINISHED;
    begun.slice.depth = (gint16)(work->lane ? (int)work->stack->len : DEPTH_ASYNC);
    slice_track_add(lanes->source, track_of(work), begun.slice);
    g_array_append_val(work->stack, begun);
    lanes->open_slices++;
}

static void end(Lanes *lanes, Work *work, const Slice *end) {
    Begun *stack = &g_array_index(work->stack, Begun, 0);
    guint level = work->stack->len;
    while (level && end->name && stack[level - 1].slice.name != end->name)
        level--;
    if (!level)
        return;
    /* Those that began inside it and outlast it only overlap it. */
    for (guint above = level; above < work->stack->len; above++)
        stack[above].slice.depth = DEPTH_ASYNC;
    Begun *begun = &stack[level - 1];
    begun->slice.dur_ns = end->ts_ns - begun->slice.ts_ns;
    begun->slice.args = arguments_join(lanes->source, begun->slice.args, end->args);
    spool_replace(&track_of(work)->slices, begun->index, &begun->slice);
    interval_include(&lanes->source->extent, end->ts_ns);
    g_array_remove_index(work->stack, level - 1);
    lanes->open_slices--;
    if (!work->stack->len)
        drop_work(lanes, work);
}

static void place_mark(Lanes *lanes, LaneGroup *group, LaneMark mark) {
    Work *work = find_work(lanes, mark.key);
    if (mark.kind == LANE_BEGIN) {
        begin(lanes, work, group, &mark);
    } else if (mark.kind != LANE_END) {
        if (mark.kind == LANE_WHOLE && mark.slice.depth != DEPTH_INSTANT)
            mark.slice.depth = DEPTH_ASYNC;
        thread_add_mark(lanes->source, work ? track_of(work) : first_lane(lanes->source, group),
                        &mark);
    } else if (work) {
        end(lanes, work, &mark.slice);
    }
}

static void place_marks(Lanes *lanes, LaneFinder find, gpointer data) {
    spool_sort(&lanes->marks);
    g_auto(SpoolCursor) cursor = spool_cursor(&lanes->marks);
    for (const LaneMark *mark; (mark = spool_next(&cursor));) {
        if (mark->kind == LANE_LOSS) {
            g_hash_table_insert(lanes->losses, GUINT_TO_POINTER(mark->writer),
                                GUINT_TO_POINTER(losses_of(lanes, mark->writer) + 1));
            continue;
        }
        LanePlace place = mark->group ? (LanePlace){.group = mark->group} : find(data, mark->key);
        if (place.thread)
            thread_add_mark(lanes->source, place.thread, mark);
        else
            place_mark(lanes, place.group, *mark);
    }
}

void lanes_close(Lanes *lanes, LaneFinder find, gpointer data) {
    place_marks(lanes, find, data);
    g_hash_table_foreach_remove(lanes->works, work_free, lanes);
    g_hash_table_unref(lanes->works);
    g_hash_table_unref(lanes->groups);
    g_hash_table_unref(lanes->losses);
    spool_clear(&lanes->marks);
    g_free(lanes);
}
