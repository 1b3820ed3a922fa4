//! The list or menu that a control opens, wherever its app puts that.
//!
//! It may be a window of its own, a part of the page that the control points to, or only elements
//! that were not there before.

use std::collections::HashSet;
use std::sync::Arc;

use desktop::{
    Abilities, Action, Button, Code, Key, NodeId, NodeKey, Point, Rect, Result, Role, States,
    Window, WindowKind,
};

use super::Control;
use crate::CallContext;
use crate::context::InputTarget;
use crate::input::{self, Aim, Keyboard, Pointer, bring_forward};
use crate::locate::Found;
use crate::model::view::{Element, View};
use crate::model::window::family;

/// A way to open one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    /// The control's own action.
    Expand,
    /// Down, or Right for a submenu.
    Keys,
    Hover,
    Click,
    RightClick,
}

pub(super) struct Popup<'a> {
    /// The control that opens it, as it was last seen.
    pub opener: Control<'a>,
    /// Whether the last reading showed the opener. A page may hide all but its open list.
    pub shows_opener: bool,
    /// What it offered at the last reading.
    pub entries: Vec<Found>,
    /// What else it showed then.
    pub extras: Vec<Found>,
    /// Its own window, if it has one.
    pub window: Option<Window>,
    before: HashSet<NodeId>,
    /// The same by their looks, for apps that make their elements anew.
    looks_before: HashSet<(Role, String, Rect)>,
    windows_before: Vec<Window>,
    /// The entries that it has offered. What comes later, such as a dialog, is no part of it.
    offered: HashSet<NodeId>,
    /// Whether the opener has been seen to say that it is open.
    tells: bool,
    pointer_before: Option<Point>,
}

impl<'a> Popup<'a> {
    /// Takes note of what shows before the popup of `control` opens.
    pub fn of(control: &Control<'a>) -> Result<Self> {
        let context = control.context();
        let mut opener = Control::new(context, control.found.clone(), control.background)?;
        let window = &opener.found.window;
        let never_has_focus =
            matches!(window.kind, WindowKind::Popup | WindowKind::Panel | WindowKind::Menus);
        if !window.focused && !never_has_focus {
            bring_forward(context, &opener.found.window)?;
            opener.found.reread(context)?;
        }
        if opener.element().visible.is_none() && opener.element().node.role != Role::MenuItem {
            input::scroll_into_view(&opener.target, &mut opener.found)?;
        }
        let (tells, windows_before) =
            (opener.element().is_open(), windows(context, &opener.found.window));
        let own = opener
            .found
            .view
            .clone()
            .map_or_else(|| context.reader.visible(&opener.found.window), Ok)?;
        // What is open already has to be told by its roles.
        let controlled = if tells { opener.details().controls } else { Vec::new() };
        let others =
            context.reader.each(&windows_before.iter().collect::<Vec<_>>()).into_iter().flatten();
        let (mut before, mut looks_before) = (HashSet::new(), HashSet::new());
        for view in others.chain([own]) {
            let is_its_own = |each: &Element| {
                tells && is_in_popup_of(&view, each, opener.element(), &controlled)
            };
            for old in
                view.elements.iter().filter(|each| each.visible.is_some() && !is_its_own(each))
            {
                before.insert(old.id());
                looks_before.insert(looks(old));
            }
        }
        Ok(Self {
            opener,
            shows_opener: true,
            entries: Vec::new(),
            extras: Vec::new(),
            window: None,
            before,
            looks_before,
            windows_before: if tells { Vec::new() } else { windows_before },
            offered: HashSet::new(),
            tells,
            pointer_before: context.backend.input.pointer().ok(),
        })
    }

    pub fn context(&self) -> &'a CallContext<'a> {
        self.opener.context()
    }

