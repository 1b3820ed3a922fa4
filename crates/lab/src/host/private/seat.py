"""The person at a headless Wayland desktop.

Each line of standard input is a JSON array: the name of a function and its arguments. Each line of
standard output is a result. Input goes through the compositors' private doors, which deskhand leaves alone.
"""

import ctypes
import json
import os
import select
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, Gio, GLib

DESKTOP = os.environ["XDG_CURRENT_DESKTOP"]
BUS = Gio.bus_get_sync(Gio.BusType.SESSION)
State = Atspi.StateType
EVDEV = {"a": 30, "alt": 56, "backspace": 14, "caps_lock": 58, "ctrl": 29, "shift": 42}
LEFT_BUTTON = 0x110


def call(service: str, path: str, method: str, signature: str = "", *arguments: object) -> Any:
    interface, name = method.rsplit(".", 1)
    body = GLib.Variant(f"({signature})", arguments)
    return BUS.call_sync(service, path, interface, name, body, None, 0, -1, None).unpack()


class Mutter:
    SERVICE = "org.gnome.Mutter.RemoteDesktop"

    def __init__(self) -> None:
        path = "/org/gnome/Mutter/RemoteDesktop"
        (self.session,) = call(self.SERVICE, path, f"{self.SERVICE}.CreateSession")
        self.send("Start")
        # The first event of each kind makes its device, without which no app has the focus.
        self.move(0, 0)
        self.tap("shift")
        overview = ("org.gnome.Shell", "OverviewActive", GLib.Variant("b", False))
        call("org.gnome.Shell", "/org/gnome/Shell", "org.freedesktop.DBus.Properties.Set", "ssv", *overview)

    def send(self, method: str, signature: str = "", *arguments: object) -> None:
        call(self.SERVICE, self.session, f"{self.SERVICE}.Session.{method}", signature, *arguments)

    def move(self, dx: float, dy: float) -> None:
        self.send("NotifyPointerMotionRelative", "dd", dx, dy)

    def tap(self, chord: str) -> None:
        for code, is_down in strokes(chord):
            self.send("NotifyKeyboardKeycode", "ub", code, is_down)

    def click(self, widget: Any) -> None:
        """Only the Shell's own widgets know where they are."""
        box = widget.get_extents(Atspi.CoordType.SCREEN)
        self.move(-10_000, -10_000)
        self.move(box.x + box.width / 2, box.y + box.height / 2)
        for is_down in True, False:
            self.send("NotifyPointerButton", "ib", LEFT_BUTTON, is_down)


class KWin:
    POINTER, KEYBOARD = 1, 4
    SEAT_ADDED, DEVICE_RESUMED = 3, 8

    def __init__(self) -> None:
        door = ("org.kde.KWin", "/org/kde/KWin/EIS/RemoteDesktop", "org.kde.KWin.EIS.RemoteDesktop")
        both = GLib.Variant("(i)", (3,))
        _, files = BUS.call_with_unix_fd_list_sync(*door, "connectToEIS", both, None, 0, -1, None, None)
        self.library = ctypes.CDLL("libei.so.1")
        self.context = self.ei("new_sender", None)
        self.ei("setup_backend_fd", self.context, files.get(0))
        self.devices: dict[int, ctypes.c_void_p] = {}
        while len(self.devices) < 2:
            select.select([self.library.ei_get_fd(self.context)], [], [])
            self.ei("dispatch", self.context)
            while event := self.ei("get_event", self.context):
                self.take(event)

    def ei(self, name: str, *arguments: object) -> ctypes.c_void_p:
        function = getattr(self.library, f"ei_{name}")
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function(*arguments))

    def take(self, event: ctypes.c_void_p) -> None:
        kind = self.library.ei_event_get_type(event)
        if kind == self.SEAT_ADDED:
            seat = self.ei("event_get_seat", event)
            self.ei("seat_bind_capabilities", seat, self.POINTER, self.KEYBOARD, None)
        elif kind == self.DEVICE_RESUMED:
            device = self.ei("event_get_device", event)
            self.ei("device_start_emulating", device, 1)
            for ability in self.POINTER, self.KEYBOARD:
                if self.library.ei_device_has_capability(device, ability) & 1:
                    self.devices[ability] = device

    def send(self, ability: int, name: str, *arguments: object) -> None:
        self.ei(f"device_{name}", self.devices[ability], *arguments)
        self.ei("device_frame", self.devices[ability], self.ei("now", self.context))

    def move(self, dx: float, dy: float) -> None:
        self.send(self.POINTER, "pointer_motion", ctypes.c_double(dx), ctypes.c_double(dy))

    def tap(self, chord: str) -> None:
        for code, is_down in strokes(chord):
            self.send(self.KEYBOARD, "keyboard_key", code, is_down)


