//! Reading and changing text.
//!
//! A page's text is spread over many objects: each holds U+FFFC where a child's text belongs.

use std::ops::Range;

use desktop::{Node, Rect, Role, Scope, TextPart};
use futures_util::future::{LocalBoxFuture, join_all};
use futures_util::{FutureExt as _, try_join};

use super::basic::BasicProperties;
use super::element::{Element, Part};
use super::flow;
use super::object::{Answer, EDITABLE_TEXT, Fault, Object, TEXT, placed, wire};
use super::vocabulary::{Kind, State, Toolkit};

const EMBEDDED: char = '\u{FFFC}';

/// How many levels of objects inside text are followed.
const NESTING_LIMIT: usize = 40;

/// How many children's text is fetched at once.
const BATCH: usize = 64;

/// Some of one object's own characters.
struct Piece {
    /// `None` for a line end that stands between two objects.
    source: Option<Object>,
    /// The characters before it in that object.
    before: String,
    text: String,
}

impl Piece {
    fn line_end() -> Self {
        Self { source: None, before: String::new(), text: "\n".into() }
    }
}

/// The words between two children of a container.
pub struct Words {
    /// The index of the child that follows.
    pub index: usize,
    offsets: Range<usize>,
    text: String,
}

impl Words {
    pub async fn node(self, holder: &Object, scope: Scope) -> Node {
        let key = Element { object: holder.clone(), part: Part::Words(self.index) }.key();
        let bounds = match scope {
            Scope::Everything => Rect::default(),
            Scope::Visible => extents(holder, self.offsets).await,
        };
        Node { name: self.text, bounds, ..Node::new(key, Role::Text) }
    }
}

/// Where these characters of its text are, or an empty rectangle.
pub async fn extents(object: &Object, offsets: Range<usize>) -> Rect {
    let range = (wire(offsets.start), wire(offsets.end), object.toolkit().coordinates());
    object.call(TEXT, "GetRangeExtents", &range).await.map(placed).unwrap_or_default()
}

pub async fn own(object: &Object) -> Answer<String> {
    object.call(TEXT, "GetText", &(0, -1)).await
}

async fn own_if_any(object: &Object) -> String {
    if object.offers(TEXT).await { own(object).await.unwrap_or_default() } else { String::new() }
}

/// Its first `limit` characters. Some toolkits give nothing for a range that passes the end.
async fn own_start(object: &Object, limit: usize) -> Answer<String> {
    let length = object.count(TEXT, "CharacterCount").await?;
    object.call(TEXT, "GetText", &(0, wire(length.min(limit)))).await
}

/// Its text, if it has some and nothing is embedded in it.
pub async fn plain(object: &Object) -> Option<String> {
    let text = own_if_any(object).await;
    let words = text.trim();
    (!words.is_empty() && !words.contains(EMBEDDED))
        .then(|| words.chars().take(Node::VALUE_LIMIT).collect())
}

/// The words that stand between its children.
pub async fn words(object: &Object) -> Vec<Words> {
    let mut start = 0;
    let text = own_if_any(object).await;
    let runs = text.split(EMBEDDED).enumerate().map(|(index, run)| {
        let text: String = run.trim().chars().take(Node::VALUE_LIMIT).collect();
        let first = start + run.chars().take_while(|c| c.is_whitespace()).count();
        start += run.chars().count() + 1;
        // Firefox stretches a range that ends at a child over that child.
        let end = (first + text.chars().count()).min(start.saturating_sub(2)).max(first + 1);
        Words { index, offsets: first..end, text }
    });
    runs.filter(|run| !run.text.is_empty()).collect()
}

/// The start of a field's text, for a tree.
pub async fn value(basic: &BasicProperties) -> Option<String> {
    if basic.kind == Kind::PASSWORD_TEXT {
        return None;
    }
    // Asking for all of a short text saves a call, but GTK 4 answers that with nothing.
    let is_long = basic.has(State::MULTI_LINE) || basic.kind == Kind::PANEL;
    if is_long || basic.object.toolkit() == Toolkit::Gtk4 {
        return whole(&basic.object, Node::VALUE_LIMIT).await.ok();
    }
    let text = own(&basic.object).await.ok()?;
    if text.contains(EMBEDDED) {
        return whole(&basic.object, Node::VALUE_LIMIT).await.ok();
    }
    Some(text.chars().take(Node::VALUE_LIMIT).collect())
}

