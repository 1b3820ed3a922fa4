//! Whole documents, with their pages, headings and tables.

use std::time::Instant;

use desktop::{Block, CellAddress};
use futures_util::future::join_all;
use futures_util::{StreamExt as _, join, stream};

use super::object::{Answer, Fault, Object};
use super::vocabulary::Kind;
use super::{flow, pagination, terminal, text};

const IN_FLIGHT: usize = 32;

/// A paragraph or a table that stands directly in a document.
struct Part {
    object: Object,
    blocks: Vec<Block>,
    /// In a table, the cell that the last paragraph was in, and its row.
    cell: Option<(Object, Option<usize>)>,
}

/// The view may move until `scroll_until`.
pub async fn blocks(document: &Object, scroll_until: Option<Instant>) -> Answer<Vec<Block>> {
    match document.kind().await? {
        Kind::TERMINAL => {
            Ok(vec![Block::Paragraph(terminal::scrollback(document, scroll_until).await?)])
        }
        Kind::DOCUMENT_FRAME => of_pages(document).await,
        _ if flow::is_document(document).await => of_flow(document, scroll_until).await,
        _ => Err(Fault::Refused),
    }
}

/// A viewer of PDF files has a child for each page.
async fn of_pages(document: &Object) -> Answer<Vec<Block>> {
    if document.child(0).await?.kind().await? != Kind::PAGE {
        return Err(Fault::Refused);
    }
    let mut blocks = Vec::new();
    for (number, page) in (1..).zip(document.children().await) {
        let text = text::own(&page).await?;
        blocks.extend([Block::Page(number), Block::Paragraph(text.trim_end().into())]);
    }
    Ok(blocks)
}

async fn of_flow(document: &Object, scroll_until: Option<Instant>) -> Answer<Vec<Block>> {
    let pages = match scroll_until {
        Some(end) => pagination::pages(document, end).await,
        None => None,
    };
    let parts = parts(document).await?;
    // A mark in the wrong place would be worse than none.
    let mut pages = pages.filter(|pages| pages.len() == parts.len()).into_iter().flatten();
    let (mut blocks, mut current) = (Vec::new(), 0);
    for part in parts {
        if let Some(page) = pages.next().filter(|&page| page > current) {
            blocks.push(Block::Page(page));
            current = page;
        }
        blocks.extend(part.blocks);
    }
    Ok(blocks)
}

async fn parts(document: &Object) -> Answer<Vec<Part>> {
    let describe = async |paragraph: Object| {
        let (text, level, cell) = join!(
            text::own(&paragraph),
            heading_level(&paragraph),
            cell_around(&paragraph, document)
        );
        (paragraph, text.unwrap_or_default(), level, cell)
    };
    let mut paragraphs =
        stream::iter(flow::paragraphs(document).await?).map(describe).buffered(IN_FLIGHT);
    let mut parts: Vec<Part> = Vec::new();
    while let Some((object, text, level, cell)) = paragraphs.next().await {
        let Some((table, cell, row)) = cell else {
            let block = match level {
                Some(level) => Block::Heading(level, text),
                None => Block::Paragraph(text),
            };
            parts.push(Part { object, blocks: vec![block], cell: None });
            continue;
        };
        if parts.last().is_none_or(|last| last.object != table) {
            parts.push(Part { object: table, blocks: Vec::new(), cell: None });
        }
        let part = parts.last_mut().expect("a table was just added");
        match (part.cell.replace((cell.clone(), row)), part.blocks.last_mut()) {
            (Some((last, _)), Some(Block::Row(cells))) if last == cell => {
                cells.last_mut().into_iter().for_each(|it| *it += &format!("\n{text}"));
            }
            (Some((_, last)), Some(Block::Row(cells))) if last == row => cells.push(text),
            _ => part.blocks.push(Block::Row(vec![text])),
        }
    }
    Ok(parts)
}

async fn heading_level(paragraph: &Object) -> Option<u8> {
    paragraph.kind().await.ok().filter(|&kind| kind == Kind::HEADING)?;
    Some(paragraph.attributes().await.get("level").and_then(|it| it.parse().ok()).unwrap_or(1))
}

/// The outermost table around `paragraph`, its cell that holds it, and that cell's row.
async fn cell_around(
    paragraph: &Object,
    document: &Object,
) -> Option<(Object, Object, Option<usize>)> {
    paragraph.parent().await.ok().filter(|parent| parent != document)?;
    let around = paragraph.ancestors().await;
    let kinds = join_all(around.iter().map(Object::kind)).await;
    let at = kinds.iter().rposition(|&kind| kind == Ok(Kind::TABLE_CELL))?;
    let row = CellAddress::parse(&around[at].name().await).map(|address| address.row);
    Some((around.get(at + 1)?.clone(), around[at].clone(), row))
}
