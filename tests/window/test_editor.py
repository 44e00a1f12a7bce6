import atspi_driver as ui
import numpy
import pytest
from editor import (confirm_all, dismiss, drop, edit, open_file, paste, replace, source, text_of,
                    type_without_enter, wait_until_saved)
from gi.repository import GLib
from PIL import Image
from product import CASES, ROOT, wait_until, workers_of

FAULTY = """__kernel void mirror(__global const int *src, __global int *dst)
{
    __local int tile[64];
    tile[get_local_id(0)] = src[get_global_id(0)];
    dst[get_global_id(0)] = tile[63 - get_local_id(0)];
}
"""
REPAIRED = FAULTY.replace("    dst[", "    barrier(CLK_LOCAL_MEM_FENCE);\n    dst[")
RUSSIAN = """// Ядро: умножение на коэффициент, последняя буква я
/* Проверка */
__kernel void k(__global int *out) { out[get_global_id(0)] = 1; }"""
TYPO = """faultline-case 1
[case]
name: Bug #12 in scale
[buffer in]
type: int
shape: 4
role: inptu
contents: values 1 2 3 4
[buffer out]
type: int
shape: 4
[launch]
kernel: scale
global: 4
argument: buffer in
argument: buffer out
argument: int 2
[source]
__kernel void scale(__global const int *in, __global int *out, int factor)
{
    out[get_global_id(0)] = in[get_global_id(0)] * factor
}
"""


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

    confirm_all(window)
    window.activate("open-path", GLib.Variant.new_bytestring(bytes(tmp_path / "photo.tiff")))
    window.text("Only PNG, JPEG and BMP")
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


@pytest.mark.slow
@pytest.mark.usefixtures("desktop_calls")
def test_the_tutorials_filter_is_tried_on_a_photograph_repaired_and_saved(launch, tmp_path):
    blur = (ROOT / "docs" / "blur.cl").read_text()
    photo = numpy.full((40, 70, 3), (200, 100, 50), numpy.uint8)
    photo[:, 35:] = (20, 160, 220)
    Image.fromarray(photo).save(tmp_path / "photo.png")
    window = launch("--device", "pocl", "--scenario", "memory")
    window.text("Identical")
    paste(window, blur)
    window.text("Your kernel has a race")
    window.text("Try a Photograph")

    drop(tmp_path / "photo.png", window.named("Kernel source", "text"))
    window.text("70×40", "photo.png")
    assert source(window) == blur, "the editor took the file's name for text"
    assert text_of(window.named("width (int)", "text")) == "70"
    window.text("Your kernel has a race")
    window.named("Go to Line 15", "push button")
    window.named("Go to Line 21", "push button")

    edit(window, 17, "    barrier(CLK_LOCAL_MEM_FENCE);")
    window.text("Checked and clean ·")
    window.press("Device")
    ui.click(window.named("Result", "page tab"))
    window.keys("ctrl+s")
    window.save_as(tmp_path / "blur")
    wait_until_saved(window)
    window.close()

    (tmp_path / "photo.png").unlink()
    window = launch("--device", "pocl", tmp_path / "blur.case")
    window.text("Checked and clean ·")
    assert source(window) == blur.replace("}\n\n", "}\n    barrier(CLK_LOCAL_MEM_FENCE);\n")
    for colour in photo[0, 0], photo[0, -1]:
        wait_until(lambda: (window.canvas() == colour).all(axis=2).mean() > 0.1, "the photograph")

    Image.fromarray(photo[:20, :50]).save(tmp_path / "other.png")
    window.activate("open-path", GLib.Variant.new_bytestring(bytes(tmp_path / "other.png")))
    window.text("Output", "50×20")
    assert text_of(window.named("height (int)", "text")) == "20"