/// Up to `limit` characters of an object and all that is embedded in it.
pub async fn whole(object: &Object, limit: usize) -> Answer<String> {
    let pieces = pieces(object, limit, 0).await?;
    Ok(pieces.iter().flat_map(|piece| piece.text.chars()).take(limit).collect())
}

fn pieces(object: &Object, limit: usize, depth: usize) -> LocalBoxFuture<'_, Answer<Vec<Piece>>> {
    let read = async move {
        let text = match own_start(object, limit).await {
            Ok(text) => text,
            Err(Fault::Refused) => return paragraphs(object, limit, depth).await,
            Err(fault) => return Err(fault),
        };
        let mut pieces = Vec::new();
        let mut room = limit;
        let mut before = 0;
        let runs: Vec<&str> = text.split(EMBEDDED).collect();
        for (batch, batch_runs) in runs.chunks(BATCH).enumerate() {
            let indexes = (batch * BATCH..runs.len() - 1).take(BATCH);
            let inner = indexes.map(|index| async move {
                child_pieces(object.embedded(index).await, room, depth).await
            });
            let mut inner = join_all(inner).await.into_iter();
            let first = pieces.len();
            for run in batch_runs {
                // Only a run in a short text keeps its prefix, which selecting needs.
                let prefix = if runs.len() <= BATCH { &text[..before] } else { "" };
                let source = (runs.len() <= BATCH).then(|| object.clone());
                if !run.is_empty() || runs.len() == 1 {
                    pieces.push(Piece { source, before: prefix.into(), text: (*run).into() });
                }
                before += run.len() + EMBEDDED.len_utf8();
                append(&mut pieces, inner.next().unwrap_or_default());
            }
            room = room.saturating_sub(length(&pieces[first..]));
            if room == 0 {
                break;
            }
        }
        Ok(trimmed(pieces))
    };
    read.boxed_local()
}

/// The text of something that has none of its own, such as a Writer document: a line per child.
async fn paragraphs(object: &Object, limit: usize, depth: usize) -> Answer<Vec<Piece>> {
    let children = match object.child_count().await {
        _ if flow::is_document(object).await => flow::paragraphs(object).await?,
        1..=super::viewport_search::TOO_MANY => object.children().await,
        _ => return Err(Fault::Refused),
    };
    let (mut pieces, mut room) = (Vec::new(), limit);
    for batch in children.chunks(BATCH) {
        let lines = batch.iter().map(|child| child_pieces(Ok(child.clone()), room, depth));
        for (_, line) in join_all(lines).await.into_iter().filter(|(_, line)| !line.is_empty()) {
            room = room.saturating_sub(length(&line) + 1);
            pieces.extend(line.into_iter().chain([Piece::line_end()]));
        }
        if room == 0 {
            break;
        }
    }
    Ok(trimmed(pieces))
}

/// A child's text, and whether it stands on lines of its own.
async fn child_pieces(child: Answer<Object>, limit: usize, depth: usize) -> (bool, Vec<Piece>) {
    let read = async {
        let child = child.ok().filter(|_| depth < NESTING_LIMIT)?;
        let kind = child.kind().await.ok().filter(|&kind| kind != Kind::PASSWORD_TEXT)?;
        let is_inline = matches!(kind, Kind::LINK | Kind::STATIC | Kind::IMAGE);
        Some((!is_inline, pieces(&child, limit, depth + 1).await.ok()?))
    };
    read.await.unwrap_or_default()
}

fn append(pieces: &mut Vec<Piece>, (is_block, inner): (bool, Vec<Piece>)) {
    let is_block = is_block && inner.iter().any(|piece| !piece.text.is_empty());
    if is_block && pieces.last().is_some_and(|last| !last.text.ends_with('\n')) {
        pieces.push(Piece::line_end());
    }
    pieces.extend(inner);
    if is_block {
        pieces.push(Piece::line_end());
    }
}

