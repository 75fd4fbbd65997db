#include "stages/parse/samples/perf_data/unread_records.h"

#include "stages/store/model/unread.h"

enum { RECORD_EXIT = 4, FIRST_TOOL_RECORD = 64, LAST_KNOWN_TOOL_RECORD = 85 };

static const struct {
    guint32 type;
    const char *name;
} names[] = {
    {5, "throttle"},      {6, "unthrottle"},  {8, "read"},          {11, "aux"},
    {12, "itrace_start"}, {16, "namespaces"}, {17, "ksymbol"},      {18, "bpf_event"},
    {19, "cgroup"},       {20, "text_poke"},  {71, "auxtrace"},     {76, "stat"},
    {32770, "dso"},       {32771, "symbol"},  {32775, "callchain"}, {32776, "unwinding_result"},
};

void record_count_unread(Source *source, guint32 type) {
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        if (names[i].type == type) {
            source_count_unread_of(source, "record", text_of(names[i].name), 1);
            return;
        }
    }
    if (type == RECORD_EXIT || (type >= FIRST_TOOL_RECORD && type <= LAST_KNOWN_TOOL_RECORD))
        return;
    g_autofree char *number = g_strdup_printf("%u", type);
    source_count_unread_of(source, "record", text_of(number), 1);
}
