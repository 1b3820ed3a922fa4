//! Turns one element into a [`Node`], asking only what its role needs.

use desktop::{Abilities, Expansion, Node, Role, Scope, States, Toggle};
use futures_util::future::{OptionFuture, join_all};
use futures_util::join;

use super::basic::{BasicProperties, when};
use super::element::{Element, Part};
use super::object::{ACCESSIBLE, ACTION, Answer, Fault, Object, SELECTION, TABLE, TEXT, VALUE};
use super::table::{self, Claim};
use super::vocabulary::{self, Kind, State, Toolkit};
use super::{aria, office_combo, scroll, sheet, terminal, text};

/// A GTK 4 list view keeps widgets for about this many rows, however many it has.
const GTK4_ROWS_KEPT: usize = 200;

/// How much is asked of an element.
#[derive(Clone, Copy)]
pub struct Detail {
    /// Whether more is wanted than a target can match.
    pub in_full: bool,
    /// Whether its identifier is wanted even if it has a name.
    pub with_identifier: bool,
}

impl Detail {
    pub const FULL: Self = Self { in_full: true, with_identifier: true };
}

/// Reads one element in full, with its bounds in the app's coordinates.
pub async fn element(element: &Element) -> Answer<Node> {
    let object = &element.object;
    let (mut node, is_showing) = match element.part {
        Part::Whole => {
            let basic = BasicProperties::read(object.clone(), Scope::Visible).await?;
            (describe(&basic, Detail::FULL).await, basic.is_showing())
        }
        Part::Cell { row, column } => {
            let (node, cell) = sheet::node(object, row, column).await?;
            (Node { bounds: cell.extents().await, ..node }, true)
        }
        Part::Words(index) => {
            let words = text::words(object).await.into_iter().find(|run| run.index == index);
            (words.ok_or(Fault::Gone)?.node(object, Scope::Visible).await, true)
        }
    };
    node.states.set(States::OFFSCREEN, !is_showing || node.bounds.is_empty());
    Ok(node)
}

