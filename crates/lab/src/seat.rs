//! The person at a Wayland desktop, and what they see there.

use crate::{Client, Desktop, Reply, Value, json, wait_until};

/// A stand-in for someone at a Wayland desktop. Its input comes from a second injecting client.
pub struct Seat<'a>(pub(crate) &'a Desktop);

impl Seat<'_> {
    fn ask(&self, request: Value) -> Value {
        self.0.session.ask_seat(&request)
    }

    /// Moves the mouse by a distance.
    pub fn move_by(&self, dx: i32, dy: i32) {
        self.ask(json!(["move", dx, dy]));
    }

    /// Presses and releases `"a"`, `"caps_lock"` or a chord such as `"ctrl+alt+shift+backspace"`.
    pub fn tap(&self, chord: &str) {
        self.ask(json!(["tap", chord]));
    }

    /// Whether a consent dialog is open.
    pub fn is_asked(&self) -> bool {
        self.ask(json!(["is_asked"])) == true
    }

    /// Waits for a consent dialog, and allows or refuses all that it asks for.
    #[track_caller]
    pub fn answer(&self, allows: bool) {
        wait_until("a consent dialog is answered", || self.ask(json!(["answer", allows])) == true);
    }

    /// Allows what a consent dialog asks for, if one is open.
    pub fn allow_any(&self) {
        self.ask(json!(["answer", true]));
    }

    /// Makes a call, and allows all that the desktop asks meanwhile.
    #[track_caller]
    pub fn allowing(&self, server: &mut Client, tool: &str, arguments: Value) -> Reply {
        let call = server.begin(tool, arguments);
        wait_until("the call is answered", || {
            self.allow_any();
            server.is_answered(call)
        });
        server.finish(call)
    }

    /// Gives the person a mouse and a keyboard again, once the stop button has had its effect.
    pub fn plug_in(&self) {
        self.ask(json!(["plug_in"]));
    }

    /// Presses the stop button in GNOME's top bar, which ends the person's own devices too.
    #[track_caller]
    pub fn stop_sharing(&self) {
        wait_until("the stop button is pressed", || self.ask(json!(["stop_sharing"])) == true);
    }
}
