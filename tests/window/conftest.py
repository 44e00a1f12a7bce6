"""The real window, under Xvfb and a session bus of the tests' own (build-aux/test starts both)."""
import re
import subprocess
import threading

import atspi_driver as ui
import numpy
import pytest
from atspi_survey import survey
from gi.repository import Gio, GLib
from PIL import ImageGrab
from product import WINDOW, environment, is_alive, wait_until, workers_of

SERVICES = """<node>
  <interface name="org.freedesktop.Notifications"><method name="Notify">
    <arg type="s"/><arg type="u"/><arg type="s"/><arg type="s"/><arg type="s"/><arg type="as"/>
    <arg type="a{sv}"/><arg type="i"/><arg type="u" direction="out"/></method></interface>
  <interface name="org.gnome.SessionManager"><method name="Inhibit">
    <arg type="s"/><arg type="u"/><arg type="s"/><arg type="u"/><arg type="u" direction="out"/>
    </method><method name="Uninhibit"><arg type="u"/></method>
    <method name="RegisterClient"><arg type="s"/><arg type="s"/><arg type="o" direction="out"/>
    </method></interface></node>"""


def find_label(root, words):
    """The first label below root that holds all the words, or None."""
    found = survey(root, ["label"], lambda label: all(word in label for word in words))
    return found[0].name if found else None


class Window:
    def __init__(self, home, arguments, env):
        self.errors = home / "errors"
        folders = {f"XDG_{kind}_HOME": str(home / kind) for kind in ("CONFIG", "DATA", "STATE")}
        # With the accessibility bus and file choosers, about 2 KB leak through GLib's allocator,
        # with no stack to tell whose they are. The stress test checks the window for leaks.
        env = {"ASAN_OPTIONS": "exitcode=70:detect_leaks=0", **(env or {})}
        with self.errors.open("w") as errors:
            self.process = subprocess.Popen(
                [WINDOW, *map(str, arguments)], stderr=errors, cwd=home,
                env=environment({**folders, "GSETTINGS_BACKEND": "memory", "GDK_BACKEND": "x11",
                                 "GIO_USE_VFS": "local", "GTK_USE_PORTAL": "0",
                                 "ADW_DISABLE_PORTAL": "1", **env}))

    def attach(self):
        self.application = ui.attach(self.process.pid)
        self.frame = self.application[0]
        ui.wait(lambda: ui.box(self.frame).width > 0, "the window")
        ui.focus(self.frame)

    def labels(self):
        return [seen.name for seen in survey(self.application, ["label"])]

    def text(self, *words):
        """Waits for a label that holds all the words, and returns it."""
        try:
            return ui.wait(lambda: find_label(self.application, words), words)
        except TimeoutError:
            assert self.process.poll() is None, self.errors.read_text()
            pytest.fail(f"no label has {words}: {self.labels()}\n{self.errors.read_text()}")

    def named(self, name, *roles):
        """GTK repeats a button's label in its name."""
        def find():
            found = survey(self.application, roles, lambda whole: whole.endswith(name))
            return found[0].resolve(self.application) if found else None
        return ui.wait(find, name)

    def press(self, name):
        ui.press(self.named(name, "push button", "toggle button", "check box", "menu item"))

    def answer(self, name):
        """Presses a button of the topmost dialog."""
        dialog = self.application[self.application.childCount - 1]
        ui.press(next(node for node in ui.walk(dialog)
                      if node.getRoleName() == "push button" and node.name.endswith(name)))

    def activate(self, action, *parameters):
        """By name, since the accessible list of actions shifts whenever one is enabled."""
        bus = Gio.bus_get_sync(Gio.BusType.SESSION)

        def ask_bus(method, arguments=None):
            return bus.call_sync("org.freedesktop.DBus", "/org/freedesktop/DBus",
                                 "org.freedesktop.DBus", method, arguments, None, 0, -1)[0]

        def is_mine(name):
            pid = ask_bus("GetConnectionUnixProcessID", GLib.Variant("(s)", (name,)))
            return pid == self.process.pid

        def call(method, arguments):
            return bus.call_sync(name, "/org/faultline/Faultline/window/1", "org.gtk.Actions",
                                 method, arguments, None, 0, 60000)

        name = ui.wait(lambda: next(filter(is_mine, ask_bus("ListNames")), None), "its bus name")
        ui.wait(lambda: call("Describe", GLib.Variant("(s)", (action,)))[0][0], action)
        call("Activate", GLib.Variant("(sava{sv})", (action, parameters, {})))

    def choose(self, row, text):
        ui.focus(self.frame)
        ui.choose(self.named(row, "combo box"), text)

    def show_tab(self, name):
        ui.press(self.named(name, "page tab"))

    def select_scenario(self, title):
        ui.select(self.named(title, "list item"))

    def type_into(self, name, text):
        ui.click(self.named(name, "text", "spin button"))
        self.keys("ctrl+a")
        ui.xdo("type", text)
        self.keys("Return")

    def keys(self, *keys):
        ui.focus(self.frame)
        ui.xdo("key", *keys)

    def point_at(self, across, down, name="Picture", *roles):
        """Moves the pointer to a share of a widget's width and height."""
        box = ui.box(self.named(name, "image", "slider", *roles))
        ui.xdo("mousemove", "--window", ui.window_of(self.frame),
               5 + box.x + int(across * box.width), 5 + box.y + int(down * box.height))

    def canvas(self):
        return self.pixels_of(self.named("Picture", "image"))

    def pixels_of(self, node):
        """The pixels that the screen shows there."""
        box = ui.box(node)
        return numpy.asarray(ImageGrab.grab((box.x + 5, box.y + 5, box.x + box.width + 5,
                                             box.y + box.height + 5))).astype(int)

    def dialog(self, *words):
        """Waits until the topmost dialog has a label with the words, and returns that dialog."""
        def find():
            topmost = self.application[self.application.childCount - 1]
            if topmost is None or topmost == self.frame:
                return None
            return topmost if find_label(topmost, words) else None
        return ui.wait(find, f"a dialog with {words}")

    def wait_for_no_dialog(self):
        ui.wait(lambda: self.application.childCount == 1, "the dialogs to close")

    def save_as(self, path):
        chooser = ui.wait(lambda: next((child for child in self.application
                                        if child.getRoleName() == "filler"), None), "the chooser")
        ui.find(chooser, "text", "Name:").queryEditableText().setTextContents(str(path))
        ui.press(next(node for node in ui.walk(chooser)
                      if node.getRoleName() == "push button" and node.name.endswith("Save")))

    def frame_number(self):
        number = re.search(r"(?:Frame|Paused at frame) ([\d,]+)", self.text("cells checked"))[1]
        return int(number.replace(",", ""))

    def close(self):
        workers = workers_of(self.process.pid)
        self.process.terminate()
        assert self.process.wait(60) == 0, self.errors.read_text()
        wait_until(lambda: not any(map(is_alive, workers)), "the workers to end")


