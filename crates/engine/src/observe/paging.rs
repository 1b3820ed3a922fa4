//! Cuts long text into pages that say how to get the next.

use desktop::{Code, Result};

use crate::model::observation::{Rest, Shortfall, Text};
use crate::text::REPLY_BYTES;

/// A part of something long, in characters, rows or lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Page {
    /// How many to pass over.
    pub offset: usize,
    /// Whether `offset` counts back from the end instead.
    pub from_end: bool,
    /// The most to give. The size of a reply limits it too.
    pub limit: Option<usize>,
}

impl Page {
    /// A negative `offset` counts from the end.
    pub fn new(offset: isize, limit: Option<usize>) -> Self {
        Self { offset: offset.unsigned_abs(), from_end: offset < 0, limit }
    }

    /// This page of `total` things called `units`, counted from their start. It has to hold one.
    pub(super) fn within(self, total: usize, units: &str) -> Result<Self> {
        if self.from_end {
            return Ok(Self { offset: total.saturating_sub(self.offset), from_end: false, ..self });
        }
        if self.offset > 0 && self.offset >= total {
            let message =
                format!("`offset` {} is past the end: there are {total} {units}", self.offset);
            return Err(Code::InvalidArgument.because(message));
        }
        Ok(self)
    }

    /// As many of `items`, which start at the offset, as the limit and one reply hold.
    pub(super) fn fill<T>(
        self,
        items: impl Iterator<Item = T>,
        bytes: impl Fn(&T) -> usize,
    ) -> Vec<T> {
        let mut used = 0;
        let fits = |item: &T| {
            let has_room = used < REPLY_BYTES;
            used += bytes(item);
            has_room
        };
        items.take(self.limit.unwrap_or(usize::MAX)).take_while(fits).collect()
    }

    /// What follows a page of `count` of `total` things.
    pub(super) fn rest(self, count: usize, total: usize, units: &'static str) -> Option<Rest> {
        let next_offset = self.offset + count;
        (next_offset < total).then_some(Rest { next_offset, total, units })
    }

    /// This page of `text`, by characters.
    pub(super) fn of_text(self, text: &str, shortfall: Option<Shortfall>) -> Result<Text> {
        let total = text.chars().count();
        let page = self.within(
            total,
            if shortfall.is_some() { "characters that could be read" } else { "characters" },
        )?;
        let characters =
            page.fill(text.chars().skip(page.offset), |character| character.len_utf8());
        let rest = page.rest(characters.len(), total, "characters");
        Ok(Text { text: characters.into_iter().collect(), rest, shortfall })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paged(text: &str, page: Page) -> Result<String> {
        page.of_text(text, None).map(|text| text.to_string())
    }

    #[test]
    fn a_page_says_where_the_next_starts() {
        let page = paged("a🦊cde", Page::new(1, Some(2))).unwrap();
        assert_eq!(page, "🦊c\n... [truncated: 2 of 5 characters left; continue with offset=3]");
        assert_eq!(
            [-2, -9].map(|back| paged("abc", Page::new(back, None)).unwrap()),
            ["bc", "abc"]
        );
        assert_eq!(paged("", Page::default()).unwrap(), "");
        assert_eq!(paged("ab", Page::new(2, None)).unwrap_err().code, Code::InvalidArgument);
    }

    #[test]
    fn no_page_is_larger_than_a_reply() {
        assert!(paged(&"控".repeat(100_000), Page::default()).unwrap().len() < REPLY_BYTES + 100);
    }
}
