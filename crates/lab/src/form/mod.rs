//! One form, built with each toolkit, which tells its own state and can be rigged.
//!
//! | Control | Starts as | Behaves |
//! |---|---|---|
//! | edits `Name`, `City` | `Ada`, `ship to Oslo today` | Enter in any edit presses `Save` |
//! | edit `Amount` | `4711` | takes only digits |
//! | edit `Code` | empty | takes 4 characters |
//! | edit `Fixed` | `KEEP` | is read-only |
//! | edit `Notes` | two lines | a `!` in it opens a dialog, which a space answers with `Reload` |
//! | check box `Gift`, combo box `Size` | clear, `Small` | `Size` offers `Medium` and `Large` too |
//! | list `Fruit` | nothing selected | shows a few of `Fruit 1` to `Fruit 40`, and takes several |
//! | buttons `Save`, `Delete account` | | note their presses; `Save` counts them in a label |

use serde_json::Value;

use crate::{App, Client, Desktop, json, wait_for};
#[cfg(target_os = "linux")]
use crate::{Browser, Page};

/// The form, in a window whose title starts with `Profile`.
pub struct Form {
    host: Host,
    requests: usize,
}

enum Host {
    Native(App),
    #[cfg(target_os = "linux")]
    Page(Page),
}

/// What the form does with input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rig {
    /// What it should.
    None,
    /// Nothing.
    Dead,
    /// `Name` and `City` turn `a` into `o`, and `Size` picks the option after the chosen one. Other
    /// controls are dead.
    Wrong,
}

impl Form {
    /// With GTK 3 on Linux, and with the system's own controls on Windows.
    #[track_caller]
    pub fn native(desktop: &Desktop) -> Self {
        let source = desktop.pick(include_str!("gtk.py"), include_str!("win32.py"));
        let app = desktop.launch(&mut desktop.python(desktop.write("form.py", source)), "Profile");
        Self { host: Host::Native(app), requests: 0 }
    }

    /// As a page.
    #[cfg(target_os = "linux")]
    #[track_caller]
    pub fn in_browser(desktop: &Desktop, browser: Browser) -> Self {
        let mut page = Page::start(desktop, browser);
        page.open(include_str!("page.html"));
        Self { host: Host::Page(page), requests: 0 }
    }

    /// A server that has seen the form. An app publishes its tree some time after its window.
    #[track_caller]
    pub fn serve(desktop: &Desktop) -> Client {
        let mut server = desktop.serve();
        server.wait_for_reply("Snapshot", json!({"window": "Profile"}), r#"button "Save""#);
        server
    }

    /// What each control holds, by its name, and under `pressed` the buttons that were, in order.
    #[track_caller]
    pub fn state(&mut self) -> Value {
        self.tell("state")
    }

    /// Decides what the form does from now on.
    #[track_caller]
    pub fn rig(&mut self, rig: Rig) {
        self.tell(&format!("{rig:?}").to_lowercase());
    }

    /// Starts a label that changes every 100 ms, and a title that changes every second.
    #[track_caller]
    pub fn start_clock(&mut self) {
        self.tell("clock");
    }

    #[track_caller]
    fn tell(&mut self, command: &str) -> Value {
        self.requests += 1;
        match &mut self.host {
            Host::Native(app) => {
                app.send(command);
                wait_for("the form answers", || {
                    let answer = app.stdout().lines().nth(self.requests - 1).map(str::parse);
                    answer.and_then(Result::ok).ok_or("no answer")
                })
            }
            #[cfg(target_os = "linux")]
            Host::Page(page) => page.eval(&format!("obey('{command}')")),
        }
    }
}

/// Declares tests that run on the [`Form`] in each toolkit, as `NAME::gtk`, `NAME::win32`,
/// `NAME::chromium` and `NAME::firefox`. Only `win32` exists on a Windows host.
#[macro_export]
macro_rules! on_each_form {
    ($(fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $body:block)*) => {$(
        fn $name($($parameter: $type),*) $body

        mod $name {
            use $crate::{Desktop, Form};

            fn run(desktop: &Desktop, start: impl Fn(&Desktop) -> Form) {
                let mut form = start(desktop);
                super::$name(&mut form, &mut Form::serve(desktop));
            }

            #[cfg(target_os = "linux")]
            #[test]
            fn gtk() {
                run(&Desktop::linux(), Form::native);
            }

            #[test]
            #[cfg_attr(target_os = "macos", ignore = "needs Windows or Wine")]
            fn win32() {
                run(&Desktop::windows(), Form::native);
            }

            #[cfg(target_os = "linux")]
            #[test]
            fn chromium() {
                run(&Desktop::linux(), |desktop| Form::in_browser(desktop, Desktop::chromium));
            }

            #[cfg(target_os = "linux")]
            #[test]
            fn firefox() {
                run(&Desktop::linux(), |desktop| Form::in_browser(desktop, Desktop::firefox));
            }
        }
    )*};
}
