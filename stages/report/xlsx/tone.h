/* The colour of a cell that gives a status. */
#pragma once

typedef enum { TONE_GOOD, TONE_WARNING, TONE_BAD, TONE_NEUTRAL } Tone;
