"""A window with a plain field, a password field and a blank area, which prints what it gets."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def field(name: str, visible: bool) -> Gtk.Entry:
    entry = Gtk.Entry(visibility=visible)
    entry.get_accessible().set_name(name)
    entry.connect("changed", lambda _: report(name, entry))
    return entry


def report(name: str, entry: Gtk.Entry) -> None:
    print(f"{name} {entry.get_text_length()} {entry.get_text()[-1000:]}")


window = Gtk.Window(title="Pad", default_width=500, default_height=400)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
blank = Gtk.EventBox(expand=True)
blank.connect("button-press-event", lambda *_: print("pressed"))
for part in field("Notes", True), field("Secret", False), blank:
    column.add(part)
window.add(column)
window.move(0, 0)
window.show_all()
Gtk.main()
