/* Works out the SourceFacts that the judge will need. */
#pragma once

#include "stages/analyze/analysis.h"
#include "stages/store/results/source_facts.h"

/* After analysis_run(). `contents` maps the name of each recording's last file to its hash. */
void analysis_save_facts(Analysis *analysis, GHashTable *contents);

/* app_life.c: fills in the fields about the app. Their text lives as long as the analysis. */
void facts_add_app(Analysis *analysis, const Source *source, SourceFacts *facts);
