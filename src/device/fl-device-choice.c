/* Choosing from a list of devices, and saying why the wanted one is not there. */
#include "fl-device-list.h"

#include "fl-text.h"

#include <glib/gi18n.h>

static gboolean
is_better (const FlDeviceInfo *device, const FlDeviceInfo *than)
{
  if (than == NULL)
    return TRUE;
  /* Whoever names a machine means its devices. */
  if ((device->remote == NULL) != (than->remote == NULL))
    return device->remote != NULL;
  if (device->type != than->type)
    return device->type < than->type;
  if (device->shares_host_memory != than->shares_host_memory)
    return !device->shares_host_memory;
  /* Drivers count compute units in different ways, so these only break a tie. */
  if (device->memory_bytes != than->memory_bytes)
    return device->memory_bytes > than->memory_bytes;
  return device->compute_units > than->compute_units;
}

static int
compare_devices (gconstpointer a, gconstpointer b)
{
  const FlDeviceInfo *first = *(FlDeviceInfo *const *) a, *second = *(FlDeviceInfo *const *) b;

  return is_better (second, first) - is_better (first, second);
}

GPtrArray *
fl_device_list_rank (const FlDeviceList *self, FlDeviceType type)
{
  GPtrArray *ranked = g_ptr_array_new ();

  for (guint i = 0; i < self->devices->len; i++) {
    FlDeviceInfo *device = g_ptr_array_index (self->devices, i);

    if (device->type == type && device->remote == NULL)
      g_ptr_array_add (ranked, device);
  }
  g_ptr_array_sort (ranked, compare_devices);
  return ranked;
}

static gboolean
mentions (const char *text, const char *folded_query)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);

  return strstr (folded, folded_query) != NULL;
}

typedef gboolean MatchFunc (const FlDeviceInfo *device, const char *folded_query);

static gboolean
matches_name (const FlDeviceInfo *device, const char *folded_query)
{
  return mentions (device->name, folded_query) || mentions (device->platform, folded_query);
}

/* PoCL's platform is "Portable Computing Language"; only its version string says "PoCL". */
static gboolean
matches_version_or_type (const FlDeviceInfo *device, const char *folded_query)
{
  return mentions (device->platform_version, folded_query) ||
         g_str_equal (fl_device_type_id (device->type), folded_query);
}

static FlDeviceInfo *
find_best (const FlDeviceList *self, const char *query, MatchFunc *matches)
{
  g_autofree char *folded = g_utf8_casefold (query, -1);
  FlDeviceInfo *best = NULL;

  for (guint i = 0; i < self->devices->len; i++) {
    FlDeviceInfo *device = g_ptr_array_index (self->devices, i);

    if (matches (device, folded) && is_better (device, best))
      best = device;
  }
  return best;
}

static FlDeviceInfo *
find_by_words (const FlDeviceList *self, const char *query)
{
  FlDeviceInfo *device = fl_device_list_find_by_id (self, query);

  if (device == NULL)
    device = find_best (self, query, matches_name);
  if (device == NULL && g_ascii_isalpha (*query))
    device = find_best (self, query, matches_version_or_type);
  return device;
}

static void
append_missing_cards (const FlDeviceList *self, GString *text)
{
  for (guint i = 0; i < self->missing_cards->len; i++) {
    g_autofree char *description =
        fl_missing_card_describe (g_ptr_array_index (self->missing_cards, i));

    fl_text_add_sentence (text, "%s", description);
  }
}

static void
fail_to_match (const FlDeviceList *self, const char *wanted, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);
  g_autoptr (GString) message = g_string_new (NULL);

  for (guint i = 0; i < self->devices->len; i++)
    g_string_append_printf (names, "%s%u “%s”", i > 0 ? ", " : "", i,
                            ((FlDeviceInfo *) g_ptr_array_index (self->devices, i))->name);
  g_string_printf (message, _ ("No device matches “%s”. The devices are: %s."), wanted, names->str);
  append_missing_cards (self, message);
  fl_fail (error, FL_ERROR_INPUT, "%s", message->str);
}

FlDeviceInfo *
fl_device_list_choose (const FlDeviceList *self, const char *query, GError **error)
{
  g_autofree char *wanted = fl_text_to_line (query != NULL ? query : "");
  FlDeviceInfo *device = NULL;
  guint64 index;

  if (self->devices->len == 0) {
    g_autofree char *explanation = fl_device_list_explain_empty (self);

    fl_fail (error, FL_ERROR_NO_DEVICE, _ ("There is no OpenCL device. %s"), explanation);
    return NULL;
  }

  /* A small number is an index even when it is out of range: "3" must not pick an RTX 3080. */
  if (g_ascii_string_to_unsigned (wanted, 10, 0, MAX (self->devices->len, 99), &index, NULL))
    device = index < self->devices->len ? g_ptr_array_index (self->devices, index) : NULL;
  else
    device = find_by_words (self, wanted);
  if (device != NULL)
    return device;
  if (self->disk_error != NULL) {
    fl_fail (error, FL_ERROR_DISK_FULL,
             _ ("No device matches “%s”, perhaps because its driver could not start. %s"), wanted,
             self->disk_error->message);
    return NULL;
  }
  fail_to_match (self, wanted, error);
  return NULL;
}

static gboolean
are_same_model (gconstpointer a, gconstpointer b)
{
  const FlMissingCard *first = a, *second = b;

  return g_str_equal (first->name, second->name) && g_str_equal (first->advice, second->advice);
}

GPtrArray *
fl_device_list_find_untested_cards (const FlDeviceList *self, const FlDeviceInfo *device)
{
  GPtrArray *untested = g_ptr_array_new ();

  for (guint i = 0; i < self->missing_cards->len && device->shares_host_memory; i++) {
    FlMissingCard *card = g_ptr_array_index (self->missing_cards, i);

    if (g_strcmp0 (card->remote, device->remote) == 0 &&
        !g_ptr_array_find_with_equal_func (untested, card, are_same_model, NULL))
      g_ptr_array_add (untested, card);
  }
  return untested;
}

char *
fl_device_list_explain_empty (const FlDeviceList *self)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < self->problems->len; i++)
    fl_text_add_sentence (text, "%s", (char *) g_ptr_array_index (self->problems, i));
  if (self->disk_error != NULL)
    fl_text_add_sentence (text, "%s", self->disk_error->message);
  append_missing_cards (self, text);
  if (self->missing_cards->len == 0) {
    fl_text_add_sentence (text,
                          _ ("Install your card’s OpenCL driver (on Debian and Ubuntu: "
                             "nvidia-opencl-icd, intel-opencl-icd, or mesa-opencl-icd for AMD), "
                             "or pocl-opencl-icd to run on the processor."));
  }
  return g_string_free (text, FALSE);
}
