#include "stages/store/model/issue.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(issue, "kind TEXT, source TEXT, message TEXT, fatal INT");

const char *issue_kind_name(IssueKind kind) {
    static const char *const names[] = {
        [ISSUE_TRUNCATED] = "truncated",     [ISSUE_CORRUPT] = "corrupt",
        [ISSUE_DATA_LOSS] = "data_loss",     [ISSUE_EMPTY] = "empty",
        [ISSUE_UNSUPPORTED] = "unsupported", [ISSUE_UNALIGNED_CLOCK] = "unaligned_clock",
        [ISSUE_MULTIPLEXED] = "multiplexed",
    };
    return names[kind];
}

static void add(Store *store, IssueKind kind, const char *path, const char *message,
                gboolean fatal) {
    g_autofree char *valid_path = g_utf8_make_valid(path, -1);
    g_autofree char *valid_message = g_utf8_make_valid(message, -1);
    database_run(store->database,
                 "INSERT INTO issue SELECT ?1, ?2, ?3, ?4 WHERE NOT EXISTS"
                 " (SELECT 1 FROM issue WHERE source = ?2 AND message = ?3)",
                 issue_kind_name(kind), valid_path, valid_message, fatal);
}

void store_add_issue(Store *store, IssueKind kind, const char *path, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    add(store, kind, path, message, FALSE);
}

void store_add_fatal_issue(Store *store, IssueKind kind, const char *path, const char *message) {
    add(store, kind, path, message, TRUE);
}
