#include "pipeline/commands/init/layout_guess.h"

#include "pipeline/commands/init/level.h"
#include "pipeline/config/labels.h"
#include "pipeline/discovery/recordings.h"

typedef struct {
    GPtrArray *levels; /* Level * */
    GPtrArray *labels; /* GTree *: each path's, from its run.yaml */
} Tree;

static guint depth_of(const char *path) {
    guint depth = 1;
    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

/* One layout has one depth. */
static void keep_commonest_depth(GPtrArray *paths, GPtrArray *labels) {
    enum { DEEPEST = 32 };
    guint counts[DEEPEST + 1] = {0};
    guint commonest = 0;
    for (guint i = 0; i < paths->len; i++) {
        guint depth = depth_of(paths->pdata[i]);
        if (depth <= DEEPEST && ++counts[depth] >= counts[commonest])
            commonest = depth;
    }
    for (guint i = paths->len; i-- > 0;) {
        if (depth_of(paths->pdata[i]) != commonest) {
            g_ptr_array_remove_index_fast(paths, i);
            g_ptr_array_remove_index_fast(labels, i);
        }
    }
}

static Tree tree_of(const Walk *walk, gboolean of_files) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *all_labels = g_ptr_array_new_with_free_func((GDestroyNotify)g_tree_unref);
    for (guint i = 0; i < walk->folders->len; i++) {
        const RunFolder *folder = walk->folders->pdata[i];
        g_autoptr(GTree) labels = labels_new();
        if (folder->label_file)
            labels_add_file(labels, folder->label_file, NULL);
        for (guint j = 0; j < (of_files ? folder->captures->len : 1); j++) {
            const CaptureFile *file = of_files ? folder->captures->pdata[j] : NULL;
            if (file && file->format->role == ROLE_COMPANION)
                continue;
            g_ptr_array_add(paths, g_strjoin("/", folder->name, file ? file->name : NULL, NULL));
            g_ptr_array_add(all_labels, g_tree_ref(labels));
        }
    }
    keep_commonest_depth(paths, all_labels);
    return (Tree){levels_of(paths, of_files), all_labels};
}

/* Whether a level or a run.yaml has the label already. */
static gboolean is_taken(const Tree *tree, const char *label) {
    for (guint i = 0; i < tree->levels->len; i++)
        if (!g_strcmp0(((const Level *)tree->levels->pdata[i])->label, label))
            return TRUE;
    for (guint i = 0; i < tree->labels->len; i++)
        if (g_tree_lookup(tree->labels->pdata[i], label))
            return TRUE;
    return FALSE;
}

static gboolean agrees_with_files(const Tree *tree, const Level *level, const char *label) {
    gboolean agrees = FALSE;
    for (guint i = 0; i < tree->labels->len; i++) {
        const char *value = g_tree_lookup(tree->labels->pdata[i], label);
        if (value && !(agrees = g_str_equal(value, level->names->pdata[i])))
            break;
    }
    return agrees;
}

/* The level without a label that has that look, and the most names; or NULL. */
static Level *find_level(const Tree *tree, Look look) {
    Level *found = NULL;
    for (guint i = 0; i < tree->levels->len; i++) {
        Level *level = tree->levels->pdata[i];
        if (!level->label && level_looks(level, look) &&
            (look == LOOK_DEVICE || !level_looks(level, LOOK_DEVICE)) &&
            (!found || level_distinct(level) > level_distinct(found)))
            found = level;
    }
    return found;
}

static Level *give_label(const Tree *tree, Look look, const char *label) {
    Level *level = is_taken(tree, label) ? NULL : find_level(tree, look);
    if (level)
        level->label = label;
    return level;
}

static void label_builds(const Tree *tree, gboolean of_files) {
    const Level *build = give_label(tree, LOOK_BUILD, "build");
    give_label(tree, LOOK_HASH, is_taken(tree, "build") ? "commit" : "build");
    give_label(tree, LOOK_NUMBERED, "build");
    /* Folders 1, 2, 3 with no build above them are nights; files so named are repeats. */
    if (!of_files)
        give_label(tree, LOOK_REPEAT, "build");
    for (guint i = 0; is_taken(tree, "build") && i < tree->levels->len; i++) {
        Level *level = tree->levels->pdata[i];
        /* A second number, such as the time of day or a job's, only tells repeats apart. */
        gboolean is_serial = level_looks(level, LOOK_BUILD) || level_looks(level, LOOK_HASH);
        if (!level->label && (level_looks(level, LOOK_REPEAT) || is_serial))
            level->label = "*";
        if (!level->label && build && level_distinct(level) == level_distinct(build) &&
            level_distinct(level) > 2 && level_follows(level, build))
            level->label = "*";
    }
}

static void label_levels(const Tree *tree, gboolean of_files, const char *root_name) {
    static const char *const known[] = {"build", "scenario", "device", "branch"};
    for (guint i = 0; i < tree->levels->len; i++) {
        Level *level = tree->levels->pdata[i];
        if (!i && level_distinct(level) == 1 && g_str_equal(level->names->pdata[0], root_name))
            level->label = "*";
        for (guint j = 0; !level->label && j < G_N_ELEMENTS(known); j++)
            if (agrees_with_files(tree, level, known[j]))
                level->label = known[j];
    }
    label_builds(tree, of_files);
    give_label(tree, LOOK_DEVICE, "device");
    give_label(tree, LOOK_BRANCH, "branch");
    for (guint i = tree->levels->len; i-- > 0;) {
        Level *level = tree->levels->pdata[i];
        /* A file name that never varies, such as "trace", names nothing. */
        if (!level->label && of_files && *level->ending != '/' && level_distinct(level) == 1)
            level->label = "*";
        for (guint j = 1; !level->label && j < G_N_ELEMENTS(known); j++)
            if (!is_taken(tree, known[j]))
                level->label = known[j];
    }
}

/* NULL unless the runs then have builds. */
static char *guess_from(const Walk *walk, gboolean of_files, const char *root_name) {
    Tree tree = tree_of(walk, of_files);
    label_levels(&tree, of_files, root_name);
    GString *layout = g_string_new(NULL);
    for (guint i = 0; i < tree.levels->len; i++) {
        const Level *level = tree.levels->pdata[i];
        if (level->label && *level->label != '*')
            g_string_append_printf(layout, "{%s}%s", level->label, level->ending);
        else
            g_string_append_printf(layout, "*%s", level->ending);
    }
    gboolean is_useful = is_taken(&tree, "build") && strchr(layout->str, '{');
    if (of_files && is_useful)
        is_useful = strchr(strrchr(layout->str, '/'), '.') != NULL;
    g_ptr_array_unref(tree.levels);
    g_ptr_array_unref(tree.labels);
    return g_string_free(layout, !is_useful);
}

/* Whether a folder has several files of a kind that one run has only one of. */
static gboolean has_repeats(const Walk *walk) {
    for (guint i = 0; i < walk->folders->len; i++) {
        const GPtrArray *captures = ((const RunFolder *)walk->folders->pdata[i])->captures;
        g_autoptr(GArray) repeats = recordings_sort(captures);
        guint own_numbers = 0;
        for (guint j = 0; j < captures->len; j++)
            own_numbers +=
                g_str_equal(((const CaptureFile *)captures->pdata[j])->format->name, "own_metrics");
        if (repeats->len > 1 || own_numbers > 1)
            return TRUE;
    }
    return FALSE;
}

char *layout_guess(const Walk *walk, const char *root_name) {
    char *layout = guess_from(walk, FALSE, root_name);
    return layout || !has_repeats(walk) ? layout : guess_from(walk, TRUE, root_name);
}
