"""A card's sensors: what is read from each driver, and where it ends up."""
import json
import os
import shlex
import signal
import subprocess
import threading
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from product import (CLI, ROOT, WORKER, cli, cli_json, environment, is_alive, run, sabotage,
                     wait_until, workers_of)
from sensors import ADDRESS, AMDGPU, HWMON, gpu_metrics, hwmon, nvml_card, sysfs_card

SMALL = ("--size", "64x64")

# Runs that only give the sensors time then leave the processor to other tests.
IDLE = sabotage("slow-launch")

AMDGPU_READING = {
    "temperature_c": 61, "hot_spot_c": 74, "memory_temperature_c": 68, "slowdown_c": 100,
    "hot_spot_slowdown_c": 110, "memory_slowdown_c": 105, "power_w": 212, "power_limit_w": 289,
    "core_clock_mhz": 2310, "memory_clock_mhz": 1000, "ecc_corrected": 2, "ecc_uncorrected": 0,
    "throttling": []}
AMDGPU_WORDS = "61 °C, hot spot 74 °C, memory 68 °C, 212 W of 289 W, 2,310 MHz"

TREES = {
    "amdgpu": (AMDGPU, AMDGPU_READING),
    "amdgpu-apu": (
        {**hwmon(name="amdgpu", temp1_label="edge", temp1_input=47000, power1_input=9087000,
                 freq1_input=0),
         "gpu_metrics": gpu_metrics(1 << 4 | 1 << 32, version=(2, 2), offset=120)},
        {"temperature_c": 47, "power_w": 9, "core_clock_mhz": 0,
         "throttling": ["power-limit", "heat"]}),
    "radeon": (
        hwmon(name="radeon", temp1_input=52500, temp1_crit=120000, freq1_input=300000000),
        {"temperature_c": 53, "slowdown_c": 120, "core_clock_mhz": 300}),
    "nouveau": (
        hwmon(name="nouveau", temp1_input=44000, temp1_max=95000, temp1_crit=105000,
              power1_input=17200000, power1_max=80000000),
        {"temperature_c": 44, "slowdown_c": 95, "power_w": 17, "power_limit_w": 80}),
    "i915": (
        {"hwmon/hwmon3/name": "i915_gt0", "hwmon/hwmon5/name": "i915_gt1",
         **hwmon(name="i915", temp1_input=55000, power1_max=55000000),
         "drm/card1/gt_act_freq_mhz": 2450, "drm/renderD128/dev": "226:128",
         "drm/card1/gt/gt0/throttle_reason_pl1": 1, "drm/card1/gt/gt0/throttle_reason_thermal": 0},
        {"temperature_c": 55, "power_limit_w": 55, "core_clock_mhz": 2450,
         "throttling": ["power-limit"]}),
    "i915-integrated": ({"drm/card0/gt_act_freq_mhz": 1150}, {"core_clock_mhz": 1150}),
    "xe": (
        {**hwmon(name="xe", temp2_label="pkg", temp2_input=56000, temp3_label="vram",
                 temp3_input=54000, temp2_max=60000, temp2_crit=100000, power2_max=190000000),
         "tile0/gt0/freq0/act_freq": 2850, "tile0/gt0/freq0/throttle/reason_thermal": 1},
        {"temperature_c": 56, "memory_temperature_c": 54, "slowdown_c": 100, "power_limit_w": 190,
         "core_clock_mhz": 2850, "throttling": ["heat"]}),
    "garbled": (
        {**AMDGPU, "gpu_metrics": gpu_metrics(1)[:116], "ras/umc_err_count": "Query inaccessible",
         **hwmon(temp1_crit=0, temp2_input=511000, temp3_input=0, power1_average=b"",
                 power1_cap="28 9", freq1_input=b"12\xff", freq2_input="9" * 5000)},
        {"temperature_c": 61}),
    "hot-spot-bit-while-cool": ({**AMDGPU, "gpu_metrics": gpu_metrics(1 << 36)}, AMDGPU_READING),
    "hot-spot-bit-while-hot": (
        {**AMDGPU, **hwmon(temp2_input=109000), "gpu_metrics": gpu_metrics(1 << 36)},
        {**AMDGPU_READING, "hot_spot_c": 109, "throttling": ["heat"]}),
}

NVIDIA = {"temperature0": 66, "threshold1": 92, "threshold2": 95, "threshold3": 87, "field82": 71,
          "power": 698700, "power_limit": 700000, "clock0": 1, "clock1": 1755, "clock2": 3201,
          "reasons": 0x4, "volatile_ecc0": 3, "volatile_ecc1": 0, "aggregate_ecc0": 90}


