//! What happens to the desktop between calls.

use lab::{System, json, run, wait_until};

use super::Soak;
use super::calls::NOTE;
use super::witness::Witness;
use crate::board::{self, Board};

const MOST_BOARDS: usize = 4;

impl Soak<'_> {
    /// Each kind of trouble comes in turn, to a board chosen at random.
    pub(super) fn make_trouble(&mut self, turn: usize) {
        let index = self.random.usize(..self.boards.len());
        match turn % 7 {
            1 if self.boards.len() < MOST_BOARDS => self.open(),
            2 => self.cancel(index),
            3 => self.freeze(index),
            4 => self.kill_during_a_call(index),
            // The lab finds a compositor's windows over that bus.
            6 if self.desktop.system() == System::Linux && !self.desktop.is_wayland() => {
                self.restart_accessibility_bus()
            }
            _ => self.shift(index),
        }
        self.assert_nothing_held();
    }

    pub(super) fn open(&mut self) {
        self.opened += 1;
        let board = Board::open(self.desktop, &format!("Board {:04}", self.opened));
        let snapshot = board.snapshot(&mut self.server);
        let labels = std::array::from_fn(|key| snapshot.label(&board::key(key)));
        assert!(!labels.iter().any(|label| self.dead_labels.contains(label)), "a label came back");
        self.boards.push(Witness::new(board, labels));
    }

    pub(super) fn kill(&mut self, index: usize) {
        let witness = self.boards.remove(index);
        witness.testify();
        self.dead_labels.extend(witness.labels);
    }

    fn kill_during_a_call(&mut self, index: usize) {
        self.boards[index].testify();
        let snapshot = self.server.begin("Snapshot", json!({}));
        self.kill(index);
        let reply = self.server.finish(snapshot);
        self.count(&if reply.is_error() { reply.code() } else { "ok".into() });
        self.open();
    }

    /// Moves a board, often over or under another.
    fn shift(&mut self, index: usize) {
        let corner = [self.random.i32(0..600), self.random.i32(0..400)];
        let window = &self.boards[index].board.title;
        self.call("Window", json!({"mode": "move", "window": window, "window_loc": corner}));
    }

    fn freeze(&mut self, index: usize) {
        self.desktop.freeze(&self.boards[index].board.app);
        self.call("Snapshot", json!({}));
        self.click(index);
        self.work();
        self.desktop.thaw(&self.boards[index].board.app);
        self.boards[index].board.snapshot(&mut self.server);
    }

    /// Cancels a drag while its button is down, and a wait.
    fn cancel(&mut self, index: usize) {
        let window = self.boards[index].board.title.clone();
        if self.call("Click", json!({"window": window, "target": NOTE})).is_error() {
            return;
        }
        let board = &self.boards[index].board;
        let snapshot = board.snapshot(&mut self.server);
        let [x, y] = snapshot.line(NOTE).point;
        // In the empty area, where the board tells of each step.
        let y = y + 60;
        let drag =
            json!({"drag": true, "from_loc": [x + 50, y], "loc": [x + 150, y], "duration": 10});
        let steps = || board.reports("drag").len();
        let before = steps();
        let drag = self.server.begin("Move", drag);
        let wait = json!({"condition": "element_gone", "window": window, "target": NOTE});
        let wait = self.server.begin("WaitFor", wait);
        wait_until("the drag begins", || steps() > before || self.server.is_answered(drag));
        for pending in [drag, wait] {
            self.server.cancel(pending);
            self.count("cancelled");
        }
    }

    /// Ends this desktop's accessibility bus, which the next program to ask for it starts again.
    fn restart_accessibility_bus(&mut self) {
        let launcher = || {
            let mut ask = self.desktop.command("dbus-send");
            ask.args(["--print-reply=literal", "--dest=org.freedesktop.DBus", "/"]);
            ask.args(["org.freedesktop.DBus.GetConnectionUnixProcessID", "string:org.a11y.Bus"]);
            run(&mut ask).stdout.split_whitespace().last().map(String::from)
        };
        let pid = launcher().expect("the accessibility bus is running");
        run(self.desktop.command("sh").args(["-c", r#"kill "$0""#, &pid])).success();
        wait_until("the accessibility bus ends", || launcher().as_ref() != Some(&pid));
        self.work();

        // GTK does not join the new bus, so new boards take the place of the old.
        while !self.boards.is_empty() {
            self.kill(0);
        }
        self.open();
        self.open();
    }
}
