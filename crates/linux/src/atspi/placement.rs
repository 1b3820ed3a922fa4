//! Windows whose parts count their positions in different ways.

use desktop::{Node, Role, States};
use futures_util::future::join_all;

use super::basic::when;
use super::object::Object;
use super::space::Space;
use super::vocabulary::Kind;

/// How the positions in one window lie on the desktop.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    outer: Space,
    inner: Option<(Part, Space)>,
    /// Whether open menus belong to the window, and lie where nothing tells.
    pub holds_popups: bool,
}

/// The part of a window that counts the other way.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    /// Chromium scales the positions of its own controls, and not those in a page.
    Page,
    /// LibreOffice may be wrong about where its own controls are, while GTK's around them are right.
    OfficeControls,
}

/// Where in a window an element is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Outer,
    /// In its [`Part`].
    Inner,
    /// In a popup that it holds.
    Popup,
}

impl From<Space> for Placement {
    fn from(outer: Space) -> Self {
        Self { outer, inner: None, holds_popups: false }
    }
}

impl Placement {
    pub fn split(outer: Space, part: Part, inner: Space) -> Self {
        Self { inner: (inner != outer).then_some((part, inner)), ..outer.into() }
    }

    pub fn space(self, zone: Zone) -> Space {
        match (zone, self.inner) {
            (Zone::Popup, _) => Space::Unknown,
            (Zone::Inner, Some((_, space))) => space,
            _ => self.outer,
        }
    }

    /// `node` with its bounds on the desktop.
    pub fn place(self, mut node: Node, zone: Zone) -> Node {
        let space = self.space(zone);
        node.states.set(States::UNPLACED, space == Space::Unknown && !node.bounds.is_empty());
        Node { bounds: space.to_desktop(node.bounds), ..node }
    }

    /// The zone of `object`, whose parent is in `zone`.
    pub async fn zone_of_child(self, object: &Object, zone: Zone) -> Zone {
        let is_inner = match self.inner {
            _ if zone == Zone::Popup => return zone,
            Some((Part::Page, _)) => {
                zone == Zone::Inner || object.kind().await == Ok(Kind::DOCUMENT_WEB)
            }
            Some((Part::OfficeControls, _)) => !object.attributes().await.contains_key("toolkit"),
            None => false,
        };
        if is_inner { Zone::Inner } else { Zone::Outer }
    }

    /// Whether a `child` of a `parent` starts a popup that the window holds.
    pub fn starts_popup(self, parent: Kind, child: Kind, in_page: bool) -> bool {
        let is_list = matches!(child.role(), Role::Menu | Role::List);
        self.holds_popups
            && match in_page {
                // A page draws its own menus, but not the list of a `<select>`.
                true => parent == Kind::COMBO_BOX && child == Kind::MENU,
                // In GTK 3 a menu is also the item that opens it.
                false => {
                    parent == Kind::MENU
                        || child == Kind::POPUP_MENU
                        || parent == Kind::COMBO_BOX && is_list
                }
            }
    }

    pub async fn zone(self, object: &Object) -> Zone {
        let has_zones = self.holds_popups || matches!(self.inner, Some((Part::Page, _)));
        let line =
            when(has_zones, async { [vec![object.clone()], object.ancestors().await].concat() });
        let line = line.await.unwrap_or_default();
        let kinds =
            Vec::from_iter(join_all(line.iter().map(Object::kind)).await.into_iter().flatten());
        let in_page = kinds.contains(&Kind::DOCUMENT_WEB);
        let zone = match kinds.windows(2).any(|pair| self.starts_popup(pair[1], pair[0], in_page)) {
            true => Zone::Popup,
            false if in_page => Zone::Inner,
            false => Zone::Outer,
        };
        self.zone_of_child(object, zone).await
    }
}