def run_briefly(env, *arguments, seconds=0.2):
    return run("memory", *SMALL, "--seconds", seconds, *arguments, env={**IDLE, **env})


def await_reading(card, name=HWMON + "temp1_input"):
    """Returns once a whole reading has begun and ended after the call. For that the file becomes
    a pipe, whose reader can be seen to come."""
    path = card.folder / name
    contents = path.read_bytes()

    def open_pipe():
        try:
            return os.open(path, os.O_WRONLY | os.O_NONBLOCK)
        except OSError:
            return None

    for _ in range(2):
        os.mkfifo(card.folder / "pipe")
        (card.folder / "pipe").replace(path)
        pipe = wait_until(open_pipe, "a reading")
        card.write({name: contents})
        os.write(pipe, contents)
        os.close(pipe)


@contextmanager
def running(card, frames, env=None):
    """A run that lasts as long as the block, whose result then fills the dictionary."""
    result = {}
    with subprocess.Popen([CLI, "run", "memory", "--device", "pocl", *SMALL, "--json",
                           "--seconds", "300", "--sequence", frames], stdout=subprocess.PIPE,
                          env=environment({**card.env, **(env or IDLE)})) as process:
        try:
            result["process"] = process
            yield result
            process.send_signal(signal.SIGINT)
            result.update(json.load(process.stdout), exit=process.wait())
        finally:
            process.kill()


def await_frame(folder):
    """Waits for a frame that begins after the call, in a run with --sequence."""
    count = len(list(folder.glob("*.bmp")))
    wait_until(lambda: len(list(folder.glob("*.bmp"))) > count + 2, "a frame")


@pytest.mark.parametrize("driver", TREES)
def test_sample_trees(driver, tmp_path):
    files, reading = TREES[driver]
    sysfs_card(tmp_path, hwmon(name="amdgpu", temp1_input=99000), address="0000:02:00.0")
    result = run_briefly(sysfs_card(tmp_path, files).env)
    assert result["status"] == "match" and result["device"]["pci_address"] == ADDRESS
    assert result["sensors"]["peak"] == result["sensors"]["last"] == reading
    assert ("new_ecc_corrected" in result["sensors"]) == ("ecc_corrected" in reading)


def test_another_cards_sensors_are_never_taken(tmp_path):
    sysfs_card(tmp_path, address="0000:02:00.0")
    other = nvml_card(tmp_path, NVIDIA, address="0000:04:00.0")
    result = run("vram", "--seconds", 0.2, settings=["amount=1M"],
                 env={**other.env, "POSE_PCI": ADDRESS})
    assert (result["status"], result["sensors"], result["units"]) == ("match", None, None)


def test_a_device_without_an_address_starts_no_worker_for_sensors():
    process = cli("run", "memory", "--device", "pocl", *SMALL, "--frames", 1,
                  env={"G_MESSAGES_DEBUG": "faultline"})
    output = process.stdout + process.stderr
    assert "Starting memory" in output and "sensors" not in output and "readings" not in output


@pytest.mark.parametrize("files, reading", [
    (NVIDIA, {"temperature_c": 66, "memory_temperature_c": 71, "slowdown_c": 87,
              "memory_slowdown_c": 95, "power_w": 699, "power_limit_w": 700, "core_clock_mhz": 1755,
              "memory_clock_mhz": 3201, "ecc_corrected": 3, "ecc_uncorrected": 0,
              "throttling": ["power-limit"]}),
    ({"temperature0": 91, "threshold1": 92, "field82": 0, "reasons": 0x8 | 0x40 | 0x80},
     {"temperature_c": 91, "slowdown_c": 92, "throttling": ["heat", "power-supply"]}),
    ({"reasons": 0x8 | 0x2}, {"throttling": ["hardware"]}),
], ids=["data-centre", "old", "protected"])
def test_nvml(files, reading, tmp_path):
    nvml_card(tmp_path, {"temperature0": 30}, address="0000:02:00.0")
    assert run_briefly(nvml_card(tmp_path, files).env)["sensors"]["peak"] == reading


def test_power_comes_from_an_energy_counter_that_advances(tmp_path):
    card = sysfs_card(tmp_path, hwmon(name="xe", temp1_input=50000, energy1_input=77))
    stop = threading.Event()

    def draw_150_watts():
        while not stop.wait(0.005):
            card.write(hwmon(energy2_input=int(150e6 * time.monotonic())))

    thread = threading.Thread(target=draw_150_watts)
    thread.start()
    try:
        result = run_briefly(card.env, seconds=2.5)
    finally:
        stop.set()
        thread.join()
    assert 100 < result["sensors"]["last"]["power_w"] < 200


