/* Reads a check-up's record from anywhere. Any thread may call it, and the caller owns the
 * result. */
#pragma once

#include "fl-checkup-record.h"

/* @json may hold anything. @path is for messages. */
FlCheckupRecord *fl_checkup_parse (GBytes *json, const char *path, GError **error);
