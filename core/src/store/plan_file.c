#include "store/plan_file.h"

#include "base/text.h"

#include <sqlite3.h>

/* With these, no sum of costs can overflow. */
static const int64_t LONGEST_TEST_US = INT64_C(1) << 40;
enum {
    MOST_ROWS = 2000000
};

typedef struct {
    tb_arena *arena;
    sqlite3 *database;
    tb_bytes json;
    tb_saved_plan *plan;
    sqlite3_stmt *row;
    const char *subject; /* what a row is */
    size_t row_number;
    tb_status status;
    tb_error *error;
} reader;

/* A query names each column after its field. */
static void refuse_field(reader *state, int column) {
    if (state->status == TB_OK) {
        char number[32] = "";
        if (state->subject[0]) {
            sqlite3_snprintf(sizeof number, number, " of %s %lld", state->subject,
                             (long long)state->row_number);
        }
        state->status =
            tb_fail(state->error, TB_ERROR_DAMAGED, "the field '%s'%s is missing or wrong",
                    sqlite3_column_name(state->row, column), number);
    }
}

/* SQLite turns the surrogates that stand for stray bytes (base/json.h) into three bytes each. */
static void restore_stray_bytes(char *text) {
    uint8_t *to = (uint8_t *)text;
    for (const uint8_t *from = to; *from; to++) {
        bool is_stray = from[0] == 0xed && (from[1] & 0xfe) == 0xb2 && from[2];
        *to = (uint8_t)(is_stray ? from[1] << 6 | (from[2] & 0x3f) : from[0]);
        from += is_stray ? 3 : 1;
    }
    *to = '\0';
}

static const char *read_text(reader *state, int column) {
    if (sqlite3_column_type(state->row, column) != SQLITE_TEXT) {
        refuse_field(state, column);
        return "";
    }
    const char *lent = (const char *)sqlite3_column_text(state->row, column);
    char *text = lent ? tb_arena_text(state->arena, lent) : NULL;
    if (!text) {
        state->arena->failed = true;
        return "";
    }
    restore_stray_bytes(text);
    return text;
}

static uint64_t read_number(reader *state, int column, int64_t most) {
    bool is_whole = sqlite3_column_type(state->row, column) == SQLITE_INTEGER;
    int64_t number = is_whole ? sqlite3_column_int64(state->row, column) : -1;
    if (number < 0 || number > most) {
        refuse_field(state, column);
        return 0;
    }
    return (uint64_t)number;
}

static void read_format(reader *state) {
    const char *format = (const char *)sqlite3_column_text(state->row, 0);
    if (!format || !tb_text_equals(format, TB_PLAN_FORMAT)) {
        state->status = tb_fail(state->error, TB_ERROR_DAMAGED, "it is not a plan of tiebreak's");
    } else if (read_number(state, 1, INT64_MAX) > TB_PLAN_VERSION) {
        state->status = tb_fail(state->error, TB_ERROR_DAMAGED, "it is from a newer release");
    }
    tb_saved_plan *plan = state->plan;
    const char **texts[] = {&plan->suite, &plan->mode, &plan->context, &plan->filter,
                            &plan->commit};
    int column = 2;
    for (size_t i = 0; i < TB_COUNT_OF(texts); i++) {
        *texts[i] = read_text(state, column++);
    }
    for (; column < sqlite3_column_count(state->row); column++) {
        if (!tb_text_equals(read_text(state, column), "array")) {
            refuse_field(state, column);
        }
    }
}

static void read_input(reader *state) {
    tb_saved_input input = {.kind = read_text(state, 0)};
    input.name = read_text(state, 1);
    input.hash = read_text(state, 2);
    (void)TB_PUSH(state->arena, &state->plan->inputs, input);
}

static void read_test(reader *state) {
    tb_saved_test test = {.id = read_text(state, 0)};
    test.file = read_text(state, 1);
    const char *reason = read_text(state, 2);
    while (test.reason < TB_REASON_COUNT && !tb_text_equals(tb_reason_name(test.reason), reason)) {
        test.reason++;
    }
    if (test.reason == TB_REASON_COUNT) {
        refuse_field(state, 2);
    }
    if (read_number(state, 3, 1) != tb_reason_selects(test.reason)) {
        refuse_field(state, 3);
    }
    test.affected = read_number(state, 4, 1);
    if (tb_reason_selects(test.reason)) {
        test.bundle = read_number(state, 5, INT64_MAX);
        test.cost_us = read_number(state, 6, LONGEST_TEST_US);
    }
    (void)TB_PUSH(state->arena, &state->plan->tests, test);
}

