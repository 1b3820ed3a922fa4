//! Reads text from pixels with the `tesseract` program.

use std::io::Write;
use std::process::Command;
use std::time::Instant;

use desktop::{Error, Image, Ocr, Rect, Result, TextLine};

use crate::{helper, pixels};

const PACKAGE: &str = "tesseract-ocr";
/// Tesseract is trained on print, whose letters are about three times the size of a screen's.
const MAX_ZOOM: u32 = 3;
const MAX_ZOOMED_PIXELS: u32 = 9_000_000;
/// Each language costs a pass. With more than this many installed, only English is used.
const MAX_LANGUAGES: usize = 4;
/// Icons and borders are read as words too, with little confidence. Out of 100.
const MIN_CONFIDENCE: f32 = 30.0;

pub(crate) struct Tesseract;

impl Ocr for Tesseract {
    fn recognize(&self, image: &Image, deadline: Instant) -> Result<Vec<TextLine>> {
        let installed = helper::output(tesseract().arg("--list-langs"), PACKAGE, deadline)?;
        let Some(room) = MAX_ZOOMED_PIXELS.checked_div(image.width * image.height) else {
            return Ok(Vec::new());
        };
        let zoom = room.isqrt().clamp(1, MAX_ZOOM);
        let page = grey_page(image, zoom)?;
        let file = tempfile::NamedTempFile::new()
            .and_then(|mut file| file.write_all(&page).map(|()| file))
            .map_err(|error| Error::io("save the image for Tesseract", &error))?;

        let mut command = tesseract();
        command.arg(file.path()).args(["stdout", "-l", &languages(&installed)]);
        // Mode 11 looks for scattered text, and not for a page of paragraphs.
        command.args(["--psm", "11", "--dpi", &(96 * zoom).to_string(), "tsv"]);
        let table = helper::output(&mut command, PACKAGE, deadline)?;
        Ok(table.lines().filter_map(|row| word(row, zoom as i32)).collect())
    }
}

fn tesseract() -> Command {
    let mut command = Command::new("tesseract");
    // Its threads spin while they wait for each other, which is far slower on a busy machine.
    command.env("OMP_THREAD_LIMIT", "1");
    command
}

fn languages(listing: &str) -> String {
    let mut names: Vec<_> = listing.lines().skip(1).filter(|&name| name != "osd").collect();
    names.sort_by_key(|&name| name != "eng");
    names.truncate(if names.len() > MAX_LANGUAGES { 1 } else { MAX_LANGUAGES });
    names.join("+")
}

/// The image, enlarged, as a PGM file.
fn grey_page(image: &Image, zoom: u32) -> Result<Vec<u8>> {
    let large = pixels::resized(image, image.width * zoom, image.height * zoom)?;

    let mut page = format!("P5 {} {} 255\n", large.width, large.height).into_bytes();
    page.extend(large.rgba.as_chunks::<4>().0.iter().map(|&[red, green, blue, _]| {
        ((77 * red as u32 + 150 * green as u32 + 29 * blue as u32) >> 8) as u8
    }));
    Ok(page)
}

/// A row of Tesseract's table, if it is a word.
fn word(row: &str, zoom: i32) -> Option<TextLine> {
    let fields: Vec<_> = row.split('\t').collect();
    let [.., left, top, width, height, confidence, text] = fields[..] else { return None };
    let pixels = |field: &str| field.parse::<i32>().ok().map(|it| (it + zoom / 2) / zoom);
    let bounds = Rect::sized(pixels(left)?, pixels(top)?, pixels(width)?, pixels(height)?);
    (confidence.parse::<f32>().ok()? >= MIN_CONFIDENCE && !text.trim().is_empty())
        .then(|| TextLine { text: text.trim().to_owned(), bounds })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_that_are_read_with_confidence_count() {
        let table = "5\t1\t1\t1\t1\t1\t20\t20\t60\t24\t96.5\tSave\n\
                     5\t1\t4\t1\t1\t1\t600\t20\t20\t24\t4\t@\n\
                     4\t1\t1\t1\t1\t0\t20\t20\t100\t24\t-1\t";
        let found: Vec<_> = table.lines().filter_map(|row| word(row, 2)).collect();
        assert_eq!(found, [TextLine { text: "Save".into(), bounds: Rect::new(10, 10, 40, 22) }]);
    }

    #[test]
    fn a_few_installed_languages_are_all_used() {
        assert_eq!(languages("List of available languages (3):\ndeu\neng\nosd\n"), "eng+deu");
        assert_eq!(languages("List\nafr\nara\ndeu\neng\nfra\n"), "eng");
    }
}
