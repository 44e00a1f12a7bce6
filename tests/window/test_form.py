"""The Kernel place: its way in and out, the form's controls, and how guesses look."""
import atspi_driver as ui
import numpy
import pytest
from atspi_survey import survey
from editor import replace, source, text_of, type_without_enter, wait_until_saved
from PIL import Image
from product import ROOT, wait_until

SCALE = """__kernel void scale(__global const float *in, __global float *out, float gain, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = in[i] * gain;
}
"""
CASE = """faultline-case 1
[buffer in]
type: float
shape: 4
role: input
contents: 1 2 3 4
[buffer out]
type: float
shape: 4
[launch]
kernel: scale
global: 4
argument: buffer in
argument: buffer out
argument: float 2
argument: int 4
[source]
""" + SCALE


def names(window, *roles):
    return [seen.name for seen in survey(window.application, roles)]


def guesses(window):
    prefix = "Confirm the Guess for "
    return {name[len(prefix):] for name in names(window, "push button") if name.startswith(prefix)}


def value(window, name):
    return text_of(window.named(name, "text"))


def toggle(window, group):
    ui.click(ui.find(window.named("Buffers", "list"), "label", group))


def saved(window, path, *lines):
    """Saves until the file has the lines, since a choice acts a moment after it is made."""
    def has_lines():
        window.activate("save")
        return set(lines) <= set(path.read_text().splitlines())
    ui.wait(has_lines, lines)
    wait_until_saved(window)
    wait_for_form(window)


def wait_for_form(window):
    field = window.named("Global size", "text")
    ui.wait(lambda: field.getState().contains(ui.pyatspi.STATE_SENSITIVE), "the form")


def choose_file(window, path):
    chooser = ui.wait(lambda: next((child for child in window.application
                                    if child.getRoleName() == "filler"), None), "the chooser")
    ui.focus(chooser)
    ui.xdo("type", str(path))
    ui.wait(lambda: any(text_of(seen.resolve(chooser)) == str(path)
                        for seen in survey(chooser, ["text"])), "the typed path")
    ui.wait(lambda: ui.xdo("key", "Return") == "" and window.application.childCount == 1,
            "the chooser to close")


def test_guesses_are_marked_until_confirmed_and_the_place_keeps_them(launch, tmp_path):
    path = tmp_path / "scale.cl"
    path.write_text(SCALE)
    window = launch("--device", "pocl", path)
    window.text("frames/s")
    window.activate("play")
    window.text("guesses")
    assert {"Global size", "gain (float)", "n (int)", "in", "out"} <= guesses(window)
    assert not {"Heat sweep", "Try a Photograph…"} & set(window.labels())
    gain = window.named("gain (float)", "text")
    assert gain.description == "Guessed"

    assert text_of(gain) == "0.5"
    window.press("Confirm the Guess for gain (float)")
    ui.wait(lambda: "gain (float)" not in guesses(window), "the one guess to be confirmed")
    assert text_of(gain) == "0.5" and "n (int)" in guesses(window)
    ui.wait(lambda: gain.description != "Guessed", "screen readers to be told")

    # The row is the same one after the build, and has kept the focus.
    window.type_into("n (int)", "100")
    ui.wait(lambda: "n (int)" not in guesses(window), "the edit to confirm it")
    window.keys("shift+Tab")
    ui.xdo("type", "7")
    ui.wait(lambda: text_of(gain) == "7", "the typing to arrive")
    replace(window, "* gain", "/ gain")

    window.press("Back to the Scenarios")
    window.text("Heat sweep")
    assert "Global size" not in window.labels()
    window.press("Your kernel")
    window.text("Edited")
    assert "/ gain" in source(window) and "Global size" in guesses(window)
    assert (value(window, "gain (float)"), value(window, "n (int)")) == ("7", "100")

    wait_for_form(window)
    window.press("Confirm All")
    ui.wait(lambda: not guesses(window), "every guess to be confirmed")
    assert not any("guesses" in label for label in window.labels())


