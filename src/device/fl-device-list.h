/* Every device of every installed driver. A list never changes, so threads may share it. */
#pragma once

#include "fl-device-info.h"
#include "fl-error.h"
#include "fl-missing-cards.h"

typedef struct {
  GPtrArray *devices;       /* FlDeviceInfo */
  GPtrArray *problems;      /* A sentence for each driver that offered none. */
  FlDeviceInfo *simulator;  /* Oclgrind, registered as a driver or not; NULL if it is missing. */
  GError *remote_error;     /* Why the other machine added no device, or NULL. */
  GError *simulator_error;  /* Why an Oclgrind that is installed did not start, or NULL. */
  GError *disk_error;       /* Set if a local driver offered no device and the disk is full. */
  GPtrArray *missing_cards; /* FlMissingCard, of both machines. */
} FlDeviceList;

/* Asks each driver in a worker of its own, so that a broken one hides no other. Blocks for up to
 * twice the timeout on each machine. @remote, a destination for ssh, may be NULL. */
FlDeviceList *fl_device_list_probe (const char *remote, double timeout_seconds,
                                    GCancellable *cancellable);
FlDeviceList *fl_device_list_ref (FlDeviceList *self);
void fl_device_list_unref (FlDeviceList *self);

/* In any letter case. The list owns the result, which may be NULL. */
FlDeviceInfo *fl_device_list_find_by_id (const FlDeviceList *self, const char *id);

/* This machine's of one type, the best first. The list owns them. */
GPtrArray *fl_device_list_rank (const FlDeviceList *self, FlDeviceType type);

/* @query is an index, an id, or part of a device's or platform's name in any letter case. Of
 * several that match, and for NULL, the best is taken: a GPU before a CPU, a large one before a
 * small one. The list owns the result. */
FlDeviceInfo *fl_device_list_choose (const FlDeviceList *self, const char *query, GError **error);

/* The FlMissingCards that someone might think were tested, when it was @device: one of each model.
 * There are none unless that is the processor or its built-in graphics. The caller owns the array,
 * and the list the cards. */
GPtrArray *fl_device_list_find_untested_cards (const FlDeviceList *self,
                                               const FlDeviceInfo *device);

/* Why there is no device, and what to install. */
char *fl_device_list_explain_empty (const FlDeviceList *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlDeviceList, fl_device_list_unref)
