"""Reads a program's whole accessible tree at once.

pyatspi asks one question at a time, and each waits for the program to paint a frame. Here all the
questions about one level of the tree are sent together.
"""
import functools
from typing import NamedTuple

from gi.repository import Atspi, Gio, GLib

ACCESSIBLE = "org.a11y.atspi.Accessible"
STRUCTURE = ((ACCESSIBLE, "GetChildren", None), (ACCESSIBLE, "GetRole", None))
LOOKS = (
    ("org.freedesktop.DBus.Properties", "Get", GLib.Variant("(ss)", (ACCESSIBLE, "Name"))),
    ("org.a11y.atspi.Component", "GetExtents", GLib.Variant("(u)", (Atspi.CoordType.WINDOW,))),
)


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


def ask(program, paths, questions):
    """Maps each path and method to its answer, or to None if there is none."""
    answers = {}

    def note(connection, result, key):
        try:
            answers[key] = connection.call_finish(result)[0]
        except GLib.Error:
            answers[key] = None

    for path in paths:
        for interface, method, arguments in questions:
            bus().call(program, path, interface, method, arguments, None, 0, -1, None, note,
                       (path, method))
    while len(answers) < len(paths) * len(questions):
        GLib.MainContext.default().iteration(True)
    return answers


def survey(root, roles):
    """Every widget below root that has one of the roles and a width, in the tree's order."""
    program, wanted, level = root.app.bus_name, {}, {root.path: ()}
    while level:
        answers, below = ask(program, level, STRUCTURE), {}
        for path, route in level.items():
            if Atspi.role_get_name(Atspi.Role(answers[path, "GetRole"] or 0)) in roles:
                wanted[path] = route
            for index, (_, child) in enumerate(answers[path, "GetChildren"] or ()):
                below[child] = (*route, (index, child))
        level = below

    answers = ask(program, wanted, LOOKS)
    return [Sighting(answers[path, "Get"] or "", wanted[path])
            for path in sorted(wanted, key=wanted.get)
            if (box := answers[path, "GetExtents"]) and box[2] > 0]
