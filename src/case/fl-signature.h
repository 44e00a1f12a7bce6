/* What a compiler says of a kernel. An array of signatures owns them, and they own their slots. It
 * is not changed once it is made, so threads may share it. */
#pragma once

#include "fl-case.h"

typedef enum {
  FL_SLOT_VALUE,
  FL_SLOT_BUFFER,
  FL_SLOT_LOCAL,
  FL_SLOT_IMAGE,
  FL_SLOT_SAMPLER,
  FL_SLOT_OBJECT, /* A pipe, a queue or an event, which no case can supply. */
} FlSlotKind;

/* What the code that a kernel can reach does with a pointer to a buffer. Here and in FlLaunchHints,
 * zeros are safe to assume of a kernel that was not read. */
typedef struct {
  gboolean never_reads;
  gboolean never_writes;
  gboolean is_counter; /* Atomic functions are given it. */
  guint vector_width;  /* How many numbers vloadN and vstoreN move at once, or 0. */

  /* Whatever it is cast to, all that is written through it is numbers or vectors of @stored. */
  gboolean stores_one_type;
  FlElement stored;
} FlPointerHints;

/* What that code suggests about the launch. It is for guessing, and never evidence. */
typedef struct {
  guint dimensions;        /* As many as it asks for ids in. */
  guint tile_side;         /* Of its first array in local memory, or 0. */
  guint group_stride;      /* The constant that it multiplies the id of its group by, or 0. */
  gboolean ignores_groups; /* The size of a work-group makes no difference to it. */
  gboolean group_is_row; /* It asks for the local id in the first dimension, and not the second. */
  gboolean indexes_by_group;
  gboolean tests_bounds; /* So spare work-items are likely to do nothing. */
  gboolean has_loops;
  gboolean divides_by_size; /* As it does to make a row and a column of one id. */
  gboolean asks_no_id;      /* Nor has it any other use for a second work-item. */
  gboolean asks_only_local_id;
  gboolean asks_group_id;

  /* These two are certain. If work-items can tell themselves apart only by their ids, the second
   * has a bit for each dimension that the code asks for an id in. */
  gboolean is_known_by_ids;
  guint asked_dimensions;
} FlLaunchHints;

/* One parameter. */
typedef struct {
  char *name;
  char *type_name; /* As declared; for a pointer, of what it points to. */
  FlType type;
  FlSlotKind kind;
  gboolean is_struct; /* The type is then its bytes, with its fields if those are known. */
  gboolean read_only;
  FlPointerHints hints;

  /* For an image. */
  FlImageType image_type;
  gboolean write_only;
  /* FL_CHANNEL_SIGNED or FL_CHANNEL_UNSIGNED if the kernel is seen to use it with the functions
   * that end in i or ui. */
  FlChannelClass channel_class;
} FlSlot;

typedef struct {
  char *name;
  guint program;      /* Its index in the case. */
  GArray *slots;      /* FlSlot */
  gboolean described; /* Otherwise the driver told only how many there are. */
  guint64 required_group[3];
  guint64 max_group;
  guint64 local_bytes; /* Declared in the kernel itself. */
  FlLaunchHints hints;

  /* If libclang could parse it: which of the program's sources, and with what macros or NULL. */
  gboolean has_tree;
  guint source;
  char *macros;
} FlSignature;

GPtrArray *fl_signatures_new (void);
FlSignature *fl_signatures_add (GPtrArray *signatures, const char *name);

/* The first of that name in any program; a NULL @name fits any. The array owns the result. */
const FlSignature *fl_signatures_find (GPtrArray *signatures, const char *name, GError **error);

/* Likewise, among the kernels of one program. */
const FlSignature *fl_signatures_find_in_program (GPtrArray *signatures, guint program,
                                                  const char *name, GError **error);

/* Whether its arguments are known, and of kinds that a case can supply. */
gboolean fl_signature_check_usable (const FlSignature *self, GError **error);

static inline FlSlot *
fl_signature_slot (const FlSignature *self, guint index)
{
  return &g_array_index (self->slots, FlSlot, index);
}

/* Whether it is a value or a pointer, and so has a type of data. */
static inline gboolean
fl_slot_holds_data (const FlSlot *self)
{
  return self->kind == FL_SLOT_VALUE || self->kind == FL_SLOT_BUFFER || self->kind == FL_SLOT_LOCAL;
}

/* Whether the kernel plainly reads that memory object and never writes it. */
gboolean fl_slot_is_input (const FlSlot *self);

gboolean fl_slot_equal (const FlSlot *self, const FlSlot *other);
