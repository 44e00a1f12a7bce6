#include "fl-finding-note.h"

#include "fl-abridge.h"
#include "fl-defect-words.h"
#include "fl-diagnosis-words.h"
#include "fl-remark.h"
#include "fl-run-check.h"

static void
note_free (gpointer data)
{
  FlFindingNote *note = data;

  for (guint i = 0; i < G_N_ELEMENTS (note->quotes); i++)
    g_free (note->quotes[i].code);
  g_free (note->text);
  g_free (note->advice);
  g_free (note);
}

GPtrArray *
fl_finding_notes_new (void)
{
  return g_ptr_array_new_with_free_func (note_free);
}

static FlQuote
quote_line (const char *source, guint line)
{
  g_autofree char *code = NULL;

  for (guint i = 1; i < line && source != NULL; i++) {
    source = strchr (source, '\n');
    if (source != NULL)
      source++;
  }
  if (source == NULL || line == 0)
    return (FlQuote){ 0 };
  code = g_strstrip (g_strndup (source, strcspn (source, "\n")));
  return (FlQuote){ .line = line, .code = fl_abridge (code, FL_MOST_NAME_CHARACTERS) };
}

FlNamedCell
fl_frame_name_cell (const FlFrame *frame, guint buffer, gsize cell)
{
  return (FlNamedCell){ .buffer = g_intern_string (fl_case_buffer (frame->work, buffer)->name),
                        .index = cell };
}

static FlNamedCell
find_reached_cell (const FlFrame *frame, const FlDefect *defect)
{
  guint buffer;
  gsize cell;

  if (frame == NULL || frame->kernel_check == NULL ||
      !fl_kernel_check_find_cell (frame->kernel_check, defect, &buffer, &cell))
    return (FlNamedCell){ 0 };
  return fl_frame_name_cell (frame, buffer, cell);
}

static void
quote_accesses (FlFindingNote *note, const FlDefect *defect, const char *source)
{
  for (guint side = 0; side < G_N_ELEMENTS (note->quotes); side++) {
    guint line = fl_access_find_text_line (&defect->accesses[side], source);
    gboolean is_quoted = side > 0 && line == note->quotes[0].line;

    if (!is_quoted)
      note->quotes[side] = quote_line (source, line);
  }
}

GPtrArray *
fl_finding_notes_from_diagnosis (const FlDiagnosis *diagnosis, const char *source,
                                 const FlFrame *frame)
{
  g_autoptr (GPtrArray) sentences = fl_diagnosis_list_findings (diagnosis);
  GPtrArray *notes = fl_finding_notes_new ();

  for (guint i = 0; i < diagnosis->defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (diagnosis->defects, i);
    FlFindingNote *note = g_new (FlFindingNote, 1);

    *note = (FlFindingNote){
      .look = fl_diagnosis_blames (diagnosis, defect) ? FL_LOOK_WRONG : FL_LOOK_TROUBLE,
      .text = g_strdup (g_ptr_array_index (sentences, i)),
      .count = defect->count,
      .cell = find_reached_cell (frame, defect),
    };
    /* The guess is what to look at first, and not the kernel. */
    if (defect->guesses != NULL)
      note->look = FL_LOOK_GUESSED;
    else
      note->advice = fl_defect_advise (defect);
    quote_accesses (note, defect, source);
    g_ptr_array_add (notes, note);
  }
  return notes;
}

GPtrArray *
fl_finding_notes_from_remarks (GArray *remarks, const char *source)
{
  GPtrArray *notes = fl_finding_notes_new ();

  for (guint i = 0; i < remarks->len; i++) {
    const FlRemark *remark = &g_array_index (remarks, FlRemark, i);
    FlFindingNote *note = g_new (FlFindingNote, 1);

    *note = (FlFindingNote){ .look = remark->is_error ? FL_LOOK_WRONG : FL_LOOK_TROUBLE,
                             .text = g_strdup (remark->text),
                             .quotes = { quote_line (source, remark->line) } };
    g_ptr_array_add (notes, note);
  }
  return notes;
}
