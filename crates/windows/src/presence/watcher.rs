//! The thread that Windows calls for every input event.
//!
//! All input on the desktop waits for this thread, so it takes no lock and only posts to a channel.

use std::cell::RefCell;
use std::sync::mpsc::Sender;
use std::time::Instant;

use desktop::{Button, Held, PersonEvent, Point, Result};
use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::System::RemoteDesktop::{
    NOTIFY_FOR_THIS_SESSION, WTSRegisterSessionNotification,
};
use windows::Win32::System::Threading::{
    GetCurrentThread, SetThreadPriority, THREAD_PRIORITY_TIME_CRITICAL,
};
use windows::Win32::UI::Accessibility::{HWINEVENTHOOK, SetWinEventHook};
use windows::Win32::UI::Input::KeyboardAndMouse::VIRTUAL_KEY;
use windows::Win32::UI::WindowsAndMessaging::{
    CallNextHookEx, EVENT_SYSTEM_DESKTOPSWITCH, HC_ACTION, HWND_MESSAGE, KBDLLHOOKSTRUCT, LLKHF_UP,
    MSLLHOOKSTRUCT, WH_KEYBOARD_LL, WH_MOUSE_LL, WINDOW_EX_STYLE, WINEVENT_OUTOFCONTEXT, WM_INPUT,
    WM_LBUTTONDOWN, WM_LBUTTONUP, WM_MBUTTONDOWN, WM_MBUTTONUP, WM_MOUSEHWHEEL, WM_MOUSEMOVE,
    WM_MOUSEWHEEL, WM_RBUTTONDOWN, WM_RBUTTONUP, WM_WTSSESSION_CHANGE, WM_XBUTTONDOWN,
    WM_XBUTTONUP,
};
use windows_core::w;

use super::Signal;
use super::hook::{Hook, Pulse};
use super::keys::Keystrokes;
use super::motion::Odometer;
use super::raw::{self, RawEvent};
use super::touch::Touch;
use crate::input::{TAG, keys, mouse};
use crate::pump::{self, OwnWindow};

/// Marks the scan code of a key that Windows makes up, such as the Ctrl that comes with AltGr.
const SIMULATED: u32 = 0x200;

thread_local! {
    /// Hook procedures take no context, so this is how they find it.
    #[allow(clippy::missing_const_for_thread_local, reason = "it misfires on the GNU target")]
    static WATCHER: RefCell<Option<Watcher>> = const { RefCell::new(None) };
}

struct Watcher {
    signals: Sender<Signal>,
    keyboard: Hook,
    mouse: Hook,
    keystrokes: Keystrokes,
    odometer: Odometer,
    touch: Touch,
    _window: OwnWindow,
}

/// Makes this thread the watcher. It has to call [`pump::run`] next.
pub fn install(signals: Sender<Signal>) -> Result<()> {
    let (class, style) = (w!("DeskhandPresence"), WINDOW_EX_STYLE(0));
    let window = OwnWindow::new(class, Some(on_message), style, Some(HWND_MESSAGE))?;
    raw::subscribe(window.raw())?;
    let switch = EVENT_SYSTEM_DESKTOPSWITCH;
    // SAFETY: the window is ours and the callback is static. None of these is essential: a lock also
    // switches desktops, and every call checks the desktop for itself.
    unsafe {
        let _ = SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
        let _ = WTSRegisterSessionNotification(window.raw(), NOTIFY_FOR_THIS_SESSION);
        SetWinEventHook(switch, switch, None, Some(on_desktop_switch), 0, 0, WINEVENT_OUTOFCONTEXT);
    }
    WATCHER.set(Some(Watcher {
        signals,
        keyboard: Hook::install(WH_KEYBOARD_LL, Some(on_key))?,
        mouse: Hook::install(WH_MOUSE_LL, Some(on_mouse))?,
        keystrokes: Keystrokes::default(),
        odometer: Odometer::new(mouse::position().ok()),
        touch: Touch::default(),
        _window: window,
    }));
    Ok(())
}

