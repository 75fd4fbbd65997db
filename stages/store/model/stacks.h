/* A source's stack samples. Each frame is kept once, and each stack once, as a node of a tree that
 * grows from the outermost caller. Parsers write through the functions; the fields are for reading
 * once the input is closed. */
#pragma once

#include "base/call_tree.h"
#include "stages/store/model/code_mappings.h"
#include "stages/store/model/tasks.h"

typedef guint32 StackFrameId; /* index into Profile.frames */
typedef guint32 StackId;      /* a node of Profile.stacks; above its parent's */

enum { STACK_EMPTY = 0, CPU_UNKNOWN = -1, MAX_STACK_DEPTH = 4096, MAX_PROFILE_EVENTS = 1024 };

typedef enum { CODE_NATIVE, CODE_KERNEL, CODE_JIT, CODE_INTERPRETED, CODE_INLINED } CodeKind;

typedef struct {
    NameId function; /* a parser leaves NAME_NONE for symbolize_source() */
    NameId library;  /* NAME_NONE when it is not known */
    guint64 address; /* as the capture gives it */
    CodeKind kind;
    CodeMappingId mapping;    /* in Profile.mappings, or CODE_MAPPING_NONE */
    guint64 relative_address; /* with a mapping */
    gboolean lacks_symbol;    /* so symbolize_source() named it after its mapping */
} StackFrame;

typedef struct {
    NameId name;
    gboolean in_ns; /* its weights are time. Known for the kernel's clocks; else a parser sets it */
    /* Set by a parser: the samples mark where threads left their CPU. Each gets as its weight the
     * time to the thread's next sample or resumption, and 0 when there is neither. */
    gboolean off_cpu;
    gboolean waits_given; /* with off_cpu: the capture's weights are that time already */
    gint64 count;
    double weight;
} ProfileEvent;

typedef struct {
    gint64 ts_ns;
    gint64 weight; /* the period, from 0 up */
    StackId stack;
    gint32 event; /* from profile_event() */
    gint32 cpu;   /* or CPU_UNKNOWN */
} StackSample;

/* A row of a profiler's own report, which has neither times nor stacks. */
typedef struct {
    gint32 event;
    NameId function; /* any of these three can be NAME_NONE */
    NameId library;
    NameId thread;
    double self; /* in the event's weight; NaN when the report does not say */
    double total;
} StackSummary;

struct Profile {
    Source *source;
    /* Set by a parser before the first sample: the times only give the samples' order. */
    gboolean untimed;
    /* Set by a parser: the capture names nothing, so frames go by library and not by address. */
    gboolean has_no_symbols;
    /* With that: a literal, which becomes an issue unless the user's libraries give names. */
    const char *no_symbols_advice;
    gboolean has_library_names; /* they gave some */
    gint64 skipped_stacks;      /* samples that the recorder did not unwind */
    CodeMappings *mappings;
    GArray *events;     /* ProfileEvent, as declared */
    GPtrArray *frames;  /* StackFrame * */
    CallTree stacks;    /* each labelled with its innermost StackFrameId */
    GPtrArray *samples; /* Spool * of StackSample in time order, or NULL, by Task.index */
    GArray *summaries;  /* StackSummary. With these the parser sets each event's count and weight */

    gboolean has_resumptions;
    GHashTable *frame_ids;
};

/* Finds or adds Source.profile. */
Profile *source_profile(Source *source);

/* Finds or declares an event, and returns its index; -1 past MAX_PROFILE_EVENTS. */
int profile_event(Profile *profile, Text name);
StackFrameId profile_frame(Profile *profile, StackFrame frame);
/* How many of the next sample's `depth` frames to keep. Reports a stack past MAX_STACK_DEPTH. */
guint profile_admit_depth(Profile *profile, guint depth);
/* The stack in which `caller` calls `frame`. Parsers keep to profile_admit_depth(). */
StackId profile_call(Profile *profile, StackId caller, StackFrameId frame);
/* The stack of these frames, the innermost first. Those past MAX_STACK_DEPTH are left out. */
StackId profile_stack(Profile *profile, const StackFrameId *frames, guint count);

/* Samples can come in any order. They widen Source.extent. */
void profile_add_sample(Profile *profile, const Task *task, StackSample sample);
/* The task got a CPU again. */
void profile_add_resumption(Profile *profile, const Task *task, gint64 ts_ns);
void profile_add_summary(Profile *profile, StackSummary summary);

static inline ProfileEvent *profile_event_at(const Profile *profile, int event) {
    return &g_array_index(profile->events, ProfileEvent, event);
}
static inline const char *profile_event_name(const Profile *profile, int event) {
    return names_text(profile->source->store->names, profile_event_at(profile, event)->name);
}
/* With STACK_EMPTY. */
static inline guint profile_stack_count(const Profile *profile) {
    return call_tree_count(&profile->stacks);
}
static inline StackId profile_caller(const Profile *profile, StackId stack) {
    return call_tree_at(&profile->stacks, stack).caller;
}
/* The innermost frame of a stack that is not STACK_EMPTY. */
static inline StackFrameId profile_leaf_id(const Profile *profile, StackId stack) {
    return call_tree_at(&profile->stacks, stack).label;
}
static inline const StackFrame *profile_leaf(const Profile *profile, StackId stack) {
    return profile->frames->pdata[profile_leaf_id(profile, stack)];
}
/* NULL for a task with no samples, which spool_cursor() accepts. */
static inline Spool *profile_samples(const Profile *profile, const Task *task) {
    return (guint)task->index < profile->samples->len ? profile->samples->pdata[task->index] : NULL;
}

gint64 profile_sample_count(const Profile *profile);
/* The first declared event that has samples, an off-CPU one last; -1 when there is none. */
int profile_main_event(const Profile *profile);
/* The profile with stacks, else any, that has the most samples; NULL when none has samples. */
const Profile *store_main_profile(const Store *store);

/* For source.c and saving.c. */
void profile_settle(Profile *profile);
void profile_free(Profile *profile);
void profiles_save(const Store *store);