fn trimmed(mut pieces: Vec<Piece>) -> Vec<Piece> {
    pieces.pop_if(|last| last.source.is_none() && last.text == "\n");
    pieces
}

fn length(pieces: &[Piece]) -> usize {
    pieces.iter().map(|piece| piece.text.chars().count()).sum()
}

/// The length of `text` in the units of the toolkit's offsets.
fn units(toolkit: Toolkit, text: impl Iterator<Item = char>) -> i32 {
    wire(text.map(|c| if toolkit == Toolkit::Qt { c.len_utf16() } else { 1 }).sum())
}

async fn selected_range(object: &Object) -> Answer<Option<(i32, i32)>> {
    if object.call::<i32>(TEXT, "GetNSelections", &()).await? < 1 {
        return Ok(None);
    }
    let mut ends: (i32, i32) = object.call(TEXT, "GetSelection", &0).await?;
    if object.toolkit() == Toolkit::Chromium {
        ends = restored(object, ends).await.unwrap_or(ends);
    }
    let (from, to) = ends;
    Ok((from != to).then_some((from.min(to), from.max(to))))
}

/// Chromium converts a selection's ends from UTF-16 twice, and so loses a character for each emoji
/// before them. That shows in the caret, which is at one end and is converted once.
async fn restored(object: &Object, (from, to): (i32, i32)) -> Option<(i32, i32)> {
    let caret: i32 =
        object.get(TEXT, "CaretOffset").await.ok().filter(|it| ![from, to].contains(it))?;
    let text = own(object).await.ok()?;
    let restore = |end: i32| wire(text.chars().take(end as usize).map(char::len_utf16).sum());
    // An end that fell inside an emoji has been rounded.
    let (from, to) = (restore(from), restore(to));
    (caret.abs_diff(to) <= 1 && to != from && text.contains(|it: char| it.len_utf16() > 1))
        .then_some((from, caret))
}

/// Up to `limit` characters of what is selected in it.
pub async fn selection(object: &Object, limit: usize) -> Answer<String> {
    let spans = spans(object, TextPart::Selection).await?;
    let parts = join_all(spans.iter().map(|(source, span)| between(source, *span))).await;
    let parts: Vec<_> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
    Ok(parts.join("\n").chars().take(limit).collect())
}

/// Its own characters between two offsets.
pub async fn between(object: &Object, span: (i32, i32)) -> Answer<String> {
    Ok(object.call::<String>(TEXT, "GetText", &span).await?.replace(EMBEDDED, ""))
}

/// The objects that hold a `part` of its text, each with the offsets of its share.
pub async fn spans(object: &Object, part: TextPart) -> Answer<Vec<(Object, (i32, i32))>> {
    let is_selection = part == TextPart::Selection;
    let sources = match () {
        () if is_selection && flow::is_document(object).await => maybe_selected(object).await,
        () if object.toolkit().is_browser() || selected_range(object).await.is_err() => {
            sources(object).await?
        }
        () => vec![object.clone()],
    };
    let spans = sources.into_iter().map(|source| async move {
        let selected = match is_selection {
            true => Some(selected_range(&source).await.ok()??),
            false => None,
        };
        let count: i32 = source.get(TEXT, "CharacterCount").await.ok()?;
        let (from, to) = selected.unwrap_or((0, count));
        // A slide counts a line's bullet, which its text lacks.
        let excess = (to - count).max(0);
        Some((source, ((from - excess).max(0), to - excess)))
    });
    Ok(join_all(spans).await.into_iter().flatten().collect())
}

async fn sources(object: &Object) -> Answer<Vec<Object>> {
    let mut sources: Vec<_> =
        pieces(object, usize::MAX, 0).await?.into_iter().filter_map(|it| it.source).collect();
    let mut seen = std::collections::HashSet::new();
    sources.retain(|source| seen.insert(source.path.clone()));
    Ok(sources)
}

