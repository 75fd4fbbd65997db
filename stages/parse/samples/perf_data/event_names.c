/* Names the recorded events. simpleperf, its older versions and perf each do that their own way. */
#include "stages/parse/samples/perf_data/recording.h"

enum { TYPE_HARDWARE, TYPE_SOFTWARE, TYPE_TRACEPOINT };

static void name_attr(Attr *attr, Text name) {
    guint64 excluded = attr->flags & (ATTR_EXCLUDE_USER | ATTR_EXCLUDE_KERNEL);
    const char *modifier = excluded == ATTR_EXCLUDE_KERNEL ? ":u"
                           : excluded == ATTR_EXCLUDE_USER ? ":k"
                                                           : "";
    attr->name = g_strdup_printf("%.*s%s", (int)name.size, name.at, modifier);
}

static void name_matching(PerfFile *recording, gint64 type, guint64 config, Text name) {
    for (guint i = 0; i < recording->attrs->len; i++) {
        Attr *attr = recording_attr(recording, i);
        if (!attr->name && attr->type == type && attr->config == config)
            name_attr(attr, name);
    }
}

void recording_name_events(PerfFile *recording, Text list) {
    while (list.size) {
        Text line = text_take_until(&list, '\n');
        Text name = text_take_until(&line, ',');
        gint64 type = 0;
        gint64 config = 0;
        if (text_to_int(text_take_until(&line, ','), &type) && text_to_int(line, &config))
            name_matching(recording, type, (guint64)config, name);
    }
}

void recording_name_tracepoints(PerfFile *recording, Text formats) {
    const char *found = NULL;
    while ((found = text_find(formats, TEXT("name: ")))) {
        formats = text_between(found + strlen("name: "), text_end(formats));
        Text name = text_take_until(&formats, '\n');
        gint64 id = 0;
        if (text_take(&formats, TEXT("ID: ")) && text_take_int(&formats, &id))
            name_matching(recording, TYPE_TRACEPOINT, (guint64)id, name);
    }
}

static void name_by_number(Attr *attr) {
    static const char *const known[][10] = {
        [TYPE_HARDWARE] = {"cpu-cycles", "instructions", "cache-references", "cache-misses",
                           "branch-instructions", "branch-misses", "bus-cycles",
                           "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"},
        [TYPE_SOFTWARE] = {"cpu-clock", "task-clock", "page-faults", "context-switches",
                           "cpu-migrations", "minor-faults", "major-faults", "alignment-faults",
                           "emulation-faults", "dummy"},
    };
    g_autofree char *name =
        attr->type < G_N_ELEMENTS(known) && attr->config < G_N_ELEMENTS(known[0])
            ? g_strdup(known[attr->type][attr->config])
            : g_strdup_printf("type%u-0x%" G_GINT64_MODIFIER "x", attr->type, attr->config);
    name_attr(attr, text_of(name));
}

void recording_declare_events(PerfFile *recording) {
    for (guint i = 0; i < recording->attrs->len; i++) {
        Attr *attr = recording_attr(recording, i);
        if (!attr->name)
            name_by_number(attr);
        attr->event =
            profiling_event(recording->profile, text_of(attr->name), recording->traces_off_cpu);
    }
    recording->events_declared = TRUE;
}
