package dev.tiebreak.trainer;

import dev.tiebreak.bridge.EngineException;
import dev.tiebreak.bridge.Job;
import dev.tiebreak.bridge.Message;
import dev.tiebreak.bridge.Options.Role;
import dev.tiebreak.bridge.Training;
import dev.tiebreak.trainer.code.Alteration;
import dev.tiebreak.trainer.code.UnbuiltException;
import dev.tiebreak.trainer.copy.Originals;
import dev.tiebreak.trainer.copy.ProjectCopy;
import dev.tiebreak.trainer.copy.Scratch;
import dev.tiebreak.trainer.copy.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Timer;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Does the engine's jobs, in a copy of the project, until the engine has no more. */
public final class Trainer implements AutoCloseable {
    /** How many suites keep their workers between jobs. */
    private static final int WARM_SUITES = 3;

    private final Training training;
    private final Consumer<List<Message>> screen;
    private final Consumer<String> details;
    private final Scratch scratch;
    private final Timer sweeping;
    private final Thread hook = new Thread(this::abandon);
    private final List<Bench> benches = new CopyOnWriteArrayList<>();
    private final Deque<Bench> warm = new ArrayDeque<>();

    private ProjectCopy copy;
    private Snapshot built;
    private Alteration applied = Alteration.NONE;
    private volatile boolean ending;

    /** The consumers take the engine's lines, and lines for verbose output. */
    public Trainer(Training training, Consumer<List<Message>> screen, Consumer<String> details)
            throws IOException {
        this.training = training;
        this.screen = screen;
        this.details = details;
        scratch = new Scratch(Path.of(System.getProperty("java.io.tmpdir")));
        sweeping = Sweeper.start();
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Makes the copy. The caller builds it, and traces its tests. */
    public ProjectCopy copy(Originals originals) throws IOException {
        copy = new ProjectCopy(originals, scratch);
        return copy;
    }

    /** Trains on the copy's suites, and fits the model. */
    public void train(List<Subject> subjects)
            throws EngineException, IOException, InterruptedException {
        for (Subject subject : subjects) {
            if (!benches.isEmpty() && training.timeLeft().isZero()) {
                break;
            }
            Bench bench = new Bench(subject, copy, scratch, details);
            benches.add(bench);
            subject.options.setPaths(Role.CODE, bench.code);
            training.addSuite(subject.options, subject.runner, bench.mutants.sites());
        }
        built = copy.snapshot();
        for (Job job = training.next(); job.kind != Job.Kind.NONE; job = training.next()) {
            screen.accept(training.messages());
            Bench bench = use(benches.get(job.suite));
            if (job.kind == Job.Kind.BUILD) {
                boolean builds = build(bench, job);
                stallIfEnding();
                training.reportBuilt(builds);
            } else {
                test(bench, job);
                stallIfEnding();
                training.reportTests(job);
            }
        }
        stopWorkers();
        training.finish();
        screen.accept(training.messages());
    }

    /**
     * Once Maven has been told to end, this never returns: what fails while the copy is being
     * deleted must be neither recorded nor shown.
     */
    public void stallIfEnding() {
        while (ending) {
            LockSupport.park();
        }
    }

    @Override
    public void close() throws IOException {
        stallIfEnding();
        sweeping.cancel();
        try (scratch) {
            for (Bench bench : benches) {
                bench.close();
            }
        }
        Runtime.getRuntime().removeShutdownHook(hook);
    }

    private boolean build(Bench bench, Job job) throws IOException, InterruptedException {
        applied.undo();
        applied = Alteration.NONE;
        try {
            applied = bench.make(job);
            applied.apply();
            if (!applied.written().isEmpty()) {
                details.accept("altered " + String.join(", ", applied.written()));
                bench.workers.verify(applied.written());
            }
            return true;
        } catch (UnbuiltException fault) {
            details.accept("a change does not build: " + fault.getMessage());
            return false;
        }
    }

    private void test(Bench bench, Job job) throws IOException, InterruptedException {
        bench.workers.run(job, applied.isEmpty());
        applied.undo();
        built.restore();
        applied.apply();
    }

    private Bench use(Bench bench) {
        warm.remove(bench);
        warm.addFirst(bench);
        if (warm.size() > WARM_SUITES) {
            warm.removeLast().workers.stop();
        }
        return bench;
    }

    private void stopWorkers() {
        benches.forEach(bench -> bench.workers.stop());
    }

    private void abandon() {
        ending = true;
        stopWorkers();
        scratch.delete();
    }
}
