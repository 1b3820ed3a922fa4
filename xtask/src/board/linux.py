"""The board on Linux: linux.py TITLE. `mod.rs` says what it shows and prints."""

import sys
import time

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, GLib, Gtk

KEYS = 6


def report_drag(*_: object) -> None:
    print("drag", time.time())


keys = Gtk.Box()
for number in range(1, KEYS + 1):
    key = Gtk.Button(label=f"Key {number}")
    key.connect("clicked", lambda key: print("press", key.get_label()))
    keys.add(key)

note = Gtk.Entry()
note.get_accessible().set_name("Note")
note.connect("changed", lambda note: print("text", note.get_text()))

canvas = Gtk.DrawingArea(height_request=150)
canvas.add_events(
    Gdk.EventMask.BUTTON_PRESS_MASK
    | Gdk.EventMask.BUTTON_RELEASE_MASK
    | Gdk.EventMask.BUTTON1_MOTION_MASK
    | Gdk.EventMask.SCROLL_MASK
)
canvas.connect("motion-notify-event", report_drag)
canvas.connect("button-release-event", report_drag)
canvas.connect("scroll-event", lambda *_: print("wheel"))

rows = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for row in (keys, note, canvas):
    rows.add(row)
window = Gtk.Window(title=sys.argv[1], default_width=480, child=rows)
window.connect("key-press-event", lambda _, key: key.keyval == Gdk.KEY_F5 and print("shortcut"))
window.show_all()
GLib.MainLoop().run()
