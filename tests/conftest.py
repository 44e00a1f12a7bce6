import inspect
import os
import shutil
from pathlib import Path

import pytest
from product import ROOT
from sshd import Server

# A cross-section of every part runs under the sanitizers instead; all the tests twice over would
# not fit in CI's time. The other C tests run in both builds, since gcc and clang may compute
# differently; those here compute little of their own.
SANITIZED = (
    "[/executor-", "[/worker-cache/", "[/clc/", "[/cut/", "[/guesses/", "[/hints/",
    "[/run/pool-stops-growing/", "[/run/history",
    "test_command_line.py", "test_remote.py", "test_guesses_follow", "test_typedefs_structs",
    "test_a_twin_or_a_second", "test_stray_accesses", "test_only_undefined_arithmetic",
    "test_a_fault_takes_the_blame", "test_known_causes[libm", "test_known_causes[early",
    "test_a_driver_bug_reaches", "test_strangers",
    "test_version_1", "test_random_changes", "test_dialogs_closed",
    "test_paste_fail", "test_diagnose_and_report", "test_steps_of_every_kind",
)

# These do not fit in CI's time. Most repeat what others cover, on more inputs.
SLOW = (
    "test_loops_that_stop_early", "test_repaired_twins", "test_odd_sizes[rusticl",
    "test_a_hang_of_one_driver", "test_random_flips_are_the_hardware[heat]",
    "test_exact_at_default_size[pocl-1000-", "test_exact_at_default_size[rusticl-100--explosion]",
    "test_every_addressing_mode_passes[UNORM_INT8-nearest-rusticl]",
    "test_a_planted_stripe_shows_through_the_allowance[UNORM_INT8-linear-rusticl]",
    "test_innocent_kernels[ifdef", "test_commands[scenarios]", "test_commands[bug-reports]",
    "test_another_order_of_a_sum", "test_a_coarse_filter_is_never_a_fault",
    "test_the_second_kernel_of_one_name_in_opencv", "test_a_square_of_the_checkup_opens",
    "test_the_reproducer_compares_as_faultline_does[allowances]", "test_the_reproducer_runs_images",
    "test_a_full_disk_that_stops_the_cpu_reference", "test_a_checkup_runs_every_scenario",
    "test_deliberate_mistakes[uninitialised", "test_either_zero_may_be_the_greater",
    "test_known_causes[denormal-flush", "test_the_source_stays_whole_if", "test_a_narrow_size_t",
    "test_it_outlasts_a_diagnosis", "test_the_arithmetic_of_another_card_is_rounding[dot]",
    "test_a_run_allows_for_the_freedom_of_its_reference[has-another-sine]",
    "test_real_driver_bugs[long-loop", "test_another_reference_measures_the_allowance",
    "test_a_launch_that_never_ends_leaves_its_case[work_dim", "test_a_finding_keeps_its_line_in",
    "test_every_addressing_mode_passes[FLOAT-nearest-rusticl]", "test_a_flood_of_side_effects",
    "test_every_addressing_mode_passes[UNORM_INT8-linear-rusticl]", "test_python[no layers]",
    "test_the_reference_device_holds_for", "test_an_images_channel_and_a_structs_field",
    "test_commands[images-and-structs]", "test_commands[heatmap]",
    "test_every_addressing_mode_passes[UNORM_INT8-nearest-pocl]",
    "test_logic_needs_a_reference[swapped-grid]", "test_piglit_tests_of_images_pass[sampler]",
    *(f"test_values_that_are_never_given[{name}]" for name in ("switch", "goto")),
    *(f"test_what_was_never_set_is_found_in_a_kernel_with_images[{name}]"
      for name in ("sum", "alpha")),
    *(f"test_known_causes[{name}" for name in (
        "mul24-range", "local-accumulate", "fence-flags", "shared-sum", "beta-zero")),
    *(f"test_other_kinds_of_kernel[{name}" for name in (
        "private array", "read before", "signed overflow", "large and right", "local argument",
        "commutative", "in the last work-item")),
    *(f"test_oclgrind_finds_nothing[{name}" for name in ("matmul", "heat-settings6", "modulo")),
    *(f"test_legal_freedoms_accuse_nobody[{index}]" for index in (1, 2, 3, 4, 5)),
    *(f"test_a_large_launch_is_checked_whole[{name}]" for name in (
        "blur-edge", "blur-ok", "nbody-ok")),
    *(f"test_each_picture_shows_its_pattern[{name}]" for name in (
        "bit", "edge", "everywhere", "isolated", "noise", "non-finite", "unwritten")),
    *(f"{test}[{name}]"
      for name in ("branches", "explosion", "matmul", "memory", "precision", "vram")
      for test in ("test_every_scenario_reopens_without_a_device", "test_healthy_scenarios")),
    *(f"test_no_repaired_twin_is_accused[{name}]" for name in (
        "beta-zero", "denormal-flush", "fence-flags", "fma-cancel", "local-accumulate", "long-loop",
        "mul24-range", "overflow-loop", "padded-launch", "row-pitch", "shared-sum",
        "swapped-grid", "cross-group-barrier", "early-return", "guarded-barrier-loop")),
)

