/* A small synthetic capture of each family of text formats, whole and cut. */
#include "tests/unit/parsed.h"

#define SWITCH(time, from, from_tid, to, to_tid)                                                   \
    "  " from "-" from_tid " [000] d..3 " time ": sched_switch: prev_comm=" from                   \
    " prev_pid=" from_tid " prev_prio=120 prev_state=S ==> next_comm=" to " next_pid=" to_tid      \
    " next_prio=120\n"
#define STAT_INTERVAL(time)                                                                        \
    "     " time ",100,,cycles,1000,100.00,,\n     " time ",50,,instructions,1000,100.00,,\n"
#define FRAMESTATS                                                                                 \
    "---PROFILEDATA---\nFlags,IntendedVsync,FrameCompleted,\n0,1000000000,1005000000,\n"           \
    "0,1016000000,1021000000,\n"
#define MEMINFO(seconds)                                                                           \
    "Applications Memory Usage (in Kilobytes):\nUptime: " seconds "000 Realtime: " seconds "000\n" \
    "** MEMINFO in pid 42 [game] **\n  TOTAL 500 1 1\n"
#define GONE "No process found for: game\n"
#define POLL(seconds) "# poll " seconds "000000000\n"
#define SPAN "SELECT start_ts / 1000000000, end_ts / 1000000000 FROM source"
#define SILENCES "SELECT ts / 1000000000, dur / 1000000000 FROM poll_silence"

typedef struct {
    const char *name;
    const char *content;
    const char *format;
    const char *issues;
    const char *sql;
    const char *rows;
} Case;

static const Case cases[] = {
    {"ftrace",
     "# tracer: nop\n" SWITCH("1.000000", "a", "1", "b", "2")
         SWITCH("1.000005", "b", "2", "a", "1"),
     "ftrace", "", "SELECT thread, ts, dur FROM sched_view LIMIT 1", "b|1000000000|5000"},
    {"perf_script",
     "game 7 [000] 1.000000: 10 cpu-clock:\n\t 1f0 tick (libgame.so)\n\t 2f0 main (libgame.so)\n\n",
     "perf_script", "", "SELECT function FROM stack_frame ORDER BY 1", "main; tick"},
    {"simpleperf_stat",
     "Performance counter statistics:\n\n  1,234  cpu-cycles  # 1.0 GHz  (100%)\n\n"
     "Total test time: 2.000000 seconds.\n",
     "simpleperf_stat", "", "SELECT event, count, dur FROM counted_event",
     "cpu-cycles|1234|2000000000"},
    {"perf_stat/whole", STAT_INTERVAL("1.000000000") STAT_INTERVAL("2.000000000"), "perf_stat", "",
     "SELECT event, sum(count) FROM counted_event GROUP BY 1", "cycles|200; instructions|100"},
    {"perf_stat/cut_between_rows",
     STAT_INTERVAL("1.000000000") "     2.000000000,100,,cycles,1000,100.00,,\n", "perf_stat",
     "truncated", "SELECT event, sum(count) FROM counted_event GROUP BY 1",
     "cycles|100; instructions|50"},
    {"perf_stat/cut_in_a_time", STAT_INTERVAL("1.000000000") "     2.0000", "perf_stat",
     "truncated", "SELECT count(*) FROM counted_event", "2"},
    {"framestats/whole", FRAMESTATS "---PROFILEDATA---\n" FRAMESTATS "---PROFILEDATA---", "gfxinfo",
     "", "SELECT ts - intended_ts FROM frame", "5000000; 5000000"},
    {"framestats/cut_between_rows", FRAMESTATS, "gfxinfo", "truncated",
     "SELECT count(*) FROM frame", "2"},
    {"framestats/cut_in_an_earlier_poll",
     POLL("1") FRAMESTATS POLL("2") FRAMESTATS "---PROFILEDATA---\n", "gfxinfo", "truncated",
     "SELECT count(*) FROM frame", "2"},
    {"framestats/cut_in_a_header", FRAMESTATS "---PROFILEDATA---\n---PROFILEDATA---\nFlags,Int",
     "gfxinfo", "truncated", "SELECT count(*) FROM frame", "2"},
    {"meminfo/cut_in_the_summary", MEMINFO("1") " App Summary\n Native Heap: 110\n", "meminfo",
     "truncated", SPAN, "1|1"},
    {"unreal_timing_json/cut_before_children",
     "{\"name\":\"Tick\",\"start\":1.0,\"end\":1.5,\"threadId\":2,\"children\":[",
     "unreal_timing_json", "truncated", "SELECT name FROM slice_view", "Tick"},
    {"polls/answers_stop",
     POLL("1") MEMINFO("1") POLL("2") MEMINFO("2") POLL("3") GONE POLL("9") GONE, "meminfo",
     "empty", SPAN, "1|9"},
    {"polls/errors_have_no_time", MEMINFO("1") MEMINFO("3") GONE GONE GONE, "meminfo", "empty",
     SPAN, "1|9"},
    {"polls/answers_come_back",
     POLL("1") MEMINFO("1") POLL("2") GONE POLL("3") GONE POLL("4") MEMINFO("4"), "meminfo",
     "empty", SILENCES, "1|3"},
    {"polls/stopped_in_a_poll", POLL("1") MEMINFO("1") POLL("2") MEMINFO("2") POLL("3"), "meminfo",
     "", SPAN, "1|2"},
    {"dumpsys/sections",
     "DUMP OF SERVICE HIGH meminfo:\n" MEMINFO("1") "DUMP OF SERVICE wifi:\n  TOTAL 7\n", "meminfo",
     "", "SELECT what, count FROM unread", "dumpsys.wifi|1"},
    {"own_metrics", "metric;value\nload;1,5\nscore;1,250\n", "own_metrics", "",
     "SELECT value FROM own_value ORDER BY name", "1.5; 1.25"},
    {"unreal_timing",
     "ThreadId,TimerName,StartTime,EndTime,Depth\n1,Tick,1.000000000,1.002000000,0\n",
     "unreal_timing_csv", "", "SELECT name, dur FROM slice_view", "Tick|2000000"},
    {"xctrace/other_table",
     "<trace-query-result><node><schema "
     "name=\"os-log\"><col><mnemonic>time</mnemonic></col></schema>"
     "<row><event-time>1</event-time></row><row><event-time>2</event-time></row></node></"
     "trace-query-result>",
     "xctrace", "empty", "SELECT what, count FROM unread", "table.os-log|2"},
};

