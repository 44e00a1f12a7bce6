"""The memory test covers what it says, finds what is there, and does not trust its checker."""
import json
import signal
import subprocess

import pytest
from cards import pose
from product import CLI, cli_json, environment, oclgrind, pretend_gpu, run, sabotage, wait_until
from workloads import CHOICES

MIB = 1 << 20
WORDS = MIB // 4
# Of one MiB, in the first two frames.
HAMMERED = [sum((word + offset) % 20 != 0 for word in range(WORDS)) for offset in (0, 1)]
SHIMS = pytest.mark.parametrize("shim", [sabotage, pretend_gpu])


def vram(*arguments, amount="32M", pattern="address", **options):
    return run("vram", *arguments, settings=[f"amount={amount}", f"pattern={pattern}"], **options)


@pytest.mark.parametrize("pattern", CHOICES["vram"]["pattern"])
@pytest.mark.parametrize("device, env",
                         [("pocl", None), ("pocl", pretend_gpu()), ("rusticl", None)])
def test_sound_memory_passes(pattern, device, env):
    result = vram(amount="8M", pattern=pattern, device=device, env=env)
    assert result["status"] == "match", result["message"]
    assert result["bytes_tested"] == 8 * MIB <= result["bytes_moved"]
    assert result["memory"]["canaries_caught"] > 0 and result["memory"]["bytes_audited"] > 0


@pytest.mark.parametrize("amount, size", [("64m", 64 * MIB), ("0.125G", 128 * MIB),
                                          ("96 MiB", 96 * MIB)])
def test_amounts(amount, size):
    assert vram(amount=amount)["bytes_tested"] == size


def test_a_share_is_of_the_device():
    result = vram("--frames", 1, amount="1%", device="gpu", env=pose(memory=1600 * MIB))
    assert result["memory"]["bytes_allocated"] == 16 * MIB


@pytest.mark.parametrize("amount", ["0", "101%", "-4G", "lots", "4X", "1e400G"])
def test_bad_amounts(amount):
    result = vram(amount=amount)
    assert result["exit"] == 2 and "amount" in result["message"]


@pytest.mark.parametrize("mode", ["limit", "lazy-limit"])
def test_it_backs_off_and_says_what_it_covered(mode):
    result = vram(amount="256M", env=sabotage(mode, limit=100 * MIB))
    assert result["status"] == "match"
    assert result["memory"]["bytes_wanted"] == 256 * MIB
    assert 90 * MIB < result["bytes_tested"] == result["memory"]["bytes_allocated"] < 100 * MIB


def test_no_memory_is_no_pass():
    assert vram(env=sabotage("refuse-memory"))["exit"] == 3


def test_a_flip_in_the_last_piece_is_found_at_its_address():
    result = vram("--frames", 6, amount="160M",
                  env=sabotage("flip", kernel="write_pattern", after=2, times=1, byte=-4))
    [error] = result["memory"]["errors"]
    assert (result["status"], result["cells_wrong"]) == ("mismatch", 1)
    assert error["address"] == 160 * MIB - 4
    assert error["actual"] == error["second_read"] == error["expected"] ^ 1


@SHIMS
@pytest.mark.parametrize("mode", ["skip-launch", "skip-last-group"])
def test_a_checker_that_does_not_run_is_a_mismatch(shim, mode):
    kernel = "check_and_rewrite" if shim is sabotage else "check_pattern"
    result = vram("--frames", 8, env=shim(mode, kernel=kernel, after=3, times=1))
    assert result["status"] == "mismatch" and result["memory"]["launches_lost"] == 1


def test_a_blind_checker_misses_the_canary_and_the_cpu_sees_more():
    blind = sabotage("none", old_text="if (wrong == 0)", new_text="if (true)")
    assert vram("--frames", 3, env=blind)["memory"]["canaries_missed"] == 1
    result = vram("--frames", 20, "--plant", "stripe", env=blind)
    assert result["status"] == "mismatch" and result["memory"]["words_missed"] > 0


def test_a_lying_checker_is_recomputed():
    lying = sabotage("none", old_text="record[2] = wanted[lane];", new_text="record[2] = 7;")
    result = vram("--frames", 2, "--plant", "bitflip", env=lying)
    assert result["status"] == "mismatch" and result["memory"]["false_reports"] > 0


