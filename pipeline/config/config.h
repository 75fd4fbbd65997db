/* A checked config file. docs/config.md describes its keys. */
#pragma once

#include "pipeline/config/analysis_keys.h"
#include "pipeline/config/judge_keys.h"
#include "pipeline/config/layout.h"
#include "pipeline/config/mail_keys.h"
#include "pipeline/config/output_keys.h"
#include "stages/parse/format.h"

typedef struct {
    Node *root; /* holds the text that the rest borrows */
    char *name;
    GPtrArray *roots; /* char *: folders of runs, or capture files */
    Layout *layout;   /* can be NULL */
    char *output;
    guint outputs; /* a set of OutputKind */
    char *history; /* NULL: in the output folder */
    AnalysisKeys analysis;
    ParseOptions parsing;
    JudgeRules judging;
    MailKeys mail;
} Config;

/* With a NULL `path`, gives the defaults. `settings` are those of --set, and can be NULL. */
Config *config_load(const char *path, char **settings, GError **error);
/* Takes `root`. */
Config *config_from_node(Node *root, char **settings, GError **error);
void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

/* Where the history is, given the values of --history and --out, which can be NULL. */
char *config_history_path(const Config *config, const char *history, const char *output);

/* The keys at the top of a config. Ends with NULL. */
extern const char *const config_keys[];
/* The keys besides app, window, trim and clusters that shape a run's own files. Ends with NULL. */
extern const char *const config_run_keys[];

gboolean config_is_path(const char *argument);
