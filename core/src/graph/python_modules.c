/* From paths to module names. The import path is unknown, so any folder that is no package may be
 * on it, and so may the root. */
#include "graph/python_linker.h"

#include "base/text.h"
#include "domain/keys.h"

uint32_t tb_py_child(const py_linker *linker, uint32_t module, uint64_t name) {
    uint32_t entry = py_first_entry(linker, py_key(PY_KEY_CHILD, module, name));
    return entry == TB_NONE ? TB_NONE : py_value(linker, entry);
}

/* Gives the parent again if memory runs out. */
static uint32_t make_child(py_linker *linker, uint32_t parent, const char *text, size_t size) {
    uint64_t name = py_hash_name(text, size);
    uint32_t child = tb_py_child(linker, parent, name);
    if (child != TB_NONE) {
        return child;
    }
    py_module module = {.name = name, .parent = parent};
    module.is_source_root = tb_text_starts(text, "src/") || tb_text_starts(text, "../") ||
                            tb_text_starts(text, TB_INSTALLED_FOLDER);
    if (!TB_PUSH(linker->arena, &linker->modules, module)) {
        return parent;
    }
    child = (uint32_t)linker->modules.count - 1;
    tb_py_enter(linker, py_key(PY_KEY_CHILD, parent, name), child);
    return child;
}

static bool holds_tests(const tb_outline *outline, const char *file_name) {
    return tb_text_starts(file_name, "test_") || tb_text_ends(file_name, "_test.py") ||
           tb_outline_has_tests(outline);
}

static void place_file(py_linker *linker, uint32_t index) {
    const tb_graph_file *file = &linker->graph->files.items[index];
    const char *rest = file->path;
    uint32_t folder = 0;
    for (const char *slash = strchr(rest, '/'); slash; slash = strchr(rest, '/')) {
        folder = make_child(linker, folder, rest, (size_t)(slash - rest));
        rest = slash + 1;
    }
    bool is_init = tb_text_starts(rest, "__init__.");
    uint32_t module = is_init ? folder : make_child(linker, folder, rest, strcspn(rest, "."));
    linker->modules.items[module].is_package |= is_init;
    (void)TB_PUSH(linker->arena, &linker->modules.items[module].files, index);
    linker->files[index] = (py_file){module, folder, holds_tests(file->outline, rest), 0};
}

/* A package whose `__init__` was deleted is still in the graph, and must not hide its files. */
static bool may_be_on_path(const py_linker *linker, uint32_t index) {
    const py_module *folder = &linker->modules.items[index];
    bool gone = false;
    for (size_t i = 0; i < folder->files.count; i++) {
        gone |= linker->graph->nodes.items[py_file_node(linker, folder->files.items[i])].flags &
                TB_NODE_GONE;
    }
    return index == 0 || !folder->is_package || gone;
}

void tb_py_index_modules(py_linker *linker) {
    if (!TB_PUSH(linker->arena, &linker->modules,
                 (py_module){.parent = TB_NONE, .is_source_root = true})) {
        return;
    }
    for (uint32_t i = 0; i < linker->graph->files.count; i++) {
        place_file(linker, i);
    }
    for (uint32_t i = 1; i < linker->modules.count; i++) {
        const py_module *module = &linker->modules.items[i];
        if (may_be_on_path(linker, module->parent)) {
            tb_py_enter(linker, py_key(PY_KEY_TOP, 0, module->name), i);
        }
    }
}

static const char *find_relative(py_linker *linker, uint32_t file, const char *path,
                                 py_meanings *found) {
    uint32_t module = linker->files[file].folder;
    for (path++; *path == '.'; path++) {
        module = module == TB_NONE ? TB_NONE : linker->modules.items[module].parent;
    }
    if (module != TB_NONE) {
        py_add_meaning(linker, found, PY_MEANS_MODULE, module);
    }
    return path;
}

/* Only a package in a usual place is sure to be the project's. Beside examples/yaml.py, `import
 * yaml` may well mean the installed one. */
const char *tb_py_find_top(py_linker *linker, uint32_t file, const char *path,
                           bool may_be_installed, py_meanings *found) {
    if (*path == '.') {
        return find_relative(linker, file, path, found);
    }
    size_t size = strcspn(path, ".:");
    PY_EACH_ENTRY(entry, linker, py_key(PY_KEY_TOP, 0, py_hash_name(path, size))) {
        const py_module *module = &linker->modules.items[py_value(linker, entry)];
        py_add_meaning(linker, found, PY_MEANS_MODULE, py_value(linker, entry));
        may_be_installed &=
            !module->is_package || !linker->modules.items[module->parent].is_source_root;
    }
    const char *top = may_be_installed ? tb_arena_copy(linker->arena, path, size) : NULL;
    if (top) {
        uint32_t hub = tb_py_hub(linker, tb_key_input(TB_PREFIX_PACKAGE, top));
        py_add_meaning(linker, found, PY_MEANS_PACKAGE, hub);
    }
    return path + size + (path[size] == '.');
}

const char *tb_py_find_modules(py_linker *linker, uint32_t file, const char *path,
                               py_meanings *found) {
    size_t first = found->count;
    path = tb_py_find_top(linker, file, path, true, found);
    while (*path && *path != ':') {
        size_t size = strcspn(path, ".:");
        uint64_t name = py_hash_name(path, size);
        size_t kept = first;
        for (size_t i = first; i < found->count; i++) {
            py_meaning meaning = found->items[i];
            if (meaning.kind == PY_MEANS_MODULE) {
                meaning.index = tb_py_child(linker, meaning.index, name);
            }
            if (meaning.index != TB_NONE) {
                found->items[kept++] = meaning;
            }
        }
        found->count = kept;
        path += size + (path[size] == '.');
    }
    return path + (*path == ':');
}

bool tb_py_is_within(const py_linker *linker, uint32_t folder, uint32_t outer) {
    while (folder != TB_NONE && folder != outer) {
        folder = linker->modules.items[folder].parent;
    }
    return folder == outer;
}

uint32_t tb_py_next_conftest(const py_linker *linker, uint32_t *folder) {
    uint32_t conftest = TB_NONE;
    while (*folder != TB_NONE && conftest == TB_NONE) {
        conftest = tb_py_child(linker, *folder, py_name("conftest"));
        *folder = linker->modules.items[*folder].parent;
    }
    return conftest;
}
