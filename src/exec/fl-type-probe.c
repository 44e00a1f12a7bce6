#include "fl-type-probe.h"

static const guint vector_widths[] = { 1, 2, 3, 4, 8, 16 };

/* Codes from 1 to this stand for the scalar and vector types, apart from half. */
#define LAST_TYPE_CODE (FL_ELEMENT_HALF * G_N_ELEMENTS (vector_widths))

/* What the probe stores for a type. It is followed by a FieldAnswer for each field. */
typedef struct {
  guint32 size_bytes;
  guint32 code;
} TypeAnswer;

typedef struct {
  guint32 offset_bytes;
  guint32 size_bytes; /* This and the rest are 0 if they were not asked. */
  guint32 number_bytes;
  guint32 is_float;
  guint32 is_signed;
} FieldAnswer;

typedef struct {
  gboolean names_fields;
  gboolean uses_extensions; /* Of GNU C, which every compiler that is based on clang has. */
} Attempt;

static FlType
type_of_code (guint code)
{
  guint width = vector_widths[(code - 1) % G_N_ELEMENTS (vector_widths)];

  return (FlType){ .element = (code - 1) / G_N_ELEMENTS (vector_widths),
                   .channels = width == 3 ? 4 : width,
                   .padded = width == 3 };
}

static guint
count_fields (const FlTypeQuestion *question, Attempt attempt)
{
  const FlStruct *layout = question->proposed.fields;

  return attempt.names_fields && layout != NULL ? layout->n_fields : 0;
}

static void
append_type_code (GString *text, const char *type_name)
{
  for (guint code = 1; code <= LAST_TYPE_CODE; code++) {
    g_autofree char *candidate = fl_type_format (type_of_code (code));
    gboolean is_double = type_of_code (code).element == FL_ELEMENT_DOUBLE;

    g_string_append_printf (text, "%s+ %u * __builtin_types_compatible_p (%s, %s)\n%s",
                            is_double ? "#ifdef cl_khr_fp64\n" : "", code, type_name, candidate,
                            is_double ? "#endif\n" : "");
  }
}

static void
append_field (GString *text, const FlTypeQuestion *question, guint index, Attempt attempt)
{
  const char *name = question->proposed.fields->fields[index].name;
  const char *number = question->first_numbers != NULL ? question->first_numbers[index] : "";

  g_string_append_printf (
      text, "*faultline_out++ = (char *) &faultline_one.%s - (char *) &faultline_one;\n", name);
  if (*number == '\0' || !attempt.uses_extensions) {
    g_string_append (text, "faultline_out += 4;\n");
    return;
  }
  /* Kinds are told in a way that needs no arithmetic on the type, which half may lack. */
  g_string_append_printf (text,
                          "*faultline_out++ = sizeof faultline_one.%1$s;\n"
                          "*faultline_out++ = sizeof faultline_one.%2$s;\n"
                          "*faultline_out++ = FAULTLINE_IS_FLOAT (faultline_one.%2$s);\n"
                          "*faultline_out++ = FAULTLINE_IS_SIGNED (faultline_one.%2$s);\n",
                          name, number);
}

static char *
write_probe (GArray *questions, Attempt attempt, gsize *size_bytes)
{
  GString *text = g_string_new (
      "#define FAULTLINE_IS(x, t) __builtin_types_compatible_p (__typeof__ (x), t)\n"
      "#define FAULTLINE_IS_FLOAT(x) (__builtin_classify_type (x) == __builtin_classify_type "
      "(0.f))\n"
      "#define FAULTLINE_IS_SIGNED(x) (FAULTLINE_IS (x, char) || FAULTLINE_IS (x, signed char) || "
      "FAULTLINE_IS (x, short) || FAULTLINE_IS (x, int) || FAULTLINE_IS (x, long))\n"
      "__kernel void " FL_PROBE_KERNEL " (__global uint *faultline_out) {\n");

  *size_bytes = 0;
  for (guint i = 0; i < questions->len; i++) {
    const FlTypeQuestion *question = &g_array_index (questions, FlTypeQuestion, i);
    const char *name = question->slot->type_name;
    guint n_fields = count_fields (question, attempt);

    g_string_append_printf (text, "*faultline_out++ = sizeof (%s);\n*faultline_out++ = 0\n", name);
    if (attempt.uses_extensions && n_fields == 0)
      append_type_code (text, name);
    g_string_append (text, ";\n");
    if (n_fields > 0) {
      g_string_append_printf (text, "{\n%s faultline_one;\n", name);
      for (guint j = 0; j < n_fields; j++)
        append_field (text, question, j, attempt);
      g_string_append (text, "}\n");
    }
    *size_bytes += sizeof (TypeAnswer) + n_fields * sizeof (FieldAnswer);
  }
  return g_string_free (g_string_append (text, "}\n"), FALSE);
}

static gboolean
is_signed (FlElement element)
{
  return element == FL_ELEMENT_CHAR || element == FL_ELEMENT_SHORT || element == FL_ELEMENT_INT ||
         element == FL_ELEMENT_LONG;
}

