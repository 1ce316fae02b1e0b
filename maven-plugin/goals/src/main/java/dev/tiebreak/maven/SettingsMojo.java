package dev.tiebreak.maven;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugins.annotations.Parameter;

/** The engine's settings, as a goal's parameters. The engine checks them and has the defaults. */
abstract class SettingsMojo extends AbstractMojo {
    /**
     * select: the affected tests that are likely to fail; affected: all those; order: all tests.
     */
    @Parameter(property = "tiebreak.mode")
    private String mode;

    /** The share of failing tests that a model's cutoff must keep. */
    @Parameter(property = "tiebreak.recall")
    private String recall;

    /** rule, forest, boosting, or auto: the rule until a model has earned its place. */
    @Parameter(property = "tiebreak.scorer")
    private String scorer;

    /** predictive: the likeliest failure first; keep: Surefire's own order; or another strategy. */
    @Parameter(property = "tiebreak.order")
    private String order;

    /** The chance that a dropped test runs anyway, to count misses. */
    @Parameter(property = "tiebreak.audit")
    private String audit;

    /** A git ref whose merge base with HEAD counts as passing, for tests with no record. */
    @Parameter(property = "tiebreak.base")
    private String base;

    /** Run the most valuable tests that fit this time, such as 10m or 25%. */
    @Parameter(property = "tiebreak.budget")
    private String budget;

    /** Run one of several parts of the tests, such as 2/8. */
    @Parameter(property = "tiebreak.shard")
    private String shard;

    /** Print the plan; run nothing and write no state. */
    @Parameter(property = "tiebreak.dryRun")
    private String dryRun;

    /** Write the plan to this file, as JSON. */
    @Parameter(property = "tiebreak.plan")
    private String plan;

    /** Run the plan that was saved in this file. */
    @Parameter(property = "tiebreak.replay")
    private String replay;

    /** Append a summary of the run to this file, as Markdown. */
    @Parameter(property = "tiebreak.summary")
    private String summary;

    /** Use the store, and change nothing in it. */
    @Parameter(property = "tiebreak.readOnly")
    private String readOnly;

    /** How long the train goal learns from mutants and past fixes. */
    @Parameter(property = "tiebreak.train")
    private String train;

    /** Commits that training, the cutoff and the history features must not use. */
    @Parameter(property = "tiebreak.ignoreCommits")
    private List<String> ignoreCommits;

    /** Words that mark a commit as a fix. */
    @Parameter(property = "tiebreak.fixWords")
    private List<String> fixWords;

    /** Globs of test classes that are never left out. */
    @Parameter(property = "tiebreak.alwaysRun")
    private List<String> alwaysRun;

    /** Files that no trace sees, each tied to all tests or to some. */
    @Parameter(property = "tiebreak.inputs")
    private List<String> inputs;

    /** Globs of files, dependencies and variables that never count. */
    @Parameter(property = "tiebreak.ignore")
    private List<String> ignore;

    /** Environment variables under which a pass was earned. */
    @Parameter(property = "tiebreak.context")
    private List<String> context;

    /** The store's folder, from the top folder of the reactor. */
    @Parameter(property = "tiebreak.store")
    private String store;

    /** Threads for scanning, planning and learning; 0 for one per processor. */
    @Parameter(property = "tiebreak.threads")
    private String threads;

    /** Fail, where a fault in tiebreak would cost a full run. */
    @Parameter(property = "tiebreak.strict")
    private String strict;

    /** Switch tiebreak off. */
    @Parameter(property = "tiebreak.disable")
    private String disable;

    /** Each setting by name, with null for those that are not given. */
    Map<String, String> configured() {
        Map<String, String> values = new LinkedHashMap<>();
        values.put("mode", mode);
        values.put("recall", recall);
        values.put("scorer", scorer);
        values.put("order", order);
        values.put("audit", audit);
        values.put("base", base);
        values.put("budget", budget);
        values.put("shard", shard);
        values.put("dryRun", dryRun);
        values.put("plan", plan);
        values.put("replay", replay);
        values.put("summary", summary);
        values.put("readOnly", readOnly);
        values.put("train", train);
        values.put("ignoreCommits", lines(ignoreCommits));
        values.put("fixWords", lines(fixWords));
        values.put("alwaysRun", lines(alwaysRun));
        values.put("inputs", lines(inputs));
        values.put("ignore", lines(ignore));
        values.put("context", lines(context));
        values.put("store", store);
        values.put("threads", threads);
        values.put("strict", strict);
        values.put("disable", disable);
        return values;
    }

    static String lines(List<String> items) {
        return items == null || items.isEmpty() ? null : String.join("\n", items);
    }
}
