"""A window that tells where its button is pressed, and what its field holds.

Usage: pad_qt.py TITLE
"""

import sys

from PyQt6.QtGui import QMouseEvent
from PyQt6.QtWidgets import QApplication, QLineEdit, QPushButton, QVBoxLayout, QWidget


class Mark(QPushButton):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        print(f"off by {at.x() - self.width() / 2:.0f} {at.y() - self.height() / 2:.0f}")
        super().mousePressEvent(event)


app = QApplication([])
window, note = QWidget(windowTitle=sys.argv[1]), QLineEdit(accessibleName="Note")
note.textChanged.connect(lambda text: print(f"note {text}"))
column = QVBoxLayout(window)
column.addWidget(Mark("Mark"))
column.addWidget(note)
window.resize(300, 120)
window.show()
app.exec()
