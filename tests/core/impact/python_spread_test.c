/* How far an edit to one Python module spreads. */
#include "domain/keys.h"
#include "graph/link.h"
#include "impact/diff.h"
#include "impact/impact.h"
#include "support/check.h"
#include "support/python.h"

typedef struct {
    const char *holder; /* a tracer saw `ran` run inside it; or NULL */
    const char *ran;
    const char *before; /* these two are followed by `rest` */
    const char *after;
    const char *rest;
} edit;

static uint32_t node_of(const tb_graph *graph, const char *name) {
    uint32_t node = tb_graph_find(graph, tb_key_unit(tb_key_file("a.py"), name));
    CHECK(node != TB_NONE);
    return node;
}

/* Nodes that are passed over for speed must be those that would have changed nothing. */
static void check_quiet_nodes(tb_arena *arena, const tb_impact *impact) {
    tb_impact plain = *impact;
    plain.is_quiet = TB_NEW(arena, bool, impact->graph->nodes.count);
    for (uint32_t node = 0; node < impact->graph->nodes.count; node++) {
        tb_index_list trace = {&node, 1, 1};
        tb_exposure fast = tb_impact_on_test(impact, TB_NONE, &trace, true);
        tb_exposure slow = tb_impact_on_test(&plain, TB_NONE, &trace, true);
        CHECK(fast.affected == slow.affected && fast.edited == slow.edited);
        CHECK(fast.unexplained == slow.unexplained && fast.loads == slow.loads);
        CHECK(fast.unseen == slow.unseen && fast.unit_distance == slow.unit_distance);
        CHECK(fast.changed_units == slow.changed_units && fast.origins == slow.origins);
        CHECK_EQUAL(fast.nearest, slow.nearest);
    }
}

static tb_level level_of(tb_arena *arena, edit made, const char *name) {
    const tb_outline *before =
        test_scan_python(arena, tb_arena_format(arena, "%s%s", made.before, made.rest));
    const tb_outline *after =
        test_scan_python(arena, tb_arena_format(arena, "%s%s", made.after, made.rest));
    tb_change change = {0};
    tb_graph graph = {.arena = arena};
    tb_impact impact;
    tb_change_add_file(arena, &change, (tb_file_change){"a.py", before, after, false}, false);
    (void)tb_graph_add_file(&graph, "a.py", tb_outline_with_past(arena, after, before));
    (void)tb_graph_add_file(&graph, "apart.py", test_scan_python(arena, "def far(): pass\n"));
    CHECK_OK(tb_link_python(&graph, &test_error));
    (void)tb_graph_hub(&graph, TB_KEY_UNSEEN);
    if (made.holder) {
        tb_graph_link(&graph, node_of(&graph, made.holder), node_of(&graph, made.ran), TB_EDGE_RAN);
    }
    CHECK_OK(tb_graph_finish(&graph, &test_error));
    CHECK_OK(tb_impact_find(arena, &graph, &change, TB_LANGUAGE_PYTHON, &impact, &test_error));
    check_quiet_nodes(arena, &impact);
    return (tb_level)impact.nodes[node_of(&graph, name)].level;
}

#define REGISTRY(first)                                                                            \
    "TABLE = " first "\ndef register(f):\n if f in TABLE: raise E\n TABLE[f] = 1\n"

static const char READERS[] =
    "from a import TABLE as ALIAS\ndef by_alias(k):\n from a import TABLE\n return TABLE[k], "
    "ALIAS[k]\n"
    "def has(k): return k in TABLE\ndef count(): return len(TABLE)\nKEPT = f()\n";

TEST(a_new_entry_reaches_only_results_made_from_all_entries) {
    edit made = {"KEPT", "count", REGISTRY("{}"), REGISTRY("{}") "@register\ndef new(): pass\n",
                 READERS};
    CHECK_EQUAL(level_of(arena, made, "KEPT"), TB_LEVEL_VALUE);
    made.ran = "has";
    CHECK_EQUAL(level_of(arena, made, "KEPT"), TB_LEVEL_SAME);
    made.ran = "by_alias";
    CHECK_EQUAL(level_of(arena, made, "KEPT"), TB_LEVEL_SAME);
    made.ran = "register";
    CHECK_EQUAL(level_of(arena, made, "KEPT"), TB_LEVEL_SAME);
}

TEST(a_registry_that_changes_in_itself_reaches_every_reader) {
    edit made = {"KEPT", "has", "N = 1\n" REGISTRY("{N: 1}"),
                 "N = 2\n" REGISTRY("{N: 1}") "@register\ndef new(): pass\n", READERS};
    CHECK_EQUAL(level_of(arena, made, "KEPT"), TB_LEVEL_VALUE);
}

