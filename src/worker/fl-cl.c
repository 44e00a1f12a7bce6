#include "fl-cl.h"

static FlBreadcrumb unshared;
static FlBreadcrumb *breadcrumb = &unshared;
static const char *current_call = "";

void
fl_cl_set_breadcrumb (FlBreadcrumb *shared)
{
  breadcrumb = shared;
}

guint32
fl_cl_serve (guint32 serial)
{
  guint32 before = breadcrumb->serial;

  breadcrumb->serial = serial;
  fl_cl_enter ("");
  return before;
}

void
fl_cl_enter (const char *call)
{
  current_call = call;
  g_strlcpy (breadcrumb->call, call, sizeof breadcrumb->call);
}

gboolean
fl_cl_check (FlOutcome *outcome, cl_int status)
{
  if (status == CL_SUCCESS)
    return TRUE;
  outcome->status = status;
  outcome->call = current_call;
  return FALSE;
}

gboolean
fl_cl_refuse (FlOutcome *outcome, const char *reason)
{
  outcome->status = FL_STATUS_BAD_REQUEST;
  outcome->call = reason;
  return FALSE;
}
