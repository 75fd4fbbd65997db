#include "stages/analyze/stacks/unnamed.h"

/* A file can be mapped in several parts. Gives each mapping the place of its file in `shares`. */
static guint *list_files(const Profile *profile, GArray *shares) {
    const Names *names = profile->source->store->names;
    guint *places = g_new0(guint, code_mappings_count(profile->mappings) + 1);
    g_autoptr(Names) files = names_new();
    for (CodeMappingId id = 1; id <= code_mappings_count(profile->mappings); id++) {
        const CodeMapping *mapping = code_mappings_at(profile->mappings, id);
        UnnamedShare share = {mapping->path ? names_text(names, mapping->path) : "",
                              names_text(names, mapping->build_id)};
        g_autofree char *key = g_strdup_printf("%u %u", mapping->path, mapping->build_id);
        places[id] = names_intern(files, text_of(key)) - 1;
        if (places[id] == shares->len)
            g_array_append_val(shares, share);
    }
    return places;
}

GArray *unnamed_shares(const Profile *profile, const double *by_stack, double whole) {
    GArray *shares = g_array_new(FALSE, FALSE, sizeof(UnnamedShare));
    g_autofree guint *places = list_files(profile, shares);
    if (!shares->len)
        return shares;
    g_autofree StackId *counted_for = g_new0(StackId, shares->len + 1);
    /* For each stack, the innermost at or above it that ends in a frame with no name. */
    g_autofree StackId *nearest = g_new0(StackId, profile_stack_count(profile));
    for (StackId id = STACK_EMPTY + 1; id < profile_stack_count(profile); id++) {
        nearest[id] =
            profile_leaf(profile, id)->lacks_symbol ? id : nearest[profile_caller(profile, id)];
        double percent = 100 * by_stack[id] / whole;
        for (StackId at = nearest[id]; at && percent > 0;
             at = nearest[profile_caller(profile, at)]) {
            guint place = places[profile_leaf(profile, at)->mapping];
            UnnamedShare *share = &g_array_index(shares, UnnamedShare, place);
            share->self += at == id ? percent : 0;
            share->total += counted_for[place] == id ? 0 : percent;
            counted_for[place] = id;
        }
    }
    for (guint i = shares->len; i-- > 0;)
        if (g_array_index(shares, UnnamedShare, i).total <= 0)
            g_array_remove_index_fast(shares, i);
    return shares;
}
