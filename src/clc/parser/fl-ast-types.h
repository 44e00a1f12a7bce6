/* From clang's types to Faultline's; fl-clc-kernels.h gives the rules. Variants are floating. */
#pragma once

#include "fl-ast.h"
#include "fl-type.h"

/* Of a number, a vector or an array of numbers. Anything else has no channels. */
FlType fl_ast_convert_type (CXType type);

/* FL_CLC_NUMBERS */
GVariant *fl_ast_write_type (FlType type);

/* FL_CLC_FIELDS_TYPE; NULL unless it is a struct or a union whose fields can be told. */
GVariant *fl_ast_write_fields (CXType type);
