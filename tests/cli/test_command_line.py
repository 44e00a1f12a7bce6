import json
import shutil
import struct

import pytest
from product import CLI, WORKER, cli, cli_json, fault_coloured, marked, pixels, run, sabotage
from PIL import Image


def test_devices_can_be_named_in_three_ways():
    devices = cli_json("devices")["devices"]
    assert {"Portable Computing Language", "rusticl"} <= {device["platform"] for device in devices}
    assert sum(device["default"] for device in devices) == 1
    for device in devices:
        assert {"id", "name", "platform", "driver", "type"} <= device.keys()
        for query in (device["index"], device["id"], device["name"].swapcase()[1:]):
            assert cli_json("devices", "--device", query)["device"]["id"] == device["id"]


def test_no_device_says_why_and_what_to_install(tmp_path):
    result = run("heat", env={"OCL_ICD_VENDORS": str(tmp_path)})
    assert result["exit"] == 3
    assert "No OpenCL driver" in result["message"] and "pocl-opencl-icd" in result["message"]

    (tmp_path / "gone.icd").write_text("libgone.so\r\n")
    result = cli_json("devices", env={"OCL_ICD_VENDORS": str(tmp_path)})
    assert (result["exit"], result["devices"]) == (3, [])
    assert "libgone.so is registered, but did not load" in result["message"]


def test_a_device_name_stays_text(tmp_path):
    result = run("memory", "--frames", 1, "--caption", "--snapshot", tmp_path / "a.bmp",
                 env=sabotage("odd-name"))
    assert result["status"] == "match"
    assert result["device"]["name"] == '<b>R&D</b> "card" \ufffd %s'


@pytest.mark.parametrize("arguments, words", [
    ([], "command is missing"),
    (["dance"], "dance"),
    (["run"], "missing"),
    (["run", "volcano"], "explosion, heat"),
    (["run", "heat", "memory"], "memory"),
    (["run", "heat", "--colour"], "--colour"),
    (["run", "heat", "--frames", "0"], "--frames"),
    (["run", "heat", "--frames", "1e3"], "1e3"),
    (["run", "heat", "--seconds", "nan"], "--seconds"),
    (["run", "heat", "--timeout", "-1"], "--timeout"),
    (["run", "heat", "--size", "0x5"], "0x5"),
    (["run", "heat", "--size", "99999x2"], "8192"),
    (["run", "burn", "--size", "8"], "burn has no size. Its parameters are: load, work, limit."),
    (["run", "heat", "--set", "pivots"], "KEY=VALUE"),
    (["run", "heat", "--set", "pivots=guess"], "host, device"),
    (["run", "heat", "--set", "rounds=2"], "pivots"),
    (["run", "heat", "--plant", "tree"], "stuck-bit"),
    (["run", "heat", "--device", "77"], "No device matches"),
    (["run", "heat", "--snapshot", "/nowhere/a.bmp"], "No such file"),
    (["run", "memory", "--set", "items=1", "--size", "4096"], "freeze the screen"),
    (["run", "memory", "--device", "pocl", "--build-options=-Dget_global_id=}"], "compile")])
def test_bad_usage(arguments, words):
    result = cli_json(*arguments)
    assert (result["exit"], result["status"]) == (2, "error") and words in result["message"]
    process = cli(*arguments)
    assert process.returncode == 2 and words in process.stderr


def test_settings_as_people_type_them():
    result = run("MEMORY", "--size", " 20 × 10", "--seconds", "0,2", "--plant", "Stripe",
                 settings=[" Stagger = YES "])
    assert (result["width"], result["height"], result["planted"]) == (20, 10, "stripe")
    assert result["parameters"]["stagger"] == "on"


def test_a_plain_run_ends_by_itself_and_says_what_it_checked():
    process = cli("--device", "pocl", "run", "memory")
    assert process.returncode == 0
    assert "Identical to the CPU" in process.stdout and "cells checked" in process.stdout


