/* The child process that prints a trace.dat as ftrace text. */
#include <stdio.h>
#include <trace-cmd.h>

#include "base/child.h"
#include "stages/parse/ftrace/event_body.h"
#include "stages/parse/ftrace/trace_dat.h"

const gboolean built_with_libtracecmd = TRUE;

typedef struct {
    FILE *out;
    struct trace_seq body;
    GHashTable *needs_body; /* gboolean, by struct tep_event * */
} Printer;

static void print_first_line(FILE *out, const char *text) {
    fwrite(text, 1, strcspn(text, "\n"), out);
}

static gboolean needs_body(Printer *printer, const struct tep_event *event) {
    gpointer needs = NULL;
    if (!g_hash_table_lookup_extended(printer->needs_body, event, NULL, &needs)) {
        const KernelEventType *type = body_layout(text_of(event->name)).type;
        needs = GINT_TO_POINTER(type && type->fields[0].type);
        g_hash_table_insert(printer->needs_body, (gpointer)event, needs);
    }
    return needs != NULL;
}

static int print_record(struct tracecmd_input *handle, struct tep_record *record,
                        G_GNUC_UNUSED int stream, void *state) {
    Printer *printer = state;
    FILE *out = printer->out;
    struct tep_handle *tep = tracecmd_get_tep(handle);
    if (record->missed_events)
        fprintf(out, "CPU:%d [LOST EVENTS]\n", record->cpu);

    const struct tep_event *event = tep_find_event_by_record(tep, record);
    int tid = tep_data_pid(tep, record);
    print_first_line(out, tep_data_comm_from_pid(tep, tid));
    fprintf(out, "-%d [%03d] ..%c. %llu.%09llu: ", tid, record->cpu,
            kernel_context(tep_data_flags(tep, record)) == CONTEXT_INTERRUPT ? 'h' : '.',
            record->ts / NS_PER_S, record->ts % NS_PER_S);
    /* A record of no known event stays nameless, and so is counted as damage. */
    if (event)
        fprintf(out, "%s: ", event->name);
    /* Formatting is most of the work, and most events are only counted. */
    if (event && needs_body(printer, event)) {
        trace_seq_reset(&printer->body);
        tep_print_event(tep, &printer->body, record, "%s", TEP_PRINT_INFO);
        trace_seq_terminate(&printer->body);
        print_first_line(out, printer->body.buffer);
    }
    return fputc('\n', out) == EOF ? -1 : 0;
}

/* Merges the top buffer and its instances in time order. */
static gboolean print_buffers(struct tracecmd_input *top, FILE *out) {
    g_autoptr(GPtrArray) buffers = g_ptr_array_new();
    g_ptr_array_add(buffers, top);
    gboolean whole = TRUE;
    for (int i = 0; i < tracecmd_buffer_instances(top); i++) {
        struct tracecmd_input *instance = tracecmd_buffer_instance_handle(top, i);
        if (instance)
            g_ptr_array_add(buffers, instance);
        whole &= instance != NULL;
    }
    /* At a bad page the library gives up on that CPU, and says so only on standard error. */
    whole &= child_keep_complaints();
    g_autoptr(GHashTable) needs = g_hash_table_new(NULL, NULL);
    Printer printer = {out, .needs_body = needs};
    trace_seq_init(&printer.body);
    whole &= tracecmd_iterate_events_multi((struct tracecmd_input **)buffers->pdata,
                                           (int)buffers->len, print_record, &printer) >= 0;
    trace_seq_destroy(&printer.body);
    return whole && !child_has_complaints();
}

int trace_dat_child_main(void) {
    /* The libraries print complaints on standard output, which must not pass for events. */
    FILE *out = child_enter();
    if (!out)
        return 1;
    struct tracecmd_input *top =
        tracecmd_open_fd(0 /* standard input */, TRACECMD_FL_LOAD_NO_PLUGINS);
    gboolean whole = top && print_buffers(top, out);
    if (whole)
        fputs(TRACE_DAT_END_LINE "\n", out);
    return fclose(out) == 0 && whole ? 0 : 1;
}
