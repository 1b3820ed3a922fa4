"""A window that reads the clipboard 4 s after a paste, and prints what it got."""

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, GLib, Gtk


def paste() -> None:
    clipboard = Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD)
    mark = Gdk.Atom.intern("x-kde-passwordManagerHint", False)
    kind = "concealed" if clipboard.wait_is_target_available(mark) else "plain"
    print(clipboard.wait_for_text(), kind, flush=True)


window = Gtk.Window(title="Late")
window.connect(
    "key-press-event", lambda _, key: key.keyval == Gdk.KEY_v and GLib.timeout_add(4000, paste)
)
window.show_all()
Gtk.main()
