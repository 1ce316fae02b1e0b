/* Python's mutants. The real compiler says whether they are still Python. */
#include "base/text.h"
#include "mutate/python.h"
#include "support/check.h"
#include "support/git.h"

static tb_bytes bytes_of(const char *text) {
    return (tb_bytes){(const uint8_t *)text, strlen(text)};
}

static const char *applied(tb_arena *arena, const char *source, const tb_mutant *mutant) {
    tb_bytes altered = tb_mutant_apply(arena, bytes_of(source), mutant);
    return tb_arena_copy(arena, (const char *)altered.data, altered.size);
}

static const struct {
    const char *operator_name;
    tb_mutant_kind kind;
    const char *source;
    const char *altered;
} EXAMPLES[] = {
    {"next number", TB_MUTANT_CONSTANT, "A = 9.5\n", "A = 10.5\n"},
    {"next number", TB_MUTANT_DEFAULT, "def f(a=1): ...\n", "def f(a=2): ...\n"},
    {"longer string", TB_MUTANT_CLASS, "class C:\n a = 'b'\n", "class C:\n a = 'bX'\n"},
    {"flipped constant", TB_MUTANT_BODY, "def f(): return True\n", "def f(): return False\n"},
    {"dropped item", TB_MUTANT_CONSTANT, "A = (b, c)\n", "A = (b,)\n"},
    {"other comparison", TB_MUTANT_BODY, "def f(): a < b\n", "def f(): a <= b\n"},
    {"other arithmetic", TB_MUTANT_BODY, "def f(): -a + b\n", "def f(): -a - b\n"},
    {"other logic", TB_MUTANT_BODY, "def f(): min(a)\n", "def f(): max(a)\n"},
    {"swapped arguments", TB_MUTANT_BODY, "def f(): g(a, b)\n", "def f(): g(b, a)\n"},
    {"negated condition", TB_MUTANT_BODY, "def f():\n if a: b\n", "def f():\n if not ( a): b\n"},
    {"dropped statement", TB_MUTANT_BODY, "def f():\n a = 1\n g()\n", "def f():\n a = 1\n pass\n"},
    {"no result", TB_MUTANT_BODY, "def f(): return 'a'\n", "def f(): return None\n"},
    {"other jump", TB_MUTANT_BODY, "def f():\n while a: continue\n", "def f():\n while a: break\n"},
    {"dropped attribute", TB_MUTANT_CLASS, "class C:\n a = b\n", "class C:\n pass\n"},
    {"lost method", TB_MUTANT_CLASS, "class C:\n def f(s): ...\n",
     "class C:\n def f_lost(s): ...\n"},
    {"dropped base", TB_MUTANT_CLASS, "class C(A, B): ...\n", "class C( B): ...\n"},
    {"swapped parameters", TB_MUTANT_SIGNATURE, "def f(a, b): ...\n", "def f(b, a): ...\n"},
    {"dropped default", TB_MUTANT_SIGNATURE, "def f(a=b, c=d): ...\n", "def f(a, c=d): ...\n"},
    {"keywords only", TB_MUTANT_SIGNATURE, "def f(a, b=c): ...\n", "def f(a, *, b=c): ...\n"},
    {"dropped decorator", TB_MUTANT_SIGNATURE, "@a\ndef f(): ...\n", "\ndef f(): ...\n"},
    {"lost import", TB_MUTANT_IMPORT, "import a\ndef f(): a\n", "import a as _lost\ndef f(): a\n"},
    {"swapped imports", TB_MUTANT_IMPORT, "from m import a, b\ndef f(): a(b)\n",
     "from m import a as b, b as a\ndef f(): a(b)\n"},
    {"unused local", TB_MUTANT_HARMLESS, "def f():\n 'Doc'\n a\n",
     "def f():\n 'Doc'\n _spare = None\n a\n"},
    {"unused parameter", TB_MUTANT_HARMLESS, "def f(a): ...\n", "def f(a, *, _spare=None): ...\n"},
};

