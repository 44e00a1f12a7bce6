/* The actions that change how the picture is shown, move about in it, and export it. Main thread
 * only. */
#pragma once

#include "fl-action-scope.h"
#include "fl-canvas.h"

/* All of it must live as long as the actions. */
typedef struct {
  FlCanvas *canvas;
  FlDisplayOptions *options;
  gpointer state;            /* Has the properties "frame", "has-frame" and "has-wrong-cell". */
  const char *has_all_views; /* Its property that says whether the frame has a CPU's side. */
} FlPictureSubject;

void fl_picture_actions_add (FlActionScope *scope, const FlPictureSubject *subject);

/* For recording frames. The subject's state must be an FlRunState. */
void fl_picture_actions_add_recording (FlActionScope *scope, const FlPictureSubject *subject);
