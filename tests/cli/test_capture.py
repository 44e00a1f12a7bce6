"""Capturing the launches of other people's programs."""
import json
import signal
import subprocess
from pathlib import Path

import pytest
from product import CLI, HOST_PROGRAM, cli, diagnose, environment, run

PYTHON = "/usr/bin/python3"
VENDORS = Path("/etc/OpenCL/vendors")
SCRIPT = """
import numpy, pyopencl as cl, pyopencl.array
platform = next(each for each in cl.get_platforms() if "Portable" in each.name)
queue = cl.CommandQueue(context := cl.Context(platform.get_devices()))
values = cl.array.to_device(queue, numpy.arange(500, dtype="f4"))
print((2 * values + values).get()[-1])

program = cl.Program(context, '''
    kernel void paint(write_only image2d_t photo) { write_imagef(photo, (int2)(0), 1); }
    kernel void shared(global int *out) { out[get_global_id(0)] = 1; }
    kernel void binary(global int *out) { out[get_global_id(0)] = 1; }''').build()
grey = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
program.paint(queue, (2,), None, cl.Image(context, cl.mem_flags.WRITE_ONLY, grey, (2, 2)))
program.shared(queue, (2,), None, cl.SVM(kept := cl.csvm_empty(context, 2, "i4")))
copy = cl.Program(context, context.devices, program.binaries).build()
copy.binary(queue, (2,), None, values.data)
queue.finish()
"""
# Does what CUDA's loader, which has no layers, does; then lets the real one find the drivers.
WITHOUT_LAYERS = """
import ctypes, os, sys
del os.environ["OPENCL_LAYERS"]
names = os.environ["OCL_ICD_FILENAMES"].split(":")
os.environ["OCL_ICD_FILENAMES"] = names[0]
os.environ["OCL_ICD_VENDORS"] = "/none"
for name in names:
    ctypes.CDLL(name).clGetExtensionFunctionAddress(b"clIcdGetPlatformIDsKHR")
del os.environ["OCL_ICD_VENDORS"]
"""


def capture(folder, *arguments, **options):
    process = cli("capture", "--json", "--output", folder, *arguments, **options)
    return {**json.loads(process.stdout), "exit": process.returncode, "printed": process.stderr}


def assert_replays(result, count, writing_nothing=0, **options):
    assert len(result["cases"]) == count, result
    replays = [run(case["path"], "--frames", 1, **options) for case in result["cases"]]
    for replay in replays:
        assert replay["matches_recording"] and replay["cells_wrong"] == 0, replay["message"]
    assert [replay["cells_checked"] for replay in replays].count(0) == writing_nothing


def kinds(notes):
    return {note["kind"] for note in notes}


def launches(count):
    return [f"--launch={number + 1}" for number in range(count)]


def test_every_kind_of_buffer_replays_and_the_program_is_unchanged(tmp_path):
    alone = subprocess.run([HOST_PROGRAM, "buffers"], capture_output=True, text=True, check=False)
    under = cli("capture", "--output", tmp_path / "first", "--", HOST_PROGRAM, "buffers", "--json")
    assert (under.returncode, under.stdout) == (alone.returncode, alone.stdout) and alone.stdout
    assert [path.name for path in tmp_path.glob("first/*.case")] == ["add-1.case"]

    result = capture(tmp_path, *launches(3), "--", HOST_PROGRAM, "buffers")
    assert_replays(result, 3, writing_nothing=1)
    assert result["mistakes"] == result["skipped"] == []
    text = (tmp_path / "add-2.case").read_text()
    assert all(words in text for words in ("from 4096", "float 0.5", "null", "-DGAIN=2"))


def test_threads_and_queues(tmp_path):
    assert_replays(capture(tmp_path, *launches(4), "--", HOST_PROGRAM, "threads"), 4)


@pytest.mark.parametrize("prelude", ["", WITHOUT_LAYERS], ids=["layer", "no layers"])
def test_python(prelude, tmp_path):
    drivers = ":".join(path.read_text().strip() for path in sorted(VENDORS.iterdir(), reverse=True))
    result = capture(tmp_path, "--", PYTHON, "-c", prelude + SCRIPT,
                     env={"OCL_ICD_FILENAMES": drivers} if prelude else {})
    assert result["exit"] == 0 and "1497.0" in result["printed"]
    assert kinds(result["skipped"]) == {"svm"}
    assert [case["kernel"] for case in result["cases"]][2:] == ["paint", "binary"]
    assert_replays(result, 4)
    if not prelude:
        assert diagnose(result["cases"][0]["path"])["verdict"] == "none"


def test_host_mistakes_are_named(tmp_path):
    result = capture(tmp_path, *launches(2), "--", HOST_PROGRAM, "mistakes")
    assert kinds(result["mistakes"]) == {"unwritten-input", "call-failed"}
    assert result["skipped"] == []
    assert "“b”" in result["printed"]
    assert "clCreateKernel returned CL_INVALID_KERNEL_NAME" in result["printed"]


@pytest.mark.parametrize("what, words, name", [
    ("work_dim", "Does work_dim match", "fill-1.case"), ("hang", "“spin”", "spin-1.case")])
def test_a_launch_that_never_ends_leaves_its_case(what, words, name, tmp_path):
    with subprocess.Popen([CLI, "capture", "--output", tmp_path, "--", HOST_PROGRAM, what],
                          env=environment(), stderr=subprocess.PIPE, text=True) as process:
        said = ""
        while "still running" not in said and (line := process.stderr.readline()):
            said += line
        saved_meanwhile = (tmp_path / name).read_text()
        process.terminate()
        assert words in said and "still running" in said and "[launch]" in saved_meanwhile
        assert "did not finish" in process.stderr.read() and process.wait() == 128 + signal.SIGTERM
    assert run(tmp_path / name, "--timeout", 2)["status"] == "timeout"


def test_choices_and_the_cap(tmp_path):
    result = capture(tmp_path, "--kernel", "nope", "--", HOST_PROGRAM, "buffers")
    assert result["cases"] == [] and "launched: add" in result["message"]
    result = capture(tmp_path, "--max-size", "1M", "--", PYTHON, "-c",
                     SCRIPT.replace("500", "500000"))
    assert "too-large" in kinds(result["skipped"])
    assert [case["kernel"] for case in result["cases"]] == ["paint"]
    assert "did not use OpenCL" in capture(tmp_path, "--", "true")["message"]
    assert capture(tmp_path, "--", "no-such-program")["exit"] == 2
