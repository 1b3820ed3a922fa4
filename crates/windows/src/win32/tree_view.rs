//! Tree views.

use std::iter::successors;

use desktop::{
    Abilities, Action, Expansion, Hit, Node, NodeKey, Point, Result, Role, Scope, States,
};
use windows::Win32::UI::Controls::{
    TVE_COLLAPSE, TVE_EXPAND, TVGN_CARET, TVGN_CHILD, TVGN_FIRSTVISIBLE, TVGN_NEXT,
    TVGN_NEXTVISIBLE, TVGN_PARENT, TVGN_ROOT, TVIF_CHILDREN, TVIF_STATE, TVIF_TEXT, TVIS_EXPANDED,
    TVIS_SELECTED, TVM_ENSUREVISIBLE, TVM_EXPAND, TVM_GETITEMRECT, TVM_GETITEMW, TVM_GETNEXTITEM,
    TVM_GETVISIBLECOUNT, TVM_SELECTITEM, TVS_CHECKBOXES,
};
use windows::Win32::UI::Input::KeyboardAndMouse::VK_SPACE;
use windows::Win32::UI::WindowsAndMessaging::WM_KEYDOWN;

use super::control::{Class, place_item};
use super::label::field_name;
use super::list_view::check_box;
use super::remote::Field::{Int, Text, Word};
use super::window::{focus, hit_item, operate};
use super::{Hwnd, Remote};
use crate::accessibility::{Background, Call, Children, Element, Found, unsupported};
use crate::error;

pub struct TreeView;

/// An item, with the handles that lead to it from the top.
#[derive(Clone)]
struct Branch {
    tree: Hwnd,
    path: Vec<isize>,
}

impl Class for TreeView {
    fn describe(&self, control: Hwnd, node: &mut Node, _: &Call) -> Result<()> {
        (node.role, node.name) = (Role::Tree, field_name(control));
        node.states |= States::FOCUSABLE;
        Ok(())
    }

    fn parts(&self, tree: Hwnd, call: &Call) -> Result<Vec<Found>> {
        match call.scope {
            Scope::Visible => shown(tree, call),
            Scope::Everything => Branch { tree, path: Vec::new() }.children(call),
        }
    }
}

/// The rows on screen, each under its parent where that shows too.
fn shown(tree: Hwnd, call: &Call) -> Result<Vec<Found>> {
    let rows = tree.count(TVM_GETVISIBLECOUNT, call.deadline)? + 1;
    let mut found = Vec::new();
    let mut path: Vec<isize> = Vec::new();
    for handle in chain(tree, (TVGN_FIRSTVISIBLE, 0), TVGN_NEXTVISIBLE, call).take(rows) {
        let handle = handle?;
        if path.is_empty() {
            path = chain(tree, (TVGN_PARENT, handle), TVGN_PARENT, call).collect::<Result<_>>()?;
            path.reverse();
        } else {
            let parent = related(tree, TVGN_PARENT, handle, call)?;
            path.truncate(
                path.iter().position(|&known| Some(known) == parent).map_or(0, |at| at + 1),
            );
        }
        path.push(handle);
        let branch = Branch { tree, path: path.clone() };
        found.push((path.len(), Found::leaf(branch.read(call)?, branch)));
    }
    // From the last row up, each takes the deeper rows that follow it.
    let mut nested: Vec<(usize, Found)> = Vec::new();
    for (depth, mut row) in found.into_iter().rev() {
        let deeper = std::iter::from_fn(|| nested.pop_if(|(other, _)| *other > depth));
        row.children = Children::Known(deeper.map(|(_, child)| child).collect());
        nested.push((depth, row));
    }
    Ok(nested.into_iter().rev().map(|(_, row)| row).collect())
}

impl Branch {
    fn handle(&self) -> isize {
        self.path.last().copied().unwrap_or(0)
    }