/* Returns a type of no channels if the answer makes no sense. */
static FlType
read_field_type (FlType proposed, const FieldAnswer *answer)
{
  if (answer->size_bytes == 0)
    return proposed;
  for (FlElement element = 0; element < FL_N_ELEMENTS; element++) {
    guint channels = answer->size_bytes / fl_element_size (element);

    if (fl_element_size (element) != answer->number_bytes || channels > FL_MAX_CHANNELS ||
        fl_element_is_float (element) != (answer->is_float != 0) ||
        is_signed (element) != (answer->is_signed != 0))
      continue;
    return (FlType){ .element = element,
                     .channels = channels,
                     .padded = proposed.padded && channels == 4 };
  }
  return (FlType){ 0 };
}

static int
compare_offsets (const void *a, const void *b)
{
  guint first = ((const FlField *) a)->offset_bytes, second = ((const FlField *) b)->offset_bytes;

  return (first > second) - (first < second);
}

static const FlStruct *
read_layout (const FlStruct *proposed, guint size_bytes, const FieldAnswer *answers)
{
  g_autofree FlField *fields = g_memdup2 (proposed->fields, proposed->n_fields * sizeof *fields);
  g_autoptr (GError) error = NULL;
  const FlStruct *layout;

  for (guint i = 0; i < proposed->n_fields; i++) {
    fields[i].offset_bytes = answers[i].offset_bytes;
    fields[i].type = read_field_type (fields[i].type, &answers[i]);
    if (fields[i].type.channels == 0) {
      g_debug ("The device gives %s.%s no usable type", proposed->name, fields[i].name);
      return NULL;
    }
  }
  qsort (fields, proposed->n_fields, sizeof *fields, compare_offsets);
  layout = fl_struct_intern (proposed->name, size_bytes, fields, proposed->n_fields, &error);
  if (layout == NULL)
    g_debug ("The device's layout of %s is unusable: %s", proposed->name, error->message);
  else if (layout != proposed)
    g_debug ("The device lays %s out in its own way, which is used", proposed->name);
  return layout;
}

static void
take_answer (const FlTypeQuestion *question, const TypeAnswer *answer, Attempt attempt)
{
  FlSlot *slot = question->slot;
  gboolean is_proposed_number = question->proposed.channels > 0 && !question->is_proposed_struct;

  if (answer->code >= 1 && answer->code <= LAST_TYPE_CODE) {
    slot->type = type_of_code (answer->code);
  } else if (is_proposed_number && fl_type_size (question->proposed) == answer->size_bytes) {
    /* Such as half, or an array. */
    slot->type = question->proposed;
  } else {
    slot->is_struct = TRUE;
    slot->type.element = FL_ELEMENT_UCHAR;
    slot->type.channels = answer->size_bytes <= FL_MAX_CHANNELS ? answer->size_bytes : 0;
    if (count_fields (question, attempt) > 0)
      slot->type.fields = read_layout (question->proposed.fields, answer->size_bytes,
                                       (const FieldAnswer *) (answer + 1));
  }
}

static gboolean
try_probe (const FlProbeTarget *target, GArray *questions, Attempt attempt)
{
  gsize size_bytes;
  g_autofree char *probe = write_probe (questions, attempt, &size_bytes);
  g_autoptr (GBytes) answers = fl_probe_run (target, probe, size_bytes);
  const guint8 *next;

  if (answers == NULL)
    return FALSE;
  next = g_bytes_get_data (answers, NULL);
  for (guint i = 0; i < questions->len; i++) {
    const FlTypeQuestion *question = &g_array_index (questions, FlTypeQuestion, i);

    take_answer (question, (const TypeAnswer *) next, attempt);
    next += sizeof (TypeAnswer) + count_fields (question, attempt) * sizeof (FieldAnswer);
  }
  return TRUE;
}

static gboolean
is_same_question (const FlTypeQuestion *a, const FlTypeQuestion *b)
{
  return g_str_equal (a->slot->type_name, b->slot->type_name) &&
         a->proposed.fields == b->proposed.fields;
}

static const FlTypeQuestion *
find_question (GArray *questions, const FlTypeQuestion *wanted)
{
  for (guint i = 0; i < questions->len; i++)
    if (is_same_question (&g_array_index (questions, FlTypeQuestion, i), wanted))
      return &g_array_index (questions, FlTypeQuestion, i);
  return NULL;
}

void
fl_type_probe_run (const FlProbeTarget *target, GArray *questions)
{
  static const Attempt attempts[] = {
    { .names_fields = TRUE, .uses_extensions = TRUE },
    { .names_fields = TRUE, .uses_extensions = FALSE },
    { .names_fields = FALSE, .uses_extensions = TRUE },
    { .names_fields = FALSE, .uses_extensions = FALSE },
  };
  g_autoptr (GArray) distinct = g_array_new (FALSE, FALSE, sizeof (FlTypeQuestion));
  gboolean has_fields = FALSE;

  for (guint i = 0; i < questions->len; i++) {
    const FlTypeQuestion *question = &g_array_index (questions, FlTypeQuestion, i);

    has_fields |= question->proposed.fields != NULL;
    if (find_question (distinct, question) == NULL)
      g_array_append_val (distinct, *question);
  }
  for (guint i = 0; i < G_N_ELEMENTS (attempts) && distinct->len > 0; i++)
    if ((has_fields || !attempts[i].names_fields) && try_probe (target, distinct, attempts[i]))
      break;

  for (guint i = 0; i < questions->len; i++) {
    const FlTypeQuestion *question = &g_array_index (questions, FlTypeQuestion, i);
    const FlSlot *answered = find_question (distinct, question)->slot;

    question->slot->type = answered->type;
    question->slot->is_struct = answered->is_struct;
  }
}
