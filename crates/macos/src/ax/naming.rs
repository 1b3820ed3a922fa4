//! Names that only an element's surroundings tell.

use desktop::{NodeIndex, Role, States, Tree};

/// Names each row of an app's own by the field that it starts with, as Finder's files are.
pub fn name_rows(tree: &mut Tree) {
    let is_unnamed_row = |&index: &NodeIndex| {
        matches!(tree[index].role, Role::ListItem | Role::Row | Role::TreeItem)
            && tree[index].name.is_empty()
            && !tree.ancestors(index).any(|over| tree[over].is(States::WEB))
    };
    for row in tree.walk(Tree::ROOT).filter(is_unnamed_row).collect::<Vec<_>>() {
        let is_item = |&index: &NodeIndex| tree[index].role == Role::ListItem;
        // Icon view wraps each of its items in a group.
        if is_item(&row) && matches!(tree.children(row), [only] if is_item(only)) {
            tree[row].role = Role::Group;
            continue;
        }
        let mut parts = tree.walk(row).map(|index| &tree[index]);
        let first = parts.find(|part| matches!(part.role, Role::Edit | Role::Text));
        let name = first.and_then(|part| part.value.clone()).unwrap_or_default();
        drop(parts);
        tree[row].name = name;
    }
}

/// Many are only an icon.
pub fn name_status_item(tree: &mut Tree, app: &str) {
    for item in tree.children(Tree::ROOT).to_vec() {
        if tree[item].name.is_empty() && tree[item].role == Role::MenuItem {
            tree[item].name = app.into();
        }
    }
}
