//! Doing things to controls through their own interfaces.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use desktop::{Action, CellAddress, CellRange, Role, Scope};
use futures_util::future::{Either, select};
use zbus::Fd;

use super::basic::BasicProperties;
use super::element::{Element, Part};
use super::object::{ACTION, Answer, COMPONENT, Fault, Link, Object, SELECTION, TABLE, wire};
use super::vocabulary::{Kind, State, Toolkit};
use super::{scroll, sheet, table, text};

/// Names of actions, best first. Toolkits do not translate them.
const PRESSES: &[&str] =
    &["click", "press", "toggle", "jump", "check", "uncheck", "activate", "select", "showmenu"];
const OPENERS: &[&str] = &[
    "expand or contract",
    "expand",
    "collapse",
    "open",
    "close",
    "showmenu",
    "press",
    "click",
    "activate",
    "toggle",
];

/// GTK 4 lists every action of the app on each widget; the widget's own come first.
const ACTIONS_CONSIDERED: usize = 6;

/// How long an action may run before the app is asked whether it is waiting in a dialog.
const ACTION_TIMEOUT: Duration = Duration::from_millis(30);

pub async fn perform(element: &Element, action: &Action) -> Answer<()> {
    let basic = BasicProperties::read(element.target().await?, Scope::Everything).await?;
    let object = &basic.object;
    if let Part::Cell { row, column } = element.part {
        let shows = !object.extents().await.is_empty();
        return match action {
            Action::ScrollIntoView if shows => Ok(()),
            Action::Select | Action::Focus if shows => focus(object).await,
            Action::ScrollIntoView | Action::Select | Action::Focus => {
                go_to(&element.object, CellAddress { row, column }.into()).await
            }
            _ => Err(Fault::Refused),
        };
    }
    match action {
        Action::Press | Action::Select if is_inert_option(&basic).await => Err(Fault::Refused),
        // A field's action is Enter, which presses its window's default button.
        Action::Press if matches!(basic.role(), Role::Edit | Role::Spinner) => Err(Fault::Refused),
        Action::Press => run(object, PRESSES).await,
        Action::SetText(text) => text::replace(object, text).await,
        // ATK accepts a number for anything.
        Action::SetNumber(number) => {
            object.number().await?;
            object.set_number(*number).await
        }
        Action::InsertText(text) => text::insert(object, text).await,
        // Once it has scrolled, VTE selects other rows than it says.
        Action::SelectText(_) if basic.kind == Kind::TERMINAL => Err(Fault::Refused),
        Action::SelectText(range) => text::select(object, range).await,
        Action::Select if basic.is_text_box() => select_shape(object).await,
        Action::Select => choose(&basic).await,
        Action::Expand | Action::Collapse => {
            let is_open = basic.has(State::EXPANDED);
            if basic.has(State::EXPANDABLE) && is_open == (*action == Action::Expand) {
                return Ok(());
            }
            // An item's only action in Qt toggles its selection.
            if object.toolkit() == Toolkit::Qt && basic.has(State::SELECTABLE) {
                return Err(Fault::Refused);
            }
            run(object, OPENERS).await
        }
        &Action::SelectCells(range) => go_to(object, range).await,
        Action::ShowMenu | Action::CancelMenu => Err(Fault::Refused),
        Action::Focus => focus(object).await,
        Action::ScrollIntoView => scroll::into_view(object).await,
        Action::ScrollTo(alignment) => scroll::align(object, *alignment).await,
        Action::ScrollPages(pages) => scroll::by_pages(object, *pages).await,
    }
}

/// Firefox accepts and ignores actions on a page's options. Those that work are the copies in the
/// list that it drops down.
async fn is_inert_option(item: &BasicProperties) -> bool {
    item.object.toolkit() == Toolkit::Gecko
        && item.kind == Kind::MENU_ITEM
        && item.object.action_name(0).await.is_ok_and(|name| name == "select")
}

/// Moves a sheet's cursor and view to a cell. Its Name Box is the one way that does both: the
/// scroll bars ignore a new value, and focusing a cell does not scroll.
pub async fn go_to(sheet: &Object, cells: CellRange) -> Answer<()> {
    let frame = sheet::frame(sheet).await.ok_or(Fault::Refused)?;
    let name_box = sheet::name_box(frame).await.ok_or(Fault::Refused)?;
    text::replace(&name_box, &cells.to_string()).await?;
    run(&name_box, &["activate"]).await
}