/// The node of an object, with its bounds in the app's coordinates.
pub async fn describe(basic: &BasicProperties, detail: Detail) -> Node {
    let object = &basic.object;
    let mut node = outline(basic);
    let role = node.role;
    let Detail { in_full, with_identifier } = detail;
    let is_named = !matches!(role, Role::ScrollBar | Role::Separator);
    let is_browser = object.toolkit().is_browser();
    let may_be_partial = basic.kind == Kind::INTERNAL_FRAME
        || matches!(role, Role::List | Role::Table | Role::Tree)
            && (is_browser || object.toolkit() == Toolkit::Gtk4);
    let (name, _) = join!(
        when(is_named, object.name()),
        when(in_full || role == Role::ComboBox || may_be_partial, add_details(&mut node, basic)),
    );
    if !in_full && role == Role::Table && sheet::is_one(object).await {
        node.states |= States::SHEET | States::VIRTUAL_ITEMS;
    }
    node.name = name.unwrap_or_default();
    // LibreOffice's status bar has its words only as text.
    if basic.kind == Kind::LABEL && node.name.is_empty() && object.toolkit() == Toolkit::Atk {
        node.name = text::plain(object).await.unwrap_or_default();
    }
    if basic.is_text_box() {
        describe_shape(&mut node, object).await;
    }
    let is_marked_up =
        matches!(role, Role::HeaderItem | Role::Row | Role::TabItem | Role::TreeItem);
    let is_nameless_control = node.name.is_empty() && node.can(Abilities::PRESS);
    let is_told_by_name =
        !in_full && !with_identifier && has_words(&node.name) && node.can(Abilities::PRESS);
    if is_browser
        && (is_control(role) && !is_told_by_name || in_full && is_marked_up || is_nameless_control)
    {
        aria::add_attributes(&mut node, object).await;
    }
    let is_paragraph = matches!(basic.kind, Kind::PARAGRAPH | Kind::HEADING) && !is_browser;
    if in_full && matches!(role, Role::ComboBox | Role::Edit | Role::Spinner) && !is_paragraph {
        aria::add_hint(&mut node, object).await;
    }
    if object.toolkit() == Toolkit::Gtk4 {
        node.name = undoubled(&node.name).to_owned();
    }
    // GTK 4.18 keeps a menu item's label out of the tree, and gives its words only as text.
    if (role, object.toolkit()) == (Role::MenuItem, Toolkit::Gtk4)
        && node.name.is_empty()
        && let Some(label) = object.labelled_by().await
    {
        node.name = text::whole(&label, Node::VALUE_LIMIT).await.unwrap_or_default();
    }
    // GTK 4 calls a tab "Tab", or leaves a mnemonic in its name. The label inside it is right.
    if role == Role::TabItem && object.toolkit() == Toolkit::Gtk4 {
        node.name.clear();
    }
    // Outside pages, a combo box with no name of its own takes that of its current item.
    if role == Role::ComboBox && !object.toolkit().is_browser() {
        if object.toolkit() == Toolkit::Qt {
            node.value = Some(node.name.clone());
        }
        if node.value.as_ref() == Some(&node.name) {
            node.name.clear();
        }
    }
    if object.toolkit().has_inline_text() && is_container(role) {
        take_own_words(&mut node, basic).await;
    }
    if node.name.is_empty() && basic.kind == Kind::TOGGLE_BUTTON && object.toolkit() == Toolkit::Atk
    {
        office_combo::describe(&mut node, object).await;
    }
    if is_control(role) && !is_browser && (with_identifier || !has_words(&node.name)) {
        let identifier = object.get::<String>(ACCESSIBLE, "AccessibleId").await;
        node.identifier = identifier.ok().filter(|identifier| !identifier.is_empty());
    }
    if node.name.is_empty() && is_control(role) && node.labelled_by.is_none() && !is_paragraph {
        let (label, hint) = join!(object.labelled_by(), object.description());
        match label {
            Some(label) => node.labelled_by = Some(Element::from(label).key()),
            // GTK describes a button that shows only an icon by its tooltip.
            None => {
                node.states.set(States::GUESSED_NAME, !hint.is_empty());
                node.name = hint;
            }
        }
    }
    node
}

/// A name that is only an icon's glyph is not shown.
fn has_words(name: &str) -> bool {
    name.contains(|c: char| c.is_alphanumeric() || c.is_ascii_graphic())
}

/// A shape claims the focus from the time that it is selected, and has a caret only while it is
/// edited. One with no paragraphs, such as the slide itself, takes no text.
async fn describe_shape(node: &mut Node, shape: &Object) {
    let paragraphs = shape.children().await;
    let carets = join_all(paragraphs.iter().map(|it| it.count(TEXT, "CaretOffset"))).await;
    node.states.set(States::FOCUSED, carets.iter().any(Result::is_ok));
    if paragraphs.is_empty() {
        (node.role, node.value) = (Role::Image, None);
        node.states -= States::EDITABLE | States::MULTILINE | States::TEXT_BOX;
    }
}

/// GTK 4 names a button by its label and again by the text in it: `_Save Save`.
fn undoubled(name: &str) -> &str {
    let mut splits = name.match_indices(' ').map(|(at, _)| (&name[..at], &name[at + 1..]));
    splits
        .find(|(first, second)| first.replace('_', "") == *second)
        .map_or(name, |(_, second)| second)
}

