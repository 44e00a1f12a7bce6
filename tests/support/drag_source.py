"""A small window out of which a file can be dragged, as out of a file manager. It prints what it
does, and ends when the file has been dropped."""
import sys
from pathlib import Path

import gi

gi.require_version("Gdk", "4.0")
gi.require_version("Gtk", "4.0")
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

path = Path(sys.argv[1])
offers = {"text/uri-list": f"{path.as_uri()}\r\n", "text/plain;charset=utf-8": str(path)}
loop = GLib.MainLoop()
source = Gtk.DragSource(content=Gdk.ContentProvider.new_union([
    Gdk.ContentProvider.new_for_bytes(kind, GLib.Bytes(text.encode()))
    for kind, text in offers.items()]))
source.connect("drag-begin", lambda *_: print("dragging", flush=True))
source.connect("drag-end", lambda *_: loop.quit())
window = Gtk.Window(title="Drag source", decorated=False, default_width=60, default_height=60)
window.add_controller(source)
window.connect("map", lambda *_: print("shown", flush=True))
window.present()
loop.run()
