#include "stages/parse/symbols/symbolize.h"

#include "stages/parse/samples/profiling.h"

static NameId name_without_symbol(const Profile *profile, const StackFrame *frame) {
    Names *names = profile->source->store->names;
    if (!frame->mapping)
        return name_by_library(names, TEXT(""));
    Text path =
        text_of(names_text(names, code_mappings_at(profile->mappings, frame->mapping)->path));
    return profile->has_no_symbols ? name_by_library(names, path)
                                   : name_by_offset(names, path, frame->relative_address);
}

void symbolize_source(Source *source) {
    const Profile *profile = source->profile;
    for (guint i = 0; profile && i < profile->frames->len; i++) {
        StackFrame *frame = profile->frames->pdata[i];
        if (!frame->function)
            frame->function = name_without_symbol(profile, frame);
    }
}
