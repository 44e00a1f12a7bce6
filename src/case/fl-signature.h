/* What a compiler says of a kernel. */
#pragma once

#include "fl-case.h"

typedef enum {
  FL_SLOT_VALUE,
  FL_SLOT_BUFFER,
  FL_SLOT_LOCAL,
  FL_SLOT_OBJECT, /* An image, a sampler, a pipe or a queue. */
} FlSlotKind;

/* One parameter. */
typedef struct {
  char *name;
  char *type_name; /* As declared; for a pointer, of what it points to. */
  FlSlotKind kind;
  FlType type;
  gboolean is_struct; /* The type is then its bytes. */
  gboolean read_only;
} FlSlot;

typedef struct {
  char *name;
  GArray *slots;      /* FlSlot */
  gboolean described; /* Otherwise the driver told only how many there are. */
  guint64 required_group[3];
  guint64 max_group;
  guint64 local_bytes; /* Declared in the kernel itself. */
} FlSignature;

/* Builds the case's source, and returns an FlSignature for each kernel. */
typedef GPtrArray *(*FlInspectFunc) (const FlCase *work, gpointer data, GError **error);

GPtrArray *fl_signatures_new (void);
FlSignature *fl_signatures_add (GPtrArray *signatures, const char *name);
const FlSignature *fl_signatures_find (GPtrArray *signatures, const char *name, GError **error);

/* Whether its arguments are known, and of kinds that a case can supply. */
gboolean fl_signature_check_usable (const FlSignature *self, GError **error);

static inline FlSlot *
fl_signature_slot (const FlSignature *self, guint index)
{
  return &g_array_index (self->slots, FlSlot, index);
}

gboolean fl_slot_equal (const FlSlot *self, const FlSlot *other);