/// All that follows from the role and the states.
fn outline(basic: &BasicProperties) -> Node {
    let role = basic.role();
    let toolkit = basic.object.toolkit();
    let mut node = Node::new(Element::from(basic.object.clone()).key(), role);
    node.bounds = basic.extents;

    let takes_text = matches!(role, Role::Edit | Role::Spinner | Role::ComboBox)
        && basic.has(State::EDITABLE)
        && !basic.has(State::READ_ONLY);
    let clips = matches!(basic.kind, Kind::SCROLL_PANE | Kind::VIEWPORT)
        || role == Role::Document
        || basic.is_grid();
    // Chromium does not call a read-only control enabled, but only a disabled one loses the focus.
    let is_read_only = basic.has(State::READ_ONLY) && basic.has(State::FOCUSABLE);
    for (state, holds) in [
        (States::DISABLED, !basic.has(State::ENABLED | State::SENSITIVE) && !is_read_only),
        (States::FOCUSABLE, basic.has(State::FOCUSABLE)),
        (States::FOCUSED, basic.has(State::FOCUSED)),
        (States::SELECTED, basic.has(State::SELECTED)),
        (States::PASSWORD, basic.kind == Kind::PASSWORD_TEXT),
        (States::EDITABLE, takes_text),
        (States::MULTILINE, role == Role::Edit && basic.has(State::MULTI_LINE)),
        (States::MULTILINE | States::TEXT_BOX, basic.is_text_box()),
        (States::WEB, basic.kind == Kind::DOCUMENT_WEB),
        (States::LOADING, basic.kind == Kind::DOCUMENT_WEB && basic.has(State::BUSY)),
        (States::CLIPS, clips),
        (States::REQUIRED, basic.has(State::REQUIRED)),
        (States::INVALID, basic.has(State::INVALID_ENTRY)),
        (
            States::HAS_POPUP,
            basic.has(State::HAS_POPUP) || basic.kind == Kind::MENU && role == Role::MenuItem,
        ),
        (States::MULTISELECT, basic.has(State::MULTISELECTABLE)),
        // A terminal leaves out its scrollback, and its program answers keys in its own time.
        (States::TERMINAL | States::PARTIAL | States::LAGS, basic.kind == Kind::TERMINAL),
        (States::MODAL, role == Role::Dialog && basic.has(State::MODAL)),
    ] {
        if holds {
            node.states |= state;
        }
    }
    // Qt marks the current tab as focused, and never as selected.
    if role == Role::TabItem && toolkit == Toolkit::Qt && basic.has(State::FOCUSED) {
        node.states = (node.states - States::FOCUSED) | States::SELECTED;
    }

    let presses = matches!(
        role,
        Role::Button | Role::CheckBox | Role::RadioButton | Role::Link | Role::MenuItem
    );
    let edits = takes_text && toolkit.changes_text() && !basic.is_text_box();
    for (ability, holds) in [
        (Abilities::PRESS, presses || (role == Role::HeaderItem && !toolkit.is_browser())),
        (Abilities::SET_VALUE, edits || matches!(role, Role::Slider | Role::Spinner)),
        (Abilities::INSERT_TEXT, edits),
        (Abilities::SELECT, role == Role::TabItem || basic.has(State::SELECTABLE)),
    ] {
        node.abilities.set(ability, holds);
    }

    let is_on = basic.has(State::CHECKED | State::PRESSED);
    let toggles = matches!(role, Role::CheckBox | Role::RadioButton)
        || matches!(
            basic.kind,
            Kind::TOGGLE_BUTTON | Kind::CHECK_MENU_ITEM | Kind::RADIO_MENU_ITEM
        )
        || basic.has(State::CHECKABLE | State::CHECKED)
        || (is_on && toolkit == Toolkit::Gtk4 && role == Role::Button);
    node.toggle = toggles.then_some(match is_on {
        _ if basic.has(State::INDETERMINATE) => Toggle::Mixed,
        true => Toggle::On,
        false => Toggle::Off,
    });
    if basic.has(State::EXPANDABLE) {
        node.expansion = Some(expansion(basic.has(State::EXPANDED)));
    }
    node
}

fn expansion(open: bool) -> Expansion {
    if open { Expansion::Expanded } else { Expansion::Collapsed }
}

