/* Part of the checker's code. It checks a kernel's arithmetic, and makes the choices that OpenCL
 * leaves to a device. Its macros are used once for each type that the kernel computes with.
 * Their parameters are:
 *
 *   T, E   the type, and that of one lane
 *   U      the unsigned type of the same shape
 *   ANY    whether a comparison holds in some lane
 *   LANES  their number */

#define FAULTLINE_SCALAR_ANY(holds) (holds)

/* For every type of number. */
#define FAULTLINE_NUMBER(T, E, U, ANY, LANES, STAND_IN)                                            \
  FAULTLINE_INLINE T faultline_stand_in_##T (uint choice)                                          \
  {                                                                                                \
    return (T) (E) STAND_IN (choice);                                                              \
  }                                                                                                \
                                                                                                   \
  FAULTLINE_CALLED T faultline_fill_##T (uint choice, T value, uint missing)                       \
  {                                                                                                \
    for (uint i = 0; i < LANES; i++)                                                               \
      if (missing >> i & 1)                                                                        \
        ((__private E *) &value)[i] = (E) STAND_IN (choice);                                       \
    return value;                                                                                  \
  }                                                                                                \
                                                                                                   \
  FAULTLINE_INLINE bool faultline_same_##T (T a, T b)                                              \
  {                                                                                                \
    return !ANY (as_##U (a) != as_##U (b));                                                        \
  }                                                                                                \
                                                                                                   \
  FAULTLINE_INLINE T faultline_clamp_##T (faultline_state *state, uint site, T x, T low, T high)   \
  {                                                                                                \
    if (!ANY (low > high))                                                                         \
      return clamp (x, low, high);                                                                 \
    faultline_report (state, site, FAULTLINE_UNSPECIFIED, 0, 0, 0, 0);                             \
    if (faultline_choose (state, site, FAULTLINE_UNSPECIFIED) == 0)                                \
      return min (max (x, low), high);                                                             \
    return max (min (x, high), low);                                                               \
  }

/* A division by zero would end the process on some drivers, so it is never made. */
#define FAULTLINE_DIVISION(T, E, ANY, NAME, OPERATOR, OVERFLOWS)                                   \
  FAULTLINE_INLINE T faultline_##NAME##_##T (faultline_state *state, uint site, T a, T b)          \
  {                                                                                                \
    uint choice = faultline_choose (state, site, FAULTLINE_DIVISION_BY_ZERO);                      \
                                                                                                   \
    if (ANY (OVERFLOWS)) {                                                                         \
      faultline_report (state, site, FAULTLINE_OVERFLOW, 0, 0, 0, 0);                              \
      b = OVERFLOWS ? (T) 1 : b;                                                                   \
    }                                                                                              \
    if (!ANY (b == (T) 0))                                                                         \
      return a OPERATOR b;                                                                         \
    faultline_report (state, site, FAULTLINE_DIVISION_BY_ZERO, 0, 0, 0, 0);                        \
    return b == (T) 0 ? faultline_stand_in_##T (choice)                                            \
                      : (T) (a OPERATOR (b == (T) 0 ? (T) 1 : b));                                 \
  }

#define FAULTLINE_WHOLE(T, E, U, ANY, LANES, OVERFLOWS)                                            \
  FAULTLINE_NUMBER (T, E, U, ANY, LANES, faultline_whole_stand_in)                                 \
  FAULTLINE_DIVISION (T, E, ANY, divide, /, (OVERFLOWS))                                           \
  FAULTLINE_DIVISION (T, E, ANY, remainder, %, (OVERFLOWS))                                        \
                                                                                                   \
  FAULTLINE_INLINE T faultline_mad24_##T (faultline_state *state, uint site, T a, T b, T c)        \
  {                                                                                                \
    T cut_a = as_##T ((U) (as_##U (a) << 8)) >> 8;                                                 \
    T cut_b = as_##T ((U) (as_##U (b) << 8)) >> 8;                                                 \
                                                                                                   \
    if (ANY ((cut_a != a) | (cut_b != b)))                                                         \
      faultline_report (state, site, FAULTLINE_BEYOND_24_BITS, 0, 0, 0, 0);                        \
    if (faultline_choose (state, site, FAULTLINE_BEYOND_24_BITS) != 0)                             \
      return as_##T ((U) (as_##U (cut_a) * as_##U (cut_b) + as_##U (c)));                          \
    return as_##T ((U) (as_##U (a) * as_##U (b) + as_##U (c)));                                    \
  }

#define FAULTLINE_UNSIGNED(T, E, U, ANY, LANES) FAULTLINE_WHOLE (T, E, U, ANY, LANES, b != b)

/* The result wraps, as it does on any hardware unless a compiler takes advantage. */
#define FAULTLINE_WRAPPING(T, E, U, ANY, NAME, OPERATOR, OVERFLOWS)                                \
  FAULTLINE_INLINE T faultline_##NAME##_##T (faultline_state *state, uint site, T a, T b)          \
  {                                                                                                \
    T result = as_##T ((U) (as_##U (a) OPERATOR as_##U (b)));                                      \
                                                                                                   \
    if (ANY (OVERFLOWS))                                                                           \
      faultline_report (state, site, FAULTLINE_OVERFLOW, 0, *(__private E *) &a,                   \
                        *(__private E *) &b, 0);                                                   \
    return result;                                                                                 \
  }

#define FAULTLINE_SIGNED(T, E, U, ANY, LANES)                                                      \
  FAULTLINE_WHOLE (T, E, U, ANY, LANES,                                                            \
                   (a == (T) (E) (1UL << (8 * sizeof (E) - 1))) & (b == (T) -1))                   \
  FAULTLINE_WRAPPING (T, E, U, ANY, add, +, ((a ^ result) & (b ^ result)) < (T) 0)                 \
  FAULTLINE_WRAPPING (T, E, U, ANY, subtract, -, ((a ^ result) & (a ^ b)) < (T) 0)                 \
  FAULTLINE_WRAPPING (T, E, U, ANY, multiply, *,                                                   \
                      mul_hi (a, b) != result >> (T) (8 * sizeof (E) - 1))

#define FAULTLINE_EPSILON_float 0x1p-23f
#define FAULTLINE_EPSILON_double 0x1p-52f
#define FAULTLINE_EXPONENT_float 0x7f800000u
#define FAULTLINE_EXPONENT_double 0x7ff0000000000000UL

/* The same value at the same site always errs alike within a turn, as on a real device. In the
 * first turn all errors add up; after that they have random signs, and sizes from a half to 1. */
#define FAULTLINE_FLOAT(T, E, U, ANY, LANES, UINTS)                                                \
  FAULTLINE_NUMBER (T, E, U, ANY, LANES, faultline_float_stand_in)                                 \
                                                                                                   \
  FAULTLINE_INLINE T faultline_direction_##T (const faultline_state *state, uint site, T value)    \
  {                                                                                                \
    U bits = as_##U (value);                                                                       \
    UINTS hash =                                                                                   \
        convert_##UINTS (bits ^ bits >> 29) + (site * 0x3c6ef372u + state->turn * 0x7f4a7c15u);    \
    T size;                                                                                        \
                                                                                                   \
    if (state->turn == 0)                                                                          \
      return copysign ((T) 1, value);                                                              \
    hash *= 0x9e3779b1u;                                                                           \
    hash = (hash ^ hash >> 15) * 0x85ebca6bu;                                                      \
    size = convert_##T (hash >> 24) * (E) 0x1p-8f - (E) 0.5f;                                      \
    return (size + copysign ((T) 0.5f, size)) * (E) state->amplitude;                              \
  }                                                                                                \
                                                                                                   \
  FAULTLINE_INLINE T faultline_ulp_##T (T value)                                                   \
  {                                                                                                \
    U exponent = as_##U (value) & FAULTLINE_EXPONENT_##E;                                          \
    T of_denormal = as_##T (as_##U (value) << 1 != (U) 0 ? (U) 1 : (U) 0);                         \
                                                                                                   \
    return exponent == (U) 0 ? of_denormal : as_##T (exponent) * (E) FAULTLINE_EPSILON_##E;        \
  }                                                                                                \
                                                                                                   \
  FAULTLINE_INLINE T faultline_move_##T (const faultline_state *state, uint site, uint kind,       \
                                         T value, float ulp, T absolute)                           \
  {                                                                                                \
    T error;                                                                                       \
                                                                                                   \
    if (!faultline_varies (state, site, kind))                                                     \
      return value;                                                                                \
    error = faultline_ulp_##T (value) * (E) ulp + absolute;                                        \
    return (error < (T) INFINITY) & (error > (T) 0)                                                \
               ? value + faultline_direction_##T (state, site, value) * error                      \
               : value;                                                                            \
  }                                                                                                \
                                                                                                   \
  /* A fused product is not rounded, which the next float either side brackets. */                 \
  FAULTLINE_INLINE T faultline_multiply_##T (const faultline_state *state, uint site, T a, T b)    \
  {                                                                                                \
    T product = a * b;                                                                             \
                                                                                                   \
    if (!faultline_varies (state, site, FAULTLINE_CONTRACTION))                                    \
      return product;                                                                              \
    return fma (a, b, -product) != (T) 0                                                           \
               ? faultline_move_##T (state, site, FAULTLINE_CONTRACTION, product, 1.01f, (T) 0)    \
               : product;                                                                          \
  }                                                                                                \
                                                                                                   \
  /* Reordering a sum moves it by a rounding of its terms, and not of itself. */                   \
  FAULTLINE_INLINE T faultline_add_##T (const faultline_state *state, uint site, T a, T b)         \
  {                                                                                                \
    return faultline_move_##T (state, site, FAULTLINE_FAST_MATH, a + b, 0,                         \
                               faultline_ulp_##T (fmax (fabs (a), fabs (b))));                     \
  }                                                                                                \
                                                                                                   \
  FAULTLINE_INLINE T faultline_subtract_##T (const faultline_state *state, uint site, T a, T b)    \
  {                                                                                                \
    return faultline_add_##T (state, site, a, -b);                                                 \
  }                                                                                                \
                                                                                                   \
  FAULTLINE_INLINE T faultline_flush_##T (const faultline_state *state, uint site, T value)        \
  {                                                                                                \
    if (!faultline_varies (state, site, FAULTLINE_DENORMALS))                                      \
      return value;                                                                                \
    return (as_##U (value) & FAULTLINE_EXPONENT_##E) == (U) 0 ? value * (T) 0 : value;             \
  }                                                                                                \
                                                                                                   \
  FAULTLINE_INLINE E faultline_largest_##T (T value)                                               \
  {                                                                                                \
    E largest = 0;                                                                                 \
                                                                                                   \
    for (uint i = 0; i < LANES; i++)                                                               \
      largest = fmax (largest, fabs (((__private E *) &value)[i]));                                \
    return largest;                                                                                \
  }                                                                                                \
                                                                                                   \
  /* Where a and b are both zeros, a function that selects one may take the other. */              \
  FAULTLINE_INLINE T faultline_tie_##T (const faultline_state *state, uint site, T value, T a,     \
                                        T b)                                                       \
  {                                                                                                \
    if (!faultline_varies (state, site, FAULTLINE_LIBRARY))                                        \
      return value;                                                                                \
    return (a == (T) 0) & (b == (T) 0) & (as_##U (a) != as_##U (b)) ? -value : value;              \
  }                                                                                                \
                                                                                                   \
  /* Unlike fmin() and fmax(), min() and max() need not pass over a NaN. */                        \
  FAULTLINE_INLINE T faultline_extreme_##T (faultline_state *state, uint site, T a, T b,           \
                                            bool is_max)                                           \
  {                                                                                                \
    T result = is_max ? fmax (a, b) : fmin (a, b);                                                 \
                                                                                                   \
    if (!ANY ((a != a) | (b != b)))                                                                \
      return is_max ? max (a, b) : min (a, b);                                                     \
    faultline_report (state, site, FAULTLINE_UNSPECIFIED, 0, 0, 0, 0);                             \
    if (faultline_choose (state, site, FAULTLINE_UNSPECIFIED) == 0)                                \
      return result;                                                                               \
    return (a != a) | (b != b) ? (T) NAN : result;                                                 \
  }                                                                                                \
                                                                                                   \
  /* Returns a value that does fit into the whole numbers from @low up to before @high. */         \
  FAULTLINE_CALLED T faultline_make_fit_##T (faultline_state *state, uint site, T value,           \
                                             T rounded, E low, E high)                             \
  {                                                                                                \
    uint choice = faultline_choose (state, site, FAULTLINE_CONVERSION);                            \
    E greatest = floor (high - high * (E) FAULTLINE_EPSILON_##E);                                  \
    T stand_in = choice == 0 ? clamp (rounded, low, greatest) : (T) (choice == 1 ? low : 77);      \
    float stray = 0;                                                                               \
                                                                                                   \
    for (uint i = LANES; i-- > 0;)                                                                 \
      if (!(((__private E *) &rounded)[i] >= low && ((__private E *) &rounded)[i] < high))         \
        stray = ((__private E *) &value)[i];                                                       \
    faultline_report (state, site, FAULTLINE_CONVERSION, 0, as_uint (stray), 0, 0);                \
    return (rounded >= low) & (rounded < high) ? value : stand_in;                                 \
  }                                                                                                \
                                                                                                   \
  /* @rounding is 'z', 'e', 'p' or 'n', as in the names of conversions. */                         \
  FAULTLINE_INLINE T faultline_fit_##T (faultline_state *state, uint site, T value, char rounding, \
                                        E low, E high)                                             \
  {                                                                                                \
    T rounded = rounding == 'z'   ? trunc (value)                                                  \
                : rounding == 'e' ? rint (value)                                                   \
                : rounding == 'p' ? ceil (value)                                                   \
                                  : floor (value);                                                 \
                                                                                                   \
    if (ANY (!((rounded >= low) & (rounded < high))))                                              \
      return faultline_make_fit_##T (state, site, value, rounded, low, high);                      \
    return value;                                                                                  \
  }
