"""Runs the built programs as a user would."""
import fcntl
import json
import os
import subprocess
import time
from pathlib import Path

import numpy
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FAULTLINE_BUILD", ROOT / "build")).resolve()
CASES = ROOT / "tests" / "cases"
CLI = BUILD / "src" / "faultline-cli"
WORKER = BUILD / "src" / "faultline-worker"
HOST_PROGRAM = BUILD / "tests" / "host-program"
WINDOW = BUILD / "src" / "faultline"

EXIT_STATUSES = {"match": {0}, "rounding": {0}, "differs": {1}, "mismatch": {1}, "error": {2, 3},
                 "unverified": {3}, "timeout": {3}, "crash": {3}, "unsupported": {3}}
VERDICT_STATUSES = {"none": {0}, "rounding": {0}, "inconclusive": {1, 3}}

# PoCL then offers 1 GiB, so that a check-up does not test much of the machine's memory.
LITTLE_MEMORY = {"POCL_MEMORY_LIMIT": "1"}


def environment(extra=None):
    return {**os.environ, "LC_ALL": "C.UTF-8", "G_DEBUG": "fatal-warnings", **(extra or {})}


def cli(*arguments, env=None, **options):
    return subprocess.run([CLI, *map(str, arguments)], env=environment(env), capture_output=True,
                          text=True, timeout=600, check=False, **options)


def cli_json(*arguments, **options):
    """The printed object, with the exit status added as "exit"."""
    process = cli(*arguments, "--json", **options)
    result = {**json.loads(process.stdout), "exit": process.returncode}
    if "verdict" in result:
        assert process.returncode in VERDICT_STATUSES.get(result["verdict"], {1}), result
    elif "status" in result:
        assert process.returncode in EXIT_STATUSES[result["status"]], result
    return result


def run(scenario, *arguments, device="pocl", settings=(), command="run", **options):
    sets = [word for setting in settings for word in ("--set", setting)]
    return cli_json(command, scenario, "--device", device, *sets, *arguments, **options)


def diagnose(*arguments, **options):
    return run(*arguments, command="diagnose", **options)


def sabotage(mode, **settings):
    """The environment that loads sabotage.c."""
    return {"LD_PRELOAD": str(BUILD / "tests" / "libsabotage.so"), "SABOTAGE": mode,
            **{f"SABOTAGE_{key.upper()}": str(value) for key, value in settings.items()}}


def damage(kernel, argument, launch):
    """The environment that loads damage-layer.c."""
    return {"OPENCL_LAYERS": str(BUILD / "tests" / "libdamage-layer.so"), "DAMAGE_KERNEL": kernel,
            "DAMAGE_ARGUMENT": str(argument), "DAMAGE_LAUNCH": str(launch)}


def pretend_gpu(mode="none", **settings):
    return {**sabotage(mode, **settings), "PRETEND_GPU": "1"}


def oclgrind(log):
    """The environment in which Oclgrind is the only driver, with all its checks on."""
    library = next(Path("/usr/lib").glob("**/oclgrind/liboclgrind-rt-icd.so"))
    return {"OCL_ICD_VENDORS": str(library), "OCLGRIND_LOG": str(log), "OCLGRIND_CHECK_API": "1",
            "OCLGRIND_DATA_RACES": "1", "OCLGRIND_UNINITIALIZED": "1"}


def pixels(path):
    """Decoded by Pillow, which shares no code with the writer."""
    with Image.open(path) as image:
        assert image.mode == "RGB"
        return numpy.asarray(image).astype(int)


def marked(path):
    """Which pixels of a diff view are not black."""
    return pixels(path).any(axis=2)


def fault_coloured(picture):
    return (picture[..., 0] > 240) & (picture[..., 1] < 140) & (picture[..., 2] > 100)


def assert_clean_exit(status, errors):
    """GLib drops its first table of quarks on purpose when it outgrows it. That leak has no stack
    to suppress it by, so it is known by its size."""
    quarks = ["SUMMARY: AddressSanitizer: 16384 byte(s) leaked in 1 allocation(s)."]
    summaries = [line for line in errors.splitlines() if line.startswith("SUMMARY:")]
    assert status == 0 or (status == 70 and summaries == quarks), errors


def workers_of(pid):
    return [int(child) for task in Path(f"/proc/{pid}/task").glob("*/children")
            for child in read_or_empty(task).split()
            if "faultline-work" in read_or_empty(Path(f"/proc/{child}/comm"))]


def read_or_empty(path):
    try:
        return path.read_text()
    except OSError:
        return ""


def is_alive(pid):
    status = read_or_empty(Path(f"/proc/{pid}/stat"))
    return bool(status) and status.rpartition(")")[2].split()[0] != "Z"


def wait_until(probe, what, timeout=60):
    deadline = time.monotonic() + timeout
    while not (result := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def clipboard(target):
    return subprocess.run(["xclip", "-o", "-selection", "clipboard", "-t", target],
                          capture_output=True, timeout=60, check=False).stdout


def make_locale(name):
    """The environment of a user with that locale, which the machine need not have."""
    folder = ROOT / "build" / "locales"
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / f"{name}.lock", "w", encoding="ascii") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / f"{name}.UTF-8").exists():
            subprocess.run(["localedef", "-i", name, "-f", "UTF-8", folder / f"{name}.UTF-8"],
                           check=True)
    return {"LOCPATH": str(folder), "LC_ALL": f"{name}.UTF-8", "LANGUAGE": ""}
