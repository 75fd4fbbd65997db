/* Slices as the tables and views of capture.db. */
#pragma once

#include "stages/store/model/source.h"

/* For intake.c: pairs, orders and numbers the source's slices, ready to be written. */
void slice_rows_settle(Source *source);
