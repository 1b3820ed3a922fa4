//! Turning a response's body into text for a model.

use desktop::{Code, Error, Result};
use encoding_rs::{Encoding, UTF_8};
use htmd::element_handler::{HandlerResult, Handlers};
use htmd::node::Node;
use htmd::{Element, HtmlToMarkdown};

/// The converter recurses, and the parser's time grows with the square of the nesting.
const DEEPEST_NESTING: usize = 1000;
const MOST_TAGS: usize = 200_000;

const UNSEEN: [&str; 7] = ["script", "style", "noscript", "template", "svg", "iframe", "canvas"];

/// Whether a body of this media type can be shown.
pub(super) fn is_text(media_type: &str) -> bool {
    media_type.starts_with("text/")
        || ["json", "xml", "javascript", "yaml"].iter().any(|kind| media_type.ends_with(kind))
}

/// The encoding that a page declares in a `meta` element, which must come this early.
pub(super) fn declared_encoding(html: &[u8]) -> &'static Encoding {
    let start = String::from_utf8_lossy(&html[..html.len().min(1024)]).to_lowercase();
    let label = start.split_once("charset=").and_then(|(_, rest)| {
        rest.trim_start_matches(['"', '\'']).split(['"', '\'', ' ', ';', '/', '>']).next()
    });
    let declared = label.and_then(|label| Encoding::for_label(label.as_bytes()));
    declared.map_or(UTF_8, Encoding::output_encoding)
}

pub(crate) fn from_html(html: &str) -> Result<String> {
    if html.matches('<').count() > MOST_TAGS {
        return Err(Code::TooLarge.because(format!("the page has more than {MOST_TAGS} tags")));
    }
    let converter = HtmlToMarkdown::builder()
        .skip_tags(UNSEEN.to_vec())
        .add_handler(vec!["img"], image_without_inline_data)
        .build();
    let failed = |error| Error::io("convert the page", &error);
    let tree = converter.html_to_tree(html).map_err(failed)?;
    if nests_deeper(&tree.root(), DEEPEST_NESTING) {
        return Err(Code::TooLarge
            .because(format!("the page nests more than {DEEPEST_NESTING} elements deep")));
    }
    converter.convert(&tree).map_err(failed)
}

fn image_without_inline_data(handlers: &dyn Handlers, image: &Element) -> Option<HandlerResult> {
    if image.node.attr("src").is_some_and(|source| source.starts_with("data:")) {
        return image.node.attr("alt").map(|alt| alt.to_string().into());
    }
    handlers.fallback(image)
}

fn nests_deeper(node: &Node, levels: usize) -> bool {
    levels == 0 || node.children().iter().any(|child| nests_deeper(&child, levels - 1))
}