TEST(each_operator_makes_its_one_edit) {
    for (size_t i = 0; i < TB_COUNT_OF(EXAMPLES); i++) {
        tb_mutants mutants = tb_python_mutants(arena, bytes_of(EXAMPLES[i].source));
        tb_writer made = {.arena = arena};
        for (size_t j = 0; j < mutants.count; j++) {
            if (tb_text_equals(mutants.items[j].operator_name, EXAMPLES[i].operator_name)) {
                CHECK_EQUAL(mutants.items[j].kind, EXAMPLES[i].kind);
                tb_write_format(&made, "%s", applied(arena, EXAMPLES[i].source, &mutants.items[j]));
            }
        }
        CHECK_TEXT(tb_writer_text(&made), EXAMPLES[i].altered);
    }
}

TEST(what_no_test_runs_or_would_only_stop_the_import_is_left_alone) {
    const char *source = "'Doc'\n__all__ = ['a', 'b']\nT = TypeVar('T')\nn: Literal[1]\n"
                         "if TYPE_CHECKING:\n A = 1\nif __name__ == '__main__':\n B = 2\n";
    tb_mutants mutants = tb_python_mutants(arena, bytes_of(source));
    CHECK(mutants.count > 0);
    for (size_t i = 0; i < mutants.count; i++) {
        CHECK_EQUAL(mutants.items[i].kind, TB_MUTANT_HARMLESS);
    }
    CHECK_EQUAL(tb_python_mutants(arena, bytes_of("def f(:\n return 1\n")).count, 0);
}

static const char AWKWARD[] =
    "from __future__ import annotations\n"
    "from os import (sep, linesep as end,\n  getcwd, chdir)\n"
    "import os.path, sys as system\n"
    "A = {'a': 1, **{}}; B = [x for x in (1, 2) if x is not None]\n"
    "C = r'''\\\\''' \"\" if 0 else 0x1F + 1e3 + 1_0 + .5 + 00\n"
    "@decorate(1, key='k')\n"
    "async def f(a, /, b=lambda x, y=1: x, *c: int, d: 'T' = (1, 2), **e) -> None:\n"
    "    global A\n"
    "    async with a as b, c: await d\n"
    "    if(n := a) and not b: return\n"
    "    elif a not in b or\\\n b is None: raise E(f'{a!r:>{b}} {{x}} {d=}') from None\n"
    "    for x in a[1:-1, ::2]:\n"
    "        try: continue\n"
    "        finally: del x\n"
    "    print(*a, b, sep=sep, **e); a.b: int = 2 ** -a * b\n"
    "    match a:\n"
    "        case {'k': 1 | -2, **r} if r > 0: return getcwd(), chdir, end, system\n"
    "class K(A, B, metaclass=M):\n"
    "\t'''Doc'''\n"
    "\tx: int = 1\n"
    "\t@property\n"
    "\tdef g(self, a=1, b='''\n''',):\n"
    "\t\tn = 0\n"
    "\t\tdef h(): nonlocal n; n += 1; yield from min(a, b)\n"
    "\t\treturn 1 if a else 2 # end";

TEST(every_mutant_of_awkward_code_compiles) {
    const char *folder = test_folder(arena);
    tb_mutants mutants = tb_python_mutants(arena, bytes_of(AWKWARD));
    CHECK(mutants.count > 60);
    for (size_t i = 0; i < mutants.count; i++) {
        const char *altered = applied(arena, AWKWARD, &mutants.items[i]);
        CHECK(!tb_text_equals(altered, AWKWARD));
        test_write(arena, folder, tb_arena_format(arena, "m%zu.py", i), altered);
    }
    CHECK_TEXT(test_output(arena, folder, "(python3 -W ignore -m compileall -q . || echo failed)"),
               "");
}

/* AddressSanitizer is the judge: a source does not end in NUL. */
TEST(a_source_that_ends_anywhere_is_not_read_past_its_end) {
    static const char *const SOURCES[] = {"__a = 1\n_ = 2", AWKWARD};
    for (size_t i = 0; i < TB_COUNT_OF(SOURCES); i++) {
        for (size_t size = 1; size <= strlen(SOURCES[i]); size++) {
            uint8_t *bytes = TB_NEW(arena, uint8_t, size);
            memcpy(bytes, SOURCES[i], size);
            tb_mutants mutants = tb_python_mutants(arena, (tb_bytes){bytes, size});
            for (size_t j = 0; j < mutants.count; j++) {
                CHECK(mutants.items[j].end <= size);
            }
        }
    }
}
