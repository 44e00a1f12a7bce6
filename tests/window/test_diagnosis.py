import json
import zipfile

import atspi_driver as ui
from product import CASES, ROOT, clipboard, fault_coloured, wait_until, workers_of

RELEASED = ROOT / "tests" / "released"


def test_diagnose_and_report(launch, tmp_path):
    window = launch("--device", "pocl", CASES / "tile-no-barrier" / "case.sim")
    window.text("Wrong in")
    window.press("Diagnose")
    window.named("Report a Bug…", "push button")
    assert window.application.childCount == 1
    window.text("Race: At line 7, work-item (0, 0)")
    window.text("Put barrier(CLK_LOCAL_MEM_FENCE)")
    window.press("Report a Bug…")
    dialog = window.dialog("packed")
    window.dialog("repro.c")
    window.dialog("has a race", "line 7")
    picture = ui.find(dialog, "image", "The Report’s Picture")
    wait_until(lambda: fault_coloured(window.pixels_of(picture)).any(), "its wrong cells")
    window.answer("Markdown")
    wait_until(lambda: b"Verdict: **kernel**" in clipboard("UTF8_STRING"), "the Markdown")
    window.answer("Save…")
    window.save_as(tmp_path / "race")
    window.text("Saved", "race.zip")
    assert "overlay.bmp" in zipfile.ZipFile(tmp_path / "race.zip").namelist()


def test_a_diagnosis_can_be_cancelled(launch):
    window = launch("--device", "pocl", "--scenario", "heat")
    window.text("Identical")
    window.press("Diagnose")
    window.text("Check the kernel in Oclgrind")
    window.press("Cancel")
    window.text("was cancelled")
    wait_until(lambda: len(workers_of(window.process.pid)) == 1, "the experiments to end")
    window.select_scenario("Memory stress")
    ui.wait(lambda: not any("was cancelled" in label for label in window.labels()), "it to go")


def test_a_verdict_leads_the_status_and_its_experiments_open(launch):
    window = launch("--device", "pocl", "--scenario", "matmul", "--size", "32x32",
                    "--set", "variant=no-barrier")
    window.text("cells checked")
    window.press("Diagnose")
    window.named("Report a Bug…", "push button")
    assert window.labels().count("Your kernel has a race") == 2
    experiment = window.named("Check the kernel in Oclgrind", "toggle button", "push button")
    height = ui.box(experiment.parent).height
    ui.press(experiment)
    ui.wait(lambda: ui.box(experiment.parent).height > height, "the row to open")

    window.activate("reset")
    window.text("Paused at frame 1 ")
    assert window.labels().count("Your kernel has a race") == 2


def test_a_report_shows_what_its_sender_saw_with_no_device(launch, tmp_path):
    """The sender's texts have markup, and some members are of the wrong type."""
    with zipfile.ZipFile(RELEASED / "report-1-gpu.zip") as released, \
            zipfile.ZipFile(tmp_path / "theirs.zip", "w") as archive:
        report = json.loads(released.read("report.json"))
        report["device"]["driver"] += " <b>&"
        report["experiments"] += [7, {"name": "<i>Mine", "detail": 7, "outcome": []}]
        report["next_steps"] += [None, "<a href='x'>Click</a>"]
        report["not_checked"] = {}
        for name in released.namelist():
            archive.writestr(name, json.dumps(report) if name == "report.json"
                             else released.read(name))
    window = launch(tmp_path / "theirs.zip", env={"OCL_ICD_VENDORS": "/none"})
    window.text("Recorded on NVIDIA H200", "nothing has been run")
    window.text("height", "uint")
    assert {"The Sender’s Verdict", "The kernel", "NVIDIA CUDA 580.178.04 <b>&", "1 of 1 run",
            "Check the kernel in Oclgrind", "<i>Mine", "<a href='x'>Click</a>",
            report["findings"][0]["description"]} <= set(window.labels())
    ui.wait(lambda: window.labels().count(report["findings"][0]["description"]) == 2,
            "the finding at its line too")
    wait_until(lambda: fault_coloured(window.canvas()).any(), "the recorded picture")
    window.text("at most")
    assert "none so far" not in window.labels()


def test_a_report_runs_only_when_asked(launch):
    window = launch("--device", "rusticl", RELEASED / "report-1-pocl.zip")
    window.text("Recorded on")
    window.text("Experiments")
    ui.wait(lambda: window.named("Run Here", "push button").getState().contains(
        ui.pyatspi.STATE_SENSITIVE), "the devices")
    assert workers_of(window.process.pid) == []
    window.press("Run Here")
    window.text("Identical to the reference")
    assert "The Sender’s Verdict" in window.labels() and "Experiments" not in window.labels()


def test_the_inspector_names_the_writer_of_a_users_cell(launch):
    window = launch("--device", "pocl", CASES / "tile-no-barrier" / "fixed.sim")
    window.text("Identical")
    window.point_at(0.5, 0.5)
    ui.xdo("click", 1)
    window.text(", at line 9")
