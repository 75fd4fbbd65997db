/* The config's `tables`: a metric over the judged builds, by a label and a scope or label. */
#include "stages/judge/context.h"

static gboolean is_by_build(const Rule *rule) {
    return g_str_equal(rule->rows, "build") || g_strcmp0(rule->columns, "build") == 0;
}

static void add_runs(const Judge *judge, const Rule *rule, const Build *build, GPtrArray *runs) {
    for (guint i = 0; i < build->runs->len; i++)
        if (rule_covers(judge, rule, build->runs->pdata[i]))
            g_ptr_array_add(runs, build->runs->pdata[i]);
}

/* A table by build goes back as far as a baseline does. */
static GPtrArray *table_runs(const Judge *judge, const Rule *rule) {
    GPtrArray *runs = g_ptr_array_new();
    for (guint i = 0; i < judge->candidates->len; i++) {
        const Candidate *candidate = &g_array_index(judge->candidates, Candidate, i);
        GPtrArray *builds = candidate->series->builds;
        guint last = 0;
        if (!candidate->build || !g_ptr_array_find(builds, candidate->build, &last))
            continue;
        guint earlier = is_by_build(rule) ? MIN(last, judge->rules->baseline_builds) : 0;
        for (guint j = last - earlier; j <= last; j++)
            if (!((const Build *)builds->pdata[j])->is_void)
                add_runs(judge, rule, builds->pdata[j], runs);
    }
    return runs;
}

static gboolean has_stale_runs(const Judge *judge, const Rule *rule) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (guint i = 0; !is_by_build(rule) && i < judge->candidates->len; i++)
        if (g_array_index(judge->candidates, Candidate, i).stale)
            add_runs(judge, rule, g_array_index(judge->candidates, Candidate, i).build, runs);
    return runs->len > 0;
}

static const char *label_of(const Judge *judge, PastRun *run, const char *key) {
    const char *value = g_tree_lookup(history_labels(judge->history, run), key);
    return value ? value : g_str_equal(key, "run") ? run->name : "(none)";
}

typedef struct {
    const char *value;
    GPtrArray *runs;
    gboolean is_phase; /* `value` names one, and no label */
} Group;

static void group_clear(gpointer group) {
    g_ptr_array_unref(((Group *)group)->runs);
}

static gboolean is_by_phase(const Judge *judge, const char *key) {
    return judge->rules->phases->len && g_strcmp0(key, "phase") == 0;
}

/* In the order first met. With no key, all the runs are one group. */
static GArray *group_by(const Judge *judge, GPtrArray *runs, const char *key) {
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(Group));
    g_array_set_clear_func(groups, group_clear);
    for (guint i = 0; is_by_phase(judge, key) && i < judge->rules->phases->len; i++) {
        Group group = {judge->rules->phases->pdata[i], g_ptr_array_ref(runs), TRUE};
        g_array_append_val(groups, group);
    }
    if (groups->len)
        return groups;
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < runs->len; i++) {
        Group group = {key ? label_of(judge, runs->pdata[i], key) : ""};
        group.runs = g_hash_table_lookup(known, group.value);
        if (!group.runs) {
            g_hash_table_insert(known, (gpointer)group.value, group.runs = g_ptr_array_new());
            g_array_append_val(groups, group);
        }
        g_ptr_array_add(group.runs, runs->pdata[i]);
    }
    return groups;
}

static const char *column_name(Judge *judge, const Rule *rule, const Group *column,
                               const GPtrArray *subjects, guint index) {
    const Subject *subject = subjects->pdata[index];
    if (!rule->columns)
        return verdicts_keep(judge->verdicts, *subject->scope ? subject->scope : subject->name);
    return subjects->len > 1 ? judge_text(judge, "%s %s", column->value, subject->scope)
                             : verdicts_keep(judge->verdicts, column->value);
}

static void add_cells(Judge *judge, const Rule *rule, const Group *row, const Group *column,
                      const GPtrArray *subjects, Pivot *pivot) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (guint i = 0; i < row->runs->len; i++)
        if (!rule->columns || column->is_phase ||
            g_str_equal(label_of(judge, row->runs->pdata[i], rule->columns), column->value))
            g_ptr_array_add(runs, row->runs->pdata[i]);
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *subject = subjects->pdata[i];
        if (row->is_phase || column->is_phase)
            subject = history_subject(judge->history, subject->name, subject->scope,
                                      row->is_phase ? row->value : column->value);
        BuildValue cell = runs_value(judge, rule, subject, runs, NULL);
        g_array_append_val(pivot->values, cell.value);
        if (cell.shape)
            pivot->unit = verdicts_keep(judge->verdicts, cell.shape->unit);
    }
}

static gboolean have_one_scope(gconstpointer a, gconstpointer b) {
    return ((const Subject *)a)->scope == ((const Subject *)b)->scope;
}

/* Subject *: one for each scope. A table by phase has those of any phase. */
static GPtrArray *table_subjects(Judge *judge, const Rule *rule, const GPtrArray *runs) {
    if (!is_by_phase(judge, rule->rows) && !is_by_phase(judge, rule->columns))
        return rule_subjects(judge, rule, runs);
    GPtrArray *all = g_ptr_array_new();
    for (guint i = 0; i < judge->rules->phases->len; i++) {
        Rule in_phase = *rule;
        in_phase.phase = judge->rules->phases->pdata[i];
        g_autoptr(GPtrArray) subjects = rule_subjects(judge, &in_phase, runs);
        for (guint j = 0; j < subjects->len; j++)
            if (!g_ptr_array_find_with_equal_func(all, subjects->pdata[j], have_one_scope, NULL))
                g_ptr_array_add(all, subjects->pdata[j]);
    }
    return all;
}

static void add_pivot(Judge *judge, const Rule *rule) {
    g_autoptr(GPtrArray) runs = table_runs(judge, rule);
    g_autoptr(GPtrArray) subjects = table_subjects(judge, rule, runs);
    g_autoptr(GArray) rows = group_by(judge, runs, rule->rows);
    g_autoptr(GArray) columns = group_by(judge, runs, rule->columns);
    Pivot *pivot = verdicts_add_pivot(judge->verdicts);
    pivot->title = judge_text(judge, "%s by %s%s", rule_name(judge, rule, NULL), rule->rows,
                              has_stale_runs(judge, rule) ? ", with stale runs" : "");
    pivot->row_label = verdicts_keep(judge->verdicts, rule->rows);
    for (guint i = 0; i < columns->len; i++)
        for (guint j = 0; j < subjects->len; j++)
            g_ptr_array_add(
                pivot->columns,
                (gpointer)column_name(judge, rule, &g_array_index(columns, Group, i), subjects, j));
    for (guint i = 0; i < rows->len; i++) {
        const Group *row = &g_array_index(rows, Group, i);
        g_ptr_array_add(pivot->rows, (gpointer)verdicts_keep(judge->verdicts, row->value));
        for (guint j = 0; j < columns->len; j++)
            add_cells(judge, rule, row, &g_array_index(columns, Group, j), subjects, pivot);
    }
}

void judge_tables(Judge *judge) {
    for (guint i = 0; i < judge->rules->tables->len; i++)
        add_pivot(judge, &g_array_index(judge->rules->tables, Rule, i));
}
