#include "fl-launch-check.h"

#include "fl-build.h"
#include "fl-check-images.h"
#include "fl-code.h"

#include <glib/gi18n.h>

static gboolean
check_extensions (const char *wanted, const FlDeviceInfo *device, GError **error)
{
  g_auto (GStrv) names = g_strsplit_set (wanted != NULL ? wanted : "", " \t,", -1);

  for (guint i = 0; names[i] != NULL; i++)
    if (*names[i] != '\0' && !fl_device_info_has_extension (device, names[i]))
      return fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("The device lacks the extension %s."),
                      names[i]);
  return TRUE;
}

gboolean
fl_case_check_needs (const FlCase *work, const FlDeviceInfo *device, GError **error)
{
  g_autofree char *number =
      fl_code_find (fl_device_info_get_text (device, "language"), "(\\d\\.\\d)");
  guint version = number != NULL ? 10 * (number[0] - '0') + number[2] - '0' : 12;

  if (work->refusal != NULL)
    return fl_fail (error, FL_ERROR_UNSUPPORTED, "%s", work->refusal);
  if (version < work->needs.least_version)
    return fl_fail (
        error, FL_ERROR_UNSUPPORTED, _ ("The case needs OpenCL C %u.%u, and the device has %u.%u."),
        work->needs.least_version / 10, work->needs.least_version % 10, version / 10, version % 10);
  if ((work->needs.device_pattern != NULL &&
       !fl_code_matches (device->name, work->needs.device_pattern)) ||
      (work->needs.platform_pattern != NULL &&
       !fl_code_matches (device->platform, work->needs.platform_pattern)))
    return fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("The case is meant for another device."));
  for (guint i = 0; i < work->programs->len; i++)
    if (!fl_build_check_needs (device, fl_case_program (work, i), error))
      return FALSE;
  return check_extensions (work->needs.extensions, device, error) &&
         fl_check_image_needs (work, device, error);
}

static gboolean
check_dimensions (const FlLaunch *launch, GError **error)
{
  guint locals = fl_launch_count_local_sizes (launch);

  if (launch->stated_dimensions != 0 && launch->stated_dimensions != launch->dimensions)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The number of dimensions is %u, but the global size has %u. A driver would "
                       "read sizes that are not there, or ignore some."),
                    launch->stated_dimensions, launch->dimensions);
  if (locals != 0 && locals != launch->dimensions)
    return fl_fail (
        error, FL_ERROR_INPUT,
        _ ("The global and the local size differ in their number of dimensions: %u and %u."),
        launch->dimensions, locals);
  for (guint i = 0; i < 3; i++) {
    if (i < launch->dimensions && launch->global_size[i] == 0)
      return fl_fail (error, FL_ERROR_INPUT,
                      _ ("The global size is 0 in dimension %u, so nothing would run."), i);
    if (i >= launch->dimensions && launch->global_offset[i] != 0)
      return fl_fail (error, FL_ERROR_INPUT,
                      _ ("The offset has more dimensions than the global size."));
  }
  return fl_launch_count_items (launch) <= FL_MAX_WORK_ITEMS ||
         fl_fail (error, FL_ERROR_INPUT,
                  _ ("The launch has more than 2⁴⁰ work-items, which no device would finish."));
}

static gboolean
check_group_size (const FlLaunch *launch, guint64 most, GError **error)
{
  return fl_launch_count_group (launch) <= most ||
         fl_fail (error, FL_ERROR_INPUT,
                  _ ("A work-group of %llu is too large: this device runs this kernel in groups of "
                     "up to %llu."),
                  (unsigned long long) fl_launch_count_group (launch), (unsigned long long) most);
}

static gboolean
check_groups (const FlCase *work, const FlLaunch *launch, const FlSignature *signature,
              const FlDeviceInfo *device, GError **error)
{
  g_autofree char *required = fl_format_sizes (signature->required_group, 3, "×");
  gboolean uneven_allowed =
      fl_code_matches (fl_case_program (work, signature->program)->options->str, "-cl-std=CL[23]");

  for (guint i = 0; i < 3; i++) {
    unsigned long long global = launch->global_size[i], local = MAX (launch->local_size[i], 1);

    if (signature->required_group[0] > 0 &&
        (launch->local_size[0] == 0 || local != signature->required_group[i]))
      return fl_fail (error, FL_ERROR_INPUT, _ ("The kernel requires a local size of %s."),
                      required);
    if (i < launch->dimensions && global % local != 0 && !uneven_allowed)
      return fl_fail (
          error, FL_ERROR_INPUT,
          _ ("The local size %llu does not divide the global size %llu in dimension %u. Round the "
             "global size up to %llu, and test the bounds in the kernel."),
          local, global, i, (global / local + 1) * local);
  }
  return check_group_size (launch, device->max_group_size, error);
}

