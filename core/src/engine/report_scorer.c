#include "engine/model.h"
#include "engine/report.h"

#include <math.h>

enum {
    JSON_DECIMALS = 6
};

static const char *phrase_learner(tb_learner learner) {
    return learner == TB_LEARNER_FOREST ? "the forest" : "the boosted trees";
}

/* "recall 0.96 on 50 held-out real faults". A bound is rounded down. */
static const char *phrase_evidence(tb_session *session, const tb_cutoff *cutoff) {
    const tb_scorer *scorer = &session->assessment.learned.scorer;
    uint32_t mutants = scorer->faults - scorer->real_faults;
    tb_writer text = {.arena = &session->arena};
    tb_write_format(&text, "recall %s",
                    tb_phrase_share(session, floor(cutoff->recall * 100 + 1e-3) / 100));
    if (tb_scorer_trusts_real(scorer) || !mutants) {
        tb_write_format(&text, " on %s",
                        tb_phrase_count(session, scorer->real_faults, "held-out real fault"));
    } else {
        tb_write_format(&text, ", checked on mutants only: %s, and %u of the %d real faults needed",
                        tb_phrase_count(session, mutants, "held-out set"),
                        (unsigned)scorer->real_faults, TB_SCORER_REAL_FAULTS_TO_TRUST);
    }
    tb_write_format(&text, "%s", cutoff->widened ? "; widened after recent misses" : "");
    return tb_writer_text(&text);
}

const char *tb_phrase_scorer(tb_session *session) {
    const tb_cutoff *cutoff = &session->assessment.cutoff;
    tb_writer text = {.arena = &session->arena};
    if (session->assessment.by_model) {
        tb_write_format(&text, "%s (%s)", phrase_learner(cutoff->learner),
                        phrase_evidence(session, cutoff));
    } else {
        tb_write_format(&text, "the rule");
    }
    return tb_writer_text(&text);
}

void tb_report_scorer(tb_session *session) {
    const tb_settings *settings = &session->settings;
    const tb_assessment *assessment = &session->assessment;
    unsigned choice = settings->of[TB_SET_SCORER].whole;
    bool scored = false;
    for (size_t i = 0; i < session->planning.count; i++) {
        scored |= session->planning.tests[i]->features != NULL;
    }
    if (!scored || assessment->by_model) {
        return;
    }
    if (choice == TB_SCORER_FOREST || choice == TB_SCORER_BOOSTING) {
        tb_say(session, TB_MESSAGE_INFO,
               "%s needs %d recorded changes that broke a test and has %u, so the rule decides",
               choice == TB_SCORER_FOREST ? "the forest" : "boosting", TB_SCORER_FAULTS_TO_FIT,
               (unsigned)assessment->learned.scorer.faults);
    } else if (settings->of[TB_SET_RECALL].given) {
        tb_say(session, TB_MESSAGE_INFO, "the rule decides, and it has no recall setting");
    }
}

void tb_model_report_widening(tb_session *session, bool still_decides) {
    tb_say(session, TB_MESSAGE_INFO,
           "recent faults show that the model's cutoff does not keep a recall of %s, so %s",
           tb_phrase_share(session, session->settings.of[TB_SET_RECALL].share),
           still_decides ? "it has been widened" : "the rule takes over");
}

static unsigned percent(float share) {
    return (unsigned)lroundf(share * 100);
}

static void report_model(tb_session *session, tb_learner learner) {
    const tb_scorer *scorer = &session->assessment.learned.scorer;
    tb_cutoff cutoff = tb_cutoff_for(scorer, learner, session->settings.of[TB_SET_RECALL].share);
    tb_say(session, TB_MESSAGE_INFO, "%s: %u%% of the affected tests' time (%s)",
           phrase_learner(learner), percent(cutoff.held_out.cost),
           phrase_evidence(session, &cutoff));
}

void tb_model_report_training(tb_session *session) {
    const tb_scorer *scorer = &session->assessment.learned.scorer;
    if (!scorer->usable) {
        tb_say(session, TB_MESSAGE_INFO,
               "a model needs %d changes that broke a test and has %u, so the rule decides",
               TB_SCORER_FAULTS_TO_FIT, (unsigned)scorer->faults);
        return;
    }
    for (size_t i = 0; i < TB_LEARNER_COUNT; i++) {
        report_model(session, (tb_learner)i);
    }
    tb_say(session, TB_MESSAGE_INFO,
           "the rule: %u%% of the affected tests' time (recall %s on the same)",
           percent(scorer->rule.cost),
           tb_phrase_share(session, fminf(scorer->rule.mean, scorer->rule.pooled)));
    tb_cutoff best = tb_cutoff_best(scorer, session->settings.of[TB_SET_RECALL].share);
    if (best.earned) {
        tb_say(session, TB_MESSAGE_INFO, "from now on, scorer=auto uses %s",
               phrase_learner(best.learner));
    } else if (scorer->faults < TB_SCORER_FAULTS_TO_EARN) {
        tb_say(session, TB_MESSAGE_INFO,
               "scorer=auto keeps the rule until there are %d changes that broke a test; there "
               "are %u",
               TB_SCORER_FAULTS_TO_EARN, (unsigned)scorer->faults);
    } else {
        tb_say(session, TB_MESSAGE_INFO,
               "scorer=auto keeps the rule, as no model needs less time%s",
               best.held_out.cost < scorer->rule.cost ? " without running more tests" : "");
    }
}

void tb_model_write_json(const tb_session *session, tb_writer *json) {
    const tb_assessment *assessment = &session->assessment;
    const tb_scorer *scorer = &assessment->learned.scorer;
    if (!assessment->by_model) {
        tb_write_format(json, "null");
        return;
    }
    tb_write_format(json, "{\"cutoff\": ");
    tb_write_decimal(json, assessment->cutoff.cutoff, JSON_DECIMALS);
    tb_write_format(json, ", \"held_out_recall\": ");
    tb_write_decimal(json, assessment->cutoff.recall, JSON_DECIMALS);
    tb_write_format(json, ", \"held_out_faults\": %u, \"real_faults\": %u, \"widened\": %s}",
                    (unsigned)tb_scorer_basis(scorer), (unsigned)scorer->real_faults,
                    assessment->cutoff.widened ? "true" : "false");
}
