#include "fl-clc-protocol.h"

#include "fl-host.h"

char *
fl_clc_find_program (void)
{
  return fl_host_find_beside_program (FL_CLC_PROGRAM);
}
