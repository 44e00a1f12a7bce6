#pragma once

#include "fl-old-names.h"
