/* Keeping a time budget while the tests run, since they may be slower than they were recorded. */
#include "engine/plan.h"
#include "engine/report.h"

static bool has_deadline(const tb_session *session) {
    return session->planning.done && session->planning.budget_us && session->workers == 1 &&
           session->settings.of[TB_SET_BUDGET].duration_us;
}

void tb_deadline_start(const tb_planner *planner) {
    tb_session *session = planner->session;
    tb_planning *planning = &session->planning;
    tb_deadline *deadline = &planning->deadline;
    size_t count = planning->budget_us ? planning->count : 0;
    *deadline = (tb_deadline){.is_reserved = TB_NEW(&session->arena, bool, count)};
    if (!deadline->is_reserved || !count) {
        return;
    }
    for (size_t i = 0; i < planner->precedences.count; i++) {
        tb_precedence pair = planner->precedences.items[i];
        deadline->is_reserved[pair.earlier] |=
            tb_reason_selects(planning->tests[pair.later]->reason);
    }
    for (size_t i = 0; i < count; i++) {
        deadline->is_reserved[i] |= planning->tests[i]->reason <= TB_REASON_LAST_MUST;
        deadline->reserved_us += deadline->is_reserved[i] ? planning->costs_us[i] : 0;
    }
}

bool tb_session_admit(tb_session *session, const char *id, uint64_t elapsed_us) {
    tb_planning *planning = &session->planning;
    tb_deadline *deadline = &planning->deadline;
    uint32_t place = tb_map_get(&planning->by_key, tb_key_test(session->suite, id));
    if (session->stage != TB_STAGE_PREPARED || !has_deadline(session) || place == TB_NONE) {
        return true;
    }
    uint64_t cost_us = planning->costs_us[place];
    if (deadline->is_reserved[place]) {
        deadline->reserved_us -= cost_us < deadline->reserved_us ? cost_us : deadline->reserved_us;
    } else if (elapsed_us + deadline->ahead_us + cost_us + deadline->reserved_us >
               planning->budget_us) {
        deadline->cut_count += tb_reason_selects(planning->tests[place]->reason);
        planning->tests[place]->reason = TB_REASON_OVER_BUDGET;
        return false;
    }
    deadline->ahead_us = cost_us;
    return true;
}

void tb_deadline_end(tb_session *session) {
    tb_planning *planning = &session->planning;
    if (!planning->deadline.cut_count) {
        return;
    }
    size_t kept = 0;
    tb_index_list cut = {0};
    for (size_t turn = 0; turn < planning->selected_count; turn++) {
        uint32_t place = planning->order[turn];
        if (tb_reason_selects(planning->tests[place]->reason)) {
            planning->order[kept++] = place;
        } else {
            (void)TB_PUSH(&session->arena, &cut, place);
        }
    }
    planning->selected_count = kept;
    for (size_t i = 0; i < cut.count; i++) {
        planning->order[kept + i] = cut.items[i];
    }
    tb_report_deadline(session);
}
