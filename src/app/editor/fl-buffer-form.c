#include "fl-buffer-form.h"

#include "fl-case-keys.h"
#include "fl-recipe-rows.h"
#include "fl-type-menu.h"

#include <glib/gi18n.h>

typedef struct {
  AdwExpanderRow *group;
  FlCaseField field;
  const FlCase *work;
  const FlBuffer *buffer;
} Rows;

static const FlChoice image_types[] = {
  { "1d", N_ ("1-D") },
  { "1d-buffer", N_ ("1-D, from a buffer") },
  { "1d-array", N_ ("Array of 1-D images") },
  { "2d", N_ ("2-D") },
  { "2d-array", N_ ("Array of 2-D images") },
  { "3d", N_ ("3-D") },
  { NULL },
};

/* With NULL @choices it is an entry. */
static FlFieldRow *
add_row (const Rows *self, const char *key, FlRowCaption caption, const FlChoice *choices)
{
  FlCaseField field = self->field;
  FlFieldRow *row;

  field.key = key;
  caption.owner = self->buffer->name;
  row = choices != NULL ? fl_field_row_new_choice (field, caption, choices)
                        : fl_field_row_new_entry (field, caption);
  adw_expander_row_add_row (self->group, GTK_WIDGET (row));
  return row;
}

static void
add_recipe (const Rows *self, const char *key, FlRowCaption caption)
{
  FlCaseField field = self->field;

  field.key = key;
  caption.owner = self->buffer->name;
  fl_recipe_rows_add (self->group, field, caption);
}

static void
add_format (const Rows *self)
{
  static const FlChoice unstated = { .id = "", .label = N_ ("From the picture") };
  g_autoptr (GArray) orders = g_array_new (TRUE, TRUE, sizeof (FlChoice));
  g_autoptr (GArray) types = g_array_new (TRUE, TRUE, sizeof (FlChoice));

  if (self->buffer->image.format.order == NULL) {
    g_array_append_val (orders, unstated);
    g_array_append_val (types, unstated);
  }
  for (const FlChannelOrder *order = fl_channel_orders; order->name != NULL; order++)
    g_array_append_val (orders, ((FlChoice){ .id = order->name }));
  for (const FlChannelType *type = fl_channel_types; type->name != NULL; type++)
    g_array_append_val (types, ((FlChoice){ .id = type->name }));
  add_row (self, "order", (FlRowCaption){ .title = _ ("Channel order") },
           (FlChoice *) orders->data);
  add_row (self, "channel-type", (FlRowCaption){ .title = _ ("Channel type"), .is_wide = TRUE },
           (FlChoice *) types->data);
}

static void
add_image_form (const Rows *self)
{
  add_row (self, "type", (FlRowCaption){ .title = _ ("Type") }, image_types);
  add_format (self);
  add_row (self, "shape",
           (FlRowCaption){ .title = _ ("Shape"),
                           .tooltip = _ ("Width × height × depth, with any layers last") },
           NULL);
  add_recipe (self, "contents",
              (FlRowCaption){
                  .title = _ ("Contents"),
                  .tooltip = _ ("Drop a picture here, or give the values as they are stored") });
}

static void
add_buffer_form (const Rows *self)
{
  FlRowCaption type = { .title = _ ("Type"),
                        .tooltip = _ ("Such as float, uchar4 or struct NAME") };

  fl_type_menu_add (add_row (self, "type", type, NULL));
  add_row (self, "shape", (FlRowCaption){ .title = _ ("Shape"), .tooltip = _ ("Width × height") },
           NULL);
  add_recipe (self, "contents",
              (FlRowCaption){ .title = _ ("Contents"),
                              .tooltip = _ ("What it holds before the first launch") });
}

static void
add_tolerance (const Rows *self)
{
  static const FlChoice kinds[] = {
    { "", N_ ("For each cell") },
    { FL_TOLERANCE_EXACT, N_ ("Exact") },
    { FL_TOLERANCE_WITHIN, N_ ("Up to") },
    { NULL },
  };
  static const struct {
    FlPart part;
    const char *title;
  } limits[] = {
    { FL_PART_ULP, N_ ("ULP") },
    { FL_PART_ABSOLUTE, N_ ("Absolute") },
    { FL_PART_RELATIVE, N_ ("Relative") },
  };
  FlAllowance allowance = self->buffer->allowance;
  gboolean is_per_cell = allowance == FL_ALLOWANCE_BOUNDS || allowance == FL_ALLOWANCE_ALTERNATIVES;
  Rows rows = *self;
  FlFieldRow *kind_row;

  rows.field.part = FL_PART_KIND;
  kind_row = add_row (&rows, "tolerance", (FlRowCaption){ .title = _ ("Tolerance") },
                      is_per_cell ? kinds : kinds + 1);
  for (guint i = 0; i < G_N_ELEMENTS (limits); i++) {
    FlRowCaption caption = { .title = _ (limits[i].title),
                             .tooltip = _ ("A cell is right if it is within any of the three") };

    rows.field.part = limits[i].part;
    fl_field_row_depend_on (add_row (&rows, "tolerance", caption, NULL), kind_row,
                            FL_TOLERANCE_WITHIN);
  }
}

static void
add_feeds (const Rows *self)
{
  static const FlChoice nothing = { .id = "", .label = N_ ("Nothing") };
  g_autoptr (GArray) names = g_array_new (TRUE, TRUE, sizeof (FlChoice));
  const char *fed = self->buffer->feeds;

  g_array_append_val (names, nothing);
  for (guint i = 0; i < self->work->buffers->len; i++)
    g_array_append_val (names, ((FlChoice){ .id = fl_case_buffer (self->work, i)->name }));
  if (fed != NULL && fl_case_find_buffer (self->work, fed) < 0)
    g_array_append_val (names, ((FlChoice){ .id = fed }));
  add_row (
      self, "feeds",
      (FlRowCaption){ .title = _ ("Feeds"),
                      .tooltip = _ ("The buffer that begins the next frame with these values") },
      (FlChoice *) names->data);
}

void
fl_buffer_form_add (AdwExpanderRow *group, FlCaseField field)
{
  const FlCase *work = fl_document_get_state (field.document)->draft->work;
  Rows self = {
    .group = group, .field = field, .work = work, .buffer = fl_case_buffer (work, field.index)
  };

  add_row (&self, "role",
           (FlRowCaption){ .title = _ ("Role"), .tooltip = _ ("Only outputs are compared") },
           fl_use_choices);
  if (fl_buffer_is_image (self.buffer))
    add_image_form (&self);
  else
    add_buffer_form (&self);
  add_recipe (&self, "expected",
              (FlRowCaption){ .title = _ ("Expected values"),
                              .tooltip = _ ("What it should hold after the last launch") });
  add_tolerance (&self);
  add_feeds (&self);
}
