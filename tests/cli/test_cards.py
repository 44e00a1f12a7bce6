"""Finding graphics cards, and telling them apart from the processor."""
import os
import subprocess
import zipfile
from pathlib import Path

import pytest
from cards import Machine, pose
from product import (CLI, WORKER, cli, cli_json, environment, read_or_empty, run, wait_until,
                     workers_of)

FIRST, SECOND = "0000:01:00.0", "0000:02:00.0"
RADEON, GEFORCE, UHD = "1002:9996", "10de:2684", "8086:3e92"
SMALL = ("--frames", 1, "--size", "32x32")
APU = "AMD Radeon Graphics (radeonsi, renoir, LLVM 15.0.7, DRM 3.54)"


@pytest.fixture(autouse=True)
def only_pocl(monkeypatch):
    """It poses as Rusticl here, so the real one must stay out."""
    monkeypatch.setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd")
    monkeypatch.delenv("RUSTICL_ENABLE", raising=False)


@pytest.fixture(name="machine")
def fixture_machine(tmp_path):
    return Machine(tmp_path / "sys")


def missing(machine, env=None):
    result = cli_json("devices", env={**machine.env, **(env or {})})
    return {card["name"]: card["advice"] for card in result["missing_cards"]}


def mesa_gpu(driver="radeonsi", **settings):
    """Its device shows only if Mesa's variable names its driver."""
    return pose(platform="rusticl", driver=driver, **settings)


def remote_worker(sshd, folder, env):
    """The environment here, in which the other machine's worker has `env`."""
    words = " ".join(f"'{key}={value}'" for key, value in
                     {"OCL_ICD_VENDORS": os.environ["OCL_ICD_VENDORS"], **env}.items())
    (folder / "worker").write_text(f'#!/bin/sh\nexec env {words} {WORKER} "$@"\n')
    (folder / "worker").chmod(0o755)
    return {**sshd.env, "FAULTLINE_REMOTE_WORKER": str(folder / "worker")}


@pytest.mark.parametrize("extension, address", [
    ("cl_khr_pci_bus_info", "10000:c1:1f.7"),
    ("cl_nv_device_attribute_query", "0002:c1:1f.3"),
    ("cl_amd_device_attribute_query", "0000:c1:1f.3"),
])
def test_each_query_gives_the_pci_address(extension, address):
    details = cli("devices", "--device", "gpu", env=pose(pci=address, pci_query=extension)).stdout
    assert f"PCI address: {address}\n" in details


def test_a_driver_that_tells_no_address_gets_none():
    details = cli("devices", "--device", "gpu", env=pose()).stdout
    assert "Type: GPU" in details and "PCI address" not in details


@pytest.mark.parametrize("driver", ["radeonsi", "r600", "iris", "nouveau", "panfrost", "msm"])
def test_mesas_hidden_gpus_are_found(driver):
    assert cli_json("devices", env=mesa_gpu(driver))["device"]["type"] == "gpu"


def test_mesas_cpu_device_is_asked_for_beside_its_gpus():
    """Without `driver`, the layer shows its device to both requests."""
    devices = cli_json("devices", env=pose(platform="rusticl"))["devices"]
    assert len(devices) == 2


def test_the_users_choice_of_mesas_drivers_stays():
    result = cli_json("devices", env={**mesa_gpu(), "RUSTICL_ENABLE": "iris"})
    assert result["devices"] == [] and "found no device" in result["message"]


def test_mesas_hidden_gpu_runs_on_another_machine(sshd, tmp_path):
    result = run("memory", *SMALL, "--remote", "box", device="gpu",
                 env=remote_worker(sshd, tmp_path, mesa_gpu()))
    assert result["status"] == "match" and result["device"]["remote"]


