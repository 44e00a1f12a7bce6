/* Reading the small files of sysfs. Each @folder may be NULL, for one that does not exist. */
#pragma once

#include "fl-sensor-reading.h"

/* A file holds at most one page. */
#define FL_SYSFS_FILE_BYTES 4096

/* Returns the number of bytes, which a zero follows in @contents; 0 if the file cannot be read. */
gsize fl_sysfs_read (const char *folder, const char *name, char contents[FL_SYSFS_FILE_BYTES + 1]);

/* Fails unless the file holds one whole number that is not negative. */
gboolean fl_sysfs_read_number (const char *folder, const char *name, guint64 *number);

/* Sets @sensor to the file's number times @scale. Returns whether that was possible. */
gboolean fl_sysfs_read_sensor (const char *folder, const char *name, double scale,
                               FlSensorReading *reading, FlSensor sensor);

/* Returns: (transfer full): the paths in @folder whose names match the shell's @pattern. */
GStrv fl_sysfs_list (const char *folder, const char *pattern);
