//! The formats in which Linux apps offer and take each kind of content.

use std::io::Cursor;

use desktop::{Image, Offer, Result};

use crate::clipboard::{Format, Item, failure};

/// Clipboard managers leave alone what is marked so.
pub(super) const SECRET_MARK: &str = "x-kde-passwordManagerHint";

/// Tells what deskhand has set from what an app has copied.
pub(super) const OWN_MARK: &str = "application/x-deskhand";

/// X11's oldest format for text.
const LATIN_1: &str = "STRING";

type Formats = Vec<(&'static str, Vec<u8>)>;

/// The names that `format` goes by, best first.
pub(super) fn names(format: Format) -> &'static [&'static str] {
    match format {
        Format::Text => &[
            "UTF8_STRING",
            "text/plain;charset=utf-8",
            "text/plain;charset=UTF-8",
            LATIN_1,
            "text/plain",
        ],
        Format::Html => &["text/html"],
        Format::Image => &["image/png", "image/jpeg"],
        Format::Files => &["text/uri-list"],
    }
}

/// `None` for a list that names no file.
pub(super) fn decode(format: Format, offer: Offer) -> Result<Option<Item>> {
    let text = || match offer.format.as_str() {
        LATIN_1 => encoding_rs::mem::decode_latin1(&offer.bytes).into_owned(),
        _ => encoding_rs::UTF_8.decode(&offer.bytes).0.into_owned(),
    };
    Ok(match format {
        Format::Text => Some(Item::Text(text())),
        Format::Html => Some(Item::Html(text())),
        Format::Image => Some(Item::image_from(&offer.bytes)?),
        Format::Files => {
            let path = |line: &str| {
                url::Url::parse(line).ok().filter(|it| it.scheme() == "file")?.to_file_path().ok()
            };
            let paths = Vec::from_iter(text().lines().filter_map(path));
            (!paths.is_empty()).then_some(Item::Files(paths))
        }
    })
}

pub(super) fn encode(item: &Item) -> Result<Vec<Offer>> {
    let formats = match item {
        Item::Text(text) => as_text(text),
        Item::Html(html) => {
            // Without that, apps take it for Latin-1.
            let marked = format!(
                r#"<meta http-equiv="content-type" content="text/html; charset=utf-8">{html}"#
            );
            let html_format =
                ("text/html", if html.is_ascii() { html.clone() } else { marked }.into());
            [vec![html_format], as_text(&crate::web::from_html(html)?)].concat()
        }
        Item::Image(image) => vec![("image/png", png(image)?)],
        Item::Files(paths) => {
            let url = |path| url::Url::from_file_path(path).map(String::from);
            let urls: Vec<_> = paths
                .iter()
                .map(url)
                .collect::<Result<_, ()>>()
                .map_err(|()| failure("a path is not absolute"))?;
            let gnome = format!("copy\n{}", urls.join("\n"));
            vec![
                ("text/uri-list", urls.join("\n").into()),
                ("x-special/gnome-copied-files", gnome.into()),
            ]
        }
    };
    Ok(offers(formats, (OWN_MARK, "1")))
}

/// Text that is there for one paste.
pub(super) fn lent(text: &str) -> Vec<Offer> {
    offers(as_text(text), (SECRET_MARK, "secret"))
}

fn offers(formats: Formats, (mark, value): (&str, &str)) -> Vec<Offer> {
    let offers = formats.into_iter().map(|(name, bytes)| Offer::new(name, bytes));
    offers.chain([Offer::new(mark, value)]).collect()
}

fn as_text(text: &str) -> Formats {
    // GTK turns a lone carriage return into a line feed, if it comes under a media type. On
    // Wayland it takes no other.
    let is_safe = desktop::wayland::is_session() || !text.replace("\r\n", "").contains('\r');
    let names = [
        ("UTF8_STRING", true),
        ("text/plain;charset=utf-8", is_safe),
        ("text/plain", is_safe && text.is_ascii()),
        ("STRING", text.is_ascii()),
    ];
    names.into_iter().filter(|&(_, fits)| fits).map(|(name, _)| (name, text.into())).collect()
}

fn png(Image { width, height, rgba }: &Image) -> Result<Vec<u8>> {
    let (mut file, colors) = (Cursor::new(Vec::new()), image::ColorType::Rgba8);
    image::write_buffer_with_format(
        &mut file,
        rgba,
        *width,
        *height,
        colors,
        image::ImageFormat::Png,
    )
    .map_err(failure)?;
    Ok(file.into_inner())
}
