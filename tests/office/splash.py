"""An app that shows a splash screen first, and asks before it closes with an unposted entry."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk


def confirm_closing(window: Gtk.Window, _event: object) -> bool:
    if not post.get_sensitive():
        return False
    question = Gtk.MessageDialog(
        transient_for=window, text="Discard the entry?", buttons=Gtk.ButtonsType.YES_NO
    )
    stays: bool = question.run() != Gtk.ResponseType.YES
    question.destroy()
    return stays


def start() -> None:
    ledger.show_all()
    splash.destroy()


splash = Gtk.Window(title="Starting", child=Gtk.Label(label="Loading"))
post = Gtk.Button(label="Post")
post.connect("clicked", lambda button: button.set_sensitive(False))
ledger = Gtk.Window(title="Ledger", child=post)
ledger.connect("delete-event", confirm_closing)
ledger.connect("destroy", Gtk.main_quit)
splash.show_all()
GLib.timeout_add(2500, start)
Gtk.main()
