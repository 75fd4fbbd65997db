/* Makes slices of begins and ends, and puts each track's in order. */
#pragma once

#include "stages/store/model/source.h"

/* Threads must be resolved first. */
void slices_settle(Source *source);
