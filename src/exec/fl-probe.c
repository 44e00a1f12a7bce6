#include "fl-probe.h"

#include "fl-build.h"
#include "fl-clc-target.h"

#define MACRO_TEXT_BYTES 16384

static GBytes *
run_program (FlWorker *worker, const FlProgram *program, gsize size_bytes)
{
  g_autoptr (FlLaunch) launch = fl_launch_new ();
  g_autoptr (GBytes) answers = NULL;
  g_autoptr (GError) error = NULL;

  fl_launch_reset (launch, FL_PROBE_KERNEL, 1, 1);
  launch->program = FL_PROGRAM_PROBES;
  if (!fl_build_program (worker, fl_worker_get_device (worker), program, launch->program, &error)) {
    g_debug ("A probe did not build: %s", error->message);
    return NULL;
  }
  fl_launch_add_output (launch, FL_MAX_BUFFERS);
  fl_worker_allocate (worker, FL_MAX_BUFFERS, "probe", size_bytes);
  fl_worker_fill_with (worker, FL_MAX_BUFFERS, size_bytes, FL_ELEMENT_UINT, 0);
  fl_worker_launch (worker, launch);
  answers = fl_worker_read (worker, FL_MAX_BUFFERS, 0, size_bytes, NULL);
  fl_worker_release (worker, FL_MAX_BUFFERS);
  if (!fl_worker_finish (worker, &error)) {
    g_debug ("A probe did not run: %s", error->message);
    return NULL;
  }
  return g_steal_pointer (&answers);
}

GBytes *
fl_probe_run (const FlProbeTarget *target, const char *probe, gsize size_bytes)
{
  g_autoptr (FlProgram) program = fl_program_copy (target->program);
  FlSource *source = fl_program_source (program, target->source);

  fl_text_take (&source->text, g_strconcat (source->text, "\n\n", probe, NULL));
  return run_program (target->worker, program, size_bytes);
}

static char *
write_macro_probe (GStrv names)
{
  GString *text = g_string_new ("#define FAULTLINE_QUOTE(x) #x\n"
                                "#define FAULTLINE_TEXT(x) FAULTLINE_QUOTE ((x))\n"
                                "__constant char faultline_text[] = \"\\n\"\n");

  for (guint i = 0; names[i] != NULL; i++)
    g_string_append_printf (
        text, "#ifdef %1$s\n\"#define %1$s \" FAULTLINE_TEXT (%1$s) \"\\n\"\n#endif\n", names[i]);
  g_string_append_printf (text,
                          ";\n__kernel void " FL_PROBE_KERNEL " (__global char *faultline_out) {\n"
                          "for (uint faultline_at = 0; faultline_at < sizeof faultline_text && "
                          "faultline_at < %d; faultline_at++)\n"
                          "faultline_out[faultline_at] = faultline_text[faultline_at];\n}\n",
                          MACRO_TEXT_BYTES);
  return g_string_free (text, FALSE);
}

/* Leaves out the parentheses, which kept a value with commas in one piece. */
static void
append_definitions (GString *text, const char *quoted)
{
  g_auto (GStrv) lines = g_strsplit (quoted, "\n", -1);

  for (guint i = 0; lines[i] != NULL; i++) {
    const char *open = strchr (lines[i], '(');

    if (open == NULL || !g_str_has_suffix (open, ")"))
      continue;
    g_string_append_len (text, lines[i], open - lines[i]);
    g_string_append_len (text, open + 1, (gssize) strlen (open) - 2);
    g_string_append_c (text, '\n');
  }
}

char *
fl_probe_macros (const FlProbeTarget *target)
{
  const FlSource *source = fl_program_source (target->program, target->source);
  g_auto (GStrv) names = fl_clc_target_list_unknown_macros (target->program, source);
  g_autofree char *probe = NULL;
  g_autofree char *quoted = NULL;
  g_autoptr (FlProgram) program = NULL;
  g_autoptr (GBytes) answer = NULL;
  GString *text;

  if (names[0] == NULL)
    return NULL;
  probe = write_macro_probe (names);
  program = fl_program_new (NULL, probe);
  g_string_printf (program->options, "%s %s", target->program->options->str,
                   source->options != NULL ? source->options : "");
  answer = run_program (target->worker, program, MACRO_TEXT_BYTES);
  if (answer == NULL)
    return NULL;

  quoted = g_strndup (g_bytes_get_data (answer, NULL), MACRO_TEXT_BYTES);
  text = g_string_new (NULL);
  for (guint i = 0; names[i] != NULL; i++)
    g_string_append_printf (text, "#undef %s\n", names[i]);
  append_definitions (text, quoted);
  return g_string_free (text, FALSE);
}
