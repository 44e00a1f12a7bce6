/* faultline-clc: the only program that links libclang. */
#include "fl-clc-protocol.h"

#include <clang-c/Index.h>
#include <stdio.h>

int
main (void)
{
  CXString version = clang_getClangVersion ();

  printf ("%s %s, %s\n", FL_CLC_PROGRAM, FL_VERSION, clang_getCString (version));
  clang_disposeString (version);
  return 0;
}