async fn add_details(node: &mut Node, basic: &BasicProperties) {
    let object = &basic.object;
    match node.role {
        Role::Edit if basic.kind == Kind::DATE_EDITOR && object.toolkit().is_browser() => {}
        Role::Edit => node.value = text::value(basic).await,
        Role::Cell if object.toolkit() == Toolkit::Atk => {
            // A cell of a GTK list is a check box if its first action toggles.
            let action = object.action_name(0).await;
            if action.as_deref() == Ok("toggle") {
                node.toggle.get_or_insert(Toggle::Off);
            }
            node.abilities.set(Abilities::PRESS, action.is_ok());
        }
        Role::Slider | Role::Spinner | Role::ProgressBar => {
            let shown = async {
                match object.toolkit() {
                    _ if node.role == Role::Spinner => text::value(basic).await,
                    // Browsers give it as an attribute, and Qt not at all.
                    Toolkit::Atk | Toolkit::Gtk4 => object.get(VALUE, "Text").await.ok(),
                    _ => None,
                }
            };
            let (number, shown) = join!(object.number(), shown);
            node.range = number.map(|(_, range)| range).ok();
            // Browsers keep the number in single precision, and widen it.
            let number = number.map(|(number, _)| (number as f32).to_string()).ok();
            node.number = number.as_ref().and_then(|number| number.parse().ok());
            node.value = shown.filter(|shown| !shown.is_empty()).or(number);
        }
        Role::ComboBox => {
            let (value, list) = join!(choice(basic), object.child(0));
            node.value = value.filter(|value| !value.is_empty() || node.is(States::EDITABLE));
            if node.expansion.is_none()
                && !(object.toolkit().is_browser() && node.is(States::EDITABLE))
            {
                let state = OptionFuture::from(list.as_ref().ok().map(Object::state)).await;
                let open =
                    state.is_some_and(|state| state.is_ok_and(|s| s.contains(State::SHOWING)));
                node.expansion = Some(expansion(open && object.toolkit() == Toolkit::Atk));
            }
        }
        // GTK 4's menu button is a button around a button, and says nothing else of its menu.
        Role::Button if object.toolkit() == Toolkit::Gtk4 && !basic.has(State::FOCUSABLE) => {
            let inner = async { object.child(0).await?.kind().await };
            if inner.await.is_ok_and(|kind| kind.role() == Role::Button) {
                node.states |= States::HAS_POPUP;
            }
        }
        Role::Button if object.toolkit() == Toolkit::Qt => {
            node.states
                .set(States::HAS_POPUP, object.action_name(0).await.as_deref() == Ok("ShowMenu"));
        }
        Role::MenuItem if basic.kind != Kind::MENU => {
            let binding: Answer<String> = object.call(ACTION, "GetKeyBinding", &0).await;
            node.shortcut = binding.ok().and_then(|binding| vocabulary::shortcut(&binding));
        }
        Role::Table | Role::Tree | Role::List
            if matches!(basic.kind, Kind::TABLE | Kind::TREE_TABLE)
                && object.toolkit().is_browser()
                || node.role == Role::Table
                || basic.has(State::MANAGES_DESCENDANTS) =>
        {
            node.row_count = object.count(TABLE, "NRows").await.ok();
            if node.row_count.is_some_and(sheet::is_sheet) {
                node.states |= States::SHEET | States::VIRTUAL_ITEMS;
                node.row_count = None;
            } else if let Some(claimed) =
                table::claimed_rows(object, node.row_count.unwrap_or(0)).await
            {
                node.states |= States::PARTIAL;
                node.states.set(States::OPEN_ENDED, claimed == Claim::Unknown);
                node.row_count = claimed.count().or(node.row_count);
            }
        }
        Role::List | Role::Tree if object.toolkit().is_browser() => {
            if let Some(count) = aria::claimed_items(object).await {
                node.states |= States::PARTIAL;
                node.row_count = count;
            }
        }
        Role::List if object.toolkit() == Toolkit::Gtk4 => {
            // Newer versions, which call a list showing, tell of only the rows in view.
            let pane = when(basic.has(State::SHOWING), object.parent()).await.and_then(Result::ok);
            let scrolls = match pane {
                Some(pane) => !scroll::bars(&pane).await.is_empty(),
                None => false,
            };
            node.states
                .set(States::PARTIAL, object.child_count().await >= GTK4_ROWS_KEPT || scrolls);
        }
        // Chromium publishes another site's frame only once it has been in view.
        Role::Pane if basic.kind == Kind::INTERNAL_FRAME && object.toolkit().is_browser() => {
            node.states.set(States::PARTIAL, is_unpublished(object).await);
        }
        Role::Document if basic.kind == Kind::TERMINAL => node.value = terminal::tail(object).await,
        Role::Document if node.is(States::WEB) => node.scroll = scroll::of_page(basic).await,
        Role::Pane if basic.kind == Kind::SCROLL_PANE && !object.toolkit().is_browser() => {
            node.scroll = scroll::of_pane(object).await;
        }
        // Any part of a page may have a click handler.
        Role::Group | Role::Image | Role::ListItem | Role::Cell | Role::TreeItem
            if object.toolkit().is_browser() =>
        {
            let action = object.action_name(0).await;
            let clicks = matches!(action.as_deref(), Ok("click" | "press" | "jump"));
            node.abilities.set(Abilities::PRESS, clicks && basic.kind != Kind::LABEL);
        }
        _ => {}
    }
}

