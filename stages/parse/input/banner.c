#include "stages/parse/input/banner.h"

#include "stages/parse/input/input.h"

BelowBanner banner_pass(Text start, Text opening) {
    g_autoptr(Input) input = input_from_memory(start.at, start.size);
    Line line;
    for (int above = 0; above <= MAX_BANNER_LINES && input_line(input, &line);) {
        Text text = text_trim(line.text);
        if (is_code_fence(text))
            break;
        if (text_starts(text, opening))
            return (BelowBanner){text_between(text.at, text_end(start)), line.number - 1};
        above += text.size > 0;
    }
    return (BelowBanner){TEXT("")};
}
