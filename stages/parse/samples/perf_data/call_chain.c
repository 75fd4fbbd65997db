/* Turns a sample's addresses into frames, as simpleperf's own scripts show them. */
#include "stages/parse/samples/perf_data/recording.h"

#define FIRST_MARKER ((guint64)-4095)
#define KERNEL_MARKER ((guint64)-128)

typedef struct {
    StackFrame frame;
    gboolean is_art;
    gboolean is_trampoline; /* from Java into a native method */
    gboolean hidden;
} ChainEntry;

GArray *call_chain_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(ChainEntry));
}

/* The file's own symbols are used here and not in symbolize_source(), as which of ART's frames a
 * stack keeps depends on their names. */
static NameId function_at(PerfFile *recording, const Mapping *mapping, const StackFrame *frame) {
    NameId name = symbols_find(recording->symbols, mapping->dso, frame->relative_address);
    /* hiperf maps a module by its bare name. */
    gboolean in_kernel =
        mapping->dso->kind == CODE_KERNEL || (recording->from_hiperf && frame->kind == CODE_KERNEL);
    if (!name && in_kernel && mapping->dso->type != DSO_KERNEL)
        return symbols_find(recording->symbols, symbols_kernel(recording->symbols), frame->address);
    return name;
}

static void add_call(PerfFile *recording, gint32 pid, guint64 address, gboolean in_kernel,
                     gboolean is_return) {
    Names *names = recording->source->store->names;
    Mapping *mapping = maps_find(recording->maps, in_kernel ? KERNEL_PID : pid, address);
    Mapping kernel = {0};
    if (!mapping && in_kernel) {
        kernel.dso = symbols_kernel(recording->symbols);
        mapping = &kernel;
    }
    ChainEntry call = {{.address = address}};
    if (mapping) {
        call.frame.mapping = mapping_id(mapping, recording->profile);
        call.frame.relative_address = mapping_vaddr(mapping, address) - is_return;
        call.frame.library = mapping->dso->library;
        call.frame.kind = in_kernel ? CODE_KERNEL : mapping->is_jit ? CODE_JIT : mapping->dso->kind;
        call.frame.function = function_at(recording, mapping, &call.frame);
        /* A .vdex or .jar that simpleperf did not read as dex is not known to be running Java. */
        if (call.frame.kind == CODE_INTERPRETED && mapping->dso->type != DSO_DEX)
            call.frame.kind = CODE_NATIVE;
        call.is_trampoline =
            call.frame.function &&
            g_str_has_suffix(names_text(names, call.frame.function), "jni_trampoline");
        call.is_art = mapping->dso->is_art || call.is_trampoline;
    }
    g_array_append_val(recording->chain, call);
}

static gboolean is_java(const ChainEntry *call) {
    return !call->is_art && (call->frame.kind == CODE_JIT || call->frame.kind == CODE_INTERPRETED);
}

/* Hides each run of ART's frames that touches a Java frame, but for native methods in ART. */
static void hide_art(ChainEntry *calls, guint count) {
    for (guint start = 0; start < count; start++) {
        guint end = start;
        while (end < count && calls[end].is_art)
            end++;
        if ((start && is_java(&calls[start - 1])) || (end < count && is_java(&calls[end])))
            for (guint i = start; i < end; i++)
                calls[i].hidden = !(i + 1 < end && calls[i + 1].is_trampoline);
        start = end;
    }
}

/* Compiled Java belongs to its dex file. A method that goes over to its compiled form in mid-run
 * would seem to call itself, so the compiled frame is hidden. */
static void fold_jit(const Symbols *symbols, ChainEntry *calls, guint count) {
    const StackFrame *caller = NULL;
    for (guint i = count; i-- > 0;) {
        StackFrame *frame = &calls[i].frame;
        if (calls[i].hidden)
            continue;
        NameId home = frame->kind == CODE_JIT && frame->function
                          ? symbols_home_of(symbols, frame->function)
                          : 0;
        if (home) {
            frame->library = home;
            calls[i].hidden =
                caller && caller->kind == CODE_INTERPRETED && caller->function == frame->function;
        }
        caller = frame;
    }
}

static gint32 pid_of_part(const CallChain *sample, guint part) {
    Fields servers = {sample->servers};
    fields_take(&servers, part * sizeof(guint64));
    return servers.rest.size ? (gint32)fields_u64(&servers) : sample->pid;
}

static void add_calls(PerfFile *recording, const CallChain *sample) {
    enum { LOWEST_HIPERF_ADDRESS = 2 };
    /* Linux perf gives where each call returns to, which can be in other code than the call. The
     * other recorders have stepped back already. */
    gboolean gives_returns = !recording->from_simpleperf && !recording->from_hiperf &&
                             symbols_are_empty(recording->symbols);
    gboolean adds_ip = !recording->from_hiperf || !sample->addresses.size;
    gboolean in_kernel = sample->in_kernel;
    if (adds_ip)
        add_call(recording, pid_of_part(sample, 0), sample->ip, in_kernel, FALSE);
    gboolean is_first = TRUE;
    gboolean starts_part = TRUE;
    guint part = 0;
    for (Fields fields = {sample->addresses};
         fields.rest.size && recording->chain->len <= MAX_STACK_DEPTH;) {
        gboolean at_start = fields.rest.at == sample->addresses.at;
        guint64 address = fields_u64(&fields);
        if (address >= FIRST_MARKER) {
            in_kernel = address == KERNEL_MARKER;
            starts_part = TRUE;
            part += !at_start;
            continue;
        }
        if (adds_ip ? !is_first || address != sample->ip : address >= LOWEST_HIPERF_ADDRESS)
            add_call(recording, pid_of_part(sample, part), address, in_kernel,
                     gives_returns && !starts_part && !in_kernel);
        is_first = starts_part = FALSE;
    }
}

StackId recording_stack(PerfFile *recording, const CallChain *sample) {
    GArray *chain = g_array_set_size(recording->chain, 0);
    add_calls(recording, sample);
    ChainEntry *calls = (ChainEntry *)chain->data;
    if (!recording->keeps_art_frames) {
        hide_art(calls, chain->len);
        fold_jit(recording->symbols, calls, chain->len);
    }
    StackId stack = STACK_EMPTY;
    for (guint i = profile_admit_depth(recording->profile, chain->len); i-- > 0;)
        if (!calls[i].hidden)
            stack = profile_call(recording->profile, stack,
                                 profile_frame(recording->profile, calls[i].frame));
    return stack;
}
