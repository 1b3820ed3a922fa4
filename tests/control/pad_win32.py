"""A window with a plain field, a password field and a blank area, which prints what it gets."""

import ctypes
import sys
from ctypes import byref, wintypes

assert sys.platform == "win32"

WS_CHILD, WS_VISIBLE, WS_BORDER, WS_OVERLAPPEDWINDOW = 0x40000000, 0x10000000, 0x800000, 0xCF0000
ES_PASSWORD, ES_AUTOHSCROLL = 0x20, 0x80
WM_COMMAND, WM_LBUTTONDOWN, EN_CHANGE, GWLP_WNDPROC = 0x111, 0x201, 0x300, -4
SIGNATURE = (wintypes.HWND, wintypes.UINT, wintypes.WPARAM, wintypes.LPARAM)

user32 = ctypes.windll.user32
user32.DefWindowProcW.argtypes, user32.DefWindowProcW.restype = SIGNATURE, wintypes.LPARAM
fields: dict[int, str] = {}


def create(kind: str, text: str, style: int, area: tuple[int, ...], parent: int = 0) -> int:
    return user32.CreateWindowExW(0, kind, text, style, *area, wintypes.HWND(parent), None, None, None)


@ctypes.WINFUNCTYPE(wintypes.LPARAM, *SIGNATURE)
def procedure(handle: int, message: int, wparam: int, lparam: int) -> int:
    if message == WM_COMMAND and wparam >> 16 == EN_CHANGE:
        text = ctypes.create_unicode_buffer(user32.GetWindowTextLengthW(lparam) + 1)
        user32.GetWindowTextW(lparam, text, len(text))
        print(f"{fields[lparam]} {len(text.value)} {text.value[-1000:]}")
    elif message == WM_LBUTTONDOWN:
        print("pressed")
    return user32.DefWindowProcW(handle, message, wparam, lparam)


window = create("static", "Pad", WS_OVERLAPPEDWINDOW, (0, 0, 500, 400))
user32.SetWindowLongPtrW(window, GWLP_WNDPROC, procedure)
shown = WS_CHILD | WS_VISIBLE
create("static", "", shown, (0, 0, 500, 400), window)
for top, name, style in (10, "Notes", 0), (40, "Secret", ES_PASSWORD):
    create("static", name, shown, (10, top, 60, 24), window)
    style |= shown | WS_BORDER | ES_AUTOHSCROLL
    fields[create("edit", "", style, (80, top, 380, 24), window)] = name
user32.ShowWindow(window, 1)

message = wintypes.MSG()
while user32.GetMessageW(byref(message), None, 0, 0) > 0:
    user32.TranslateMessage(byref(message))
    user32.DispatchMessageW(byref(message))
