#include "stages/parse/symbols/symbolize.h"

#include "stages/parse/samples/profiling.h"
#include "stages/parse/symbols/library_names.h"
#include "stages/store/model/stack_inlining.h"

static NameId name_without_symbol(const Profile *profile, const StackFrame *frame) {
    Names *names = profile->source->store->names;
    if (!frame->mapping)
        return name_by_library(names, TEXT(""));
    Text path =
        text_of(names_text(names, code_mappings_at(profile->mappings, frame->mapping)->path));
    return profile->has_no_symbols ? name_by_library(names, path)
                                   : name_by_offset(names, path, frame->relative_address);
}

static guint count_named(const Profile *profile) {
    guint count = 0;
    for (guint i = 0; i < profile->frames->len; i++)
        count += ((const StackFrame *)profile->frames->pdata[i])->function != NAME_NONE;
    return count;
}

void symbolize_source(Source *source, LibraryIndex *libraries) {
    Profile *profile = source->profile;
    if (!profile)
        return;
    guint named = count_named(profile);
    g_autoptr(GPtrArray) inlined =
        library_names_apply(source, libraries, profile->mappings, profile->frames);
    profile_add_inlined(profile, inlined);
    profile->has_library_names = count_named(profile) > named;
    for (guint i = 0; i < profile->frames->len; i++) {
        StackFrame *frame = profile->frames->pdata[i];
        frame->lacks_symbol = !frame->function && frame->mapping;
        if (!frame->function)
            frame->function = name_without_symbol(profile, frame);
    }
    if (profile->no_symbols_advice && !profile->has_library_names)
        source_add_issue(source, ISSUE_UNSUPPORTED,
                         "the file holds no symbols, so functions go by their library's name: %s",
                         profile->no_symbols_advice);
}