static FlSlotKind
get_kind_given (const FlArgument *argument)
{
  switch (argument->kind) {
  case FL_ARGUMENT_VALUE:
    return FL_SLOT_VALUE;
  case FL_ARGUMENT_LOCAL:
    return FL_SLOT_LOCAL;
  case FL_ARGUMENT_SAMPLER:
    return FL_SLOT_SAMPLER;
  case FL_ARGUMENT_NULL:
    return FL_SLOT_BUFFER;
  default:
    return argument->as_image ? FL_SLOT_IMAGE : FL_SLOT_BUFFER;
  }
}

static gboolean
fail_for_kind (const FlSlot *slot, FlSlotKind given, GError **error)
{
  static const struct {
    const char *taken;
    const char *given;
  } sentences[] = {
    [FL_SLOT_VALUE] = { N_ ("The argument “%s” takes a value."),
                        N_ ("It is given a value instead.") },
    [FL_SLOT_BUFFER] = { N_ ("The argument “%s” takes a buffer."),
                         N_ ("It is given a buffer instead.") },
    [FL_SLOT_LOCAL] = { N_ ("The argument “%s” takes local memory."),
                        N_ ("It is given local memory instead.") },
    [FL_SLOT_IMAGE] = { N_ ("The argument “%s” takes an image."),
                        N_ ("It is given an image instead.") },
    [FL_SLOT_SAMPLER] = { N_ ("The argument “%s” takes a sampler."),
                          N_ ("It is given a sampler instead.") },
  };
  g_autofree char *taken = g_strdup_printf (_ (sentences[slot->kind].taken), slot->name);

  return fl_fail (error, FL_ERROR_INPUT, "%s %s", taken, _ (sentences[given].given));
}

/* @slot is of a kind that a case can supply. */
static gboolean
check_argument (const FlCase *work, const FlArgument *argument, const FlSlot *slot, GError **error)
{
  FlSlotKind given = get_kind_given (argument);

  if (given != slot->kind)
    return fail_for_kind (slot, given, error);
  if (given == FL_SLOT_VALUE && slot->type.channels > 0 &&
      argument->size_bytes != fl_type_size (slot->type))
    return fl_fail (
        error, FL_ERROR_INPUT,
        ngettext ("The argument “%s” is of type %s, which has %u byte, but is given %u.",
                  "The argument “%s” is of type %s, which has %u bytes, but is given %u.",
                  fl_type_size (slot->type)),
        slot->name, slot->type_name, fl_type_size (slot->type), argument->size_bytes);
  if (fl_argument_is_buffer (argument) &&
      argument->part_offset + MAX (argument->part_bytes, 1) >
          fl_buffer_size (fl_case_buffer (work, argument->buffer)))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The argument “%s” is given a part that lies outside its buffer."),
                    slot->name);
  return TRUE;
}

static gboolean
check_arguments (const FlCase *work, const FlLaunch *launch, const FlSignature *signature,
                 const FlDeviceInfo *device, GError **error)
{
  guint64 local_bytes = signature->local_bytes;
  g_autofree char *needed = NULL, *limit = NULL;

  if (signature->described && !fl_signature_check_usable (signature, error))
    return FALSE;
  if (launch->arguments->len != signature->slots->len)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The number of arguments is %u, but the kernel “%s” takes %u."),
                    launch->arguments->len, signature->name, signature->slots->len);
  for (guint i = 0; i < launch->arguments->len; i++) {
    const FlArgument *argument = fl_launch_argument (launch, i);
    const FlSlot *slot = signature->described ? fl_signature_slot (signature, i) : NULL;

    if (slot != NULL && !check_argument (work, argument, slot, error))
      return FALSE;
    if (!fl_check_image_argument (work, launch, i, slot, error))
      return FALSE;
    local_bytes += argument->kind == FL_ARGUMENT_LOCAL ? argument->size_bytes : 0;
  }
  if (local_bytes <= device->local_memory_bytes)
    return TRUE;
  needed = fl_format_bytes (local_bytes);
  limit = fl_format_bytes (device->local_memory_bytes);
  return fl_fail (error, FL_ERROR_INPUT,
                  _ ("The launch needs %s of local memory, and the device has %s."), needed, limit);
}

gboolean
fl_case_check_launches (const FlCase *work, GPtrArray *signatures, const FlDeviceInfo *device,
                        GError **error)
{
  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);
    const FlSignature *signature =
        fl_signatures_find_in_program (signatures, launch->program, launch->kernel, error);

    if (signature == NULL || !check_arguments (work, launch, signature, device, error) ||
        !check_dimensions (launch, error) || !check_groups (work, launch, signature, device, error))
      return fl_error_add_place (error, work->origin, launch->line);
  }
  return TRUE;
}

gboolean
fl_case_check_kernel_limits (const FlCase *work, GPtrArray *signatures, GError **error)
{
  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);
    const FlSignature *signature =
        fl_signatures_find_in_program (signatures, launch->program, launch->kernel, NULL);

    if (signature != NULL && !check_group_size (launch, signature->max_group, error))
      return fl_error_add_place (error, work->origin, launch->line);
  }
  return TRUE;
}
