/* The linkers: each resolves its language's mentions into edges, once all files are in the graph.
 *
 * Files and units that were deleted are in the graph like any other, and a changed unit has its
 * past mentions too, so a linker links every candidate for a name, not only the first. Both also
 * set TB_NODE_OPEN and TB_NODE_OVERRIDES. */
#ifndef TB_GRAPH_LINK_H
#define TB_GRAPH_LINK_H

#include "base/cache.h"
#include "graph/graph.h"

tb_status tb_link_python(tb_graph *graph, tb_error *error);
tb_status tb_link_jvm(tb_graph *graph, tb_error *error);

/* Gives the same graph as tb_link_python, but takes from `kept` the edges that still hold, and puts
 * there those of the other files that have a version. `arena` is the cache's. */
tb_status tb_relink_python(tb_graph *graph, tb_arena *arena, tb_cache *kept, tb_error *error);

#endif