impl Watcher {
    /// Tells whether to swallow the key.
    fn key(&mut self, event: &KBDLLHOOKSTRUCT) -> bool {
        self.keyboard.pulse = Pulse::at(Instant::now());
        // Injected keys that are not ours count: a person may be using an on-screen keyboard.
        if event.dwExtraInfo == TAG || event.scanCode & SIMULATED != 0 {
            return false;
        }
        let key = keys::key(VIRTUAL_KEY(event.vkCode as u16));
        let verdict = self.keystrokes.judge(key, !event.flags.contains(LLKHF_UP));
        self.report(verdict.report);
        verdict.swallow
    }

    fn mouse(&mut self, message: u32, event: &MSLLHOOKSTRUCT) {
        let now = Instant::now();
        self.mouse.pulse = Pulse::at(now);
        let point = Point::new(event.pt.x, event.pt.y);
        match (message, event.dwExtraInfo) {
            (WM_MOUSEMOVE, TAG) => self.odometer.moved_by_us(point, now),
            (WM_MOUSEMOVE, _) => self.odometer.moved_by_another(point, event.time),
            (_, TAG) => {}
            _ => self.report(button_or_wheel(message)),
        }
    }

    fn raw(&mut self, event: RawEvent) {
        let now = Instant::now();
        let hook = match event {
            RawEvent::Keyboard => &mut self.keyboard,
            RawEvent::Touch => {
                let is_gesture = self.touch.reported(now);
                return self.report(is_gesture.then_some(PersonEvent::Scrolled));
            }
            RawEvent::OwnMouse(point) => {
                self.odometer.moved_by_us(point, now);
                &mut self.mouse
            }
            RawEvent::Mouse { device, report, stamp } => {
                self.touch.moved_pointer();
                let motion = self.odometer.measure(device, report, stamp, now);
                self.report(motion.map(|motion| PersonEvent::Moved { device, motion }));
                &mut self.mouse
            }
        };
        if hook.pulse.has_stopped(now) {
            self.renew();
        }
    }

    /// Keys may have come up unseen, so the record of them starts again too.
    fn renew(&mut self) {
        self.keystrokes = Keystrokes::default();
        let working = self.keyboard.renew().and(self.mouse.renew()).is_ok();
        let _ = self.signals.send(Signal::HooksRenewed { working });
    }

    fn report(&self, event: Option<PersonEvent>) {
        if let Some(event) = event {
            let _ = self.signals.send(Signal::Person(event));
        }
    }
}

fn button_or_wheel(message: u32) -> Option<PersonEvent> {
    let held = |button| Some(Held::Button(button));
    Some(match message {
        WM_LBUTTONDOWN => PersonEvent::Pressed(held(Button::Left)),
        WM_RBUTTONDOWN => PersonEvent::Pressed(held(Button::Right)),
        WM_MBUTTONDOWN => PersonEvent::Pressed(held(Button::Middle)),
        WM_XBUTTONDOWN => PersonEvent::Pressed(None),
        WM_LBUTTONUP => PersonEvent::Released(held(Button::Left)),
        WM_RBUTTONUP => PersonEvent::Released(held(Button::Right)),
        WM_MBUTTONUP => PersonEvent::Released(held(Button::Middle)),
        WM_XBUTTONUP => PersonEvent::Released(None),
        WM_MOUSEWHEEL | WM_MOUSEHWHEEL => PersonEvent::Scrolled,
        _ => return None,
    })
}

/// Does nothing in a callback that interrupts another, where a panic would end the process.
fn with_watcher<T>(act: impl FnOnce(&mut Watcher) -> T) -> Option<T> {
    WATCHER.try_with(|cell| cell.try_borrow_mut().ok()?.as_mut().map(act)).ok()?
}

