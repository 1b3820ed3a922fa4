//! The role, states, name and children of all of an app's objects, in one call.
//!
//! The interface is called `Cache`, but ATK's bridge keeps only a list of objects in it, and asks
//! each for these facts as it answers. So they are as fresh as single calls, and serve one read.

use std::collections::HashMap;

use serde::Deserialize;
use zbus::{OwnedObjectPath, Type};

use super::vocabulary::{Kind, Reference, State};

/// What an object would have answered.
pub struct Facts {
    pub kind: Kind,
    pub state: State,
    pub name: String,
    /// `None` unless the answer holds exactly the children that the object counts.
    pub children: Option<Vec<Reference>>,
}

pub struct BulkProperties(HashMap<OwnedObjectPath, Facts>);

/// One entry of the answer to `GetItems`.
#[derive(Deserialize, Type)]
pub struct Item {
    object: Reference,
    _app: Reference,
    parent: Reference,
    index: i32,
    child_count: i32,
    _interfaces: Vec<String>,
    name: String,
    role: u32,
    _description: String,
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
            (item.object.1, Facts { kind, state, name: item.name, children })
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

    fn item(name: &str, parent: &str, index: i32, child_count: i32) -> Item {
        Item {
            object: reference(name),
            _app: reference("app"),
            parent: reference(parent),
            index,
            child_count,
            _interfaces: Vec::new(),
            name: name.into(),
            role: 0,
            _description: String::new(),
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
