#include "engine/churn.h"

#include <string.h>

static const char NOTE[] = "history";

void tb_churn_warn_unknown(tb_session *session, const char *name) {
    static const char CAUSE[] = "which is no commit of this repository";
    for (size_t i = 0; i < session->messages.count; i++) {
        name = strstr(session->messages.items[i].text, CAUSE) ? NULL : name;
    }
    if (name) {
        tb_say(session, TB_MESSAGE_WARNING,
               "ignore_commits names '%.200s', %s; give its whole id, or fetch it", name, CAUSE);
    }
}

void tb_churn_save(tb_session *session, tb_store *store) {
    tb_writer writer = {.arena = &session->arena};
    tb_history_encode(&session->assessment.history, &writer);
    tb_store_set_note(store, "", NOTE, tb_writer_bytes(&writer));
}

tb_status tb_churn_read(tb_session *session, const tb_text_list *paths, tb_error *error) {
    tb_history *history = &session->assessment.history;
    bool is_first = !history->ignored;
    tb_status status = TB_OK;
    if (is_first) {
        tb_store_begin(session->store, false);
        tb_history_decode(&session->arena, tb_store_note(session->store, &session->arena, "", NOTE),
                          history);
        status = tb_store_end(session->store, TB_OK, error);
        history->ignored = &session->settings.of[TB_SET_IGNORE_COMMITS].items;
    }
    if (status == TB_OK) {
        status = tb_history_update(&session->arena, session->places.root, paths, history, error);
    }
    if (is_first && history->problem) {
        tb_say(session, TB_MESSAGE_INFO, "selecting without git history: %s", history->problem);
    }
    tb_churn_warn_unknown(session, history->unknown_commit);
    return status;
}
