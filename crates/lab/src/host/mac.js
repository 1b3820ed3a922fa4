// Answers one question about a Mac's desktop, in JSON. For `osascript -l JavaScript`.

ObjC.import("AppKit");
ObjC.import("CoreGraphics");

const ON_SCREEN_ONLY = 1;
const WHOLE_SESSION = 0;
const BUTTONS = ["left button", "right button", "middle button"];
const KEYS = {
  36: "enter", 48: "tab", 49: "space", 51: "backspace", 53: "escape", 55: "win", 56: "shift",
  58: "alt", 59: "ctrl", 123: "left", 124: "right", 125: "down", 126: "up",
  ..."asdfhgzxcv§bqweryt123465=97-80]ou[ip", 37: "l", 38: "j", 40: "k", 45: "n", 46: "m",
};

const answers = {
  windows() {
    const list = ObjC.castRefToObject($.CGWindowListCopyWindowInfo(ON_SCREEN_ONLY, 0));
    const windows = ObjC.deepUnwrap(list).filter((window) => window.kCGWindowLayer === 0);
    const front = $.NSWorkspace.sharedWorkspace.frontmostApplication.processIdentifier;
    const active = windows.find((window) => window.kCGWindowOwnerPID === front);
    return windows.map((window) => ({
      id: window.kCGWindowNumber,
      title: window.kCGWindowName || "",
      pid: window.kCGWindowOwnerPID,
      area: ["X", "Y", "Width", "Height"].map((side) => Math.round(window.kCGWindowBounds[side])),
      active: window === active,
    }));
  },

  held() {
    const codes = Object.keys(KEYS).filter((code) => $.CGEventSourceKeyState(WHOLE_SESSION, +code));
    const buttons = BUTTONS.filter((_, number) => $.CGEventSourceButtonState(WHOLE_SESSION, number));
    return codes.map((code) => KEYS[code]).concat(buttons);
  },

  size() {
    return $.NSScreen.screens.objectAtIndex(0).frame.size;
  },
};

// oxlint-disable-next-line no-unused-vars -- osascript calls it
function run([question]) {
  return JSON.stringify(answers[question]());
}
