#include "fl-range.h"

/* Beyond this, a double skips whole numbers. */
#define MOST_EXACT 0x1p53

FlRange
fl_range_min (FlRange one, FlRange other)
{
  return (FlRange){ MIN (one.low, other.low), MIN (one.high, other.high) };
}

FlRange
fl_range_max (FlRange one, FlRange other)
{
  return (FlRange){ MAX (one.low, other.low), MAX (one.high, other.high) };
}

FlRange
fl_range_test (FlRange self)
{
  if (self.low > 0 || self.high < 0)
    return fl_range_exactly (1);
  return fl_range_is_exact (self) ? self : FL_RANGE_EITHER;
}

static gboolean
is_unsigned (FlElement element)
{
  return element == FL_ELEMENT_UCHAR || element == FL_ELEMENT_USHORT ||
         element == FL_ELEMENT_UINT || element == FL_ELEMENT_ULONG;
}

FlRange
fl_range_convert (FlRange self, FlElement element)
{
  static const double spans[FL_N_ELEMENTS] = {
    [FL_ELEMENT_CHAR] = 0x1p8,    [FL_ELEMENT_UCHAR] = 0x1p8, [FL_ELEMENT_SHORT] = 0x1p16,
    [FL_ELEMENT_USHORT] = 0x1p16, [FL_ELEMENT_INT] = 0x1p32,  [FL_ELEMENT_UINT] = 0x1p32,
  };
  double span = spans[element];
  double least = is_unsigned (element) ? 0 : -span / 2;

  if (fl_element_is_float (element))
    return self;
  self = (FlRange){ trunc (self.low), trunc (self.high) };
  if (span == 0)
    return self.low < MOST_EXACT && self.high > -MOST_EXACT ? self : FL_RANGE_ANY;
  if (self.low >= least && self.high < least + span)
    return self;
  if (fl_range_is_exact (self) && fabs (self.low) < MOST_EXACT)
    return fl_range_exactly (self.low - span * floor ((self.low - least) / span));
  if (span < 0x1p32)
    return (FlRange){ least, least + span - 1 };

  /* Two billion is as good as no bound, and must not be taken for the size of anything. */
  if (self.low >= least && isinf (self.high))
    return self;
  if (!is_unsigned (element) && isinf (self.low) && self.high < least + span)
    return self;
  return (FlRange){ is_unsigned (element) ? 0 : -INFINITY, INFINITY };
}

static double
multiply_bounds (double one, double other)
{
  return one == 0 || other == 0 ? 0 : one * other;
}

static FlRange
multiply (FlRange left, FlRange right)
{
  FlRange product = fl_range_exactly (multiply_bounds (left.low, right.low));

  product = fl_range_join (product, fl_range_exactly (multiply_bounds (left.low, right.high)));
  product = fl_range_join (product, fl_range_exactly (multiply_bounds (left.high, right.low)));
  return fl_range_join (product, fl_range_exactly (multiply_bounds (left.high, right.high)));
}

static FlRange
divide (FlRange left, FlRange right)
{
  if (right.low <= 0 || !isfinite (right.high))
    return FL_RANGE_ANY;
  return (FlRange){ MIN (left.low / right.low, left.low / right.high),
                    MAX (left.high / right.low, left.high / right.high) };
}

static FlRange
take_remainder (FlRange left, FlRange right)
{
  if (right.low <= 0)
    return FL_RANGE_ANY;
  if (fl_range_is_exact (left) && fl_range_is_exact (right))
    return fl_range_exactly (fmod (left.low, right.low));
  return (FlRange){ left.low < 0 ? 1 - right.high : 0, CLAMP (left.high, 0, right.high - 1) };
}

static FlRange
shift (char direction, FlRange left, FlRange right)
{
  FlRange quotient;

  if (right.low < 0 || right.high > 63)
    return FL_RANGE_ANY;
  right = (FlRange){ exp2 (right.low), exp2 (right.high) };
  if (direction == '<')
    return multiply (left, right);
  quotient = divide (left, right);
  return (FlRange){ floor (quotient.low), floor (quotient.high) };
}

