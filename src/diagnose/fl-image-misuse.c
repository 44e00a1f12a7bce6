#include "fl-image-misuse.h"

#include "fl-code.h"
#include "fl-defect-location.h"
#include "fl-rewrite.h"

#define MARK "faultline-image"
#define OTHER_ADDRESSING "\\bCLK_ADDRESS_(CLAMP|REPEAT|MIRRORED)"

/* The parts of a printed line, which are separated by bars. */
enum {
  PART_MARK,
  PART_SUITS_FORMAT,
  PART_LINE,
  PART_WORK_DIMENSIONS,
  PART_ITEM,
  PART_DIMENSIONS = PART_ITEM + 3,
  PART_PIXEL,
  PART_SIZE = PART_PIXEL + 3,
  PART_FUNCTION = PART_SIZE + 3,
  PART_FILE,
  PART_IMAGE,
  PART_SAMPLER, /* Empty, or all arguments from the sampler on. */
  N_PARTS,
};

/* It says whether the call can go ahead, as one through a sampler can at any pixel. */
static const char check_function[] =
    "#define FAULTLINE_SITE uint line, constant char *function, constant char *file, \\\n"
    "  constant char *name, constant char *rest\n"
    "static bool faultline_admits (FAULTLINE_SITE, char suffix, int type, int n, int4 at,\n"
    "                                  int4 size)\n"
    "{\n"
    "  bool is_signed = type >= CLK_SIGNED_INT8 && type <= CLK_SIGNED_INT32;\n"
    "  bool is_unsigned = type >= CLK_UNSIGNED_INT8 && type <= CLK_UNSIGNED_INT32;\n"
    "  bool suits = is_signed == (suffix == 'i') && is_unsigned == (suffix == 'u');\n"
    "  if (suits && all (at >= 0) && all (at < size))\n"
    "    return true;\n"
    "  printf (\"\\n" MARK
    "|%d|%u|%u|%lu|%lu|%lu|%d|%d|%d|%d|%d|%d|%d|%s|%s|%s|%s\\n\", (int) suits,\n"
    "          line, get_work_dim (), (ulong) get_global_id (0), (ulong) get_global_id (1),\n"
    "          (ulong) get_global_id (2), n, at.x, at.y, at.z, size.x, size.y, size.z, function,\n"
    "          file, name, rest);\n"
    "  return suits && *rest != 0;\n"
    "}\n";

/* As OpenCL C, in terms of the image `m` and whole coordinates `p`. A read clamps an array's layer.
 */
static const struct {
  const char *lanes; /* Of its coordinates. */
  const char *written;
  const char *read;
  const char *size;
} shapes[FL_N_IMAGE_TYPES] = {
  [FL_IMAGE_1D] = { "", "p, 0, 0", "p, 0, 0", "1, 1" },
  [FL_IMAGE_1D_BUFFER] = { "", "p, 0, 0", "p, 0, 0", "1, 1" },
  [FL_IMAGE_1D_ARRAY] = { "2", "p, 0", "p.x, 0, 0", "(int) get_image_array_size (m), 1" },
  [FL_IMAGE_2D] = { "2", "p, 0", "p, 0", "get_image_height (m), 1" },
  [FL_IMAGE_2D_ARRAY] = { "4", "p.xyz", "p.xy, 0",
                          "get_image_height (m), (int) get_image_array_size (m)" },
  [FL_IMAGE_3D] = { "4", "p.xyz", "p.xyz", "get_image_height (m), get_image_depth (m)" },
};

typedef struct {
  const char *suffix;
  const char *pixel_type;
} Family;

static const Family families[] = { { "f", "float4" }, { "i", "int4" }, { "ui", "uint4" } };

/* Appends the test, which is followed by the call that it guards. */
static void
append_test (GString *code, const Family *family, FlImageType type, const char *at,
             const char *rest)
{
  g_string_append_printf (code,
                          "  if (faultline_admits (line, function, file, name, %s, '%c', "
                          "get_image_channel_data_type (m), %u, (int4) (%s, 0), (int4) "
                          "(get_image_width (m), %s, 1)))\n",
                          rest, family->suffix[0], fl_image_types[type].dimensions, at,
                          shapes[type].size);
}

static void
append_head (GString *code, const char *result, const char *verb, const Family *family,
             FlImageType type)
{
  g_string_append_printf (code,
                          "static %s __attribute__ ((overloadable)) faultline_do_%s_image%s "
                          "(FAULTLINE_SITE, %s_only %s m, ",
                          result, verb, family->suffix, verb, fl_image_types[type].type_name);
}

