//! Swing and AWT, through the Java Access Bridge.

mod bridge;
mod context;
mod describe;
mod placement;
mod runtime;
mod walk;

use std::sync::Arc;

use desktop::{
    Action, Cells, Code, Expansion, Node, NodeKey, Range, Rect, Result, Role, Scope, States, Table,
    TextPart,
};
use windows_core::HSTRING;

pub use self::bridge::subscribe;
use self::bridge::{Bridge, LONG_TEXT};
use self::context::{Context, Info, Number};
use self::placement::Placement;
use crate::accessibility::{
    Background, Call, Element, Found, not_a_table, plain_text, secret, unsupported,
};
use crate::win32::Hwnd;
use crate::{error, wide};

/// A component, or an item of one.
#[derive(Clone)]
struct Component {
    context: Arc<Context>,
    key: NodeKey,
    role: Role,
    placement: Placement,
    /// What its scroll pane shows, in Java's coordinates.
    clip: Option<Rect>,
    /// What selects it, and its number there.
    selector: Option<(Arc<Context>, usize)>,
    /// The name of an item, whose number passes to another when its list changes.
    item_name: Option<String>,
}

pub fn is_window(window: Hwnd) -> bool {
    window.class().starts_with("SunAwt")
}

/// What is in a top-level window. With the bridge off it is `NO_TREE`, which says how to turn it on.
pub fn content(window: Hwnd, call: &Call) -> Result<Vec<Found>> {
    let bridge = Bridge::of(&runtime::bridge_library(window.pid())?, call)?;
    let context = Arc::new(Context::of_window(bridge, window, call)?);
    let placement = Placement::between(context.info(call)?.bounds, window.bounds());
    let (key, role) = (NodeKey::new(format!("j{}", window.id())), Role::Window);
    Component { context, key, role, placement, clip: None, selector: None, item_name: None }
        .children(call)
}

impl Component {
    fn node(&self, info: &Info, call: &Call) -> Result<Node> {
        let mut node = describe::node(self.key.clone(), self.role, info);
        node.bounds = self.placement.apply(node.bounds);
        match self.role {
            Role::Edit
                if call.scope == Scope::Visible && info.has_text && !node.is(States::PASSWORD) =>
            {
                node.value = Some(self.whole_text(Node::VALUE_LIMIT, call)?);
            }
            Role::ComboBox => {
                let choice =
                    self.context.first_selected(call)?.map(|item| item.info(call)).transpose()?;
                node.value = Some(choice.map(|item| item.name).unwrap_or_default());
            }
            Role::ProgressBar | Role::Slider => {
                let number = |which| self.context.number(which, call);
                node.number = number(Number::Current)?;
                node.value = node.number.map(|number| number.to_string());
                node.range = number(Number::Least)?
                    .zip(number(Number::Greatest)?)
                    .map(|(min, max)| Range { min, max });
            }
            Role::List => node.row_count = Some(info.child_count),
            Role::Table => node.row_count = self.context.grid(false, call)?.map(|grid| grid.rows),
            _ => {}
        }
        Ok(node)
    }

    fn whole_text(&self, limit: usize, call: &Call) -> Result<String> {
        let units = i32::try_from(limit.saturating_mul(2)).unwrap_or(i32::MAX);
        Ok(wide::cut(
            self.context.text(0..self.context.text_length(call)?.min(units), call)?,
            limit,
        ))
    }
}

impl Element for Component {
    fn describe(&self, call: &Call) -> Result<Node> {
        let mut info = self.context.info(call)?;
        // The renderer has the text of whichever cell was asked for last.
        if let (Role::Cell, true, Some((table, index))) =
            (self.role, info.bounds.is_empty(), &self.selector)
        {
            info = table.child(*index, call)?.info(call)?;
        }
        if self.item_name.as_ref().is_some_and(|name| *name != info.name) {
            return Err(error::gone());
        }
        self.node(&info, call)
    }

    fn children(&self, call: &Call) -> Result<Vec<Found>> {
        walk::children(self, call)
    }

    fn act(&self, action: &Action, call: &Call) -> Result<()> {
        let (node, context) = (self.describe(call)?, &self.context);
        if node.is(States::DISABLED) {
            return Err(Code::Disabled.because("the element is disabled"));
        }
        let is_done = match (action, node.expansion, &self.selector) {
            (Action::Expand, Some(Expansion::Expanded), _)
            | (Action::Collapse, Some(Expansion::Collapsed), _) => true,
            (Action::Select | Action::Press, _, Some((selector, index)))
                if self.item_name.is_some() =>
            {
                // A drop-down would tell its app of the empty choice in between.
                if selector.info(call)?.role != "combo box" {
                    selector.clear_selection(call)?;
                }
                selector.select_child(*index, call).map(|()| true)?
            }
            (Action::Select, ..) if self.role == Role::RadioButton => {
                context.do_first_action(call)?
            }
            // A field's actions are its editor's commands.
            (Action::Press, ..) if self.role == Role::Edit => false,
            (Action::Press, ..) | (Action::Expand | Action::Collapse, Some(_), _) => {
                context.do_first_action(call)?
            }
            (Action::Focus, ..) => context.focus(call)?,
            (Action::SetText(text), ..) if node.is(States::EDITABLE) => {
                // The bridge would cut a longer one short.
                let text = HSTRING::from(text);
                text.len() < LONG_TEXT && context.set_text(&text, call)?
            }
            (Action::SelectText(range), ..)
                if self.role == Role::Edit && !node.is(States::PASSWORD) =>
            {
                let before = self.whole_text(range.end, call)?;
                let [start, end] =
                    [range.start, range.end].map(|at| wide::units(&before, at) as i32);
                context.select_text(start..end, call)?
            }
            _ => false,
        };
        is_done.then_some(()).ok_or_else(|| unsupported(action))
    }

    fn background(&self, action: &Action) -> Background {
        match (action, self.role) {
            // A dialog that it opened could not be read.
            (Action::Press, Role::Button | Role::Link) => Background::Never,
            _ => Background::of_provider(self.role, action),
        }
    }

    fn text(&self, part: TextPart, limit: usize, call: &Call) -> Result<String> {
        let info = self.context.info(call)?;
        match part {
            _ if info.role == "password text" => Err(secret()),
            _ if !info.has_text || self.role != Role::Edit => {
                plain_text(self.node(&info, call)?, part, limit)
            }
            TextPart::Whole => self.whole_text(limit, call),
            TextPart::Selection => {
                Ok(wide::cut(self.context.text(self.context.text_selection(call)?, call)?, limit))
            }
        }
    }

    fn table(&self, wanted: Cells, call: &Call) -> Result<Table> {
        let grid = self
            .context
            .grid(false, call)?
            .filter(|_| self.role == Role::Table)
            .ok_or_else(not_a_table)?;
        let columns = wanted.columns_of(grid.columns);
        let row = |grid: &context::Grid, row| {
            columns.clone().map(|column| grid.text(row, column, call)).collect()
        };
        let headers: Result<_> =
            self.context.grid(true, call)?.map_or(Ok(Vec::new()), |header| row(&header, 0));
        let rows = wanted.rows_of(grid.rows).map_while(|at| row(&grid, at).ok()).collect();
        Ok(Table {
            headers: headers?,
            rows,
            row_count: grid.rows,
            column_count: grid.columns,
            ..Table::default()
        })
    }
}
