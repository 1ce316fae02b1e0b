package dev.tiebreak.trainer;

import java.util.Timer;
import java.util.TimerTask;
import java.util.function.LongSupplier;

/**
 * Collects the garbage of Maven's JVM early. By default a heap may take a quarter of the machine,
 * and a compiler's garbage fills gigabytes of it before the JVM sees a need.
 */
final class Sweeper extends TimerTask {
    static final long LEAST_LIMIT_BYTES = 192L << 20;

    private static final long PERIOD_MS = 50;

    private final LongSupplier usedBytes;
    private final Runnable collector;

    private long limit = LEAST_LIMIT_BYTES;

    Sweeper(LongSupplier usedBytes, Runnable collector) {
        this.usedBytes = usedBytes;
        this.collector = collector;
    }

    /** Sweeps this JVM until the timer is cancelled. */
    static Timer start() {
        Runtime heap = Runtime.getRuntime();
        Timer timer = new Timer("tiebreak-sweeper", true);
        timer.schedule(
                new Sweeper(() -> heap.totalMemory() - heap.freeMemory(), heap::gc), 0, PERIOD_MS);
        return timer;
    }

    /** A collection costs as much as what survives it, so a large build gets room to match. */
    @Override
    public void run() {
        if (usedBytes.getAsLong() > limit) {
            collector.run();
            limit = Math.max(LEAST_LIMIT_BYTES, 2 * usedBytes.getAsLong());
        }
    }
}
