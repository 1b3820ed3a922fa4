"""GTK 4's own widgets. Each prints `NAME=STATE` when it changes."""

from collections.abc import Callable

import gi

gi.require_version("Gdk", "4.0")
gi.require_version("Gtk", "4.0")
from gi.repository import Gdk, Gio, GLib, Gtk

CITIES = ["Bergen", "Lund", "Oslo", "Tartu"]

app = Gtk.Application()
Gtk.init()
form = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6)


def add(name: str, widget: Gtk.Widget, signal: str = "", read: Callable = str) -> None:
    label = Gtk.Label(label=name, width_chars=10, xalign=0)
    row = Gtk.Box(spacing=8)
    row.append(label)
    row.append(widget)
    widget.set_hexpand(True)
    form.append(row)
    if signal:
        widget.connect(signal, lambda *_: print(f"{name}={read(widget)}"))


def actions_menu() -> Gio.Menu:
    share, menu = Gio.Menu(), Gio.Menu()
    for name in ["Mail", "Link"]:
        action = Gio.SimpleAction(name=name)
        action.connect("activate", lambda action, _: chosen(action.get_name()))
        app.add_action(action)
        share.append(name, f"app.{name}")
    menu.append_submenu("Share", share)
    return menu


def chosen(name: str) -> None:
    print(f"Menu={name}")
    app.get_active_window().set_title(f"Widgets: {name}")


def towns() -> Gtk.Widget:
    factory = Gtk.SignalListItemFactory()
    factory.connect("setup", lambda _, item: item.set_child(Gtk.Label(xalign=0)))
    factory.connect("bind", lambda _, it: it.get_child().set_text(it.get_item().get_string()))
    model = Gtk.SingleSelection(model=Gtk.StringList.new([f"Town {n}" for n in range(1, 2001)]))
    model.connect("notify::selected", lambda *_: print(f"Town={model.get_selected() + 1}"))
    rows = Gtk.ListView(model=model, factory=factory)
    return Gtk.ScrolledWindow(child=rows, min_content_height=160)


def options() -> Gtk.Widget:
    rows = Gtk.ListBox()
    for number in range(1, 31):
        row, switch = Gtk.Box(spacing=8), Gtk.Switch()
        switch.connect("notify::active", lambda it, _, n=number: print(f"{n}={it.get_active()}"))
        row.append(Gtk.Label(label=f"Option {number}"))
        row.append(switch)
        rows.append(row)
    return Gtk.ScrolledWindow(child=rows, min_content_height=120)


def board() -> Gtk.Widget:
    card, done, both = Gtk.Label(label="Card"), Gtk.Label(label="Done", hexpand=True), Gtk.Box()
    card.add_controller(Gtk.DragSource(content=Gdk.ContentProvider.new_for_value("card")))
    drop = Gtk.DropTarget.new(str, Gdk.DragAction.COPY)

    def dropped(_: Gtk.DropTarget, text: str, *_point: float) -> bool:
        print(f"Drop={text}")
        done.set_text(text)
        return True

    drop.connect("drop", dropped)
    done.add_controller(drop)
    both.append(card)
    both.append(done)
    return both


def build(_: Gtk.Application) -> None:
    city = Gtk.DropDown.new_from_strings(CITIES)
    add("City", city, "notify::selected", Gtk.DropDown.get_selected)
    add("Volume", Gtk.Scale.new_with_range(0, 0, 100, 1), "value-changed", Gtk.Scale.get_value)
    width = Gtk.SpinButton.new_with_range(0, 99, 1)
    width.connect("output", lambda it: it.set_text(f"{it.get_value():.0f} px") or True)
    add("Width", width, "value-changed", Gtk.SpinButton.get_value)
    add("More", Gtk.MenuButton(label="Actions", menu_model=actions_menu()))
    shipping = Gtk.Expander(label="Shipping", child=Gtk.Label(label="By rail"))
    add("Open", shipping, "notify::expanded", Gtk.Expander.get_expanded)
    add("Towns", towns())
    add("Options", options())
    add("Board", board())
    Gtk.ApplicationWindow(application=app, title="Widgets", child=form, default_width=480).present()


GLib.set_prgname("widgets")
app.connect("activate", build)
app.run()
