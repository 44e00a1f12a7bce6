#include "layer.h"

#include <stdlib.h>
#include <string.h>

const struct _cl_icd_dispatch *next;

long
layer_get_number (const char *name, long fallback)
{
  const char *text = getenv (name);

  return text != NULL ? strtol (text, NULL, 0) : fallback;
}

cl_int
layer_answer (Query query, const void *value, size_t size_bytes)
{
  if (query.value != NULL && query.room_bytes < size_bytes)
    return CL_INVALID_VALUE;
  if (query.value != NULL)
    memcpy (query.value, value, size_bytes);
  if (query.size_bytes != NULL)
    *query.size_bytes = size_bytes;
  return CL_SUCCESS;
}

cl_int
layer_answer_text (Query query, const char *text)
{
  return layer_answer (query, text, strlen (text) + 1);
}

cl_int
clGetLayerInfo (cl_layer_info param_name, size_t param_value_size, void *param_value,
                size_t *param_value_size_ret)
{
  Query query = { param_value_size, param_value, param_value_size_ret };

  if (param_name != CL_LAYER_API_VERSION)
    return CL_INVALID_VALUE;
  return LAYER_ANSWER (query, cl_layer_api_version, CL_LAYER_API_VERSION_100);
}

cl_int
clInitLayer (cl_uint num_entries, const struct _cl_icd_dispatch *target_dispatch,
             cl_uint *num_entries_ret, const struct _cl_icd_dispatch **layer_dispatch_ret)
{
  static struct _cl_icd_dispatch own;

  next = target_dispatch;
  layer_install (&own);
  *layer_dispatch_ret = &own;
  *num_entries_ret = sizeof own / sizeof (void *);
  return CL_SUCCESS;
}
