/* clang-tidy reads this before each source.
 *
 * For g_autoptr, GLib defines five inline functions with every type, which makes thousands in the
 * system's headers. clang-tidy runs each check on all of them, and then discards what it finds
 * there. It does not follow a cleanup into its function, so declarations serve it as well. */
#if __has_include(<glib/gmacros.h>)
#define __GLIB_H_INSIDE__
#include <glib/gmacros.h>
#undef __GLIB_H_INSIDE__

/* A function that is only a cleanup then seems unused. The build still refuses those that are. */
#pragma clang diagnostic ignored "-Wunused-function"

#undef _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS
#define _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS(Type, Parent, cleanup)                                  \
  typedef Type *Type##_autoptr;                                                                    \
  typedef GList *Type##_listautoptr;                                                               \
  void glib_autoptr_cleanup_##Type (Type **);                                                      \
  void glib_listautoptr_cleanup_##Type (GList **);
#endif
