/* Processes and threads are matched by name, so a side without names seems to have other ones. */
#include "stages/analyze/compare/compare.h"
#include "stages/store/model/issue.h"

static gint64 nameless_percent(Database *database) {
    return database_int(database, "SELECT 100 * total(iif(process = 'unattributed' OR process GLOB"
                                  " 'pid [0-9]*', time, 0)) / total(time) FROM app_load");
}

/* Without a list of processes, each goes by its main thread's name: 15 bytes of its own. */
static char *find_cut_name(Database *database, Database *other) {
    g_autoptr(Query) names =
        database_query(database, "SELECT process FROM app_load WHERE length(process) = 15 LIMIT 5");
    while (database_next(database, names))
        if (database_int(other,
                         "SELECT max(substr(process, -15) = ?1) AND NOT max(process = ?1)"
                         " FROM app_load",
                         query_text(names, 0)))
            return g_strdup(query_text(names, 0));
    return NULL;
}

void compare_process_names(Comparison *comparison) {
    enum { NOTABLE_POINTS = 20 };
    const Side *sides = comparison->sides;
    if (!sides_have(sides, "app_load"))
        return;
    for (int side = BEFORE; side < SIDES; side++) {
        Database *database = sides[side].typical->database;
        Database *other = sides[AFTER - side].typical->database;
        gint64 nameless = nameless_percent(database);
        g_autofree char *cut = find_cut_name(database, other);
        if (nameless > nameless_percent(other) + NOTABLE_POINTS)
            store_add_issue(comparison->store, ISSUE_UNSUPPORTED, side_words[side],
                            "it lacks process names for %d%% of its CPU time, so processes and "
                            "threads that seem to come and go may be the same",
                            (int)nameless);
        else if (cut)
            store_add_issue(comparison->store, ISSUE_UNSUPPORTED, side_words[side],
                            "it lacks whole process names, as in \"%s\", so processes and threads "
                            "that seem to come and go may be the same; --app restores the app's",
                            cut);
    }
}
