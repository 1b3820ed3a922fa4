"""The lab's form in Win32. It answers each command on standard input with its state."""

import ctypes
import json
import queue
import sys
import threading
import time
from ctypes import byref, wintypes

assert sys.platform == "win32"

WS_CHILD, WS_VISIBLE, WS_BORDER, WS_OVERLAPPEDWINDOW = 0x40000000, 0x10000000, 0x800000, 0xCF0000
WS_TABSTOP, WS_VSCROLL, GWLP_WNDPROC = 0x10000, 0x200000, -4
ES_MULTILINE, ES_AUTOVSCROLL, ES_AUTOHSCROLL, ES_READONLY, ES_WANTRETURN = 4, 0x40, 0x80, 0x800, 0x1000
BS_CHECKBOX, CBS_DROPDOWNLIST, LBS_EXTENDEDSEL, LBS_NOINTEGRALHEIGHT = 2, 3, 0x800, 0x100
WM_COMMAND, WM_TIMER, WM_OBEY, WM_ASK = 0x111, 0x113, 0x8001, 0x8002
EM_SETSEL, EM_SETLIMITTEXT, BM_GETCHECK, BM_SETCHECK = 0xB1, 0xC5, 0xF0, 0xF1
CB_ADDSTRING, CB_GETCURSEL, CB_SETCURSEL, LB_ADDSTRING, LB_GETSEL = 0x143, 0x147, 0x14E, 0x180, 0x187
EN_CHANGE, BN_CLICKED, CBN_SELCHANGE, IDOK, IDYES, MB_YESNO = 0x300, 0, 1, 1, 6, 4
EVENT_OBJECT_STATECHANGE, OBJID_CLIENT = 0x800A, -4
SIGNATURE = (wintypes.HWND, wintypes.UINT, wintypes.WPARAM, wintypes.LPARAM)
SIZES = ["Small", "Medium", "Large"]

user32 = ctypes.windll.user32
user32.DefWindowProcW.argtypes, user32.DefWindowProcW.restype = SIGNATURE, wintypes.LPARAM
send = user32.SendMessageW
rig, size = "none", 0
controls: dict[str, int] = {}
accepted: dict[str, str] = {}
pressed: list[str] = []
commands: queue.Queue[str] = queue.Queue()


def create(kind: str, text: str, style: int, area: tuple[int, ...], parent: int = 0) -> int:
    return user32.CreateWindowExW(0, kind, text, style, *area, wintypes.HWND(parent), None, None, None)


def add(name: str, kind: str, text: str, style: int, top: int, height: int = 24) -> int:
    if kind != "button":
        create("static", name, WS_CHILD | WS_VISIBLE, (10, top, 70, 24), window)
    style |= WS_CHILD | WS_VISIBLE | WS_TABSTOP
    controls[name] = create(kind, text, style, (90, top, 300, height), window)
    return controls[name]


def text_of(name: str) -> str:
    text = ctypes.create_unicode_buffer(user32.GetWindowTextLengthW(controls[name]) + 1)
    user32.GetWindowTextW(controls[name], text, len(text))
    return text.value


def filter_text(name: str) -> None:
    text, old = text_of(name), accepted[name]
    if name == "Notes" and text.count("!") > old.count("!"):
        user32.PostMessageW(window, WM_ASK, 0, 0)
    if name == "Amount":
        accepted[name] = "".join(filter(str.isdigit, text))
    elif rig != "dead":
        accepted[name] = text.replace("a", "o") if rig == "wrong" else text
    if accepted[name] != text:
        user32.SetWindowTextW(controls[name], accepted[name])
        send(controls[name], EM_SETSEL, len(accepted[name]), len(accepted[name]))


def react(name: str, notice: int) -> None:
    global size
    if name in accepted and notice == EN_CHANGE:
        filter_text(name)
    elif name == "Size" and notice == CBN_SELCHANGE:
        chosen = send(controls[name], CB_GETCURSEL, 0, 0)
        size = {"none": chosen, "dead": size, "wrong": (chosen + 1) % 3}[rig]
        send(controls[name], CB_SETCURSEL, size, 0)
    elif name == "Gift" and notice == BN_CLICKED and rig == "none":
        send(controls[name], BM_SETCHECK, not send(controls[name], BM_GETCHECK, 0, 0), 0)
        # Windows' own button sends this, and Wine's does not.
        user32.NotifyWinEvent(EVENT_OBJECT_STATECHANGE, controls[name], OBJID_CLIENT, 0)
    elif name in ("Save", "Delete account") and notice == BN_CLICKED and rig == "none":
        pressed.append(name)
        user32.SetWindowTextW(saves, f"Saved {pressed.count('Save')} times")


