#include "support/answers.h"

#include "base/text.h"

#include <stdlib.h>

const char *project_ask(project *app, const char *command, const char *operand,
                        const char *option) {
    bool is_json = option && tb_text_equals(option, "json");
    tb_pair pair = {is_json ? "json" : "detail", is_json ? "true" : option};
    tb_status status = store_command(app, ".tiebreak",
                                     &(tb_command){.name = command,
                                                   .operands = {&operand, operand != NULL},
                                                   .options = &pair,
                                                   .option_count = option != NULL});
    if (status == TB_ERROR_USAGE) {
        return tb_arena_format(app->arena, "error: %s", test_error.message);
    }
    CHECK_OK(status);
    return app->said;
}

void project_record_faults(project *app, int count) {
    app->settings[1] = (tb_setting){"mode", "affected", false};
    for (int i = 0; i < count; i++) {
        const char *fault = tb_arena_format(app->arena, "a + b + %d", i + 1);
        project_edit(app, "app.py", "a + b", fault);
        app->tests[0].outcome = TB_OUTCOME_FAILED;
        project_run(app);
        project_edit(app, "app.py", fault, "a + b");
        app->tests[0].outcome = TB_OUTCOME_PASSED;
        project_run(app);
    }
    app->settings[1] = (tb_setting){0};
}

double number_after(const char *text, const char *label) {
    CHECK(strstr(text, label));
    return strtod(strstr(text, label) + strlen(label), NULL);
}
