"""The lab's form in GTK 3. It answers each command on standard input with its state."""

import json
import sys
import time

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk

SIZES = ["Small", "Medium", "Large"]
rig = "none"
pressed: list[str] = []
window = Gtk.Window(title="Profile", default_width=420)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=2)


def add(widget: Gtk.Widget, name: str, height: int = 0) -> Gtk.Widget:
    widget.get_accessible().set_name(name)
    if height:
        pane = Gtk.ScrolledWindow(height_request=height)
        pane.add(widget)
        column.add(pane)
    else:
        column.add(widget)
    return widget


def filter_text(entry: Gtk.Entry, text: str, *_: object) -> None:
    is_amount = entry is entries["Amount"]
    if rig == "dead" or is_amount and not text.isdigit():
        entry.stop_emission_by_name("insert-text")
    elif rig == "wrong" and "a" in text:
        entry.stop_emission_by_name("insert-text")
        entry.get_buffer().insert_text(entry.get_text_length(), text.replace("a", "o"), -1)
        GLib.idle_add(entry.set_position, -1, priority=GLib.PRIORITY_HIGH)


def press(button: Gtk.Button) -> None:
    if rig == "none":
        pressed.append(button.get_label())
        saves.set_text(f"Saved {pressed.count('Save')} times")


def ask() -> None:
    dialog = Gtk.MessageDialog(parent=window, modal=True, title="Changed", text="Reload the file?")
    dialog.add_buttons("Reload", 1, "Keep", 2)
    pressed.append("Reload" if dialog.run() == 1 else "Keep")
    dialog.destroy()


def choose(box: Gtk.ComboBoxText) -> None:
    global size
    size = {"none": box.get_active(), "dead": size, "wrong": (box.get_active() + 1) % 3}[rig]
    with box.handler_block(choosing):
        box.set_active(size)


class Gift(Gtk.CheckButton):
    def do_clicked(self) -> None:
        if rig == "none":
            Gtk.CheckButton.do_clicked(self)


def tick() -> bool:
    clock.set_text(f"{time.time():.1f}")
    window.set_title(time.strftime("Profile %X"))
    return True


def obey(*_: object) -> bool:
    global rig
    command = sys.stdin.readline().strip()
    if command == "clock":
        GLib.timeout_add(100, tick)
    elif command != "state":
        rig = command
    state = {name: entry.get_text() for name, entry in entries.items()}
    state |= {"Notes": notes.props.text, "Gift": gift.get_active(), "Size": SIZES[size]}
    chosen = [fruit[path][0] for path in selection.get_selected_rows()[1]]
    print(json.dumps(state | {"Fruit": chosen, "pressed": pressed}))
    return bool(command)


entries = {
    "Name": Gtk.Entry(text="Ada"),
    "City": Gtk.Entry(text="ship to Oslo today"),
    "Amount": Gtk.Entry(text="4711"),
    "Code": Gtk.Entry(max_length=4),
    "Fixed": Gtk.Entry(text="KEEP", editable=False),
}
for label, field in entries.items():
    add(field, label).connect("insert-text", filter_text)
    field.connect("activate", lambda _: pressed.append("Save"))
notes = add(Gtk.TextView(), "Notes", 60).get_buffer()
notes.set_text("first line\nsecond line")
notes.connect("insert-text", lambda _, at, text, length: "!" in text and GLib.idle_add(ask))
gift = add(Gift(label="Gift"), "Gift")
sizes, size = add(Gtk.ComboBoxText(), "Size"), 0
for option in SIZES:
    sizes.append_text(option)
sizes.set_active(size)
choosing = sizes.connect("changed", choose)
fruit = Gtk.ListStore(str)
for number in range(1, 41):
    fruit.append([f"Fruit {number}"])
view = add(Gtk.TreeView(model=fruit, headers_visible=False, enable_search=False), "Fruit", 100)
view.append_column(Gtk.TreeViewColumn("", Gtk.CellRendererText(), text=0))
selection = view.get_selection()
selection.set_mode(Gtk.SelectionMode.MULTIPLE)
for label in "Delete account", "Save":
    add(Gtk.Button(label=label), label).connect("clicked", press)
saves, clock = Gtk.Label(label="Saved 0 times"), Gtk.Label(label="0.0")
column.add(saves)
column.add(clock)
window.add(column)
window.show_all()
GLib.io_add_watch(sys.stdin.fileno(), GLib.PRIORITY_DEFAULT_IDLE, GLib.IO_IN, obey)
Gtk.main()