static void read_rows(reader *state, const char *subject, const char *sql,
                      void (*read_row)(reader *)) {
    state->subject = subject;
    state->row_number = 0;
    int result = sqlite3_prepare_v2(state->database, sql, -1, &state->row, NULL);
    if (result == SQLITE_OK) {
        result = sqlite3_bind_text(state->row, 1, (const char *)state->json.data,
                                   (int)state->json.size, SQLITE_STATIC);
    }
    while (state->status == TB_OK && (result == SQLITE_OK || result == SQLITE_ROW)) {
        result = sqlite3_step(state->row);
        if (result == SQLITE_ROW && ++state->row_number > MOST_ROWS) {
            state->status = tb_fail(state->error, TB_ERROR_DAMAGED, "it has more than %d %ss",
                                    MOST_ROWS, subject);
        } else if (result == SQLITE_ROW) {
            read_row(state);
        }
    }
    if (result == SQLITE_NOMEM || state->arena->failed) {
        state->status = tb_fail_memory(state->error);
    } else if (state->status == TB_OK && result != SQLITE_DONE) {
        state->status =
            tb_fail(state->error, TB_ERROR_DAMAGED, "it is not whole JSON in UTF-8 (%s)",
                    sqlite3_errmsg(state->database));
    }
    sqlite3_finalize(state->row);
}

/* SQLite 3.40 takes an array or object that ends with a string for a field's name, and may then
 * crash. */
static bool has_container_as_name(tb_bytes json) {
    bool in_string = false;
    uint8_t last = 0;
    for (size_t i = 0; i < json.size; i++) {
        uint8_t byte = json.data[i];
        if (!in_string && byte == ':' && (last == ']' || last == '}')) {
            return true;
        }
        in_string ^= byte == '"';
        i += in_string && byte == '\\';
        last = byte > ' ' ? byte : last;
    }
    return false;
}

#define FIELD(source, name) "json_extract(" source ", '$." name "') AS \"" name "\""
#define TOP(name) FIELD("?1", name) ", "
/* An item that is a string would be parsed in its turn. */
#define ITEM(name) FIELD("iif(type = 'object', value, NULL)", name)

tb_status tb_plan_decode(tb_arena *arena, tb_bytes json, tb_saved_plan *plan, tb_error *error) {
    static const char HEAD[] =
        "SELECT " TOP("format") TOP("version") TOP("suite") TOP("mode") TOP("context")
            TOP("filter") "ifnull(json_extract(?1, '$.commit'), '') AS \"commit\","
                          " json_type(?1, '$.inputs') AS inputs, json_type(?1, '$.tests') AS tests";
    static const char INPUTS[] = "SELECT " ITEM("kind") ", " ITEM("name") ", " ITEM(
        "hash") " FROM json_each(?1, '$.inputs')";
    static const char TESTS[] =
        "SELECT " ITEM("id") ", " ITEM("file") ", " ITEM("reason") ", " ITEM("selected") ", " ITEM(
            "affected") ", " ITEM("bundle") ", " ITEM("cost_us") " FROM json_each(?1, '$.tests')";
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (tb_bytes_starts(json, BYTE_ORDER_MARK)) {
        json = (tb_bytes){json.data + mark, json.size - mark};
    }
    *plan = (tb_saved_plan){0};
    if (has_container_as_name(json)) {
        return tb_fail(error, TB_ERROR_DAMAGED,
                       "it is not whole JSON: a field's name is no string");
    }
    reader state = {.arena = arena, .json = json, .plan = plan, .error = error};
    if (sqlite3_open(":memory:", &state.database) != SQLITE_OK) {
        state.status = tb_fail_memory(error);
    } else {
        read_rows(&state, "", HEAD, read_format);
        read_rows(&state, "input", INPUTS, read_input);
        read_rows(&state, "test", TESTS, read_test);
    }
    sqlite3_close(state.database);
    return state.status;
}
