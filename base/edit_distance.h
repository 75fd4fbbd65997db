/* How alike two names are. */
#pragma once

/* Edits between two words, where swapping neighbours is one and letter case is none. Only their
 * first 64 bytes count. */
int edit_distance(const char *a, const char *b);
