/* One dump of ArkCompiler's IR: a function's gates, its basic blocks, or both, after one pass.
 * Text is UTF-8 and NULL when absent; a number that is absent is IR_NONE. */
#pragma once

#include "base/text.h"

enum { IR_NONE = -1 };

typedef enum { IR_STATE, IR_DEPEND, IR_VALUE, IR_FRAME_STATE, IR_ROOT, IR_EDGE_KINDS } IrEdgeKind;
typedef enum { IR_CLASS_CONTROL, IR_CLASS_DEPEND, IR_CLASS_VALUE, IR_CLASS_OTHER } IrClass;
/* What a block lists: other blocks or, for IR_PHIS, registers. */
typedef enum { IR_PREDS, IR_SUCCS, IR_TRYS, IR_DOMINATES, IR_FRONTIERS, IR_PHIS, IR_LISTS } IrList;

extern const char *const ir_edge_kind_names[IR_EDGE_KINDS];
extern const char *const ir_class_names[];
extern const char *const ir_list_names[IR_LISTS];

/* One input of a gate. It can come from a gate that the dump does not list. */
typedef struct {
    int input;
    IrEdgeKind kind;
    int slot; /* among the gate's inputs of that kind, from 0; an unset one leaves a gap */
} IrEdge;

typedef struct {
    int id;
    int block;
    const char *op;
    const char *bytecode;
    const char *typedop;
    const char *comment;
    const char *machine_type;
    const char *bitfield; /* in decimal; text, since it takes all of 64 bits */
    const char *type;
    int stamp;
    int mark;
    guint first_edge; /* its inputs are a run of IrGraph.edges */
    guint edge_count;
} IrGate;

typedef struct {
    int id;
    const char *op; /* of the gate that starts it, once gates are scheduled */
    int idom;
    int depth;
    int loop_header;
    gboolean dead;
    const char *pc;          /* the range of bytecode, as printed */
    GString *catches;        /* such ranges, a line each */
    GString *code;           /* the bytecodes and the gates made of them, a line each */
    GArray *lists[IR_LISTS]; /* int */
} IrBlock;

typedef struct {
    const char *file;
    const char *function;
    const char *pass;
    int number;     /* among the function's dumps, from 1 */
    gint64 line;    /* in the log */
    GString *notes; /* the loops and the callee that the log names, a line each */
    GArray *gates;  /* IrGate, as listed */
    GArray *edges;  /* IrEdge */
    GArray *blocks; /* IrBlock */
    GStringChunk *texts;
} IrGraph;

IrGraph *ir_graph_new(void);
void ir_graph_free(IrGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IrGraph, ir_graph_free)

/* A repaired copy that lives as long as the graph; NULL for no text. */
const char *ir_graph_keep(IrGraph *graph, Text text);
/* Valid until the next block is added. */
IrBlock *ir_graph_add_block(IrGraph *graph, int id);

static inline const IrGate *ir_gate(const IrGraph *graph, guint index) {
    return &g_array_index(graph->gates, IrGate, index);
}
static inline const IrEdge *ir_gate_edge(const IrGraph *graph, const IrGate *gate, guint index) {
    return &g_array_index(graph->edges, IrEdge, gate->first_edge + index);
}
static inline IrBlock *ir_block(const IrGraph *graph, guint index) {
    return &g_array_index(graph->blocks, IrBlock, index);
}

/* The bytecode of a JS_BYTECODE gate, else the typed operation, else the op. */
const char *ir_gate_label(const IrGate *gate);
/* As ArkCompiler's circuit_viewer sorts gates. */
IrClass ir_gate_class(const IrGraph *graph, const IrGate *gate);
/* Whether the edge is one that can close a loop, and so takes no part in layering. */
gboolean ir_edge_goes_back(const IrGate *gate, const IrEdge *edge);
