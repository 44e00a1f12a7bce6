/* Rewrites operators, conversions, and the built-in functions that only compute. */
#pragma once

#include "fl-rewriter.h"

/* For the first character of an operator, whose operands have that type. */
gboolean fl_operator_is_rewritten (const FlRewriter *self, char symbol, const FlNodeType *type);

/* @node is the operator's. @symbol may be any binary operator, and the operands are text. */
char *fl_rewrite_operation (FlRewriter *self, const FlNode *node, const char *symbol,
                            const FlNodeType *type, const char *left, const char *right);

/* Returns the operand for a conversion from one type to another, which may be any. @rounding is the
 * last letter of _rtz, _rte, _rtp or _rtn. */
char *fl_rewrite_converted (FlRewriter *self, const FlNode *node, const char *operand,
                            const FlNodeType *from, const FlNodeType *to, char rounding);

/* Returns @value, of any type, so that a run can flush it if it is denormal. */
char *fl_rewrite_flushed (FlRewriter *self, const FlNode *node, const char *value,
                          const FlNodeType *type);

/* @arguments are rewritten already. Returns NULL if nothing about the call needs to change. */
char *fl_rewrite_computation (FlRewriter *self, const FlNode *call, const FlBuiltIn *built_in,
                              GStrv arguments);

/* Returns @value, which @call or its like has computed, so that a run can move it within the bound.
 */
char *fl_rewrite_inexact (FlRewriter *self, const FlNode *call, const FlBuiltIn *built_in,
                          const char *value, const char *absolute_error);

/* @value is what @call has read from an image whose whole numbers stand for fractions. */
char *fl_rewrite_normalized_pixel (FlRewriter *self, const FlNode *call, const char *value);
