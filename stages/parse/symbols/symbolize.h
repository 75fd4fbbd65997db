/* The step after a source is parsed, which names its stack frames. A parser gives a frame the name
 * that the capture itself has for it, or none, and always its mapping if the capture tells it. */
#pragma once

#include "stages/parse/symbols/library_index.h"
#include "stages/store/model/source.h"

/* Afterwards every frame has a function. Each distinct frame is looked at once.
 * `libraries` can be NULL. */
void symbolize_source(Source *source, LibraryIndex *libraries);
