"""Recording all that a program does, and checking the recording."""
import json
import signal
import subprocess
import zipfile

import pytest
from product import BUILD, HOST_PROGRAM, ROOT, cli, cli_json, damage, marked, run

MISTAKES = BUILD / "tests" / "host-mistakes"
UNUSUAL = BUILD / "tests" / "host-unusual"
RELEASED = ROOT / "tests" / "released" / "trace-1.trace"
CAUSES = {
    "argument-size", "call-failed", "early-reuse", "early-use", "missing-event", "mapped-in-use",
    "host-pointer-changed", "host-pointer-shared", "read-only-written", "write-only-read",
    "unused-dimension", "missing-dimension", "one-work-item", "unwritten-input",
}
UNSET = """
import pyopencl as cl
platform = next(each for each in cl.get_platforms() if "Portable" in each.name)
queue = cl.CommandQueue(context := cl.Context(platform.get_devices()))
program = cl.Program(context, '''kernel void sparse(global float *out)
    { int i = get_global_id(0); float x; if (i % 256 == 255) x = i; out[i] = x; }''').build()
program.sparse(queue, (1024,), None, out := cl.Buffer(context, cl.mem_flags.WRITE_ONLY, 4096))
cl.enqueue_copy(queue, bytearray(4096), out)
"""


def record(trace, *command, options=(), env=None):
    process = cli("capture", "--json", "--output", trace, *options, "--", *command, env=env)
    return {**json.loads(process.stdout), "exit": process.returncode, "printed": process.stderr}


def diagnose_program(*command):
    process = cli("diagnose", "--json", "--", *command)
    return {**json.loads(process.stdout), "exit": process.returncode}


def statuses(result):
    return [launch["status"] for launch in result["launches"]]


def test_an_unusual_program_is_recorded_whole_and_unchanged(tmp_path):
    trace = tmp_path / "unusual.trace"
    alone = subprocess.run([UNUSUAL], capture_output=True, text=True, check=True)
    recorded = cli("capture", "--output", trace, "--", UNUSUAL)
    assert (recorded.returncode, recorded.stdout) == (0, alone.stdout)
    assert statuses(cli_json("run", trace)) == ["match"] * 8


def test_each_mistake_of_the_host_is_named():
    result = diagnose_program(MISTAKES)
    assert (result["verdict"], result["exit"]) == ("host", 1)
    assert set(result["causes"]) == CAUSES
    calls = {finding["cause"]: finding["call"] for finding in result["findings"]}
    assert calls["argument-size"] == "clSetKernelArg" and "short-read" in calls
    assert calls["early-reuse"] == "clEnqueueWriteBuffer"


def test_a_result_left_under_a_host_pointer_counts_if_the_program_fetches_no_other():
    result = diagnose_program(MISTAKES, "host-pointer-unmapped")
    assert (result["verdict"], result["causes"]) == ("host", ["host-pointer-unmapped"])


@pytest.mark.slow
def test_a_report_keeps_the_verdict_on_the_host(tmp_path):
    cli("diagnose", "--report", tmp_path / "r.zip", "--", MISTAKES, "unwritten-input")
    with zipfile.ZipFile(tmp_path / "r.zip") as archive:
        assert b"Verdict: **host**, `unwritten-input`" in archive.read("report.md")


def test_the_same_work_done_rightly_blames_nobody():
    result = diagnose_program(MISTAKES, "--fixed")
    assert (result["verdict"], result["findings"]) == ("none", [])


def test_a_wrong_result_that_does_not_recur_is_a_mismatch(tmp_path):
    trace, report, picture = (tmp_path / name for name in ("x.trace", "x.zip", "x.bmp"))
    record(trace, HOST_PROGRAM, "time", 5, env=damage("relax", 1, 4))
    result = cli_json("diagnose", trace, "--report", report, "--snapshot", picture,
                      "--view", "diff")
    assert result["first_bad_launch"]["index"] == 4 and statuses(result).count("mismatch") == 1
    assert result["verdict"] == "inconclusive" and "did not come back" in result["message"]
    assert marked(picture).any()

    trace.unlink()
    with zipfile.ZipFile(report) as archive:
        archive.extractall(tmp_path)
    case = next(tmp_path.rglob("*.case"))
    replay = run(case, "--frames", 1)
    assert replay["cells_checked"] > 0 and not replay["matches_recording"]