/// The objects that hold the text of all of `parts`.
pub async fn sources_of_each(parts: &[Object]) -> Vec<Object> {
    join_all(parts.iter().map(sources)).await.into_iter().flatten().flatten().collect()
}

/// The paragraphs in view, and the rest on each side where the selection may go on or lie.
async fn maybe_selected(document: &Object) -> Vec<Object> {
    let in_view = sources_of_each(&flow::body(document).await).await;
    let (ranges, states) = futures_util::join!(
        join_all(in_view.iter().map(selected_range)),
        join_all(in_view.iter().map(Object::state)),
    );
    let has_caret = states.into_iter().flatten().any(|state| state.contains(State::FOCUSED));
    let goes_on = |end: Option<&Answer<_>>| !has_caret || matches!(end, Some(Ok(Some(_))));
    flow::around(in_view, [goes_on(ranges.first()), goes_on(ranges.last())]).await
}

/// Selects characters of what [`whole`] gives. They have to lie in one object.
pub async fn select(object: &Object, range: &Range<usize>) -> Answer<()> {
    let mut start = 0;
    for Piece { source, before, text } in pieces(object, range.end.saturating_add(1), 0).await? {
        let end = start + text.chars().count();
        if let Some(source) = source.filter(|_| start <= range.start && range.end <= end) {
            let offset = |place: usize| {
                units(source.toolkit(), before.chars().chain(text.chars().take(place - start)))
            };
            if has_shifted_offsets(&source).await {
                return Err(Fault::Refused);
            }
            return set_selection(&source, offset(range.start), offset(range.end)).await;
        }
        start = end;
    }
    Err(Fault::Refused)
}

/// A LibreOffice shape counts a bullet in a selection's offsets and not in the text's. It then
/// selects other letters than it reports.
async fn has_shifted_offsets(paragraph: &Object) -> bool {
    let is_in_shape = async {
        let parent = BasicProperties::read(paragraph.parent().await?, Scope::Everything).await?;
        Ok::<_, Fault>(parent.is_text_box())
    };
    paragraph.toolkit() == Toolkit::Atk
        && is_in_shape.await == Ok(true)
        && set_selection(paragraph, 0, 1).await.is_ok()
        && !matches!(selected_range(paragraph).await, Ok(Some((0, _))))
}

async fn set_selection(object: &Object, start: i32, end: i32) -> Answer<()> {
    if start == end {
        return object.request(TEXT, "SetCaretOffset", &start).await;
    }
    // GTK changes only a selection that exists, and adds one only where there is none.
    match selected_range(object).await? {
        Some(_) => object.request(TEXT, "SetSelection", &(0, start, end)).await,
        None => object.request(TEXT, "AddSelection", &(start, end)).await,
    }
}

pub async fn replace(object: &Object, text: &str) -> Answer<()> {
    object.toolkit().changes_text().then_some(()).ok_or(Fault::Refused)?;
    object.request(EDITABLE_TEXT, "SetTextContents", &text).await
}

/// Puts `text` in place of the selection, and the caret after it.
pub async fn insert(object: &Object, text: &str) -> Answer<()> {
    let toolkit = object.toolkit();
    toolkit.changes_text().then_some(()).ok_or(Fault::Refused)?;
    let (selected, caret) = try_join!(selected_range(object), object.get(TEXT, "CaretOffset"))?;
    let (start, end): (i32, i32) = selected.unwrap_or((caret, caret));
    if start < end {
        object.request(EDITABLE_TEXT, "DeleteText", &(start, end)).await?;
    }
    let (start, added) = (start.max(0), units(toolkit, text.chars()));
    // The length is in bytes, except for Qt.
    let size = if toolkit == Toolkit::Qt { added } else { wire(text.len()) };
    object.request(EDITABLE_TEXT, "InsertText", &(start, text, size)).await?;
    // The text is in, so a caret that will not move is no failure.
    object.request(TEXT, "SetCaretOffset", &start.saturating_add(added)).await.ok();
    Ok(())
}
