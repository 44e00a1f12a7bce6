"""Looking at data: any buffer as a picture or a table, a cell's channels, and saving as .npy."""
import atspi_driver as ui
import numpy
import pytest
from gi.repository import GLib
from product import ROOT, clipboard, fault_coloured, run, wait_until

WIDTH, HEIGHT = 96, 64
SCALE_CASE = f"""faultline-case 3
[buffer source]
role: input
type: float3
shape: {WIDTH} x {HEIGHT}
contents: file source.npy
[buffer scaled]
role: output
type: float3
shape: {WIDTH} x {HEIGHT}
contents: constant 7
expected: file scaled.npy
[buffer sums]
role: output
type: int
shape: 3
[launch]
kernel: scale
global: {WIDTH} x {HEIGHT}
argument: buffer source
argument: buffer scaled
argument: buffer sums
[source]
kernel void scale (global const float3 *source, global float3 *scaled, global int *sums)
{{
  int i = get_global_id (1) * {WIDTH} + get_global_id (0);
  scaled[i] = 2 * source[i];
  if (i < 2)
    sums[i] = 1000 + i;
}}
"""


def show_buffer(window, name):
    window.activate("show-buffer", GLib.Variant("s", name))


def show_view(window, name):
    window.activate("view", GLib.Variant("s", name))


def go_to(window, position):
    window.keys("ctrl+l")
    ui.wait(lambda: window.named("Index, or x, y", "text", "entry"), "the entry")
    ui.xdo("type", position)
    ui.xdo("key", "Return")


def assert_copies(window, text):
    """The table follows a new frame or view a moment later."""
    def copies():
        window.press("Copy the Selected Values")
        return clipboard("UTF8_STRING") == text.encode()
    wait_until(copies, f"{text!r} on the clipboard")


def shows_wrong_value(window):
    """Its ground is a dark magenta, as wide as a column."""
    red, green, blue = window.canvas().transpose(2, 0, 1)
    return ((red > green + 30) & (blue > green + 30)).sum(axis=1).max() > 40


def save(window, action, path):
    window.activate(action)
    window.save_as(path)
    wait_until(path.exists, path.name)
    window.wait_for_no_dialog()
    return numpy.load(path)


def test_a_kernels_buffers_as_pictures_tables_and_files(launch, tmp_path):
    source = numpy.arange(HEIGHT * WIDTH * 3, dtype="f4").reshape(HEIGHT, WIDTH, 3)
    expected = 2 * source
    expected[40, 70, 1] = 0.5
    numpy.save(tmp_path / "source.npy", source)
    numpy.save(tmp_path / "scaled.npy", expected)
    (tmp_path / "scale.case").write_text(SCALE_CASE)
    window = launch("--device", "pocl", tmp_path / "scale.case")
    window.text("1 cell wrong")
    window.activate("play")

    # A few numbers open as a table, and the poison of an unwritten cell is no number.
    show_buffer(window, "sums")
    window.text("int × 3")
    window.named("Table", "table")
    go_to(window, "2")
    window.text("unwritten")
    window.keys("Up", "shift+Up")
    window.text("sums[0]", "1000 on both")
    assert_copies(window, "1000\n1001")

    # The wrong cell is found from another buffer, with all its channels.
    window.activate("next-wrong-cell")
    window.text("scaled.s1 (70, 40)")
    window.named("s1, wrong", "push button")
    assert {"23460", "23462", "0.5", "23464"} <= set(window.labels())
    window.keys("ctrl+t")
    window.named("Table", "table")
    wait_until(lambda: shows_wrong_value(window), "a marked value")
    for view, text in ("cpu", "0.5"), ("diff", "+23461.5"), ("split", "23462\t0.5"):
        show_view(window, view)
        assert_copies(window, text)
    window.press("s2")
    assert_copies(window, "23464\t23464")
    assert (save(window, "save-device-values", tmp_path / "device.npy") == 2 * source).all()
    assert (save(window, "save-cpu-values", tmp_path / "cpu.npy") == expected).all()

    # An input keeps the place, and stays on show when the kernel is built again.
    window.choose("Buffer", "Input: source")
    window.text("source.s0 (70, 40)", "11730")
    go_to(window, "96, 0")
    window.text("The last column is 95, and the last row 63.")
    ui.xdo("key", "Escape")
    window.activate("build")
    window.text("frames/s")
    window.activate("play")
    window.point_at(0.5, 0.5, "Table", "table")
    ui.xdo("click", 1)
    window.keys("ctrl+End")
    window.text("source.s2 (95, 63)", "18431")
    saved = save(window, "save-values", tmp_path / "input.npy")
    assert saved.dtype == source.dtype and numpy.array_equal(saved, source)

    window.activate("show-cell", GLib.Variant("(sbti)", ("scaled", True, 97, 2)))
    window.text("scaled.s2 (1, 1)   7")
    window.text("Before the launch: scaled")


