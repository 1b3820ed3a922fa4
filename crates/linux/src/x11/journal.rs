//! Records on the display what our input has changed, so that the next server can undo it if this
//! one is killed.
//!
//! The record is a text property of the root window. Its writer owns the selection of the same
//! name, which the X server frees when that process ends.

use std::fmt;

use x11rb::protocol::xproto::{ConnectionExt as _, Keycode, PropMode};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};
use xkeysym::Keysym;

use super::server::{Answer, Server};
use crate::input_method::Suspended;

/// One thing that has to be undone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Key(Keycode),
    Button(u8),
    Remapped(Keycode, Keysym),
    Suspended(Suspended),
}

/// What has yet to be undone.
#[derive(Default)]
pub(super) struct Journal(Vec<Entry>);

impl Journal {
    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    /// Call it before the change, so that the X server never has the change without its record.
    pub fn add(&mut self, server: &Server, entry: Entry) -> Answer<()> {
        self.0.push(entry);
        self.write(server)
    }

    pub fn remove(&mut self, server: &Server, entry: &Entry) -> Answer<()> {
        self.0.retain(|kept| kept != entry);
        self.write(server)
    }

    /// Takes over the entries of a server that has ended, if it left any.
    pub fn adopt(&mut self, server: &Server) -> Answer<Vec<Entry>> {
        let name = server.atoms._DESKHAND_JOURNAL;
        let (owner, text) =
            (server.conn.get_selection_owner(name)?, server.ask(server.root, name)?);
        if owner.reply()?.owner != NONE {
            return Ok(Vec::new());
        }
        self.0 = text.text()?.lines().filter_map(Entry::parse).collect();
        Ok(self.0.clone())
    }

    fn write(&self, server: &Server) -> Answer<()> {
        let Server { conn, root, atoms, unseen, .. } = server;
        let name = atoms._DESKHAND_JOURNAL;
        let text: String = self.0.iter().map(|entry| format!("{entry}\n")).collect();
        conn.set_selection_owner(*unseen, name, CURRENT_TIME)?;
        conn.change_property8(PropMode::REPLACE, *root, name, atoms.UTF8_STRING, text.as_bytes())?;
        Ok(())
    }
}

impl Entry {
    fn parse(line: &str) -> Option<Self> {
        let (kind, rest) = line.split_once(' ').unwrap_or((line, ""));
        Some(match kind {
            "key" => Self::Key(rest.parse().ok()?),
            "button" => Self::Button(rest.parse().ok()?),
            "remapped" => {
                let (keycode, keysym) = rest.split_once(' ')?;
                Self::Remapped(keycode.parse().ok()?, Keysym::new(keysym.parse().ok()?))
            }
            "fcitx" => Self::Suspended(Suspended::Fcitx),
            "ibus" => Self::Suspended(Suspended::Ibus { engine: rest.to_owned() }),
            _ => return None,
        })
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(keycode) => write!(f, "key {keycode}"),
            Self::Button(button) => write!(f, "button {button}"),
            Self::Remapped(keycode, keysym) => write!(f, "remapped {keycode} {}", keysym.raw()),
            Self::Suspended(Suspended::Fcitx) => write!(f, "fcitx"),
            Self::Suspended(Suspended::Ibus { engine }) => write!(f, "ibus {engine}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_entry_reads_back_and_other_lines_are_skipped() {
        for entry in [
            Entry::Key(37),
            Entry::Button(1),
            Entry::Remapped(93, Keysym::Cyrillic_zhe),
            Entry::Suspended(Suspended::Fcitx),
            Entry::Suspended(Suspended::Ibus { engine: "table:a b".into() }),
        ] {
            assert_eq!(Entry::parse(&entry.to_string()), Some(entry));
        }
        assert_eq!(["", "key", "key 999", "pedal 1"].map(Entry::parse), [const { None }; 4]);
    }
}
