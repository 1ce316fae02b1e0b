/* Kept edges give the very graph that linking everything gives. */
#include "base/hash.h"
#include "graph/link.h"
#include "impact/diff.h"
#include "support/check.h"
#include "support/python.h"

#include <string.h>

enum {
    FORMS = 3,
    STEPS = 1500
};

/* A file is its parts in turn. An edit gives one part another of its forms. */
static const struct {
    const char *path;
    const char *forms[FORMS];
} PARTS[] = {
    {"pkg/__init__.py", {"from .a import f as g", "from .b import f as g", "from .a import *"}},
    {"pkg/__init__.py", {"__all__ = ['a']", "__all__ = ['b']", "__all__ = ['a'] + g()"}},
    {"pkg/a.py", {"def f(): pass", "def f(x): x.run()", "def f(): import yaml; yaml.load()"}},
    {"pkg/a.py", {"TABLE = ()", "TABLE = []", "TABLE = [f]"}},
    {"pkg/a.py",
     {"class A:\n def run(s): pass", "class A:\n def run(s): s.walk()", "class A: pass"}},
    {"pkg/a.py", {"class Z:\n def run(s): pass", "class Z:\n def walk(s): pass", "Z = A"}},
    {"pkg/a.py", {"def q(): pass", "@fixture\ndef q(): pass", "def q(): f()"}},
    {"pkg/b.py", {"from pkg.a import *", "from pkg.a import A, Z", "from other import *"}},
    {"pkg/b.py", {"class B(A):\n x = ()", "class B(Z):\n x = ()", "class B(A):\n x = []"}},
    {"pkg/b.py", {"__all__ = ['B']", "__all__ = ['f']", "__all__ = ['B', 'f']"}},
    {"pkg/b.py", {"def f(): pass", "def f(): __all__.append(x)", "def f(): __all__.append('h')"}},
    {"pkg/b.py", {"def h(): pass", "def h():\n global k\n k = f", "def __getattr__(n): pass"}},
    {"use.py", {"from pkg import *\nfrom pkg.b import *", "import pkg\nfrom pkg.b import *", "("}},
    {"use.py", {"def u(): g(); B.run(); h()", "def u(): f(); vars(B)", "def u(x): x.walk(); B()"}},
    {"use.py", {"class C(B):\n def m(s): s.x.append(1)", "class C(B):\n def m(s): s.run()", ""}},
    {"conftest.py",
     {"import pytest\n@pytest.fixture(name='p')\ndef one(): pass",
      "import pytest\n@pytest.fixture(name='q')\ndef one(): pass",
      "import pytest\n@pytest.fixture(name='p')\ndef one(): return pytest.x"}},
    {"test_x.py", {"import pkg, use", "import pkg.b, use", "import pkg, use, json"}},
    {"test_x.py", {"def test_x(p): pkg.g()", "def test_x(q): pkg.b.run", "def test_x(p): use.h"}},
    {"test_x.py", {"def test_y(): 'pkg.a.f'", "def test_y(): x('pkg.b')", "def y(): dir(pkg.a)"}},
};

typedef struct {
    uint32_t forms[TB_COUNT_OF(PARTS)];
} choice;

static const char *text_of(tb_arena *arena, const choice *chosen, const char *path) {
    tb_writer text = {.arena = arena};
    for (size_t i = 0; i < TB_COUNT_OF(PARTS); i++) {
        if (strcmp(PARTS[i].path, path) == 0) {
            tb_write_format(&text, "%s\n", PARTS[i].forms[chosen->forms[i]]);
        }
    }
    return tb_writer_text(&text);
}

static tb_graph graph_of(tb_arena *arena, const choice *today, const choice *past) {
    tb_graph graph = {.arena = arena};
    for (size_t i = 0; i < TB_COUNT_OF(PARTS); i++) {
        const char *path = PARTS[i].path;
        if (i && strcmp(path, PARTS[i - 1].path) == 0) {
            continue;
        }
        const char *text = text_of(arena, today, path);
        const char *past_text = text_of(arena, past, path);
        const tb_outline *outline = test_scan_python(arena, text);
        bool has_past = strcmp(text, past_text) != 0;
        if (has_past) {
            outline = tb_outline_with_past(arena, outline, test_scan_python(arena, past_text));
        }
        uint32_t file = tb_graph_add_file(&graph, path, outline);
        graph.files.items[file].version = has_past ? 0 : tb_hash_text(0, text);
    }
    return graph;
}

static void check_same_edges(const tb_edge_list *edges, const tb_edge_list *expected) {
    CHECK_EQUAL(edges->count, expected->count);
    CHECK(memcmp(edges->items, expected->items, edges->count * sizeof(tb_edge)) == 0);
}

static void check_same(const tb_graph *graph, const tb_graph *expected) {
    CHECK_EQUAL(graph->nodes.count, expected->nodes.count);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        CHECK(graph->nodes.items[i].key == expected->nodes.items[i].key);
        CHECK_EQUAL(graph->nodes.items[i].flags, expected->nodes.items[i].flags);
    }
    check_same_edges(&graph->edges, &expected->edges);
    check_same_edges(&graph->file_edges, &expected->file_edges);
}

TEST(any_series_of_edits_gives_the_graph_of_a_whole_linking) {
    uint64_t random = 1;
    choice today = {{0}};
    tb_cache kept = {0};
    size_t steps_that_kept = 0;
    for (int step = 0; step < STEPS; step++) {
        tb_arena scratch = {0};
        choice past = today;
        size_t part = tb_random_below(&random, TB_COUNT_OF(PARTS));
        today.forms[part] = (today.forms[part] + 1 + tb_random_below(&random, FORMS - 1)) % FORMS;
        past = tb_random_below(&random, 4) ? today : past;
        tb_graph whole = graph_of(&scratch, &today, &past);
        tb_graph patched = graph_of(&scratch, &today, &past);
        kept.added_count = 0;
        CHECK_OK(tb_link_python(&whole, &test_error));
        CHECK_OK(tb_relink_python(&patched, arena, &kept, &test_error));
        check_same(&patched, &whole);
        steps_that_kept += kept.added_count <= 1;
        tb_arena_free(&scratch);
    }
    CHECK(steps_that_kept > STEPS / 10);
}

TEST(kept_edges_that_lead_nowhere_are_left_out) {
    const choice first = {{0}};
    tb_cache kept = {0};
    tb_graph graph = graph_of(arena, &first, &first);
    CHECK_OK(tb_relink_python(&graph, arena, &kept, &test_error));
    for (size_t i = 0; i < kept.records.count; i++) {
        tb_bytes *bytes = &kept.records.items[i].bytes;
        uint8_t *forged = (uint8_t *)tb_arena_copy(arena, bytes->data, bytes->size);
        memset(forged + sizeof(uint64_t), 0x7c, bytes->size - sizeof(uint64_t));
        bytes->data = forged;
    }
    graph = graph_of(arena, &first, &first);
    CHECK_OK(tb_relink_python(&graph, arena, &kept, &test_error));
    CHECK_EQUAL(graph.file_edges.count, 0);
    CHECK_OK(tb_graph_finish(&graph, &test_error));
}
