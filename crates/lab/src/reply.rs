//! Reading a tool's result.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::Value;

use crate::Image;

/// The result of a tool call. It prints as its text.
#[derive(Clone)]
pub struct Reply {
    result: Value,
    text: String,
}

/// An element's line in a snapshot, such as `#12 (120,80) button "Save" [action: click]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The number after `#`.
    pub label: u64,
    /// The point in brackets, ready to pass as `loc`.
    pub point: [i32; 2],
    /// The rest: role, name and states.
    pub text: String,
}

impl Reply {
    /// Wraps the `result` of a `tools/call`, whichever transport brought it.
    pub fn new(result: Value) -> Self {
        let texts: Vec<_> = content(&result).filter_map(|block| block["text"].as_str()).collect();
        Self { text: texts.join("\n"), result }
    }

    /// The result as it arrived.
    pub fn raw(&self) -> &Value {
        &self.result
    }

    /// Its text blocks, joined by line breaks.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the text contains `part`.
    pub fn contains(&self, part: &str) -> bool {
        self.text.contains(part)
    }

    /// Asserts that the text contains `part`.
    #[track_caller]
    pub fn assert_contains(&self, part: &str) -> &Self {
        assert!(self.contains(part), "no {part:?} in:\n{self}");
        self
    }

    /// Whether it says that its action was confirmed.
    pub fn is_confirmed(&self) -> bool {
        !self.is_error() && self.contains("Effect: confirmed")
    }

    /// Whether `isError` is set.
    pub fn is_error(&self) -> bool {
        self.result["isError"] == true
    }

    /// The text, which must be JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        let Ok(json) = serde_json::from_str(&self.text) else { panic!("not JSON:\n{self}") };
        json
    }

    /// The error code of a call that must have failed.
    #[track_caller]
    pub fn code(&self) -> String {
        self.error_field("code")
    }

    /// The error message of a call that must have failed.
    #[track_caller]
    pub fn message(&self) -> String {
        self.error_field("message")
    }

    #[track_caller]
    fn error_field(&self, name: &str) -> String {
        assert!(self.is_error(), "the call succeeded:\n{self}");
        let Value::String(field) = self.json()[name].take() else { panic!("no {name} in {self}") };
        field
    }

    /// The media type and file content of its image, if it has one.
    pub fn image_file(&self) -> Option<(&str, Vec<u8>)> {
        let block = content(&self.result).find(|block| block["type"] == "image")?;
        let bytes = BASE64_STANDARD.decode(block["data"].as_str()?).expect("the image is Base64");
        Some((block["mimeType"].as_str()?, bytes))
    }

    /// Its image, which must be a PNG.
    #[track_caller]
    pub fn image(&self) -> Image {
        let Some((_, bytes)) = self.image_file() else { panic!("no image with:\n{self}") };
        Image::from_png(&bytes)
    }

    /// Every element line, those in a list of changes included.
    pub fn lines(&self) -> Vec<Line> {
        self.text.lines().filter_map(Line::parse).collect()
    }

    /// The first element line that contains `part`, such as `button "Save"`.
    pub fn find(&self, part: &str) -> Option<Line> {
        self.lines().into_iter().find(|line| line.text.contains(part))
    }

    /// As [`find`](Self::find), for a line that must be there.
    #[track_caller]
    pub fn line(&self, part: &str) -> Line {
        let Some(line) = self.find(part) else { panic!("no element with {part} in:\n{self}") };
        line
    }

    /// The label of [`line`](Self::line).
    #[track_caller]
    pub fn label(&self, part: &str) -> u64 {
        self.line(part).label
    }
}

fn content(result: &Value) -> impl Iterator<Item = &Value> {
    result["content"].as_array().into_iter().flatten()
}

impl fmt::Display for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Line {
    fn parse(line: &str) -> Option<Self> {
        let line = line.trim_start_matches([' ', '+', '-', '~']).strip_prefix('#')?;
        let (label, line) = line.split_once(" (")?;
        let (point, text) = line.split_once(") ")?;
        let (x, y) = point.split_once(',')?;
        let point = [x.parse().ok()?, y.parse().ok()?];
        Some(Self { label: label.parse().ok()?, point, text: text.into() })
    }
}