def test_contents_and_tolerance_come_from_controls(launch, tmp_path):
    path = tmp_path / "scale.case"
    path.write_text(CASE)
    window = launch("--device", "pocl", path)
    window.text("frames/s")
    window.activate("play")
    assert not guesses(window)
    toggle(window, "in")
    assert value(window, "in: Contents: Values") == "1 2 3 4"
    assert names(window, "combo box")[:3] == ["in: Role", "in: Contents", "Compare with"]

    window.press("Show the Values of in")
    window.text("Input: in")

    window.choose("in: Contents", "Random")
    window.type_into("in: Contents: Least", "0,5")
    window.text("“0,5” is not a number")
    window.keys("Escape")
    ui.wait(lambda: value(window, "Least") == "0", "the last value to come back")
    window.type_into("in: Contents: Least", "5")
    ui.wait(lambda: value(window, "Greatest") == "5", "the other end to follow")
    type_without_enter(window, "Greatest", "9.5")
    saved(window, path, "contents: random 1 5 9.5")

    window.choose("in: Contents", "Values")
    assert value(window, "in: Contents: Values") == "1 2 3 4", "trying another kind lost them"
    window.choose("in: Role", "Output")
    window.choose("in: Tolerance", "Up to")
    type_without_enter(window, "in: Absolute", "1e-3")
    saved(window, path, "contents: 1 2 3 4", "tolerance: 1 ulp, 0.001 absolute")


@pytest.mark.slow
def test_every_kind_of_contents_reaches_the_kernel(launch, tmp_path):
    path = tmp_path / "scale.case"
    path.write_text(CASE)
    numpy.save(tmp_path / "data.npy", numpy.array([11, 12, 13, 14], numpy.float32))
    window = launch("--device", "pocl", path)
    window.text("frames/s")
    toggle(window, "in")
    window.choose("in: Contents", "Ramp")
    window.type_into("First value", "3")
    window.named("Increment", "text").queryEditableText().setTextContents("-0.25")
    saved(window, path, "contents: ramp 3 -0.25")
    window.choose("in: Contents", "Constant")
    window.type_into("in: Contents: Value", "6 7")
    saved(window, path, "contents: constant 6 7")

    window.choose("in: Contents", "File")
    choose_file(window, tmp_path / "data.npy")
    ui.wait(lambda: value(window, "in: Contents: File").endswith("data.npy"), "the file's name")
    saved(window, path, "contents: file data.npy")

    toggle(window, "in")
    toggle(window, "out")
    window.choose("out: Expected values", "Values")
    window.named("out: Expected values: Values", "text")
    ui.xdo("type", "22 24 26 0")
    window.keys("Return")
    window.text("1 cell wrong")
    window.choose("out: Expected values", "Computed")
    window.choose("out: Feeds", "in")
    saved(window, path, "feeds: in")
    assert "expected:" not in path.read_text()


@pytest.mark.slow
def test_a_photograph_sets_the_sizes(launch, tmp_path):
    pixels = numpy.random.default_rng(1).integers(0, 256, (50, 70), numpy.uint8)
    Image.fromarray(pixels).save(tmp_path / "photo.png")
    window = launch("--device", "pocl", ROOT / "tests" / "kernels" / "bare" / "halo.cl")
    window.text("guesses")
    window.press("Try a Photograph…")
    choose_file(window, tmp_path / "photo.png")
    wait_until(lambda: value(window, "width (int)") == "70", "the photograph's width")
    assert (value(window, "height (int)"), value(window, "Global size")) == ("50", "80 x 64")
    window.text("Output", "70×50")
    assert "Try a Photograph…" not in window.labels()

    wait_for_form(window)
    toggle(window, "src")
    window.press("Choose a Type")
    window.press("uchar")
    window.press("uchar4")
    window.text("Input · uchar4")
