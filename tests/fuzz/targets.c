/* libFuzzer's way into each parser. TIEBREAK_FUZZ_TARGET names the one to run. Whatever a parser
 * accepts is also put to the use that the engine has for it. */
#include "base/glob.h"
#include "base/paths.h"
#include "base/text.h"
#include "domain/dates.h"
#include "domain/decisions.h"
#include "domain/settings.h"
#include "engine/learned.h"
#include "engine/stamps.h"
#include "faults/risks.h"
#include "faults/versions.h"
#include "git/commit_log.h"
#include "git/history.h"
#include "graph/graph.h"
#include "graph/link.h"
#include "impact/diff.h"
#include "impact/impact.h"
#include "mutate/python.h"
#include "scan/archive.h"
#include "scan/java_constants.h"
#include "scan/measures.h"
#include "scan/packages.h"
#include "scan/scan.h"
#include "store/plan_file.h"
#include "store/sql.h"
#include "store/traces.h"

#include <stdlib.h>

static void require(bool claim) {
    if (!claim) {
        abort();
    }
}

/* As if the file had just been added to a project. */
static void use_outline(tb_arena *arena, const tb_outline *outline, tb_language language,
                        tb_cache *kept) {
    const char *name = language == TB_LANGUAGE_JVM ? "a/B.class" : "a/b.py";
    tb_graph graph = {.arena = arena};
    tb_change change = {0};
    tb_impact impact;
    tb_graph_add_file(&graph, name, outline);
    graph.files.items[0].version = 1;
    require((language == TB_LANGUAGE_JVM ? tb_link_jvm(&graph, NULL)
                                         : tb_relink_python(&graph, arena, kept, NULL)) == TB_OK);
    require(tb_graph_finish(&graph, NULL) == TB_OK);
    tb_change_add_file(arena, &change, (tb_file_change){.name = name, .after = outline}, false);
    require(tb_impact_find(arena, &graph, &change, language, &impact, NULL) == TB_OK);
}

static void store_and_use(tb_arena *arena, const tb_outline *outline, tb_language language) {
    tb_writer writer = {.arena = arena};
    tb_outline stored;
    tb_outline_encode(outline, &writer);
    require(tb_outline_decode(arena, tb_writer_bytes(&writer), &stored, NULL) == TB_OK);
    require(tb_outline_meaning(&stored) == tb_outline_meaning(outline));
    use_outline(arena, &stored, language, &(tb_cache){0});
}

static void fuzz_python(tb_arena *arena, tb_bytes bytes) {
    tb_outline outline;
    require(tb_scan_python(arena, bytes, &outline, NULL) == TB_OK);
    store_and_use(arena, &outline, TB_LANGUAGE_PYTHON);
    tb_measure_python(arena, bytes, &(tb_measures){0});
    tb_mutants mutants = tb_python_mutants(arena, bytes);
    for (size_t i = 0; i < mutants.count; i++) {
        require(mutants.items[i].start <= mutants.items[i].end &&
                mutants.items[i].end <= bytes.size);
    }
}

static void fuzz_java(tb_arena *arena, tb_bytes bytes) {
    tb_measure_java(arena, bytes, &(tb_measures){0});
    tb_key_list words = tb_java_words(arena, bytes);
    tb_map names = {0};
    tb_key_list own = {0};
    for (size_t i = 0; i + 1 < words.count; i += 7) {
        tb_map_put(arena, &names, words.items[i], 0);
        (void)TB_PUSH(arena, &own, words.items[i + 1]);
    }
    tb_key_list_settle(&own);
    (void)tb_java_find_use(&words, &names, &own);
}

static void fuzz_class(tb_arena *arena, tb_bytes bytes) {
    tb_outline outline;
    require(tb_scan_class(arena, bytes, &outline, NULL) == TB_OK);
    store_and_use(arena, &outline, TB_LANGUAGE_JVM);
    tb_java_constants_add(arena, bytes, &(tb_java_constants){0});
}

static void fuzz_jar(tb_arena *arena, tb_bytes bytes) {
    tb_archive_entries entries = {0};
    bool is_zip = tb_archive_list(arena, bytes, &entries, NULL) == TB_OK;
    for (size_t i = 0; is_zip && i < entries.count; i++) {
        (void)tb_archive_unpack(arena, &entries.items[i], 1 << 20, &(tb_bytes){0}, NULL);
    }
}

/* The input is every file of a wheel and of an egg at once. */
static void fuzz_packages(tb_arena *arena, tb_bytes bytes) {
    static const char *const FILES[] = {
        "a-1.dist-info/METADATA", "a-1.dist-info/RECORD",    "a-1.dist-info/direct_url.json",
        "b.egg-info/PKG-INFO",    "b.egg-info/requires.txt", "b.egg-info/top_level.txt",
        "__editable__.a.pth",     "__editable___a_finder.py"};
    const char *folder = tb_path_real(arena, "site-packages");
    for (size_t i = 0; i < TB_COUNT_OF(FILES); i++) {
        const char *path = tb_path_join(arena, folder, FILES[i]);
        require(tb_folder_make(tb_path_join(arena, path, ".."), NULL) == TB_OK);
        require(tb_file_write(path, bytes, NULL) == TB_OK);
    }
    require(tb_packages_read(arena, &(tb_text_list){&folder, 1, 1}, &(tb_text_list){0},
                             &(tb_packages){0}, NULL) == TB_OK);
}