class Sway:
    def move(self, dx: float, dy: float) -> None:
        quietly("swaymsg", f"seat seat0 cursor move {dx} {dy}")

    def tap(self, chord: str) -> None:
        *modifiers, key = chord.replace("backspace", "BackSpace").replace("caps_lock", "Caps_Lock").split("+")
        quietly("wtype", *(word for name in modifiers for word in ("-M", name)), "-k", key)


def quietly(*command: str) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)


def strokes(chord: str) -> list[tuple[int, bool]]:
    codes = [EVDEV[name] for name in chord.split("+")]
    return [(code, True) for code in codes] + [(code, False) for code in reversed(codes)]


def children(widget: Any) -> list[Any]:
    return [child for at in range(widget.get_child_count()) if (child := widget.get_child_at_index(at))]


def shows(widget: Any) -> bool:
    # GTK 4 calls only its windows showing.
    state = State.VISIBLE if widget.get_toolkit_name() == "GTK" else State.SHOWING
    return bool(widget.get_state_set().contains(state))


def frames(app_name: str) -> list[Any]:
    apps = [app for app in children(Atspi.get_desktop(0)) if app_name in app.get_name()]
    return [frame for app in apps for frame in children(app) if shows(frame)]


def widgets(app_name: str) -> Iterator[Any]:
    waiting = frames(app_name)
    while waiting:
        widget = waiting.pop()
        yield widget
        waiting += filter(shows, children(widget))


def button(app_name: str, *names: str) -> Any:
    is_it = (it for it in widgets(app_name) if "button" in it.get_role_name())
    return next((it for it in is_it if it.get_name().replace("_", "") in names), None)


def windows() -> list[dict[str, object]]:
    return [
        {"title": it.get_name(), "pid": it.get_process_id(), "active": it.get_state_set().contains(State.ACTIVE)}
        for it in frames("")
    ]


def is_asked() -> bool:
    return bool(button("portal", "Share") or button("control-center", "Add") or button("gnome-shell", "Allow"))


def answer(allows: bool) -> bool:
    """Answers the consent dialog that is open, and says whether there was one."""
    if own := button("gnome-shell", "Allow" if allows else "Deny"):
        devices.click(own)
        return True
    if shortcut := button("control-center", "Add" if allows else "Cancel"):
        return bool(shortcut.do_action(0))
    if not button("portal", "Share"):
        return False
    for switch in widgets("portal") if allows else []:
        is_switch = switch.get_role_name() in ("check box", "switch") and switch.get_n_actions()
        if is_switch and not switch.get_state_set().contains(State.CHECKED):
            switch.do_action(0)
    choice = button("portal", "Share" if allows else "Cancel")
    return bool(choice.get_state_set().contains(State.SENSITIVE) and choice.do_action(0))


def stop_sharing() -> bool:
    """Presses GNOME's stop button, which ends this script's own devices too."""
    stop = button("gnome-shell", "Stop Screen Sharing")
    if stop:
        with suppress(GLib.Error):
            devices.click(stop)
    return bool(stop)


def plug_in() -> None:
    global devices
    devices = Mutter()


def scale(factor: float) -> None:
    """Scales every monitor, and puts them side by side."""
    if DESKTOP == "sway":
        return quietly("swaymsg", f"output * scale {factor}")
    config = ("org.gnome.Mutter.DisplayConfig", "/org/gnome/Mutter/DisplayConfig")
    serial, monitors, *_ = call(*config, f"{config[0]}.GetCurrentState")
    layout: list[object] = []
    left = 0
    for (connector, *_), [(mode, width, *_), *_], _ in monitors:
        layout.append((left, 0, factor, 0, not layout, [(connector, mode, {})]))
        left += round(width / factor)
    signature = "uua(iiduba(ssa{sv}))a{sv}"
    call(*config, f"{config[0]}.ApplyMonitorsConfig", signature, serial, 1, layout, {})
    return None


devices: Any = {"GNOME": Mutter, "KDE": KWin, "sway": Sway}[DESKTOP]()
for line in sys.stdin:
    name, *arguments = json.loads(line)
    try:
        result = (getattr(devices, name, None) or globals()[name])(*arguments)
    except (GLib.Error, AttributeError) as error:
        # A window has closed while it was read.
        print(error, file=sys.stderr)
        result = None
    print(json.dumps(result))
