/* The first sheet of summary.xlsx: the findings, what is missing, the grid, and then the detail. */
#pragma once

#include "stages/report/job/summary.h"

void add_overview_sheet(Book *book, const Summary *summary);
