/* The parts of `evaluate`. evaluate.c reads the options, evaluate_selection.c judges the scorers,
 * and evaluate_text.c and evaluate_json.c write what it found. */
#ifndef TB_ENGINE_COMMANDS_EVALUATE_H
#define TB_ENGINE_COMMANDS_EVALUATE_H

#include "engine/commands/command.h"
#include "rank/evaluation.h"

typedef struct {
    tb_protocol protocol; /* `judged` is 0 to have the samples decide */
    const char *split_name;
    unsigned sources; /* a bit for each whose samples are used at all */
    tb_text_list features;
    bool by_file;
    bool search;
    size_t commits; /* from which fault-proneness is learned */
    bool as_json;
} tb_evaluate_request;

/* One language's evaluation. */
typedef struct {
    const tb_evaluate_request *request;
    tb_language language;
    double recall;
    unsigned judged;     /* sources */
    uint64_t features;   /* as in features/sets.h */
    bool as_a_run;       /* it fits and selects as a run does, and not as the papers do */
    const char *problem; /* why there are no figures, or NULL */
    tb_evaluation result;
    const float *importance[TB_LEARNER_COUNT]; /* for each feature of features/sets.h */
} tb_evaluate_report;

/* Appends text, or one JSON value, for every language that has samples. */
tb_status tb_evaluate_selection(tb_call *call, const tb_evaluate_request *request, tb_error *error);

/* The same for the models of fault-proneness. It reads git. */
tb_status tb_evaluate_faults(tb_call *call, const tb_evaluate_request *request, tb_error *error);

void tb_evaluate_write_text(tb_call *call, const tb_evaluate_report *report);
void tb_evaluate_write_json(tb_writer *json, const tb_evaluate_report *report);

/* As the options spell it. */
const char *tb_evaluate_source_name(tb_sample_source source);

#endif
