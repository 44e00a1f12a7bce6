#include "factor.h"
int twice (int x) { return FACTOR * x; }
