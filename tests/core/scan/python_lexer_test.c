#include "base/hash.h"
#include "base/text.h"
#include "graph/link.h"
#include "scan/scan.h"
#include "support/check.h"
#include "support/python.h"

typedef struct {
    const char *before;
    const char *after;
} edit;

static uint64_t meaning(tb_arena *arena, const char *text) {
    const tb_outline *outline = test_scan_python(arena, text);
    if (outline->opaque) {
        test_fail(__FILE__, __LINE__, "opaque: %s", text);
    }
    return tb_outline_meaning(outline);
}

static void check_edits(tb_arena *arena, const edit *edits, size_t count, bool same) {
    for (size_t i = 0; i < count; i++) {
        if ((meaning(arena, edits[i].before) == meaning(arena, edits[i].after)) != same) {
            test_fail(__FILE__, __LINE__, "%s\n-- against --\n%s", edits[i].before, edits[i].after);
        }
    }
}

TEST(layout_means_nothing) {
    static const edit EDITS[] = {
        {"x = 1\n", "# why\n\nx=1  # so"},
        {"x = '''a\nb'''\ny = 2\n", "\xEF\xBB\xBFx = '''a\r\nb'''\r\n\fy = 2\r\n"},
        {"x = 1\ny = 2\n", "x = 1\ry = 2\r"},
        {"x = 1 + 2\n", "x = 1 + \\\n      2\n"},
        {"def f():\n    a()\n    b()\n", "def f(): a(); b();\n"},
        {"def f():\n  if a:\n    b()\n", "def f():\n\tif a: b()\n      # stray\n"},
        {"x = f(a, [b], {c}, (d, e))\n", "x = f(\n a,\n [b,],\n {c,},\n (d, e,),\n)\n"},
        {"def f(a): pass\n", "def f(\n    a,\n): pass\n"},
        {"from a import b, c\n", "from a import (\n    b,\n    c,\n)\n"},
        {"x = 'it\\'s', f'{a}', b'c'\n", "x = \"it's\", F\"{ a }\", B\"\"\"c\"\"\"\n"},
        {"def f():\n if a or b: x = c + d\n assert x\n",
         "def f():\n if (a\n or b): x = (c + d)\n assert (x)\n"},
        {"x = u'a', 0XFF\n", "x = 'a', 0xff\n"},
        {"x = 1\n", "# -*- coding: UTF-8 -*-\nx = 1\n"},
        {"x = 1\n", "\n\n# coding: latin-1\nx = 1\n"},
        {"def f(): return 1\n", "'Module.'\ndef f():\n    'Function.'\n    return 1\n"},
        {"class A:\n  x = 1\n", "class A:\n  x = 1\n  'What x is.'\n  pass\n  ...\n"},
        {"def f(): g()\ndef g(): pass\nx = 1\n", "x = 1\ndef g(): pass\ndef f(): g()\n"},
        {"class A:\n def f(s): 1\n @property\n def g(s): 2\n",
         "class A:\n @property\n def g(s): 2\n def f(s): 1\n"},
    };
    check_edits(arena, EDITS, TB_COUNT_OF(EDITS), true);
}

