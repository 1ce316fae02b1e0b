package dev.tiebreak.trainer;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class SweeperTest {
    private static final long LIMIT = Sweeper.LEAST_LIMIT_BYTES;

    private long live;
    private long garbage;

    private final Sweeper sweeper = new Sweeper(() -> live + garbage, () -> garbage = 0);

    private long leftOf(long newGarbage) {
        garbage = newGarbage;
        sweeper.run();
        return garbage;
    }

    @Test
    void collectsOnlyPastTheLimit() {
        assertEquals(LIMIT, leftOf(LIMIT));
        assertEquals(0, leftOf(LIMIT + 1));
        assertEquals(LIMIT, leftOf(LIMIT));
    }

    @Test
    void givesALargeBuildRoomForAsLongAsItNeedsIt() {
        live = 3 * LIMIT;
        assertEquals(0, leftOf(1));
        assertEquals(live, leftOf(live));
        live = 0;
        assertEquals(0, leftOf(7 * LIMIT));
        assertEquals(0, leftOf(LIMIT + 1));
    }
}
