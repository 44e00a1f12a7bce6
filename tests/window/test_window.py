import os
import signal

import atspi_driver as ui
import pytest
from PIL import Image
from product import (clipboard, fault_coloured, is_alive, marked, pixels, sabotage, wait_until,
                     workers_of)

MEMORY = ("--device", "pocl", "--scenario", "memory")


def test_the_main_job(launch, tmp_path):
    window = launch("--device", "pocl")
    window.text("Identical to the CPU")

    def is_ablaze():
        picture = window.canvas()
        row, column = picture.shape[0] // 4, picture.shape[1] // 2
        return picture[row - 3:row + 3, column - 3:column + 3, 0].min() > 150

    assert not is_ablaze()
    window.point_at(0.5, 0.25)
    ui.xdo("click", 1)
    wait_until(is_ablaze, "a blast under the pointer")
    window.text("motion.", "on both")

    [first_worker] = workers_of(window.process.pid)
    window.press("Device Under Test")
    window.text("rusticl", "GiB")
    row = ui.ancestor(ui.find(window.frame, "label", window.text("llvmpipe")), "list item")
    ui.xdo("key", "Home", *["Down"] * row.getIndexInParent(), "Return")
    wait_until(lambda: not is_alive(first_worker), "the first device's worker to end")

    window.select_scenario("Heat sweep")
    window.text("Conduction")
    window.type_into("Size", "200x120")
    window.choose("Plant a fault", "Stripe")
    window.text("Planted: stripe")
    window.text("1,560 cells wrong in this frame")
    wait_until(lambda: fault_coloured(window.canvas()).sum() > 1000, "stripes on the screen")

    def is_mostly_black():
        return (window.canvas().sum(axis=2) == 0).mean() > 0.3

    assert not is_mostly_black()
    window.press("Diff")
    wait_until(is_mostly_black, "the diff view")
    window.keys("ctrl+s")
    window.save_as(tmp_path / "stripes & <more>")
    window.text("Saved", "stripes & <more>.bmp")
    # It is enlarged five times, and a caption follows.
    exported = marked(tmp_path / "stripes & <more>.bmp")
    assert (exported[:600] == [[x // 5 % 16 == 3 for x in range(1000)]] * 600).all()
    assert exported.shape[0] > 680

    window.choose("Plant a fault", "None")
    window.text("Identical to the CPU")

    # No frame keeps the pivots, so they are made on a thread when they are chosen.
    window.choose("Buffer", "Input: column_pivots")
    window.point_at(0.5, 0.5)
    window.text("column_pivots (")
    window.activate("device-details")
    window.press("Copy")
    wait_until(lambda: b"Platform: rusticl" in clipboard("UTF8_STRING"), "the details as text")


def test_pause_step_and_reset(launch):
    window = launch(*MEMORY)
    window.text("frames/s")
    window.press("Pause")
    window.text("Paused")
    paused_at = window.frame_number()
    window.press("Step One Frame")
    window.text(f"Paused at frame {paused_at + 1} ")
    window.press("Reset")
    window.text("Paused at frame 1 ")
    window.press("Run")
    window.text("frames/s")


def test_pause_at_first_fault_and_clear(launch):
    window = launch(*MEMORY, env=sabotage("flip", after=40, times=1, byte=4 * (256 * 128 + 128)))
    window.text("Wrong only in frame 41")
    wait_until(lambda: window.frame_number() > 60, "later frames")
    picture = window.canvas()
    assert ((picture[..., 2] > 240) & (picture[..., 1] < 110)).sum() > 30  # It stays marked.
    window.press("Clear")
    window.text("Identical to the CPU")

    window.press("Pause at first fault")
    window.press("Reset")
    window.text("Paused at frame 41 ")
    window.point_at(0.5015, 0.502)
    window.text("memory (128, 128)", "device", "CPU")


def test_one_low_bit_shows_at_fit_zoom(launch):
    window = launch("--device", "pocl", "--scenario", "heat", "--size", 2048, "--plant", "bitflip")
    window.text("1 cell wrong in this frame")
    wait_until(lambda: 40 < fault_coloured(window.canvas()).sum() < 400, "a ring on the screen")


def test_zoom_and_pan(launch):
    window = launch(*MEMORY)
    window.text("frames/s")
    window.point_at(0.5, 0.5)
    fitted = window.text("%")
    ui.xdo("click", "--repeat", 8, 4)
    wait_until(lambda: window.text("%") != fitted, "zooming")
    ui.xdo("mousedown", 1)
    window.point_at(0.6, 0.5)
    window.point_at(0.9, 0.5)
    ui.xdo("mouseup", 1)
    window.point_at(0.5, 0.5)
    wait_until(lambda: int(window.text("memory (").split("(")[1].split(",")[0]) < 112, "panning")
    window.press("Fit to Window")
    wait_until(lambda: fitted in window.labels(), "the fitted picture")


def test_other_exports(launch, tmp_path):
    window = launch(*MEMORY)
    window.text("frames/s")
    window.activate("export-png")
    window.save_as(tmp_path / "captioned.png")
    window.text("Saved", "captioned.png")
    height, width, _ = pixels(tmp_path / "captioned.png").shape
    assert width == 1024 and height > 1024 + 60

    window.activate("caption")
    window.activate("enlarge")
    window.activate("copy-picture")
    # Until then, an earlier test's xclip answers every request with its text.
    wait_until(lambda: clipboard("image/png").startswith(b"\x89PNG"), "a picture")
    (tmp_path / "copied.png").write_bytes(clipboard("image/png"))
    assert Image.open(tmp_path / "copied.png").size == (256, 256)

    window.activate("export-views")
    window.press("Save")
    wait_until(lambda: len(list(tmp_path.glob("memory-*/*.bmp"))) == 5, "five views")

    window.activate("record")
    window.named("Number of Frames", "spin button").queryValue().currentValue = 7
    window.press("Record…")
    window.press("Save")
    numbers = wait_until(lambda: len(found := list(tmp_path.glob("memory-*/memory-*.bmp"))) == 7
                         and sorted(int(path.stem[-6:]) for path in found), "seven frames")
    assert numbers == list(range(numbers[0], numbers[0] + 7))


@pytest.mark.parametrize("mode, title", [("hang", "Stopped Answering"), ("abort", "Crashed")])
def test_a_failing_driver_can_be_restarted(launch, mode, title):
    window = launch(*MEMORY, "--timeout", 5, env=sabotage(mode, after=150))
    window.text(title)
    window.text("stress_memory", "256 work-items", "clEnqueueNDRangeKernel")
    wait_until(lambda: not workers_of(window.process.pid), "the worker to end")
    window.press("Restart")
    window.text("Identical to the CPU")


def test_a_hung_driver_does_not_block_switching(launch):
    window = launch(*MEMORY, "--timeout", 3000,
                    env=sabotage("hang", kernel="stress_memory", after=3))
    window.text("waiting for the device")
    window.select_scenario("Heat sweep")
    window.text("frames/s")
    assert len(workers_of(window.process.pid)) == 1


def test_refused_settings_are_explained(launch):
    window = launch(*MEMORY, "--set", "items=1", env=sabotage("odd-name"))
    window.text('<b>R&D</b> "card"')
    window.type_into("Size", "wide")
    window.text("“wide” is not a size")
    window.type_into("Size", "4096x4096")
    window.text("could freeze the screen")


def test_no_device(launch, tmp_path):
    vendors = tmp_path / "vendors"
    vendors.mkdir()
    window = launch("--scenario", "memory", env={"OCL_ICD_VENDORS": str(vendors)})
    window.text("No OpenCL driver is installed", "pocl-opencl-icd")
    (vendors / "pocl.icd").symlink_to("/etc/OpenCL/vendors/pocl.icd")
    window.press("Look Again")
    window.text("Identical to the CPU")


def test_nothing_starts_after_an_unclean_exit(launch):
    window = launch(*MEMORY)
    window.text("frames/s")
    [worker] = workers_of(window.process.pid)
    os.kill(window.process.pid, signal.SIGKILL)
    window.process.wait()
    wait_until(lambda: not is_alive(worker), "the worker to end")

    window = launch(*MEMORY)
    window.text("Did Not Close Cleanly")
    assert not workers_of(window.process.pid)
    window.press("Start")
    window.text("Identical to the CPU")
