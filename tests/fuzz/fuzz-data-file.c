#include "fuzzing.h"

/* Under a name that says nothing, the contents alone decide what the file is. */
int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  fuzz_fit ("f.dat", data, size);
  return 0;
}
