/* The dependency graph, on two levels: files that load files, and nodes that mention nodes.
 *
 * A node is a unit, or a hub: a key with no unit, such as an installed package, a data file, or a
 * name that many units answer to. Edges point from the user to what it uses. Generous beats exact:
 * a spare edge costs time, a missing one hides a failure.
 *
 * Build it by adding every file, letting a linker (link.h) add the edges, and finishing it. The
 * building calls report a lack of memory through the arena, and accept TB_NONE for any node. */
#ifndef TB_GRAPH_GRAPH_H
#define TB_GRAPH_GRAPH_H

#include "domain/graph.h"

/* `path` and `outline` must outlive the graph. Returns the file's index, or TB_NONE. */
uint32_t tb_graph_add_file(tb_graph *graph, const char *path, const tb_outline *outline);

/* The node with this key, made as a hub if there is none. TB_NONE if memory runs out. */
uint32_t tb_graph_hub(tb_graph *graph, uint64_t key);

/* `flags` are TB_EDGE_ values. Repeats and loops are harmless. */
void tb_graph_link(tb_graph *graph, uint32_t user, uint32_t used, uint32_t flags);

/* Loading or running one file may load the other. `flags` may have TB_EDGE_PAST or TB_EDGE_WEAK. */
void tb_graph_link_files(tb_graph *graph, uint32_t user, uint32_t used, uint32_t flags);

/* A counting sort of edges by one of their ends, which are below `count`. */
tb_adjacency tb_graph_gather(tb_arena *arena, const tb_edge_list *edges, size_t count,
                             bool by_user);

/* Sorts the edges into the adjacency arrays. Nothing may be added afterwards. */
tb_status tb_graph_finish(tb_graph *graph, tb_error *error);

#endif
