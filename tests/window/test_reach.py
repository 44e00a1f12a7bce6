import atspi_driver as ui

MEMORY = ("--device", "pocl", "--scenario", "memory")


def test_connect(launch, sshd):
    window = launch(*MEMORY, env=sshd.env)
    window.text("Identical")
    for destination, words in ("locked", "was refused"), ("box", "frames/s"):
        window.activate("connect")
        window.named("Destination", "text").queryEditableText().setTextContents(destination)
        window.answer("Connect")
        window.text(words)
    ui.wait(lambda: len(sshd.descendants("faultline-work")) == 1, "one worker there")
