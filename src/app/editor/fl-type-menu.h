/* The menu of OpenCL's scalar and vector types, beside the entry of a buffer's type. */
#pragma once

#include "fl-field-row.h"

/* Main thread only. A struct's name still has to be typed. */
void fl_type_menu_add (FlFieldRow *row);
