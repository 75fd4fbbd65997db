#include "stages/parse/ftrace/reader.h"

#include "base/short_text.h"
#include "stages/parse/damage.h"
#include "stages/parse/input/scan.h"

enum { MAX_EVENT_BYTES = 4096 }; /* a page of the kernel's buffer */

FtraceReader *ftrace_reader_new(Source *source, const ParseOptions *options) {
    source->clock = options->trace_clock;
    FtraceReader *reader = g_new0(FtraceReader, 1);
    reader->source = source;
    reader->kernel = kernel_trace_new(source);
    reader->decoder = line_decoder_new();
    reader->unit = "line";
    return reader;
}

void ftrace_reader_free(FtraceReader *reader) {
    kernel_trace_close(reader->kernel);
    line_decoder_free(reader->decoder);
    pile_clear(&reader->values);
    g_free(reader);
}

static gboolean is_event_name(Text name) {
    for (size_t i = 0; i < name.size; i++)
        if (!g_ascii_isgraph(name.at[i]))
            return FALSE;
    return TRUE;
}

/* NULL for a name that is junk. */
static EventKind *kind_of(FtraceReader *reader, Text name) {
    EventKind *kind = &reader->kinds[event_name_slot(name)];
    if (G_UNLIKELY(!short_text_equal(kind->name, name))) {
        if (!is_event_name(name))
            return NULL;
        KernelKind *counts = kernel_kind(reader->kernel, name);
        *kind = (EventKind){counts->name, counts};
    }
    return kind;
}

/* The kernel prints <...> for a name that it has forgotten, and systrace turns that into <TID>. */
static gboolean is_placeholder(Text name) {
    if (!text_take(&name, TEXT("<")))
        return FALSE;
    gint64 tid = 0;
    return (text_take(&name, TEXT("...")) || text_take_int(&name, &tid)) &&
           text_equal(name, TEXT(">"));
}

static TaskColumns *task_columns(FtraceReader *reader, gint64 tid) {
    return &reader->tasks[(guint64)tid % TASK_COLUMN_SLOTS];
}

static void note_task(FtraceReader *reader, const EventLine *event) {
    TaskColumns *known = task_columns(reader, event->tid);
    if (!event->tid || (known->tid == event->tid && known->tgid == event->tgid &&
                        short_text_equal(known->name, event->task)))
        return;
    Source *source = reader->source;
    Names *names = source->store->names;
    Task *task = source_task(source, event->tid);
    if (event->tgid)
        task_saw_process(source, task, event->ts_ns, event->tgid);
    if (!is_placeholder(event->task))
        task_list_name(source, task, event->ts_ns, event->task);
    *known = (TaskColumns){event->tid, event->tgid,
                           text_of(names_text(names, names_intern(names, event->task)))};
}

static void report_unreadable(FtraceReader *reader, const Line *line) {
    if (line->unterminated) {
        reader->was_cut = TRUE;
        damage_in_line(reader->source, UNREADABLE_LINES, line->number, TRUE);
        return;
    }
    if (!reader->first_unreadable)
        reader->first_unreadable = line->number;
    source_count_damage(reader->source, ISSUE_CORRUPT, "events that could not be read",
                        reader->unit, line->number);
}

/* The third flag is h, s or z in an interrupt, and a capital in one that is nested. */
static CpuContext context_of(Text flags) {
    text_skip_blanks(&flags);
    if (flags.size < strlen("d.h1"))
        return CONTEXT_UNKNOWN;
    return flags.at[2] == '.' ? CONTEXT_TASK : CONTEXT_INTERRUPT;
}

