"""Reads a program's whole accessible tree at once.

pyatspi asks one question at a time, and each waits for the program to paint a frame. Here all the
questions about one level of the tree are sent together. Tests do this several times a second, so no
question is asked that need not be.
"""
import dataclasses
import functools
from typing import NamedTuple

from gi.repository import Atspi, Gio, GLib

ACCESSIBLE = "org.a11y.atspi.Accessible"
CALLS = {
    "role": (ACCESSIBLE, "GetRole", None),
    "children": (ACCESSIBLE, "GetChildren", None),
    "name": ("org.freedesktop.DBus.Properties", "Get", GLib.Variant("(ss)", (ACCESSIBLE, "Name"))),
    "box": ("org.a11y.atspi.Component", "GetExtents",
            GLib.Variant("(u)", (Atspi.CoordType.WINDOW,))),
}
# A widget with one of these roles that has no children gets none later.
LEAF_ROLES = ("label", "image", "separator")


class Sighting(NamedTuple):
    name: str
    route: tuple  # The index and the path of each node on the way down.

    def resolve(self, node):
        """The pyatspi node, or None if the tree has changed since."""
        for index, path in self.route:
            node = node.getChildAtIndex(index)
            # A stack lists its widgets as its children, but by index gives the pages around them.
            if node is not None and node.path != path:
                node = node.getChildAtIndex(0)
            if node is None or node.path != path:
                return None
        return node


@functools.cache
def bus():
    address, = Gio.bus_get_sync(Gio.BusType.SESSION).call_sync(
        "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress", None, None, 0, -1)
    return Gio.DBusConnection.new_for_address_sync(
        address, Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT |
        Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION)


def ask(program, questions):
    """Maps each pair of a path and a question to its answer, or to None if there is none."""
    answers = {}

    def note(connection, result, key):
        try:
            answers[key] = connection.call_finish(result)[0]
        except GLib.Error:
            answers[key] = None

    for path, question in questions:
        interface, method, arguments = CALLS[question]
        bus().call(program, path, interface, method, arguments, None, 0, -1, None, note,
                   (path, question))
    while len(answers) < len(questions):
        GLib.MainContext.default().iteration(True)
    return answers


@dataclasses.dataclass
class Widget:
    """What cannot change once it is known, and so is asked only until then."""
    role: str = ""
    is_leaf: bool = False
    was_shown: bool = False

    def list_questions(self):
        known = {"role": self.role, "children": self.is_leaf, "box": self.was_shown}
        return [question for question, answer in known.items() if not answer]

    def learn(self, path, answers):
        if (role := answers.get((path, "role"))) is not None:
            self.role = Atspi.role_get_name(Atspi.Role(role))
        if answers.get((path, "children")) == [] and self.role in LEAF_ROLES:
            self.is_leaf = True
        # What is no widget, such as the application, has no box.
        box = answers.get((path, "box"))
        if box is None or box[2] > 0 or box[3] > 0:
            self.was_shown = True


@functools.cache
def get_widget(_program, _path):
    """GTK never gives a path to a second widget."""
    return Widget()


def find_routes(root, roles):
    """Maps the path of each widget with one of the roles to its route. It leaves out pages that
    were never shown, which are most of the tree."""
    program, found, level = root.app.bus_name, {}, {root.path: ()}
    while level:
        answers = ask(program, [(path, question) for path in level
                                for question in get_widget(program, path).list_questions()])
        # A dead program must not pass for one that has taken a label away.
        if answers.get((root.path, "children"), []) is None:
            raise GLib.Error(f"{root.path} of {program} does not answer")
        below = {}
        for path, route in level.items():
            widget = get_widget(program, path)
            widget.learn(path, answers)
            if not widget.was_shown:
                continue
            if widget.role in roles:
                found[path] = route
            for index, (_, child) in enumerate(answers.get((path, "children")) or ()):
                below[child] = (*route, (index, child))
        level = below
    return found


def survey(root, roles, accepts=lambda name: True):
    """Every widget below root that has one of the roles, a width, and a name that is accepted, in
    the tree's order."""
    program, routes = root.app.bus_name, find_routes(root, roles)
    answers = ask(program, [(path, "name") for path in routes])
    names = {path: answers[path, "name"] or "" for path in sorted(routes, key=routes.get)}
    accepted = [path for path, name in names.items() if accepts(name)]
    answers = ask(program, [(path, "box") for path in accepted])
    return [Sighting(names[path], routes[path]) for path in accepted
            if (box := answers[path, "box"]) and box[2] > 0]
