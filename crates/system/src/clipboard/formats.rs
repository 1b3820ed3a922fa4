//! What the names of the formats on offer say about the content, on any system.

use std::fmt;

/// The formats by which password managers ask other programs to look away.
const CONCEALED: &[&str] = &[
    // X11, from KDE.
    "x-kde-passwordManagerHint",
    // Windows: Microsoft's own, and the older custom.
    "ExcludeClipboardContentFromMonitorProcessing",
    "Clipboard Viewer Ignore",
    // macOS, from nspasteboard.org.
    "org.nspasteboard.ConcealedType",
    "com.agilebits.onepassword",
];
const FILES: &[&str] = &["x-special/gnome-copied-files", "CF_HDROP", "public.file-url"];
const HTML: &[&str] = &["text/html", "HTML Format", "public.html"];
/// A browser offers this for a link too, so it does not make the content a list of files.
const URLS: &[&str] = &["text/uri-list"];
const TEXT: &[&str] =
    &["UTF8_STRING", "STRING", "text/plain", "CF_UNICODETEXT", "public.utf8-plain-text"];
const MARKUP: &[&str] =
    &["text/html", "text/rtf", "HTML Format", "Rich Text Format", "public.html", "public.rtf"];
const IMAGE: &[&str] = &["image/", "CF_DIB", "CF_BITMAP", "PNG", "public.png", "public.tiff"];

/// A kind of clipboard content. It prints as the object of a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// The clipboard is empty.
    Nothing,
    /// Plain text.
    Text,
    /// Text that also comes as HTML or RTF.
    FormattedText,
    /// An image.
    Image,
    /// Files that were copied or cut.
    Files,
    /// Something that its app marked as a secret.
    Concealed,
    /// Formats of some app's own.
    Other,
    /// Its owner gave no list of formats.
    Undescribed,
}

/// A form in which content can be read or set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "these are the tool's formats")]
pub enum Format {
    Text,
    Html,
    Image,
    Files,
}

impl Format {
    /// Those that the system's `formats` can be read as.
    pub(super) fn among(formats: &[impl AsRef<str>]) -> Vec<Self> {
        let all = [
            (Self::Text, TEXT),
            (Self::Html, HTML),
            (Self::Image, IMAGE),
            (Self::Files, &[FILES, URLS].concat()),
        ];
        all.into_iter().filter(|(_, names)| has_any(formats, names)).map(|(it, _)| it).collect()
    }

    /// The word for it in arguments and replies.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Html => "html",
            Self::Image => "image",
            Self::Files => "files",
        }
    }
}

fn has_any(formats: &[impl AsRef<str>], starts: &[&str]) -> bool {
    formats.iter().any(|name| starts.iter().any(|start| name.as_ref().starts_with(start)))
}

impl Content {
    pub(super) fn of(formats: &[impl AsRef<str>]) -> Self {
        let has = |starts| has_any(formats, starts);
        if formats.is_empty() {
            Self::Nothing
        } else if has(CONCEALED) {
            Self::Concealed
        } else if has(FILES) {
            Self::Files
        } else if has(TEXT) {
            if has(MARKUP) { Self::FormattedText } else { Self::Text }
        } else if has(IMAGE) {
            Self::Image
        } else {
            Self::Other
        }
    }
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Nothing => "nothing",
            Self::Text => "text",
            Self::FormattedText => "formatted text",
            Self::Image => "an image",
            Self::Files => "a list of files",
            Self::Concealed => "concealed content",
            Self::Other => "data in an app's own format",
            Self::Undescribed => "content that its app did not describe",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_telling_format_decides() {
        for (formats, content) in [
            (&["public.utf8-plain-text", "org.nspasteboard.ConcealedType"][..], Content::Concealed),
            (&["public.file-url", "public.utf8-plain-text", "public.tiff"], Content::Files),
            (&["CF_DIBV5", "HTML Format", "CF_UNICODETEXT"], Content::FormattedText),
            (&["TARGETS", "text/html", "image/png"], Content::Image),
            (&["TARGETS", "text/plain;charset=utf-8"], Content::Text),
            (&["Biff12"], Content::Other),
            (&[], Content::Nothing),
        ] {
            assert_eq!(Content::of(formats), content, "{formats:?}");
        }
    }
}
