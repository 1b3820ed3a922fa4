"""The board on Windows: windows.py TITLE. `mod.rs` says what it shows and prints."""

import ctypes
import sys
import time
from ctypes import byref
from ctypes.wintypes import HWND, LPARAM, MSG, UINT, WPARAM

assert sys.platform == "win32"

KEYS = 6
NOTE = 100
WS_CHILD, WS_VISIBLE, WS_BORDER, WS_OVERLAPPEDWINDOW = 0x40000000, 0x10000000, 0x800000, 0xCF0000
ES_AUTOHSCROLL, EN_CHANGE, BN_CLICKED = 0x80, 0x300, 0
WM_KEYDOWN, WM_COMMAND, WM_MOUSEMOVE, WM_LBUTTONUP = 0x100, 0x111, 0x200, 0x202
WM_MOUSEWHEEL, MK_LBUTTON, VK_F5, GWLP_WNDPROC = 0x20A, 1, 0x74, -4

user32 = ctypes.windll.user32
user32.DefDlgProcW.argtypes = [HWND, UINT, WPARAM, LPARAM]
user32.DefDlgProcW.restype = LPARAM


def create(kind: str, text: str, style: int, area: list[int], parent: int = 0, key: int = 0) -> int:
    return int(user32.CreateWindowExW(0, kind, text, style, *area, HWND(parent), HWND(key), None, None))


def text_of(control: int) -> str:
    text = ctypes.create_unicode_buffer(1 << 16)
    user32.GetWindowTextW(HWND(control), text, len(text))
    return text.value


@ctypes.WINFUNCTYPE(LPARAM, HWND, UINT, WPARAM, LPARAM)
def procedure(window: int, message: int, wparam: int, lparam: int) -> int:
    if message == WM_COMMAND and lparam:
        if wparam >> 16 == BN_CLICKED:
            print("press", text_of(lparam))
        elif wparam == EN_CHANGE << 16 | NOTE:
            print("text", text_of(lparam))
    elif message == WM_LBUTTONUP or (message == WM_MOUSEMOVE and wparam & MK_LBUTTON):
        print("drag", time.time())
    return int(user32.DefDlgProcW(window, message, wparam, lparam))


board = create("#32770", sys.argv[1], WS_OVERLAPPEDWINDOW, [100, 100, 490, 260])
user32.SetWindowLongPtrW(HWND(board), GWLP_WNDPROC, procedure)
CONTROL = WS_CHILD | WS_VISIBLE
for index in range(KEYS):
    create("Button", f"Key {index + 1}", CONTROL, [index * 80, 0, 80, 30], board, index + 11)
create("Static", "Note", CONTROL, [0, 35, 50, 25], board)
create("Edit", "", CONTROL | WS_BORDER | ES_AUTOHSCROLL, [50, 35, 430, 25], board, NOTE)
user32.ShowWindow(HWND(board), 1)

event = MSG()
while user32.GetMessageW(byref(event), None, 0, 0) > 0:
    if event.message == WM_MOUSEWHEEL:
        print("wheel")
    elif event.message == WM_KEYDOWN and event.wParam == VK_F5:
        print("shortcut")
    user32.TranslateMessage(byref(event))
    user32.DispatchMessageW(byref(event))
