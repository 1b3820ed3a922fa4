//! The calls that a model might make.

use lab::json;

use super::Soak;
use crate::board::{self, KEYS};

pub const NOTE: &str = r#"edit "Note""#;

impl Soak<'_> {
    /// Makes one call, chosen at random.
    pub(super) fn work(&mut self) {
        let index = self.random.usize(..self.boards.len());
        let window = self.boards[index].board.title.clone();
        let text: String =
            (0..self.random.usize(1..20)).map(|_| self.random.alphanumeric()).collect();
        let file = self.desktop.spell(self.desktop.path("note.txt"));
        let (tool, arguments) = match self.random.u32(..100) {
            0..20 => return self.click(index),
            20..23 => (
                "Act",
                json!({"window": window, "target": NOTE, "action": "set_value", "value": text}),
            ),
            23..25 => {
                ("Type", json!({"window": window, "target": NOTE, "text": text, "method": "paste"}))
            }
            25..27 => {
                let there = json!({"window": window, "target": NOTE, "condition": "element_exists", "timeout": 1});
                let clear = json!({"window": window, "target": NOTE, "text": "", "clear": true});
                let steps = [("WaitFor", there), ("Type", clear)];
                (
                    "Batch",
                    json!({"steps": steps.map(|(tool, args)| json!({"tool": tool, "args": args}))}),
                )
            }
            // It waits on the app's events until its time is up.
            27..28 => {
                let gone = json!({"window": window, "target": NOTE, "condition": "element_gone", "timeout": 0.2});
                ("WaitFor", gone)
            }
            28..29 => ("Read", json!({"window": window, "mode": "menu"})),
            29..30 => (
                "Clipboard",
                json!({"mode": "set", "format": "html", "text": format!("<b>{text}</b>")}),
            ),
            30..34 => return self.click_on_the_dead(),
            34..46 => ("Snapshot", json!({"window": window})),
            46..52 => ("Snapshot", json!({"diff": true})),
            52..54 => ("Snapshot", json!({"use_vision": true})),
            54..56 => ("Screenshot", json!({"window": window})),
            56..62 => ("Find", json!({"window": window, "target": "button"})),
            62..68 => ("Read", json!({"window": window, "target": NOTE})),
            68..78 => {
                ("Type", json!({"window": window, "target": NOTE, "text": text, "clear": true}))
            }
            78..82 => ("Shortcut", json!({"shortcut": "ctrl+shift+f5"})),
            82..86 => ("Scroll", json!({"window": window, "target": NOTE})),
            86..90 => ("Window", json!({"mode": "list"})),
            90..93 => ("Window", json!({"mode": "focus", "window": window})),
            93..96 => (
                "FileSystem",
                json!({"mode": "write", "path": file, "content": text, "overwrite": true}),
            ),
            96..98 => ("Clipboard", json!({"mode": "set", "text": text})),
            _ => ("Process", json!({"mode": "list"})),
        };
        self.call(tool, arguments);
    }

    /// Clicks a key by a target, or by the label it got when its board opened.
    pub(super) fn click(&mut self, index: usize) {
        let (key, witness) = (self.random.usize(..KEYS), &self.boards[index]);
        let arguments = if self.random.bool() {
            json!({"label": witness.labels[key]})
        } else {
            json!({"window": witness.board.title, "target": board::key(key)})
        };
        let reply = self.call("Click", arguments);
        self.boards[index].clicked(key, &reply);
    }

    fn click_on_the_dead(&mut self) {
        if let Some(&label) = self.random.choice(&self.dead_labels) {
            let reply = self.call("Click", json!({"label": label}));
            assert!(reply.is_error(), "#{label} is gone, and yet: {reply}");
        }
    }
}
