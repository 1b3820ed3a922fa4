//! The order form, a server that has seen it, and the steps that the tests are written in.

use lab::{App, Client, Desktop, Framework, Orders, Reply, Value, json};

pub struct Shop {
    server: Client,
    orders: Orders,
    /// The form's state after the last step.
    state: Value,
    /// The last snapshot.
    pub seen: Reply,
    desktop: Desktop,
}

impl Shop {
    pub fn open(desktop: Desktop, framework: Framework) -> Self {
        let orders = Orders::start(&desktop, framework);
        let mut server = desktop.serve_patiently();
        let seen =
            server.wait_for_reply("Snapshot", json!({"window": "Orders"}), r#"button "Save""#);
        Self { server, state: orders.state(), orders, seen, desktop }
    }

    /// Makes a call in the form's window unless it names another.
    pub fn call(&mut self, tool: &str, mut arguments: Value) -> Reply {
        if arguments.get("window").is_none() && arguments.get("label").is_none() {
            arguments["window"] = "Orders".into();
        }
        self.server.call(tool, arguments)
    }

    pub fn look(&mut self) -> &Self {
        self.seen = self.call("Snapshot", json!({}));
        self
    }

    /// The last snapshot has a line for `element` that holds `part`.
    #[track_caller]
    pub fn shows(&self, element: &str, part: &str) -> &Self {
        let is_shown = self.seen.text().lines().any(|it| it.contains(element) && it.contains(part));
        assert!(is_shown, "no {element} with {part} in:\n{}", self.seen);
        self
    }

    #[track_caller]
    pub fn lacks(&self, part: &str) -> &Self {
        assert!(!self.seen.contains(part), "{part} is in:\n{}", self.seen);
        self
    }

    /// Makes a call, which has to be confirmed and to make these `changes` and no others.
    #[track_caller]
    pub fn step(&mut self, tool: &str, arguments: Value, changes: Value) {
        let reply = self.call(tool, arguments);
        assert!(reply.is_confirmed(), "{reply}");
        self.expect(changes);
    }

    /// The same for a call whose effect the tree does not show.
    #[track_caller]
    pub fn send(&mut self, tool: &str, arguments: Value, changes: Value) {
        let reply = self.call(tool, arguments);
        assert!(!reply.is_error(), "{reply}");
        self.expect(changes);
    }

    /// Makes a call, which has to fail with `code` and change nothing.
    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value, code: &str) {
        let reply = self.call(tool, arguments);
        assert!(reply.is_error() && reply.code() == code, "not {code}: {reply}");
        self.expect(json!({}));
    }

    #[track_caller]
    pub fn type_in(&mut self, target: &str, text: &str, changes: Value) {
        self.step("Type", json!({"target": target, "text": text}), changes);
    }

    #[track_caller]
    pub fn act(&mut self, target: &str, action: &str, changes: Value) {
        self.step("Act", json!({"target": target, "action": action}), changes);
    }

    #[track_caller]
    pub fn act_with(&mut self, target: &str, action: &str, value: &str, changes: Value) {
        self.step("Act", json!({"target": target, "action": action, "value": value}), changes);
    }

    #[track_caller]
    pub fn menu(&mut self, path: &str, changes: Value) {
        self.step("Act", json!({"action": "menu", "value": path}), changes);
    }

    /// Clicks a button that only writes `command` to the log.
    #[track_caller]
    pub fn click(&mut self, target: &str, command: &str) {
        self.send("Click", json!({"target": target}), json!({"log": [command]}));
    }

    #[track_caller]
    pub fn save(&mut self) {
        let press = json!({"target": r#"button "Save""#, "action": "press"});
        self.send("Act", press, json!({"log": ["save"]}));
    }

    /// Reads `target`, which has to give each of `parts` and change nothing.
    #[track_caller]
    pub fn reads(&mut self, target: &str, mode: &str, parts: &[&str]) {
        let reply = self.call("Read", json!({"target": target, "mode": mode}));
        let is_right = !reply.is_error() && parts.iter().all(|part| reply.contains(part));
        assert!(is_right, "no {parts:?} in:\n{reply}");
        self.expect(json!({}));
    }

    /// Selects `words` in a field and reads them, and is refused the password.
    #[track_caller]
    pub fn select_words(&mut self, field: &str, words: &str) {
        self.act_with(field, "select_text", words, json!({}));
        self.reads(field, "selection", &[words]);
        self.refused("Read", json!({"target": r#"edit "Secret""#}), "PERMISSION_DENIED");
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
        lab::wait_eq(|| self.orders.state(), self.state.clone());
    }

    /// Answers the dialog of `File > Options...`.
    #[track_caller]
    pub fn answer_options(&mut self) {
        self.step("Type", json!({"window": "Options", "target": "edit", "text": "Ada"}), json!({}));
        let accept = json!({"window": "Options", "target": r#"button "OK""#});
        self.step("Click", accept, json!({"log": ["OK Ada"]}));
    }

    /// Gives the focus to another app, whose window hides the form `wholly` or in part.
    pub fn cover(&mut self, wholly: bool) -> App {
        let cover = self.desktop.launch(&mut self.desktop.command("notepad"), "Notepad");
        let place = match wholly {
            true => json!({"mode": "maximize", "window": "Notepad"}),
            false => {
                json!({"mode": "move", "window": "Notepad", "window_loc": [0, 0], "window_size": [300, 300]})
            }
        };
        self.server.ok("Window", place);
        self.server.ok("Window", json!({"mode": "focus", "window": "Notepad"}));
        cover
    }

    /// Does `action` while the window of [`Self::cover`] stays in front.
    #[track_caller]
    pub fn act_behind(&mut self, target: &str, action: &str, value: Option<&str>, changes: Value) {
        let mut arguments = json!({"target": target, "action": action, "background": true});
        value.inspect(|&value| arguments["value"] = value.into());
        self.step("Act", arguments, changes);
        assert!(self.desktop.wait_for_window("Notepad").active, "the form came to the front");
    }
}
