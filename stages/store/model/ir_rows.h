/* IR graphs in the circuit_* tables of capture.db. */
#pragma once

#include "stages/store/model/ir_graph.h"
#include "stages/store/model/source.h"

/* Returns the function's id. */
gint64 source_add_ir_function(Source *source, const char *file, const char *name);
/* The graph's gates must have distinct ids. Its own file and function are not read. */
void source_add_ir_graph(Source *source, gint64 function_id, const IrGraph *graph);

/* The graph of that row of circuit_pass; an empty one if there is none. */
IrGraph *ir_graph_load(Database *database, gint64 pass_id);
/* The ids (gint64) of the functions that `name` means: NAME, FILE/NAME, NAME@FILE, or else the
 * METHOD of METHOD@RECORD. NULL means all. */
GArray *ir_functions_find(Database *database, const char *name);
