/* Keeping each file's edges from one session to the next.
 *
 * They depend on the file's own outline, and on the *interface* of every file: its path, its units,
 * and the few mentions that the linker reads on behalf of other files. While no interface changes,
 * neither do the numbers of the nodes, nor the edges of a file that was not edited. A file's record
 * is the hash of its interface, and then its edges. The cache's stamp is the hash of them all. */
#include "graph/python_linker.h"

/* A function's body decides these, and the linker does not read them. */
enum {
    UNREAD_FLAGS = TB_UNIT_HOLDER | TB_UNIT_PER_OBJECT | TB_UNIT_VOLATILE
};

static uint64_t hash_unit(uint64_t hash, const tb_unit *unit) {
    bool is_read_whole = unit->kind == TB_UNIT_IMPORT || (unit->flags & TB_PY_UNIT_EXPORT) ||
                         tb_py_writes_list(unit);
    hash = tb_hash_number(tb_hash_text(hash, unit->symbol), unit->owner);
    hash =
        tb_hash_number(hash, (uint64_t)unit->kind << 32 | (unit->flags & ~(uint32_t)UNREAD_FLAGS));
    for (uint32_t i = 0; i < unit->mention_count; i++) {
        const tb_mention *mention = &unit->mentions[i];
        if (is_read_whole || (mention->flags & TB_PY_MENTION_BASE) ||
            tb_py_root_of(mention->flags) == TB_PY_ROOT_FIXTURE_NAME) {
            hash = tb_hash_number(tb_hash_text(hash, mention->text), mention->flags);
        }
    }
    return hash;
}

static uint64_t hash_interface(const tb_graph *graph, const tb_graph_file *file) {
    uint64_t hash = tb_hash_text(file->outline->opaque, file->path);
    hash = tb_hash_number(hash, graph->nodes.items[file->first_node].flags & TB_NODE_GONE);
    for (uint32_t i = 0; i < file->outline->unit_count; i++) {
        hash = hash_unit(hash, &file->outline->units[i]);
    }
    return hash;
}

/* The build defines TB_LINKER_HASH from the linker's sources, so no other linker's edges are met.
 */
static uint64_t record_key(const tb_graph *graph, const tb_graph_file *file) {
    uint64_t file_key = graph->nodes.items[file->first_node].key;
    return tb_hash_number(tb_hash_number(TB_LINKER_HASH, file_key), file->version);
}

void tb_py_check_kept(py_linker *linker) {
    const tb_graph *graph = linker->graph;
    uint64_t stamp = 0;
    for (size_t i = 0; i < graph->files.count; i++) {
        const tb_graph_file *file = &graph->files.items[i];
        uint64_t *interface = &linker->files[i].interface;
        tb_bytes record = tb_cache_peek(linker->kept, record_key(graph, file));
        if (file->version && record.size >= sizeof *interface) {
            memcpy(interface, record.data, sizeof *interface);
        } else {
            *interface = hash_interface(graph, file);
        }
        stamp = tb_hash_number(stamp, *interface);
    }
    if (stamp != linker->kept->stamp) {
        *linker->kept = (tb_cache){.stamp = stamp};
    }
}

bool tb_py_add_kept(py_linker *linker, uint32_t index) {
    const tb_graph_file *file = &linker->graph->files.items[index];
    tb_reader record = {0};
    if (file->version) {
        record.rest = tb_cache_take(linker->kept, record_key(linker->graph, file));
    }
    if (tb_read(&record, sizeof(uint64_t))) {
        tb_py_add_edges(linker, record.rest);
    }
    return !record.failed;
}

void tb_py_keep(py_linker *linker, uint32_t index, tb_bytes edges) {
    const tb_graph_file *file = &linker->graph->files.items[index];
    const uint64_t *interface = &linker->files[index].interface;
    size_t size = sizeof *interface + edges.size;
    uint8_t *record = file->version ? TB_NEW(linker->kept_arena, uint8_t, size) : NULL;
    if (!record) {
        return;
    }
    memcpy(record, interface, sizeof *interface);
    if (edges.size) {
        memcpy(record + sizeof *interface, edges.data, edges.size);
    }
    tb_cache_put(linker->kept_arena, linker->kept, record_key(linker->graph, file),
                 (tb_bytes){record, size});
}
