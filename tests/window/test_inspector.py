"""The inspector, the timeline and the memory map."""
import subprocess

import atspi_driver as ui
from gi.repository import GLib
from PIL import Image
from product import fault_coloured, sabotage, wait_until

MEMORY = ("--device", "pocl", "--scenario", "memory")


def test_a_wrong_cell_is_read_out(launch):
    window = launch(*MEMORY, "--plant", "stripe")
    window.text("every 16 columns", "id % 16 = 3")
    window.press("Next Wrong Cell")
    window.text("memory (3, 0)")
    window.press("More About the Cell")
    window.text("12 (0xc)")
    window.text("2 bits")
    window.press("Next Wrong Cell")
    window.text("memory (19, 0)")
    window.text("local id 19")

    window.point_at(0.5015, 0.502)
    ui.xdo("click", 1, "mousemove", 1590, 990)
    window.text("memory (128, 128)")
    window.keys("Right", "Down")
    window.text("memory (129, 129)")


def test_scales_change_the_picture(launch):
    window = launch(*MEMORY, "--plant", "noise")
    window.text("Scattered")
    window.press("Pause")
    window.text("Paused")

    def count_magenta():
        """The colour of the least error, away from the profiles at the picture's edges."""
        red, green, blue = window.canvas()[60:, 60:].transpose(2, 0, 1)
        return ((red > 220) & (green < 70) & (blue > 180)).sum()

    assert count_magenta() == 0
    window.show_tab("Display")
    window.choose("Scale", "Wrong or not")
    wait_until(lambda: count_magenta() > 3000, "every wrong cell in magenta")


def test_precision_is_explained_in_short_parts(launch):
    window = launch("--device", "pocl", "--scenario", "precision", "--size", 16)
    window.text("#pragma OPENCL FP_CONTRACT OFF")
    assert "#pragma OPENCL FP_CONTRACT OFF" in window.labels()
    assert max(map(len, window.labels())) < 100
    window.choose("Plant a fault", "Stripe")
    wait_until(lambda: "For the CPU’s digits" not in window.labels(), "the advice to go")


def test_the_timeline_goes_back_to_a_bad_frame(launch):
    window = launch(*MEMORY, env=sabotage("flip", after=40, times=1, byte=4 * (256 * 7 + 9)))
    window.text("Wrong only in frame 41")
    window.text("This frame is right, but an earlier one was not")
    window.text("None in this frame")
    window.point_at(0.5, 0.5, "Timeline")
    ui.xdo("click", 1)
    window.text("Looking back at frame 41")
    window.text("1 cell wrong in this frame")
    window.press("Next Wrong Cell")
    window.text("memory (9, 7)")
    window.press("Run On")
    window.text("frames/s")


def test_the_memory_test_lists_a_tiles_errors(launch):
    window = launch("--device", "pocl", "--scenario", "vram", "--set", "amount=32M",
                    "--plant", "bitflip")
    window.text("32.0 MiB covered")
    wait_until(lambda: fault_coloured(window.canvas()).any(), "a marked tile")
    window.press("Next Wrong Tile")
    # The fault is planted in the very last word.
    window.text("0x1fffffc, frame 1")


IMAGE_CASE = """faultline-case 3
[image photo]
role: input
format: RGBA UNORM_INT8
shape: 32 x 8
contents: constant 0
[image picture]
role: output
format: RGBA UNORM_INT8
shape: 32 x 8
expected: constant 0
[launch]
kernel: copy
global: 32 x 8
argument: image photo
argument: image picture
[source]
kernel void copy (read_only image2d_t photo, write_only image2d_t picture)
{
  int2 at = (int2) (get_global_id (0), get_global_id (1));
  write_imagef (picture, at, read_imagef (photo, at));
}
"""
STRUCT_CASE = """faultline-case 3
[struct body]
size: 8
field: short charge at 0
field: float mass at 4
[buffer bodies]
role: output
type: struct body
shape: 4
expected: constant charge=3 mass=1.5
[launch]
kernel: fill
global: 4
argument: buffer bodies
[source]
struct body { short charge; float mass; };
kernel void fill (global struct body *bodies)
{
  size_t i = get_global_id (0);
  bodies[i].charge = 3;
  bodies[i].mass = i == 2 ? 2.25f : 1.5f;
}
"""


def test_an_images_channel_and_a_structs_field_are_read_out(launch, tmp_path):
    (tmp_path / "image.case").write_text(IMAGE_CASE)
    (tmp_path / "struct.case").write_text(STRUCT_CASE)
    Image.new("RGB", (32, 8), (204, 0, 0)).save(tmp_path / "photo.png")
    # Pasting a file takes the same path as dropping it.
    subprocess.run(["xclip", "-selection", "clipboard", "-target", "text/uri-list"], check=True,
                   input=f"{(tmp_path / 'photo.png').as_uri()}\r\n".encode(),
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    window = launch("--device", "pocl", tmp_path / "image.case")
    window.text("cells checked")
    window.activate("paste")
    window.text("Compared with", "PoCL")
    wait_until(lambda: (window.canvas() == (204, 0, 0)).all(axis=2).mean() > 0.1, "the photo")
    window.point_at(0.51, 0.51)
    ui.xdo("click", 1, "mousemove", 1590, 990)
    window.text("picture.r (16, 4)")
    window.press("More About the Cell")
    window.text("cc · 0.8")
    window.text("picture, RGBA UNORM_INT8")

    window.activate("open-path", GLib.Variant.new_bytestring(bytes(tmp_path / "struct.case")))
    window.dialog("Save Changes?")
    window.answer("Discard")
    window.text("1 cell wrong")
    window.activate("next-wrong-cell")
    window.text("bodies", ".mass")
    window.text("bodies, struct body")
    window.text("2.25")
    window.text("20 (0x14)")

    window.activate("paste")
    window.text("A picture needs an open kernel that reads an image")
