#pragma once

#include <elfutils/libdw.h>

#include "stages/parse/symbols/code_places.h"

/* Adds the functions that were inlined at each place, and names a place that has no function yet.
 * FALSE on damage. */
gboolean dwarf_find_functions(Dwarf *dwarf, CodePlaces places);