@pytest.mark.parametrize("plant", ["stripe", "noise", "bitflip", "stuck-bit"])
@SHIMS
def test_planted_faults(plant, shim):
    result = vram("--frames", 4, "--plant", plant, pattern="random", env=shim("none"))
    memory = result["memory"]
    assert (result["status"], result["planted"]) == ("mismatch", plant)
    assert memory["words_wrong"] == result["cells_wrong"] and memory["false_reports"] == 0
    assert "points to" not in memory["reading"]
    if plant in ("bitflip", "stuck-bit"):
        assert memory["words_by_flips"][1] == memory["words_examined"]
        assert sum(count > 0 for count in memory["flips_by_bit"]) == 1


def test_memory_that_is_wrong_everywhere_is_counted_in_full():
    other_pattern = sabotage("none", old_text="= pattern_at (next, first + i * STRIDE));",
                             new_text="= ~pattern_at (next, first + i * STRIDE));")
    result = vram("--frames", 5, amount="64M", env=other_pattern)
    assert result["memory"]["words_wrong"] == 4 * 16 * MIB


@pytest.mark.parametrize("shim, pattern, first_wrong",
                         [(sabotage, "next", 0), (pretend_gpu, "pattern", WORDS - 1)])
def test_the_hammer_checks_and_writes_all_but_every_20th_word(shim, pattern, first_wrong):
    """The pattern is written wrongly. The hammer finds and mends its words, and the next pass finds
    the rest. On a GPU the first pattern is wrong too, with one word put down to the canary."""
    spoilt = shim("none", old_text=f"] = pattern_at ({pattern},",
                  new_text=f"] = 1 + pattern_at ({pattern},")
    result = vram("--frames", 2, amount="1M", pattern="modulo", env=spoilt)
    assert result["memory"]["words_wrong"] == first_wrong + WORDS + HAMMERED[1]
    assert result["memory"]["false_reports"] == 0
    assert result["cells_checked"] == 2 * WORDS + sum(HAMMERED)
    assert result["bytes_moved"] == 2 * 4 * result["cells_checked"]


def test_a_hammer_that_does_not_run_is_a_mismatch():
    result = vram("--frames", 3, amount="1M", pattern="modulo",
                  env=sabotage("skip-last-group", kernel="hammer", after=1, times=1))
    assert result["status"] == "mismatch" and result["memory"]["launches_lost"] == 1


@pytest.mark.slow
def test_the_benchmark_samples_whole_rotations():
    result = cli_json("bench", "vram", "--device", "pocl", "--set", "amount=8M", "--seconds", 0.01)
    [measured] = result["results"]
    assert measured["share_of_copy"] > 0
    assert measured["frames_checked"] > 0 == measured["frames_checked"] % 14


@pytest.mark.parametrize("load", ["pauses", "ramps"])
def test_a_varying_load_passes(load):
    result = run("vram", "--seconds", 1, settings=["amount=16M", f"load={load}"])
    assert result["status"] == "match" and result["bytes_tested"] == 16 * MIB


@pytest.mark.parametrize("pattern", ["inversions", "modulo"])
def test_oclgrind_finds_nothing(pattern, tmp_path):
    result = vram("--frames", 2, "--timeout", 300, amount="1M", pattern=pattern,
                  device="oclgrind", env=oclgrind(tmp_path / "log"))
    assert result["status"] == "match" and (tmp_path / "log").read_text() == ""


def test_ctrl_c_still_prints_the_result(tmp_path):
    with subprocess.Popen([CLI, "run", "vram", "--device", "pocl", "--set", "amount=16M",
                           "--seconds", "3000", "--json", "--sequence", tmp_path],
                          stdout=subprocess.PIPE, env=environment()) as process:
        try:
            wait_until(lambda: len(list(tmp_path.glob("*.bmp"))) >= 3, "three frames")
        finally:
            process.send_signal(signal.SIGINT)
        result = json.load(process.stdout)
    assert (process.returncode, result["status"], result["interrupted"]) == (0, "match", True)
    assert result["cells_checked"] > 0
