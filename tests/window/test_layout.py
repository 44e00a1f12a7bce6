"""The window holds still, says what is true, and takes the keys that people expect."""
import atspi_driver as ui
import pytest
from product import make_locale, sabotage, wait_until

MEMORY = ("--device", "pocl", "--scenario", "memory")


def place(node):
    box = ui.box(node)
    return box.x, box.y, box.width, box.height


def test_no_content_moves_the_picture(launch, tmp_path):
    """In Russian, whose words are the longest."""
    trigger = tmp_path / "faulty"
    env = {**make_locale("ru_RU"), **sabotage("flip", when_exists=trigger)}
    window = launch(*MEMORY, env=env)
    ui.xdo("windowsize", ui.window_of(window.frame), 1034, 610)
    wait_until(lambda: ui.box(window.frame).width == 1024, "the window to shrink")
    picture = window.named("Изображение", "image")
    wait_until(lambda: ui.box(picture).x + ui.box(picture).width < 1024, "the new layout")
    before = place(window.frame), place(picture)

    trigger.touch()
    window.text("не более")
    window.activate("play")
    window.text("Пауза")
    window.activate("next-wrong-cell")
    window.text("memory (0, 0)")
    window.point_at(0.5, 0.5, "Изображение")
    window.text("memory (12")
    assert (place(window.frame), place(picture)) == before


def test_a_crash_does_not_move_the_picture(launch, tmp_path):
    window = launch(*MEMORY, env=sabotage("abort", when_exists=tmp_path / "now"))
    window.text("frames/s")
    picture = window.named("Picture", "image")
    before = place(picture)
    (tmp_path / "now").touch()
    window.text("clEnqueueNDRangeKernel")
    assert place(picture) == before


def test_the_sidebar_tells_of_a_planted_fault_and_scrolls_past_its_controls(launch):
    window = launch(*MEMORY)
    window.text("Identical to the CPU")
    assert not any("pthread" in label for label in window.labels())
    window.text("(PoCL)")
    row = window.named("Memory stress", "list item")

    def badges():
        return [node.name for node in ui.walk(row) if node.getRoleName() == "image"]

    assert "Identical" in badges()
    window.choose("Plant a fault", "Stripe")
    ui.wait(lambda: "Planted fault: stripe" in badges(), "the planted fault's badge")

    ui.xdo("windowsize", ui.window_of(window.frame), 1034, 610)
    wait_until(lambda: ui.box(window.frame).height == 600, "the window to shrink")
    plant = ui.box(window.named("Plant a fault", "combo box"))
    assert plant.y + plant.height < 600
    controls = [window.named("Work-items", "spin button"),
                window.named("Overlay strength", "slider")]
    values = [control.queryValue().currentValue for control in controls]
    window.point_at(0.3, 0.5, "Plant a fault", "combo box")
    ui.xdo("click", "--repeat", 2, "--delay", 0, 5)
    wait_until(lambda: ui.box(controls[0]).y < 560, "the sidebar to scroll a little")
    window.point_at(0.5, 0.5, "Work-items", "spin button")
    ui.xdo("click", "--repeat", 30, "--delay", 0, 5)
    ui.wait(lambda: ui.box(controls[1]).y < 580, "the sidebar to scroll down")
    bottom = ui.box(controls[1]).y
    window.point_at(0.5, 0.5, "Overlay strength")
    ui.xdo("click", 4)
    ui.wait(lambda: ui.box(controls[1]).y > bottom, "the sidebar to scroll up")
    assert [control.queryValue().currentValue for control in controls] == values


def test_space_pauses_but_still_types(launch):
    window = launch(*MEMORY)
    window.text("frames/s")
    window.keys("space")
    window.text("Paused")
    ui.click(window.named("Diff", "toggle button", "push button"))
    window.keys("space")
    window.text("frames/s")

    entry = window.named("Size", "text")
    ui.click(entry)
    window.keys("ctrl+a", "8", "space", "x")
    ui.wait(lambda: entry.queryText().getText(0, 9) == "8 x", "the space to be typed")
    window.text("frames/s")


@pytest.mark.parametrize("action", ["about", "connect", "export", "help"])
def test_quitting_from_a_dialog(launch, action):
    window = launch(*MEMORY)
    window.text("frames/s")
    main = ui.window_of(window.frame)
    known = set(ui.xdo("search", "--onlyvisible", "--class", "faultline").split())
    window.activate(action)

    def find_dialog():
        shown = set(ui.xdo("search", "--onlyvisible", "--class", "faultline").split())
        return next(iter(shown - known - {main}), None)

    ui.xdo("windowfocus", "--sync", ui.wait(find_dialog, "the dialog"))
    ui.xdo("key", "ctrl+q")
    assert window.process.wait(60) == 0, window.errors.read_text()