def obey(command: str) -> None:
    global rig
    if command == "clock":
        user32.SetTimer(window, 1, 100, None)
    elif command != "state":
        rig = command
    state: dict[str, object] = {name: text_of(name).replace("\r", "") for name in accepted}
    state["Gift"] = bool(send(controls["Gift"], BM_GETCHECK, 0, 0))
    state["Size"] = SIZES[send(controls["Size"], CB_GETCURSEL, 0, 0)]
    state["Fruit"] = [f"Fruit {n + 1}" for n in range(40) if send(controls["Fruit"], LB_GETSEL, n, 0)]
    print(json.dumps(state | {"pressed": pressed}))


@ctypes.WINFUNCTYPE(wintypes.LPARAM, *SIGNATURE)
def procedure(handle: int, message: int, wparam: int, lparam: int) -> int:
    if message == WM_COMMAND:
        sender = next((name for name, control in controls.items() if control == lparam), "")
        react("Save" if wparam == IDOK else sender, wparam >> 16)
    elif message == WM_TIMER:
        user32.SetWindowTextW(clock, f"{time.time():.1f}")
        user32.SetWindowTextW(window, time.strftime("Profile %X"))
    elif message == WM_ASK:
        answer = user32.MessageBoxW(window, "Reload the file?", "Changed", MB_YESNO)
        pressed.append("Reload" if answer == IDYES else "Keep")
    elif message == WM_OBEY:
        obey(commands.get())
    return user32.DefWindowProcW(handle, message, wparam, lparam)


def listen() -> None:
    for line in sys.stdin:
        commands.put(line.strip())
        user32.PostMessageW(window, WM_OBEY, 0, 0)


window = create("static", "Profile", WS_OVERLAPPEDWINDOW, (0, 0, 420, 520))
user32.SetWindowLongPtrW(window, GWLP_WNDPROC, procedure)
create("static", "", WS_CHILD | WS_VISIBLE, (0, 0, 420, 520), window)
fields = {"Name": "Ada", "City": "ship to Oslo today", "Amount": "4711", "Code": "", "Fixed": "KEEP"}
for row, (label, content) in enumerate(fields.items()):
    locked = ES_READONLY if label == "Fixed" else 0
    add(label, "edit", content, WS_BORDER | ES_AUTOHSCROLL | locked, 10 + 28 * row)
send(controls["Code"], EM_SETLIMITTEXT, 4, 0)
fields["Notes"] = "first line\r\nsecond line"
lines = ES_MULTILINE | ES_AUTOVSCROLL | ES_WANTRETURN
add("Notes", "edit", fields["Notes"], WS_BORDER | lines, 150, 56)
accepted.update(fields)
add("Gift", "button", "Gift", BS_CHECKBOX, 210)
add("Size", "combobox", "", CBS_DROPDOWNLIST, 238, 100)
for option in SIZES:
    send(controls["Size"], CB_ADDSTRING, 0, option)
send(controls["Size"], CB_SETCURSEL, size, 0)
add("Fruit", "listbox", "", WS_BORDER | WS_VSCROLL | LBS_EXTENDEDSEL | LBS_NOINTEGRALHEIGHT, 268, 90)
for number in range(1, 41):
    send(controls["Fruit"], LB_ADDSTRING, 0, f"Fruit {number}")
add("Delete account", "button", "Delete account", 0, 360)
add("Save", "button", "Save", 0, 388)
saves = create("static", "Saved 0 times", WS_CHILD | WS_VISIBLE, (90, 416, 300, 20), window)
clock = create("static", "0.0", WS_CHILD | WS_VISIBLE, (90, 440, 300, 20), window)
user32.ShowWindow(window, 1)
threading.Thread(target=listen, daemon=True).start()

event = wintypes.MSG()
while user32.GetMessageW(byref(event), None, 0, 0) > 0:
    if not user32.IsDialogMessageW(window, byref(event)):
        user32.TranslateMessage(byref(event))
        user32.DispatchMessageW(byref(event))
