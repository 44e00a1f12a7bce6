#include "fl-driver-signatures.h"

#include "fl-code.h"

/* Values of cl_kernel_arg_address_qualifier and its kin. */
enum {
  ADDRESS_GLOBAL = 0x119b,
  ADDRESS_LOCAL,
  ADDRESS_CONSTANT,
  ACCESS_READ_ONLY = 0x11a0,
  ACCESS_WRITE_ONLY,
  ACCESS_READ_WRITE,
  QUALIFIER_CONST = 1 << 0,
  QUALIFIER_PIPE = 1 << 3,
};

#define NOT_PART_OF_NAME "\\s*\\*.*|\\b(const|volatile|(__)?(read_only|write_only|read_write))\\s+"

typedef struct {
  const char *name;
  const char *type;
  guint address;
  guint access;
  guint64 qualifiers;
} ArgumentInfo;

static FlSlotKind
find_kind (const ArgumentInfo *info, const FlSlot *slot)
{
  gboolean has_access = info->access >= ACCESS_READ_ONLY && info->access <= ACCESS_READ_WRITE;

  if (info->qualifiers & QUALIFIER_PIPE)
    return FL_SLOT_OBJECT;
  if (slot->image_type != FL_IMAGE_NONE)
    return FL_SLOT_IMAGE;
  if (g_str_equal (slot->type_name, "sampler_t"))
    return FL_SLOT_SAMPLER;
  if (fl_code_matches (slot->type_name, "^(image\\w+|queue|clk_event)_t$"))
    return FL_SLOT_OBJECT;
  /* A typedef of an image, whose kind only libclang can tell. */
  if (has_access && info->address == ADDRESS_GLOBAL && strchr (info->type, '*') == NULL)
    return FL_SLOT_OBJECT;
  if (info->address == ADDRESS_LOCAL)
    return FL_SLOT_LOCAL;
  if (info->address == ADDRESS_GLOBAL || info->address == ADDRESS_CONSTANT)
    return FL_SLOT_BUFFER;
  return FL_SLOT_VALUE;
}

static FlSlot
read_slot (const ArgumentInfo *info)
{
  FlSlot slot = {
    .name = fl_code_replace (info->name, "\\W", "_"),
    .type_name = fl_code_replace (info->type, NOT_PART_OF_NAME, ""),
    .read_only = info->address == ADDRESS_CONSTANT || (info->qualifiers & QUALIFIER_CONST),
  };

  slot.image_type = fl_image_type_from_name (slot.type_name);
  slot.kind = find_kind (info, &slot);
  if (slot.kind == FL_SLOT_IMAGE) {
    slot.write_only = info->access == ACCESS_WRITE_ONLY;
    slot.read_only = !slot.write_only && info->access != ACCESS_READ_WRITE;
  }
  /* Types are read in any letter case, but a typedef may well be called Float. */
  if (g_ascii_islower (*slot.type_name))
    fl_type_parse (g_str_equal (slot.type_name, "void") ? "uchar" : slot.type_name, &slot.type,
                   NULL);
  return slot;
}

void
fl_signatures_add_from_driver (GPtrArray *signatures, guint program, GVariant *kernels)
{
  for (guint i = 0; i < g_variant_n_children (kernels); i++) {
    g_autoptr (GVariantIter) arguments = NULL;
    guint64 group[3], max_group, local_bytes;
    FlSignature *signature;
    ArgumentInfo info;
    const char *name;

    g_variant_get_child (kernels, i, "(&s(ttt)tta(ssuut))", &name, &group[0], &group[1], &group[2],
                         &max_group, &local_bytes, &arguments);
    signature = fl_signatures_add (signatures, name);
    signature->program = program;
    memcpy (signature->required_group, group, sizeof group);
    if (max_group > 0)
      signature->max_group = max_group;
    signature->local_bytes = local_bytes;
    while (g_variant_iter_next (arguments, "(&s&suut)", &info.name, &info.type, &info.address,
                                &info.access, &info.qualifiers)) {
      FlSlot slot = read_slot (&info);

      signature->described &= *slot.type_name != '\0';
      g_array_append_val (signature->slots, slot);
    }
  }
}