    fn read(&self, call: &Call) -> Result<Node> {
        let (tree, handle) = (self.tree, Word(self.handle().cast_unsigned()));
        let mask = Int(TVIF_TEXT.0 | TVIF_STATE.0 | TVIF_CHILDREN.0);
        let item =
            [mask, handle, Int(0), Int(u32::MAX), Text, Int(Remote::TEXT_UNITS), Int(0), Int(0)];
        let remote = call.remote(tree)?;
        remote.send(tree, TVM_GETITEMW, 0, &item, call.deadline)?;
        let (state, has_children) =
            (remote.int_after(&item[..2])?.cast_unsigned(), remote.int_after(&item)? != 0);

        let mut node =
            Node::new(NodeKey::new(format!("w{}.t{:x}", tree.id(), self.handle())), Role::TreeItem);
        node.name = remote.text()?;
        node.states.set(States::SELECTED, state & TVIS_SELECTED.0 != 0);
        let open = state & TVIS_EXPANDED.0 != 0;
        node.expansion =
            has_children.then_some(if open { Expansion::Expanded } else { Expansion::Collapsed });
        node.toggle = check_box(state).filter(|_| tree.has_style(TVS_CHECKBOXES));
        node.abilities = Abilities::SELECT;
        node.abilities.set(Abilities::PRESS, node.toggle.is_some());
        const TEXT_ONLY: usize = 1;
        node.bounds =
            remote.ask_rect(tree, TVM_GETITEMRECT, TEXT_ONLY, &[handle], call.deadline)?;
        place_item(tree, &mut node);
        Ok(node)
    }

    /// A handle is a pointer in the app, which a deleted one could crash. So it is used only once
    /// the control has given it out again.
    fn check(&self, call: &Call) -> Result<()> {
        let mut parent = 0;
        for &handle in &self.path {
            let mut siblings = under(self.tree, parent, call);
            let same = siblings
                .find(|sibling| sibling.as_ref().map_or(true, |&sibling| sibling == handle));
            parent = same.ok_or_else(error::gone)??;
        }
        Ok(())
    }
}

impl Element for Branch {
    fn describe(&self, call: &Call) -> Result<Node> {
        self.check(call)?;
        self.read(call)
    }

    fn children(&self, call: &Call) -> Result<Vec<Found>> {
        call.gather(under(self.tree, self.handle(), call).map(|handle| {
            let branch = Self { tree: self.tree, path: [&self.path[..], &[handle?]].concat() };
            let node = branch.read(call)?;
            Ok(if node.expansion.is_some() {
                Found::branch(node, branch)
            } else {
                Found::leaf(node, branch)
            })
        }))
    }

    fn hit(&self, point: Point, call: &Call) -> Result<Hit> {
        hit_item(self.tree, point, call)
    }

    fn act(&self, action: &Action, call: &Call) -> Result<()> {
        let (tree, node) = (self.tree, self.describe(call)?);
        let send = |message, how: u32| {
            tree.send(message, how as usize, self.handle(), call.deadline).map(drop)
        };
        operate(tree, action, call, || match action {
            Action::Press if node.toggle.is_some() => {
                send(TVM_SELECTITEM, TVGN_CARET)?;
                tree.post(WM_KEYDOWN, VK_SPACE.0.into(), 0)
            }
            Action::Press | Action::Select => send(TVM_SELECTITEM, TVGN_CARET),
            Action::Expand => send(TVM_EXPAND, TVE_EXPAND.0),
            Action::Collapse => send(TVM_EXPAND, TVE_COLLAPSE.0),
            Action::ScrollIntoView => send(TVM_ENSUREVISIBLE, 0),
            Action::Focus => focus(tree),
            _ => Err(unsupported(action)),
        })
    }

    fn background(&self, action: &Action) -> Background {
        Background::always_if(*action != Action::Focus)
    }
}

fn related(tree: Hwnd, relation: u32, item: isize, call: &Call) -> Result<Option<isize>> {
    let handle = tree.send(TVM_GETNEXTITEM, relation as usize, item, call.deadline)?;
    Ok((handle != 0).then_some(handle))
}

/// The item that `first` names, and those that `step` leads to from it.
fn chain(
    tree: Hwnd,
    first: (u32, isize),
    step: u32,
    call: &Call,
) -> impl Iterator<Item = Result<isize>> {
    successors(related(tree, first.0, first.1, call).transpose(), move |previous| {
        related(tree, step, *previous.as_ref().ok()?, call).transpose()
    })
}

/// The items directly under `parent`, or the top ones for 0.
fn under(tree: Hwnd, parent: isize, call: &Call) -> impl Iterator<Item = Result<isize>> {
    chain(tree, (if parent == 0 { TVGN_ROOT } else { TVGN_CHILD }, parent), TVGN_NEXT, call)
}
