#include "fl-sensor-files.h"

#include <fcntl.h>
#include <unistd.h>

gsize
fl_sysfs_read (const char *folder, const char *name, char contents[FL_SYSFS_FILE_BYTES + 1])
{
  g_autofree char *path = folder != NULL ? g_build_filename (folder, name, NULL) : NULL;
  int fd = path != NULL ? open (path, O_RDONLY | O_CLOEXEC) : -1;
  gssize count = 0;

  /* The kernel gives all of a file in one read. */
  if (fd >= 0) {
    count = read (fd, contents, FL_SYSFS_FILE_BYTES);
    close (fd);
  }
  count = MAX (count, 0);
  contents[count] = '\0';
  return count;
}

gboolean
fl_sysfs_read_number (const char *folder, const char *name, guint64 *number)
{
  char text[FL_SYSFS_FILE_BYTES + 1];

  fl_sysfs_read (folder, name, text);
  return g_ascii_string_to_unsigned (g_strstrip (text), 10, 0, G_MAXUINT64, number, NULL);
}

gboolean
fl_sysfs_read_sensor (const char *folder, const char *name, double scale, FlSensorReading *reading,
                      FlSensor sensor)
{
  guint64 number;

  return fl_sysfs_read_number (folder, name, &number) &&
         fl_sensor_reading_set (reading, sensor, (double) number * scale);
}

GStrv
fl_sysfs_list (const char *folder, const char *pattern)
{
  g_autoptr (GDir) listing = folder != NULL ? g_dir_open (folder, 0, NULL) : NULL;
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  const char *name;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL) {
    g_autofree char *path = g_build_filename (folder, name, NULL);

    if (g_pattern_match_simple (pattern, name))
      g_strv_builder_add (paths, path);
  }
  return g_strv_builder_end (paths);
}