TEST(small_edits_that_matter_count) {
    static const edit EDITS[] = {
        {"x = (a,)\n", "x = (a)\n"},
        {"assert a, b\n", "assert (a, b)\n"},
        {"x = a + b * c\n", "x = (a + b) * (c)\n"},
        {"x = a * (b + c)\n", "x = a * b + c\n"},
        {"x = d[a,]\n", "x = d[a]\n"},
        {"x = f'{a,}'\n", "x = f'{a}'\n"},
        {"x = (lambda a, b: 1,)\n", "x = (lambda a, b: 1)\n"},
        {"def f():\n return (a,)\n", "def f():\n return (a)\n"},
        {"match x:\n case (a,): f()\n", "match x:\n case (a): f()\n"},
        {"def f():\n if a:\n  b()\n  c()\n", "def f():\n if a:\n  b()\n c()\n"},
        {"x = 'a'\n", "x = b'a'\n"},
        {"x = '\\n'\n", "x = r'\\n'\n"},
        {"x = '\\\\n'\n", "x = '\\n'\n"},
        {"x = '# a'\n", "x = '# b'\n"},
        {"x = '\xE9'\n", "x = '\xE8'\n"},
        {"x = f'{a}'\n", "x = t'{a}'\n"},
        {"x = f'{a=}'\n", "x = f'{a = }'\n"},
        {"x = f'{a:>5}'\n", "x = f'{a:> 5}'\n"},
        {"x = f'{a!r}'\n", "x = f'{a!s}'\n"},
        {"x = f'{{a}}'\n", "x = f'{a}'\n"},
        {"x = a < b\n", "x = a <= b\n"},
        {"# coding: latin-1\nx = 1\n", "# coding: cp1251\nx = 1\n"},
        {"import a\n", "lazy import a\n"},
        {"import a\nimport b\n", "import b\nimport a\n"},
        {"class A:\n x: int\n y: int\n", "class A:\n y: int\n x: int\n"},
        {"if a:\n x = 1\n", "if b:\n x = 1\n"},
        {"def f(): pass\nx = f()\n", "x = f()\ndef f(): pass\n"},
        {"class A: pass\ndef f(a: A): pass\n", "def f(a: A): pass\nclass A: pass\n"},
        {"@route\ndef f(): 1\n@route\ndef g(): 2\n", "@route\ndef g(): 2\n@route\ndef f(): 1\n"},
        {"@command\ndef f():\n 'Old help.'\n", "@command\ndef f():\n 'New help.'\n"},
    };
    check_edits(arena, EDITS, TB_COUNT_OF(EDITS), false);
}

static const char SAMPLE[] =
    "'''Doc.\n\n>>> from a import b\n>>> b.c(1)\n'''\n"
    "lazy from . import (a as b, c,)\n"
    "from ..d import *\n"
    "type Pair[T] = tuple[T, T]\n"
    "try: import e.f; HAS = True\n"
    "except* (A, B) as error: del HAS\n"
    "@b.route('/', name=f\"{x[\"k\"]!r:>{width}} \\N{DASH} {f'{y # why\n}'}\")\n"
    "async def f[T](a, /, b={}, *c: int, d=lambda x, y=1: x, **e) -> T:\n"
    "    global g\n"
    "    async with a as (h, i), b as j.k: g = [m async for m in a if (n := m)]\n"
    "    match a:\n"
    "        case {'k': [1, *rest]} if lambda: 0: return rf'\\{rest}' t'{a}'\n"
    "class C(b.Base, metaclass=M):\n"
    "    match: int = 1e-3\n"
    "    def m(self):\n"
    "        if self.x is None: self.x = getattr(super().y, 'z', type(self).w)\n"
    "        return self.x\n"
    "if __name__ == '__main__': C().m()\n";

TEST(new_syntax_is_understood) {
    const tb_outline *outline = test_scan_python(arena, SAMPLE);
    CHECK(!outline->opaque);
    CHECK_EQUAL(test_unit(outline, "Pair")->first_line, 8);
    CHECK_EQUAL(test_unit(outline, "f")->first_line, 11);
    CHECK_EQUAL(test_unit(outline, "f")->last_line, 17);
    CHECK_EQUAL(test_unit(outline, "C.match")->kind, TB_UNIT_VALUE);
}

TEST(what_is_no_python_is_opaque) {
    static const char *const BROKEN[] = {
        "x = 'a\n",
        "x = '''a\n",
        "x = f'{a'\n",
        "x = f'a}'\n",
        "x = (1\n",
        "x = [1)\n",
        "x = 1)\n",
        "  x = 1\n",
        "if a:\nx = 1\n",
        "if a:\n",
        "if a\n  x = 1\n",
        "if a:\n    x = 1\n  y = 2\n",
        "if a:\n\tx = 1\n        y = 2\n",
        "if a: x = 1\n  y = 2\n",
        "def f:\n  pass\n",
        "def (a): pass\n",
        "@a\nx = 1\n",
        "else:\n  pass\n",
        "try:\n  pass\n",
        "x = $a\n",
        "x = 1 \\ 2\n",
        "<<<<<<< HEAD\nx = 1\n=======\n",
        "def f():\n  x = = 1\n",
        "def f():\n  print 'a'\n",
        "def f():\n  return a +\n",
        "def f():\n  this is not valid python\n",
        "def f():\n  g(a b)\n",
    };
    for (size_t i = 0; i < TB_COUNT_OF(BROKEN); i++) {
        if (!test_scan_python(arena, BROKEN[i])->opaque) {
            test_fail(__FILE__, __LINE__, "understood: %s", BROKEN[i]);
        }
    }
}

