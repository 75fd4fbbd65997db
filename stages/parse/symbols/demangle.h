#pragma once

#include "base/names.h"

/* A C++ or Rust symbol as its source spells it, and any other as it is. */
NameId symbol_demangle(Names *names, const char *symbol);
