//! Options that show only once their control has opened a list.

use desktop::{Action, Code, Result, Role, States};

use super::face::Face;
use super::search::OptionSearch;
use super::{Wanted, list, no_option};
use crate::locate::{Found, pixels};
use crate::model::outcome::{Doubt, Effect};
use crate::model::phrase::Phrase;
use crate::text::loose;
use crate::widget::control::Seen;
use crate::widget::popup::{Popup, Route, is_option};
use crate::widget::{Control, PAGE_STEADY_TIME, sight};

/// How often an option that has gone is sought again.
const STALE_RETRIES: usize = 2;

pub(super) fn choose(control: &mut Control, wanted: &Wanted) -> Result<Option<Effect>> {
    let (before, element) = (Face::of(control.context(), &control.found), control.element());
    let is_combo_box = element.node.role == Role::ComboBox;
    // Text that was typed into an open box is no choice yet.
    if let ([name], true) =
        (&wanted.names[..], is_combo_box && !element.is_open() && !wanted.is_whole_set)
    {
        let is_typed_choice = !element.in_page && before.typed.as_ref() == Some(name);
        if before.holds(name) || is_typed_choice {
            return Ok(Some(Effect::CONFIRMED));
        }
        if select_in_closed_list(control, name)? {
            // Some toolkits open the list to reach an option, and leave it so.
            if control.found.again(control.context()).is_ok_and(|now| now.is_open()) {
                control.perform(&Action::Collapse).ok();
            }
            return Picking { control, before, seen: Vec::new() }.confirm(wanted);
        }
    }
    if control.background {
        return Err(control.needs_foreground());
    }
    let mut picking = Picking { control, before, seen: Vec::new() };
    picking.pick_all(wanted)?;
    picking.confirm(wanted)
}

/// For a combo box that keeps its options inside it, and lets them be chosen there.
fn select_in_closed_list(control: &Control, name: &str) -> Result<bool> {
    let element = control.element();
    if element.in_page && element.node.is(States::EDITABLE) {
        return Ok(false);
    }
    match list::find(control, name) {
        Ok(option) => Control::new(control.context(), option, control.background)?
            .try_perform(&Action::Select),
        // A script may list only a few for screen readers, or make its options as it opens.
        Err(miss)
            if miss.code == Code::NotFound
                && (miss.details.is_empty() || element.in_page && !control.background) =>
        {
            Ok(false)
        }
        Err(error) => Err(error),
    }
}

struct Picking<'c, 'a> {
    control: &'c mut Control<'a>,
    before: Face,
    /// The names of the options that have shown.
    seen: Vec<String>,
}