def test_the_buffers_of_a_scenario_and_of_a_trace(launch, tmp_path):
    window = launch("--device", "pocl", "--scenario", "matmul", "--plant", "stripe")
    wait_until(lambda: fault_coloured(window.canvas()).any(), "the stripes")
    show_buffer(window, "left")
    window.text("Input: left")
    frame = window.frame_number()
    wait_until(lambda: window.frame_number() > frame + 1, "further frames")
    wait_until(lambda: not fault_coloured(window.canvas()).any(), "an input without marks")
    window.activate("play")
    window.activate("next-wrong-cell")
    window.text("product (3, 0)")

    trace = ROOT / "tests" / "released" / "trace-1.trace"
    window.activate("open-trace", GLib.Variant.new_bytestring(bytes(trace)))
    window.text("Not compared")
    window.keys("ctrl+t")
    window.point_at(0.5, 0.5, "Table", "table")
    ui.xdo("click", 1)
    window.keys("ctrl+End")
    window.text("out[1023]", "2046")
    saved = save(window, "save-values", tmp_path / "recorded.npy")
    assert numpy.array_equal(saved, 2 * numpy.arange(1024))


KINDS = {
    "halves": ("buffer", "type: half\nshape: 5 x 3", "global half *", "f2", (3, 5)),
    "longs": ("buffer", "type: long2\nshape: 7", "global long2 *", "i8", (7, 2)),
    "points": ("buffer", "type: float3\nshape: 4", "global float3 *", "f4", (4, 3)),
    "bodies": ("buffer", "type: struct body\nshape: 5 x 2", "global struct body *",
               {"names": ["shape", "place", "mass"], "formats": ["i2", "3f4", "f8"],
                "offsets": [0, 16, 32], "itemsize": 48}, (2, 5)),
    "volume": ("image", "type: 3d\nformat: RGBA UNORM_INT8\nshape: 5 x 3 x 2",
               "read_only image3d_t ", "u1", (2, 3, 5, 4)),
    "layers": ("image", "type: 2d-array\nformat: R FLOAT\nshape: 5 x 3 x 2",
               "read_only image2d_array_t ", "f4", (2, 3, 5)),
    "lines": ("image", "type: 1d-array\nformat: RGBA HALF_FLOAT\nshape: 5 x 3",
              "read_only image1d_array_t ", "f2", (3, 5, 4)),
}


def write_kinds_case(path, suffix):
    sections = "".join(f"[{kind} {name}]\nrole: input\n{keys}\ncontents: file {name}{suffix}.npy\n"
                       for name, (kind, keys, *_) in KINDS.items())
    arguments = "".join(f"argument: {kind} {name}\n" for name, (kind, *_) in KINDS.items())
    parameters = ", ".join(declaration + name for name, (_, _, declaration, *_) in KINDS.items())
    path.write_text(f"""faultline-case 3
[struct body]
size: 48
field: short shape at 0
field: float3 place at 16
field: double mass at 32
{sections}[buffer mass]
role: output
type: double
shape: 1
[launch]
kernel: weigh
global: 1
{arguments}argument: buffer mass
[source]
struct body {{ short shape; float3 place; double mass; }};
kernel void weigh ({parameters}, global double *mass) {{ *mass = bodies[9].mass; }}
""")


@pytest.mark.slow
def test_each_kind_of_buffer_is_saved_as_numpy_gave_it(launch, tmp_path):
    random = numpy.random.default_rng(16)
    arrays = {name: numpy.zeros(shape, dtype) for name, (*_, dtype, shape) in KINDS.items()}
    for name, array in arrays.items():
        for part in [array[field] for field in array.dtype.names or ()] or [array]:
            part[...] = random.uniform(0, 200, part.shape)
        numpy.save(tmp_path / f"{name}.npy", array)
    write_kinds_case(tmp_path / "given.case", "")
    window = launch("--device", "pocl", tmp_path / "given.case")
    window.text("double × 1")
    window.activate("play")
    for name, array in arrays.items():
        show_buffer(window, name)
        saved = save(window, "save-values", tmp_path / f"{name}-saved.npy")
        assert saved.dtype == array.dtype and numpy.array_equal(saved, array), name

    show_buffer(window, "volume")
    window.text("RGBA UNORM_INT8, 5×3×2")
    go_to(window, "4, 1, 1")
    window.text("volume.r[4, 1, 1]", str(arrays["volume"][1, 1, 4, 0]))
    write_kinds_case(tmp_path / "saved.case", "-saved")
    assert run(tmp_path / "saved.case", "--frames", 1)["status"] == "match"
