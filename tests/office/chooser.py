"""Opens one toolkit's file dialog, and prints what was chosen. A file to save is created.

Usage: chooser.py 3.0|4.0|qt open|save|folder
"""

import sys
from pathlib import Path


def with_qt(kind: str) -> str:
    from PyQt6.QtWidgets import QApplication, QFileDialog

    app = QApplication([])
    chosen = {
        "open": lambda: QFileDialog.getOpenFileName(caption="Choose")[0],
        "save": lambda: QFileDialog.getSaveFileName(caption="Choose")[0],
        "folder": lambda: QFileDialog.getExistingDirectory(caption="Choose"),
    }[kind]()
    app.quit()
    return str(chosen)


def with_gtk(version: str, kind: str) -> str:
    import gi

    gi.require_version("Gtk", version)
    from gi.repository import GLib, Gtk

    action = getattr(Gtk.FileChooserAction, kind.replace("folder", "select_folder").upper())
    parent, loop = Gtk.Window(title="Editor"), GLib.MainLoop()
    parent.present()
    dialog = Gtk.FileChooserDialog(title="Choose", action=action, transient_for=parent, modal=True)
    dialog.add_buttons("Cancel", Gtk.ResponseType.CANCEL, "Accept", Gtk.ResponseType.ACCEPT)
    dialog.set_default_response(Gtk.ResponseType.ACCEPT)
    if version == "3.0":
        dialog.set_do_overwrite_confirmation(True)
    dialog.connect("response", lambda *_: loop.quit())
    dialog.present()
    loop.run()
    return str(dialog.get_file().get_path())


toolkit, wanted = sys.argv[1:]
path = with_qt(wanted) if toolkit == "qt" else with_gtk(toolkit, wanted)
if wanted == "save" and path:
    Path(path).touch()
print(path, flush=True)