def test_the_seed_decides_the_picture(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        run("heat", "--size", 96, "--frames", 9, "--seed", seed, "--snapshot", tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert (tmp_path / "a").read_bytes() != (tmp_path / "c").read_bytes()


@pytest.mark.parametrize("width", [37, 38, 39, 40])
def test_bmp_has_24_bits_and_equals_png(width, tmp_path):
    for name in ("a.bmp", "a.PNG"):
        run("heat", "--size", f"{width}x21", "--frames", 2, "--snapshot", tmp_path / name)
    data = (tmp_path / "a.bmp").read_bytes()
    assert struct.unpack_from("<2sI4xII2i2HI", data) == \
        (b"BM", len(data), 54, 40, width, 21, 1, 24, 0)
    assert (tmp_path / "a.PNG").read_bytes()[1:4] == b"PNG"
    picture = pixels(tmp_path / "a.bmp")
    assert (picture == pixels(tmp_path / "a.PNG")).all()
    # The two could also agree by being blank, or by reading the same from either end.
    for turned in picture[::-1], picture[:, ::-1], picture[..., ::-1]:
        assert (picture != turned).any()


def test_every_view_shows_the_stripes_where_they_are(tmp_path):
    folder = tmp_path / "новая папка"
    run("heat", "--size", "200x140", "--frames", 3, "--plant", "stripe", "--snapshot-dir", folder)
    stripes = [x % 16 == 3 for x in range(200)]
    device, cpu = pixels(folder / "device.bmp"), pixels(folder / "cpu.bmp")

    assert (marked(folder / "diff.bmp") == [stripes] * 140).all()
    assert list(fault_coloured(pixels(folder / "overlay.bmp")).any(axis=0)) == stripes
    assert list((device != cpu).any(axis=(0, 2))) == stripes
    assert (pixels(folder / "split.bmp")[:, :200] == device).all()
    assert (pixels(folder / "split.bmp")[:, 200:] == cpu).all()
    assert all(b"planted fault: stripe" in path.read_bytes() for path in folder.iterdir())


def test_a_wrong_particle_glows_where_it_should_be(tmp_path):
    result = run("explosion", "--frames", 1, "--plant", "bitflip", "--snapshot-dir", tmp_path)
    [cell] = result["wrong_cells"]
    assert list(zip(*marked(tmp_path / "diff.bmp").nonzero())) == [(cell["y"] // 2, cell["x"] // 2)]
    assert result["cells_checked"] >= 898000


def test_one_low_bit_in_a_large_field_gets_a_marker(tmp_path):
    result = run("heat", "--size", 2048, "--frames", 1, "--plant", "bitflip", "--snapshot",
                 tmp_path / "a.png")
    [cell] = result["wrong_cells"]
    rows, columns = fault_coloured(pixels(tmp_path / "a.png")).nonzero()
    assert len(rows) > 500
    assert (round(columns.mean()), round(rows.mean())) == (cell["x"], cell["y"])
    with Image.open(tmp_path / "a.png") as image:
        assert "planted" in image.text["Comment"]


def test_a_caption_goes_under_the_cells(tmp_path):
    run("memory", "--frames", 1, "--snapshot", tmp_path / "plain.bmp")
    run("memory", "--frames", 1, "--snapshot", tmp_path / "captioned.bmp", "--caption")
    captioned = pixels(tmp_path / "captioned.bmp")
    assert (captioned[:256, :256] == pixels(tmp_path / "plain.bmp")).all()
    assert (captioned[256:].min(axis=2) > 150).sum() > 200


def test_a_sequence_has_every_frame(tmp_path):
    run("memory", "--frames", 3, "--sequence", tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == \
        [f"memory-00000{number}.bmp" for number in (1, 2, 3)]
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 3


def test_a_full_disk_is_an_error():
    result = run("memory", "--frames", 1, "--snapshot", "/dev/full")
    assert result["exit"] == 2 and "No space left" in result["message"]


def test_the_programs_can_be_moved(tmp_path):
    for program in (CLI, WORKER):
        shutil.copy(program, tmp_path)
    process = cli("run", "memory", "--frames", 1, executable=tmp_path / CLI.name, cwd="/")
    assert process.returncode == 0
    (tmp_path / WORKER.name).unlink()
    assert cli("devices", executable=tmp_path / CLI.name).returncode == 3


def test_debug_messages_go_to_standard_error():
    done = cli("run", "memory", "--device", "pocl", "--size", 8, "--frames", 1, "--json",
               env={"G_MESSAGES_DEBUG": "faultline"})
    assert json.loads(done.stdout)["status"] == "match"
    assert "Starting memory (8" in done.stderr and "with the status match" in done.stderr
