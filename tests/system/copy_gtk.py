"""Offers the formats that its arguments name on the clipboard, until its input ends."""

import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib, Gtk


def supply(_owner: Gtk.Widget, request: Gtk.SelectionData, _info: int, _time: int) -> None:
    request.set(request.get_target(), 8, b"CANARY")


owner = Gtk.Invisible()
owner.connect("selection-get", supply)
for name in sys.argv[1:]:
    Gtk.selection_add_target(owner, Gdk.SELECTION_CLIPBOARD, Gdk.Atom.intern(name, False), 0)
assert Gtk.selection_owner_set(owner, Gdk.SELECTION_CLIPBOARD, Gdk.CURRENT_TIME)
print("copied")
GLib.io_add_watch(sys.stdin, GLib.PRIORITY_DEFAULT, GLib.IO_HUP, Gtk.main_quit)
Gtk.main()
