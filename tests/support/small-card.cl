/* What small-card-layer.c has the compiler read before every source. */

#define DEFINE_RECIPROCAL(n)                                                                       \
  __attribute__ ((overloadable)) float##n inexact_reciprocal (float##n divisor)                    \
  {                                                                                                \
    int way = DIVISION_ULP < 0 ? -1 : 1;                                                           \
    float##n nearest = 1.0f / divisor;                                                             \
    /* The last step is taken only if rounding went the other way, so as to stay in the bound. */  \
    int##n last = (fma (-nearest, divisor, (float##n) (1.0f)) * way >= 0.0f) & 1;                  \
    int##n bits = as_int##n (nearest) + DIVISION_ULP - way + way * last;                           \
                                                                                                   \
    return isnormal (nearest) ? as_float##n (bits) : nearest;                                      \
  }

DEFINE_RECIPROCAL ()
DEFINE_RECIPROCAL (2)
DEFINE_RECIPROCAL (3)
DEFINE_RECIPROCAL (4)
DEFINE_RECIPROCAL (8)
DEFINE_RECIPROCAL (16)

#define IS(b, type) __builtin_types_compatible_p (__typeof__ (b), type)
#define IF_FLOAT(b, yes, no)                                                                       \
  __builtin_choose_expr(IS (b, float) || IS (b, float2) || IS (b, float3) || IS (b, float4) ||     \
                            IS (b, float8) || IS (b, float16),                                     \
                        yes, no)

/* The layer writes this for `/ b`. Floats are multiplied by a reciprocal, as on AMD's cards. An
 * error of 3 ULP in that is within the embedded profile's bound only for a dividend of 1. */
#define DIVIDED_BY(b)                                                                              \
  / IF_FLOAT (b, 1, b) *                                                                           \
      IF_FLOAT (b, inexact_reciprocal (IF_FLOAT (b, b, 1.0f)), (__typeof__ (b)) 1)

__attribute__ ((overloadable)) float
fused_dot (float2 a, float2 b)
{
  return fma (a.y, b.y, a.x * b.x);
}

__attribute__ ((overloadable)) float
fused_dot (float3 a, float3 b)
{
  return fma (a.z, b.z, fused_dot (a.xy, b.xy));
}

__attribute__ ((overloadable)) float
fused_dot (float4 a, float4 b)
{
  return fma (a.w, b.w, fused_dot (a.xyz, b.xyz));
}

#undef dot
#define dot fused_dot

#undef cl_khr_fp64
#undef cl_khr_int64_base_atomics
#undef cl_khr_int64_extended_atomics
#pragma GCC poison double double2 double3 double4 double8 double16

#define size_t uint
#define ptrdiff_t int
#define get_global_id(dimension) ((uint) get_global_id (dimension))
#define get_global_size(dimension) ((uint) get_global_size (dimension))
#define get_local_id(dimension) ((uint) get_local_id (dimension))
#define get_local_size(dimension) ((uint) get_local_size (dimension))
#define get_group_id(dimension) ((uint) get_group_id (dimension))
#define get_num_groups(dimension) ((uint) get_num_groups (dimension))
