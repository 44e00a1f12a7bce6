#include "fuzzing.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  fuzz_fit ("f.npy", data, size);
  return 0;
}
