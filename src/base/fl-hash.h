/* Scrambles a number, the same way on every machine. Any thread may call it. */
#pragma once

#include <glib.h>

/* A bijection of 32-bit numbers in which each input bit changes about half of the output bits:
 * the finaliser of MurmurHash3, which is in the public domain. */
static inline guint32
fl_hash (guint32 value)
{
  value = (value ^ value >> 16) * 0x85ebca6bu;
  value = (value ^ value >> 13) * 0xc2b2ae35u;
  return value ^ value >> 16;
}