@pytest.mark.parametrize("launch", [0, 2], ids=["always", "once"])
def test_a_faulty_layer_that_stays_on_does_not_hide_its_damage(launch, tmp_path):
    record(tmp_path / "x.trace", HOST_PROGRAM, "time", 1, env=damage("relax", 1, 1))
    result = cli_json("run", tmp_path / "x.trace", env=damage("relax", 1, launch))
    assert statuses(result) == ["mismatch"]


def test_garbage_from_an_unset_variable_is_not_the_first_bad_launch(tmp_path):
    """The stripes stand for what a GPU has in its registers."""
    record(tmp_path / "x.trace", "/usr/bin/python3", "-c", UNSET, env=damage("sparse", 0, 1))
    result = cli_json("diagnose", tmp_path / "x.trace")
    assert result["first_bad_launch"] is None and "never sets" in result["launches"][0]["message"]
    assert (result["verdict"], result["causes"]) == ("kernel", ["uninitialised"])


def test_a_cached_binary_is_rebuilt_and_a_lone_one_is_told_apart(tmp_path):
    binary, trace = tmp_path / "binary", tmp_path / "x.trace"
    subprocess.run([UNUSUAL, binary], check=True)
    alone = subprocess.run([UNUSUAL, binary], capture_output=True, text=True, check=True)
    result = record(trace, UNUSUAL, binary, env={"XDG_CACHE_HOME": str(tmp_path)})
    assert result["exit"] == 0 and alone.stdout in result["printed"]
    checked = cli_json("run", trace)
    assert statuses(checked) == ["unverified"] and "binary" in checked["launches"][0]["message"]


def test_ranges_narrow_a_trace(tmp_path):
    trace = tmp_path / "x.trace"
    record(trace, HOST_PROGRAM, "time", 6, options=("--kernel", "relax", "--launch", "2-3,6-"))
    assert [launch["index"] for launch in cli_json("run", trace)["launches"]] == [2, 3, 6]


def test_a_full_trace_says_what_it_lacks(tmp_path):
    trace = tmp_path / "x.trace"
    result = record(trace, HOST_PROGRAM, "time", 3000, options=("--max-size", "1M"))
    assert trace.stat().st_size <= 1 << 20 and result["exit"] == 7
    assert "size limit" in result["printed"]
    assert "size limit" in cli_json("run", trace, "--launch", 1)["message"]


def test_a_crash_is_traced_to_its_launch():
    result = diagnose_program(HOST_PROGRAM, "crash")
    assert result["verdict"] == "kernel" and "stray" in result["message"]
    assert result["exit_status"] == 128 + signal.SIGSEGV


def test_version_1_opens_whole():
    result = cli_json("run", RELEASED)
    assert [launch["kernel"] for launch in result["launches"]].count("twice") == 7
    assert statuses(result) == ["match"] * 8


def test_a_cut_trace_opens_up_to_the_cut(tmp_path):
    whole, cut = RELEASED.read_bytes(), tmp_path / "cut.trace"
    cut.write_bytes(whole[:len(whole) * 2 // 3])
    result = cli_json("run", cut)
    assert result["launches"][0]["status"] == "match" and len(result["launches"]) == 4
    assert result["status"] == "unverified" and "cut" in result["message"]


@pytest.mark.parametrize("contents, words", [
    (b"", "not a trace"), (b"faultline-case 1\n", "not a trace"),
    (b"faultline-trace 2\n", "newer version")])
def test_strangers_files_are_refused_by_name(contents, words, tmp_path):
    (tmp_path / "x.trace").write_bytes(contents)
    result = cli_json("run", tmp_path / "x.trace")
    assert result["exit"] == 2 and words in result["message"]
