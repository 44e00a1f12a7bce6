"""Finding and replacing, messages at their lines, and the source of a scenario."""
import atspi_driver as ui
import pytest
from editor import source, text_of
from product import ROOT

KERNEL = """__kernel void k(__global int *out)
{
    int Sum = 1, sum = 2;
    out[get_global_id(0)] = sum + Sum + oops;
""" + "    // a line\n" * 40 + """    out[0] += sum;
}
"""


def selected(window, name="Kernel source"):
    """Where the selection begins."""
    return min(window.named(name, "text").queryText().getSelection(0))


def test_find_replace_and_undo(launch, tmp_path):
    path = tmp_path / "k.cl"
    path.write_text(KERNEL)
    window = launch("--device", "pocl", path)
    editor = ui.box(window.named("Kernel source", "text"))

    def messages():
        return [node for node in ui.walk(window.named("Kernel source", "text"))
                if node.getRoleName() == "label" and "'oops'" in node.name]

    def message_is_in_sight():
        label, = messages()
        return editor.y <= ui.box(label).y < editor.y + editor.height

    window.text("Line 4", "oops")
    ui.wait(message_is_in_sight, "the message at its line")

    window.keys("ctrl+f")
    ui.xdo("type", "sum")
    window.text("1 of 5")
    window.keys("Return")
    window.text("2 of 5")
    window.keys("shift+Return", "shift+F3")
    window.text("5 of 5")
    assert selected(window) == KERNEL.rindex("sum")
    ui.wait(lambda: not message_is_in_sight(), "the message to scroll away with its line")
    window.press("Match Case")
    window.text("3 of 3")
    ui.xdo("type", " x")
    window.text("0 matches")

    window.keys("ctrl+h")
    ui.xdo("type", "oops")
    window.text("1 of 1")
    window.type_into("Replace with", "sum")
    once = KERNEL.replace("oops", "sum")
    ui.wait(lambda: source(window) == once, "one replacement")

    window.type_into("Find", "sum")
    window.named("Replace with", "text").queryEditableText().setTextContents("sum_\\1")
    window.press("Replace All")
    window.text("4 matches were replaced")
    assert source(window) == once.replace("sum", "sum_\\1")
    window.keys("ctrl+z", "Escape", "ctrl+Return", "ctrl+s")
    ui.wait(lambda: path.read_text() == once, "one Undo to take back every replacement")
    window.text("frames/s")
    assert messages() == [] and "Replace All" not in window.labels()


def test_many_matches_are_replaced_in_a_small_window(launch, tmp_path):
    """So many are replaced in one edit. The first and the last touch the ends of the text."""
    text = "// ü\n" + KERNEL.replace("oops", "1") + "// Größe////ß\n" * 200 + "//"
    path = tmp_path / "k.cl"
    path.write_text(text, encoding="utf-8")
    window = launch("--device", "pocl", path)
    window.text("frames/s")
    window.activate("play")
    ui.xdo("windowsize", ui.window_of(window.frame), 1034, 610)
    ui.wait(lambda: ui.box(window.frame).height == 600, "the window to shrink")
    picture, editor = window.named("Picture", "image"), window.named("Kernel source", "text")
    ui.wait(lambda: 250 < ui.box(picture).height < 300, "the picture to keep its room")
    assert ui.box(editor).height > 110

    ui.click(editor)
    window.keys("ctrl+h")
    ui.xdo("type", "//")
    window.text(" of 642")
    window.named("Replace with", "text").queryEditableText().setTextContents("//é")
    editor.queryText().setCaretOffset(text.index("out[0]"))
    window.press("Replace All")
    window.text("642 matches were replaced")
    replaced = text.replace("//", "//é")
    assert source(window) == replaced
    assert editor.queryText().caretOffset == replaced.index("out[0]")
    window.keys("ctrl+z")
    ui.wait(lambda: source(window) == text, "one Undo to take back every replacement")


@pytest.mark.slow
def test_a_scenario_shows_its_source_when_asked(launch):
    window = launch("--device", "pocl", "--scenario", "memory")
    window.text("frames/s")
    window.activate("play")
    assert "memory.cl" not in window.labels()
    window.press("Show the Source")
    window.text("memory.cl")
    window.select_scenario("Heat sweep")
    window.text("heat.cl")
    heat = (ROOT / "kernels" / "heat.cl").read_text()

    window.keys("ctrl+h")
    window.text("Aa")
    ui.xdo("type", "kernel void")
    window.text(f"1 of {heat.count('kernel void')}")
    assert selected(window, "Source of the scenario") == heat.index("kernel void")
    assert "Replace All" not in window.labels()
    window.keys("Escape", "x")
    ui.wait(lambda: "Aa" not in window.labels(), "the search to close")
    window.text("Paused")
    assert text_of(window.named("Source of the scenario", "text")) == heat
