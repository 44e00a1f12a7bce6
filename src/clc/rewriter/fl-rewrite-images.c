#include "fl-rewrite-images.h"

#include "fl-component.h"
#include "fl-rewrite-arithmetic.h"
#include "fl-text.h"

typedef struct {
  const FlNode *node;
  gboolean writes;
  const FlNodeType *coordinates;
  const FlNodeType *pixel;
  guint site;

  /* Of the images that it may be given. */
  GArray *objects; /* guint */
  guint object;
  const FlBuffer *image;
  gboolean sizes_agree;
  gboolean suits_format;
  gboolean is_never_written;
  gboolean has_fractions;

  /* Of its samplers. */
  gboolean suits_sampler;
  gboolean needs_inside; /* None has an addressing mode. */
  gboolean is_normalized;
} ImageCall;

static const FlArgument *
find_argument (const FlRewriter *self, guint object)
{
  int index = fl_rewritten_kernel_object (self->result, object)->argument;

  return index >= 0 && (guint) index < self->launch->arguments->len
             ? fl_launch_argument (self->launch, index)
             : NULL;
}

static gboolean
suits_format (const FlNodeType *pixel, const FlBuffer *image)
{
  FlChannelClass class = image->image.format.type->class;

  return (class == FL_CHANNEL_SIGNED) == (pixel->element == FL_ELEMENT_INT) &&
         (class == FL_CHANNEL_UNSIGNED) == (pixel->element == FL_ELEMENT_UINT);
}

static gboolean
has_same_size (const FlBuffer *one, const FlBuffer *other)
{
  guint64 first[3];
  guint64 second[3];

  fl_buffer_get_image_region (one, first);
  fl_buffer_get_image_region (other, second);
  return memcmp (first, second, sizeof first) == 0;
}

/* Returns FALSE unless all are known. */
static gboolean
read_images (const FlRewriter *self, ImageCall *call)
{
  call->sizes_agree = call->is_never_written = TRUE;
  for (guint i = 0; i < call->objects->len; i++) {
    const FlArgument *argument;
    const FlBuffer *image;

    call->object = g_array_index (call->objects, guint, i);
    argument = find_argument (self, call->object);
    if (argument == NULL || !argument->as_image)
      return FALSE;
    image = fl_case_buffer (self->work, argument->buffer);
    if (!fl_buffer_is_image (image))
      return FALSE;
    call->sizes_agree &= i == 0 || has_same_size (image, call->image);
    call->suits_format |= suits_format (call->pixel, image);
    call->is_never_written &= image->contents == NULL && image->use == FL_USE_INPUT;
    call->has_fractions |= fl_buffer_is_normalized (image);
    call->image = image;
  }
  return call->image != NULL;
}

static gboolean
suits_sampler (const ImageCall *call, FlSampler sampler)
{
  gboolean repeats = sampler.addressing >= FL_ADDRESS_REPEAT;

  if (sampler.filter == FL_FILTER_LINEAR && fl_node_type_is_whole (call->pixel))
    return FALSE;
  if (fl_node_type_is_whole (call->coordinates))
    return sampler.filter == FL_FILTER_NEAREST && !sampler.normalized && !repeats;
  return sampler.normalized || !repeats;
}

static void
read_samplers (FlRewriter *self, ImageCall *call)
{
  FlPointeeSet set = fl_pointees_of_value (self->pointees, call->node->children[1]);
  g_autoptr (GArray) samplers = fl_pointees_list (self->pointees, &set, FL_SPACE_NONE);
  guint n_unaddressed = 0;
  guint n_normalized = 0;

  call->suits_sampler = samplers->len == 0;
  for (guint i = 0; i < samplers->len; i++) {
    guint object = g_array_index (samplers, guint, i);
    const FlArgument *argument = find_argument (self, object);
    const FlNode *constant = g_ptr_array_index (self->pointees->objects, object);
    FlSampler sampler =
        argument != NULL ? argument->sampler : fl_sampler_from_constant (constant->value);

    call->suits_sampler |= suits_sampler (call, sampler);
    n_unaddressed += sampler.addressing == FL_ADDRESS_NONE;
    n_normalized += sampler.normalized;
  }
  call->is_normalized = n_normalized > 0;
  call->needs_inside =
      samplers->len > 0 && n_unaddressed == samplers->len && n_normalized % samplers->len == 0;
  if (samplers->len == 0 || (n_unaddressed > 0 && !call->needs_inside))
    fl_rewriter_note_unchecked (self, call->node);
}

/* An int4. The image is asked only if it must be, since PoCL 3.1 aborts on some kinds. */
static char *
write_size (const ImageCall *call, const char *image)
{
  guint64 region[3];

  fl_buffer_get_image_region (call->image, region);
  if (call->sizes_agree)
    return g_strdup_printf ("(int4) (%u, %u, %u, 1)", (guint) region[0], (guint) region[1],
                            (guint) region[2]);
  if (call->image->image.type == FL_IMAGE_2D)
    return g_strdup_printf ("(int4) (get_image_dim (%s), 1, 1)", image);
  return NULL;
}

