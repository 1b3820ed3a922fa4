//! The structure and the formatting of a document's text.

/// A piece of a document, in reading order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    /// The page with this number, counted from 1, starts here.
    Page(usize),
    /// A heading, with its level from 1.
    Heading(u8, String),
    /// Any other text.
    Paragraph(String),
    /// The cells of one row of a table.
    Row(Vec<String>),
}

/// Text that has one format throughout.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// Its text.
    pub text: String,
    /// How it looks.
    pub format: Format,
}

impl Run {
    /// A back end stops after this many.
    pub const LIMIT: usize = 2_000;
}

/// How text looks, as far as its app tells.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Format {
    /// The name of its style, such as `Heading 1`.
    pub style: Option<String>,
    /// The family of its font.
    pub font: Option<String>,
    /// In points.
    pub size: Option<f64>,
    /// From 100 to 900, where 400 is normal.
    pub weight: Option<u16>,
    /// Whether it slants.
    pub italic: bool,
    /// Whether it has a line under it.
    pub underline: bool,
    /// Whether it has a line through it.
    pub strikethrough: bool,
    /// Red, green and blue.
    pub color: Option<[u8; 3]>,
    /// The colour behind it.
    pub background: Option<[u8; 3]>,
}
