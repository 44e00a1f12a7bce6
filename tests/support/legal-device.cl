/* What legal_device.py builds its macros from. Each function takes every type that the built-in
 * behind it takes, since the macros also apply to the programs that Faultline writes itself.
 * Only floats are changed. */
#define LEGAL_FUNCTION static inline __attribute__ ((overloadable))
#define LEGAL_SHORT_WIDTHS(define, T) define (T, ) define (T, 2) define (T, 3) define (T, 4)
#define LEGAL_WIDTHS(define, T) LEGAL_SHORT_WIDTHS (define, T) define (T, 8) define (T, 16)

/* legal_moved() goes up if @way is 1, down if it is -1, and either way if it is 0. Near a power
 * of two, where the size of a ULP changes, it leaves the value alone; so too zero and infinity. */
#define LEGAL_FLOATS(T, N)                                                                         \
  LEGAL_FUNCTION T##N legal_moved (T##N x, int ulps, int way)                                      \
  {                                                                                                \
    uint##N bits = as_uint##N (x), reach = 2 * ulps + 2;                                           \
    uint##N sign = way != 0 ? (uint##N) way : (bits * 2654435761u >> 31) * 2u - 1u;                \
                                                                                                   \
    return (bits - reach) >> 23 == (bits + reach) >> 23 ? as_##T##N (bits + sign * (uint) ulps)    \
                                                        : x;                                       \
  }                                                                                                \
  LEGAL_FUNCTION T##N legal_shifted (T##N x, float distance)                                       \
  {                                                                                                \
    return x + distance;                                                                           \
  }                                                                                                \
  LEGAL_FUNCTION T##N legal_flushed (T##N x)                                                       \
  {                                                                                                \
    return fabs (x) < FLT_MIN ? x * 0.0f : x;                                                      \
  }                                                                                                \
  LEGAL_FUNCTION T##N legal_fused (T##N a, T##N b, T##N c)                                         \
  {                                                                                                \
    return fma (a, b, c);                                                                          \
  }                                                                                                \
  LEGAL_FUNCTION T##N legal_unfused (T##N a, T##N b, T##N c)                                       \
  {                                                                                                \
    T##N product = a * b;                                                                          \
                                                                                                   \
    return product + c;                                                                            \
  }                                                                                                \
  /* The driver's own rsqrt() leaves no room for a move. */                                        \
  LEGAL_FUNCTION T##N legal_rsqrt (T##N x)                                                         \
  {                                                                                                \
    return x > 1e-30f && x < 1e30f ? sqrt (1.0f / x) : rsqrt (x);                                  \
  }                                                                                                \
  LEGAL_FUNCTION T##N miscompiled (T##N x, float share, float distance, int mask)                  \
  {                                                                                                \
    return x * (1.0f + share) + distance;                                                          \
  }
LEGAL_WIDTHS (LEGAL_FLOATS, float)

LEGAL_FUNCTION float
legal_dot (float a, float b)
{
  return a * b;
}
LEGAL_FUNCTION float
legal_dot (float2 a, float2 b)
{
  return fma (a.x, b.x, a.y * b.y);
}
LEGAL_FUNCTION float
legal_dot (float3 a, float3 b)
{
  return fma (a.z, b.z, legal_dot (a.xy, b.xy));
}
LEGAL_FUNCTION float
legal_dot (float4 a, float4 b)
{
  return fma (a.w, b.w, legal_dot (a.xyz, b.xyz));
}
LEGAL_FUNCTION float3
legal_cross (float3 a, float3 b)
{
  return fma (a.yzx, b.zxy, -a.zxy * b.yzx);
}
LEGAL_FUNCTION float4
legal_cross (float4 a, float4 b)
{
  return (float4) (legal_cross (a.xyz, b.xyz), 0);
}

#define LEGAL_INTEGERS(T, N)                                                                       \
  LEGAL_FUNCTION T##N miscompiled (T##N x, float share, float distance, int mask)                  \
  {                                                                                                \
    return x ^ (T##N) mask;                                                                        \
  }
LEGAL_WIDTHS (LEGAL_INTEGERS, char)
LEGAL_WIDTHS (LEGAL_INTEGERS, uchar)
LEGAL_WIDTHS (LEGAL_INTEGERS, short)
LEGAL_WIDTHS (LEGAL_INTEGERS, ushort)
LEGAL_WIDTHS (LEGAL_INTEGERS, int)
LEGAL_WIDTHS (LEGAL_INTEGERS, uint)
LEGAL_WIDTHS (LEGAL_INTEGERS, long)
LEGAL_WIDTHS (LEGAL_INTEGERS, ulong)

#define LEGAL_UNCHANGED(T, N)                                                                      \
  LEGAL_FUNCTION T##N legal_moved (T##N x, int ulps, int way)                                      \
  {                                                                                                \
    return x;                                                                                      \
  }                                                                                                \
  LEGAL_FUNCTION T##N legal_shifted (T##N x, float distance)                                       \
  {                                                                                                \
    return x;                                                                                      \
  }                                                                                                \
  LEGAL_FUNCTION T##N legal_fused (T##N a, T##N b, T##N c)                                         \
  {                                                                                                \
    return mad (a, b, c);                                                                          \
  }                                                                                                \
  LEGAL_FUNCTION T##N legal_unfused (T##N a, T##N b, T##N c)                                       \
  {                                                                                                \
    return mad (a, b, c);                                                                          \
  }                                                                                                \
  LEGAL_FUNCTION T##N legal_rsqrt (T##N x)                                                         \
  {                                                                                                \
    return rsqrt (x);                                                                              \
  }                                                                                                \
  LEGAL_FUNCTION T##N miscompiled (T##N x, float share, float distance, int mask)                  \
  {                                                                                                \
    return x;                                                                                      \
  }
#define LEGAL_UNCHANGED_DOT(T, N)                                                                  \
  LEGAL_FUNCTION T legal_dot (T##N a, T##N b)                                                      \
  {                                                                                                \
    return dot (a, b);                                                                             \
  }
#define LEGAL_OTHER_PRECISION(T)                                                                   \
  LEGAL_WIDTHS (LEGAL_UNCHANGED, T)                                                                \
  LEGAL_SHORT_WIDTHS (LEGAL_UNCHANGED_DOT, T)                                                      \
  LEGAL_FUNCTION T##3 legal_cross (T##3 a, T##3 b)                                                 \
  {                                                                                                \
    return cross (a, b);                                                                           \
  }                                                                                                \
  LEGAL_FUNCTION T##4 legal_cross (T##4 a, T##4 b)                                                 \
  {                                                                                                \
    return cross (a, b);                                                                           \
  }

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
LEGAL_OTHER_PRECISION (double)
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
LEGAL_OTHER_PRECISION (half)
#endif
