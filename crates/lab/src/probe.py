"""Looks at a Windows desktop from the inside: one request a line, one JSON answer a line."""

import ctypes
import json
import sys
from collections.abc import Callable
from ctypes import byref, wintypes

assert sys.platform == "win32"

PROCESS_SUSPEND_RESUME = 0x0800
PER_MONITOR_AWARE = wintypes.HANDLE(-4)
# Each of these is down whenever its left or right key is.
SIDELESS_MODIFIERS = {0x10, 0x11, 0x12}

user32, kernel32, ntdll = ctypes.windll.user32, ctypes.windll.kernel32, ctypes.windll.ntdll


def held(_: str) -> list[int]:
    keys = set(range(1, 255)) - SIDELESS_MODIFIERS
    return [key for key in sorted(keys) if user32.GetAsyncKeyState(key) & 0x8000]


def windows(_: str) -> list[dict[str, object]]:
    found: list[dict[str, object]] = []

    def visit(handle: int, _: int) -> bool:
        window = wintypes.HWND(handle)
        title = ctypes.create_unicode_buffer(1024)
        if user32.IsWindowVisible(window) and user32.GetWindowTextW(window, title, len(title)):
            pid, corner, area = wintypes.DWORD(), wintypes.POINT(), wintypes.RECT()
            user32.GetWindowThreadProcessId(window, byref(pid))
            user32.ClientToScreen(window, byref(corner))
            user32.GetClientRect(window, byref(area))
            found.append(
                {
                    "id": handle,
                    "title": title.value,
                    "pid": pid.value,
                    "area": [corner.x, corner.y, area.right, area.bottom],
                    "active": handle == user32.GetForegroundWindow(),
                }
            )
        return True

    user32.EnumWindows(ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)(visit), 0)
    return found


def with_process(call: Callable[[wintypes.HANDLE], int], pid: str) -> None:
    process = wintypes.HANDLE(kernel32.OpenProcess(PROCESS_SUSPEND_RESUME, False, int(pid)))
    if status := call(process):
        raise OSError(f"process {pid}: NTSTATUS {status & 0xFFFFFFFF:#x}")
    kernel32.CloseHandle(process)


def screenshot(path: str) -> None:
    from PyQt6.QtGui import QGuiApplication  # Slow to load, and seldom needed.

    app = QGuiApplication([])
    if not app.primaryScreen().grabWindow().save(path):
        raise OSError(f"cannot write {path}")


REQUESTS: dict[str, Callable[[str], object]] = {
    "held": held,
    "windows": windows,
    "freeze": lambda pid: with_process(ntdll.NtSuspendProcess, pid),
    "thaw": lambda pid: with_process(ntdll.NtResumeProcess, pid),
    "screenshot": screenshot,
}

user32.SetProcessDpiAwarenessContext(PER_MONITOR_AWARE)
for line in sys.stdin:
    request, _, argument = line.rstrip("\n").partition(" ")
    print(json.dumps(REQUESTS[request](argument)), flush=True)