pub async fn focus(object: &Object) -> Answer<()> {
    object.request(COMPONENT, "GrabFocus", &()).await
}

/// Leaves `shape` the only one selected, with the keys going to its slide.
async fn select_shape(shape: &Object) -> Answer<()> {
    let slide = shape.parent().await?;
    focus(&slide).await?;
    slide.request(SELECTION, "ClearSelection", &()).await?;
    slide.request(SELECTION, "SelectChild", &shape.index_in_parent().await?).await
}

/// Runs the first of the `wanted` actions that `object` has.
async fn run(object: &Object, wanted: &[&str]) -> Answer<()> {
    let names = object.action_names(ACTIONS_CONSIDERED).await?;
    let count = names.len();
    let place_of = |wanted: &&str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    // In a page the first action is the default, whatever it is called. Elsewhere a lone one is.
    let is_default = count > 0 && object.toolkit().is_browser()
        || (count == 1 && object.toolkit() == Toolkit::Atk);
    let index = wanted.iter().find_map(place_of).or(is_default.then_some(0));
    let index = wire(index.ok_or(Fault::Refused)?);
    unblocked(object, ACTION, "DoAction", index).await
}

/// Makes a request that may open a modal dialog, and returns without waiting for that to close.
///
/// ATK answers nothing more on a connection while one of its calls is running, so the request goes
/// over a connection of its own. Qt and GTK 4 answer other calls from inside the dialog, and an
/// answer to a later call shows that the request is under way.
async fn unblocked(
    object: &Object,
    interface: &'static str,
    method: &'static str,
    index: i32,
) -> Answer<()> {
    let request = async {
        let aside = match &object.link.direct {
            Some(direct) => direct.another().await,
            None => None,
        };
        let Some((direct, socket)) = aside else {
            return object.request(interface, method, &index).await;
        };
        let link = Arc::new(Link { direct: Some(direct), ..Link::clone(&object.link) });
        // If the connection closes while the call is running, the next key press deadlocks the
        // app. Our end of it rides along as an argument that ATK ignores, which keeps it open for
        // exactly as long as the call, even after we exit.
        Object { link, ..object.clone() }
            .request(interface, method, &(index, Fd::from(&socket)))
            .await
    };
    let under_way = async {
        tokio::time::sleep(ACTION_TIMEOUT).await;
        // Twice, since the first may be taken from its socket ahead of the request.
        for _ in 0..2 {
            object.state().await.ok();
        }
    };
    match select(pin!(request), pin!(under_way)).await {
        // An app that closes its window or quits on a press may never answer.
        Either::Left((Err(Fault::Gone), _)) | Either::Right(_) => Ok(()),
        Either::Left((outcome, _)) => outcome,
    }
}

/// Makes an item the selected one of whatever holds it.
async fn choose(item: &BasicProperties) -> Answer<()> {
    let object = &item.object;
    let toolkit = object.toolkit();
    if toolkit.is_browser() || item.role() == Role::RadioButton {
        return run(object, PRESSES).await;
    }
    let mut holder = object.parent().await?;
    let outer = holder.parent().await?;
    let in_combo_box = outer.kind().await? == Kind::COMBO_BOX;
    match toolkit {
        // Qt would only highlight the item, and leave the combo box as it is.
        Toolkit::Qt if in_combo_box => return Err(Fault::Refused),
        Toolkit::Qt if item.has(State::SELECTED) => return Ok(()),
        Toolkit::Qt => return run(object, PRESSES).await,
        _ if in_combo_box => holder = outer,
        _ => {}
    }
    if item.role() == Role::Cell {
        // A cell with an icon and a text holds a cell for each.
        let is_inner = holder.kind().await? == Kind::TABLE_CELL;
        let (cell, table) =
            if is_inner { (&holder, &holder.parent().await?) } else { (object, &holder) };
        let row = wire(table::position(table, cell).await?.0);
        table.request(SELECTION, "ClearSelection", &()).await.ok();
        return unblocked(table, TABLE, "AddRowSelection", row).await;
    }
    let index = object.index_in_parent().await?;
    match unblocked(&holder, SELECTION, "SelectChild", index).await {
        Err(Fault::Refused) => run(object, PRESSES).await,
        outcome => outcome,
    }
}
