#include "domain/settings.h"

#include "base/bytes.h"
#include "base/text.h"
#include "base/threads.h"

static bool parse_inputs(tb_arena *arena, const tb_value_row *row, tb_setting_value *value) {
    bool valid = tb_parse_list(arena, row, value);
    for (size_t i = 0; i < value->items.count; i++) {
        tb_declared_input input = tb_declared_input_split(arena, value->items.items[i]);
        valid &= input.files[0] && (input.tests[0] || !strstr(value->items.items[i], "->"));
    }
    return valid;
}

_Static_assert(TB_MAX_THREADS == 64, "the row for threads spells the limit out");

static const tb_value_row SETTINGS[TB_SET_COUNT] = {
    [TB_SET_MODE] = TB_CHOICE_ROW(
        "mode", "select", "select, affected, order",
        "select: the affected tests that are likely to fail; affected: every affected "
        "test; order: all tests, best first"),
    [TB_SET_RECALL] = {.info = {"recall", TB_SETTING_VALUE, "0.95",
                                "the share of failing tests that a model's cutoff must keep"},
                       .parse = tb_parse_positive_share,
                       .allowed = "a share above 0 and up to 1, such as 0.95 or 95%"},
    [TB_SET_SCORER] = TB_CHOICE_ROW(
        "scorer", "auto", "auto, rule, forest, boosting",
        "rule, forest, boosting, or auto: the rule until a model has earned its place"),
    [TB_SET_ORDER] =
        TB_CHOICE_ROW("order", "predictive",
                      "predictive, keep, total, additional, additional-binary, additional-percent, "
                      "fault-weighted, recent-failures, fastest, random",
                      "predictive: the likeliest failure first; keep: the runner's own order; or "
                      "total, additional, additional-binary, additional-percent, fault-weighted, "
                      "recent-failures, fastest, random"),
    [TB_SET_AUDIT] = {.info = {"audit", TB_SETTING_VALUE, "0.02",
                               "the chance that a dropped test runs anyway, to count misses"},
                      .parse = tb_parse_share,
                      .allowed = "a share from 0 to 1, such as 0.02 or 2%"},
    [TB_SET_BASE] = TB_TEXT_ROW(
        "base", "",
        "a git ref whose merge base with HEAD counts as passing, for tests with no record"),
    [TB_SET_BUDGET] =
        {.info = {"budget", TB_SETTING_VALUE, "",
                  "run the most valuable tests that fit this time, such as 10m or 25%"},
         .parse = tb_parse_budget,
         .allowed = "a time with its unit, such as 90s or 10m, or a percentage of the suite's "
                    "time, such as 25%"},
    [TB_SET_SHARD] = {.info = {"shard", TB_SETTING_VALUE, "1/1",
                               "run one of several parts of the tests, such as 2/8"},
                      .parse = tb_parse_part,
                      .allowed = "K/N, such as 2/8, where K is from 1 to N and N is at most 1024",
                      .most = 1024},
    [TB_SET_DRY_RUN] = TB_FLAG_ROW("dry_run", "print the plan; run nothing and write no state"),
    [TB_SET_PLAN] = TB_TEXT_ROW("plan", "", "write the plan to this file, as JSON"),
    [TB_SET_REPLAY] = TB_TEXT_ROW("replay", "", "run the plan that was saved in this file"),
    [TB_SET_SUMMARY] =
        TB_TEXT_ROW("summary", "", "append a summary of the run to this file, as Markdown"),
    [TB_SET_READ_ONLY] = TB_FLAG_ROW("read_only", "use the store, and change nothing in it"),
    [TB_SET_TRAIN] = {.info = {"train", TB_SETTING_VALUE, "",
                               "learn from mutants and past fixes for this long, such as 15m"},
                      .parse = tb_parse_duration,
                      .allowed = "a time with its unit, such as 90s, 15m or 1h30m"},
    [TB_SET_IGNORE_COMMITS] =
        TB_LIST_ROW("ignore_commits", "",
                    "commits that training, the cutoff and the history features must not use"),
    [TB_SET_FIX_WORDS] = TB_LIST_ROW("fix_words", "fix, fixes, fixed, fixing, bugfix*, hotfix*",
                                     "words that mark a commit as a fix; * stands for any letters"),
    [TB_SET_ALWAYS_RUN] = TB_LIST_ROW("always_run", "", "globs of tests that are never left out"),
    [TB_SET_INPUTS] =
        {.info = {"inputs", TB_SETTING_LIST, "",
                  "files that no trace sees, as FILES or FILES -> TESTS (both globs)"},
         .parse = parse_inputs,
         .allowed = "FILES, or FILES -> TESTS, where both are globs"},
    [TB_SET_IGNORE] =
        TB_LIST_ROW("ignore", "", "globs of files, packages and variables that never count"),
    [TB_SET_CONTEXT] =
        TB_LIST_ROW("context", "", "environment variables under which a pass was earned"),
    [TB_SET_STORE] =
        TB_TEXT_ROW("store", ".tiebreak", "the store's folder, from the project's root"),
    [TB_SET_THREADS] = TB_COUNT_ROW(
        "threads", "0", 64, "threads for scanning, planning and learning; 0 for one per processor"),
    [TB_SET_STRICT] =
        TB_FLAG_ROW("strict", "fail, where a fault in tiebreak would cost a full run"),
    [TB_SET_DISABLE] = TB_FLAG_ROW("disable", "switch tiebreak off"),
};

