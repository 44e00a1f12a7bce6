#include "fl-help-pages.h"

#include <glib/gi18n.h>

static const FlHelpItem scenario_steps[] = {
  { N_ ("Choose a device and a scenario"),
    N_ ("The device is at the top left, and the scenarios are below it. The line above the picture "
        "says whether the device agrees with the CPU.") },
  { N_ ("See what a fault looks like"),
    N_ ("Choose one under “Plant a fault”. It damages data on purpose, does the device no harm, "
        "and is always labelled as planted.") },
  { N_ ("Find the cause"),
    N_ ("Press “Diagnose”. Faultline runs experiments, and says what is to blame.") },
  { N_ ("Keep the picture"),
    N_ ("“Export” saves it as a BMP file, with the result and the device in a caption. The arrow "
        "beside that button offers PNG, and a whole bug report.") },
  { NULL },
};

static const FlHelpItem statuses[] = {
  { N_ ("Identical"), N_ ("Every bit of every checked cell agrees."), .look = FL_LOOK_CLEAN },
  { N_ ("Within permitted rounding"),
    N_ ("Cells differ by no more than OpenCL, or your tolerance, allows."),
    .look = FL_LOOK_ROUNDING },
  { N_ ("Differs"), N_ ("Floats differ slightly, for no known reason yet. Press “Diagnose”."),
    .look = FL_LOOK_DIFFERS },
  { N_ ("Wrong"), N_ ("Cells differ beyond any allowance, or were never written."),
    .look = FL_LOOK_WRONG },
  { N_ ("Not checked"), N_ ("Nothing could say what is right. This is not a pass."),
    .look = FL_LOOK_UNCHECKED },
  { NULL },
};

static const FlHelpItem patterns[] = {
  { N_ ("Stripes"),
    N_ ("The same work-items of each group fail: a wrong stride, a missing barrier, or one bad "
        "compute unit."),
    .picture = "stripes.png" },
  { N_ ("Blocks"),
    N_ ("Whole work-groups fail: look at local memory, and at groups that depend on each other."),
    .picture = "blocks.png" },
  { N_ ("Noise"), N_ ("A race, memory that was never initialised, or an unstable card."),
    .picture = "noise.png" },
  { N_ ("Isolated cells"),
    N_ ("Look at the inputs of those cells. If they move between runs, test the card’s memory."),
    .picture = "isolated.png" },
  { N_ ("Edge"), N_ ("Look at bounds checks, and at sizes that are no multiple of the work-group."),
    .picture = "edge.png" },
  { N_ ("Unwritten"), N_ ("The launch is too small, or the kernel returns early."),
    .picture = "unwritten.png" },
  { N_ ("One bit"), N_ ("The same bit differs in nearly every wrong cell. Test the card’s memory."),
    .picture = "bit.png" },
  { N_ ("Not finite"), N_ ("Look for a division by zero, an overflow, or fast maths."),
    .picture = "non-finite.png" },
  { N_ ("Everywhere"), N_ ("Look at the arguments, the types, and the formula itself."),
    .picture = "everywhere.png" },
  { NULL },
};

static const FlHelpItem checkup_steps[] = {
  { N_ ("Save your work"),
    N_ ("A faulty card can freeze the computer. If it does, the next start of Faultline says what "
        "was running, and how hot the card was.") },
  { N_ ("Start a check-up"),
    N_ ("Press “Check-up”, and choose a length. A minute finds plain faults; those that come with "
        "heat take 15 minutes or a night.") },
  { N_ ("Read the answer"), N_ ("It says what failed and what to try next. Click a test’s picture "
                                "to look at it closely.") },
  { N_ ("Keep the answer"),
    N_ ("Every check-up stays under “Past Results”. “Copy” gives it as text, and “Export…” as a "
        "file for a seller or a forum.") },
  { NULL },
};

static const FlHelpItem kernel_steps[] = {
  { N_ ("Open the kernel"),
    N_ ("Drop its .cl file on the window, or paste its text with Ctrl+V.") },
  { N_ ("Give it your data"),
    N_ ("Sizes and contents are guessed, and marked with a “?”. Change or confirm them in the form "
        "on the left. A photograph or a .npy file can be dropped on a buffer.") },
  { N_ ("Find the line"),
    N_ ("Faults are marked in the source as you type. Click a wrong cell to see how it was "
        "computed, or press “Diagnose”.") },
  { N_ ("Repair and save"), N_ ("Ctrl+Enter runs the kernel again, and Ctrl+S saves it.") },
  { NULL },
};

static const FlHelpItem program_steps[] = {
  { N_ ("Record the program"), N_ ("Choose “Your program”, name the program and its arguments, and "
                                   "press “Record and Check”.") },
  { N_ ("Look at the first bad launch"),
    N_ ("The list goes there by itself. Beside it are that launch’s picture, its source and the "
        "verdict.") },
  { N_ ("Send a report"),
    N_ ("Ctrl+B saves one ZIP file with the verdict, the kernel, its data and a small program that "
        "shows the fault.") },
  { N_ ("Open a report"),
    N_ ("Drop it on the window. Nothing in it runs until you press “Run Here”.") },
  { NULL },
};

const FlHelpPage fl_help_pages[FL_N_HELP_TOPICS] = {
  [FL_HELP_SCENARIOS] = {
    .icon = "fl-explosion-symbolic",
    .name = N_ ("First steps"),
    .title = N_ ("Watch a Device at Work"),
    .introduction = N_ ("Faultline runs OpenCL work on a device, computes the same on the CPU, and "
                        "draws the difference over the picture."),
    .sections = { { .items = scenario_steps } },
    .manual_page = "scenarios.md",
  },
  [FL_HELP_HEATMAP] = {
    .icon = "fl-picture-symbolic",
    .name = N_ ("The heatmap"),
    .title = N_ ("Read the Heatmap"),
    .introduction = N_ ("Wrong cells glow, from magenta for a small error to yellow for a large "
                        "one. Click a cell to see the device’s value beside the CPU’s. Ctrl+G goes "
                        "to the next wrong one."),
    .sections = { { N_ ("What the status means"), FL_HELP_MARK_STATUS, statuses },
                  { N_ ("What a pattern suggests"), FL_HELP_MARK_PICTURE, patterns } },
    .manual_page = "heatmap.md",
  },
  [FL_HELP_CHECKUP] = {
    .icon = "fl-gpu-symbolic",
    .name = N_ ("Your card"),
    .title = N_ ("Is My Card Sound?"),
    .introduction = N_ ("Faultline gives the card hard work, tests its memory, and checks every "
                        "result."),
    .sections = { { .items = checkup_steps } },
    .manual_page = "check-up.md",
  },
  [FL_HELP_KERNEL] = {
    .icon = "fl-case-symbolic",
    .name = N_ ("Your kernel"),
    .title = N_ ("Repair a Kernel"),
    .introduction = N_ ("Faultline runs a kernel without any host code, and checks it for races, "
                        "accesses out of bounds and other faults."),
    .sections = { { .items = kernel_steps } },
    .manual_page = "own-kernel.md",
  },
  [FL_HELP_PROGRAM] = {
    .icon = "fl-program-symbolic",
    .name = N_ ("Your program"),
    .title = N_ ("Find a Program’s Bad Launch"),
    .introduction = N_ ("Faultline records every kernel that a program launches, and checks each "
                        "against the CPU. The program needs no change."),
    .sections = { { .items = program_steps } },
    .manual_page = "program-place.md",
  },
};
