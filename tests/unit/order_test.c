/* Histories order their builds naturally, and the first release used glibc's order for that. */
#include <string.h>

#include "base/order.h"

static void test_natural_order_is_glibcs(void) {
    static const char letters[] = "-019a\xe9";
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup(""));
    for (guint i = 0; strlen(words->pdata[i]) < 4; i++)
        for (const char *letter = letters; *letter; letter++)
            g_ptr_array_add(words, g_strdup_printf("%s%c", (char *)words->pdata[i], *letter));
    for (guint i = 0; i < words->len; i++) {
        for (guint j = 0; j < words->len; j++) {
            const char *first = words->pdata[i];
            const char *second = words->pdata[j];
            int found = order_naturally(first, second);
            int expected = strverscmp(first, second);
            if (ORDER(found, 0) != ORDER(expected, 0))
                g_error("'%s' and '%s' give %d, not %d", first, second, found, expected);
        }
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/order/natural", test_natural_order_is_glibcs);
    return g_test_run();
}
