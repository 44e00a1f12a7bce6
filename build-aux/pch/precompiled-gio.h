/* Parsed once for each library. Sources still include what they use. */
#include <gio/gio.h>