def test_it_follows_the_file_but_asks_before_losing_edits(launch, tmp_path):
    path, header = tmp_path / "k.cl", tmp_path / "k.h"
    header.write_text("")
    path.write_text(FAULTY)
    window = launch("--device", "pocl", path)
    window.text("Wrong in")
    path.write_bytes(f'{REPAIRED}#include "k.h"\n'.replace("\n", "\r\n").encode())
    window.text("Identical to the CPU")

    edit(window, 1, " // mine")
    for change in range(3):
        path.write_text(f"{FAULTY}// change {change}\n")
        window.text("Another program has changed")
        # The header is read after the file, so its error shows that the change has been seen.
        header.write_text(f"#error seen-{change}\n")
        window.text(f"seen-{change}")
    assert sum("Another program has changed" in label for label in window.labels()) == 1
    dismiss(window, "Keep Mine")
    ui.click(window.named("Kernel source", "text"))
    window.keys("ctrl+s")
    wait_until(lambda: b"// mine\r\n" in path.read_bytes(), "the file, saved as it was encoded")
    assert b"barrier" in path.read_bytes()


def test_a_case_that_does_not_parse_is_repaired_as_text(launch, tmp_path):
    path = tmp_path / "typo.case"
    path.write_text(TYPO)
    window = launch("--device", "pocl", path)
    window.text("Line 7", "inptu")
    assert source(window) == TYPO
    replace(window, "[case]", "[case] # still broken")
    window.activate("save")
    wait_until_saved(window)
    assert path.read_text() == TYPO.replace("[case]", "[case] # still broken")

    replace(window, "inptu", "input")
    window.activate("build")
    window.text("Line 21", "expected ';'")
    replace(window, "* factor", "* factor;")
    window.activate("build")
    window.text("Identical to the CPU")
    repaired = TYPO.replace("[case]", "[case] # still broken").replace("inptu", "input").replace(
        "* factor", "* factor;")
    window.activate("save")
    ui.wait(lambda: source(window).startswith("__kernel"), "the kernel alone")
    assert path.read_text() == repaired
    ui.click(window.named("Kernel source", "text"))
    window.keys("ctrl+z", "ctrl+End", "slash", "slash")
    ui.wait(lambda: source(window).endswith("//"), "the typing to arrive")
    assert source(window).startswith("__kernel"), "Undo took the whole case for the kernel"

    type_without_enter(window, "factor (int)", "3")
    window.keys("ctrl+s")
    wait_until(lambda: "argument: int 3" in path.read_text(), "the typed value")
    assert "Bug #12 in scale" in path.read_text()


def test_a_reference_is_saved_and_honoured(launch, tmp_path):
    path = tmp_path / "a.case"
    sound = TYPO.replace("inptu", "input").replace("* factor", "* factor;")
    (tmp_path / "twin.case").write_text(sound.replace("int 2", "int 5"))
    path.write_text(sound.replace("[case]", "[case]\nreference: twin.case"))
    window = launch("--device", "pocl", path)
    window.text("Wrong in")
    ui.wait(lambda: "twin.case" in window.labels(), "the reference in the form")
    type_without_enter(window, "factor (int)", "5")
    window.keys("ctrl+Return")
    window.text("Identical to the reference")
    window.activate("save")
    wait_until_saved(window)
    assert "reference: twin.case\n" in path.read_text()


