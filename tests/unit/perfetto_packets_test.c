/* Splitting a trace, and handing its packets over with their sequence's state. */
#include "stages/parse/perfetto/packets.h"
#include "stages/store/model/intake.h"
#include "tests/unit/parsed.h"

/* Tags and lengths are written out: a tag is the varint of field << 3 | wire type. */
#define SEQUENCE(id) "\x50" id
#define CLEARED "\x68\x01"
#define NEEDS_STATE "\x68\x02"
#define AFTER_LOSS "\xd0\x02\x01"
#define INTERN(iid, letter) "\x62\x07\x12\x05\x08" iid "\x12\x01" letter /* an event name */
#define DEFAULTS(letter) "\xda\x03\x03\x5a\x01" letter
#define EVENT(iid) "\x5a\x02\x08" iid
#define ANDROID_LOG "\x0a\x05\xba\x02\x02\x08\x01"
#define CONFIG "\x0a\x03\x8a\x02\x00"
#define POLL(ts)                                                                                   \
    "\x0a\x0a\x40" ts "\x3a\x06\x58\x07\x12\x02\x08\x01" /* 7 kHz, and a vmstat value */

enum { TRACK_EVENT = 11, EVENT_NAMES = 2 };

/* Notes each event's name and default, and each loss. */
static gboolean read_event(PerfettoReader *reader, Text message) {
    Text name = TEXT("?");
    perfetto_interned_string(reader->sequence, EVENT_NAMES, (guint8)message.at[1], &name);
    Text defaults = perfetto_default(reader->sequence, TRACK_EVENT);
    g_string_append_printf(perfetto_state(reader, TRACK_EVENT), "%.*s%.*s ", (int)name.size,
                           name.at, (int)defaults.size, defaults.at);
    return TRUE;
}

static void note_loss(PerfettoReader *reader) {
    g_string_append(perfetto_state(reader, TRACK_EVENT), "lost ");
}

static gpointer open_notes(G_GNUC_UNUSED PerfettoReader *reader) {
    return g_string_new(NULL);
}

static void assert_notes(const char *const *packets, const char *expected) {
    static const PacketHandler handler = {.field = TRACK_EVENT,
                                          .interned = INTERNED_BIT(EVENT_NAMES),
                                          .read = read_event,
                                          .open = open_notes,
                                          .lose = note_loss};
    static const PacketHandler *const handlers[] = {&handler, NULL};
    g_autoptr(Store) store = store_new(g_get_tmp_dir(), NULL);
    g_autofree PerfettoReader *reader = g_new0(PerfettoReader, 1);
    reader->source = store_add_source(store, "perfetto");
    perfetto_open_packets(reader, handlers);
    for (; *packets; packets++)
        perfetto_packet(reader, text_of(*packets));
    perfetto_close_packets(reader);
    g_autoptr(GString) notes = perfetto_state(reader, TRACK_EVENT);
    g_assert_cmpstr(notes->str, ==, expected);
}
#define PACKETS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void test_interning(void) {
    assert_notes(PACKETS(SEQUENCE("\x01") EVENT("\x01") INTERN("\x01", "x"),
                         SEQUENCE("\x02") INTERN("\x01", "y"), SEQUENCE("\x02") EVENT("\x01"),
                         SEQUENCE("\x01") EVENT("\x01"), SEQUENCE("\x01") EVENT("\x02")),
                 "x y x ? ");
}

static void test_clearing(void) {
    assert_notes(PACKETS(CLEARED INTERN("\x01", "x") DEFAULTS("P"), NEEDS_STATE EVENT("\x01"),
                         CLEARED EVENT("\x01"),
                         INTERN("\x01", "y") DEFAULTS("Q") CLEARED EVENT("\x01")),
                 "xP ? yQ ");
}

static void test_loss(void) {
    assert_notes(PACKETS(NEEDS_STATE EVENT("\x01"), CLEARED INTERN("\x01", "x") EVENT("\x01"),
                         AFTER_LOSS NEEDS_STATE EVENT("\x01"), EVENT("\x01"),
                         CLEARED NEEDS_STATE INTERN("\x01", "y") EVENT("\x01")),
                 "x lost ? y ");
}

static void test_loss_on_another_sequence(void) {
    assert_notes(PACKETS(INTERN("\x01", "x") EVENT("\x01"), SEQUENCE("\x02"),
                         SEQUENCE("\x02") AFTER_LOSS, EVENT("\x01")),
                 "x x ");
}

static void test_unread(void) {
    g_autoptr(Parsed) parsed = parsed_from(
        TEXT(CONFIG ANDROID_LOG POLL("\x01") ANDROID_LOG POLL("\x02") "\x0a\x03\xc2\x3e\x00"),
        NULL);
    assert_issues(parsed, "");
    assert_rows(parsed, "SELECT ts, value FROM counter_view", "1|7; 2|7");
    assert_unread(parsed, "android_log|2; packet_field_1000|1; sys_stats.vmstat|2");
}

#define GOOD POLL("\x01") POLL("\x02") POLL("\x03") POLL("\x04")

static void test_damage(void) {
    const struct {
        Text trace;
        const char *issues;
    } cases[] = {
        {TEXT(GOOD "\x0a\x7f\x40\x05"), "truncated"},
        /* A length that reaches past the end of the file, and one that ends with a later packet. */
        {TEXT(GOOD "\x0a\x7f\xba\x02\x02\x08\x01" GOOD), "corrupt"},
        {TEXT(GOOD "\x0a\x0c\xba\x02\x02\x08\x01" ANDROID_LOG GOOD), "corrupt"},
        /* Zeros in a payload that nothing reads, and a payload that became a number. */
        {TEXT(GOOD "\x0a\x05\xba\x02\x02\x00\x00" GOOD), "corrupt"},
        {TEXT(GOOD "\x0a\x02\x38\x01" GOOD), "corrupt"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Parsed) parsed = parsed_from(cases[i].trace, NULL);
        assert_issues(parsed, cases[i].issues);
    }
}

static void test_setup_errors(void) {
    g_autoptr(Parsed) parsed = parsed_from(
        TEXT(GOOD "\x0a\x14\x92\x02\x11\x2a\x03no\n\x3a\x02s1\x3a\x02s2\x32\x02u1"), NULL);
    assert_rows(parsed, "SELECT kind, message FROM issue",
                "data_loss|atrace failed, so slices may be missing: no; "
                "data_loss|the recorder could not turn on these kernel events: s1, s2");
    assert_rows(parsed, "SELECT value FROM source_info", "u1");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/perfetto/interning", test_interning);
    g_test_add_func("/perfetto/clearing", test_clearing);
    g_test_add_func("/perfetto/loss", test_loss);
    g_test_add_func("/perfetto/loss_on_another_sequence", test_loss_on_another_sequence);
    g_test_add_func("/perfetto/unread", test_unread);
    g_test_add_func("/perfetto/damage", test_damage);
    g_test_add_func("/perfetto/setup_errors", test_setup_errors);
    return g_test_run();
}
