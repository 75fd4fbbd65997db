#include "stages/parse/ftrace/event_body.h"
#include "stages/parse/input/protobuf.h"
#include "stages/parse/perfetto/ftrace_ids.h"

static gboolean perfetto_numbers(const char *name) {
    for (guint id = 0; id < FTRACE_ID_LIMIT; id++)
        if (g_strcmp0(ftrace_id_name(id), name) == 0)
            return TRUE;
    return FALSE;
}

static void check_row(const KernelEventType *type) {

    g_assert_true(kernel_event_type(text_of(type->name)) == type);
    g_assert_nonnull(type->handle);
    g_assert_cmpint(type->fields[KERNEL_MAX_FIELDS].type, ==, 0);
    guint32 numbers = 0;
    for (const KernelField *field = type->fields; field->type; field++) {
        g_assert_true(text_ends(field->key, TEXT("=")));
        g_assert_cmpuint(field->number, <, PROTO_FLAT_FIELDS);
        g_assert_false(field->number && numbers & 1U << field->number);
        numbers |= 1U << field->number;
        /* A misspelt name, or a needed field with no number, would never be read from Perfetto. */
        if (!field->optional)
            g_assert_cmpint(field->number != 0, ==, perfetto_numbers(type->name));
    }
}

static void test_rows(void) {
    int rows = 0;
    for (const KernelEventType *const *part = kernel_event_table; *part; part++)
        for (const KernelEventType *type = *part; type->name; type++, rows++)
            check_row(type);
    g_assert_cmpint(rows, >, 30);
    g_assert_null(kernel_event_type(TEXT("cpu_freq")));
}

/* The values with a bar after each, or NULL when the body is refused. */
static char *split(const char *name, const char *body, gboolean may_be_cut) {
    BodyLayout layout = body_layout(text_of(name));
    KernelValue fields[KERNEL_MAX_FIELDS] = {};
    KernelEvent event = {.may_be_cut = may_be_cut, .values = fields};
    if (!layout.split(layout.type, text_of(body), &event))
        return NULL;
    GString *values = g_string_new(NULL);
    for (int i = 0; layout.type->fields[i].type; i++) {
        const KernelValue *value = &event.values[i];
        if (value->text.size)
            g_string_append_printf(values, "%.*s|", (int)value->text.size, value->text.at);
        else
            g_string_append_printf(values, "%" G_GINT64_FORMAT "|", value->number);
    }
    return g_string_free(values, FALSE);
}

static void test_text_bodies(void) {
    static const struct {
        const char *name;
        const char *body;
        const char *values;
        gboolean may_be_cut;
    } cases[] = {
        {"task_newtask", "pid=7 comm=a b=c pid=9 clone_flags=3d0f00 oom_score_adj=0",
         "7|a b=c pid=9|4001536|"},
        {"task_newtask", "pid=7 comm= clone_flags=0x11 oom_score_adj=0", "7|0|17|"},
        {"task_newtask", "pid=7 comm=a", NULL},
        {"task_rename", "oldcomm=a newcomm=Worker 2 oom_score_adj=-1", "0|a|Worker 2|-1|"},
        {"task_rename", "pid=7 oldcomm=a newcomm=Work", NULL, TRUE},
        {"sched_process_free", "comm=x pid=y pid=71 prio=120", "x pid=y|71|120|"},
        {"sched_process_free", "comm=x pid=7", NULL, TRUE},
        {"sched_blocked_reason", "pid=4 iowait=1 caller=msleep+0x18/0x24", "4|1|msleep+0x18/0x24|"},
        {"sched_blocked_reason", "pid=4 caller=0xc01 io_wait=1", "4|1|0xc01 io_wait=1|"},
        {"cpu_frequency_limits", "min_freq=1 max_freq=2 cpu_id=3", "1|2|3|"},
        {"gpu_frequency", "gpu_freq=305000Khz gpu_id=1", "305000|1|"},
        {"thermal_temperature", "thermal_zone=big 0 id=2 temp_prev=5 temp=-6", "big 0|2|5|-6|"},
        {"suspend_resume", "action=machine_suspend val=3 start=1", "machine_suspend|3|1|"},
        {"sched_switch", "a:1:5 [120] D|K ==> b:6 [98]", "a:1|5|D|K|b|6|98|"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *values = split(cases[i].name, cases[i].body, cases[i].may_be_cut);
        g_assert_cmpstr(values, ==, cases[i].values);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/event_table/rows", test_rows);
    g_test_add_func("/event_table/text_bodies", test_text_bodies);
    return g_test_run();
}
