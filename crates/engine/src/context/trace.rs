//! What a call leaves behind for the audit log, a recording or a report.

use parking_lot::Mutex;

use crate::model::sightings::Sightings;

/// How much of what a call sees is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keep {
    /// Nothing.
    #[default]
    Nothing,
    /// Its windows, readings and elements.
    Readings,
    /// Those, and its window's pixels.
    Pixels,
}

/// What a call touched.
#[derive(Debug, Default)]
pub struct Trace {
    pub(super) app: Mutex<Option<String>>,
    /// `None` until text has gone somewhere.
    text_is_public: Mutex<Option<bool>>,
    pub(crate) keep: Keep,
    sightings: Mutex<Sightings>,
}

impl Trace {
    /// A trace from which a [`Scene`](crate::describe::Scene) can be made.
    pub fn keeping(keep: Keep) -> Self {
        Self { keep, ..Self::default() }
    }

    /// The executable of the app that the call was aimed at.
    pub fn app(&self) -> Option<String> {
        self.app.lock().clone()
    }

    /// Whether all the text that the call entered was read back from a field that shows it.
    pub fn may_show_text(&self) -> bool {
        *self.text_is_public.lock() == Some(true)
    }

    pub(crate) fn note_text(&self, is_shown: bool) {
        *self.text_is_public.lock().get_or_insert(true) &= is_shown;
    }

    /// Lets `note` add to the sightings, if they are kept.
    pub(crate) fn note<T>(&self, note: impl FnOnce(&mut Sightings) -> T) -> Option<T> {
        (self.keep > Keep::Nothing).then(|| note(&mut self.sightings.lock()))
    }

    pub(crate) fn take_sightings(&self) -> Sightings {
        std::mem::take(&mut self.sightings.lock())
    }
}
