#include "stages/store/model/spool.h"

typedef struct {
    gint64 ts_ns;
    gint64 serial;
} Record;

enum { RECORDS = 20 * SPOOL_CHUNK_RECORDS + 7 };

/* `jitter` is how far out of order a record can be. Few distinct times make many ties. */
static void check_sort(gconstpointer jitter) {
    g_autoptr(Scratch) scratch = scratch_new(g_get_tmp_dir());
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(Spool) spool = {0};
    spool_init(&spool, scratch, sizeof(Record));
    for (gint64 serial = 0; serial < RECORDS; serial++) {
        gint64 ts_ns = (serial + g_rand_int_range(random, 0, GPOINTER_TO_INT(jitter))) / 16;
        ((Record *)spool_append(&spool, ts_ns))->serial = serial;
    }
    spool_sort(&spool);

    Record last = {-1, -1};
    gint64 serial_sum = 0;
    g_auto(SpoolCursor) cursor = spool_cursor(&spool);
    for (const Record *record; (record = spool_next(&cursor)); last = *record) {
        g_assert_cmpint(record->ts_ns, >=, last.ts_ns);
        g_assert_true(record->ts_ns > last.ts_ns || record->serial > last.serial);
        serial_sum += record->serial;
    }
    g_assert_cmpint(serial_sum, ==, (gint64)RECORDS * (RECORDS - 1) / 2);
    g_assert_true(scratch_check(scratch, NULL));
}

static void fill(Spool *spool, Scratch *scratch, GRand *random, int jitter) {
    spool_init(spool, scratch, sizeof(Record));
    for (gint64 serial = 0; serial < RECORDS; serial++) {
        gint64 ts_ns = (serial + g_rand_int_range(random, 0, jitter)) / 3 * 2;
        ((Record *)spool_append(spool, ts_ns))->serial = serial;
    }
}

static gboolean lies_in(const GArray *intervals, gint64 ts_ns) {
    for (guint i = 0; i < intervals->len; i++)
        if (interval_exists(
                interval_overlap(g_array_index(intervals, Interval, i), (Interval){ts_ns, ts_ns})))
            return TRUE;
    return FALSE;
}

static void within_equals_a_filter(gconstpointer jitter) {
    g_autoptr(Scratch) scratch = scratch_new(g_get_tmp_dir());
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_auto(Spool) spool = {0};
    fill(&spool, scratch, random, GPOINTER_TO_INT(jitter));
    for (guint round = 0; round < 60; round++) {
        g_autoptr(GArray) intervals = g_array_new(FALSE, FALSE, sizeof(Interval));
        while (intervals->len < round % 6) {
            gint64 start_ns = g_rand_int_range(random, -100, RECORDS);
            Interval interval = {start_ns, start_ns + g_rand_int_range(random, 0, 1 << round % 13)};
            g_array_append_val(intervals, interval);
        }
        intervals_normalise(intervals);
        g_auto(SpoolCursor) all = spool_cursor(&spool);
        g_auto(SpoolCursor) within = spool_cursor_within(&spool, intervals);
        gint64 count = 0;
        for (const Record *record; (record = spool_next(&all));) {
            if (!lies_in(intervals, record->ts_ns))
                continue;
            g_assert_cmpmem(record, sizeof *record, spool_next(&within), sizeof *record);
            count++;
        }
        g_assert_cmpint(spool_count_within(&spool, intervals), ==, count);
        g_assert_null(spool_next(&within));
        g_assert_null(spool_next(&within));
    }
}

/* Records 3k to 3k + 2 have the time 2k, so ties cross the ends of chunks. */
static void seek_finds_the_record_before(void) {
    g_autoptr(Scratch) scratch = scratch_new(g_get_tmp_dir());
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_auto(Spool) spool = {0};
    fill(&spool, scratch, random, 1);
    g_auto(SpoolCursor) cursor = spool_cursor(&spool);
    for (gint64 i = -2; i < RECORDS; i++) {
        gint64 ts_ns = i % 5 ? i : g_rand_int_range(random, 0, RECORDS);
        spool_seek(&cursor, ts_ns);
        gint64 serial = CLAMP((ts_ns + 1) / 2 * 3 - 1, 0, RECORDS - 1);
        g_assert_cmpint(((const Record *)spool_next(&cursor))->serial, ==, serial);
        const Record *next = spool_next(&cursor);
        g_assert_cmpint(next ? next->serial : RECORDS, ==, serial + 1);
    }
}

static void replace_reaches_spilled_records(void) {
    g_autoptr(Scratch) scratch = scratch_new(g_get_tmp_dir());
    g_auto(Spool) spool = {0};
    spool_init(&spool, scratch, sizeof(Record));
    for (gint64 i = 0; i < RECORDS; i++)
        ((Record *)spool_append(&spool, i))->serial = 0;
    spool_replace(&spool, 3, &(Record){3, 1});
    spool_replace(&spool, RECORDS - 1, &(Record){RECORDS - 1, 1});
    g_auto(SpoolCursor) cursor = spool_cursor(&spool);
    for (const Record *record; (record = spool_next(&cursor));)
        g_assert_cmpint(record->serial, ==, record->ts_ns == 3 || record->ts_ns == RECORDS - 1);
}

/* The file's end is where the next bytes go. */
static void sorting_uses_the_same_space(void) {
    g_autoptr(Scratch) scratch = scratch_new(g_get_tmp_dir());
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_auto(Spool) spool = {0};
    fill(&spool, scratch, random, 3000);
    gint64 end = scratch_append(scratch, "", 0);
    g_assert_false(spool.ordered);
    spool_sort(&spool);
    g_assert_cmpint(scratch_append(scratch, "", 0), ==, end);
}

static void failed_spill_is_reported(void) {
    g_autoptr(Scratch) scratch = scratch_new("/dev/null/no-folder");
    g_auto(Spool) spool = {0};
    spool_init(&spool, scratch, sizeof(gint64));
    for (gint64 i = 0; i < RECORDS; i++)
        spool_append(&spool, i);
    g_autoptr(GError) error = NULL;
    g_assert_false(scratch_check(scratch, &error));
    g_assert_true(g_str_has_prefix(error->message, "cannot use a temporary file in /dev/null"));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/spool/sort/ordered", GINT_TO_POINTER(1), check_sort);
    g_test_add_data_func("/spool/sort/nearly", GINT_TO_POINTER(3000), check_sort);
    g_test_add_data_func("/spool/sort/shuffled", GINT_TO_POINTER(100000), check_sort);
    g_test_add_data_func("/spool/within/ordered", GINT_TO_POINTER(1), within_equals_a_filter);
    g_test_add_data_func("/spool/within/unordered", GINT_TO_POINTER(3000), within_equals_a_filter);
    g_test_add_func("/spool/sort/space", sorting_uses_the_same_space);
    g_test_add_func("/spool/seek", seek_finds_the_record_before);
    g_test_add_func("/spool/replace", replace_reaches_spilled_records);
    g_test_add_func("/spool/failure", failed_spill_is_reported);
    return g_test_run();
}
