#include "fl-command.h"

#include "fl-device-name.h"
#include "fl-ssh.h"
#include "fl-text.h"

#include <glib/gi18n.h>

static gboolean
check_operands (FlCommand *self, const char *operands, guint n_operands, GError **error)
{
  guint count = g_strv_length (self->arguments) - 1;
  g_autofree char *extra =
      count > n_operands ? fl_text_to_line (self->arguments[n_operands + 1]) : NULL;

  if (count < n_operands && operands[0] != '[')
    return fl_fail (error, FL_ERROR_INPUT, _ ("Something is missing: faultline-cli %s %s."),
                    self->name, operands);
  if (extra != NULL)
    return fl_fail (error, FL_ERROR_INPUT, _ ("%s does not expect the argument “%s”."), self->name,
                    extra);
  return TRUE;
}

/* Values are taken as file names, which GLib leaves as they are in any locale. */
gboolean
fl_command_parse (FlCommand *self, const char *operands, guint n_operands,
                  const GOptionEntry *entries, GError **error)
{
  g_autofree char *usage = g_strconcat (self->name, " ", operands, NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (usage);
  g_autoptr (GError) cause = NULL;
  g_autofree char *timeout = NULL;
  const GOptionEntry common[] = {
    { "device", 0, 0, G_OPTION_ARG_FILENAME, &self->device_query,
      N_ ("An index, an id, or part of a device’s or platform’s name"), "D" },
    { "timeout", 0, 0, G_OPTION_ARG_FILENAME, &timeout,
      N_ ("The deadline of one request to the device (20)"), N_ ("SECONDS") },
    { "remote", 0, 0, G_OPTION_ARG_FILENAME, &self->remote,
      N_ ("Use the devices of another machine, through ssh"), N_ ("DESTINATION") },
    { "json", 0, 0, G_OPTION_ARG_NONE, &self->json, N_ ("Print one JSON object") },
    { NULL },
  };

  g_option_context_set_summary (context, _ (self->summary));
  if (entries != NULL)
    g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (self->more_entries != NULL)
    g_option_context_add_main_entries (
        context, &g_array_index (self->more_entries, GOptionEntry, 0), GETTEXT_PACKAGE);
  g_option_context_add_main_entries (context, common, GETTEXT_PACKAGE);
  if (!g_option_context_parse_strv (context, &self->arguments, &cause))
    return fl_fail (error, FL_ERROR_INPUT, _ ("%s. See faultline-cli %s --help."), cause->message,
                    self->name);
  return check_operands (self, operands, n_operands, error) &&
         (self->remote == NULL || fl_ssh_check_destination (self->remote, error)) &&
         fl_option_parse_seconds ("--timeout", timeout, &self->timeout_seconds, error);
}

FlDeviceList *
fl_command_get_devices (FlCommand *self)
{
  if (self->devices == NULL)
    self->devices = fl_device_list_probe (self->remote, self->timeout_seconds, NULL);
  return self->devices;
}

FlDeviceInfo *
fl_command_choose_device (FlCommand *self, GError **error)
{
  const FlDeviceList *list = fl_command_get_devices (self);

  /* Testing a local device instead would be a false pass. */
  if (list->remote_error != NULL) {
    g_propagate_error (error, g_error_copy (list->remote_error));
    return NULL;
  }
  self->device = fl_device_list_choose (list, self->device_query, error);
  return self->device;
}

void
fl_command_set_missing_cards (FlCommand *self, GPtrArray *cards)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < cards->len; i++) {
    const FlMissingCard *card = g_ptr_array_index (cards, i);
    JsonObject *object = json_object_new ();

    json_object_set_string_member (object, "name", card->name);
    json_object_set_string_member (object, "pci_address", card->pci_address);
    json_object_set_boolean_member (object, "remote", card->remote != NULL);
    json_object_set_string_member (object, "advice", card->advice);
    json_array_add_object_element (array, object);
  }
  json_object_set_array_member (self->result, "missing_cards", array);
}

void
fl_command_warn_of_untested_cards (FlCommand *self, int exit_status)
{
  g_autoptr (GPtrArray) cards = NULL;
  g_autofree char *tested = NULL;
  g_autofree char *limit = NULL;

  if (self->device == NULL || (exit_status != FL_EXIT_PASS && exit_status != FL_EXIT_FAULT))
    return;
  cards = fl_device_list_find_untested_cards (self->devices, self->device);
  if (cards->len == 0)
    return;

  fl_command_set_missing_cards (self, cards);
  tested = fl_device_get_short_name (self->device);
  if (self->device->type == FL_DEVICE_GPU)
    limit = g_strdup_printf (_ ("This result is only about the built-in graphics, “%s”."), tested);
  else
    limit = g_strdup_printf (_ ("This result is only about the processor, “%s”."), tested);
  fl_command_print (self, "\n%s\n", limit);
  for (guint i = 0; i < cards->len; i++) {
    g_autofree char *description = fl_missing_card_describe (g_ptr_array_index (cards, i));

    fl_command_print (self, "%s\n", description);
  }
}

void
fl_command_print (FlCommand *self, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  if (self->json)
    return;
  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  fl_progress_clear ();
  fputs (text, stdout);
  fflush (stdout);
}

void
fl_command_print_list (FlCommand *self, const char *title, GPtrArray *sentences)
{
  if (sentences->len > 0)
    fl_command_print (self, "\n%s\n", title);
  for (guint i = 0; i < sentences->len; i++)
    fl_command_print (self, "  %s\n", (char *) g_ptr_array_index (sentences, i));
}

int
fl_exit_status (FlStatus status, const GError *error)
{
  if (g_error_matches (error, FL_ERROR, FL_ERROR_INPUT) ||
      g_error_matches (error, FL_ERROR, FL_ERROR_OUTPUT))
    return FL_EXIT_USAGE;
  if (status == FL_STATUS_MATCH || status == FL_STATUS_ROUNDING)
    return FL_EXIT_PASS;
  return status == FL_STATUS_DIFFERS || status == FL_STATUS_MISMATCH ? FL_EXIT_FAULT
                                                                     : FL_EXIT_COULD_NOT_RUN;
}

int
fl_command_conclude (FlCommand *self, const FlTotals *totals, const GError *error)
{
  g_autofree char *message = fl_totals_describe (totals, error);
  FlStatus status = fl_totals_get_status (totals, error);

  fl_progress_clear ();
  fl_json_set_outcome (self->result, status, message);
  if (error == NULL)
    fl_command_print (self, "%s\n", message);
  else if (!self->json)
    fprintf (stderr, "faultline-cli: %s\n", message);
  return fl_exit_status (status, error);
}

int
fl_command_fail (FlCommand *self, const GError *error)
{
  return fl_command_conclude (self, &(FlTotals){ 0 }, error);
}