@pytest.mark.slow
def test_the_reproducer_finds_mesas_hidden_gpu(tmp_path):
    env = mesa_gpu(name="Radeon RX 580", memory=16 << 20)
    run("memory", *SMALL, "--report", tmp_path / "r.zip", device="gpu", env=env)
    zipfile.ZipFile(tmp_path / "r.zip").extractall(tmp_path)
    subprocess.run(["cc", "repro.c", "-o", "repro", "-lOpenCL"], cwd=tmp_path, check=True)

    def reproduce(**more):
        return subprocess.run(["./repro"], cwd=tmp_path, env=environment({**env, **more}),
                              capture_output=True, text=True, timeout=120, check=False)

    found = reproduce()
    assert found.returncode == 0 and "Radeon RX 580" in found.stdout
    assert reproduce(RUSTICL_ENABLE="iris").returncode == 2
    assert "RUSTICL_FEATURES" in (tmp_path / "repro.c").read_text(), "the device had fp64"


@pytest.mark.parametrize("ids, driver, name, advice", [
    (RADEON, "radeon", "AMD Radeon HD 8470D", "mesa-opencl-icd"),
    (RADEON, None, "AMD Radeon HD 8470D", "The kernel has no driver"),
    (GEFORCE, "nouveau", "NVIDIA GeForce RTX 4090", "nvidia-opencl-icd"),
    (GEFORCE, "vfio-pci", "NVIDIA GeForce RTX 4090", "virtual machine"),
    (UHD, "i915", "Intel UHD Graphics 630", "intel-opencl-icd"),
    # The next vendor in the list has a device of this number.
    ("1002:0201", "amdgpu", "AMD graphics card 1002:0201", "ROCm"),
])
def test_a_card_without_a_driver_is_named(machine, ids, driver, name, advice):
    machine.add_pci(FIRST, ids, driver)
    assert list(cards := missing(machine)) == [name] and advice in cards[name]


def test_a_gpu_in_a_system_on_a_chip_is_named(machine):
    machine.add_built_in(128, "panfrost")
    machine.add_built_in(129, "vgem")
    assert list(missing(machine)) == ["Arm Mali"]
    assert not missing(machine, pose(vendor_id="0x13b5"))


def test_what_cannot_compute_is_no_missing_card(machine):
    consoles = ["1a03:2000", "102b:0536", "1002:515e", "1af4:1050", "15ad:0405", "1234:1111"]
    for bus, ids in enumerate(consoles):
        machine.add_pci(f"0000:{bus:02x}:00.0", ids)
    machine.add_pci("0000:10:00.0", "10de:22ba", "snd_hda_intel", kind="0x040300")
    machine.add_pci("0000:11:00.1", "1002:7162", kind="0x038000")
    (machine.add_pci("0000:12:01.0", UHD) / "physfn").symlink_to("../0000:12:00.0")
    (machine.add_pci("0000:13:00.0", RADEON) / "vendor").write_bytes(b"\xff\n")
    assert not missing(machine)


@pytest.mark.parametrize("gpu, names", [
    ({"vendor_id": "0x1002", "pci": FIRST}, ["NVIDIA GeForce RTX 4090"]),
    ({"vendor_id": "0x10de", "pci": SECOND}, ["AMD Radeon HD 8470D"]),
    ({"vendor_id": "0x1002"}, ["NVIDIA GeForce RTX 4090"]),
    ({"vendor_id": "0x1002", "pci": "0007:01:00.0"}, ["NVIDIA GeForce RTX 4090"]),
    ({"vendor_id": "0"}, []),
])
def test_a_card_that_a_device_may_be_is_not_missing(machine, gpu, names):
    machine.add_pci(FIRST, RADEON, "radeon")
    machine.add_pci(SECOND, GEFORCE, "nvidia", kind="0x030200")
    assert list(missing(machine, pose(**gpu))) == names


def test_a_hidden_twin_needs_no_installation(machine):
    machine.add_pci(FIRST, GEFORCE, "nvidia")
    machine.add_pci(SECOND, GEFORCE, "nvidia")
    result = cli_json("devices", env={**machine.env, **pose(vendor_id="0x10de", pci=FIRST)})
    [card] = result["missing_cards"]
    assert card["pci_address"] == SECOND and "CUDA_VISIBLE_DEVICES" in card["advice"]