static void test_case(gconstpointer data) {
    const Case *test = data;
    g_autoptr(Parsed) parsed = parsed_from(text_of(test->content), NULL);
    assert_rows(parsed, "SELECT format FROM source_file", test->format);
    assert_issues(parsed, test->issues);
    assert_rows(parsed, test->sql, test->rows);
}

static void test_decimal_mark(void) {
    static const struct {
        const char *text;
        DecimalMark mark;
        double value; /* 0: refused */
    } numbers[] = {
        {"1,234", DECIMAL_UNKNOWN, 0},        {"1,234", DECIMAL_POINT, 1234},
        {"1,234", DECIMAL_COMMA, 1.234},      {"1.234", DECIMAL_COMMA, 1234},
        {"1,234", DECIMAL_EITHER, 1.234},     {"1.234", DECIMAL_EITHER, 1.234},
        {"1,234", DECIMAL_NEITHER, 1234},     {"1.234", DECIMAL_NEITHER, 1234},
        {"1,5", DECIMAL_POINT, 1.5},          {"0,125", DECIMAL_UNKNOWN, 0.125},
        {"1.234,5", DECIMAL_UNKNOWN, 1234.5}, {"1 234", DECIMAL_UNKNOWN, 1234},
        {"1,2,3", DECIMAL_EITHER, 0},
    };
    for (guint i = 0; i < G_N_ELEMENTS(numbers); i++) {
        double value = 0;
        gboolean read = written_number_read(text_of(numbers[i].text), numbers[i].mark, &value);
        g_assert_cmpfloat(read ? value : 0, ==, numbers[i].value);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/parse/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_case);
    }
    g_test_add_func("/parse/decimal_mark", test_decimal_mark);
    return g_test_run();
}