@pytest.fixture
def launch(tmp_path):
    windows = []

    def start(*arguments, env=None):
        windows.append(Window(tmp_path, arguments, env))
        windows[-1].attach()
        return windows[-1]

    ui.xdo("mousemove", 1590, 990)
    yield start
    try:
        for window in windows:
            if window.process.returncode is None:
                window.close()
    finally:
        for window in windows:
            window.process.kill()


@pytest.fixture
def desktop_calls():
    """Plays a notification server and a session manager, and lists the calls that they get."""
    calls, context = [], GLib.MainContext()
    loop = GLib.MainLoop(context)
    bus = Gio.DBusConnection.new_for_address_sync(
        Gio.dbus_address_get_for_bus_sync(Gio.BusType.SESSION),
        Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT |
        Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION)

    def answer(_bus, _sender, _path, _interface, method, arguments, invocation):
        calls.append((method, *arguments.unpack()))
        invocation.return_value({"Uninhibit": None, "RegisterClient": GLib.Variant(
            "(o)", ("/client",))}.get(method, GLib.Variant("(u)", (1,))))

    context.push_thread_default()
    for interface in Gio.DBusNodeInfo.new_for_xml(SERVICES).interfaces:
        bus.register_object("/" + interface.name.replace(".", "/"), interface, answer)
        bus.call_sync("org.freedesktop.DBus", "/", "org.freedesktop.DBus", "RequestName",
                      GLib.Variant("(su)", (interface.name, 0)), None, 0, -1)
    context.pop_thread_default()
    threading.Thread(target=loop.run, daemon=True).start()
    yield calls
    bus.close_sync()
    loop.quit()
