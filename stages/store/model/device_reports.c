#include "stages/store/model/device_reports.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(render_summary,
              "source INT, process TEXT, window TEXT, since INT, frames INT, janky INT, p50 REAL,"
              " p90 REAL, p95 REAL, p99 REAL, UNIQUE (source, process, window, since)");
DECLARE_TABLE(render_stages, "source INT, process TEXT, window TEXT, draw_ms REAL, prepare_ms REAL,"
                             " process_ms REAL, execute_ms REAL");
DECLARE_TABLE(cpu_report,
              "source INT, report INT, dur INT, process TEXT, total REAL, user REAL, kernel REAL");
DECLARE_TABLE(frequency_time, "source INT, domain TEXT, since_boot INT, khz INT, ticks INT");

void source_add_render_summary(Source *source, const char *process, const char *window,
                               const RenderSummary *summary) {
    const double *ms = summary->percentiles_ms;
    database_run(source->store->database,
                 "REPLACE INTO render_summary SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10"
                 " WHERE NOT EXISTS (SELECT 1 FROM render_summary WHERE source = ?1"
                 " AND process = ?2 AND window = ?3 AND since = ?4 AND frames > ?5)",
                 source->id, process, window, summary->since_ns, summary->frames, summary->janky,
                 ms[0], ms[1], ms[2], ms[3]);
}

void source_add_render_stages(Source *source, const char *process, const char *window,
                              const double *stages_ms) {
    table_insert(source->store->database, &render_stages_table, source->id, process, window,
                 stages_ms[0], stages_ms[1], stages_ms[2], stages_ms[3]);
}

void source_add_cpu_share(Source *source, int report, gint64 dur_ns, const CpuShare *share) {
    table_insert(source->store->database, &cpu_report_table, source->id, report, dur_ns,
                 share->process, share->total, share->user, share->kernel);
}

void source_add_frequency_time(Source *source, const char *domain, gboolean since_boot,
                               gint64 freq_khz, gint64 ticks) {
    table_insert(source->store->database, &frequency_time_table, source->id, domain, since_boot,
                 freq_khz, ticks);
}
