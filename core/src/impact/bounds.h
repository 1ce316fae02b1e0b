/* Where a change stops spreading. Without these bounds, one common name or one cache would change
 * most of a program. Each holds back only what traces would show anyway. */
#ifndef TB_IMPACT_BOUNDS_H
#define TB_IMPACT_BOUNDS_H

#include "impact/impact.h"

/* A guess from a name alone would let one common name change everything, so it carries a change on
 * only if that is one which traces cannot show, and only to a file that can load the edit. */
bool tb_guess_carries(const tb_impact *impact, uint32_t user, tb_level level);

/* A table or an alias of functions holds the same ones however they are declared, and traces show
 * who calls them. Whatever is handed a function in a call may look at its signature. */
bool tb_only_holds_references(const tb_unit *unit);

/* A holder with no decorator to answer for it runs whenever it is called, so traces show its
 * callers better than a guess from its name does. */
tb_level tb_level_by_name(const tb_impact *impact, uint32_t node);

/* A hook that the runner calls before any test, and that so never sees what tests write. */
bool tb_is_early_hook(const tb_graph *graph, uint32_t node);

/* A table that functions fill only once tests run: all that was computed from it came before. */
bool tb_changes_only_later(const tb_impact *impact, uint32_t node);

/* Whether code may depend on this member without naming it. */
bool tb_changes_owner(const tb_impact *impact, uint32_t member, uint32_t owner);

#endif
