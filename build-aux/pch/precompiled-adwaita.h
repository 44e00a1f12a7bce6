/* Parsed once for the window. Sources still include what they use. */
#include <adwaita.h>
