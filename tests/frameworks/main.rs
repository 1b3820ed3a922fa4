//! The frameworks that Windows apps are made with, judged by each app's own state.
#![cfg(not(target_os = "macos"))]

macro_rules! soft { ($c:expr, $($t:tt)*) => { if !$c { eprintln!("!!FAULT {}: {}", std::panic::Location::caller(), format!($($t)*)) } } }
mod chromium;
mod swing;
mod winforms;
mod wpf;
mod wx;

use lab::{App, Client, Desktop, Framework, Orders, Reply, Value, json};

/// The order form, and a server that has seen it.
struct Shop {
    server: Client,
    orders: Orders,
    /// The form's state after the last step.
    state: Value,
    /// The snapshot that labels are taken from.
    seen: Reply,
    desktop: Desktop,
}

impl Shop {
    fn open(desktop: Desktop, framework: Framework) -> Self {
        let orders = Orders::start(&desktop, framework);
        // Wine's UI Automation takes 20 to 70 ms an element, where that of Windows takes 1 ms.
        let is_slow = cfg!(target_os = "linux")
            && matches!(
                framework,
                Framework::WinForms | Framework::Wpf | Framework::ChromiumWithUia
            );
        let mut serve = desktop.deskhand(&["serve"]);
        let mut server =
            Client::start(serve.envs(is_slow.then_some(("DESKHAND_APP_TIMEOUT", "10"))));
        let seen =
            server.wait_for_reply("Snapshot", json!({"window": "Orders"}), r#"button "Save""#);
        eprintln!("{seen}");
        Self { server, state: orders.state(), orders, seen, desktop }
    }

    /// Makes a call in the form's window unless it names another.
    fn call(&mut self, tool: &str, mut arguments: Value) -> Reply {
        if arguments.get("window").is_none() && arguments.get("label").is_none() {
            arguments["window"] = "Orders".into();
        }
        let started = std::time::Instant::now();
        let reply = self.server.call(tool, arguments.clone());
        eprintln!("{:.1?} {tool} {arguments}\n{reply}", started.elapsed());
        reply
    }

    fn look(&mut self) -> &Reply {
        self.seen = self.call("Snapshot", json!({}));
        &self.seen
    }

    /// Makes a call, which has to be confirmed and to make these `changes` and no others.
    #[track_caller]
    fn step(&mut self, tool: &str, arguments: Value, changes: Value) {
        let reply = self.call(tool, arguments);
        soft!(reply.is_confirmed(), "{reply}");
        self.expect(changes);
    }

    /// The same for a command that changes nothing on screen, and is only logged.
    #[track_caller]
    fn run(&mut self, tool: &str, arguments: Value, command: &str) {
        let reply = self.call(tool, arguments);
        soft!(!reply.is_error(), "{reply}");
        self.expect(json!({"log": [command]}));
    }

    #[track_caller]
    fn act(&mut self, target: &str, action: &str, changes: Value) {
        self.step("Act", json!({"target": target, "action": action}), changes);
    }

    #[track_caller]
    fn act_with(&mut self, target: &str, action: &str, value: &str, changes: Value) {
        self.step("Act", json!({"target": target, "action": action, "value": value}), changes);
    }

    #[track_caller]
    fn menu(&mut self, path: &str, changes: Value) {
        self.step("Act", json!({"action": "menu", "value": path}), changes);
    }

    fn read(&mut self, target: &str, mode: &str) -> Reply {
        self.call("Read", json!({"target": target, "mode": mode}))
    }

    /// `changes` has the new values, and under `log` the new entries.
    #[track_caller]
    fn expect(&mut self, changes: Value) {
        for (name, value) in changes.as_object().unwrap() {
            match self.state[name].as_array_mut().filter(|_| name == "log") {
                Some(log) => log.extend(value.as_array().unwrap().iter().cloned()),
                None => self.state[name] = value.clone(),
            }
        }
        let now = self.orders.state();
        soft!(now == self.state, "{now}\nwanted {}", self.state);
        self.state = now;
    }

    /// Answers the dialog of `File > Options...`.
    #[track_caller]
    fn answer_options(&mut self) {
        self.step("Type", json!({"window": "Options", "target": "edit", "text": "Ada"}), json!({}));
        self.step(
            "Click",
            json!({"window": "Options", "target": r#"button "OK""#}),
            json!({"log": ["OK Ada"]}),
        );
    }

    /// Lays another app's window over the form, with the focus.
    fn cover(&mut self) -> App {
        let cover = self.desktop.launch(&mut self.desktop.command("notepad"), "Notepad");
        self.server.ok("Window", json!({"mode": "maximize", "window": "Notepad"}));
        self.server.ok("Window", json!({"mode": "focus", "window": "Notepad"}));
        cover
    }

    /// Does `action` while the window of [`Self::cover`] stays in front.
    #[track_caller]
    fn act_behind(&mut self, target: &str, action: &str, value: Option<&str>, changes: Value) {
        let mut arguments = json!({"target": target, "action": action, "background": true});
        value.inspect(|&value| arguments["value"] = value.into());
        self.step("Act", arguments, changes);
        soft!(self.desktop.wait_for_window("Notepad").active, "not in front");
    }
}
