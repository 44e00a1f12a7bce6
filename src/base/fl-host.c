#include "fl-host.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

/* Otherwise the next file or socket would take the number of a closed stream, and get all that is
 * printed. Writing to the placeholder fails as it would have, and no other program inherits it. */
static void
reserve_closed_streams (void)
{
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    if (fcntl (fd, F_GETFD) < 0)
      open ("/dev/null", O_RDONLY | O_CLOEXEC);
}

void
fl_host_init (gboolean translate)
{
  g_autofree char *installed = fl_host_find_beside_program ("../share/locale");
  g_autofree char *built = fl_host_find_beside_program ("../po");

  reserve_closed_streams ();
  setlocale (translate ? LC_ALL : LC_CTYPE, "");
  bindtextdomain (GETTEXT_PACKAGE, g_file_test (built, G_FILE_TEST_IS_DIR) ? built : installed);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);

  /* A write past the file size limit should fail with a message, not end the program. */
  signal (SIGXFSZ, SIG_IGN);
  /* Nor should a reader that leaves early, such as head(1), end it before its files are saved. */
  signal (SIGPIPE, SIG_IGN);
}

char *
fl_host_find_beside_program (const char *relative_path)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program != NULL ? program : ".");

  return g_canonicalize_filename (relative_path, g_path_is_absolute (folder) ? folder : NULL);
}

/* The number that follows @label in a file of the kernel's, or @fallback. */
static guint64
read_number (const char *path, const char *label, guint64 fallback)
{
  g_autofree char *text = NULL;
  const char *start;
  char *end;
  guint64 number;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    return fallback;
  start = strstr (text, label);
  if (start == NULL)
    return fallback;
  start += strlen (label);
  number = g_ascii_strtoull (start, &end, 10);
  return end > start ? number : fallback;
}

guint64
fl_host_available_bytes (void)
{
  guint64 available = read_number ("/proc/meminfo", "MemAvailable:", G_MAXUINT64 >> 10) << 10;
  guint64 limit = read_number ("/sys/fs/cgroup/memory.max", "", G_MAXUINT64);
  guint64 used = read_number ("/sys/fs/cgroup/memory.stat", "anon", 0) +
                 read_number ("/sys/fs/cgroup/memory.stat", "\nshmem", 0);

  return MIN (available, limit - MIN (used, limit));
}

guint64
fl_host_resident_bytes (void)
{
  return read_number ("/proc/self/status", "VmRSS:", 0) << 10;
}

gboolean
fl_host_translates (void)
{
  static const char header[] = "";

  /* A catalogue's header is its translation of the empty text. */
  return *dgettext (GETTEXT_PACKAGE, header) != '\0' || *localeconv ()->decimal_point != '.';
}

struct _FlPlainLocale {
  locale_t before;
};

FlPlainLocale *
fl_plain_locale_enter (void)
{
  FlPlainLocale *self = g_new (FlPlainLocale, 1);

  /* Characters stay as they were, since file names are converted by them. */
  self->before =
      uselocale (newlocale (LC_MESSAGES_MASK | LC_NUMERIC_MASK, "C", duplocale (LC_GLOBAL_LOCALE)));
  return self;
}

void
fl_plain_locale_leave (FlPlainLocale *self)
{
  freelocale (uselocale (self->before));
  g_free (self);
}
