#include "stages/parse/samples/profiling.h"

Profile *profiling_start(Source *source) {
    source->clock = SOURCE_CLOCK_OWN;
    return source_profile(source);
}

gboolean profiling_finish(Profile *profile, guint64 lost, GError **error) {
    gint64 count = profile_sample_count(profile);
    if (!count)
        return FAIL(error, ERROR_EMPTY,
                    "the recording holds no samples: the program may not have run while it was "
                    "made, or the event never occurred");
    if (lost)
        source_add_issue(profile->source, ISSUE_DATA_LOSS,
                         "the recorder lost %" G_GUINT64_FORMAT
                         " samples and kept %" G_GINT64_FORMAT
                         ": lower its frequency, or enlarge its buffer with -m",
                         lost, count);
    return TRUE;
}

int profiling_event(Profile *profile, Text name, gboolean traces_off_cpu) {
    int event = profile_event(profile, name);
    if (event < 0)
        source_count_damage(profile->source, ISSUE_UNSUPPORTED,
                            "records past the limit of 1024 kinds of event, left out", "sample",
                            profile_sample_count(profile) + 1);
    else if (traces_off_cpu && text_starts(name, TEXT("sched:sched_switch")))
        profile_event_at(profile, event)->off_cpu = TRUE;
    return event;
}

void profiling_note(Source *source, Text key, Text value) {
    static const char *const shown[][2] = {
        {"product_props", "device"}, {"android_version", "android"}, {"app_package_name", "app"},
        {"os release", "kernel"},    {"cmdline", "recorded with"},   {"arch", "arch"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(shown); i++)
        if (text_equal_any_case(key, text_of(shown[i][0])))
            source_set_info(source, shown[i][1], value);
}

CodeKind library_kind(Text library) {
    if (text_starts(library, TEXT("[kernel.")) || text_ends(library, TEXT(".ko")) ||
        text_find(library, TEXT("/vmlinux")))
        return CODE_KERNEL;
    if (text_starts(library, TEXT("[JIT")) || text_ends(library, TEXT(".map")))
        return CODE_JIT;
    if (text_ends(library, TEXT("dex")) && !text_ends(library, TEXT(".odex")))
        return CODE_INTERPRETED;
    if (text_ends(library, TEXT(".jar")))
        return CODE_INTERPRETED;
    return CODE_NATIVE;
}

CodeMappingId profiling_file_mapping(Profile *profile, NameId path, CodeKind kind) {
    static const AddressKind addresses[] = {[CODE_NATIVE] = ADDRESS_VIRTUAL,
                                            [CODE_KERNEL] = ADDRESS_RUNTIME,
                                            [CODE_JIT] = ADDRESS_RUNTIME,
                                            [CODE_INTERPRETED] = ADDRESS_FILE_OFFSET};
    const char *text = names_text(profile->source->store->names, path);
    gboolean is_module = g_str_has_suffix(text, ".ko");
    return code_mappings_intern(
        profile->mappings,
        (CodeMapping){path, NAME_NONE, is_module ? ADDRESS_VIRTUAL : addresses[kind]});
}

NameId name_by_offset(Names *names, Text library, guint64 offset) {
    Text base = text_take_last(&library, '/');
    g_autofree char *name =
        g_strdup_printf("%.*s[+%" G_GINT64_MODIFIER "x]", (int)base.size, base.at, offset);
    return names_intern(names, text_of(name));
}

NameId name_by_library(Names *names, Text library) {
    Text base = library.size ? text_take_last(&library, '/') : TEXT("[unknown]");
    if (text_starts(base, TEXT("[")))
        return names_intern(names, base);
    g_autofree char *name = g_strdup_printf("[%.*s]", (int)base.size, base.at);
    return names_intern(names, text_of(name));
}

gboolean is_name_by_offset(Text symbol, Text library, guint64 offset) {
    guint64 stated = 0;
    return library.size && text_ends(symbol, TEXT("]")) &&
           text_take(&symbol, text_take_last(&library, '/')) && text_take(&symbol, TEXT("[+")) &&
           text_take_hex(&symbol, &stated) && stated == offset && symbol.size == 1;
}