/// Pages keep tiny frames for tracking, in which nobody looks for anything.
async fn is_unpublished(frame: &Object) -> bool {
    const LEAST_SIDE: i32 = 24;
    let area = frame.extents().await;
    area.width().min(area.height()) >= LEAST_SIDE
        && match frame.child(0).await {
            Ok(page) => page.child_count().await == 0,
            Err(_) => true,
        }
}

/// What a combo box shows: its text, or the item selected in it or in its list.
async fn choice(basic: &BasicProperties) -> Option<String> {
    let combo = &basic.object;
    let holder = match combo.toolkit() {
        Toolkit::Qt => return None,
        _ if basic.has(State::EDITABLE) => return text::value(basic).await,
        toolkit if toolkit.is_browser() => match combo.child(0).await {
            Ok(list) if list.kind().await == Ok(Kind::MENU) && !basic.has(State::SINGLE_LINE) => {
                list
            }
            _ => return text::value(basic).await.map(|text| text.trim().to_owned()),
        },
        _ => combo.clone(),
    };
    Some(holder.follow(SELECTION, "GetSelectedChild", &0).await.ok()?.name().await)
}

/// Where a container holds nothing but words, they are its name.
async fn take_own_words(node: &mut Node, basic: &BasicProperties) {
    let is_label = basic.kind == Kind::LABEL;
    if !node.name.is_empty() && !is_label {
        return;
    }
    // Firefox puts the value of a label's field into the label's name.
    node.name.clear();
    if let Some(words) = text::plain(&basic.object).await {
        node.name = words;
        if node.role == Role::Group {
            node.role = Role::Text;
            // The block may be far wider than its words, and only they may take a click.
            let words =
                when(basic.has_box, text::extents(&basic.object, 0..node.name.chars().count()))
                    .await;
            node.bounds =
                words.and_then(|words| words.intersection(node.bounds)).unwrap_or(node.bounds);
        }
    }
}

/// Whether it is something that a person operates, and so worth a label and an identifier.
fn is_control(role: Role) -> bool {
    matches!(
        role,
        Role::Button
            | Role::CheckBox
            | Role::ComboBox
            | Role::Edit
            | Role::Link
            | Role::RadioButton
            | Role::Slider
            | Role::Spinner
            | Role::Table
    )
}

/// Whether a page may put words directly inside it.
pub fn is_container(role: Role) -> bool {
    matches!(
        role,
        Role::Cell
            | Role::Dialog
            | Role::Document
            | Role::Group
            | Role::HeaderItem
            | Role::Heading
            | Role::ListItem
            | Role::StatusBar
            | Role::Text
    )
}