# Every kind of thread that the programs start, for `build-aux/test --threads`.
THREADS = (
    "[/core/parallel", "[/resources/", "[/worker-cache/threads", "[/worker-cache/cancelling",
    "[/run/pool-waits", "[/run/planted-faults/heat", "[/run/painting-accepts-any-bits/explosion",
    "test_the_model_works", "test_random_changes", "test_a_long_run_of_any", "test_dialogs_closed",
    "test_overlapped_transfers", "test_broken_drivers.py::test_ctrl_c", "test_every_view_shows",
    "test_vram.py::test_planted_faults[pretend_gpu-noise", "test_a_flip_in_the_last_piece",
    "test_a_fault_of_one_unit", "test_it_stops_when_the_card_gets_too_hot_or_its_sensor_fails[95",
    "test_a_checkup_tells_wrong", "test_the_limit_ends_any_test", "test_a_disk_that_fills_up",
    "test_the_peak_and_new_ecc", "test_a_worker_for_sensors", "test_a_sensor_that_hangs",
    "test_known_causes[tile", "test_known_causes[fma", "test_a_planted_fault_is_said",
    "test_it_can_be_cancelled", "test_a_halo_that_is_not_filled", "test_the_benchmark_gives",
    "test_threads_and_queues", "test_an_unusual_program", "test_the_same_work_done_rightly",
    "test_a_wrong_result_that_does_not_recur", "test_a_fault_shows_unasked",
    "test_one_button_finds", "test_it_asks_before_closing", "test_a_story_leads",
)

# These take longest. They begin first, so that the run does not end with one of them on its own.
LONGEST = ("test_the_readers_survive_fuzzing", "test_legal_freedoms.py", "test_hangs")

# Finding Rusticl's device takes most of the time of a short command. Tests in these files that do
# not name it get by with PoCL and Oclgrind.
WITHOUT_RUSTICL = {
    "test_archive_limits.py",
    "test_broken_drivers.py",
    "test_burn.py",
    "test_case_format_3.py",
    "test_checkup.py",
    "test_checkup_and_bench.py",
    "test_checkup_records.py",
    "test_data_files.py",
    "test_encodings.py",
    "test_lessons.py",
    "test_limits.py",
    "test_own_kernel.py",
    "test_pictures.py",
    "test_printed.py",
    "test_program.py",
    "test_real_programs.py",
    "test_report_privacy.py",
    "test_scenarios.py",
    "test_sensors.py",
    "test_small_cards.py",
    "test_stored_types.py",
    "test_traces.py",
    "test_vram.py",
}

# These meet the drivers as they are installed. The others are spared Mesa's second driver, which
# has no device for a processor, and the first of the two attempts at Rusticl.
WITH_ALL_DRIVERS = {
    "test_capture.py",
    "test_command_line.py",
    "test_installation.py",
    "test_remote.py",
    "test_report.py",
    "test_window.py",
}

VENDORS = Path("/etc/OpenCL/vendors")


def pytest_configure(config):
    # Drivers keep their compiled kernels with the build, not in the user's home.
    os.environ["XDG_CACHE_HOME"] = str(ROOT / "build" / "cache")
    # The machine's own cards would add notices and sensors.
    os.environ["FAULTLINE_SYSFS"] = "/nonexistent"
    for name in ("OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "RUSTICL_ENABLE", "FAULTLINE_WORKER",
                 "FAULTLINE_CLC"):
        os.environ.pop(name, None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """There is one screen, so the window's tests take turns; they begin first, being many."""
    for item in items:
        if any(part in item.nodeid for part in SANITIZED):
            item.add_marker(pytest.mark.sanitized)
        if any(part in item.nodeid for part in SLOW):
            item.add_marker(pytest.mark.slow)
        if any(part in item.nodeid for part in THREADS):
            item.add_marker(pytest.mark.threads)
        if item.path.name == "test_unit.py" and not item.get_closest_marker("sanitized"):
            item.add_marker(pytest.mark.both)
        if item.path.parent.name == "window":
            item.add_marker(pytest.mark.xdist_group("window"))
    items.sort(key=lambda item: not any(part in item.nodeid for part in LONGEST))
    items.sort(key=lambda item: item.path.parent.name != "window")


def pytest_unconfigure(config):
    if hasattr(config, "workerinput"):
        return
    reporter = config.pluginmanager.get_plugin("terminalreporter")

    def count(*outcomes):
        return sum(len(reporter.stats.get(outcome, [])) for outcome in outcomes)

    if summary := os.environ.get("FAULTLINE_TEST_SUMMARY"):
        with open(summary, "a", encoding="ascii") as file:
            print(count("passed"), count("failed", "error", "skipped"), file=file)


@pytest.fixture(scope="session")
def sshd(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("sshd"))
    yield server
    server.stop()


@pytest.fixture(name="usual_vendors", scope="session")
def fixture_usual_vendors(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vendors")
    for name in ("pocl.icd", "rusticl.icd"):
        shutil.copy(VENDORS / name, folder)
    return folder


@pytest.fixture(autouse=True)
def fewer_drivers(request, monkeypatch, usual_vendors):
    node = request.node
    if node.path.name in WITHOUT_RUSTICL and \
            "rusticl" not in (node.nodeid + inspect.getsource(node.function)).lower():
        monkeypatch.setenv("OCL_ICD_VENDORS", str(VENDORS / "pocl.icd"))
    elif node.path.name not in WITH_ALL_DRIVERS:
        monkeypatch.setenv("OCL_ICD_VENDORS", str(usual_vendors))
        monkeypatch.setenv("RUSTICL_ENABLE", "llvmpipe")


@pytest.fixture(autouse=True)
def own_state_folder(monkeypatch, tmp_path_factory):
    """Check-ups keep their records there."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
