#include "fuzzing.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  fuzz_load ("f.program_test", data, size);
  return 0;
}
