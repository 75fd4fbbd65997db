#include "stages/analyze/stacks/costs.h"

#include <math.h>

#include "base/order.h"
#include "stages/analyze/time/span_records.h"

/* Until they are ranked, the lists are indexed by NameId. */
static Cost *cost_of(GArray *list, const Names *names, NameId name) {
    if (name >= list->len)
        g_array_set_size(list, name + 1);
    Cost *cost = &g_array_index(list, Cost, name);
    if (!cost->name)
        cost->name = name ? names_text(names, name) : "[unknown]";
    return cost;
}

static NameId thread_label(Costs *costs, const Analysis *analysis, ThreadId id) {
    g_autofree char *label = analysis_thread_label(analysis, id);
    return names_intern(costs->thread_names, text_of(label));
}

static void add_task(Costs *costs, const Analysis *analysis, const Profile *profile,
                     const Span *span, int event, const Task *task) {
    const Spool *samples = profile_samples(profile, task);
    g_auto(SpoolCursor) cursor = span ? span_records(span, samples) : spool_cursor(samples);
    ThreadId thread = THREAD_UNKNOWN;
    Cost *cost = NULL;
    const StackSample *sample = NULL;
    while ((sample = spool_next(&cursor))) {
        if (sample->event != event)
            continue;
        ThreadId now = task_thread_at(task, sample->ts_ns);
        if (!cost || now != thread)
            cost = cost_of(costs->threads, costs->thread_names, thread_label(costs, analysis, now));
        thread = now;
        cost->self += (double)sample->weight;
        costs->by_stack[sample->stack] += (double)sample->weight;
        costs->known += (double)sample->weight;
    }
}

typedef struct {
    StackId first_callee;
    StackId next_sibling;
    double total;
} Branch;

/* Links only the stacks that have weight in or below them. */
static Branch *grow_branches(const Profile *profile, const double *by_stack) {
    Branch *branches = g_new0(Branch, profile_stack_count(profile));
    for (StackId id = profile_stack_count(profile) - 1; id != STACK_EMPTY; id--) {
        Branch *caller = &branches[profile_caller(profile, id)];
        branches[id].total += by_stack[id];
        if (branches[id].total > 0) {
            caller->total += branches[id].total;
            branches[id].next_sibling = caller->first_callee;
            caller->first_callee = id;
        }
    }
    return branches;
}

typedef struct {
    guint as_function;
    guint as_library;
} Depth; /* how often a name is on the stack that is being walked */

typedef struct {
    NameId function;
    NameId library;
} FrameNames;

/* By StackFrameId. The walk takes them in no order, and these fit a cache that frames do not. */
static FrameNames *list_frame_names(const Profile *profile) {
    FrameNames *list = g_new0(FrameNames, profile->frames->len + 1);
    for (StackFrameId id = 0; id < profile->frames->len; id++) {
        const StackFrame *frame = profile->frames->pdata[id];
        list[id] = (FrameNames){frame->function, frame->library};
    }
    return list;
}

static void add_stacks(Costs *costs, const Profile *profile) {
    const Names *names = profile->source->store->names;
    g_autofree Branch *branches = grow_branches(profile, costs->by_stack);
    g_autofree Depth *depths = g_new0(Depth, names_bound(names));
    g_autofree FrameNames *frames = list_frame_names(profile);
    StackId id = STACK_EMPTY;
    while (id != STACK_EMPTY || branches[id].first_callee) {
        StackId callee = branches[id].first_callee;
        const FrameNames *frame = &frames[profile_leaf_id(profile, callee ? callee : id)];
        if (!callee) {
            depths[frame->function].as_function--;
            depths[frame->library].as_library--;
            id = profile_caller(profile, id);
            continue;
        }
        branches[id].first_callee = branches[callee].next_sibling;
        id = callee;
        Cost *function = cost_of(costs->functions, names, frame->function);
        Cost *library = cost_of(costs->libraries, names, frame->library);
        if (!function->library)
            function->library = names_text(names, frame->library);
        function->self += costs->by_stack[id];
        library->self += costs->by_stack[id];
        if (!depths[frame->function].as_function++)
            function->total += branches[id].total;
        if (!depths[frame->library].as_library++)
            library->total += branches[id].total;
    }
}

static void add_summary(Costs *costs, const Names *names, const StackSummary *row) {
    costs->known += row->self;
    if (row->thread)
        cost_of(costs->threads, names, row->thread)->self += row->self;
    if (row->library) {
        Cost *library = cost_of(costs->libraries, names, row->library);
        library->self += row->self;
        /* The totals of a library's functions overlap. */
        library->total += row->function ? NAN : row->total;
    }
    if (row->function) {
        Cost *function = cost_of(costs->functions, names, row->function);
        function->self += row->self;
        function->total += row->total;
        if (!function->library)
            function->library = names_text(names, row->library);
    }
}

static int most_self_first(gconstpointer a, gconstpointer b) {
    const Cost *first = a;
    const Cost *second = b;
    int order = ORDER(second->self, first->self);
    order = order ? order : ORDER(second->total, first->total);
    return order ? order : strcmp(first->name, second->name);
}

static void rank(GArray *list) {
    guint kept = 0;
    for (guint i = 0; i < list->len; i++)
        if (g_array_index(list, Cost, i).name)
            g_array_index(list, Cost, kept++) = g_array_index(list, Cost, i);
    g_array_sort(g_array_set_size(list, kept), most_self_first);
}

Costs *costs_new(const Analysis *analysis, const Profile *profile, const Span *span, int event) {
    Costs *costs = g_new(Costs, 1);
    *costs = (Costs){.functions = g_array_new(FALSE, TRUE, sizeof(Cost)),
                     .libraries = g_array_new(FALSE, TRUE, sizeof(Cost)),
                     .threads = g_array_new(FALSE, TRUE, sizeof(Cost)),
                     .thread_names = names_new()};
    if (profile->samples->len) {
        const GPtrArray *tasks = profile->source->tasks->all;
        costs->by_stack = g_new0(double, profile_stack_count(profile));
        for (guint i = 0; i < tasks->len; i++)
            add_task(costs, analysis, profile, span, event, tasks->pdata[i]);
        add_stacks(costs, profile);
    } else {
        for (guint i = 0; i < profile->summaries->len; i++) {
            const StackSummary *row = &g_array_index(profile->summaries, StackSummary, i);
            if (row->event == event)
                add_summary(costs, analysis->store->names, row);
        }
    }
    rank(costs->functions);
    rank(costs->libraries);
    rank(costs->threads);
    return costs;
}

void costs_free(Costs *costs) {
    g_array_unref(costs->functions);
    g_array_unref(costs->libraries);
    g_array_unref(costs->threads);
    g_free(costs->by_stack);
    names_free(costs->thread_names);
    g_free(costs);
}
