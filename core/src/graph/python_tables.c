/* The Python linker's tables. */
#include "graph/python_linker.h"

void tb_py_enter(py_linker *linker, uint64_t key, uint32_t value) {
    py_entry entry = {value, py_first_entry(linker, key)};
    if (TB_PUSH(linker->arena, &linker->entries, entry)) {
        (void)tb_map_put(linker->arena, &linker->first_entries, key,
                         (uint32_t)linker->entries.count - 1);
    }
}

const py_meanings *tb_py_recall(const py_linker *linker, uint64_t key) {
    uint32_t index = tb_map_get(&linker->remembered_by_key, key);
    return index == TB_NONE ? NULL : &linker->remembered.items[index];
}

void tb_py_remember(py_linker *linker, uint64_t key, py_meanings meanings) {
    if (TB_PUSH(linker->arena, &linker->remembered, meanings)) {
        (void)tb_map_put(linker->arena, &linker->remembered_by_key, key,
                         (uint32_t)linker->remembered.count - 1);
    }
}