static gboolean handle(FtraceReader *reader, const DecodedLine *decoded, const Pile *values) {
    KernelTrace *kernel = reader->kernel;
    const EventLine *columns = &decoded->columns;
    KernelEvent event = {kernel,
                         columns->cpu,
                         columns->ts_ns,
                         columns->tid,
                         columns->task,
                         context_of(columns->flags),
                         decoded->line.unterminated,
                         pile_at(values, KernelValue, decoded->first_value)};
    if (!decoded->has_values || !decoded->type->handle(&event))
        return FALSE;
    /* The columns of a tid's next life must be noted even if they read the same. */
    if (G_UNLIKELY(kernel->renewed_tid))
        task_columns(reader, kernel->renewed_tid)->tid = 0;
    kernel->renewed_tid = 0;
    return TRUE;
}

static void read_event(FtraceReader *reader, const DecodedLine *decoded, const Pile *values) {
    const Line *line = &decoded->line;
    const EventLine *event = &decoded->columns;
    /* Old systrace adds this line itself, at time zero. */
    if (G_UNLIKELY(!event->ts_ns) && text_starts(event->body, TEXT("trace_event_clock_sync")))
        return;
    if (G_UNLIKELY(event->cpu >= MAX_CPUS)) {
        reader->past_cpu_limit = TRUE;
        damage_past_cpu_limit(reader->source, reader->unit, line->number);
        return;
    }
    char buffer[EVENT_NAME_BYTES];
    EventKind *kind = kind_of(reader, event_usual_name(event, buffer));
    if (G_UNLIKELY(!kind)) {
        report_unreadable(reader, line);
        return;
    }
    reader->context = IN_EVENTS;
    reader->free_text_room = decoded->spans_lines ? MAX_EVENT_BYTES : 0;
    if ((line->unterminated && !event->body.size) ||
        (decoded->type && !handle(reader, decoded, values))) {
        report_unreadable(reader, line);
        if (!line->unterminated && text_equal(kind->name, TEXT("sched_switch")))
            kernel_lost_events(reader->kernel, event->cpu);
        return;
    }
    kind->counts->unread += !decoded->type;
    kernel_event(reader->kernel, kind->counts->tally, event->cpu, event->ts_ns);
    note_task(reader, event);
    if (G_UNLIKELY(reader->buffer_started))
        reader->source->complete_from_ns = event->ts_ns;
    reader->buffer_started = FALSE;
    reader->last_event_ns = event->ts_ns;
    reader->events++;
}

/* CPU:N [LOST M EVENTS] from the kernel, or CPU:N [M EVENTS DROPPED] from trace-cmd. */
static gboolean read_loss(FtraceReader *reader, const Line *line, Text text) {
    const char *start = text_find(text, TEXT("CPU:"));
    if (!start || !(text_ends(text, TEXT(" EVENTS]")) || text_ends(text, TEXT("EVENTS DROPPED]"))))
        return FALSE;
    text = text_between(start + strlen("CPU:"), text_end(text));
    gint64 cpu = 0;
    if (!text_take_int(&text, &cpu) || cpu < 0)
        return FALSE;
    if (cpu < MAX_CPUS)
        kernel_lost_events(reader->kernel, (int)cpu);
    source_count_damage(reader->source, ISSUE_DATA_LOSS,
                        "places where the kernel lost events (raise buffer_size_kb)", reader->unit,
                        line->number);
    return TRUE;
}

static gboolean read_buffer_start(FtraceReader *reader, const Line *line, Text text) {
    if (!text_starts(text, TEXT("##### CPU ")) || !text_find(text, TEXT(" buffer started")))
        return FALSE;
    reader->buffer_started = TRUE;
    source_count_damage(reader->source, ISSUE_DATA_LOSS,
                        "CPUs whose record starts late because the kernel's buffer wrapped (raise "
                        "buffer_size_kb)",
                        reader->unit, line->number);
    return TRUE;
}

/* "# trace_clock: " and a name or the kernel's list, in which brackets mark the one in use; or
 * systrace's "# clock_type=". One that follows events is about another block of a systrace. */
