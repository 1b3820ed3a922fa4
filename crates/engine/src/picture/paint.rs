//! The few drawing operations that marks and the overlay share. Everything is clipped to the image.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use desktop::{Image, Point, Rect};

/// Red, green and blue.
pub type Colour = [u8; 3];

pub const WHITE: Colour = [255; 3];

/// All of `image`, in its own pixels.
pub fn bounds(image: &Image) -> Rect {
    Rect::new(0, 0, image.width as i32, image.height as i32)
}

/// `rect`, larger by `margin` on every side.
pub fn grown(rect: Rect, margin: i32) -> Rect {
    Rect::new(rect.left - margin, rect.top - margin, rect.right + margin, rect.bottom + margin)
}

/// The four sides of `rect`, inside it and `depth` thick. They do not overlap, and some may be empty.
pub fn sides(rect: Rect, depth: i32) -> [Rect; 4] {
    let Rect { left, top, right, bottom } = rect;
    let (inner_left, inner_top) = (right.min(left + depth), bottom.min(top + depth));
    let (inner_right, inner_bottom) =
        (inner_left.max(right - depth), inner_top.max(bottom - depth));
    [
        Rect::new(left, top, right, inner_top),
        Rect::new(left, inner_bottom, right, bottom),
        Rect::new(left, inner_top, inner_left, inner_bottom),
        Rect::new(inner_right, inner_top, right, inner_bottom),
    ]
}

/// Paints `rect` opaquely.
pub fn fill(image: &mut Image, rect: Rect, [red, green, blue]: Colour) {
    rows(image, rect).for_each(|(_, row)| row.fill([red, green, blue, 255]));
}

/// Lays `colour` over `rect`, as opaque at each pixel as `opacity` says, from 0 to 1.
pub fn wash(image: &mut Image, rect: Rect, colour: Colour, opacity: impl Fn(Point) -> f32) {
    for (start, row) in rows(image, rect) {
        for (x, pixel) in (start.x..).zip(row) {
            let over = opacity(Point::new(x, start.y)).min(1.0);
            if over <= 0.0 {
                continue;
            }
            let under = f32::from(pixel[3]) / 255.0 * (1.0 - over);
            for (channel, new) in pixel.iter_mut().zip(colour) {
                let mixed = f32::from(new) * over + f32::from(*channel) * under;
                *channel = (mixed / (over + under) + 0.5) as u8;
            }
            pixel[3] = ((over + under) * 255.0 + 0.5) as u8;
        }
    }
}

/// How far the middle of the pixel at `point` is inside `rect` with rounded corners; negative outside.
pub fn depth_in(rect: Rect, radius: f32, point: Point) -> f32 {
    let past = |position: i32, low: i32, high: i32| {
        radius - ((position - low).min(high - 1 - position) as f32 + 0.5)
    };
    let (x, y) = (past(point.x, rect.left, rect.right), past(point.y, rect.top, rect.bottom));
    radius - if x > 0.0 && y > 0.0 { x.hypot(y) } else { x.max(y) }
}

/// Lays a rectangle with smooth, rounded corners over `image`.
pub fn rounded(image: &mut Image, rect: Rect, radius: f32, colour: Colour, opacity: f32) {
    wash(image, rect, colour, |point| (depth_in(rect, radius, point) + 0.5).min(1.0) * opacity);
}

fn rows(image: &mut Image, rect: Rect) -> impl Iterator<Item = (Point, &mut [[u8; 4]])> {
    let Rect { left, top, right, bottom } = rect.intersection(bounds(image)).unwrap_or_default();
    let rows = image.rgba.as_chunks_mut::<4>().0.chunks_mut(image.width.max(1) as usize);
    (top..bottom)
        .zip(rows.skip(top as usize))
        .map(move |(y, row)| (Point::new(left, y), &mut row[left as usize..right as usize]))
}

/// A built-in font, so that pictures look the same on every system.
#[derive(Clone, Copy)]
pub enum Typeface {
    /// Its digits are all as wide, and stay distinct when small.
    Mono,
    Sans,
}

/// One line of text, ready to be stamped any number of times.
pub struct Stencil {
    pub width: i32,
    pub height: i32,
    coverage: Vec<f32>,
}

impl Stencil {
    /// How far each glyph is struck again to the right, in line heights. Both fonts are thin.
    const BOLDNESS: f32 = 0.035;

    pub fn new(text: &str, typeface: Typeface, line_height: f32) -> Self {
        let file = match typeface {
            Typeface::Mono => epaint_default_fonts::HACK_REGULAR,
            Typeface::Sans => epaint_default_fonts::UBUNTU_LIGHT,
        };
        let font = FontRef::try_from_slice(file).expect("the built-in fonts are valid");
        let font = font.as_scaled(line_height);
        let advance = |character| font.h_advance(font.glyph_id(character));
        let bold = line_height * Self::BOLDNESS;
        let width = (text.chars().map(advance).sum::<f32>() + bold).ceil() as i32;
        let height = line_height.ceil() as i32;
        let mut stencil = Self { width, height, coverage: vec![0.0; (width * height) as usize] };

        let mut pen = 0.0;
        for character in text.chars() {
            for x in [pen, pen + bold] {
                let mut glyph = font.scaled_glyph(character);
                glyph.position = point(x, font.ascent().round());
                let Some(outline) = font.outline_glyph(glyph) else { continue };
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, coverage| {
                    stencil.ink(corner.x as i32 + x as i32, corner.y as i32 + y as i32, coverage);
                });
            }
            pen += advance(character);
        }
        stencil
    }

    /// Draws the text with its top left corner at `origin`.
    pub fn stamp(&self, image: &mut Image, origin: Point, colour: Colour) {
        let rect = Rect::sized(origin.x, origin.y, self.width, self.height);
        wash(image, rect, colour, |point| {
            self.coverage[((point.y - origin.y) * self.width + point.x - origin.x) as usize]
        });
    }

    fn ink(&mut self, x: i32, y: i32, coverage: f32) {
        if Rect::new(0, 0, self.width, self.height).contains(Point::new(x, y)) {
            let inked = &mut self.coverage[(y * self.width + x) as usize];
            *inked += coverage.min(1.0) * (1.0 - *inked);
        }
    }
}
