//! The formulas of LibreOffice's cells.
//!
//! A cell has its formula as an attribute, which ATK cuts at the first colon or semicolon. The rest
//! shows only in the formula bar, while the cell has the cursor.

use desktop::{CellAddress, CellRange, Role};
use futures_util::FutureExt as _;
use futures_util::future::{LocalBoxFuture, join_all};

use super::object::{Answer, Object};
use super::vocabulary::{Kind, State};
use super::{act, sheet};

const CUT: char = '…';

pub async fn read(sheet: &Object, range: CellRange, may_move: bool) -> Answer<Vec<String>> {
    let mut texts = sheet::each(sheet, range, async |cell| {
        match cell.attributes().await.get("Formula").filter(|it| !it.is_empty()) {
            Some(escaped) => unescaped(escaped),
            None => sheet::content(cell).await,
        }
    })
    .await?;
    let is_cut = |text: &String| text.starts_with('=') && text.ends_with(CUT);
    let cut: Vec<_> = range.cells().zip(&mut texts).filter(|(_, text)| is_cut(text)).collect();
    if may_move && !cut.is_empty() {
        complete(sheet, cut).await;
    }
    Ok(texts)
}

async fn complete(sheet: &Object, cut: Vec<(CellAddress, &mut String)>) -> Option<()> {
    let selection = sheet::selection(sheet).await?;
    let line = input_line(sheet::frame(sheet).await?, false).await?;
    let focus = async |at: CellAddress| act::focus(&sheet.cell(at.row, at.column).await?).await;
    if is_being_edited(sheet).await {
        return None;
    }
    for (address, text) in cut {
        if focus(address).await.is_ok()
            && let Ok(whole) = super::text::whole(&line, usize::MAX).await
            && whole.trim_start_matches('{').starts_with(text.trim_end_matches(CUT))
        {
            *text = whole;
        }
    }
    match selection.count() {
        1 => focus(selection.first).await.ok(),
        _ => act::go_to(sheet, selection).await.ok(),
    }
}

/// Whether the formula bar shows that the cursor's cell holds nothing.
pub async fn is_bar_empty(sheet: &Object) -> bool {
    let text = async {
        super::text::whole(&input_line(sheet::frame(sheet).await?, false).await?, 1).await.ok()
    };
    text.await.is_some_and(|text| text.is_empty())
}

/// The editor of a cell stands beside the sheet.
async fn is_being_edited(sheet: &Object) -> bool {
    let Ok(document) = sheet.parent().await else { return true };
    let states = join_all(document.children().await.iter().map(Object::state)).await;
    states.into_iter().flatten().any(|it| it.contains(State::EDITABLE | State::MULTI_LINE))
}

/// What holds the only paragraphs in a tool bar. Its state says that it is gone, though it works.
fn input_line(object: Object, is_in_bar: bool) -> LocalBoxFuture<'static, Option<Object>> {
    let search = async move {
        let role = object.kind().await.ok()?.role();
        if !matches!(role, Role::Group | Role::Pane | Role::ToolBar) {
            return None;
        }
        let children = object.children().await;
        if is_in_bar && children.first()?.kind().await == Ok(Kind::PARAGRAPH) {
            return Some(object);
        }
        let searches =
            children.into_iter().map(|it| input_line(it, is_in_bar || role == Role::ToolBar));
        join_all(searches).await.into_iter().flatten().next()
    };
    search.boxed_local()
}

/// Separators have a backslash before them, so one at the end marks a cut.
fn unescaped(attribute: &str) -> String {
    let mut characters = attribute.chars();
    let rest = std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next().or(Some(CUT)),
        other => Some(other),
    });
    ['='].into_iter().chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attribute_gives_its_formula_and_shows_a_cut() {
        assert_eq!(unescaped(r#"IF(A1\=1\,"\\")"#), r#"=IF(A1=1,"\")"#);
        assert_eq!(unescaped(r"SUM(B5\"), "=SUM(B5…");
    }
}
