#include "fl-card-banner.h"

#include "fl-card-advice.h"
#include "fl-properties.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlCardBanner {
  AdwBin parent_instance;

  FlDevices *devices;

  GtkLabel *label;
};

G_DEFINE_FINAL_TYPE (FlCardBanner, fl_card_banner, ADW_TYPE_BIN)

static const FlDeviceInfo *
get_selected (FlCardBanner *self)
{
  FlDeviceItem *item = fl_devices_get_selected (self->devices);

  return item != NULL ? fl_device_item_get_info (item) : NULL;
}

/* The caller owns the array, which may be empty. */
static GPtrArray *
find_cards (FlCardBanner *self)
{
  const FlDeviceList *list = fl_devices_get_list (self->devices);

  if (list == NULL || get_selected (self) == NULL)
    return g_ptr_array_new ();
  return fl_device_list_find_untested_cards (list, get_selected (self));
}

/* The end may be cut off, so what matters most comes first. */
static char *
write_notice (const FlDeviceInfo *device, GPtrArray *cards)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < cards->len; i++) {
    const FlMissingCard *card = g_ptr_array_index (cards, i);

    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", card->name);
  }
  if (device->type == FL_DEVICE_GPU)
    /* Translators: the names of one or more graphics cards. Keep the markup. */
    return g_markup_printf_escaped (
        _ ("<b>Only the built-in graphics are tested.</b> No OpenCL driver for %s"), names->str);
  /* Translators: the names of one or more graphics cards. Keep the markup. */
  return g_markup_printf_escaped (
      _ ("<b>Only the processor is tested.</b> No OpenCL driver for %s"), names->str);
}

static void
update (FlCardBanner *self)
{
  g_autoptr (GPtrArray) cards = find_cards (self);
  g_autofree char *notice = NULL;

  gtk_widget_set_visible (GTK_WIDGET (self), cards->len > 0);
  if (cards->len == 0)
    return;
  notice = write_notice (get_selected (self), cards);
  gtk_label_set_markup (self->label, notice);
}

void
fl_card_banner_set_devices (FlCardBanner *self, FlDevices *devices)
{
  self->devices = g_object_ref (devices);
  fl_connect (devices, "notify::selected", update, self);
  update (self);
}

static void
on_advice_clicked (FlCardBanner *self)
{
  g_autoptr (GPtrArray) cards = find_cards (self);

  fl_card_advice_present (GTK_WIDGET (self), cards);
}

static void
on_hide_clicked (FlCardBanner *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
fl_card_banner_dispose (GObject *object)
{
  /* The bin must let go of its child itself, before the template does. */
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_CARD_BANNER);
  g_clear_object (&FL_CARD_BANNER (object)->devices);

  G_OBJECT_CLASS (fl_card_banner_parent_class)->dispose (object);
}

static void
fl_card_banner_class_init (FlCardBannerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_card_banner_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-card-banner"));
  gtk_widget_class_bind_template_child (widget_class, FlCardBanner, label);
  gtk_widget_class_bind_template_callback (widget_class, on_advice_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_hide_clicked);
}

static void
fl_card_banner_init (FlCardBanner *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
