"""Being a good citizen of the desktop."""
import shutil
import subprocess
import time

import atspi_driver as ui
import pytest
from product import (BUILD, CASES, WORKER, assert_clean_exit, environment, make_locale, sabotage,
                     wait_until)

CONTROLS = {"push button", "toggle button", "check box", "combo box", "spin button",
            "slider", "text"}


def run_in_process_test(program, home):
    process = subprocess.run(
        [program], capture_output=True, text=True, check=False,
        env=environment({"FAULTLINE_WORKER": str(WORKER), "GSETTINGS_BACKEND": "memory",
                         "FAULTLINE_CLC": str(BUILD / "src" / "faultline-clc"),
                         "GSK_RENDERER": "cairo", "GDK_DEBUG": "gl-disable", "GTK_A11Y": "none",
                         "ADW_DISABLE_PORTAL": "1", "GIO_USE_VFS": "local", "HOME": str(home)}))
    assert_clean_exit(process.returncode, process.stdout + process.stderr)
    assert "\nok 1 /" in process.stdout and "# SKIP" not in process.stdout, process.stdout


def test_the_model_works_without_a_window(tmp_path):
    run_in_process_test(BUILD / "tests" / "model", tmp_path)


def test_random_changes_while_workers_are_killed(tmp_path, desktop_calls):
    """On a slow machine a run lasts long enough for a notification, which needs a server."""
    run_in_process_test(BUILD / "tests" / "stress-window", tmp_path)


def test_a_long_run_of_any_scenario_is_kept(tmp_path):
    run_in_process_test(BUILD / "tests" / "long-run", tmp_path)


def test_dialogs_closed_mid_task_are_finalised_on_the_main_thread(tmp_path):
    # The capture library is looked for beside the program.
    shutil.copy(BUILD / "src" / "libfaultline-capture.so", tmp_path)
    run_in_process_test(shutil.copy(BUILD / "tests" / "close-dialogs", tmp_path), tmp_path)


def test_it_remembers(launch):
    stored = {"GSETTINGS_BACKEND": "keyfile"}
    window = launch("--device", "rusticl", CASES / "fma-cancel" / "case.sim", env=stored)
    window.text("Compared with")
    window.press("Back to the Scenarios")
    window.select_scenario("Branches")
    window.press("Split")
    window.text("Identical")
    window.select_scenario("Card memory")
    window.text("Test the Device’s Memory")
    window.close()

    window = launch(env=stored)
    window.text("Test the Device’s Memory")
    window.text("llvmpipe")
    state = window.named("Split", "toggle button", "push button").getState()
    assert state.contains(ui.pyatspi.STATE_PRESSED)
    window.press("Main Menu")
    ui.press(ui.ancestor(window.named("fma-cancel/case.sim", "label"), "menu item"))
    window.text("Compared with")


def test_every_control_has_a_name_and_all_fits_a_small_screen(launch):
    window = launch("--device", "pocl", CASES / "padded-launch" / "case.sim")
    window.text("Wrong in")
    controls = [node for node in ui.walk(window.frame)
                if node.getRoleName() in CONTROLS and ui.box(node).width > 0]
    assert {"Kernel source", "Main Menu"} <= {node.name for node in controls}
    for node in controls:
        # Menu buttons and spin buttons are named for the parts that they are made of.
        names = [node.name, node.parent.name, node.parent.parent.name]
        assert any(name and not name.startswith(("Gtk", "Adw")) for name in names), names
    ui.xdo("windowsize", ui.window_of(window.frame), 100, 100)
    wait_until(lambda: ui.box(window.frame).width < 1200, "the window to shrink")
    assert ui.box(window.frame).width <= 1024 and ui.box(window.frame).height <= 600


def test_shortcuts_and_about(launch):
    window = launch("--device", "pocl", "--scenario", "memory")
    window.text("Identical")
    window.activate("about")
    window.text("Troubleshooting")
    window.activate("show-help-overlay")
    window.text("Next wrong cell")


@pytest.mark.parametrize("locale, words", [("de_DE", "Identisch"), ("ru_RU", "Совпадает")])
def test_languages(launch, locale, words):
    launch("--device", "pocl", "--scenario", "heat", env=make_locale(locale)).text(words)


def test_a_long_test_keeps_the_machine_awake_and_tells_of_a_fault(desktop_calls, launch, tmp_path):
    window = launch("--device", "pocl", "--scenario", "memory", "--full-speed",
                    env=sabotage("flip", when_exists=tmp_path / "now"))
    suspend = 4
    wait_until(lambda: any(call[0] == "Inhibit" and call[4] == suspend for call in desktop_calls),
               "suspend to be inhibited")
    window.keys("F9")
    ui.wait(lambda: window.frame_number() > 0, "frames")
    time.sleep(6)  # A fault in the first seconds is taken as seen.
    (tmp_path / "now").touch()
    window.text("wrong in this frame")
    window.press("Pause")
    wait_until(lambda: desktop_calls[-1][0] == "Uninhibit", "suspend to be allowed again")
    [notification] = [call for call in desktop_calls if call[0] == "Notify"]
    assert "cell wrong in" in notification[4]
