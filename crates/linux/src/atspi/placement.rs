//! Windows whose parts count their positions in two ways.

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
}

/// The part of a window that counts the other way.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    /// Chromium scales the positions of its own controls, and not those in a page.
    Page,
    /// LibreOffice may be wrong about where its own controls are, while GTK's around them are right.
    OfficeControls,
}

impl From<Space> for Placement {
    fn from(outer: Space) -> Self {
        Self { outer, inner: None }
    }
}

impl Placement {
    pub fn split(outer: Space, part: Part, inner: Space) -> Self {
        Self { outer, inner: (inner != outer).then_some((part, inner)) }
    }

    pub fn space(self, is_inner: bool) -> Space {
        self.inner.filter(|_| is_inner).map_or(self.outer, |(_, space)| space)
    }

    /// Whether `object` is in the inner part, given whether its parent is.
    pub async fn is_inner_child(self, object: &Object, is_parent_inner: bool) -> bool {
        match self.inner {
            Some((Part::Page, _)) => {
                is_parent_inner || object.kind().await == Ok(Kind::DOCUMENT_WEB)
            }
            Some((Part::OfficeControls, _)) => !object.attributes().await.contains_key("toolkit"),
            None => false,
        }
    }

    pub async fn is_inner(self, object: &Object) -> bool {
        let ancestors = when(matches!(self.inner, Some((Part::Page, _))), object.ancestors())
            .await
            .unwrap_or_default();
        let is_in_page =
            join_all(ancestors.iter().map(Object::kind)).await.contains(&Ok(Kind::DOCUMENT_WEB));
        self.is_inner_child(object, is_in_page).await
    }
}
