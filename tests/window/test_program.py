"""The Program place: recording a program, and opening someone else's trace."""
import atspi_driver as ui
import pytest
from product import (BUILD, HOST_PROGRAM, cli, cli_json, is_alive, pixels, sabotage, wait_until,
                     workers_of)

SCENARIO = ("--device", "pocl", "--scenario", "memory", "--size", "8x8")


def fill(window, name, text):
    window.named(name, "text").queryEditableText().setTextContents(str(text))


def read(window, name):
    text = window.named(name, "text").queryText()
    return text.getText(0, text.characterCount)


def show_tab(window, name):
    ui.press(window.named(name, "page tab"))


def test_one_button_finds_the_first_bad_launch(launch, tmp_path):
    window = launch(*SCENARIO, env={"OPENCL_LAYERS": str(BUILD / "tests" / "libdamage-layer.so")})
    window.press("Your program")
    fill(window, "Program", "env")
    fill(window, "Arguments",
         f"DAMAGE_KERNEL=add DAMAGE_ARGUMENT=2 DAMAGE_LAUNCH=2 '{HOST_PROGRAM}' buffers")
    window.activate("record-program")
    window.text("3 launches · 1 is bad · 2 match · exit status 7")
    # Its diagnosis would test the device for many seconds.
    window.activate("stop")
    window.text("stopped before there was a verdict")
    window.text("Launch 2 goes wrong")
    window.text("Launch 2: add")
    window.activate("next-wrong-cell")
    window.text("a[128]")
    assert "kernel void add" in read(window, "Source of the launch")

    window.activate("export")
    window.save_as(tmp_path / "stripes.bmp")
    window.text("Saved “stripes.bmp”")
    stripes = (pixels(tmp_path / "stripes.bmp")[:500, :, 0] > 200).mean()
    assert stripes == pytest.approx(0.008, abs=0.001)

    show_tab(window, "Arguments")
    window.press("Last written by launch 1, “add”")
    window.text("Launch 1: add")
    window.activate("diagnose")
    window.text("Launch 1, “add”: No fault found")

    window.keys("ctrl+q")
    window.dialog("Save the Trace?")
    window.answer("As…")
    window.save_as(tmp_path / "kept.trace")
    assert window.process.wait(60) == 0, window.errors.read_text()
    assert cli_json("run", tmp_path / "kept.trace", "--launch", 2)["status"] == "mismatch"


def test_a_fault_in_ffmpeg_is_found_reported_and_seen_by_the_receiver(launch, tmp_path):
    """The tutorial, at a smaller size: ffmpeg 5.1 launches its pad kernel beyond its image."""
    sender = launch(*SCENARIO)
    sender.press("Your program")
    fill(sender, "Program", "ffmpeg -init_hw_device opencl=ocl:,platform_name=Portable -f lavfi")
    fill(sender, "Arguments", "-i testsrc2=s=16x16 -frames 1 -vf "
         "format=rgba,hwupload,pad_opencl=24:16,hwdownload,format=rgba -f null -")
    sender.activate("record-program")
    sender.text("Launch 1 has a fault")
    sender.text("Has a fault")
    sender.text("ffmpeg · 1 launch · 1 is bad")
    sender.press("Report a Bug…")
    sender.dialog("line 35", "24×16")
    sender.answer("Save…")
    sender.save_as(tmp_path / "pad.zip")
    sender.dialog("Saved “pad.zip”")
    sender.close()

    receiver = launch("--device", "rusticl", tmp_path / "pad.zip")
    receiver.text("The sender found a fault")
    receiver.text("Portable Computing Language")
    receiver.text("pad, launch 1")
    receiver.text("line 35", "24×16")
    receiver.text("color", "float4")
    assert workers_of(receiver.process.pid) == []
    receiver.press("Run Here")
    receiver.named("Go to Line 36", "push button")


def test_nothing_in_an_opened_trace_runs_until_it_is_checked(launch, tmp_path):
    trace, log = tmp_path / "theirs.trace", tmp_path / "log"
    cli("capture", "--output", trace, "--", BUILD / "tests" / "host-mistakes", "unwritten-input",
        "short-read")
    with trace.open("ab") as file:
        file.write(b"half a record")
    log.touch()
    window = launch(trace, env=sabotage("none", log=log))
    window.text("Nothing in this trace has been run", "cut short")
    window.text("Not compared")
    window.show_tab("Display")
    window.choose("Buffer", "Input: in")
    window.point_at(0.5, 0.5)
    window.text("in[")

    ui.click(window.named("Search the Launches", "text", "entry"))
    ui.xdo("type", "twi")
    ui.xdo("key", "Return")
    window.text("Launch 2: twice")
    assert "gather" not in window.labels()
    window.keys("Escape")
    window.text("gather")
    window.activate("open-launch")
    window.text("This Launch Has Not Been Run")
    assert "kernel void twice" in read(window, "Kernel source")
    assert not any("Identical" in label for label in window.labels())
    assert "build" not in log.read_text()

    window.press("Your program")
    window.activate("check-trace")
    window.text("The host program makes a mistake")
    window.text("Launch 1: gather")
    assert "build" in log.read_text()
    window.activate("leave-program")
    window.press("Run Here")
    window.text("those that were recorded")


@pytest.mark.slow
def test_a_report_keeps_the_verdict_on_the_host(launch, tmp_path):
    """Alone, the launch is clean."""
    trace = tmp_path / "mine.trace"
    cli("capture", "--output", trace, "--", BUILD / "tests" / "host-mistakes", "unwritten-input")
    window = launch(trace)
    window.activate("check-trace")
    window.press("Report a Bug…")
    window.dialog("The host program makes a mistake", "never written")
    window.answer("Save…")
    window.save_as(tmp_path / "host.zip")
    window.dialog("Saved “host.zip”")
    window.close()

    window = launch(tmp_path / "host.zip")
    window.text("The sender found a fault")
    window.text("The host program makes a mistake", "never written")


def test_the_program_is_stopped_with_all_that_it_has_started(launch, tmp_path):
    """It prints a colour, Latin-1 and markup, and its child ignores the first signal."""
    (tmp_path / "script").write_text(r"""
        trap '' TERM
        sleep 600 & echo $! >child
        printf '\033[1m<b>caf\351</b>\r\n'
        wait""")
    window = launch(*SCENARIO)
    window.activate("capture")
    fill(window, "Program", "sh")
    fill(window, "Arguments", "script")
    fill(window, "Working folder", tmp_path)
    window.activate("record-program")
    ui.wait(lambda: read(window, "Output of the program") == "<b>caf\ufffd</b>\n", "its output")
    child = int((tmp_path / "child").read_text())

    window.keys("ctrl+q")
    window.dialog("“sh” is still running")
    window.answer("Cancel")
    assert is_alive(child)
    window.activate("stop")
    window.text("The program ended with the status 137.")
    window.text("The program did not use OpenCL")
    wait_until(lambda: not is_alive(child), "its child to end")
