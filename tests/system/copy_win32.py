"""Puts the formats that its arguments name on the clipboard, and runs until its input ends."""

import ctypes
import os
import sys
import threading
import time
from ctypes import byref, wintypes

assert sys.platform == "win32"

CF_UNICODETEXT, GMEM_MOVEABLE = 13, 2

user32, kernel32 = ctypes.windll.user32, ctypes.windll.kernel32
kernel32.GlobalAlloc.restype = kernel32.GlobalLock.restype = ctypes.c_void_p


def put(format_id: int, content: bytes) -> None:
    memory = ctypes.c_void_p(kernel32.GlobalAlloc(GMEM_MOVEABLE, len(content)))
    ctypes.memmove(kernel32.GlobalLock(memory), content, len(content))
    kernel32.GlobalUnlock(memory)
    assert user32.SetClipboardData(format_id, memory)


def exit_at_end_of_input() -> None:
    sys.stdin.read()
    os._exit(0)


owner = user32.CreateWindowExW(0, "static", None, 0, 0, 0, 0, 0, None, None, None, None)
while not user32.OpenClipboard(owner):
    time.sleep(0.01)
user32.EmptyClipboard()
for name in sys.argv[1:]:
    if name == "CF_UNICODETEXT":
        put(CF_UNICODETEXT, "CANARY\0".encode("utf-16-le"))
    else:
        put(user32.RegisterClipboardFormatW(name), bytes(4))
user32.CloseClipboard()
print("copied")

threading.Thread(target=exit_at_end_of_input).start()
message = wintypes.MSG()
while user32.GetMessageW(byref(message), None, 0, 0) > 0:
    user32.DispatchMessageW(byref(message))
