/* The sheets of summary.xlsx that show what the judge found. Each is left out if it has nothing. */
#pragma once

#include "stages/report/job/summary.h"

void add_verdict_sheet(Book *book, const Findings *findings);
void add_trend_sheet(Book *book, const Trends *trends);
void add_pivot_sheets(Book *book, const Summary *summary);
