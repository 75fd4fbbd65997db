#include "pipeline/commands/amend.h"

#include <stdio.h>

#include "pipeline/config/config.h"
#include "pipeline/config/labels.h"
#include "pipeline/config/trim_keys.h"
#include "stages/report/text/printable.h"

void amend_flags_clear(AmendFlags *flags) {
    g_free(flags->out);
    g_free(flags->history);
    g_strfreev(flags->settings);
    g_strfreev(flags->where);
    g_free(flags->build);
}

ExitCode amend_history(const char *config_path, const AmendFlags *flags, Amendment amendment,
                       const char *done) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GTree) where = labels_new();
    g_autoptr(Config) config = config_load(config_path, flags->settings, &error);
    if (!config || !labels_add_pairs(where, flags->where, "--where", &error))
        return message_error(error);
    const GPtrArray *phases = config->judging.phases;
    if (amendment.phase && !rules_have_phase(&config->judging, amendment.phase)) {
        g_autofree char *complaint = complaint_of_unknown_phase(amendment.phase, phases);
        message("%s", complaint);
        return EXIT_USAGE;
    }
    g_autofree char *history = config_history_path(config, flags->history, flags->out);
    amendment.where = where;
    amendment.build = flags->build;
    g_autoptr(GPtrArray) amended = judge_amend(history, &amendment, &error);
    if (!amended)
        return message_error(error);
    for (guint i = 0; i < amended->len; i++) {
        g_autofree char *build = printable_text(amended->pdata[i]);
        printf("%s %s\n", done, build);
    }
    return EXIT_PASSED;
}