TEST(an_opaque_outline_keeps_imports_and_counts_every_byte) {
    const tb_outline *outline = test_scan_python(arena, "import a.b\nx = (\n");
    CHECK_EQUAL(outline->unit_count, 1);
    CHECK_EQUAL(outline->units[0].mention_count, 1);
    CHECK_TEXT(outline->units[0].mentions[0].text, "a.b");
    CHECK(outline->units[0].fingerprint !=
          test_scan_python(arena, "import a.b\nx = ( \n")->units[0].fingerprint);
}

TEST(an_empty_file_has_one_unit) {
    tb_outline outline;
    CHECK_OK(tb_scan_python(arena, (tb_bytes){NULL, 0}, &outline, &test_error));
    CHECK(!outline.opaque);
    CHECK_EQUAL(outline.unit_count, 1);
}

/* AddressSanitizer is the judge of the bytes that are Python. */
TEST(no_last_byte_leads_past_the_end) {
    static const char *const STARTS[] = {"", "x ", "x = 1", "x = 'a", "f'{a", "f'{a:", "(", "\\"};
    for (size_t i = 0; i < TB_COUNT_OF(STARTS) * 256; i++) {
        size_t size = strlen(STARTS[i / 256]);
        uint8_t *bytes = TB_NEW(arena, uint8_t, size + 1);
        memcpy(bytes, STARTS[i / 256], size);
        bytes[size] = (uint8_t)i;
        tb_outline outline;
        CHECK_OK(tb_scan_python(arena, (tb_bytes){bytes, size + 1}, &outline, &test_error));
        CHECK(bytes[size] || outline.opaque);
    }
}

TEST(deep_nesting_needs_no_stack) {
    static const edit NESTINGS[] = {
        {"(", ")"}, {"f'{", "}'"}, {"lambda a: ", ""}, {"[a for a in ", "]"}};
    for (size_t i = 0; i < TB_COUNT_OF(NESTINGS); i++) {
        tb_writer text = {.arena = arena};
        for (int level = 0; level <= 40000; level++) {
            const char *piece = level < 20000 ? NESTINGS[i].before : NESTINGS[i].after;
            piece = level == 20000 ? "core" : piece;
            tb_write(&text, piece, strlen(piece));
        }
        const tb_outline *outline = test_scan_python(arena, tb_writer_text(&text));
        CHECK_EQUAL(outline->unit_count, 2);
        CHECK_TEXT(outline->units[1].mentions[outline->units[1].mention_count - 1].text, "core");
    }
}

/* The bytes have no terminator, so that the sanitizer sees any read past their end. */
static tb_bytes damage(tb_arena *arena, uint64_t *seed) {
    static const char *const PIECES[] = {" ",  "    ", ".",    ",",    ":",     "=",
                                         "*",  "@",    ";",    "\n",   "\\",    "'",
                                         "()", "[]",   " as ", " in ", " for ", "lambda "};
    uint32_t size = sizeof SAMPLE - 1;
    size = tb_random_below(seed, 4) ? size : 1 + tb_random_below(seed, size);
    uint8_t *bytes = TB_NEW(arena, uint8_t, size);
    memcpy(bytes, SAMPLE, size);
    const char *piece = PIECES[tb_random_below(seed, TB_COUNT_OF(PIECES))];
    for (uint32_t at = tb_random_below(seed, size); *piece && at < size; at++) {
        bytes[at] = (uint8_t)*piece++;
    }
    if (tb_random_below(seed, 4) == 0) {
        bytes[tb_random_below(seed, size)] = (uint8_t)tb_random_next(seed);
    }
    return (tb_bytes){bytes, size};
}

TEST(damaged_source_gives_a_sound_outline) {
    uint64_t seed = 1;
    int understood = 0;
    for (int round = 0; round < 1500; round++) {
        tb_arena memory = {0};
        tb_outline outline;
        tb_graph graph = {.arena = &memory};
        CHECK_OK(tb_scan_python(&memory, damage(&memory, &seed), &outline, &test_error));
        (void)tb_graph_add_file(&graph, "p/q/a.py", &outline);
        CHECK_EQUAL(graph.nodes_by_key.count, outline.unit_count);
        for (uint32_t i = 1; i < outline.unit_count; i++) {
            CHECK(outline.units[i].owner < i);
        }
        CHECK_OK(tb_link_python(&graph, &test_error));
        understood += !outline.opaque;
        tb_arena_free(&memory);
    }
    CHECK(understood > 200);
}
