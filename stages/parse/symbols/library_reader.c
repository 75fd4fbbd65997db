#include "stages/parse/symbols/library_reader.h"

#include "base/error.h"
#include "base/program.h"
#include "stages/parse/input/child_output.h"
#include "stages/parse/symbols/demangle.h"

enum { MAX_READING_MS = 300 * 1000 };

void library_answer_free(LibraryAnswer *answer) {
    g_ptr_array_unref(answer->functions);
    g_free(answer);
}

/* Compilers number the copies and parts that they make of a function anew in each build. */
static Text without_clone_suffix(Text symbol) {
    static const char *const suffixes[] = {".cold",  ".constprop.", ".isra.",      ".llvm.",
                                           ".part.", ".lto_priv.",  ".localalias", ".__uniq."};
    for (guint i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        const char *found = text_find(symbol, text_of(suffixes[i]));
        if (found && found != symbol.at)
            symbol = text_between(symbol.at, found);
    }
    return symbol;
}

static GArray *read_functions(Text line, Names *names) {
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(NameId));
    for (text_take(&line, TEXT("\t")); line.size;) {
        g_autofree char *symbol = text_to_utf8(without_clone_suffix(text_take_until(&line, '\t')));
        NameId name = symbol_demangle(names, symbol);
        g_array_append_val(functions, name);
    }
    return functions;
}

static gboolean read_answer(Input *output, guint count, Names *names, LibraryAnswer *answer,
                            GError **error) {
    for (Line line; input_line(output, &line);) {
        gint64 detail = 0;
        if (text_take(&line.text, TEXT("!")))
            return FAIL(error, ERROR_CORRUPT, "%.*s", (int)line.text.size, line.text.at);
        if (!text_take(&line.text, TEXT("="))) {
            g_ptr_array_add(answer->functions, read_functions(line.text, names));
        } else if (answer->functions->len == count && text_take_int(&line.text, &detail)) {
            answer->detail = (SymbolDetail)detail;
            return TRUE;
        }
    }
    return FAIL(error, ERROR_CORRUPT, "its reader stopped: %s",
                input_failure(output) ? input_failure(output)->message
                                      : "the file is damaged, or too big for the memory");
}

LibraryAnswer *library_read(const LibraryFile *file, const GArray *addresses, Names *names,
                            GError **error) {
    g_autoptr(Scratch) question = scratch_new(g_get_tmp_dir());
    scratch_append(question, addresses->data, addresses->len * sizeof(guint64));
    if (!scratch_check(question, error))
        return NULL;
    g_autofree char *member = g_strdup_printf("%d", file->member);
    const char *arguments[] = {program_self(), LIBRARY_CHILD_ARGUMENT, file->path,
                               member,         file->build_id,         NULL};
    gint64 usual_bytes = (gint64)addresses->len << 10;
    g_autoptr(Input) output =
        child_output_open(&(ChildJob){arguments, question, usual_bytes, MAX_READING_MS}, error);
    g_autoptr(LibraryAnswer) answer = g_new0(LibraryAnswer, 1);
    answer->functions = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    return output && read_answer(output, addresses->len, names, answer, error)
               ? g_steal_pointer(&answer)
               : NULL;
}
