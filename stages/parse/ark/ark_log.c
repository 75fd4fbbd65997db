/* The log of ark_aot_compiler --compiler-log=all012 --log-level=info. */
#include "stages/parse/ark/dumps.h"
#include "stages/parse/ark/gate_line.h"
#include "stages/parse/damage.h"
#include "stages/parse/format.h"
#include "stages/parse/input/banner.h"

#define TAG "[compiler]"

static Text without_colours(Text text, GString *scratch) {
    if (!text.size || !memchr(text.at, '\033', text.size))
        return text;
    g_string_truncate(scratch, 0);
    while (text.size) {
        Text plain = text_take_until(&text, '\033');
        g_string_append_len(scratch, plain.at, (gssize)plain.size);
        if (!text_take(&text, TEXT("[")))
            continue;
        while (text.size && (g_ascii_isdigit(*text.at) || *text.at == ';'))
            text = text_after(text, 1);
        text = text_after(text, text.size > 0);
    }
    return (Text){scratch->str, scratch->len};
}

/* Takes the compiler's tag, and a logger's time or process before it. */
static gboolean take_tag(Text *text) {
    const char *tag = text_starts(*text, TEXT(GATE_OPENING)) ? NULL : text_find(*text, TEXT(TAG));
    if (tag)
        *text = text_between(tag + strlen(TAG), text_end(*text));
    *text = text_trim(*text);
    return tag != NULL;
}

/* Such as "[gc]": another part of the runtime is speaking. */
static gboolean take_other_tag(Text *text) {
    Text rest = *text;
    if (!text_take(&rest, TEXT("[")) || !rest.size || !g_ascii_islower(*rest.at))
        return FALSE;
    text_take_until(&rest, ']');
    *text = text_trim(rest);
    return TRUE;
}

static Probe probe(Text start) {
    if (!text_find(start, TEXT(TAG)))
        return PROBE_NO;
    g_autoptr(Input) input = input_from_memory(start.at, start.size);
    g_autoptr(GString) scratch = g_string_new(NULL);
    Line line;
    while (input_line(input, &line) && !is_code_fence(line.text)) {
        Text text = without_colours(line.text, scratch);
        if (take_tag(&text) &&
            ((text_starts(text, TEXT("aot method [")) && text_ends(text, TEXT("log:"))) ||
             (text_starts(text, TEXT(GATE_OPENING)) && text_find(text, TEXT("\"MType\""))) ||
             (text_starts(text, TEXT("B0:")) && text_find(text, TEXT(";preds=")))))
            return PROBE_LIKELY;
    }
    return PROBE_NO;
}

static gboolean parse(Input *input, Source *source, G_GNUC_UNUSED const ParseOptions *options,
                      GError **error) {
    g_autoptr(Dumps) dumps = dumps_new(source);
    g_autoptr(GString) scratch = g_string_new(NULL);
    source->clock = SOURCE_CLOCK_OWN;
    Line line;
    while (input_line(input, &line)) {
        Text text = without_colours(line.text, scratch);
        gboolean is_tagged = take_tag(&text);
        gboolean is_foreign =
            !is_tagged && take_other_tag(&text) && !text_starts(text, TEXT(GATE_OPENING));
        if ((!is_tagged && !text.size) || dumps_read_line(dumps, text, line.number) || is_foreign)
            continue;
        damage_in_line(source, UNREADABLE_LINES, line.number, line.unterminated);
    }
    return dumps_finish(dumps) ||
           FAIL(error, ERROR_EMPTY,
                "the log holds no graph: run the compiler with --compiler-log=all012 "
                "--log-level=info");
}

const Format ark_log_format = {
    .name = "ark_log",
    .description = "ArkCompiler's IR, as ark_aot_compiler --compiler-log prints it",
    .probe = probe,
    .parse = parse,
};
