#ifndef TB_IMPACT_EXPOSURE_H
#define TB_IMPACT_EXPOSURE_H

#include "impact/impact.h"

/* Fills `is_quiet`, once all else is known. */
void tb_impact_find_quiet(tb_impact *impact);

#endif
