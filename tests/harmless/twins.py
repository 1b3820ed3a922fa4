"""Three maximized windows with one title. Each prints its X id and its text when that changes."""

import sys

import gi

VERSION = sys.argv[1]
gi.require_version("Gtk", VERSION)
gi.require_version("GdkX11", VERSION)
from gi.repository import GdkX11, GLib, Gtk


def report(entry: Gtk.Entry, window: Gtk.Window) -> None:
    surface: GdkX11.X11Window = window.get_window() if VERSION == "3.0" else window.get_surface()
    print(f"text {surface.get_xid()} {entry.get_text()}")


for number in range(3):
    twin, field = Gtk.Window(title="Untitled"), Gtk.Entry()
    twin.maximize()
    if VERSION == "3.0":
        twin.add(field)
        twin.show_all()
    else:
        twin.set_child(field)
        twin.present()
    field.connect("changed", report, twin)
    field.set_text(f"doc{number}")
GLib.MainLoop().run()
