import atspi_driver as ui
from product import HOST_PROGRAM

MEMORY = ("--device", "pocl", "--scenario", "memory")


def test_capture_and_open(launch):
    window = launch(*MEMORY)
    window.text("Identical")
    window.activate("capture")
    ui.focus(ui.find(window.application, "frame", "Capture from a Program"))
    window.named("Command", "text").queryEditableText().setTextContents(
        f"'{HOST_PROGRAM}' mistakes")
    window.answer("Start")
    window.text("Saved 2 launches", "exit status was 7")
    window.text("never written")
    ui.click(window.named("fill-1.case", "label"))
    window.text("The outputs are those that were recorded")


def test_connect(launch, sshd):
    window = launch(*MEMORY, env=sshd.env)
    window.text("Identical")
    for destination, words in ("locked", "was refused"), ("box", "frames/s"):
        window.activate("connect")
        window.named("Destination", "text").queryEditableText().setTextContents(destination)
        window.answer("Connect")
        window.text(words)
    ui.wait(lambda: len(sshd.descendants("faultline-work")) == 1, "one worker there")