def test_the_list_and_its_errors_name_the_card(machine):
    machine.add_pci(FIRST, RADEON, "radeon")
    no_driver = {"OCL_ICD_VENDORS": "/none"}
    for said in (cli("devices", env=machine.env).stdout,
                 cli("run", "heat", "--device", "radeon", env=machine.env).stderr,
                 cli("run", "heat", env={**machine.env, **no_driver}).stderr):
        assert "“AMD Radeon HD 8470D”" in said and "mesa-opencl-icd" in said


def test_the_processors_pass_is_not_the_cards(machine):
    machine.add_pci(FIRST, GEFORCE, "nouveau")
    said = cli("run", "memory", *SMALL, env=machine.env).stdout
    assert "only about the processor" in said and "GeForce RTX 4090" in said
    result = run("memory", *SMALL, env=machine.env)
    assert result["status"] == "match" and result["missing_cards"][0]["pci_address"] == FIRST

    built_in = {**machine.env, **mesa_gpu(name=APU, vendor_id="0x1002")}
    assert "only about the built-in" in cli("run", "memory", *SMALL, env=built_in).stdout
    other_card = {**machine.env, **pose(vendor_id="0x1002")}
    said = cli("run", "memory", *SMALL, env=other_card).stdout
    assert "Identical to the CPU" in said and "only about" not in said


def test_another_machines_card_is_named(sshd, machine, tmp_path):
    machine.add_pci(FIRST, RADEON, "radeon")
    said = cli("run", "memory", *SMALL, "--remote", "box",
               env=remote_worker(sshd, tmp_path, machine.env)).stdout
    assert "only about the processor" in said and "“AMD Radeon HD 8470D” in box" in said


@pytest.mark.parametrize("platform, name, is_shared", [
    ("rusticl", APU, True),
    ("rusticl", "AMD Radeon 780M (radeonsi, gfx1103_r1, LLVM 17.0.6, DRM 3.57)", True),
    ("Clover", "AMD ARUBA (DRM 2.50.0 / 6.1.0, LLVM 15.0.6)", True),
    ("Clover", "AMD Radeon RX 580 Series (polaris10, LLVM 15.0.6, DRM 3.49)", False),
    ("rusticl", "AMD Radeon RX 7900 XTX (radeonsi, gfx1100, LLVM 15.0.7)", False),
])
def test_an_apu_is_known_to_share_the_hosts_memory(platform, name, is_shared):
    details = cli("devices", "--device", "gpu", env=pose(platform=platform, name=name)).stdout
    assert f"Shares the host’s memory: {'Yes' if is_shared else 'No'}\n" in details


def test_the_memory_test_leaves_an_apus_host_most_of_its_memory():
    result = run("vram", "--frames", 1, device="gpu", env=mesa_gpu(name=APU, memory=64 << 20))
    assert result["status"] == "match" and result["bytes_tested"] == 16 << 20


def shared_protections(env):
    """How the worker's blocks of the pool are protected during a run."""
    seen = set()
    with subprocess.Popen([CLI, "run", "memory", "--size", "256x256", "--seconds", "300"],
                          env=environment(env), stdout=subprocess.DEVNULL) as process:
        def look():
            maps = "".join(read_or_empty(Path(f"/proc/{pid}/maps"))
                           for pid in workers_of(process.pid))
            blocks = [line.split()[1] for line in maps.splitlines() if "memfd:faultline " in line]
            seen.update(blocks)
            return len(blocks) >= 6

        try:
            wait_until(look, "several frames")
        finally:
            process.terminate()
    return seen


def test_memory_that_a_card_may_have_pinned_is_never_protected():
    assert "r--s" in shared_protections({}), "a processor's driver is still watched"
    assert shared_protections(pose()) == {"rw-s"}
    assert shared_protections(mesa_gpu(name=APU)) == {"rw-s"}
