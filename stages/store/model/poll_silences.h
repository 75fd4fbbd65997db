/* Stretches of a polled source in which the app did not answer, so nothing is known of it. */
#pragma once

#include "stages/store/model/source.h"

void source_add_silence(Source *source, Interval time);
/* A new array of Interval, in order and not overlapping. */
GArray *source_silences(const Source *source);
