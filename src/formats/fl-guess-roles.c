#include "fl-guess-roles.h"

#include "fl-code.h"

#define SIDE_WORDS "(size|width|height|dim|len|side|_?[wh]$)"

/* The first that matches counts. */
static const struct {
  FlScalarRole role;
  const char *pattern;
} roles[] = {
  { FL_SCALAR_START, "(?i)offset|start|first|base|begin|^lo$|^low|^min|_min$|^from$" },
  { FL_SCALAR_REPEATS, "(?i)iter|steps|rounds|loops|repeat" },
  { FL_SCALAR_FEW, "(?i)per_?(thread|item|work|wi|pixel)|channels|components|^(bpp|cn)$" },
  { FL_SCALAR_BINS, "(?i)bins|buckets|bin_?count" },
  { FL_SCALAR_RADIUS, "(?i)radius|^r$|half|halo" },
  { FL_SCALAR_WINDOW,
    "(?i)(mask|filter|kern|win|stencil|conv).*" SIDE_WORDS "|^k_?size|^k[wh]$|taps" },
  { FL_SCALAR_GROUP_SIDE, "(?i)(block|blk|tile|local|group|wg)_?" SIDE_WORDS },
  { FL_SCALAR_GROUPS, "(?i)groups|blocks" },
  { FL_SCALAR_END, "(?i)^hi$|^high|^end|_end$|^last|limit|^to$|^upper" },
  { FL_SCALAR_PITCH, "(?i)pitch|stride|^ld.$|.step$" },
  { FL_SCALAR_DEPTH, "(?i)depth|layers|slices|^nz$|(size|dim)_?z$" },
  { FL_SCALAR_HEIGHT, "(?i)height|rows|^[hm]$|_h$|^ny$|(size|dim|res)_?y$" },
  { FL_SCALAR_WIDTH, "(?i)width|cols|columns|side|^w$|_w$|^nx$|(size|res)_?x$|dim" },
  { FL_SCALAR_COUNT, "^n[A-Z]|(?i)^n$|^n_|count|size|len|num|total|elem" },
};

static FlScalarRole
find_plain_role (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (roles); i++)
    if (fl_code_matches (name, roles[i].pattern))
      return roles[i].role;
  return FL_SCALAR_OTHER;
}

static const char *
get_name (const FlSignature *signature, const FlScalar *scalar)
{
  const char *dot = scalar->field != NULL ? strrchr (scalar->field->name, '.') : NULL;

  if (scalar->field == NULL)
    return fl_signature_slot (signature, scalar->argument)->name;
  return dot != NULL ? dot + 1 : scalar->field->name;
}

static void
add_scalar (GArray *scalars, guint argument, const FlField *field, FlType type)
{
  FlScalar scalar = { .argument = argument, .field = field, .type = type };

  if (type.channels > 0 && !fl_element_is_float (type.element))
    g_array_append_val (scalars, scalar);
}

/* They have no roles yet. */
static GArray *
list_whole_numbers (const FlSignature *signature)
{
  GArray *scalars = g_array_new (FALSE, FALSE, sizeof (FlScalar));

  for (guint i = 0; i < signature->slots->len; i++) {
    const FlSlot *slot = fl_signature_slot (signature, i);
    const FlStruct *layout = slot->type.fields;

    if (slot->kind == FL_SLOT_VALUE && !slot->is_struct)
      add_scalar (scalars, i, NULL, slot->type);
    for (guint j = 0; slot->kind == FL_SLOT_VALUE && layout != NULL && j < layout->n_fields; j++)
      add_scalar (scalars, i, &layout->fields[j], layout->fields[j].type);
  }
  return scalars;
}

/* What the other arguments say of the meaning of a name. */
typedef struct {
  gboolean is_matrix; /* It takes m, so n and k are the other sides. */
  gboolean has_rows;
  guint dimensions;
} Context;

static Context
read_context (const FlSignature *signature, GArray *scalars)
{
  Context context = { .dimensions = signature->hints.dimensions,
                      .has_rows = signature->hints.dimensions > 1 };

  for (guint i = 0; i < scalars->len; i++) {
    const char *name = get_name (signature, &g_array_index (scalars, FlScalar, i));

    context.is_matrix |= g_ascii_strcasecmp (name, "m") == 0;
    context.has_rows |= find_plain_role (name) >= FL_SCALAR_WIDTH;
  }
  return context;
}

static FlScalarRole
find_role (const Context *context, const char *name)
{
  FlScalarRole role = find_plain_role (name);

  if (context->is_matrix && fl_code_matches (name, "(?i)^[nkp]$"))
    return FL_SCALAR_WIDTH;
  if (role == FL_SCALAR_COUNT && context->dimensions > 1 &&
      !fl_code_matches (name, "(?i)total|elem|pixels"))
    return FL_SCALAR_WIDTH;
  return role == FL_SCALAR_PITCH && !context->has_rows ? FL_SCALAR_OTHER : role;
}

