#include "stages/analyze/trace/timer_names.h"

/* `*` is an id or a time, and `~` any text. What stands in brackets is left out of the name. Each
 * starts with fixed text or `~`. */
static const char *const forms[] = {
    "Choreographer#doFrame[ *]",
    "Choreographer#doFrame - resynced[ to *~]",
    "Choreographer#onVsync[ *]",
    "DrawFrames[ *]",
    "DrawFrame[ *]",
    "commit[ * vsyncIn ~]",
    "commit[ *]",
    "composite[ *]",
    "onMessageInvalidate[ * vsyncIn ~]",
    "transactionIsReadyToBeApplied[ vsyncId: *]",
    "app alarm[ in *us; VSYNC in ~]",
    "appSf alarm[ in *us; VSYNC in ~]",
    "sf alarm[ in *us; VSYNC in ~]",
    "waiting for GPU completion[ *]",
    "waiting for HWC release[ *]",
    "waiting for presentFence[ *]",
    "Trace GPU completion fence[ *]",
    "Trace HWC release fence[ *]",
    "GPU completion fence[ *] has signaled",
    "HWC release fence[ *] has signaled",
    "acquireNextBufferLocked - ~[(f:*,a:*)frame=*]",
    "~(BLAST Consumer)*[: *]",
};

static const char *skip_number(const char *text) {
    const char *digits = text + (*text == '-');
    size_t count = strspn(digits, "0123456789");
    return count ? digits + count : NULL;
}

/* Any text ends where the form's next fixed text first appears. */
static const char *skip_any(const char *text, const char *rest_of_form) {
    rest_of_form += strspn(rest_of_form, "[]");
    size_t fixed = strcspn(rest_of_form, "[]*~");
    return fixed ? text_find(text_of(text), (Text){rest_of_form, fixed}) : text + strlen(text);
}

static gboolean strip_ids(const char *form, const char *name, GString *kept) {
    gboolean keeping = TRUE;
    g_string_truncate(kept, 0);
    for (; *form; form++) {
        const char *next = name;
        if (*form == '[' || *form == ']')
            keeping = *form == ']';
        else if (*form == '*')
            next = skip_number(name);
        else if (*form == '~')
            next = skip_any(name, form + 1);
        else
            next = *name == *form ? name + 1 : NULL;
        if (!next)
            return FALSE;
        g_string_append_len(kept, name, keeping ? next - name : 0);
        name = next;
    }
    return !*name;
}

/* If so, `buffer` gets the name without them. */
static gboolean has_ids(const char *slice, GString *buffer) {
    for (guint i = 0; i < G_N_ELEMENTS(forms); i++)
        if ((*forms[i] == *slice || *forms[i] == '~') && strip_ids(forms[i], slice, buffer))
            return TRUE;
    return FALSE;
}

static TimerNames *timer_names_new(const Names *slices) {
    TimerNames *timers = g_new(TimerNames, 1);
    *timers = (TimerNames){slices, names_new(), g_new0(NameId, names_bound(slices))};
    return timers;
}

static void timer_names_free(TimerNames *timers) {
    names_free(timers->others);
    g_free(timers->of_slice);
    g_free(timers);
}

DEFINE_CACHE(TimerNames, cached_names, timer_names_free)

const char *timer_names_text(const TimerNames *timers, NameId timer) {
    guint stored = names_bound(timers->stored);
    return timer < stored ? names_text(timers->stored, timer)
                          : names_text(timers->others, timer - stored + 1);
}

guint timer_names_bound(const TimerNames *timers) {
    return names_bound(timers->stored) + names_bound(timers->others) - 1;
}

static NameId timer_named(TimerNames *timers, Text name) {
    NameId id = names_find(timers->stored, name);
    return id ? id : names_bound(timers->stored) - 1 + names_intern(timers->others, name);
}

const TimerNames *timer_names_get(Analysis *analysis) {
    TimerNames *timers = cached_names_find(analysis->cache, CACHE_ONLY);
    if (timers)
        return timers;
    const Names *slices = analysis->store->names;
    timers = timer_names_new(slices);
    g_autoptr(GString) buffer = g_string_new(NULL);
    for (NameId id = 1; id < names_bound(slices); id++)
        timers->of_slice[id] = has_ids(names_text(slices, id), buffer)
                                   ? timer_named(timers, text_of(buffer->str))
                                   : id;
    return cached_names_keep(analysis->cache, CACHE_ONLY, timers);
}

const TimerNames *timer_names_with_ids(Analysis *analysis) {
    const CacheKey key = {.detail = 1};
    const Names *slices = analysis->store->names;
    const TimerNames *plain = timer_names_get(analysis);
    TimerNames *timers = cached_names_find(analysis->cache, key);
    if (timers)
        return timers;
    for (NameId id = 1; id < names_bound(slices); id++) {
        const char *name = names_text(slices, id);
        if (!analysis_checks(analysis, "timer.", name,
                             timer_names_text(plain, plain->of_slice[id])))
            continue;
        timers = timers ? timers : timer_names_new(slices);
        timers->of_slice[id] = id;
    }
    return cached_names_keep(analysis->cache, key, timers);
}

gboolean timer_is_frame(const char *name) {
    return g_str_equal(name, "Choreographer#doFrame") || g_str_equal(name, "DrawFrames") ||
           g_str_equal(name, "DrawFrame");
}
