/* The sheets of summary.xlsx that show what the judge found. */
#pragma once

#include "stages/report/job/run_links.h"
#include "stages/report/job/summary.h"

void add_verdict_sheet(Book *book, const Findings *findings, RunLinks *links);
/* One for the trends with a bad check, and one for the others. */
void add_trend_sheets(Book *book, const Trends *trends);
void add_pivot_sheets(Book *book, const Summary *summary);

/* A link to a file, or plain text where `path` is NULL. */
void put_linked(Sheet *sheet, const char *text, const char *path);
