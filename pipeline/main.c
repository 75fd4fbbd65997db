#include <sqlite3.h>

#include "base/program.h"
#include "pipeline/commands/command.h"
#include "stages/parse/ftrace/trace_dat.h"
#include "stages/parse/symbols/library_reader.h"

int main(int argc, char **argv) {
    program_prepare();
    /* SQLite would take one lock for every allocation, to count them. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    if (argc == 2 && g_str_equal(argv[1], TRACE_DAT_CHILD_ARGUMENT))
        return trace_dat_child_main();
    if (argc == 5 && g_str_equal(argv[1], LIBRARY_CHILD_ARGUMENT))
        return library_child_main(argv + 2);
    return (int)commands_dispatch(argv + 1);
}
