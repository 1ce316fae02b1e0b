/* `prune`: tidies the store now, and further than a run would, and shrinks its file. */
#include "base/clock.h"
#include "base/paths.h"
#include "engine/commands/command.h"
#include "engine/report.h"
#include "store/tidy.h"

enum {
    OPTION_MAX_SIZE,
    OPTION_OLDER_THAN,
    OPTION_COUNT
};

enum {
    MEBIBYTE = 1 << 20,
    GENTLE_HALVINGS = 10
};

static const tb_value_row OPTIONS[OPTION_COUNT] = {
    [OPTION_MAX_SIZE] = TB_COUNT_ROW("max_size", "", 1000000,
                                     "drop old history until the store is within this many MiB"),
    [OPTION_OLDER_THAN] =
        TB_COUNT_ROW("older_than", "", 10000,
                     "drop the runs older than this many days, and passes not confirmed since"),
};

static tb_status tidy(const tb_call *call, tb_store *store, unsigned halvings, uint64_t *size,
                      tb_error *error) {
    const int64_t day_us = INT64_C(86400) * 1000000;
    const tb_setting_value *days = &call->options[OPTION_OLDER_THAN];
    tb_store_begin(store, true);
    if (days->given) {
        tb_store_forget_before(store, tb_clock_wall_ns() / 1000 - days->whole * day_us);
    }
    tb_store_tidy_harder(store, halvings);
    tb_status status = tb_store_end(store, TB_OK, error);
    return status == TB_OK ? tb_store_compact(store, size, error) : status;
}

/* It is tried on a copy first, so that no history is given up for a size that is out of reach. */
static tb_status shrink(const tb_call *call, uint64_t most, uint64_t *size, tb_error *error) {
    tb_session *session = call->session;
    tb_store *copy = NULL;
    uint64_t least = 0;
    tb_status status = tb_store_copy(session->store, &copy, error);
    status = status == TB_OK ? tidy(call, copy, TB_MOST_HALVINGS, &least, error) : status;
    tb_store_close(copy);
    if (status == TB_OK && least > most) {
        tb_say(session, TB_MESSAGE_WARNING,
               "the store cannot shrink to %u MiB, so its history was kept: the tests' latest "
               "outcomes and traces alone take %s",
               call->options[OPTION_MAX_SIZE].whole, tb_phrase_size(session, least));
        return TB_OK;
    }
    for (unsigned step = 1; status == TB_OK && *size > most && step <= GENTLE_HALVINGS + 1;
         step++) {
        status = tidy(call, session->store, step <= GENTLE_HALVINGS ? step : TB_MOST_HALVINGS, size,
                      error);
    }
    return status;
}

static tb_status run(tb_call *call, tb_error *error) {
    tb_session *session = call->session;
    const tb_setting_value *max_size = &call->options[OPTION_MAX_SIZE];
    uint64_t most = max_size->given ? (uint64_t)max_size->whole * MEBIBYTE : UINT64_MAX;
    uint64_t before =
        tb_file_stat(tb_path_join(&session->arena, session->places.store, TB_STORE_FILE)).size;
    uint64_t after = 0;
    if (!session->writes) {
        return tb_fail(error, TB_ERROR_USAGE,
                       "prune changes the store, but read_only or dry_run is on");
    }
    if (!tb_store_is_on_disk(session->store)) {
        tb_write_format(&call->text, "there is no store to prune in %s\n", session->places.store);
        return TB_OK;
    }
    tb_caches_remove(session);
    tb_status status = tidy(call, session->store, 0, &after, error);
    if (status == TB_OK && after > most) {
        status = shrink(call, most, &after, error);
    }
    tb_write_format(&call->text, "pruned the store from %s to %s\n",
                    tb_phrase_size(session, before), tb_phrase_size(session, after));
    return status;
}

const tb_command_row TB_COMMAND_PRUNE = {
    .info = {"prune", "shrink the store; no test is settled by what it drops", "",
             "--older-than 30\n"
             "--max-size 100"},
    .options = OPTIONS,
    .option_count = OPTION_COUNT,
    .access = TB_STORE_EXISTING,
    .run = run,
};
