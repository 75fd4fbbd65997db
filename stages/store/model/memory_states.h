/* Turns a source's memory reports into the states of its processes. */
#pragma once

#include "stages/store/model/source.h"

/* For intake.c, once threads have their processes and the source its extent. */
void memory_settle(Source *source);