    /// Tries `routes` until it shows or its opener says that it is open, and says whether it is.
    pub fn open(&mut self, routes: &[Route]) -> Result<bool> {
        if self.tells {
            return self.read().map(|()| true);
        }
        for &route in routes {
            let opener = Control::new(self.context(), self.opener.found.clone(), false)?;
            let is_tried = self.take(route)?;
            let has_opened = || {
                self.read()?;
                Ok(self.tells || self.window.is_some() || !self.entries.is_empty())
            };
            if is_tried && opener.reacts(has_opened)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Says whether the opener has this route.
    fn take(&mut self, route: Route) -> Result<bool> {
        let opener = &mut self.opener;
        match route {
            Route::Expand => opener.try_perform(&Action::Expand),
            Route::Keys => {
                let keys: &[_] = match &opener.element().node {
                    _ if is_in_menu(&opener.found) => &[Key::Right],
                    // There Down by itself may choose the next option.
                    node if node.role == Role::ComboBox && !node.is(States::EDITABLE) => {
                        &[Key::Alt, Key::Down]
                    }
                    _ => &[Key::Down],
                };
                opener.keyboard()?.map_or(Ok(false), |keyboard| keyboard.tap(keys).map(|()| true))
            }
            Route::Hover => {
                Ok(matches!(input::aim(&opener.target, &mut opener.found)?, Aim::At(_)))
            }
            Route::Click => match arrow(&opener.found) {
                Some(arrow) => Control::new(opener.context(), arrow, false)?.click_or_press(),
                None => opener.click_or_press(),
            }
            .map(|()| true),
            Route::RightClick => match opener.aim()? {
                Aim::At(point) => {
                    Pointer::new(&opener.target)?.click(point, Button::Right, 1).map(|()| true)
                }
                Aim::OutOfReach(error) => {
                    opener.try_perform(&Action::ShowMenu)?.then_some(true).ok_or(error)
                }
            },
        }
    }

    /// Looks again.
    pub fn read(&mut self) -> Result<()> {
        let (context, own) = (self.context(), self.opener.found.window.clone());
        let mut places = windows(context, &own);
        self.window = places
            .iter()
            .find(|now| self.windows_before.iter().all(|old| old.id != now.id) && now.id != own.id)
            .cloned();
        // A popover grows and shrinks as it turns to a submenu.
        if places.iter().all(|place| place.id != own.id) {
            places.push(own.clone());
        }
        let views: Vec<_> =
            context.reader.each(&places.iter().collect::<Vec<_>>()).into_iter().flatten().collect();
        let opener = views
            .iter()
            .find(|view| view.window.id == own.id)
            .and_then(|view| self.opener.found.in_later(view));
        self.shows_opener = opener.is_some();
        self.opener.found = opener.unwrap_or_else(|| self.opener.found.clone());
        self.tells |= self.shows_opener && self.opener.element().is_open();

        let (mut entries, mut extras) = (Vec::<Found>::new(), Vec::new());
        for view in &views {
            for (position, element) in view.elements.iter().enumerate() {
                let is_new = element.visible.is_some() && self.is_new(element);
                if is_new && !entries.iter().any(|other| other.element.mirrors(element)) {
                    let is_entry = self.is_entry(view, position);
                    if is_entry { &mut entries } else { &mut extras }
                        .push(Found::in_view(view, element));
                }
            }
        }
        if let Some(window) =
            self.window.as_ref().filter(|it| entries.iter().any(|entry| entry.window.id == it.id))
        {
            entries.retain(|entry| entry.window.id == window.id);
        }
        // Where there are real options, other words are headings and hints.
        if entries.iter().any(|entry| is_option(&entry.element)) {
            entries.retain(|entry| entry.element.node.role != Role::Text);
        }
        (self.entries, self.extras) = (entries, extras);
        Ok(())
    }

    fn is_new(&self, element: &Element) -> bool {
        !self.before.contains(&element.id()) && !self.looks_before.contains(&looks(element))
    }

    fn is_entry(&self, view: &Arc<View>, position: usize) -> bool {
        let (element, opener) = (&view.elements[position], self.opener.element());
        let is_new = |each: &&Element| self.is_new(each);
        let mut new_around = view.ancestors(position).take_while(is_new);
        // A field shows a Clear button or a chip as it opens.
        let is_beside_opener = element.window == opener.window
            && element.node.bounds.is_level_with(opener.node.bounds)
            && new_around.all(|over| !over.is_collection() && over.node.role != Role::Menu);
        let mut around = [element].into_iter().chain(view.ancestors(position).take_while(is_new));
        match element.node.role {
            _ if element.name.is_empty()
                || element.is_field()
                || element.node.role == Role::Document =>
            {
                false
            }
            _ if is_option(element) => true,
            _ if is_beside_opener && opener.opens_popup() => false,
            Role::Text if !element.in_page => view.window.kind == WindowKind::Popup,
            Role::Text => {
                around.any(|over| over.node.can(Abilities::PRESS))
                    && !view
                        .ancestors(position)
                        .any(|over| is_new(&over) && over.is_control() && !over.name.is_empty())
            }
            _ => element.is_control(),
        }
    }

    /// The entries whose roles say that they are options, or all if none does.
    pub fn options(&self) -> impl DoubleEndedIterator<Item = &Found> {
        let has_options = self.entries.iter().any(|entry| is_option(&entry.element));
        self.entries.iter().filter(move |entry| !has_options || is_option(&entry.element))
    }

    /// Its window, if that tells of no entries.
    pub fn blind_window(&mut self) -> Result<Option<Window>> {
        let context = self.context();
        let is_blind = |popup: &Self| popup.window.is_some() && popup.entries.is_empty();
        if is_blind(self) {
            context.until(context.settings.short_timeout(), || {
                self.read().map(|()| !is_blind(self))
            })?;
        }
        Ok(self.window.clone().filter(|_| is_blind(self) && !self.opener.element().in_page))
    }

    /// Waits for a browser's own list to go once an option was clicked, and says whether it has.
    /// Nothing is read meanwhile: Firefox can crash when it is asked about a list that is closing.
    pub fn await_window_closed(&self) -> Result<bool> {
        let (context, opener) = (self.context(), &self.opener.found);
        let Some(own) = self.window.as_ref().filter(|_| opener.element.in_page) else {
            return Ok(false);
        };
        let has_closed = || Ok(windows(context, &opener.window).iter().all(|now| now.id != own.id));
        let has_closed = context.until(context.settings.reaction_timeout(), has_closed)?;
        context.waiter.pause(super::PAGE_STEADY_TIME).map(|()| has_closed)
    }

    /// Takes the entries of the last reading for all that belongs to it. What shows after one of
    /// them is chosen does not.
    pub fn settle_on_entries(&mut self) {
        self.offered.extend(self.entries.iter().map(|entry| entry.element.id()));
    }

    /// Whether it was open at the last reading. One that its opener calls closed is fading out.
    pub fn is_open(&self) -> bool {
        if self.tells && self.shows_opener && self.opener.element().in_page {
            return self.opener.element().is_open();
        }
        self.window.is_some() && !self.opener.element().in_page
            || self
                .entries
                .iter()
                .any(|entry| self.offered.is_empty() || self.offered.contains(&entry.element.id()))
    }

    /// Closes it if it is open. Escape is pressed only then, since it would close a dialog next.
    pub fn close(&mut self) {
        if let Err(error) = self.try_to_close() {
            tracing::debug!("a popup stays open: {error}");
        }
    }

    fn try_to_close(&mut self) -> Result<()> {
        let context = self.context();
        self.read()?;
        if self.offered.is_empty() {
            self.settle_on_entries();
        }
        let opener = Control::new(context, self.opener.found.clone(), false)?;
        let escape = || Keyboard::new(InputTarget::foreground(context)?)?.tap_last(&[Key::Escape]);
        let is_in_front = || {
            Ok::<_, desktop::Error>(
                InputTarget::foreground(context)?
                    .window()
                    .is_some_and(|it| it.app.pid == opener.found.window.app.pid),
            )
        };
        // Each Escape closes one level of a toolkit's menus.
        let levels = || windows(context, &opener.found.window).len();
        while self.window.is_some() && levels() > self.windows_before.len() + 1 && is_in_front()? {
            let before = levels();
            escape()?;
            if !context.until(context.settings.short_timeout(), || Ok(levels() < before))? {
                break;
            }
            self.read()?;
        }
        for attempt in 0..3 {
            if !self.is_open() {
                return Ok(());
            }
            match (attempt, self.pointer_before) {
                (0, _) if is_in_front()? => escape()?,
                (0, _) if opener.try_perform(&Action::CancelMenu)? => {}
                // What opens under the pointer closes when that leaves.
                (1, Some(point)) => Pointer::new(&opener.target)?.move_to(point)?,
                (2, _) if self.tells && self.shows_opener => {
                    self.opener.perform_or_click(&Action::Collapse)?
                }
                _ => continue,
            }
            opener.reacts(|| self.read().map(|()| !self.is_open()))?;
        }
        if self.is_open() { Err(Code::Timeout.because("it ignores Escape")) } else { Ok(()) }
    }
}

pub(super) fn is_in_menu(item: &Found) -> bool {
    let holder = item.lineage().find(|over| matches!(over.node.role, Role::Menu | Role::MenuBar));
    holder.is_some_and(|holder| holder.node.role == Role::Menu)
}

/// The button beside the field of a toolkit's combo box.
fn arrow(combo: &Found) -> Option<Found> {
    let has_field = combo.element.node.role == Role::ComboBox
        && !combo.element.in_page
        && combo.descendants().any(Element::is_field);
    let button = combo
        .descendants()
        .filter(|part| part.node.role == Role::Button)
        .last()
        .filter(|_| has_field)?;
    Some(Found::in_view(combo.view.as_ref()?, button))
}

fn looks(element: &Element) -> (Role, String, Rect) {
    (element.node.role, element.name.clone(), element.node.bounds)
}

/// Whether its role says that it is one of several things to choose from.
pub(super) fn is_option(element: &Element) -> bool {
    match element.node.role {
        Role::MenuItem | Role::RadioButton | Role::TabItem | Role::TreeItem => true,
        // A page's plain lists have items too.
        Role::ListItem | Role::Row | Role::Cell | Role::DataItem => {
            !element.in_page
                || element.node.can(Abilities::SELECT)
                || element.node.is(States::FOCUSABLE)
        }
        _ => false,
    }
}

/// Whether `element` is in what the open `opener` says that it controls, or else in any list of
/// options but the opener's own.
fn is_in_popup_of(
    view: &View,
    element: &Element,
    opener: &Element,
    controlled: &[NodeKey],
) -> bool {
    let lineage = || view.lineage(&element.node.key);
    if controlled.iter().any(|key| view.get(key).is_some()) {
        return lineage().any(|over| controlled.contains(&over.node.key));
    }
    let holder = lineage().find(|over| over.is_collection() || over.node.role == Role::Menu);
    let reach = f64::from(opener.node.bounds.height().max(24));
    view.window.kind == WindowKind::Popup && view.window.id != opener.window
        || holder.is_some_and(|holder| {
            !view.is_within(&opener.node.key, &holder.node.key)
                && holder.node.bounds.distance_to(opener.node.bounds) <= reach
        })
}

/// The open menus and lists of `window` that are windows themselves, front to back.
pub(super) fn windows(context: &CallContext, window: &Window) -> Vec<Window> {
    let windows = context.reader.windows().unwrap_or_default();
    family(&windows, &[window])
        .into_iter()
        .filter(|each| each.kind == WindowKind::Popup)
        .cloned()
        .collect()
}
