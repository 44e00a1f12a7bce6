import subprocess

import atspi_driver as ui
from product import CASES, wait_until, workers_of

FAULTY = """__kernel void mirror(__global const int *src, __global int *dst)
{
    __local int tile[64];
    tile[get_local_id(0)] = src[get_global_id(0)];
    dst[get_global_id(0)] = tile[63 - get_local_id(0)];
}
"""
REPAIRED = FAULTY.replace("    dst[", "    barrier(CLK_LOCAL_MEM_FENCE);\n    dst[")


def paste(window, text):
    # xclip stays to serve the selection, until the next one replaces it or the display ends.
    subprocess.run(["xclip", "-selection", "clipboard"], input=text.encode(), check=True,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    window.keys("ctrl+v")


def edit(window, line, text):
    """Types at the end of a line, and runs the result."""
    ui.click(window.named("Kernel source", "text"))
    window.keys("ctrl+Home", *["Down"] * (line - 1), "End")
    ui.xdo("type", text)
    window.keys("ctrl+Return")


def glows(picture):
    """Anywhere on the ramp of faults, since a race may leave any values."""
    return ((picture[..., 0] > 240) & (picture[..., 1:3].min(axis=2) < 150)).any()


def test_paste_fail_repair_and_save(launch, tmp_path):
    window = launch("--device", "pocl", "--scenario", "memory")
    window.text("Identical")
    paste(window, FAULTY)
    window.text("Wrong in", "runs")
    wait_until(lambda: glows(window.canvas()), "wrong cells on the screen")

    edit(window, 4, " barrier(CLK_LOCAL_MEM_FENCE)")
    window.text("Line 4", "expected ';'")
    edit(window, 4, '; if (get_global_id(0) == 0) printf("<b>hi</b>");')
    window.text("Identical to the CPU")
    window.text("<b>hi</b>")

    window.type_into("Global size", "100")
    window.text("does not divide")
    window.type_into("Global size", "128")
    window.text("leaves 3,968 cells")

    window.keys("ctrl+q")
    window.text("has changes that will be lost")
    window.answer("Save")
    window.save_as(tmp_path / "mirror")
    assert window.process.wait(60) == 0
    saved = (tmp_path / "mirror.case").read_text()
    assert "global: 128" in saved and "barrier(CLK_LOCAL_MEM_FENCE);" in saved


def test_it_follows_the_file_but_asks_before_losing_edits(launch, tmp_path):
    path = tmp_path / "k.cl"
    path.write_text(FAULTY)
    window = launch("--device", "pocl", path)
    window.text("Wrong in")
    path.write_bytes(REPAIRED.replace("\n", "\r\n").encode())
    window.text("Identical to the CPU")

    edit(window, 1, " // mine")
    window.text("Edited")
    path.write_bytes(FAULTY.replace("\n", "\r\n").encode())
    window.text("Another program has changed")
    window.answer("Keep Mine")
    ui.click(window.named("Kernel source", "text"))
    window.keys("ctrl+s")
    wait_until(lambda: b"// mine\r\n" in path.read_bytes(), "the file, saved as it was encoded")
    assert b"barrier" in path.read_bytes()


def test_an_endless_kernel_can_be_stopped(launch):
    window = launch("--device", "pocl", "--timeout", 300, CASES / "overflow-loop" / "case.sim")
    window.text("Still running kernel “growth_steps” on 64 work-items")
    window.press("Stop")
    window.text("Stopped")
    wait_until(lambda: not workers_of(window.process.pid), "the worker to end")
