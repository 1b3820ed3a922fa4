//! What is kept about a window between calls: its elements, and how best to read it.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use desktop::NodeKey;
use parking_lot::Mutex;

use super::Element;
use crate::uia;
use crate::win32::{Hwnd, MenuTemplate};
use crate::workers::Workers;

/// A window keeps at least its last read, and this many elements from before.
const GENERATION: usize = 10_000;
const WINDOW_LIMIT: usize = 256;
const ELEMENT_LIMIT: usize = 200_000;

type Elements = HashMap<NodeKey, Arc<dyn Element>>;

/// What is known of one top-level window.
pub struct Memory {
    pub window: Hwnd,
    /// The process that calls about it go to.
    pub app: u32,
    pub uia: uia::ReadStrategyCache,
    /// Its title when its web page proved to be in MSAA alone.
    pub msaa_title: Mutex<Option<String>>,
    /// Whether its provider has brought it to the front for an action.
    pub takes_foreground: AtomicBool,
    menu_template: OnceLock<Option<MenuTemplate>>,
    /// The newer generation, then the older.
    elements: Mutex<[Elements; 2]>,
}

impl Memory {
    pub fn new(window: Hwnd, app: u32) -> Self {
        let (uia, msaa_title, takes_foreground, menu_template, elements) = Default::default();
        Self { window, app, uia, msaa_title, takes_foreground, menu_template, elements }
    }

    pub fn menu_template(&self) -> Option<&MenuTemplate> {
        self.menu_template.get_or_init(|| MenuTemplate::load(self.window)).as_ref()
    }

    pub fn element(&self, key: &NodeKey) -> Option<Arc<dyn Element>> {
        self.elements.lock().iter().find_map(|generation| generation.get(key)).cloned()
    }

    /// Releasing an element may call into its app, so it never happens under the lock.
    pub fn keep(&self, key: NodeKey, element: Arc<dyn Element>) {
        let replaced = {
            let [newer, older] = &mut *self.elements.lock();
            (older.remove(&key), newer.insert(key, element))
        };
        drop(replaced);
    }

    /// Once the newer generation is full, forgets the elements that no read has met since the last.
    pub fn age(&self) {
        let forgotten = {
            let [newer, older] = &mut *self.elements.lock();
            (newer.len() >= GENERATION).then(|| std::mem::replace(older, std::mem::take(newer)))
        };
        drop(forgotten);
    }

    fn size(&self) -> usize {
        self.elements.lock().iter().map(Elements::len).sum()
    }
}

/// The memories of the windows that were read most lately.
#[derive(Default)]
pub struct Memories(Mutex<Vec<Arc<Memory>>>);

impl Memories {
    pub fn get(&self, window: Hwnd) -> Option<Arc<Memory>> {
        self.0.lock().iter().rfind(|memory| memory.window == window).cloned()
    }

    /// The memory of `window`, for a read. Those of closed windows go, and the oldest past a limit.
    pub fn visit(&self, window: Hwnd, app: u32, workers: &Workers) -> Arc<Memory> {
        let mut memories = self.0.lock();
        let known = memories.iter().position(|memory| (memory.window, memory.app) == (window, app));
        let visited =
            known.map_or_else(|| Arc::new(Memory::new(window, app)), |at| memories.remove(at));

        let (mut windows, mut elements) = (1, visited.size());
        for at in (0..memories.len()).rev() {
            let memory = &memories[at];
            (windows, elements) = (windows + 1, elements + memory.size());
            if windows > WINDOW_LIMIT || elements > ELEMENT_LIMIT || !memory.window.exists() {
                release(&mut memories, at, workers);
            }
        }
        memories.push(Arc::clone(&visited));
        visited
    }
}

/// Has a worker of the window's app let go of its elements. If none is free, they stay for now.
fn release(memories: &mut Vec<Arc<Memory>>, at: usize, workers: &Workers) {
    let memory = Arc::clone(&memories[at]);
    let started = workers.start(memory.app, Instant::now(), move || {
        let elements = std::mem::take(&mut *memory.elements.lock());
        drop(elements);
        Ok(())
    });
    if started.is_ok() {
        memories.remove(at);
    }
}

#[cfg(test)]
mod tests {
    use desktop::WindowId;

    use super::*;
    use crate::win32::{Control, Kind};

    #[test]
    fn a_window_whose_elements_keep_changing_levels_off_and_keeps_those_still_there() {
        let window = Hwnd::from(WindowId(0));
        let (memory, element) =
            (Memory::new(window, 0), Arc::new(Control::new(window, Kind::Button)));
        for read in 0..100 {
            memory.age();
            memory.keep(NodeKey::new("steady"), element.clone());
            (0..999).for_each(|row| {
                memory.keep(NodeKey::new(format!("{read}.{row}")), element.clone())
            });
            assert!(memory.size() <= 2 * (GENERATION + 1_000));
        }
        let knows = |key: &str| memory.element(&NodeKey::new(key)).is_some();
        assert!(knows("steady") && knows("99.0") && knows("90.0") && !knows("0.0"));
    }
}