GArray *
fl_signature_list_scalars (const FlSignature *signature)
{
  GArray *scalars = list_whole_numbers (signature);
  Context context = read_context (signature, scalars);

  for (guint i = 0; i < scalars->len; i++) {
    FlScalar *scalar = &g_array_index (scalars, FlScalar, i);

    scalar->role = find_role (&context, get_name (signature, scalar));
    if (fl_scalar_role_is_size (scalar->role) && fl_element_size (scalar->type.element) == 1)
      scalar->role = FL_SCALAR_OTHER;
    else if (fl_scalar_role_is_size (scalar->role) && scalar->type.channels > 1)
      scalar->role = FL_SCALAR_SIDES;
  }
  return scalars;
}

FlScalarRole
fl_signature_find_role (const FlSignature *signature, const char *name)
{
  g_autoptr (GArray) scalars = list_whole_numbers (signature);
  Context context = read_context (signature, scalars);

  return find_role (&context, name);
}

gboolean
fl_signature_takes_side (const FlSignature *signature)
{
  g_autoptr (GArray) scalars = fl_signature_list_scalars (signature);

  for (guint i = 0; i < scalars->len; i++)
    if (g_array_index (scalars, FlScalar, i).role > FL_SCALAR_COUNT)
      return TRUE;
  return FALSE;
}

guint64
fl_scalar_role_get_value (FlScalarRole self, const FlExtent *extent, const FlLaunch *launch,
                          guint lane)
{
  static const guint constants[] = {
    [FL_SCALAR_OTHER] = 1,  [FL_SCALAR_START] = 0,  [FL_SCALAR_REPEATS] = 16,
    [FL_SCALAR_BINS] = 256, [FL_SCALAR_RADIUS] = 2, [FL_SCALAR_WINDOW] = 3,
    [FL_SCALAR_FEW] = 4
  };
  guint64 group_side = MAX (launch->local_size[0], 1);

  switch (self) {
  case FL_SCALAR_GROUP_SIDE:
    return group_side;
  case FL_SCALAR_GROUPS:
    return launch->global_size[0] > 1 ? launch->global_size[0] / group_side : FL_GUESSED_SIDE;
  case FL_SCALAR_END:
    return launch->dimensions > 1 ? extent->sides[0] : fl_extent_count (extent);
  case FL_SCALAR_COUNT:
    return fl_extent_count (extent);
  case FL_SCALAR_PITCH:
  case FL_SCALAR_WIDTH:
    return extent->sides[0];
  case FL_SCALAR_HEIGHT:
    return extent->sides[1];
  case FL_SCALAR_DEPTH:
    return extent->sides[2] > 1 ? extent->sides[2] : FL_GUESSED_CUBE_SIDE;
  case FL_SCALAR_SIDES:
    return lane < 3 ? extent->sides[lane] : 1;
  default:
    return constants[self];
  }
}

static guint8 *
find_place (const FlScalar *self, const FlLaunch *launch)
{
  guint offset_bytes = self->field != NULL ? self->field->offset_bytes : 0;

  return launch->values->data + fl_launch_argument (launch, self->argument)->value_offset +
         offset_bytes;
}

double
fl_scalar_get (const FlScalar *self, const FlLaunch *launch, guint lane)
{
  FlElement element = self->type.element;

  return fl_element_to_double (element, fl_element_load (element, find_place (self, launch), lane));
}

static void
set_lane (const FlScalar *self, FlLaunch *launch, guint lane, double value)
{
  FlElement element = self->type.element;

  fl_element_store (element, find_place (self, launch), lane,
                    fl_element_from_double (element, value));
}

void
fl_scalar_set_all (const FlScalar *self, FlLaunch *launch, double value)
{
  for (guint lane = 0; lane < self->type.channels - self->type.padded; lane++)
    set_lane (self, launch, lane, value);
}

void
fl_scalar_follow_role (const FlScalar *self, FlLaunch *launch, const FlExtent *extent)
{
  for (guint lane = 0; lane < self->type.channels - self->type.padded; lane++)
    set_lane (self, launch, lane,
              (double) fl_scalar_role_get_value (self->role, extent, launch, lane));
}

gboolean
fl_scalar_suits (const FlScalar *self, const FlLaunch *launch)
{
  guint offset_bytes = self->field != NULL ? self->field->offset_bytes : 0;
  const FlArgument *argument;

  if (self->argument >= launch->arguments->len)
    return FALSE;
  argument = fl_launch_argument (launch, self->argument);
  return argument->kind == FL_ARGUMENT_VALUE &&
         offset_bytes + fl_type_size (self->type) <= argument->size_bytes;
}

gboolean
fl_scalar_is_guessed (const FlScalar *self, const FlSignature *signature, const FlDraft *draft)
{
  return fl_draft_is_guessed (draft, fl_signature_slot (signature, self->argument)->name,
                              self->field != NULL ? self->field->name : NULL);
}
