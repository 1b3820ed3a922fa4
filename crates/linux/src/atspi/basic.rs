//! The role, states and box of an object.

use desktop::{Rect, Role, Scope};
use futures_util::future::OptionFuture;
use futures_util::join;

use super::gtk4;
use super::object::{Answer, Object};
use super::vocabulary::{Kind, State, Toolkit};

/// What is asked of every object, and decides what else is.
pub struct BasicProperties {
    pub object: Object,
    pub kind: Kind,
    pub state: State,
    /// In the app's coordinates. Empty when it is nowhere, or was not asked.
    pub extents: Rect,
    /// Whether it told its extents, even empty ones.
    pub has_box: bool,
}

impl BasicProperties {
    pub async fn read(object: Object, scope: Scope) -> Answer<Self> {
        Self::read_with(None, object, scope).await
    }

    /// `None` if its states say that it is not drawn, which spares the other questions. Apps keep
    /// about as many hidden widgets as they show.
    pub async fn read_if_shown(object: Object) -> Answer<Option<Self>> {
        let state = object.state().await?;
        // See `is_showing` for what is editable.
        if !object.toolkit().shows(state) && !state.contains(State::EDITABLE) {
            return Ok(None);
        }
        Self::read_with(Some(state), object, Scope::Visible).await.map(Some)
    }

    async fn read_with(state: Option<State>, object: Object, scope: Scope) -> Answer<Self> {
        let state = async {
            match state {
                Some(state) => Ok(state),
                None => object.state().await,
            }
        };
        let extents = when(scope == Scope::Visible, object.try_extents());
        let (kind, state, extents) = join!(object.kind(), state, extents);
        let extents = extents.and_then(Result::ok);
        let (has_box, extents) = (extents.is_some(), extents.unwrap_or_default());
        let mut basic = Self { state: state?, kind: kind?, extents, has_box, object };
        let is_recycled = basic.object.toolkit() == Toolkit::Gtk4
            && matches!(basic.kind, Kind::LIST_ITEM | Kind::TABLE_ROW);
        if is_recycled && gtk4::is_unmapped(&basic).await {
            basic.extents = Rect::default();
        }
        Ok(basic)
    }

    pub fn has(&self, state: State) -> bool {
        self.state.intersects(state)
    }

    pub fn is_showing(&self) -> bool {
        // A part of a Writer document that was asked for while it was out of view never says so.
        let is_placed_text = self.object.toolkit() == Toolkit::Atk
            && matches!(
                self.kind,
                Kind::HEADING | Kind::PARAGRAPH | Kind::TABLE | Kind::TABLE_CELL
            )
            && self.has(State::EDITABLE)
            && self.extents.area() > 1;
        self.object.toolkit().shows(self.state) || is_placed_text
    }

    pub fn role(&self) -> Role {
        let toolkit = self.object.toolkit();
        match self.kind.role() {
            // ATK has one object for a menu and the item that opens it.
            Role::Menu if self.kind == Kind::MENU && self.has(State::SELECTABLE) => Role::MenuItem,
            // A paragraph in a word processor, or an editable part of a page.
            Role::Group if self.state.contains(State::EDITABLE | State::FOCUSABLE) => Role::Edit,
            Role::Heading if self.has(State::EDITABLE) && !toolkit.is_browser() => Role::Edit,
            // In a page, a label holds its words and often its field.
            Role::Text if self.kind == Kind::LABEL && toolkit.is_browser() => Role::Group,
            // An item of an icon view.
            Role::Image if self.has(State::SELECTABLE) => Role::ListItem,
            role => role,
        }
    }

    /// Whether it is one of LibreOffice's shapes, whose text is in its paragraphs.
    pub fn is_text_box(&self) -> bool {
        self.kind == Kind::PANEL && self.role() == Role::Edit && !self.object.toolkit().is_browser()
    }

    /// Whether its children may be too many to ask for unseen.
    pub fn is_grid(&self) -> bool {
        !self.object.toolkit().is_browser()
            && matches!(self.kind.role(), Role::Table | Role::Tree | Role::List)
    }
}

/// Runs `question` only if it is `wanted`.
pub fn when<F: Future>(wanted: bool, question: F) -> OptionFuture<F> {
    wanted.then_some(question).into()
}
