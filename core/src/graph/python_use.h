/* What traces add to the graph of a Python project: which of its files the tests use at all. */
#ifndef TB_GRAPH_PYTHON_USE_H
#define TB_GRAPH_PYTHON_USE_H

#include "graph/graph.h"

/* Call this once all edges are linked, and TB_NODE_WATCHED is set. It sets TB_NODE_UNWATCHED.
 *
 * It also cuts off scripts and examples that no test has loaded or can import: no test holds their
 * objects, so they answer to no name, and nothing that they write is ever read. `added_files` are
 * spared, as a search for plugins may be about to find them. */
void tb_python_note_use(tb_arena *scratch, tb_graph *graph, const tb_index_list *traced_nodes,
                        const tb_index_list *added_files);

#endif
