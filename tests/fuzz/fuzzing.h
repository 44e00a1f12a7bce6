/* What the libFuzzer targets share. */
#pragma once

#include "fl-case.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

/* Loads the bytes as a file of that name, with no disk and a made-up compiler. What loads must be
 * written as a case that reads back alike. */
void fuzz_load (const char *name, const uint8_t *data, size_t size);
/* Fits the bytes to buffers with and without a type and a shape. */
void fuzz_fit (const char *name, const uint8_t *data, size_t size);
