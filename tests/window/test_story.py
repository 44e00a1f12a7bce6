"""The story of a cell: in the inspector, beside the source, and through its links."""
import atspi_driver as ui
import pytest
from gi.repository import GLib
from product import ROOT, workers_of

HALO = ROOT / "tests" / "kernels" / "bare" / "halo.cl"
TRACE = ROOT / "tests" / "released" / "trace-1.trace"


def select_cell(window, buffer, index):
    window.activate("show-cell", GLib.Variant("(sbti)", (buffer, False, index, -1)))


def select_step(window, words):
    ui.select(ui.ancestor(window.named(words, "label"), "list item"))


def test_a_story_leads_to_the_line_the_writer_and_the_input(launch):
    window = launch("--device", "pocl", HALO)
    window.text("Your kernel uses uninitialised memory")
    window.activate("play")
    select_cell(window, "dst", 3 * 64 + 15)
    window.text("Work-item (15, 3) writes dst[207] at line 22")
    window.text("The loop at line 13 fills “tile”")
    window.text("tile[3][17] = undefined")

    window.press("Iterations 1 to 2")
    select_step(window, "tile[3][16]")
    window.text("tile[3][16] = 0.")
    window.press("Written by work-item (0, 3) at line 14")
    window.text("Work-item (0, 3) writes tile[3][16] at line 14")
    window.text("i = 16")

    select_step(window, "src[143]")
    window.press("From cell (15, 2) of “src”")
    window.text("src (15, 2)")
    window.press("Back to the Cell Before")
    window.text("dst (15, 3)")
    window.press("Back to the Cell Before")
    window.text("Work-item (15, 3) writes")

    window.point_at(0.5, 0.5)
    ui.xdo("click", 1)
    window.text("Work-item (3", "writes dst[2")

    window.text("sum = ")
    window.named("Kernel source", "text").queryEditableText().insertText(0, "\n", 1)
    ui.wait(lambda: not any("sum = " in label for label in window.labels()), "the values to go")


def test_a_trace_is_explained_once_it_is_checked(launch):
    window = launch("--device", "pocl", TRACE)
    window.text("Launch 1")
    select_cell(window, "out", 5)
    window.text("To explain a cell, its kernel must run")
    assert workers_of(window.process.pid) == []

    window.activate("check-trace")
    window.text("8 launches · 8 match")
    # Its diagnosis would test the device for many seconds.
    window.activate("stop")
    select_cell(window, "out", 6)
    window.text("Work-item 6 writes out[6]")
    window.text("out[6] = 12")


@pytest.mark.slow
def test_a_scenario_pauses_to_be_explained_beside_its_source(launch):
    window = launch("--device", "pocl", "--scenario", "memory", "--size", "16x16")
    window.text("cells checked")
    window.activate("source")
    select_cell(window, "memory", 40)
    window.press("Pause and Explain")
    window.text("Work-item 40 writes memory[40]")
    window.text("memory[40] = ")
