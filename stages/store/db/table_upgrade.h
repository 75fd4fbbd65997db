/* Gives an older file the tables and views that are declared today, and keeps its rows. */
#pragma once

#include "stages/store/db/database.h"

/* For FileFormat.after_upgrade. Tables that nothing declares are left alone. */
void declared_tables_upgrade(Database *database);