static void read_as_blob(tb_arena *arena, tb_bytes bytes) {
    static tb_store *store;
    require(store || tb_store_open(&store, "/nowhere", TB_STORE_READ_ONLY, NULL) == TB_OK);
    store->status = TB_OK;
    tb_store_begin(store, true);
    tb_blob_put(store, TB_BLOB_TRACE, 1, bytes);
    tb_index_list ids = {0};
    bool is_trace = tb_store_get_trace(store, arena, 1, 1000, &ids);
    for (size_t i = 0; is_trace && i < ids.count; i++) {
        require(ids.items[i] < 1000);
    }
    (void)tb_store_end(store, TB_ERROR_USAGE, NULL);
}

/* The bytes take the place of the edges that were kept for a file. */
static void read_as_edges(tb_arena *arena, tb_bytes bytes) {
    static const char SOURCE[] = "import c\nclass A:\n 'Doc'\n x = []\n def f(s): s.g()\nB = A()";
    tb_outline outline;
    tb_cache kept = {0};
    require(tb_scan_python(arena, (tb_bytes){(const uint8_t *)SOURCE, sizeof SOURCE - 1}, &outline,
                           NULL) == TB_OK);
    use_outline(arena, &outline, TB_LANGUAGE_PYTHON, &kept);
    tb_writer record = {.arena = arena};
    tb_write(&record, kept.records.items[0].bytes.data, sizeof(uint64_t));
    tb_write(&record, bytes.data, bytes.size);
    kept.records.items[0].bytes = tb_writer_bytes(&record);
    use_outline(arena, &outline, TB_LANGUAGE_PYTHON, &kept);
}

static void fuzz_records(tb_arena *arena, tb_bytes bytes) {
    tb_outline outline;
    if (tb_outline_decode(arena, bytes, &outline, NULL) == TB_OK) {
        use_outline(arena, &outline, TB_LANGUAGE_PYTHON, &(tb_cache){0});
        use_outline(arena, &outline, TB_LANGUAGE_JVM, NULL);
    }
    read_as_edges(arena, bytes);
    read_as_blob(arena, bytes);
    (void)tb_blob_unpack(arena, bytes, &(tb_bytes){0}, NULL);
    (void)tb_decisions_decode(arena, bytes, &(tb_decisions){0});
    (void)tb_commit_log_decode(arena, bytes);
    (void)tb_versions_decode(arena, bytes);
    (void)tb_risks_decode(arena, bytes);
    (void)tb_draft_decode(arena, &(tb_reader){.rest = bytes});
    tb_history_decode(arena, bytes, &(tb_history){0});
    tb_stamps_decode(&(tb_stamps){.arena = arena}, bytes);
}

static void fuzz_model(tb_arena *arena, tb_bytes bytes) {
    enum {
        ROWS = 20
    };
    tb_learned learned = {0};
    bool is_model = tb_learned_decode(arena, (tb_reader){.rest = bytes}, &learned);
    for (size_t i = 0; is_model && learned.scorer.usable && i < TB_LEARNER_COUNT; i++) {
        const tb_trees *trees = &learned.scorer.models[i].trees;
        float *features = TB_NEW(arena, float, (ROWS * trees->feature_count));
        float scores[ROWS];
        for (size_t cell = 0; cell < ROWS * trees->feature_count; cell++) {
            features[cell] = bytes.data[cell % bytes.size] / 16.0F;
        }
        tb_trees_score(trees, features, ROWS, 1, scores);
    }
}

static void fuzz_plan(tb_arena *arena, tb_bytes bytes) {
    tb_error error;
    (void)tb_plan_decode(arena, bytes, &(tb_saved_plan){0}, &error);
}

/* A name, a line break, and a value. */
static void fuzz_settings(tb_arena *arena, tb_bytes bytes) {
    char *name = tb_arena_copy(arena, bytes.data, bytes.size);
    char *value = strchr(name, '\n');
    if (!value) {
        return;
    }
    *value++ = '\0';
    tb_error error;
    tb_options options = {.settings = &(tb_setting){name, value, true}, .setting_count = 1};
    (void)tb_settings_read(arena, &options, &(tb_settings){0}, &error);
    (void)tb_date_read(value, tb_date_order_of(value), &(int64_t){0});
    (void)tb_glob_path(value, name);
    (void)tb_glob_text(value, name, ":[");
}

static const struct {
    const char *name;
    void (*run)(tb_arena *, tb_bytes);
} TARGETS[] = {
    {"python", fuzz_python}, {"java", fuzz_java},         {"class", fuzz_class},
    {"jar", fuzz_jar},       {"packages", fuzz_packages}, {"records", fuzz_records},
    {"model", fuzz_model},   {"plan", fuzz_plan},         {"settings", fuzz_settings},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *name = getenv("TIEBREAK_FUZZ_TARGET");
    size_t target = 0;
    while (!name || !tb_text_equals(TARGETS[target].name, name)) {
        require(++target < TB_COUNT_OF(TARGETS));
    }
    tb_arena arena = {0};
    TARGETS[target].run(&arena, (tb_bytes){data, size});
    tb_arena_free(&arena);
    return 0;
}
