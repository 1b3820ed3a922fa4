"""A GTK 4 window with an alert, and a slider that has words for its value."""

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk

alert = Gtk.Box(accessible_role=Gtk.AccessibleRole.ALERT_DIALOG)
alert.update_property([Gtk.AccessibleProperty.LABEL], ["Too hot"])
heat = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 3, 1)
heat.set_hexpand(True)
heat.update_property([Gtk.AccessibleProperty.VALUE_TEXT], ["Cold"])
alert.append(heat)
Gtk.Window(title="Facts", child=alert, default_width=300).present()
GLib.MainLoop().run()
