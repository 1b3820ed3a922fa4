"""A window that tells where its button is pressed, and what its field holds.

Usage: pad_gtk.py 3|4 TITLE
"""

import sys

import gi

VERSION, TITLE = sys.argv[1:]
gi.require_version("Gtk", f"{VERSION}.0")
from gi.repository import GLib, Gtk


def pressed(_: Gtk.Gesture, _count: int, x: float, y: float) -> None:
    print(f"off by {x - mark.get_allocated_width() / 2:.0f} {y - mark.get_allocated_height() / 2:.0f}")


GLib.set_prgname(TITLE)
window = Gtk.Window(title=TITLE, default_width=360)
mark, note = Gtk.Button(label="Mark"), Gtk.Entry()
note.connect("changed", lambda _: print(f"note {note.get_text()}"))
mark.connect("clicked", lambda _: print("clicked"))
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
if VERSION == "3":
    # With a bar of its own, it draws its shadow under every compositor.
    window.set_titlebar(Gtk.HeaderBar(title=TITLE))
    click = Gtk.GestureMultiPress(widget=mark)
    window.connect("key-press-event", lambda _, event: print(f"down {event.hardware_keycode}"))
    window.connect("key-release-event", lambda _, event: print(f"up {event.hardware_keycode}"))
    mark.connect("released", lambda _: print("let go"))
    note.get_accessible().set_name("Note")
    column.add(mark)
    column.add(note)
    window.add(column)
    window.show_all()
else:
    # A plain button's own coordinates leave out its padding.
    click, holder = Gtk.GestureClick(), Gtk.Box(homogeneous=True)
    holder.add_controller(click)
    holder.append(mark)
    note.update_property([Gtk.AccessibleProperty.LABEL], ["Note"])
    column.append(holder)
    column.append(note)
    window.set_child(column)
    window.present()
click.set_propagation_phase(Gtk.PropagationPhase.CAPTURE)
click.connect("pressed", pressed)
GLib.MainLoop().run()
