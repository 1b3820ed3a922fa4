"""Qt's own widgets. Each prints `NAME=STATE` when it changes."""

from collections.abc import Callable

from PyQt6 import QtWidgets as W
from PyQt6.QtCore import Qt, pyqtBoundSignal

CITIES = ["Bergen", "Lund", "Oslo", "Tartu"]

app = W.QApplication([])
window = W.QWidget(windowTitle="Widgets")
form = W.QFormLayout(window)


def add(name: str, widget: W.QWidget, signal: pyqtBoundSignal, read: Callable = str) -> None:
    widget.setAccessibleName(name)
    form.addRow(name, widget)
    signal.connect(lambda *state: print(f"{name}={read(*state)}"))


def menu() -> W.QMenu:
    actions = W.QMenu(window)
    share = actions.addMenu("Share")
    for name in ["Mail", "Link"]:
        share.addAction(name)
    actions.triggered.connect(lambda action: window.setWindowTitle(f"Widgets: {action.text()}"))
    return actions


city = W.QComboBox()
city.addItems(CITIES + [f"Town {number}" for number in range(1, 101)])
add("City", city, city.currentTextChanged)

volume = W.QSlider(Qt.Orientation.Horizontal)
add("Volume", volume, volume.valueChanged)

width = W.QDoubleSpinBox(suffix=" px", decimals=1)
add("Width", width, width.valueChanged)

button = W.QPushButton("Actions")
button.setMenu(menu())
add("Actions", button, button.menu().triggered, lambda action: action.text())

note, context = W.QLabel("notes.txt"), menu()
note.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
note.customContextMenuRequested.connect(lambda point: context.popup(note.mapToGlobal(point)))
context.triggered.connect(lambda action: print(f"Note={action.text()}"))
form.addRow(note)

folders = W.QTreeWidget(headerHidden=True)
W.QTreeWidgetItem(W.QTreeWidgetItem(folders, ["Photos"]), ["Rome"])
add("Folders", folders, folders.itemExpanded, lambda item: item.text(0))

stops = W.QListWidget(selectionMode=W.QAbstractItemView.SelectionMode.ExtendedSelection)
stops.addItems([f"To {name}" for name in CITIES])
stops.setDragDropMode(W.QAbstractItemView.DragDropMode.InternalMove)
selected = stops.selectedIndexes
add("Stops", stops, stops.itemSelectionChanged, lambda: sorted(at.row() for at in selected()))
stops.model().rowsMoved.connect(
    lambda *_: print(f"Order={[stops.item(row).text()[3] for row in range(4)]}")
)

window.show()
app.exec()