TEST(a_signature_changes_what_is_made_from_the_function_but_no_table_of_it) {
    edit made = {NULL, NULL, "def f(a=1): pass\n", "def f(a=2): pass\n",
                 "TABLE = {'f': f}\ncli = command(f)\n"};
    CHECK_EQUAL(level_of(arena, made, "TABLE"), TB_LEVEL_SAME);
    CHECK_EQUAL(level_of(arena, made, "cli"), TB_LEVEL_VALUE);
}

TEST(a_special_method_changes_its_class_when_it_comes_or_goes) {
    edit made = {NULL, NULL, "class A:\n def __init__(self): pass\n",
                 "class A:\n def __init__(self, a=1): pass\n", ""};
    CHECK_EQUAL(level_of(arena, made, "A"), TB_LEVEL_SAME);
    made.before = "class A: pass\n";
    CHECK_EQUAL(level_of(arena, made, "A"), TB_LEVEL_VALUE);
}

TEST(only_a_holder_that_may_not_run_is_guessed_at) {
    edit made = {"KEPT", "use", "def get():\n global x\n x = 1\n",
                 "def get():\n global x\n x = 2\n", "def use(a): a.get()\nKEPT = f()\n"};
    CHECK_EQUAL(level_of(arena, made, "KEPT"), TB_LEVEL_SAME);
    made.before = "@cache\ndef get(): 1\n";
    made.after = "@cache\ndef get(): 2\n";
    CHECK_EQUAL(level_of(arena, made, "KEPT"), TB_LEVEL_VALUE);
}

TEST(a_statement_passes_a_change_on_to_what_it_writes_only) {
    edit made = {NULL, NULL, "N = 1\n", "N = 2\n", "TABLE = {}\nTABLE['n'] = N\nOTHER = 1\n"};
    CHECK_EQUAL(level_of(arena, made, "TABLE"), TB_LEVEL_VALUE);
    CHECK_EQUAL(level_of(arena, made, "OTHER"), TB_LEVEL_SAME);
}

TEST(one_more_export_changes_nothing_else_but_a_first_list_does) {
    edit made = {NULL, NULL, "__all__ = ['X']\n", "__all__ = ['X', 'Y']\n", "X = 1\nY = 2\n"};
    CHECK_EQUAL(level_of(arena, made, "X"), TB_LEVEL_SAME);
    made.before = "";
    CHECK_EQUAL(level_of(arena, made, "X"), TB_LEVEL_VALUE);
}

TEST(a_table_that_tests_fill_does_not_change_what_was_computed_before) {
    edit made = {"fill", "helper", "def helper(): return 1\n", "def helper(): return 2\n",
                 "TABLE = {}\ndef fill(k):\n TABLE[k] = helper()\n"
                 "SIZE = len(TABLE)\nSAME_TABLE = TABLE\n"};
    CHECK_EQUAL(level_of(arena, made, "TABLE"), TB_LEVEL_VALUE);
    CHECK_EQUAL(level_of(arena, made, "SAME_TABLE"), TB_LEVEL_VALUE);
    CHECK_EQUAL(level_of(arena, made, "SIZE"), TB_LEVEL_SAME);
    made.rest = "TABLE = {}\ndef fill(k):\n TABLE[k] = helper()\nfill(1)\nSIZE = len(TABLE)\n";
    CHECK_EQUAL(level_of(arena, made, "SIZE"), TB_LEVEL_VALUE);
}

TEST(the_methods_of_a_removed_class_are_not_guessed_by_name) {
    edit made = {"KEPT", "use", "class Signer:\n def sign(self): pass\n", "",
                 "def use(tool): return tool.sign()\nKEPT = f()\n"};
    CHECK_EQUAL(level_of(arena, made, "KEPT"), TB_LEVEL_SAME);
    made.after = "class Signer:\n def other(self): pass\n";
    CHECK_EQUAL(level_of(arena, made, "KEPT"), TB_LEVEL_VALUE);
}

TEST(a_hook_that_runs_before_the_tests_does_not_see_what_they_write) {
    const char *rest = "TABLE = {}\nKEPT = {}\nSTART = f()\n"
                       "def pytest_configure():\n KEPT['size'] = len(TABLE)\n";
    edit made = {"START", "pytest_configure", "def test_a():\n TABLE[1] = 1\n",
                 "def test_a():\n TABLE[1] = 2\n", rest};
    CHECK_EQUAL(level_of(arena, made, "TABLE"), TB_LEVEL_VALUE);
    CHECK_EQUAL(level_of(arena, made, "KEPT"), TB_LEVEL_SAME);
    made.holder = NULL;
    CHECK_EQUAL(level_of(arena, made, "KEPT"), TB_LEVEL_VALUE);
    made = (edit){"START", "pytest_configure", "N = 1\nTABLE = {N: 1}\n", "N = 2\nTABLE = {N: 1}\n",
                  rest};
    CHECK_EQUAL(level_of(arena, made, "KEPT"), TB_LEVEL_VALUE);
}