static void
append_sampled_read (GString *code, const Family *family, FlImageType type, gboolean takes_floats,
                     gboolean checks_pixel)
{
  const char *lanes = shapes[type].lanes;

  append_head (code, family->pixel_type, "read", family, type);
  g_string_append_printf (code, "sampler_t s, %s%s u)\n{\n  int%s p = convert_int%s_sat (%s);\n",
                          takes_floats ? "float" : "int", lanes, lanes, lanes,
                          takes_floats ? "floor (u)" : "u");
  append_test (code, family, type, checks_pixel ? shapes[type].read : "0, 0, 0", "rest");
  g_string_append_printf (code, "    return read_image%s (m, s, u);\n  return 0;\n}\n",
                          family->suffix);
}

static void
append_functions (GString *code, const Family *family, FlImageType type, gboolean checks_samplers)
{
  append_head (code, "void", "write", family, type);
  g_string_append_printf (code, "int%s p, %s value)\n{\n", shapes[type].lanes, family->pixel_type);
  append_test (code, family, type, shapes[type].written, "\"\"");
  g_string_append_printf (code, "    write_image%s (m, p, value);\n}\n", family->suffix);

  append_head (code, family->pixel_type, "read", family, type);
  g_string_append_printf (code, "int%s p)\n{\n", shapes[type].lanes);
  append_test (code, family, type, shapes[type].read, "\"\"");
  g_string_append_printf (code, "    return read_image%s (m, p);\n  return 0;\n}\n",
                          family->suffix);

  if (type == FL_IMAGE_1D_BUFFER)
    return;
  append_sampled_read (code, family, type, FALSE, checks_samplers);
  append_sampled_read (code, family, type, TRUE, checks_samplers);
}

static void
append_macro (GString *code, const char *verb, const Family *family)
{
  g_autofree char *name = g_strconcat (verb, "_image", family->suffix, NULL);

  g_string_append_printf (code,
                          "#define faultline_check_%s(image, ...) faultline_do_%s (__LINE__, "
                          "\"%s\", __FILE__, #image, #__VA_ARGS__, image, __VA_ARGS__)\n",
                          name, name, name);
}

static gboolean
has_sampler_argument (const FlCase *work, gboolean with_addressing)
{
  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);

    for (guint j = 0; j < launch->arguments->len; j++) {
      const FlArgument *argument = fl_launch_argument (launch, j);
      gboolean has_addressing = argument->sampler.addressing != FL_ADDRESS_NONE;

      if (argument->kind == FL_ARGUMENT_SAMPLER && has_addressing == with_addressing)
        return TRUE;
    }
  }
  return FALSE;
}

/* A sampler that names no addressing mode has none. */
static gboolean
may_lack_addressing (const FlCase *work)
{
  return has_sampler_argument (work, FALSE) ||
         fl_case_mentions (work,
                           "\\bCLK_ADDRESS_NONE\\b|\\bsampler_t[\\w\\s]*=(?![^;]*CLK_ADDRESS_)");
}

FlCase *
fl_image_misuse_instrument (const FlCase *work)
{
  g_autoptr (FlCase) copy = fl_case_copy (work);
  g_autoptr (GString) prelude = g_string_new (check_function);
  gboolean checks_samplers = may_lack_addressing (work);

  if (!fl_case_rename_calls (copy, "((?:read|write)_image(?:f|i|ui))", "faultline_check_\\1"))
    return NULL;
  for (guint i = 0; i < G_N_ELEMENTS (families); i++) {
    for (FlImageType type = FL_IMAGE_1D; type < FL_N_IMAGE_TYPES; type++)
      append_functions (prelude, &families[i], type, checks_samplers);
    append_macro (prelude, "read", &families[i]);
    append_macro (prelude, "write", &families[i]);
  }
  fl_case_prepend (copy, prelude->str);
  return g_steal_pointer (&copy);
}

typedef enum {
  OUTSIDE_IS_DEFINED,
  OUTSIDE_IS_UNDEFINED,
  OUTSIDE_IS_UNCLEAR,
} Outside;

/* What a read outside the image gives. A kernel cannot ask a sampler, so the source is searched for
 * the one that @arguments begin with. */
