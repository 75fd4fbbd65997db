#include "stages/parse/stat/numbers.h"

#include <math.h>

gboolean number_read(Text text, NumberKind kind, double *value) {
    Text rest = text;
    return written_number_take(&rest).size && !rest.size &&
           written_number_read(text, kind == NUMBER_COUNT ? DECIMAL_NEITHER : DECIMAL_EITHER,
                               value);
}

gboolean number_read_seconds(Text text, gint64 *ns) {
    double seconds = 0;
    if (!number_read(text, NUMBER_DECIMAL, &seconds) || seconds * NS_PER_S > MAX_STAT_TIME_NS)
        return FALSE;
    *ns = llround(seconds * NS_PER_S);
    return TRUE;
}

gboolean number_take_last_share(Text *text, double *share) {
    Text rest = text_trim(*text);
    gboolean round = text_ends(rest, TEXT("%)"));
    if (!round && !text_ends(rest, TEXT("%]")))
        return FALSE;
    const char *opening = text_find_last(rest, round ? '(' : '[');
    double percent = 0;
    if (!opening || !number_read(text_trim(text_between(opening + 1, text_end(rest) - 2)),
                                 NUMBER_DECIMAL, &percent))
        return FALSE;
    *share = MIN(percent / 100, 1);
    *text = text_trim(text_between(rest.at, opening));
    return TRUE;
}
