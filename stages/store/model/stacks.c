#include "stages/store/model/stacks.h"

enum { EVENT_RESUMPTION = -1 }; /* in the spools only until the input closes */

static guint mix(guint64 value) {
    return (guint)(value * 0x9e3779b97f4a7c15U >> 32);
}

static guint hash_frame(gconstpointer key) {
    const StackFrame *frame = key;
    return mix(frame->address) + frame->mapping +
           mix((guint64)frame->library << 32 | frame->function);
}

static gboolean equal_frames(gconstpointer a, gconstpointer b) {
    const StackFrame *first = a;
    const StackFrame *second = b;
    return first->address == second->address && first->function == second->function &&
           first->library == second->library && first->kind == second->kind &&
           first->mapping == second->mapping && first->relative_address == second->relative_address;
}

Profile *source_profile(Source *source) {
    if (source->profile)
        return source->profile;
    source->profile = g_new(Profile, 1);
    *source->profile = (Profile){
        .source = source,
        .mappings = code_mappings_new(),
        .events = g_array_new(FALSE, FALSE, sizeof(ProfileEvent)),
        .frames = g_ptr_array_new_with_free_func(g_free),
        .stacks = call_tree_start(),
        .samples = spools_new(),
        .summaries = g_array_new(FALSE, FALSE, sizeof(StackSummary)),
        .frame_ids = g_hash_table_new(hash_frame, equal_frames),
    };
    return source->profile;
}

static void forget_ids(Profile *profile) {
    g_clear_pointer(&profile->frame_ids, g_hash_table_unref);
    call_tree_close(&profile->stacks);
}

void profile_free(Profile *profile) {
    forget_ids(profile);
    code_mappings_free(profile->mappings);
    g_array_unref(profile->events);
    g_ptr_array_unref(profile->frames);
    call_tree_clear(&profile->stacks);
    g_ptr_array_unref(profile->samples);
    g_array_unref(profile->summaries);
    g_free(profile);
}

int profile_event(Profile *profile, Text name) {
    NameId id = names_intern(profile->source->store->names, name);
    for (int i = 0; i < (int)profile->events->len; i++)
        if (profile_event_at(profile, i)->name == id)
            return i;
    if (profile->events->len == MAX_PROFILE_EVENTS)
        return -1;
    ProfileEvent event = {id, text_starts(name, TEXT("cpu-clock")) ||
                                  text_starts(name, TEXT("task-clock"))};
    g_array_append_val(profile->events, event);
    return (int)profile->events->len - 1;
}

StackFrameId profile_frame(Profile *profile, StackFrame frame) {
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(profile->frame_ids, &frame));
    if (!place) {
        StackFrame *kept = g_memdup2(&frame, sizeof frame);
        g_ptr_array_add(profile->frames, kept);
        place = profile->frames->len;
        g_hash_table_insert(profile->frame_ids, kept, GUINT_TO_POINTER(place));
    }
    return place - 1;
}

guint profile_admit_depth(Profile *profile, guint depth) {
    if (depth > MAX_STACK_DEPTH)
        source_count_damage(profile->source, ISSUE_UNSUPPORTED,
                            "stacks past the limit of 4096 frames, which lost their outermost",
                            "sample", profile_sample_count(profile) + 1);
    return MIN(depth, MAX_STACK_DEPTH);
}

StackId profile_call(Profile *profile, StackId caller, StackFrameId frame) {
    return call_tree_call(&profile->stacks, caller, frame);
}

StackId profile_stack(Profile *profile, const StackFrameId *frames, guint count) {
    StackId stack = STACK_EMPTY;
    for (guint i = profile_admit_depth(profile, count); i-- > 0;)
        stack = profile_call(profile, stack, frames[i]);
    return stack;
}

static gboolean awaits_weights(const ProfileEvent *event) {
    return event->off_cpu && !event->waits_given;
}

static void append(Profile *profile, const Task *task, StackSample sample) {
    Spool *spool =
        spools_get(profile->samples, task->index, profile->source->store->scratch, sizeof sample);
    *(StackSample *)spool_append(spool, sample.ts_ns) = sample;
}

void profile_add_sample(Profile *profile, const Task *task, StackSample sample) {
    append(profile, task, sample);
    ProfileEvent *event = profile_event_at(profile, sample.event);
    event->count++;
    if (!awaits_weights(event))
        event->weight += (double)sample.weight;
    if (!profile->untimed)
        interval_include(&profile->source->extent, sample.ts_ns);
}

void profile_add_resumption(Profile *profile, const Task *task, gint64 ts_ns) {
    append(profile, task, (StackSample){ts_ns, .event = EVENT_RESUMPTION});
    profile->has_resumptions = TRUE;
}

void profile_add_summary(Profile *profile, StackSummary summary) {
    g_array_append_val(profile->summaries, summary);
}

gint64 profile_sample_count(const Profile *profile) {
    gint64 count = 0;
    for (int i = 0; i < (int)profile->events->len; i++)
        count += profile_event_at(profile, i)->count;
    return count;
}

int profile_main_event(const Profile *profile) {
    int off_cpu = -1;
    for (int i = 0; i < (int)profile->events->len; i++) {
        const ProfileEvent *event = profile_event_at(profile, i);
        if (event->count && !event->off_cpu)
            return i;
        if (event->count && off_cpu < 0)
            off_cpu = i;
    }
    return off_cpu;
}

static gboolean tells_more(const Profile *profile, const Profile *other) {
    if (!profile->samples->len != !other->samples->len)
        return profile->samples->len > 0;
    return profile_sample_count(profile) > profile_sample_count(other);
}

const Profile *store_main_profile(const Store *store) {
    const Profile *best = NULL;
    for (guint i = 0; i < store->sources->len; i++) {
        const Profile *profile = ((const Source *)store->sources->pdata[i])->profile;
        if (profile && profile_sample_count(profile) && (!best || tells_more(profile, best)))
            best = profile;
    }
    return best;
}

/* Weighs one task's off-CPU samples, and drops its resumptions. */
static void weigh_waits(Profile *profile, Spool *samples) {
    Spool weighed;
    spool_init(&weighed, samples->scratch, sizeof(StackSample));
    g_auto(SpoolCursor) cursor = spool_cursor(samples);
    const StackSample *found = NULL;
    while ((found = spool_next(&cursor))) {
        StackSample sample = *found;
        if (sample.event == EVENT_RESUMPTION)
            continue;
        ProfileEvent *event = profile_event_at(profile, sample.event);
        if (awaits_weights(event)) {
            const StackSample *next = spool_peek(&cursor);
            sample.weight = next ? next->ts_ns - sample.ts_ns : 0;
            event->weight += (double)sample.weight;
        }
        *(StackSample *)spool_append(&weighed, sample.ts_ns) = sample;
    }
    spool_clear(samples);
    *samples = weighed;
}

void profile_settle(Profile *profile) {
    forget_ids(profile);
    gboolean has_waits = profile->has_resumptions;
    for (int i = 0; i < (int)profile->events->len; i++) {
        ProfileEvent *event = profile_event_at(profile, i);
        event->in_ns |= event->off_cpu;
        has_waits |= awaits_weights(event);
    }
    for (guint i = 0; i < profile->samples->len; i++) {
        Spool *samples = profile->samples->pdata[i];
        if (samples)
            spool_sort(samples);
        if (samples && has_waits)
            weigh_waits(profile, samples);
    }
}
