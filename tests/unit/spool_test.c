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
    g_test_add_func("/spool/replace", replace_reaches_spilled_records);
    g_test_add_func("/spool/failure", failed_spill_is_reported);
    return g_test_run();
}
