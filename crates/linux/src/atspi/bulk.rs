//! The role, states, name and children of all of an app's objects, in one call.
//!
//! The interface is called `Cache`, but ATK's bridge keeps only a list of objects in it, and asks
//! each for these facts as it answers. So they are as fresh as single calls, and serve one read.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Deserialize;
use tokio::sync::OnceCell;
use zbus::{ObjectPath, OwnedObjectPath, Type};

use super::vocabulary::{Kind, Reference, State};

/// What an object would have answered.
pub struct Facts {
    pub kind: Kind,
    pub state: State,
    pub name: String,
    /// `None` for an object that makes its children on demand.
    pub child_count: Option<usize>,
    /// `None` unless the answer holds exactly the children that the object counts.
    pub children: Option<Vec<Reference>>,
}

#[derive(Default)]
pub struct BulkProperties(HashMap<OwnedObjectPath, Facts>);

/// The bulk read of one walk, which may be put off until the walk turns out to be long.
pub struct Bulk {
    properties: OnceCell<BulkProperties>,
    /// How many objects the walk has met, and at how many the read pays.
    met: AtomicUsize,
    pays_at: usize,
}

impl Bulk {
    pub fn made(properties: BulkProperties) -> Self {
        Self { properties: properties.into(), met: AtomicUsize::new(0), pays_at: 0 }
    }

    pub fn put_off(pays_at: usize) -> Self {
        Self { properties: OnceCell::new(), met: AtomicUsize::new(0), pays_at }
    }

    pub fn properties(&self) -> Option<&BulkProperties> {
        self.properties.get()
    }

    /// Notes that the walk has met `count` more objects, and has `read` made once it pays.
    pub async fn meet(&self, count: usize, read: impl AsyncFnOnce() -> BulkProperties) {
        if self.met.fetch_add(count, Ordering::Relaxed) + count >= self.pays_at {
            self.properties.get_or_init(|| read()).await;
        }
    }
}

/// One entry of the answer to `GetItems`.
#[derive(Deserialize, Type)]
pub struct Item<'a> {
    object: Reference,
    #[serde(borrow)]
    _app: (&'a str, ObjectPath<'a>),
    parent: Reference,
    index: i32,
    child_count: i32,
    _interfaces: Vec<&'a str>,
    name: String,
    role: u32,
    _description: &'a str,
    state: Vec<u32>,
}

impl BulkProperties {
    pub fn of(items: Vec<Item>) -> Self {
        let mut families: HashMap<_, Vec<_>> = HashMap::new();
        for item in items.iter().filter(|item| item.index >= 0) {
            let family = families.entry(item.parent.1.clone()).or_default();
            family.push((item.index, item.object.clone()));
        }
        let entries = items.into_iter().map(|item| {
            let mut family = families.remove(&item.object.1).unwrap_or_default();
            family.sort_by_key(|(index, _)| *index);
            let is_whole = item.child_count >= 0
                && family.iter().map(|(index, _)| *index).eq(0..item.child_count);
            let children = is_whole.then(|| family.into_iter().map(|(_, child)| child).collect());
            let (kind, state) = (Kind(item.role), State::from_words(&item.state));
            let child_count = item.child_count.try_into().ok();
            (item.object.1, Facts { kind, state, name: item.name, child_count, children })
        });
        Self(entries.collect())
    }

    pub fn get(&self, path: &OwnedObjectPath) -> Option<&Facts> {
        self.0.get(path)
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reference(name: &str) -> Reference {
        (String::new(), format!("/{name}").as_str().try_into().unwrap())
    }

    fn item(name: &str, parent: &str, index: i32, child_count: i32) -> Item<'static> {
        Item {
            object: reference(name),
            _app: ("", reference("app").1.into()),
            parent: reference(parent),
            index,
            child_count,
            _interfaces: Vec::new(),
            name: name.into(),
            role: 0,
            _description: "",
            state: Vec::new(),
        }
    }

    fn children(count: i32, claims: &[(&str, i32)]) -> Option<Vec<Reference>> {
        let claims = claims.iter().map(|&(name, index)| item(name, "box", index, 0));
        let bulk = BulkProperties::of(claims.chain([item("box", "app", 0, count)]).collect());
        bulk.get(&reference("box").1).unwrap().children.clone()
    }

    #[test]
    fn children_are_known_only_when_each_place_is_filled_once() {
        let both = vec![reference("a"), reference("b")];
        assert_eq!(children(2, &[("b", 1), ("stray", -1), ("a", 0)]), Some(both));
        assert_eq!(children(0, &[]), Some(Vec::new()));
        assert_eq!(children(2, &[("a", 0)]), None);
        assert_eq!(children(2, &[("a", 0), ("b", 0)]), None);
        // The count of an object that makes its children on demand.
        assert_eq!(children(-1, &[]), None);
    }
}
