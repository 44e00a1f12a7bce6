"""What the window's tests do in the Kernel place: paste, drop, edit, fill in the form and save."""
import subprocess
import sys
from pathlib import Path

import atspi_driver as ui
from gi.repository import GLib


def paste(window, text):
    # xclip stays to serve the selection, until the next one replaces it or the display ends.
    subprocess.run(["xclip", "-selection", "clipboard"], input=text.encode(), check=True,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    window.keys("ctrl+v")


def open_file(window, path):
    window.activate("open-path", GLib.Variant.new_bytestring(bytes(path)))
    window.text(path.name)


def text_of(node):
    text = node.queryText()
    return text.getText(0, text.characterCount)


def source(window):
    return text_of(window.named("Kernel source", "text"))


def edit(window, line, text):
    """Types at the end of a line, and runs the result."""
    editor = window.named("Kernel source", "text")
    ui.click(editor)
    window.keys("ctrl+Home")
    ui.wait(lambda: editor.queryText().caretOffset == 0, "the cursor")
    editor.queryText().setCaretOffset(len("\n".join(source(window).split("\n")[:line])))
    ui.xdo("type", text)
    window.keys("ctrl+Return")
    ui.wait(lambda: text in source(window), "the typing to arrive")


def replace(window, old, new):
    """Edits the source, and does not run it."""
    start = source(window).index(old)
    editor = window.named("Kernel source", "text").queryEditableText()
    editor.deleteText(start, start + len(old))
    editor.insertText(start, new, len(new.encode()))
    window.text("Edited")


def type_without_enter(window, name, text):
    def field():
        return window.named(name, "text", "spin button")

    ui.wait(lambda: field().getState().contains(ui.pyatspi.STATE_SENSITIVE), name)
    ui.click(field())
    window.keys("ctrl+a")
    ui.xdo("type", text)
    ui.wait(lambda: text_of(field()) == text, "the typing to arrive")


def confirm_all(window):
    """A size that is still a guess would follow the one that is typed."""
    window.press("Confirm All")
    ui.wait(lambda: "Confirm All" not in window.labels(), "the guesses to be confirmed")


def dismiss(window, button):
    """A pressed button acts a moment later, and until then its dialog swallows every key."""
    window.answer(button)
    window.wait_for_no_dialog()


def wait_until_saved(window):
    ui.wait(lambda: "Edited" not in window.labels(), "the edits to be saved")


def drop(path, node):
    """Drags the file out of another program with the pointer, and lets go of it over the widget."""
    program = subprocess.Popen([sys.executable, Path(__file__).with_name("drag_source.py"), path],
                               stdout=subprocess.PIPE, text=True)
    try:
        assert program.stdout.readline() == "shown\n"
        holder = ui.xdo("search", "--sync", "--onlyvisible", "--name", "Drag source").split()[0]
        ui.xdo("windowmove", "--sync", holder, 1500, 900, "mousemove", 1530, 930, "mousedown", 1)
        # GTK begins a drag only once the button has been down for a moment.
        ui.xdo("sleep", 0.5, "mousemove", 1515, 915, "sleep", 0.5, "mousemove", 1505, 905)
        assert program.stdout.readline() == "dragging\n"
        box = ui.box(node)
        for step in range(3):
            ui.xdo("mousemove", box.x + box.width // 2 + step, box.y + box.height // 2, "sleep", 1)
        ui.xdo("mouseup", 1)
        assert program.wait(60) == 0
    finally:
        ui.xdo("mouseup", 1)
        program.kill()