static gboolean read_clock(FtraceReader *reader, Text text) {
    if (!text_take_key(&text, TEXT("#")) ||
        (!text_take_key(&text, TEXT("trace_clock:")) && !text_take_key(&text, TEXT("clock_type="))))
        return FALSE;
    if (text_find(text, TEXT("["))) {
        text_take_until(&text, '[');
        text = text_take_until(&text, ']');
    }
    if (text.size && !reader->events)
        reader->source->clock =
            text_equal_any_case(text, TEXT("boot")) || text_ends(text, TEXT("_BOOTTIME"))
                ? SOURCE_CLOCK_BOOT
                : SOURCE_CLOCK_OWN;
    return TRUE;
}

gboolean ftrace_is_heading(Text line) {
    gint64 cpus = 0;
    return text_starts(line, TEXT("# tracer: ")) || text_ends(line, TEXT("TRACE:")) ||
           text_starts(line, TEXT("capturing trace...")) ||
           text_equal(line, TEXT("PROCESS DUMP")) ||
           (text_take(&line, TEXT("cpus=")) && text_to_int(line, &cpus));
}

static gboolean is_remark(Text line) {
    return !line.size || line.at[0] == '#' || text_starts(line, TEXT("=> ")) ||
           text_starts(line, TEXT("version = ")) || text_equal(line, TEXT("done")) ||
           (text_starts(line, TEXT("CPU ")) && text_ends(line, TEXT(" is empty")));
}

static gboolean continues_event(FtraceReader *reader, const Line *line) {
    reader->free_text_room -= (gint64)line->text.size;
    return reader->free_text_room >= 0 && !line->unterminated;
}

G_GNUC_NO_INLINE static void read_other(FtraceReader *reader, const Line *line) {
    Text text = text_trim(line->text);
    if (read_loss(reader, line, text) || read_buffer_start(reader, line, text) ||
        read_clock(reader, text))
        return;
    if (ftrace_is_heading(text)) {
        reader->context = IN_PREAMBLE;
    } else if (is_remark(text)) {
        /* Events are indented, so a cut can leave blanks alone. */
        if (!text.size && line->unterminated && line->text.size && reader->events)
            report_unreadable(reader, line);
    } else if (process_list_read_header(&reader->process_list, text)) {
        reader->context = IN_PROCESS_LIST;
    } else if (reader->context == IN_PROCESS_LIST) {
        if (!process_list_read_row(&reader->process_list, reader->source, reader->last_event_ns,
                                   text))
            report_unreadable(reader, line);
    } else if (event_line_is_wreck(text) ||
               (reader->context != IN_PREAMBLE && !continues_event(reader, line))) {
        report_unreadable(reader, line);
    }
}

void ftrace_read_decoded(FtraceReader *reader, const DecodedLine *decoded, const Pile *values) {
    if (G_LIKELY(decoded->is_event))
        read_event(reader, decoded, values);
    else
        read_other(reader, &decoded->line);
}

void ftrace_read_line(FtraceReader *reader, const Line *line) {
    DecodedLine decoded; /* not zeroed, for speed */
    decoded.line = *line;
    reader->values.count = 0;
    line_decode(reader->decoder, &decoded, &reader->values);
    ftrace_read_decoded(reader, &decoded, &reader->values);
}

gboolean ftrace_require_events(const FtraceReader *reader, GError **error) {
    if (reader->events)
        return TRUE;
    if (reader->past_cpu_limit)
        return FAIL(error, ERROR_UNSUPPORTED, "its events are past the limit of %d CPUs", MAX_CPUS);
    if (reader->first_unreadable)
        return FAIL(error, ERROR_CORRUPT,
                    "no event could be read, from %s %" G_GINT64_FORMAT
                    " on; the trace clock must give seconds, and latency-format must be off",
                    reader->unit, reader->first_unreadable);
    if (reader->was_cut)
        return FAIL(error, ERROR_CUT_SHORT, "the trace ends before its first whole event");
    return FAIL(error, ERROR_EMPTY,
                "the trace has a header and no events: tracing was off, no event or atrace "
                "category was enabled, or another tracer had emptied the buffer");
}
