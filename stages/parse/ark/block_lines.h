/* The lines of ArkCompiler's basic blocks, whose first is one of:
 *
 *     B1:   ;preds= 0, 2,                                   bytecode follows
 *     B1_LOOP_BEGIN:  immDom=0                              gates follow
 *     B1_LB1: depth: [1] MERGE(7) IDom B0 loop Header: 0    gates follow
 */
#pragma once

#include "stages/store/model/ir_graph.h"

typedef struct {
    IrBlock *block;   /* NULL between blocks, and in one whose first line was lost */
    gboolean begun;   /* the field that comes first in a block was seen */
    gboolean in_list; /* between the brackets of pred=[ or succ=[ */
    IrList open_list;
} BlockReader;

gboolean ark_is_block_heading(Text line);
/* These return FALSE for a line that they cannot read. */
gboolean ark_read_block_heading(BlockReader *reader, Text line, IrGraph *graph);
gboolean ark_read_block_field(BlockReader *reader, Text line, IrGraph *graph);

void ark_append_line(GString *lines, Text line);
