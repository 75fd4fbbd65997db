#include "pipeline/commands/init/fitted_keys.h"

#include "pipeline/commands/init/run_traits.h"
#include "pipeline/config/quoting.h"
#include "pipeline/message.h"
#include "pipeline/run/load_run.h"
#include "stages/judge/judge.h"

typedef struct {
    GString *yaml;
    const NewestRun *series;
    const RunTraits *traits; /* one for each of them */
    guint count;
} Fitting;

static GPtrArray *values_of(const Fitting *fitting, int label) {
    GPtrArray *values = g_ptr_array_new();
    for (guint i = 0; i < fitting->count; i++) {
        const char *value = fitting->series[i].labels[label];
        if (value && !g_ptr_array_find_with_equal_func(values, value, g_str_equal, NULL))
            g_ptr_array_add(values, (gpointer)value);
    }
    return values;
}

static void append_separated(GString *text, const char *key, const char *yaml) {
    g_string_append_printf(text, "%s%s%s%s", text->len ? ", " : "", key ? key : "", key ? ": " : "",
                           yaml);
}

/* "where: {...}" with the labels that tell the series from the others, or NULL for none. */
static char *where_of(const Fitting *fitting, guint index) {
    g_autoptr(GString) pairs = g_string_new(NULL);
    for (int label = 0; label < SERIES_LABELS; label++) {
        g_autoptr(GPtrArray) values = values_of(fitting, label);
        const char *value = fitting->series[index].labels[label];
        g_autofree char *quoted = value && values->len > 1 ? quote_for_config(value) : NULL;
        if (quoted)
            append_separated(pairs, series_labels[label], quoted);
    }
    return pairs->len ? g_strdup_printf("where: {%s}", pairs->str) : NULL;
}

/* Whether all the series that could have that key have it alike; if so, sets `value`. */
static gboolean agree_on(const Fitting *fitting, gboolean is_app, const char **value) {
    gboolean is_first = TRUE;
    for (guint i = 0; i < fitting->count; i++) {
        const RunTraits *traits = &fitting->traits[i];
        const char *own = is_app ? traits->app : traits->clusters;
        if (!(is_app ? traits->has_processes : traits->has_cpus))
            continue;
        if (!is_first && g_strcmp0(*value, own) != 0) {
            *value = NULL;
            return FALSE;
        }
        *value = own;
        is_first = FALSE;
    }
    return TRUE;
}

static void append_app_and_clusters(const Fitting *fitting) {
    const char *app = NULL;
    const char *clusters = NULL;
    gboolean one_app = agree_on(fitting, TRUE, &app);
    gboolean one_chip = agree_on(fitting, FALSE, &clusters);
    if (app)
        g_string_append_printf(fitting->yaml, "app: %s  # the busiest app\n", app);
    else if (one_app)
        g_string_append(fitting->yaml,
                        "# app: com.example.game  # the process that the reports are about\n");
    if (clusters)
        g_string_append_printf(fitting->yaml,
                               "clusters: %s  # CPUs that change frequency together\n", clusters);
    const char *heading = "overrides:\n";
    for (guint i = 0; i < fitting->count; i++) {
        const RunTraits *traits = &fitting->traits[i];
        g_autofree char *where = where_of(fitting, i);
        g_autoptr(GString) keys = g_string_new(NULL);
        if (!one_app && traits->app)
            append_separated(keys, "app", traits->app);
        if (!one_chip && traits->clusters)
            append_separated(keys, "clusters", traits->clusters);
        if (!where || !keys->len)
            continue;
        g_string_append_printf(fitting->yaml, "%s  - {%s, %s}\n", heading, where, keys->str);
        heading = "";
    }
}

static gboolean has_series(const Fitting *fitting, const GPtrArray *lists[], guint combination) {
    for (guint i = 0; i < fitting->count; i++) {
        gboolean matches = TRUE;
        guint rest = combination;
        for (int label = 0; label < SERIES_LABELS; label++) {
            if (!lists[label])
                continue;
            matches &= !g_strcmp0(fitting->series[i].labels[label],
                                  lists[label]->pdata[rest % lists[label]->len]);
            rest /= lists[label]->len;
        }
        if (matches)
            return TRUE;
    }
    return FALSE;
}

/* Lists multiply, so a label is listed only while every combination exists. Branches come and go.
 */
static void append_expect(const Fitting *fitting) {
    g_autoptr(GPtrArray) devices = values_of(fitting, SERIES_DEVICE);
    g_autoptr(GPtrArray) scenarios = values_of(fitting, SERIES_SCENARIO);
    const GPtrArray *lists[SERIES_LABELS] = {[SERIES_DEVICE] = devices->len ? devices : NULL,
                                             [SERIES_SCENARIO] = scenarios->len ? scenarios : NULL};
    for (guint i = 0; lists[SERIES_DEVICE] && i < devices->len * scenarios->len; i++)
        if (!has_series(fitting, lists, i))
            lists[SERIES_DEVICE] = NULL;
    g_autoptr(GString) keys = g_string_new(NULL);
    for (int label = 0; label < SERIES_LABELS; label++) {
        g_autoptr(GString) list = g_string_new(NULL);
        for (guint i = 0; lists[label] && i < lists[label]->len; i++) {
            g_autofree char *quoted = quote_for_config(lists[label]->pdata[i]);
            append_separated(list, NULL, quoted);
        }
        if (list->len)
            append_separated(keys, series_labels[label],
                             g_string_append_c(g_string_prepend_c(list, '['), ']')->str);
    }
    guint repeats = G_MAXUINT;
    for (guint i = 0; i < fitting->count; i++)
        repeats = MIN(repeats, fitting->series[i].repeats);
    g_string_append_printf(fitting->yaml,
                           "\nexpect: {%s%srepeats: %u}  # what must be there each night\n",
                           keys->str, keys->len ? ", " : "", repeats);
}

static void append_budgets(const Fitting *fitting) {
    const char *heading = "# budgets:  # each is 10% worse than the newest build\n";
    for (guint i = 0; i < fitting->count; i++) {
        g_autofree char *where = where_of(fitting, i);
        const GPtrArray *budgets = fitting->traits[i].budgets;
        for (guint j = 0; (where || fitting->count == 1) && j < budgets->len; j++) {
            g_string_append_printf(fitting->yaml, "%s#   - {%s%s%s}\n", heading,
                                   (const char *)budgets->pdata[j], where ? ", " : "",
                                   where ? where : "");
            heading = "";
        }
    }
}

gboolean fitted_keys_append(GString *yaml, const GArray *newest, GError **error) {
    g_autoptr(Config) defaults = config_load(NULL, NULL, error);
    g_autoptr(GArray) traits = g_array_new(FALSE, FALSE, sizeof(RunTraits));
    g_array_set_clear_func(traits, (GDestroyNotify)run_traits_clear);
    for (guint i = 0; i < newest->len; i++) {
        const PlannedRun *run = g_array_index(newest, NewestRun, i).run;
        g_autoptr(Database) database = defaults ? load_planned_run(run, defaults, error) : NULL;
        if (!database)
            return FALSE;
        if (run_status_load(database) == RUN_FAILED)
            message("warning: %s fails, so little could be learnt from it", run->entry->name);
        RunTraits found = run_traits_read(database);
        g_array_append_val(traits, found);
    }
    Fitting fitting = {yaml, (const NewestRun *)newest->data, (const RunTraits *)traits->data,
                       newest->len};
    append_app_and_clusters(&fitting);
    append_expect(&fitting);
    append_budgets(&fitting);
    return TRUE;
}
