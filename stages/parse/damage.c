#include "stages/parse/damage.h"

void damage_in_line(Source *source, const char *problem, gint64 line, gboolean cut) {
    if (cut)
        source_add_issue(source, ISSUE_TRUNCATED,
                         "the file ends in the middle of line %" G_GINT64_FORMAT, line);
    else
        source_count_damage(source, ISSUE_CORRUPT, problem, "line", line);
}

void damage_from_long_lines(Source *source, const Input *input) {
    g_autofree char *problem = input_describe_long_lines(input);
    if (problem)
        source_add_issue(source, ISSUE_UNSUPPORTED, "%s", problem);
}

void damage_past_cpu_limit(Source *source, const char *unit, gint64 position) {
    G_STATIC_ASSERT(MAX_CPUS == 1024);
    source_count_damage(source, ISSUE_UNSUPPORTED, "records past the limit of 1024 CPUs, left out",
                        unit, position);
}