static Outside
find_addressing (const FlCase *work, const char *arguments)
{
  g_autofree char *name = fl_code_find (arguments, "^(\\w+)\\s*,");
  g_autofree char *declared = NULL;
  g_autofree char *with = NULL;
  g_autofree char *without = NULL;

  if (*arguments == '\0')
    return OUTSIDE_IS_UNDEFINED;
  if (name == NULL)
    return OUTSIDE_IS_UNCLEAR;
  declared = g_strdup_printf ("\\bsampler_t\\s+(const\\s+)?%s\\s*=", name);
  if (!fl_case_mentions (work, declared)) {
    gboolean may_have_addressing =
        has_sampler_argument (work, TRUE) || fl_case_mentions (work, OTHER_ADDRESSING);

    return has_sampler_argument (work, FALSE) && !may_have_addressing ? OUTSIDE_IS_UNDEFINED
                                                                      : OUTSIDE_IS_UNCLEAR;
  }
  with = g_strconcat (declared, "[^;]*" OTHER_ADDRESSING, NULL);
  without =
      g_strconcat (declared, "([\\s|()]|CLK_(ADDRESS_NONE|FILTER_\\w+|NORMALIZED_\\w+))+;", NULL);
  if (fl_case_mentions (work, with) == fl_case_mentions (work, without))
    return OUTSIDE_IS_UNCLEAR;
  return fl_case_mentions (work, with) ? OUTSIDE_IS_DEFINED : OUTSIDE_IS_UNDEFINED;
}

static gint64
read_part (char **parts, guint index)
{
  return g_ascii_strtoll (parts[index], NULL, 10);
}

static FlDefect *
read_defect (char **parts)
{
  FlDefect *defect = g_new0 (FlDefect, 1);
  FlAccess *access = &defect->accesses[0];
  FlTarget *target = &defect->target;

  defect->cause = FL_CAUSE_IMAGE_ACCESS;
  defect->heading = g_strdup ("");
  defect->count = 1;
  defect->dimensions = CLAMP (read_part (parts, PART_WORK_DIMENSIONS), 1, 3);
  access->file = g_strdup (parts[PART_FILE]);
  access->line = CLAMP (read_part (parts, PART_LINE), 0, G_MAXINT);
  access->writes = g_str_has_prefix (parts[PART_FUNCTION], "write");
  target->kind = FL_TARGET_PIXEL;
  target->name = g_strdup (parts[PART_IMAGE]);
  target->dimensions = CLAMP (read_part (parts, PART_DIMENSIONS), 1, 3);
  for (guint axis = 0; axis < 3; axis++) {
    access->item[axis] = read_part (parts, PART_ITEM + axis);
    target->index[axis] = read_part (parts, PART_PIXEL + axis);
    target->size[axis] = read_part (parts, PART_SIZE + axis);
  }
  if (read_part (parts, PART_SUITS_FORMAT) == 0) {
    defect->wrong_function = g_strdup (parts[PART_FUNCTION]);
    target->kind = FL_TARGET_IMAGE;
  }
  return defect;
}

GPtrArray *
fl_image_misuse_read (const FlCase *work, const char *printed, gboolean *unsure)
{
  g_autofree char *text = g_utf8_make_valid (printed, -1);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  /* Arguments → Outside, since many lines tell of the same call. */
  g_autoptr (GHashTable) samplers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *defects = fl_defects_new ();

  for (guint i = 0; lines[i] != NULL; i++) {
    g_auto (GStrv) parts = g_strsplit (lines[i], "|", N_PARTS);
    gpointer outside;

    if (g_strv_length (parts) != N_PARTS || !g_str_equal (parts[PART_MARK], MARK))
      continue;
    if (!g_hash_table_lookup_extended (samplers, parts[PART_SAMPLER], NULL, &outside)) {
      outside = GUINT_TO_POINTER (find_addressing (work, parts[PART_SAMPLER]));
      g_hash_table_insert (samplers, g_strdup (parts[PART_SAMPLER]), outside);
    }
    if (read_part (parts, PART_SUITS_FORMAT) == 0 ||
        GPOINTER_TO_UINT (outside) == OUTSIDE_IS_UNDEFINED)
      fl_defects_add (defects, read_defect (parts));
    else if (GPOINTER_TO_UINT (outside) == OUTSIDE_IS_UNCLEAR)
      *unsure = TRUE;
  }
  fl_defects_locate (defects, &(FlCheckedRun){ .work = work });
  return defects;
}