unsafe extern "system" fn on_key(code: i32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    let swallow = code == HC_ACTION.cast_signed() && {
        // SAFETY: with this code, `lparam` points to the event for the length of the call.
        let event = unsafe { &*(lparam.0 as *const KBDLLHOOKSTRUCT) };
        with_watcher(|watcher| watcher.key(event)) == Some(true)
    };
    // Even the chord goes down the chain, so that other deskhand servers stop too.
    // SAFETY: the arguments are those that Windows gave.
    let others = unsafe { CallNextHookEx(None, code, wparam, lparam) };
    if swallow { LRESULT(1) } else { others }
}

unsafe extern "system" fn on_mouse(code: i32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    if code == HC_ACTION.cast_signed() {
        // SAFETY: with this code, `lparam` points to the event for the length of the call.
        let event = unsafe { &*(lparam.0 as *const MSLLHOOKSTRUCT) };
        with_watcher(|watcher| watcher.mouse(wparam.0 as u32, event));
    }
    // SAFETY: the arguments are those that Windows gave.
    unsafe { CallNextHookEx(None, code, wparam, lparam) }
}

unsafe extern "system" fn on_message(
    window: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
) -> LRESULT {
    if message == WM_WTSSESSION_CHANGE {
        with_watcher(Watcher::renew);
    } else if message == WM_INPUT
        && let Some(event) = raw::read(lparam)
    {
        with_watcher(|watcher| watcher.raw(event));
    }
    // SAFETY: the arguments are those that Windows gave.
    unsafe { pump::default_procedure(window, message, wparam, lparam) }
}

extern "system" fn on_desktop_switch(
    _: HWINEVENTHOOK,
    _: u32,
    _: HWND,
    _: i32,
    _: i32,
    _: u32,
    _: u32,
) {
    with_watcher(Watcher::renew);
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::thread;
    use std::time::Duration;

    use desktop::{Input, InputEvent, Key};
    use windows::Win32::UI::Input::KeyboardAndMouse::{
        KEYBD_EVENT_FLAGS, KEYEVENTF_KEYUP, VK_F24, keybd_event,
    };
    use windows::Win32::UI::WindowsAndMessaging::{GetDesktopWindow, SetForegroundWindow};

    use super::*;
    use crate::input::SystemInput;

    fn another_program_taps_f24() {
        // Wine has no Raw Input while nothing is in front, as when another test's window has closed.
        // SAFETY: the calls take no pointers.
        let _ = unsafe { SetForegroundWindow(GetDesktopWindow()) };
        for way in [KEYBD_EVENT_FLAGS(0), KEYEVENTF_KEYUP] {
            // SAFETY: the call takes no pointers.
            unsafe { keybd_event(VK_F24.0 as u8, 0, way, 0) };
        }
    }

    #[test]
    fn a_removed_hook_comes_back_and_reports_every_key_but_ours() {
        let (signals, inbox) = mpsc::channel();
        thread::spawn(|| {
            install(signals).unwrap();
            with_watcher(|watcher| watcher.keyboard.remove());
            pump::run();
        });
        let ours = Held::Key(Key::Function(23));
        let deadline = Instant::now() + Duration::from_secs(120);
        let mut signals = std::iter::from_fn(|| {
            assert!(Instant::now() < deadline, "the hook stays silent");
            SystemInput::default().send(&[InputEvent::Down(ours), InputEvent::Up(ours)]).unwrap();
            another_program_taps_f24();
            Some(inbox.recv_timeout(Duration::from_millis(50)).ok())
        })
        .flatten();

        assert_eq!(signals.next(), Some(Signal::HooksRenewed { working: true }));
        let theirs = Some(Held::Key(Key::Function(24)));
        let tap = [PersonEvent::Pressed(theirs), PersonEvent::Released(theirs)].map(Signal::Person);
        let seen: Vec<_> = signals.skip_while(|signal| *signal != tap[0]).take(6).collect();
        assert_eq!(seen, tap.repeat(3));
    }
}