/* An int4, from `faultline_place` and `faultline_size`. A read clamps the layer of an array. */
static char *
write_pixel (const ImageCall *call)
{
  static const char *const lanes[] = { "0, 0, 0", "faultline_place, 0, 0", "faultline_place.xy, 0",
                                       "faultline_place.xyz" };
  const FlImageTypeInfo *type = &fl_image_types[call->image->image.type];
  guint axes = type->dimensions - (type->is_array && !call->writes);
  const char *chosen =
      axes == 1 && call->coordinates->lanes > 1 ? "faultline_place.x, 0, 0" : lanes[axes];

  if (fl_node_type_is_whole (call->coordinates))
    return g_strdup_printf ("(int4) (%s, 0)", chosen);
  return g_strdup_printf ("convert_int4_sat_rtn ((float4) (%s, 0)%s)", chosen,
                          call->is_normalized ? " * convert_float4 (faultline_size)" : "");
}

static char *
write_report (const ImageCall *call, FlVariation fault)
{
  return g_strdup_printf ("(faultline_report (faultline, %u, %u, %u, 0, 0, 0), false)", call->site,
                          fault, call->object);
}

/* Whether the call can go ahead. It sets `faultline_pixel` if it checks the place. */
static char *
write_check (FlRewriter *self, const ImageCall *call, const char *image, FlVariation *fault)
{
  g_autofree char *size = write_size (call, image);
  g_autofree char *pixel = write_pixel (call);

  *fault = FL_FAULT_OUTSIDE;
  if (!call->suits_format)
    *fault = FL_FAULT_IMAGE_FORMAT;
  else if (!call->suits_sampler)
    *fault = FL_FAULT_SAMPLER;
  else if (call->is_never_written && !call->writes)
    *fault = FL_FAULT_UNWRITTEN;
  if (*fault != FL_FAULT_OUTSIDE)
    return write_report (call, *fault);

  if (call->needs_inside && size == NULL)
    fl_rewriter_note_unchecked (self, call->node);
  if (!call->needs_inside || size == NULL)
    return g_strdup ("true");
  return g_strdup_printf (
      "({ int4 faultline_size = %s; faultline_pixel = %s; "
      "faultline_admit_pixel (faultline, %u, %u, faultline_pixel, faultline_size); })",
      size, pixel, call->site, call->object);
}

static char *
write_tracking (FlRewriter *self, const ImageCall *call)
{
  FlKernelObject *object = fl_rewritten_kernel_object (self->result, call->object);
  guint rows = call->image->height / MAX (call->image->image.slices, 1);

  if (call->objects->len > 1 || fl_image_has_buffer (&call->image->image))
    return g_strdup ("");
  object->granule_bytes = 1;
  object->is_read = TRUE;
  return g_strdup_printf (
      "faultline_track_pixel (faultline, %u, %u, ((ulong) faultline_pixel.z * %u + "
      "faultline_pixel.y) * %u + faultline_pixel.x, as_uint4 (faultline_v));",
      call->site, call->object, rows, call->image->width);
}

static char *
write_call (FlRewriter *self, const ImageCall *call, GStrv arguments)
{
  const FlNode *node = call->node;
  const char *type = fl_rewriter_use_type (self, call->pixel);
  guint place = call->writes ? 1 : node->n_children - 1;
  FlVariation fault;
  g_autofree char *check = write_check (self, call, arguments[0], &fault);
  g_autofree char *head =
      g_strdup_printf ("%s faultline_place = (%s); int4 faultline_pixel = 0;",
                       fl_rewriter_use_type (self, call->coordinates), arguments[place]);
  g_autofree char *tracking = NULL;
  g_autofree char *value = NULL;

  if (call->writes) {
    tracking = write_tracking (self, call);
    return g_strdup_printf (
        "({ %s %s faultline_v = (%s); if (%s) { %s (%s, faultline_place, faultline_v); %s } })",
        head, type, arguments[2], check, node->name, arguments[0], tracking);
  }
  value = g_strdup_printf ("({ %s %s ? %s (%s, %s%sfaultline_place) : faultline_stand_in_%s "
                           "(faultline_choose (faultline, %u, %u)); })",
                           head, check, node->name, arguments[0], place == 2 ? arguments[1] : "",
                           place == 2 ? ", " : "", type, call->site, fault);
  if (call->has_fractions)
    fl_text_take (&value, fl_rewrite_normalized_pixel (self, node, value));
  return fl_rewrite_flushed (self, node, value, call->pixel);
}

char *
fl_rewrite_image_call (FlRewriter *self, const FlNode *node, FlRole role, GStrv arguments)
{
  gboolean writes = role == FL_ROLE_IMAGE_WRITE;
  gboolean is_sampled =
      !writes && node->n_children == 3 && node->children[1]->type->class == FL_CLASS_SAMPLER;
  gboolean has_usual_form = node->n_children == (writes || is_sampled ? 3 : 2);
  ImageCall call = { .node = node, .writes = writes, .suits_sampler = TRUE, .needs_inside = TRUE };
  g_autoptr (GArray) objects = NULL;

  if (has_usual_form) {
    FlPointeeSet set = fl_pointees_of_value (self->pointees, node->children[0]);

    objects = fl_pointees_list (self->pointees, &set, FL_SPACE_NONE);
    call.objects = objects;
    call.coordinates = node->children[is_sampled ? 2 : 1]->type;
    call.pixel = writes ? node->children[2]->type : node->type;
  }
  if (!has_usual_form || !fl_node_type_is_computed (call.pixel) || call.pixel->lanes != 4 ||
      !read_images (self, &call)) {
    fl_rewriter_note_unchecked (self, node);
    return NULL;
  }

  if (is_sampled)
    read_samplers (self, &call);
  call.site = fl_rewriter_add_site (self, node, writes ? FL_SITE_WRITE : FL_SITE_READ, node->name);
  return write_call (self, &call, arguments);
}
