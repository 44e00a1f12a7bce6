/* OpenCL's printf, on the host. Any thread may call it. */
#pragma once

#include "fl-type.h"

/* An argument: a string or numbers. With neither, it is an address. It owns nothing. */
typedef struct {
  const char *string;
  const void *numbers;
  FlType type;
} FlPrintfValue;

/* Numbers follow the thread's locale. @format may be a stranger's, and need not fit the values. */
void fl_printf_append (GString *text, const char *format, const FlPrintfValue *values, guint count);
