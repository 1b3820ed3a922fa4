//! Waking a browser's page, which it builds only once somebody shows an interest.

use std::sync::atomic::Ordering;

use desktop::{Gap, NodeIndex, States, Tree, Window, WindowKind};
use futures_util::join;

use super::element::Element;
use super::frames::Pairing;

/// Marks a reading of a browser's window whose page is missing, and asks for that page.
pub async fn wake_if_dormant(pairing: &Pairing, tree: &mut Tree, window: &Window) {
    let Pairing { app, root, .. } = pairing;
    if !root.toolkit().is_browser() || window.kind != WindowKind::Main || tree.gap().is_some() {
        return;
    }
    let object = match tree.walk(Tree::ROOT).find(|&index| tree[index].is(States::WEB)) {
        Some(page) if !is_hollow(tree, page) => return app.is_awake.store(true, Ordering::Relaxed),
        Some(page) => Element::in_app(app, &tree[page].key).await.ok().map(|page| page.object),
        // Not every window of a browser has a page.
        None if app.is_awake.load(Ordering::Relaxed) => return,
        None => None,
    };
    tree.mark(Gap::DormantPage);
    // Chromium takes these questions as the sign of an assistive tool.
    let (object, centre) = (object.as_ref().unwrap_or(root), root.extents().await.centre());
    let _ = join!(object.attributes(), object.labelled_by(), object.at(centre));
}

/// A page that is merely blank still has a size or a title.
fn is_hollow(tree: &Tree, page: NodeIndex) -> bool {
    tree.children(page).is_empty() && tree[page].bounds.is_empty() && tree[page].name.is_empty()
}