impl<'a> Picking<'_, 'a> {
    fn pick_all(&mut self, wanted: &Wanted) -> Result<()> {
        let mut popup = Popup::of(self.control)?;
        let picked = self.pick_each(&mut popup, wanted);
        popup.close();
        self.control.found = popup.opener.found;
        picked
    }

    fn pick_each(&mut self, popup: &mut Popup<'a>, wanted: &Wanted) -> Result<()> {
        self.open(popup)?;
        let is_named = |entry: &Found| {
            wanted.names.iter().any(|name| loose(name) == loose(&entry.element.name))
        };
        let unwanted = popup.entries.iter().filter(|entry| {
            wanted.is_whole_set && self.is_one_of_several(popup, entry) && !is_named(entry)
        });
        let unwanted: Vec<_> = unwanted.map(|entry| entry.element.name.clone()).collect();
        let steps = wanted
            .names
            .iter()
            .map(|name| (name, true))
            .chain(unwanted.iter().map(|name| (name, false)));
        for (done, (name, selected)) in steps.enumerate() {
            if done > 0 {
                self.reopen(popup)?;
            }
            self.pick_with_retries(popup, name, selected).map_err(|error| {
                if done == 0 { error } else { error.after(done, wanted.names.len(), "options") }
            })?;
        }
        // A list for one choice closes by itself, and Escape must not come after that.
        let stays_open = wanted.is_whole_set || popup.entries.iter().any(takes_several);
        let timeout = if stays_open {
            PAGE_STEADY_TIME
        } else {
            self.control.context().settings.reaction_timeout()
        };
        self.control.context().until(timeout, || popup.read().map(|()| !popup.is_open())).map(drop)
    }

    fn open(&self, popup: &mut Popup) -> Result<()> {
        let element = self.control.element();
        let takes_text = element.node.is(States::EDITABLE) && element.in_page;
        let routes: &[_] = match element.in_page {
            true if takes_text => &[Route::Keys],
            true if element.opens_popup() => &[Route::Expand, Route::Keys, Route::Click],
            false if element.opens_popup() => &[Route::Expand, Route::Click],
            // A button that says nothing of a list may do anything when it is pressed.
            _ => &[Route::Hover],
        };
        match popup.open(routes)? {
            false if !element.opens_popup() && !takes_text => Err(self
                .control
                .cannot("tells of no list; if it opens a menu, use the action menu")),
            false if !takes_text => Err(self.control.cannot("opened no list; Click it, and look")),
            _ => Ok(()),
        }
    }

    fn reopen(&self, popup: &mut Popup<'a>) -> Result<()> {
        if popup.is_open() {
            return Ok(());
        }
        self.await_opener(popup)?;
        *popup = Popup::of(&popup.opener)?;
        self.open(popup)
    }

    /// A page may draw its options anew, or close its list late, between the search and the click.
    fn pick_with_retries(
        &mut self,
        popup: &mut Popup<'a>,
        name: &str,
        selected: bool,
    ) -> Result<()> {
        for _ in 0..STALE_RETRIES {
            match self.pick(popup, name, selected) {
                Err(error) if error.code == Code::Stale => {}
                picked => return picked,
            }
            self.control.context().waiter.pause(PAGE_STEADY_TIME)?;
            popup.read()?;
            self.reopen(popup)?;
        }
        self.pick(popup, name, selected)
    }

    /// Makes the option called `name` selected, or not. If it is `STALE`, nothing was clicked.
    fn pick(&mut self, popup: &mut Popup, name: &str, selected: bool) -> Result<()> {
        let context = self.control.context();
        let face = Face::of(context, &popup.opener.found);
        if selected && popup.opener.element().node.role == Role::ComboBox && face.holds(name) {
            return Ok(());
        }
        if let Some(window) = popup.blind_window()? {
            return sight::click(context, &window, name)?
                .map_err(|options| no_option(self.control, name, options));
        }
        let mut search = OptionSearch::new(popup);
        let option = search.find(name).and_then(|option| {
            let option =
                option.ok_or_else(|| no_option(self.control, name, search.seen.clone()))?;
            option.obstacle().map_or(Ok(option), Err)
        });
        self.seen.append(&mut search.seen);
        let option = option
            .inspect_err(|_| _ = search.undo(self.before.typed.as_deref().unwrap_or_default()))?;
        if self.is_one_of_several(popup, &option) == selected {
            return Ok(());
        }
        popup.read()?;
        popup.settle_on_entries();
        let face = Face::of(context, &popup.opener.found);
        let mut option = Control::new(context, option, false)?;
        // An option's own action may take the focus from the field, which closes the list unchosen.
        // A list item's own action only highlights it.
        let needs_keys = option.element().node.is(States::UNPLACED)
            && option.element().node.role != Role::MenuItem;
        match if needs_keys {
            super::arrows::choose(popup, &option)
        } else {
            option.click_or_press()
        } {
            Err(error)
                if matches!(error.code, Code::Covered | Code::Timeout)
                    && option.try_perform(&Action::Select)? => {}
            clicked => clicked?,
        }
        if popup.await_window_closed()? {
            return popup.read();
        }
        let has_reacted = || {
            popup.read()?;
            let is_toggled = option
                .found
                .again(context)
                .map_or(true, |now| now.is_chosen() != option.element().is_chosen());
            Ok(!popup.is_open() || is_toggled || Face::of(context, &popup.opener.found) != face)
        };
        option.reacts(has_reacted).map(drop)
    }

    /// Whether `entry` is selected, so that a click would take it out again. Pages also call an option
    /// selected that is only highlighted, and of those there is just one.
    fn is_one_of_several(&self, popup: &Popup, entry: &Found) -> bool {
        let is_highlight = || {
            let is_alone = popup
                .entries
                .iter()
                .filter(|each| is_option(&each.element) && each.element.is_chosen())
                .count()
                < 2;
            is_alone
                && entry.element.in_page
                && entry.element.node.toggle.is_none()
                && !self.before.shows(&entry.element.name, &[])
        };
        entry.element.is_chosen() && takes_several(entry) && !is_highlight()
    }

    /// Pixels can confirm a choice, but a misreading must not deny one.
    fn seen_by_sight(&self, wanted: &Wanted) -> Seen {
        let Found { window, element, .. } = &self.control.found;
        let area = element.visible.filter(|area| !area.is_empty() && !self.control.background);
        let pixels =
            area.and_then(|area| pixels::read(self.control.context(), window, Some(area)).ok());
        let choices = pixels.iter().flat_map(|it| &it.phrases).map(Phrase::text).collect();
        let face = Face { typed: None, choices };
        if wanted.names.iter().all(|name| face.holds(name)) { Seen::Wanted } else { Seen::Nothing }
    }

    fn await_opener(&self, popup: &mut Popup) -> Result<()> {
        let context = self.control.context();
        context
            .until(context.settings.reaction_timeout(), || {
                popup.read().map(|()| popup.shows_opener)
            })
            .map(drop)
    }

    fn confirm(self, wanted: &Wanted) -> Result<Option<Effect>> {
        let (context, found) = (self.control.context(), &self.control.found);
        let face = || -> Result<_> {
            let view = context.reader.visible(&found.window)?;
            let alone = || found.again(context).map(|element| Found::in_view(&view, &element));
            Ok(Face::of(context, &found.in_later(&view).map_or_else(alone, Ok)?))
        };
        let shows_all = |face: &Face| wanted.names.iter().all(|name| face.shows(name, &self.seen));
        if context.wait(context.settings.reaction_timeout(), || Ok(face().ok()))?.is_none() {
            return Ok(
                (found.element.node.role == Role::ComboBox).then_some(Effect::Sent(Doubt::Gone))
            );
        }
        if found.element.node.role != Role::ComboBox {
            return Ok(face()
                .is_ok_and(|face| shows_all(&face) && face != self.before)
                .then_some(Effect::CONFIRMED));
        }
        let effect = self.control.confirm_by(&wanted.names.join(", "), || {
            let face = face()?;
            let is_unwanted =
                |other: &&String| wanted.names.iter().all(|name| loose(name) != loose(other));
            let shows_another = self
                .seen
                .iter()
                .filter(is_unwanted)
                .any(|other| face.holds(other) || face.typed.as_ref() == Some(other));
            let text = face.texts().find(|text| **text != found.element.name).cloned();
            Ok(match text {
                _ if shows_all(&face) && !(wanted.is_whole_set && shows_another) => Seen::Wanted,
                None if found.element.node.value.is_none() => self.seen_by_sight(wanted),
                Some(text) if face != self.before && !shows_another && !self.seen.is_empty() => {
                    Seen::Unclear(text)
                }
                text => Seen::Other(text.unwrap_or_default()),
            })
        });
        effect.map(Some)
    }
}

/// Whether its list lets several be selected.
fn takes_several(entry: &Found) -> bool {
    entry.lineage().any(|over| over.node.is(States::MULTISELECT))
        || entry.element.node.role == Role::CheckBox
}
