//! What can be put on the clipboard, or taken from it.

use std::fmt::Display;
use std::io::{BufRead, Seek};
use std::path::{Path, PathBuf};

use desktop::{Code, Error, Image, Result};
use image::{ImageError, ImageReader, Limits};

use super::SIZE_LIMIT;

/// Content in one of the [formats](super::Format) that deskhand knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// Plain text.
    Text(String),
    /// Markup. An app that takes only text gets it as Markdown.
    Html(String),
    /// Pixels.
    Image(Image),
    /// Absolute paths, as a file manager copies them.
    Files(Vec<PathBuf>),
}

impl Item {
    /// The picture in a PNG or JPEG file.
    pub fn image_in(file: &Path) -> Result<Self> {
        let reader = ImageReader::open(file).and_then(ImageReader::with_guessed_format);
        let reader =
            reader.map_err(|error| Error::io(format_args!("read {}", file.display()), &error))?;
        Self::image(reader, &file.display())
    }

    #[cfg(target_os = "linux")]
    pub(super) fn image_from(bytes: &[u8]) -> Result<Self> {
        let reader = ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format();
        Self::image(reader.map_err(super::failure)?, &"what is on the clipboard")
    }

    fn image(mut reader: ImageReader<impl BufRead + Seek>, name: &dyn Display) -> Result<Self> {
        let mut limits = Limits::default();
        limits.max_alloc = Some(SIZE_LIMIT as u64);
        reader.limits(limits);
        let pixels = reader.decode().map_err(|error| match error {
            ImageError::Limits(_) => too_large(),
            error => {
                Code::InvalidArgument.because(format!("{name} is no PNG or JPEG image: {error}"))
            }
        })?;
        let (width, height) = (pixels.width(), pixels.height());
        Ok(Self::Image(Image { width, height, rgba: pixels.into_rgba8().into_raw() }))
    }

    /// Refuses what no clipboard takes.
    pub(super) fn check(&self) -> Result<()> {
        let size = match self {
            Self::Text(text) | Self::Html(text) if text.contains('\0') => {
                return Err(
                    Code::InvalidArgument.because("clipboard text cannot hold a NUL character")
                );
            }
            Self::Text(text) | Self::Html(text) => text.len(),
            Self::Image(image) => image.rgba.len(),
            Self::Files(paths) => paths.iter().map(|path| path.as_os_str().len()).sum(),
        };
        if size > SIZE_LIMIT { Err(too_large()) } else { Ok(()) }
    }
}

pub(super) fn too_large() -> Error {
    Code::TooLarge.because(format!(
        "the clipboard's content is over {} MB, so nothing was changed",
        SIZE_LIMIT >> 20
    ))
}
