#include "base/edit_distance.h"

#include <glib.h>
#include <string.h>

enum { LONGEST_COMPARED = 64 };

int edit_distance(const char *a, const char *b) {
    int a_size = (int)strnlen(a, LONGEST_COMPARED);
    int b_size = (int)strnlen(b, LONGEST_COMPARED);
    int edits[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (int i = 0; i <= a_size; i++) {
        for (int j = 0; j <= b_size; j++) {
            if (!i || !j) {
                edits[i][j] = i + j;
                continue;
            }
            int replaced =
                edits[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            edits[i][j] = MIN(replaced, MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = MIN(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a_size][b_size];
}
