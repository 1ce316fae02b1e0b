/* What the plan's tests take, for a budget and for shards. */
#include "engine/plan.h"

enum {
    /* What a runner spends on a test outside the test's own duration. */
    OVERHEAD_US = 100,
    /* Tests stay in one shard if their shared set-up takes this part of their own time, or more. */
    HEAVY_SETUP_PART = 4,
};

static const tb_test *listing_of(const tb_planner *planner, size_t place) {
    static const tb_test UNLISTED = {0};
    return planner->listed && place < planner->runnable_count ? &planner->listed[place] : &UNLISTED;
}

/* Equal for the tests of one class, and for the other tests of one file. */
static uint64_t neighbourhood(const tb_planner *planner, size_t place) {
    const tb_test *listed = listing_of(planner, place);
    uint64_t key = planner->session->planning.tests[place]->file_key;
    bool is_ordered = listed->ordered_groups && listed->ordered_groups <= listed->groups.count;
    for (size_t i = 0; is_ordered && i <= listed->groups.count - listed->ordered_groups; i++) {
        key = tb_hash_text(key, listed->groups.items[i]);
    }
    return key;
}

static uint64_t usual_duration_us(const tb_planning *planning) {
    uint64_t total_us = 0;
    size_t known = 0;
    for (size_t i = 0; i < planning->count; i++) {
        total_us += planning->tests[i]->summary.duration_us;
        known += planning->tests[i]->summary.cases != 0;
    }
    return known ? total_us / known : 0;
}

tb_cost *tb_plan_costs(const tb_planner *planner) {
    tb_arena *arena = &planner->session->arena;
    const tb_planning *planning = &planner->session->planning;
    tb_cost *costs = TB_NEW(arena, tb_cost, planning->count);
    uint64_t usual_us = usual_duration_us(planning);
    tb_map hosts = {0};
    for (uint32_t i = 0; costs && i < planning->count; i++) {
        const tb_summary *summary = &planning->tests[i]->summary;
        uint64_t key = neighbourhood(planner, i);
        uint32_t host = tb_map_get(&hosts, key);
        if (host == TB_NONE) {
            tb_map_put(arena, &hosts, key, host = i);
        }
        costs[i].host = host;
        costs[i].own_us = OVERHEAD_US + (summary->cases ? summary->duration_us : usual_us);
        /* Whichever test came first paid for it. */
        if (summary->shared_setup_us > costs[host].setup_us) {
            costs[host].setup_us = summary->shared_setup_us;
        }
    }
    return costs;
}

static uint32_t first_of(uint32_t *bundles, uint32_t place) {
    while (bundles[place] != place) {
        place = bundles[place] = bundles[bundles[place]];
    }
    return place;
}

static void join(uint32_t *bundles, uint32_t left, uint32_t right) {
    left = first_of(bundles, left);
    right = first_of(bundles, right);
    bundles[left > right ? left : right] = left < right ? left : right;
}

void tb_plan_bundle(const tb_planner *planner) {
    tb_arena *arena = &planner->session->arena;
    tb_planning *planning = &planner->session->planning;
    const tb_cost *costs = planner->costs;
    uint64_t *shared_us = TB_NEW(arena, uint64_t, planning->count);
    planning->costs_us = TB_NEW(arena, uint64_t, planning->count);
    planning->bundles = TB_NEW(arena, uint32_t, planning->count);
    if (!shared_us || !planning->costs_us || !planning->bundles) {
        return;
    }
    for (uint32_t i = 0; i < planning->count; i++) {
        uint32_t host = costs[i].host;
        planning->bundles[i] = i;
        planning->costs_us[i] = costs[i].own_us;
        if (tb_reason_selects(planning->tests[i]->reason)) {
            planning->costs_us[i] += shared_us[host] ? 0 : costs[host].setup_us;
            shared_us[host] += costs[i].own_us;
        }
    }
    for (uint32_t i = 0; i < planning->count; i++) {
        uint32_t host = costs[i].host;
        if (listing_of(planner, i)->ordered_groups ||
            costs[host].setup_us * HEAVY_SETUP_PART >= shared_us[host]) {
            join(planning->bundles, host, i);
        }
    }
    for (size_t i = 0; i < planner->precedences.count; i++) {
        tb_precedence pair = planner->precedences.items[i];
        if (tb_reason_selects(planning->tests[pair.later]->reason)) {
            join(planning->bundles, pair.earlier, pair.later);
        }
    }
    for (uint32_t i = 0; i < planning->count; i++) {
        planning->bundles[i] = first_of(planning->bundles, i);
    }
}
