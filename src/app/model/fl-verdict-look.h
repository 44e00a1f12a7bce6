#pragma once

#include "fl-totals.h"
#include "fl-verdict.h"

/* The status whose icon and colour stand for a verdict. */
FlStatus fl_verdict_get_look (FlVerdictKind kind);
