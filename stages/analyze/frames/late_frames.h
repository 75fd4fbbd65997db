/* Explains late frames: the worst of every stream one by one, then all of them together. */
#pragma once

#include "stages/analyze/frames/streams.h"

void late_frames_present(Analysis *analysis, const Streams *streams);
