#include "fl-ssh.h"

#include "fl-code.h"
#include "fl-error.h"
#include "fl-text.h"

#include <glib/gi18n.h>

#define SSH_FAILED 255
#define SHELL_COULD_NOT_RUN 126
#define SHELL_FOUND_NOTHING 127

/* ssh itself may hand the name to a shell, through ProxyCommand. */
gboolean
fl_ssh_check_destination (const char *destination, GError **error)
{
  g_autofree char *printable = fl_text_to_line (destination);
  gboolean is_plain = g_str_equal (printable, destination) &&
                      fl_code_matches (destination, "^[A-Za-z0-9_\\[][-A-Za-z0-9_.@:%/\\[\\]]*$");
  gboolean hides_option = fl_code_matches (destination, "[@/]-");

  if (is_plain && !hides_option)
    return TRUE;
  return fl_fail (error, FL_ERROR_INPUT,
                  _ ("“%s” is not a destination such as host, user@host or ssh://host:port."),
                  printable);
}

GStrv
fl_ssh_make_command (const char *destination)
{
  const char *chosen = g_getenv ("FAULTLINE_REMOTE_WORKER");
  g_autofree char *worker = chosen != NULL ? g_shell_quote (chosen) : g_strdup ("faultline-worker");
  /* With a second command the shell stays, and tells a worker's crash from a lost connection. */
  g_autofree char *remote = g_strconcat (worker, " --remote; exit", NULL);
  /* A run starts many workers, so nobody can be asked for a password. A silent link is noticed
   * before the driver would be thought to hang. A control master that the user has is used, but
   * this ssh must not become one: it is killed with its worker, and would take the user's own
   * sessions along. */
  const char *words[] = { "ssh",
                          "-T",
                          "-x",
                          "-oBatchMode=yes",
                          "-oClearAllForwardings=yes",
                          "-oControlMaster=no",
                          "-oRemoteCommand=none",
                          "-oConnectTimeout=10",
                          "-oServerAliveInterval=3",
                          "-oServerAliveCountMax=3",
                          "--",
                          destination,
                          remote,
                          NULL };

  return g_strdupv ((GStrv) words);
}

GError *
fl_ssh_explain_end (const char *destination, int exit_status, const char *last_words,
                    gboolean has_answered)
{
  if (!has_answered && (exit_status == SHELL_FOUND_NOTHING || exit_status == SHELL_COULD_NOT_RUN))
    return g_error_new (FL_ERROR, FL_ERROR_PROTOCOL,
                        _ ("%s has no faultline-worker that can be started. Install Faultline "
                           "there, or name the worker’s path in FAULTLINE_REMOTE_WORKER. (%s)"),
                        destination, last_words);
  if (has_answered && exit_status != SSH_FAILED && exit_status >= 0)
    return NULL;
  if (has_answered)
    return g_error_new (FL_ERROR, FL_ERROR_PROTOCOL, _ ("The connection to %s was lost."),
                        destination);
  if (strstr (last_words, "Permission denied") != NULL ||
      strstr (last_words, "verification failed") != NULL)
    return g_error_new (FL_ERROR, FL_ERROR_PROTOCOL,
                        _ ("The login to %s was refused. Make sure that ssh gets there without "
                           "asking anything. (%s)"),
                        destination, last_words);
  return g_error_new (FL_ERROR, FL_ERROR_PROTOCOL, _ ("Could not connect to %s. (%s)"), destination,
                      last_words);
}
