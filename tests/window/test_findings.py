"""The check of every run, and of what is typed, in the status, the inspector and the picture."""
import atspi_driver as ui
import pytest
from atspi_survey import survey
from editor import replace, source
from product import ROOT, wait_until

KERNELS = ROOT / "tests" / "kernels"
HALO = KERNELS / "bare" / "halo.cl"
RAMP = """faultline-case 1
[buffer in]
type: int
shape: 256
role: input
contents: ramp 0 255
[buffer out]
type: int
shape: 256
role: output
contents: unwritten
[launch]
kernel: copy
global: 256
argument: buffer in
argument: buffer out
[source]
kernel void copy (global const int *in, global int *out)
{
  int i = get_global_id (0);
  out[i] = in[i];
}
"""


def hatched(window, colour=(255, 255, 255)):
    """How many pixels of the picture, without its key, have a hatching's colour."""
    return (window.canvas()[:-30] == colour).all(axis=2).sum()


def marked(window):
    """Whether a line of the editor has the tint of a fault."""
    pixels = window.pixels_of(window.named("Kernel source", "text"))
    red, green, blue = pixels[..., 0], pixels[..., 1], pixels[..., 2]
    return ((red > 230) & (red - green > 30) & (blue - green > 20)).sum() > 1000


def status_icon(window):
    """The first icon is the status strip's."""
    icons = ("Identical", "Wrong", "Warning", "Not checked", "Being checked", "Not run yet")
    strip = window.named("Diagnose", "push button").parent.parent
    return next(seen.name for seen in survey(strip, ["image"]) if seen.name in icons)


def cursor(window):
    return window.named("Kernel source", "text").queryText().caretOffset


def test_a_fault_shows_unasked_and_goes_when_it_is_repaired(launch):
    window = launch("--device", "pocl", HALO)
    window.text("Your kernel uses uninitialised memory")
    window.activate("play")
    window.text("Uninitialised: At line 21, work-item (15, 0) reads tile[0][17]")
    assert status_icon(window) == "Wrong"
    assert not any("No wrong cells" in label for label in window.labels())
    wait_until(lambda: hatched(window) > 200, "the hatching")

    wait_until(lambda: marked(window), "the editor to scroll to the line's mark")
    assert cursor(window) == 0
    window.press("Go to Line 21")
    ui.wait(lambda: source(window)[:cursor(window)].count("\n") == 20, "the cursor to move")
    window.press("Show a Cell It Reaches")
    window.text("dst (15, 0)")
    window.text("writes dst[15] at line 22")

    replace(window, "i < TILE + R", "i < TILE + 2*R")
    window.text("No fault found in your edits")
    assert status_icon(window) == "Not run yet"
    wait_until(lambda: not marked(window), "the mark to go")
    window.activate("build")
    window.text("Checked and clean ·")
    assert status_icon(window) == "Identical"
    assert not any("Uninitialised" in label for label in window.labels())
    wait_until(lambda: hatched(window) < 20, "the hatching to go")


def test_what_is_typed_is_checked_and_the_run_is_left_alone(launch, tmp_path):
    (tmp_path / "ramp.case").write_text(RAMP)
    window = launch("--device", "pocl", tmp_path / "ramp.case")
    window.text("Checked and clean ·")
    window.activate("play")
    paused = window.text("Paused at frame")
    picture = window.canvas()

    replace(window, "in[i];", "in[j];")
    before = cursor(window)
    window.text("Your edits do not compile")
    window.text("undeclared identifier 'j'")
    wait_until(lambda: marked(window), "the error's mark")
    assert cursor(window) == before

    replace(window, "in[j];", "in[i + 1];")
    window.text("Your kernel goes out of bounds")
    window.text("work-item 255 reads in[256]")
    assert (window.canvas() == picture).all()

    replace(window, "in[i + 1];", "in[i];")
    window.text(paused)
    wait_until(lambda: not marked(window), "the mark to go")

    # A diagnosis is of what the user sees.
    replace(window, "in[i];", "in[i + 2];")
    window.activate("diagnose")
    window.named("Report a Bug…", "push button")
    window.text("work-item 254 reads in[256]")


@pytest.mark.slow
def test_an_endless_loop_is_given_up(launch, tmp_path):
    (tmp_path / "ramp.case").write_text(RAMP)
    window = launch("--device", "pocl", tmp_path / "ramp.case")
    window.text("Checked and clean ·")
    replace(window, "out[i] =", "while (in[i] >= 0) out[i] =")
    window.text("The kernel could not be checked")
    replace(window, "while", "if")
    window.text("No fault found in your edits")
    assert not any("Stopped Answering" in label for label in window.labels())


def test_a_finding_that_rests_on_a_guess_blames_nobody(launch, tmp_path):
    """No buffer could be made long enough for that index."""
    (tmp_path / "far.cl").write_text("""
        kernel void look (global const int *table, global int *out)
        {
          out[get_global_id (0)] = table[get_global_id (0) + 100000000000];
        }""")
    window = launch("--device", "pocl", tmp_path / "far.cl")
    window.text("A finding rests on a guess")
    window.text("with guessed values", "table.shape")
    assert not any(label.startswith("Your kernel ") for label in window.labels())
    assert not marked(window)


@pytest.mark.slow
def test_disputed_cells_are_shown(launch):
    window = launch("--device", "pocl", ROOT / "data" / "examples" / "missing-barrier.case")
    window.text("disputed cells are hatched")
    wait_until(lambda: hatched(window, (0x62, 0xb0, 0xff)) > 200, "the blue hatching")
    window.press("Show Such a Cell")
    window.text("turned (")


@pytest.mark.slow
def test_a_lock_that_the_checker_cannot_follow_is_only_partly_checked(launch, tmp_path):
    (tmp_path / "lock.cl").write_text("""
        kernel void total (global const int *in, global int *lock, global int *sum)
        {
          if (get_local_id (0) != 0)
            return;
          while (atomic_xchg (lock, 1) != 0) {}
          sum[0] += in[get_global_id (0)];
          mem_fence (CLK_GLOBAL_MEM_FENCE);
          atomic_xchg (lock, 0);
        }""")
    window = launch("--device", "pocl", tmp_path / "lock.cl")
    window.text("Only partly checked")
    window.text("Race", "line 7")
    assert not any(label.startswith("Your kernel ") for label in window.labels())