const tb_setting_info *tb_setting_at(size_t index) {
    return index < TB_SET_COUNT ? &SETTINGS[index].info : NULL;
}

tb_setting_id tb_setting_find(const char *name) {
    tb_setting_id id = 0;
    while (id < TB_SET_COUNT &&
           !tb_spells(name, SETTINGS[id].info.name, strlen(SETTINGS[id].info.name))) {
        id++;
    }
    return id;
}

static char to_upper(char character) {
    return (char)(tb_is_lower(character) ? character - 'a' + 'A' : character);
}

const char *tb_setting_spelling(tb_arena *arena, tb_language language, tb_setting_id id) {
    bool python = language == TB_LANGUAGE_PYTHON;
    tb_writer text = {.arena = arena};
    tb_write_format(&text, python ? "--predictive-" : "-Dtiebreak.");
    for (const char *next = SETTINGS[id].info.name; *next; next++) {
        char character = *next;
        if (character == '_') {
            character = (char)(python ? '-' : to_upper(*++next));
        }
        tb_write(&text, &character, 1);
    }
    return tb_writer_text(&text);
}

const char *tb_setting_choice(tb_arena *arena, tb_setting_id id, unsigned place) {
    const char *choice = SETTINGS[id].allowed;
    for (; place; place--) {
        choice = strchr(choice, ',') + 1;
    }
    return tb_trim(arena, choice, strcspn(choice, ","));
}

const char *tb_environment_get(tb_names environment, const char *name) {
    size_t size = strlen(name);
    for (size_t i = 0; i < environment.count; i++) {
        if (tb_text_starts(environment.items[i], name) && environment.items[i][size] == '=') {
            return environment.items[i] + size + 1;
        }
    }
    return NULL;
}

tb_declared_input tb_declared_input_split(tb_arena *arena, const char *item) {
    const char *arrow = strstr(item, "->");
    if (!arrow) {
        return (tb_declared_input){item, ""};
    }
    return (tb_declared_input){tb_trim(arena, item, (size_t)(arrow - item)),
                               tb_trim(arena, arrow + 2, strlen(arrow + 2))};
}

static const char *variable_name(tb_arena *arena, tb_setting_id id) {
    char *name = tb_arena_format(arena, "TIEBREAK_%s", SETTINGS[id].info.name);
    for (char *next = name; next && *next; next++) {
        *next = to_upper(*next);
    }
    return name ? name : "";
}

/* A text that was given for a setting, and what to call its source in an error. */
typedef struct {
    const char *text;
    const char *source;
} given_text;

static void take(tb_arena *arena, given_text *given, const char *text, const char *source) {
    const char *trimmed = text ? tb_trim(arena, text, strlen(text)) : "";
    if (trimmed[0]) {
        *given = (given_text){trimmed, source};
    }
}

static void take_passed(tb_arena *arena, const tb_options *options, tb_setting_id id,
                        bool from_command_line, given_text *given) {
    for (size_t i = 0; i < options->setting_count; i++) {
        const tb_setting *setting = &options->settings[i];
        if (setting->from_command_line == from_command_line &&
            tb_setting_find(setting->name) == id) {
            take(arena, given, setting->value,
                 from_command_line ? tb_setting_spelling(arena, options->language, id)
                                   : "the project's configuration");
        }
    }
}

static tb_status read_one(tb_arena *arena, const tb_options *options, tb_setting_id id,
                          tb_setting_value *value, tb_error *error) {
    const tb_value_row *row = &SETTINGS[id];
    const char *variable = variable_name(arena, id);
    tb_names environment = {options->environment, options->environment_count};
    given_text given = {0};
    take_passed(arena, options, id, false, &given);
    take(arena, &given, tb_environment_get(environment, variable), variable);
    take_passed(arena, options, id, true, &given);
    return tb_value_read(arena, row, given.text, given.source, value, error);
}

bool tb_setting_read(tb_arena *arena, tb_setting_id id, const char *text, tb_setting_value *value) {
    return tb_value_read(arena, &SETTINGS[id], text, "", value, NULL) == TB_OK;
}

static tb_status refuse_name(tb_arena *arena, const char *name, tb_error *error) {
    tb_writer names = {.arena = arena};
    for (tb_setting_id id = 0; id < TB_SET_COUNT; id++) {
        tb_write_format(&names, "%s%s", id ? ", " : "", SETTINGS[id].info.name);
    }
    return tb_fail(error, TB_ERROR_USAGE, "there is no setting '%.200s'; the settings are: %s",
                   name, tb_writer_text(&names));
}

tb_status tb_settings_read(tb_arena *arena, const tb_options *options, tb_settings *settings,
                           tb_error *error) {
    for (size_t i = 0; i < options->setting_count; i++) {
        if (tb_setting_find(options->settings[i].name) == TB_SET_COUNT) {
            return refuse_name(arena, options->settings[i].name, error);
        }
    }
    settings->language = options->language;
    tb_status status = TB_OK;
    for (tb_setting_id id = 0; status == TB_OK && id < TB_SET_COUNT; id++) {
        status = read_one(arena, options, id, &settings->of[id], error);
    }
    return status;
}
