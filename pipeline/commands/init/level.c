#include "pipeline/commands/init/level.h"

#include <string.h>

#include "stages/judge/build_order.h"

#define BUILD_WORD "(?:b|build|v|ver|version|cl|rev|n|night|nightly|ci|rc|#)"
#define REPEAT_WORD "(?:r|rep|repeat|run|iter|iteration|try|trial|take|attempt|pass)"

static const char *const patterns[] = {
    [LOOK_BUILD] = "^(" BUILD_WORD "[-_ .]?\\d|\\d{3}|\\d+\\.\\d)[\\d.:_ tz-]*([-_+][\\w.]+)?$",
    [LOOK_NUMBERED] = "\\d{3}(?![\\dp])",
    [LOOK_REPEAT] = "^(" REPEAT_WORD "[-_ ]?\\d{1,3}|\\d{1,2})$",
    [LOOK_DEVICE] = "pixel|galaxy|nexus|iphone|ipad|oneplus|xiaomi|redmi|huawei|honor|oppo|vivo|"
                    "phone|tablet|device|emulator|^sm-?[a-z]?\\d{3}|^s\\d\\d",
    [LOOK_BRANCH] = "^(main|master|trunk|dev|develop|release.*|stable)$",
};

static Level *level_new(void) {
    Level *level = g_new(Level, 1);
    *level = (Level){g_ptr_array_new_with_free_func(g_free), g_strdup("")};
    return level;
}

static void level_free(gpointer data) {
    Level *level = data;
    g_ptr_array_unref(level->names);
    g_free(level->ending);
    g_free(level);
}

static GHashTable *distinct_names(const Level *level) {
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < level->names->len; i++)
        g_hash_table_add(names, level->names->pdata[i]);
    return names;
}

guint level_distinct(const Level *level) {
    g_autoptr(GHashTable) names = distinct_names(level);
    return g_hash_table_size(names);
}

gboolean level_looks(const Level *level, Look look) {
    g_autoptr(GHashTable) names = distinct_names(level);
    g_autoptr(GRegex) regex =
        patterns[look] ? g_regex_new(patterns[look], G_REGEX_CASELESS, 0, NULL) : NULL;
    guint count = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, names);
    for (gpointer name = NULL; g_hash_table_iter_next(&each, &name, NULL);)
        count += regex ? g_regex_match(regex, name, 0, NULL) : build_looks_like_hash(name);
    /* One known make or branch says what its neighbours are. */
    return look >= LOOK_DEVICE ? count > 0 : 2 * count > g_hash_table_size(names);
}

gboolean level_follows(const Level *level, const Level *other) {
    g_autoptr(GHashTable) pairs = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < level->names->len; i++) {
        const char *known = g_hash_table_lookup(pairs, other->names->pdata[i]);
        if (known && !g_str_equal(known, level->names->pdata[i]))
            return FALSE;
        g_hash_table_insert(pairs, other->names->pdata[i], level->names->pdata[i]);
    }
    return TRUE;
}

static void take_extensions(Level *level) {
    g_autoptr(GRegex) extension = g_regex_new("(\\.[a-z][\\w-]*)+$", G_REGEX_CASELESS, 0, NULL);
    for (guint i = 0; i < level->names->len; i++) {
        char *name = level->names->pdata[i];
        g_autoptr(GMatchInfo) match = NULL;
        int start = (int)strlen(name);
        if (g_regex_match(extension, name, 0, &match))
            g_match_info_fetch_pos(match, 0, &start, NULL);
        char *ending =
            g_strdup(!i || g_str_equal(level->ending, name + start) ? name + start : ".*");
        g_free(level->ending);
        level->ending = ending;
        name[start] = '\0';
    }
}

/* If every name is HEAD, one separator and TAIL, leaves the tails and returns the heads. A layout
 * cuts at the first separator, so no head may hold one. */
static Level *split_off_head(Level *level, const char *head, const char *tail) {
    g_autofree char *pattern = g_strdup_printf("^(%s)([-_])(%s)$", head, tail);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    Level *heads = level_new();
    for (guint i = 0; i < level->names->len; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_auto(GStrv) parts = g_regex_match(regex, level->names->pdata[i], 0, &match)
                                  ? g_match_info_fetch_all(match)
                                  : NULL;
        if (!parts || strstr(parts[1], parts[2]) || (i && !g_str_equal(heads->ending, parts[2]))) {
            level_free(heads);
            return NULL;
        }
        g_free(heads->ending);
        heads->ending = g_strdup(parts[2]);
        g_ptr_array_add(heads->names, g_strdup(parts[1]));
    }
    for (guint i = 0; i < level->names->len; i++) {
        char *name = level->names->pdata[i];
        const char *rest = name + strlen(heads->names->pdata[i]) + 1;
        memmove(name, rest, strlen(rest) + 1);
    }
    return heads;
}

static void add_in_parts(GPtrArray *levels, Level *level) {
    static const char word[] = "(?!" BUILD_WORD "[-_]|" REPEAT_WORD "[-_])[^\\d][^_]*?";
    static const char ends_in_build[] = "(?:.*[-_])?(?:" BUILD_WORD "\\d|\\d{3}|\\d+\\.\\d).*";
    Level *heads = NULL;
    while (!level_looks(level, LOOK_BUILD) && (heads = split_off_head(level, word, ends_in_build)))
        g_ptr_array_add(levels, heads);
    if ((heads = split_off_head(level, ".+", REPEAT_WORD "\\d{1,3}")))
        g_ptr_array_add(levels, heads);
    g_ptr_array_add(levels, level);
}

GPtrArray *levels_of(const GPtrArray *paths, gboolean are_files) {
    g_autoptr(GPtrArray) whole = g_ptr_array_new();
    for (guint i = 0; i < paths->len; i++) {
        g_auto(GStrv) parts = g_strsplit(paths->pdata[i], "/", -1);
        for (guint depth = 0; parts[depth]; depth++) {
            if (depth == whole->len)
                g_ptr_array_add(whole, level_new());
            g_ptr_array_add(((Level *)whole->pdata[depth])->names, g_strdup(parts[depth]));
        }
    }
    GPtrArray *levels = g_ptr_array_new_with_free_func(level_free);
    for (guint depth = 0; depth < whole->len; depth++) {
        Level *level = whole->pdata[depth];
        gboolean is_last = depth + 1 == whole->len;
        if (are_files && (is_last || g_str_has_suffix(level->names->pdata[0], ".zip")))
            take_extensions(level);
        char *ending = g_strconcat(level->ending, is_last ? "" : "/", NULL);
        g_free(level->ending);
        level->ending = ending;
        add_in_parts(levels, level);
    }
    return levels;
}