def test_a_kernel_file_is_saved_as_it_was_written(launch, tmp_path):
    def encoded(text, encoding="cp1251"):
        return text.replace("\n", "\r\n").encode(encoding)

    path, link = tmp_path / "real.cl", tmp_path / "k.cl"
    path.write_bytes(encoded(RUSSIAN))
    link.symlink_to(path)
    window = launch("--device", "pocl", link)
    window.text("Identical to the CPU")
    assert source(window) == RUSSIAN

    replace(window, "Проверка", "Ещё раз")
    type_without_enter(window, "Size of the data", "64x2")
    window.activate("save")
    window.text("Only a case can hold")
    text = RUSSIAN.replace("Проверка", "Ещё раз")
    assert path.read_bytes() == encoded(text) and link.is_symlink()

    replace(window, "раз", "раз π")
    window.activate("save")
    window.text("“π” on line 2", "WINDOWS-1251")
    assert path.read_bytes() == encoded(text)
    dismiss(window, "UTF-8")
    text = text.replace("раз", "раз π")
    wait_until(lambda: path.read_bytes() == encoded(text, "utf-8"), "the file in UTF-8")

    window.activate("save-as")
    window.save_as(tmp_path / "copy.cl")
    ui.wait(lambda: "copy.cl" in window.labels(), "the new name")
    assert (tmp_path / "copy.cl").read_bytes() == path.read_bytes()
    window.wait_for_no_dialog()

    window.keys("ctrl+q")
    window.text("cannot hold the form’s values")
    window.answer("Save")
    window.save_as(tmp_path / "k.case")
    assert window.process.wait(60) == 0
    saved = (tmp_path / "k.case").read_text()
    assert "shape: 64 x 2\n" in saved and "source: copy.cl\n" in saved


def test_other_files_keep_their_form_and_all_their_text(launch, tmp_path):
    window = launch("--device", "pocl", "--scenario", "memory")
    long = RUSSIAN + "\n" + "// Ещё одна строка\n" * 1000
    files = {"wide.cl": ("\ufeff" + long, "utf-16-be"), "marked.cl": ("\ufeff" + long, "utf-8"),
             "mac.cl": (RUSSIAN.replace("\n", "\r"), "utf-8"),
             "lost.case": (TYPO.replace("[case]", "[case]\nsource: lost.cl #out["), "utf-8"),
             "bad.sim": ("mac.cl\nk\n4 1\n#out[\n", "utf-8")}
    for name, (text, encoding) in files.items():
        path = tmp_path / name
        path.write_bytes(text.encode(encoding))
        open_file(window, path)
        ui.wait(lambda: "out[" in source(window), name)
        replace(window, "out[", "out [")
        window.activate("save")
        wait_until_saved(window)
        assert path.read_bytes() == text.replace("out[", "out [", 1).encode(encoding), name

    path = tmp_path / "huge.cl"
    path.write_text(RUSSIAN + "\n" + ("// " + "-" * 76 + "\n") * 14000)
    open_file(window, path)
    ui.wait(lambda: "too long to edit" in source(window), "the stand-in")
    window.activate("save-as")
    window.save_as(tmp_path / "copy.cl")
    window.text("copy.cl")
    assert (tmp_path / "copy.cl").read_bytes() == path.read_bytes()


def test_typed_values_need_no_enter(launch, tmp_path):
    path = tmp_path / "k.cl"
    path.write_text(RUSSIAN)
    window = launch("--device", "pocl", "--scenario", "memory")
    window.text("Identical")
    type_without_enter(window, "Size", "4096x4096")
    type_without_enter(window, "Work-items", "1")
    window.keys("ctrl+r")
    window.text("could freeze the screen")

    open_file(window, path)
    window.text("Identical to the CPU")
    confirm_all(window)
    type_without_enter(window, "Local size", "7")
    ui.click(window.named("Kernel source", "text"))
    window.text("does not divide")
    type_without_enter(window, "Local size", "auto")
    window.activate("build")
    window.text("Identical to the CPU")

    type_without_enter(window, "Global size", "many")
    window.keys("ctrl+q")
    window.text("“many”")
    window.text("will be lost")
    dismiss(window, "Cancel")
    type_without_enter(window, "Global size", "8192")
    window.keys("ctrl+d")
    window.text("Your kernel", "work-item 4096 writes")


def test_an_endless_kernel_can_be_stopped(launch):
    window = launch("--device", "pocl", "--timeout", 300, CASES / "overflow-loop" / "case.sim")
    window.text("Still running kernel “growth_steps” on 64 work-items")
    window.press("Stop")
    window.text("Stopped")
    wait_until(lambda: not workers_of(window.process.pid), "the worker to end")