def test_the_peak_and_new_ecc_errors_outlast_a_reset_of_the_card(tmp_path):
    card = sysfs_card(tmp_path)
    with running(card, tmp_path / "frames") as result:
        for files in ({}, {"ras/umc_err_count": "ue: 0\nce: 5", HWMON + "temp2_input": 96000},
                      {"ras/umc_err_count": "ue: 0\nce: 0", HWMON + "temp2_input": 70000},
                      {"ras/umc_err_count": ""}, {"ras/umc_err_count": "ue: 1\nce: 1"}):
            card.write(files)
            await_reading(card)
        await_frame(tmp_path / "frames")
    sensors = result["sensors"]
    assert (sensors["peak"]["hot_spot_c"], sensors["last"]["hot_spot_c"]) == (96, 70)
    assert (sensors["new_ecc_corrected"], sensors["new_ecc_uncorrected"]) == (4, 1)
    assert (result["status"], result["exit"], result["cells_wrong"]) == ("unverified", 3, 0)
    assert result["message"].startswith("The card reported a fault in its memory")


def test_they_go_on_while_the_driver_hangs(tmp_path):
    card = sysfs_card(tmp_path)
    with subprocess.Popen(
            [CLI, "run", "memory", "--device", "pocl", *SMALL, "--timeout", "6", "--sequence",
             tmp_path / "frames"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
            env=environment({**card.env, **sabotage("hang", kernel="stress_memory", after=8)})
    ) as process:
        wait_until(lambda: any((tmp_path / "frames").glob("*.bmp")), "a frame")
        await_reading(card)
        await_reading(card)
        card.write({**hwmon(temp1_input=103000), "gpu_metrics": gpu_metrics(1 << 35),
                    "ras/umc_err_count": "ue: 0\nce: 3"})
        await_reading(card)
        card.write(hwmon(temp1_input=88000))
        output = process.stdout.read()
    assert process.returncode == 3
    assert "Last readings: 88 °C" in output and "Highest readings: 103 °C" in output
    assert "because it was too hot" in output and "corrected 1 new memory error (ECC)" in output


def test_a_sensor_that_hangs_holds_nothing_up_and_its_last_reading_goes_stale(tmp_path):
    card = sysfs_card(tmp_path)
    trigger = tmp_path / "faulty"
    frames = tmp_path / "frames"
    with running(card, frames,
                 sabotage("flip", kernel="stress_memory", when_exists=trigger)) as result:
        await_reading(card)
        await_frame(frames)
        workers = workers_of(result["process"].pid)
        os.mkfifo(card.folder / "pipe")
        (card.folder / "pipe").replace(card.folder / HWMON / "temp1_input")
        # Only to spare the processor while the reading grows old.
        result["process"].send_signal(signal.SIGSTOP)
        time.sleep(3.5)
        result["process"].send_signal(signal.SIGCONT)
        trigger.touch()
        await_frame(frames)
        await_frame(frames)
    assert result["status"] == "mismatch" and len(workers) == 2
    assert result["sensors"]["peak"] == AMDGPU_READING and "first_error" not in result["sensors"]
    wait_until(lambda: not any(map(is_alive, workers)), "the workers to end")


def test_a_worker_for_sensors_loads_no_driver_and_is_replaced_if_it_dies(tmp_path):
    card = sysfs_card(tmp_path)
    with running(card, tmp_path / "frames") as result:
        await_frame(tmp_path / "frames")
        [worker] = [pid for pid in workers_of(result["process"].pid)
                    if b"libpocl" not in Path(f"/proc/{pid}/maps").read_bytes()]
        os.kill(worker, signal.SIGKILL)
        card.write(hwmon(temp2_input=90000))
        await_reading(card)
        await_frame(tmp_path / "frames")
    assert result["status"] == "match" and result["sensors"]["last"]["hot_spot_c"] == 90


def test_memory_errors_have_them(tmp_path):
    env = sysfs_card(tmp_path).env
    arguments = ("--frames", 3, "--plant", "bitflip", "--set", "amount=1M")
    errors = run("vram", *arguments, env=env)["memory"]["errors"]
    assert errors and all(error["sensors"] == AMDGPU_READING for error in errors)
    printed = cli("run", "vram", "--device", "pocl", *arguments, env=env).stdout
    assert f")\n    {AMDGPU_WORDS}\n" in printed


@pytest.mark.slow
def test_a_report_keeps_them_and_a_diagnosis_reads_them_in_one_process(tmp_path):
    card = sysfs_card(tmp_path)
    report = tmp_path / "report.zip"
    process = cli("diagnose", "memory", "--device", "pocl", *SMALL, "--plant", "bitflip",
                  "--report", report, env={**card.env, "G_MESSAGES_DEBUG": "faultline"})
    output = process.stdout + process.stderr
    assert output.count("Starting memory") > 2
    assert output.count("Starting a worker for the sensors") == 1
    assert f"Readings at the first error: {AMDGPU_WORDS}." in output

    expected = {"peak": AMDGPU_READING, "last": AMDGPU_READING, "first_error": AMDGPU_READING,
                "new_ecc_corrected": 0, "new_ecc_uncorrected": 0}
    with zipfile.ZipFile(report) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert json.loads(files["report.json"])["sensors"] == expected
    assert f"## Sensors\n\n- Highest readings: {AMDGPU_WORDS}.\n" in files["report.md"].decode()
    assert cli_json("show", report)["sensors"] == expected


@pytest.mark.parametrize("recorded, shown", [
    ({"peak": AMDGPU_READING, "last": {}, "new_ecc_corrected": 1, "new_ecc_uncorrected": 0},) * 2,
    ({"peak": {"temperature_c": 70.4, "power_w": -1, "hot_spot_c": "90", "fan": 3,
               "core_clock_mhz": 1e300, "throttling": [1, [], "heat", "gremlins"]}},
     {"peak": {"temperature_c": 70, "throttling": ["heat"]}, "last": {}}),
    ({"peak": [1], "last": None, "no-utf-8": "no-utf-8"}, None),
    ("hot", None),
], ids=["whole", "odd", "damaged", "text"])
def test_a_report_shows_the_readings_that_make_sense(recorded, shown, tmp_path):
    with zipfile.ZipFile(ROOT / "tests" / "released" / "report-1-pocl.zip") as old, \
            zipfile.ZipFile(tmp_path / "r.zip", "w") as new:
        report = json.loads(old.read("report.json"))
        report["recording"].update(sensors=recorded, frame_sensors=recorded)
        text = json.dumps(report).replace("no-utf-8", "\\377")
        for name in old.namelist():
            new.writestr(name, text if name == "report.json" else old.read(name))
    assert cli_json("show", tmp_path / "r.zip")["sensors"] == shown


@pytest.mark.slow
def test_a_diagnosis_clears_no_card_that_reports_an_uncorrected_error(tmp_path):
    card = sysfs_card(tmp_path)
    with subprocess.Popen([CLI, "diagnose", "memory", "--device", "pocl", *SMALL, "--json"],
                          env=environment(card.env), stdout=subprocess.PIPE) as process:
        await_reading(card)
        card.write({"ras/umc_err_count": "ue: 1\nce: 2"})
        result = json.load(process.stdout)
    assert (result["verdict"], process.returncode) == ("inconclusive", 3)
    assert "could not correct (ECC)" in result["message"]


def test_a_crash_keeps_them(tmp_path):
    result = run("memory", *SMALL,
                 env={**sysfs_card(tmp_path).env, **sabotage("abort", kernel="stress_memory")})
    assert result["status"] == "crash" and result["sensors"]["last"] == AMDGPU_READING


@pytest.mark.slow
def test_a_hang_before_the_first_frame_keeps_them(tmp_path):
    result = run("memory", *SMALL, "--timeout", 2,
                 env={**sysfs_card(tmp_path).env, **sabotage("hang-build")})
    assert result["status"] == "timeout" and result["sensors"]["last"] == AMDGPU_READING


def test_a_remote_card_is_read_on_its_own_machine(sshd, tmp_path):
    here = sysfs_card(tmp_path / "here", hwmon(temp1_input=30000))
    there = sysfs_card(tmp_path / "there")
    settings = shlex.join(f"{name}={value}" for name, value in there.env.items())
    worker = tmp_path / "worker"
    worker.write_text(f'#!/bin/sh\nexec env {settings} {WORKER} "$@"\n')
    worker.chmod(0o755)
    result = run_briefly({**here.env, **sshd.env, "FAULTLINE_REMOTE_WORKER": str(worker)},
                         "--remote", "box", seconds=1)
    assert result["device"]["remote"] and result["sensors"]["last"] == AMDGPU_READING
