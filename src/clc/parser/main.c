/* faultline-clc: the only program that links libclang. See fl-clc-protocol.h. */
#include "fl-ast-conditions.h"
#include "fl-ast-kernels.h"
#include "fl-ast-outline.h"
#include "fl-ast-printf.h"
#include "fl-ast-tokens.h"
#include "fl-ast-tree.h"
#include "fl-clc-protocol.h"
#include "fl-file.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#define MOST_REQUEST_BYTES ((gsize) 64 << 20)
#define MOST_MEMORY_BYTES ((rlim_t) 2 << 30)

static const struct {
  const char *name;
  GVariant *(*answer) (const FlAst *ast);
  FlAstFlags flags;
} requests[] = {
  { FL_CLC_CONDITIONS, fl_ast_describe_conditions, FL_AST_MACROS | FL_AST_NO_BUILTINS },
  { FL_CLC_KERNELS, fl_ast_describe_kernels },
  { FL_CLC_OUTLINE, fl_ast_describe_outline, FL_AST_MACROS_AND_BODIES },
  { FL_CLC_PRINTF, fl_ast_describe_printf },
  { FL_CLC_TOKENS, fl_ast_describe_tokens, FL_AST_MACROS },
  { FL_CLC_TREE, fl_ast_describe_tree, FL_AST_MACROS },
};

static int
print_version (void)
{
  g_autofree char *clang = fl_ast_take_text (clang_getClangVersion ());

  printf ("%s %s, %s\nfaultline and faultline-cli start it themselves.\n", FL_CLC_PROGRAM,
          FL_VERSION, clang);
  return 0;
}

/* A few lines of macros can expand without end, and a source can include /dev/zero. */
static void
limit_resources (void)
{
  g_autofree char *status = NULL;
  const char *used = NULL;

  prctl (PR_SET_PDEATHSIG, SIGKILL);
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0 });

  /* The limit is on top of what is mapped already, which under a sanitizer is terabytes. */
  if (g_file_get_contents ("/proc/self/status", &status, NULL, NULL))
    used = strstr (status, "VmData:");
  if (used != NULL) {
    rlim_t most =
        (g_ascii_strtoull (used + strlen ("VmData:"), NULL, 10) << 10) + MOST_MEMORY_BYTES;

    setrlimit (RLIMIT_DATA, &(struct rlimit){ .rlim_cur = most, .rlim_max = most });
  }
}

static GVariant *
answer (GVariant *request)
{
  const char *version, *name, *header, *source;
  g_autofree const char **arguments = NULL;

  g_variant_get (request, "(&s&s^a&ay^&ay^&ay)", &version, &name, &arguments, &header, &source);
  for (guint i = 0; i < G_N_ELEMENTS (requests); i++) {
    g_autoptr (FlAst) ast = NULL;
    g_autofree char *first_error = NULL;

    if (!g_str_equal (version, FL_VERSION) || !g_str_equal (name, requests[i].name))
      continue;
    ast = fl_ast_parse ((FlAstInput){ source, header, arguments }, requests[i].flags);
    if (ast == NULL)
      return NULL;
    first_error = fl_ast_dup_first_error (ast);
    return g_variant_ref_sink (
        g_variant_new (FL_CLC_REPLY_TYPE, first_error, requests[i].answer (ast)));
  }
  return NULL;
}

int
main (int argc, char **argv)
{
  g_autoptr (GBytes) input = NULL;
  g_autoptr (GVariant) request = NULL;
  g_autoptr (GVariant) reply = NULL;

  if (argc > 1 || isatty (STDIN_FILENO))
    return print_version ();
  limit_resources ();

  input = fl_file_read ("/dev/stdin", MOST_REQUEST_BYTES, NULL);
  if (input == NULL)
    return 1;
  request = g_variant_ref_sink (
      g_variant_new_from_bytes (G_VARIANT_TYPE (FL_CLC_REQUEST_TYPE), input, FALSE));
  reply = answer (request);
  if (reply == NULL)
    return 1;
  if (fwrite (g_variant_get_data (reply), g_variant_get_size (reply), 1, stdout) != 1)
    return 1;
  /* Taking libclang apart would only cost time. */
  _exit (fflush (stdout) != 0);
}
