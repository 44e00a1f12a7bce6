"""What pictures, and the words about them, say."""
import re

import numpy
import pytest
from product import cli, fault_coloured, marked, pixels, run

VIEWS = ("overlay", "device", "cpu", "diff", "split")


def has_tag(picture):
    """A tag's plate is an unbroken row of nearly white pixels, as no scenario paints them."""
    plate = (picture.min(axis=2) > 205) & (picture[..., 0] - picture[..., 2] >= 5)
    runs = numpy.lib.stride_tricks.sliding_window_view(plate, 40, axis=1)
    return runs.all(axis=2).any()


def test_counts_do_not_add_up_over_frames():
    result = run("memory", "--size", 512, "--frames", 48, "--plant", "stripe")
    assert result["cells_wrong"] == 48 * 16384
    assert result["message"].startswith("Up to 16,384 cells wrong in a frame, in 48 of 48 frames")


@pytest.mark.parametrize("fault", ["noise", "bitflip"])
def test_positions_are_the_pictures(tmp_path, fault):
    arguments = ("explosion", "--frames", 1, "--plant", fault)
    result = run(*arguments, "--view", "diff", "--snapshot", tmp_path / "a.bmp")
    mask = marked(tmp_path / "a.bmp")
    rows, columns = mask.nonzero()
    named = re.findall(r"\((\d+), (\d+)\)", result["pattern"]["description"])
    corners = {(columns.min(), rows.min()), (columns.max(), rows.max())}
    assert {(int(x), int(y)) for x, y in named} == corners
    assert {mask[cell["picture_y"], cell["picture_x"]] for cell in result["wrong_cells"]} == {True}

    printed = cli("run", *arguments, "--device", "pocl").stdout
    x, y = re.search(r"First wrong cell: motion\.\w+\[\d+] at \((\d+), (\d+)\)", printed).groups()
    assert mask[int(y), int(x)]


def test_a_long_buffer_is_described_as_it_is_folded(tmp_path):
    (tmp_path / "a.case").write_text("""faultline-case 1
[buffer out]
type: int
shape: 4096
role: output
contents: unwritten
expected: constant 0
[launch]
kernel: k
global: 4096
argument: buffer out
[source]
__kernel void k (__global int *out) { out[get_global_id (0)] = get_global_id (0) == 3000; }
""")
    result = run(tmp_path / "a.case", "--view", "diff", "--snapshot", tmp_path / "a.bmp")
    assert list(zip(*marked(tmp_path / "a.bmp").nonzero())) == [(46, 56)]
    assert result["pattern"]["description"].startswith("One cell, at (56, 46)")


@pytest.mark.parametrize("scenario", [("memory", "--frames", 1),
                                      ("vram", "--frames", 8, "--set", "amount=16M")])
def test_every_planted_picture_is_marked(tmp_path, scenario):
    run(*scenario, "--plant", "noise", "--snapshot-dir", tmp_path / "bare")
    run(*scenario, "--plant", "noise", "--snapshot-dir", tmp_path / "captioned", "--caption")
    run(*scenario, "--snapshot-dir", tmp_path / "clean", "--caption")
    for view in VIEWS:
        name = f"{view}.bmp"
        assert has_tag(pixels(tmp_path / "captioned" / name)), view
        assert not has_tag(pixels(tmp_path / "clean" / name)), view
        # A bare diff is a mask for programs, and is marked in its comment alone.
        assert has_tag(pixels(tmp_path / "bare" / name)) == (view != "diff"), view
        assert b"planted fault: noise" in (tmp_path / "bare" / name).read_bytes()


def test_captions_fit_their_views(tmp_path):
    run("memory", "--frames", 1, "--snapshot-dir", tmp_path / "bare")
    run("memory", "--frames", 1, "--snapshot-dir", tmp_path, "--caption")
    for view in VIEWS:
        has_legend = fault_coloured(pixels(tmp_path / f"{view}.bmp")[256:]).any()
        assert has_legend == (view in ("overlay", "diff")), view

    split = pixels(tmp_path / "split.bmp")
    assert (split[:256, :256] == pixels(tmp_path / "bare" / "device.bmp")).all()
    assert (split[:256, 264:520] == pixels(tmp_path / "bare" / "cpu.bmp")).all()
    assert (split[:256, 259:261] > 200).all()
    for left in 0, 264:
        assert (split[268:286, left:left + 80].min(axis=2) > 200).sum() > 10


def test_a_legend_lists_rounding_only_where_it_is_marked(tmp_path):
    run("precision", "--frames", 1, "--snapshot-dir", tmp_path, "--caption")
    for view in "overlay", "diff":
        legend = pixels(tmp_path / f"{view}.bmp")[-30:]
        has_swatch = (legend == (0x1f, 0x9e, 0x96)).all(axis=2).any()
        assert has_swatch == (view == "diff"), view


def test_enlarging_keeps_cells_square(tmp_path):
    arguments = ("memory", "--size", "100x30", "--frames", 1, "--view", "device")
    run(*arguments, "--snapshot", tmp_path / "small.bmp")
    run(*arguments, "--snapshot", tmp_path / "large.bmp", "--enlarge")
    expected = pixels(tmp_path / "small.bmp").repeat(10, axis=0).repeat(10, axis=1)
    assert numpy.array_equal(pixels(tmp_path / "large.bmp"), expected)
