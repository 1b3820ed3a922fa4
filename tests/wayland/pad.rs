//! A small window in each toolkit, which tells what reaches it.

use lab::{App, Client, Desktop, Page, Value, json, wait_for};

pub const MARK: &str = r#"button "Mark""#;

const PAGE: &str = "<script>document.title = 'Pad'; heard = []</script>\
    <button style='margin: 90px 0 0 170px' onpointerdown='const box = this.getBoundingClientRect(); \
        heard.push(`off by ${Math.round(event.x - box.x - box.width / 2)} ${Math.round(event.y - box.y - box.height / 2)}`)'\
    >Mark</button><input aria-label=Note oninput='heard.push(`note ${value}`)'>";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toolkit {
    Gtk3,
    Gtk4,
    Qt,
    Chromium,
}

pub const TOOLKITS: [Toolkit; 4] = [Toolkit::Gtk3, Toolkit::Gtk4, Toolkit::Qt, Toolkit::Chromium];

/// Its title is `Pad`, and it has the button `Mark` and the field `Note`.
pub enum Pad {
    Native(App),
    Page(Page),
}

impl Pad {
    /// Returns once `server` can see it.
    pub fn open(desktop: &Desktop, server: &mut Client, toolkit: Toolkit) -> Self {
        let pad = match toolkit {
            Toolkit::Chromium => {
                let mut page = Page::start(desktop, Desktop::chromium);
                page.open(PAGE);
                Self::Page(page)
            }
            _ => Self::Native(desktop.launch(&mut Self::command(desktop, toolkit, "Pad"), "Pad")),
        };
        wait_for("the pad has a place", || {
            let seen = server.call("Snapshot", json!({"window": "Pad"}));
            seen.find(MARK).ok_or(seen)
        });
        pad
    }

    pub fn command(desktop: &Desktop, toolkit: Toolkit, title: &str) -> std::process::Command {
        let script = if toolkit == Toolkit::Qt { "pad_qt" } else { "pad_gtk" };
        let mut python = desktop.python(format!("tests/wayland/{script}.py"));
        python.args(
            [(Toolkit::Gtk3, "3"), (Toolkit::Gtk4, "4")]
                .iter()
                .filter(|it| it.0 == toolkit)
                .map(|it| it.1),
        );
        python.arg(title);
        python
    }

    /// What it has said that starts with `kind`, without that.
    pub fn heard(&self, kind: &str) -> Vec<String> {
        let all = match self {
            Self::Native(app) => app.stdout(),
            Self::Page(page) => page.eval("heard.join('\\n')").as_str().unwrap().to_owned(),
        };
        all.lines()
            .filter_map(|line| Some(line.strip_prefix(kind)?.trim_start().to_owned()))
            .collect()
    }

    pub fn note(&self) -> String {
        self.heard("note").pop().unwrap_or_default()
    }

    /// Clicks the button, which has to be hit in its middle.
    #[track_caller]
    pub fn assert_click_lands(&self, server: &mut Client, what: impl std::fmt::Debug) {
        let before = self.heard("off by").len();
        let reply = server.ok("Click", on_pad(MARK));
        let miss = wait_for(&format!("{what:?} is clicked"), || {
            self.heard("off by").get(before).cloned().ok_or(&reply)
        });
        assert!(
            miss.split(' ').all(|it| it.parse::<i32>().unwrap().abs() <= 2),
            "{what:?}: off by {miss}"
        );
    }

    /// Waits until the server has seen it go.
    pub fn close(self, server: &mut Client) {
        server.call("Window", json!({"mode": "close", "window": "Pad"}));
        drop(self);
        wait_for("the pad has gone", || {
            let listed = server.ok("Window", json!({}));
            if listed.contains("Pad") { Err(listed) } else { Ok(()) }
        });
    }
}

pub fn on_pad(target: &str) -> Value {
    json!({"window": "Pad", "target": target})
}

pub fn typing(text: &str) -> Value {
    json!({"window": "Pad", "target": r#"edit "Note""#, "text": text, "clear": true})
}