static FlRange
combine_bits (char operation, FlRange left, FlRange right)
{
  gboolean is_known = fl_range_is_exact (left) && fl_range_is_exact (right) &&
                      fabs (left.low) < MOST_EXACT && fabs (right.low) < MOST_EXACT;

  if (is_known && operation == '&')
    return fl_range_exactly ((double) ((gint64) left.low & (gint64) right.low));
  if (is_known && operation == '|')
    return fl_range_exactly ((double) ((gint64) left.low | (gint64) right.low));
  if (is_known)
    return fl_range_exactly ((double) ((gint64) left.low ^ (gint64) right.low));
  if (operation == '&' && (left.low >= 0 || right.low >= 0))
    return (FlRange){ 0, MIN (left.low >= 0 ? left.high : INFINITY,
                              right.low >= 0 ? right.high : INFINITY) };
  if (left.low < 0 || right.low < 0)
    return FL_RANGE_ANY;
  return (FlRange){ 0, exp2 (ceil (log2 (MAX (left.high, right.high) + 1))) - 1 };
}

static FlRange
decide (gboolean is_true, gboolean is_false)
{
  return is_true || is_false ? fl_range_exactly (is_true) : FL_RANGE_EITHER;
}

static FlRange
compare (const char *operation, FlRange left, FlRange right)
{
  gboolean are_equal =
      fl_range_is_exact (left) && fl_range_is_exact (right) && left.low == right.low;
  gboolean are_apart = left.high < right.low || left.low > right.high;
  FlRange lesser = operation[0] == '<' ? left : right;
  FlRange greater = operation[0] == '<' ? right : left;

  if (operation[0] == '=')
    return decide (are_equal, are_apart);
  if (operation[0] == '!')
    return decide (are_apart, are_equal);
  if (operation[1] == '=')
    return decide (lesser.high <= greater.low, lesser.low > greater.high);
  return decide (lesser.high < greater.low, lesser.low >= greater.high);
}

gboolean
fl_operator_is_comparison (const char *operation)
{
  if (operation[0] == '<' || operation[0] == '>')
    return operation[1] != operation[0];
  return (operation[0] == '=' || operation[0] == '!') && operation[1] == '=';
}

static FlRange
calculate (const char *operation, FlRange left, FlRange right)
{
  switch (operation[0]) {
  case '+':
    return (FlRange){ left.low + right.low, left.high + right.high };
  case '-':
    return (FlRange){ left.low - right.high, left.high - right.low };
  case '*':
    return multiply (left, right);
  case '/':
    return divide (left, right);
  case '%':
    return take_remainder (left, right);
  case '<':
  case '>':
    return shift (operation[0], left, right);
  default:
    return combine_bits (operation[0], left, right);
  }
}

FlRange
fl_range_apply (const char *operation, FlRange left, FlRange right, gboolean is_whole)
{
  FlRange result;

  if (fl_operator_is_comparison (operation))
    return compare (operation, left, right);
  result = calculate (operation, left, right);
  if (!(result.low < INFINITY && result.high > -INFINITY))
    return FL_RANGE_ANY;
  return is_whole ? (FlRange){ trunc (result.low), trunc (result.high) } : result;
}

FlRange
fl_range_narrow (const char *comparison, FlRange left, FlRange right, gboolean outcome,
                 gboolean is_whole)
{
  gboolean is_strict = (comparison[1] != '=') == outcome;
  double gap = is_strict && is_whole ? 1 : 0;
  FlRange part = left;

  if (comparison[0] == '=' || comparison[0] == '!') {
    if ((comparison[0] == '=') == outcome)
      part = (FlRange){ MAX (left.low, right.low), MIN (left.high, right.high) };
    else if (is_whole && fl_range_is_exact (right) && left.low == right.low)
      part.low++;
  } else if ((comparison[0] == '<') == outcome) {
    part.high = MIN (left.high, right.high - gap);
  } else {
    part.low = MAX (left.low, right.low + gap);
  }
  return part.low <= part.high ? part : left;
}
