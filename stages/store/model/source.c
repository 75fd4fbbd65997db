#include "stages/store/model/source.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(source, "id INTEGER PRIMARY KEY, format TEXT, clock TEXT, start_ts INT, end_ts INT,"
                      " cpus INT");
DECLARE_TABLE(source_file, "source INT, path TEXT, format TEXT");
DECLARE_TABLE(source_info, "source INT, key TEXT, value TEXT, PRIMARY KEY (source, key)",
              .replaces = TRUE);
DECLARE_TABLE(suspend, "source INT, ts INT, dur INT");

void source_begin_file(Source *source, const char *path, const char *format) {
    g_free(source->path);
    source->path = g_utf8_make_valid(path, -1);
    table_insert(source->store->database, &source_file_table, source->id, source->path, format);
}

void source_end_file(Source *source) {
    for (guint i = 0; i < source->damage->len; i++) {
        const Damage *damage = &g_array_index(source->damage, Damage, i);
        source_add_issue(source, damage->kind,
                         "%s: %" G_GINT64_FORMAT ", the first at %s %" G_GINT64_FORMAT,
                         damage->problem, damage->count, damage->unit, damage->first_position);
    }
    g_array_set_size(source->damage, 0);
}

void source_count_damage(Source *source, IssueKind kind, const char *problem, const char *unit,
                         gint64 position) {
    for (guint i = 0; i < source->damage->len; i++) {
        Damage *known = &g_array_index(source->damage, Damage, i);
        if (strcmp(known->problem, problem) == 0) {
            known->count++;
            return;
        }
    }
    Damage damage = {kind, problem, unit, position, 1};
    g_array_append_val(source->damage, damage);
}

void source_set_info(Source *source, const char *key, Text value) {
    g_autofree char *text = text_to_utf8(text_trim(value));
    if (*text)
        table_insert(source->store->database, &source_info_table, source->id, key, text);
}

void source_add_suspend(Source *source, Interval suspend) {
    g_array_append_val(source->suspends, suspend);
}

Interval source_span(const Source *source) {
    if (!interval_exists(source->scheduling))
        return source->extent;
    return interval_overlap(source->scheduling,
                            (Interval){source->complete_from_ns, TIME_LIMIT_NS});
}

void source_save(const Source *source) {
    Database *database = source->store->database;
    Interval span = source_span(source);
    table_insert(database, &source_table, source->id, source->format,
                 source->clock == SOURCE_CLOCK_BOOT ? "boot" : "own",
                 sql_int_if(interval_exists(span), span.start_ns),
                 sql_int_if(interval_exists(span), span.end_ns), source->cpu_count);
    for (guint i = 0; i < source->suspends->len; i++) {
        Interval suspend = g_array_index(source->suspends, Interval, i);
        table_insert(database, &suspend_table, source->id, suspend.start_ns,
                     interval_length(suspend));
    }
}
