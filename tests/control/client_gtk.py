"""An MCP client's window, around the server that its arguments start. It reports on stderr."""

import subprocess
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

window = Gtk.Window(title="Chat", default_width=300, default_height=200)
message = Gtk.Entry()
message.connect("changed", lambda _: print("message", message.get_text(), file=sys.stderr))
window.add(message)
window.move(800, 100)
window.show_all()
server = subprocess.Popen(sys.argv[1:])
Gtk.main()
