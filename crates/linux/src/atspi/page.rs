//! Waking a browser's page, which it builds only once somebody shows an interest.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use desktop::{Gap, NodeIndex, States, Tree, Window, WindowKind};
use futures_util::join;

use super::element::Element;
use super::frames::Pairing;
use super::vocabulary::Toolkit;

/// The longest wait for a page, which is paid once for each app.
const TIMEOUT: Duration = Duration::from_secs(3);

const POLL_INTERVAL: Duration = Duration::from_millis(60);

/// Decides, after each read of a window, whether to read it again.
pub struct Wait<'a> {
    pairing: &'a Pairing,
    end: Instant,
    previous: Option<Tree>,
}

impl<'a> Wait<'a> {
    pub fn new(pairing: &'a Pairing, deadline: Instant) -> Self {
        let now = Instant::now();
        // The rest of the time is for the last read.
        let end = now + TIMEOUT.min(deadline.saturating_duration_since(now).mul_f32(0.7));
        Self { pairing, end, previous: None }
    }

    /// Whether `tree` is as good as it will get. If its page is still missing, it is marked.
    pub async fn is_over(&mut self, tree: &mut Tree, window: &Window) -> bool {
        let Pairing { app, root, .. } = self.pairing;
        let has_page = root.toolkit().is_browser() && window.kind == WindowKind::Main;
        if !has_page || tree.gap() == Some(Gap::Budget) {
            return true;
        }
        let page = tree.walk(Tree::ROOT).find(|&index| tree[index].is(States::WEB));
        let dormant = page.is_none_or(|page| is_hollow(tree, page));
        if dormant {
            self.wake(page.map(|page| &tree[page].key)).await;
        }
        // Firefox fetches each kind of fact from a page when it is first asked for, and meanwhile
        // answers with blanks.
        let filling = root.toolkit() == Toolkit::Gecko && self.previous.as_ref() != Some(tree);
        if (dormant || filling) && !app.awaited.load(Ordering::Relaxed) && Instant::now() < self.end
        {
            self.previous = Some(tree.clone());
            tokio::time::sleep(POLL_INTERVAL).await;
            return false;
        }
        app.awaited.store(true, Ordering::Relaxed);
        if dormant && page.is_some() {
            tree.mark(Gap::DormantPage);
        }
        true
    }

    /// Chromium takes these questions as the sign of an assistive tool.
    async fn wake(&self, page: Option<&desktop::NodeKey>) {
        let Pairing { app, root, .. } = self.pairing;
        let page = match page {
            Some(key) => Element::in_app(app, key).await.ok(),
            None => None,
        };
        let object = page.as_ref().map_or(root, |page| &page.object);
        let centre = root.extents().await.centre();
        let _ = join!(object.attributes(), object.labelled_by(), object.at(centre));
    }
}

/// A page that is merely blank still has a size or a title.
fn is_hollow(tree: &Tree, page: NodeIndex) -> bool {
    tree.children(page).is_empty() && tree[page].bounds.is_empty() && tree[page].name.is_empty()
}
