"""Devices on another machine, through a real ssh."""
import json
import os
import signal
import subprocess
import zipfile

import pytest
from product import CASES, CLI, cli_json, diagnose, environment, run, wait_until


def test_remote_devices_join_the_list_and_are_checked_here(sshd, tmp_path):
    devices = cli_json("devices", "--remote", "box", env=sshd.env)["devices"]
    for platform in "Portable Computing Language", "rusticl":
        assert sorted(device["remote"] for device in devices
                      if device["platform"] == platform) == [False, True]
    assert next(device for device in devices if device["default"])["remote"]

    for scenario, arguments in (("heat", ["--size", "1100x900"]), ("vram", ["--set=amount=16M"])):
        result = run(scenario, "--frames", 3, "--remote", "box", *arguments, env=sshd.env)
        assert result["status"] == "match" and result["device"]["remote"]
    result = run("memory", "--frames", 2, "--plant", "bitflip", "--remote", "box",
                 device="rusticl", env=sshd.env)
    assert result["cells_wrong"] == 2

    result = diagnose(CASES / "padded-launch" / "case.sim", "--remote", "box",
                      "--report", tmp_path / "r.zip", env=sshd.env)
    assert result["causes"] == ["out-of-bounds"] and result["cells_wrong"] == 24
    assert b"box" not in zipfile.ZipFile(tmp_path / "r.zip").read("report.json")


@pytest.mark.parametrize("killed, status, words", [
    ("sshd", "error", "The connection to box was lost"), ("faultline-work", "crash", "crashed")])
def test_a_cut_link_is_not_a_crashed_driver(sshd, killed, status, words, tmp_path):
    with subprocess.Popen([CLI, "run", "memory", "--device", "pocl", "--remote", "box", "--json",
                           "--seconds", "300", "--sequence", tmp_path],
                          env=environment(sshd.env), stdout=subprocess.PIPE) as process:
        wait_until(lambda: any(tmp_path.glob("*.bmp")), "a frame")
        for pid in sshd.descendants(killed):
            os.kill(pid, signal.SIGKILL)
        result = json.load(process.stdout)
    assert (process.returncode, result["status"]) == (3, status) and words in result["message"]
    assert result["frames_checked"] > 0


def reply(version=2, serial=1, size=0):
    header = b"FALT" + version.to_bytes(2, "little") + bytes(2) + serial.to_bytes(4, "little")
    return "".join(f"\\{byte:o}" for byte in header + size.to_bytes(4, "little"))


@pytest.mark.parametrize("destination, worker, words", [
    ("locked", None, "login to locked was refused"),
    ("box", "", "has no faultline-worker"),
    ("box", reply(version=99), "another version"),
    ("box", "Welcome to the cluster!", "start-up files"),
    ("box", reply(size=0xffffffff), "something other than a worker"),
    ("box", reply() + reply(serial=2), "an invalid reply"),
])
def test_plain_messages(sshd, destination, worker, words, tmp_path):
    if worker:
        (tmp_path / "a worker").write_text(f"#!/bin/sh\nprintf '{worker}'\ncat >/dev/null\n")
        (tmp_path / "a worker").chmod(0o755)
    env = {**sshd.env, "FAULTLINE_REMOTE_WORKER": str(tmp_path / "a worker")}
    result = run("heat", "--remote", destination, env=env)
    assert result["exit"] == 3 and words in result["message"]


@pytest.mark.parametrize("destination", ["-oProxyCommand=touch x", "a;touch x", "$(touch x)", "",
                                         "user@-oX", "a b", "a\nb"])
def test_a_destination_is_never_an_option_or_a_command(destination, tmp_path):
    result = cli_json("devices", f"--remote={destination}", cwd=tmp_path, env={"PATH": "/none"})
    assert result["exit"] == 2 and "not a destination" in result["message"]


def test_it_joins_a_control_master_but_never_becomes_one(sshd, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ssh")
    socket = folder / "control"
    env = sshd.configure(folder, f"ControlMaster auto\nControlPath {socket}\nControlPersist 60\n")

    def ssh(*arguments):
        return subprocess.run(["ssh", *arguments], env=environment(env), stdin=subprocess.DEVNULL,
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=60,
                              check=False).returncode

    try:
        assert cli_json("devices", "--remote", "box", env=env)["device"]["remote"]
        assert not socket.exists()

        assert ssh("box", "true") == 0 and socket.exists()
        logins = sshd.count_logins()
        assert cli_json("devices", "--remote", "box", env=env)["device"]["remote"]
        assert sshd.count_logins() == logins and ssh("-O", "check", "box") == 0
    finally:
        ssh("-O", "exit", "box")
