/* The streaming JSON writer. */
#include <math.h>

#include "base/json_writer.h"

typedef struct {
    JsonWriter json;
    char *text;
    size_t size;
} Capture;

static JsonWriter *capture_start(Capture *capture, JsonTarget target) {
    json_start(&capture->json, open_memstream(&capture->text, &capture->size), target);
    return &capture->json;
}

static char *capture_finish(Capture *capture) {
    json_finish(&capture->json);
    fclose(capture->json.stream);
    return g_strchomp(capture->text);
}

static void test_structure(void) {
    Capture capture;
    JsonWriter *json = capture_start(&capture, JSON_FOR_FILE);
    json_open_object(json);
    json_open_array(json_key(json, "a"));
    json_put_int(json, G_MININT64);
    json_new_line(json);
    json_put_bool(json, TRUE);
    const double reals[] = {NAN, -INFINITY, 0, -0.05, 41.2, 1e300, 0.9999999999999999};
    for (guint i = 0; i < G_N_ELEMENTS(reals); i++)
        json_put_real(json, reals[i]);
    json_close_array(json);
    json_put_string(json_key(json, "b"), NULL);
    json_close_object(json);
    g_autofree char *text = capture_finish(&capture);
    g_assert_cmpstr(text, ==,
                    "{\"a\":[-9223372036854775808,\ntrue,null,null,0,-0.05,41.2,1e+300,1],"
                    "\"b\":null}");
}

static void assert_text(JsonTarget target, Text input, const char *expected) {
    Capture capture;
    json_put_text(capture_start(&capture, target), input);
    g_autofree char *text = capture_finish(&capture);
    g_assert_cmpstr(text, ==, expected);
}

static void test_escaping(void) {
    assert_text(JSON_FOR_FILE, TEXT("<\"\\\n\0王"), "\"<\\\"\\\\\\u000a\\u0000王\"");
    assert_text(JSON_FOR_PAGE, TEXT("</script>"), "\"\\u003c/script>\"");
    assert_text(JSON_FOR_FILE, TEXT("\xff-\xed\xa0\x80-\xe7\xa8"), "\"�-���-��\"");
    g_autofree char *long_text = g_strnfill(100000, 'x');
    g_autofree char *quoted = g_strdup_printf("\"%s\"", long_text);
    assert_text(JSON_FOR_FILE, text_of(long_text), quoted);
}

static void test_fifteen_digits_round_trip(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 5000; i++) {
        g_autofree char *digits = g_strdup_printf("%.14fe%d", g_rand_double_range(random, -10, 10),
                                                  g_rand_int_range(random, -10, 20));
        double value = g_ascii_strtod(digits, NULL);
        Capture capture;
        json_put_real(capture_start(&capture, JSON_FOR_FILE), value);
        g_autofree char *text = capture_finish(&capture);
        g_assert_cmpfloat(g_ascii_strtod(text, NULL), ==, value);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/json/structure", test_structure);
    g_test_add_func("/json/escaping", test_escaping);
    g_test_add_func("/json/fifteen-digits-round-trip", test_fifteen_digits_round_trip);
    return g_test_run();
}
