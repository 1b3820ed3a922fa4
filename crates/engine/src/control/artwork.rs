//! What the overlay looks like.
//!
//! Some systems draw only the pixels that are at least half opaque, and draw those solid. So each
//! picture is a complete design in such pixels, with a glow or shadow that stays under half.

use std::sync::Arc;

use desktop::{Display, Image, Point, Rect, Sprite};

use crate::picture::paint::{self, Colour, Stencil, Typeface};

const BLUE: Colour = [56, 139, 253];
const AMBER: Colour = [255, 184, 28];
const ORANGE: Colour = [255, 122, 41];
const SLATE: Colour = [22, 27, 38];
const KEYCAP: Colour = [58, 66, 84];
const BRIGHT: Colour = [244, 247, 252];
const MUTED: Colour = [176, 186, 204];

const CHORD: [&str; 4] = ["Ctrl", "Alt", "Shift", "Backspace"];

/// The most opaque that a glow or shadow gets.
const MAX_GLOW_OPACITY: f32 = 0.45;

/// What the glow and the banner say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Working,
    /// The person's mouse is moving.
    Yielding,
}

/// A glow around each display, and a banner on the primary one.
pub fn lease(displays: &[Display], phase: Phase) -> Vec<Sprite> {
    let (colour, headline) = match phase {
        Phase::Working => (BLUE, "deskhand is in control"),
        Phase::Yielding => (AMBER, "Keep moving to take over"),
    };
    let glows = displays.iter().flat_map(|display| glow(display.bounds, colour, scale(display)));
    let primary = displays.iter().find(|display| display.primary).or(displays.first());
    glows.chain(primary.map(|display| banner(display, colour, headline))).collect()
}

/// A border just inside each display's part of `area`.
pub fn flash(displays: &[Display], area: Rect) -> Vec<Sprite> {
    let part = |display: &Display| Some((display.bounds.intersection(area)?, scale(display)));
    displays.iter().filter_map(part).flat_map(|(part, scale)| glow(part, ORANGE, scale)).collect()
}

fn scale(display: &Display) -> f32 {
    (display.dpi as f32 / 96.0).clamp(1.0, 4.0)
}

/// Four strips, because a picture of the whole display would be nearly all empty.
fn glow(around: Rect, colour: Colour, scale: f32) -> impl Iterator<Item = Sprite> {
    let (line, reach, radius) = ((3.0 * scale).round(), 20.0 * scale, 12.0 * scale);
    let strips = paint::sides(around, reach.ceil() as i32);
    strips.into_iter().filter(|strip| !strip.is_empty()).map(move |strip| {
        let mut image = clear(strip.width(), strip.height());
        let whole = paint::bounds(&image);
        let frame = around.shifted(-strip.left, -strip.top);
        paint::wash(&mut image, whole, colour, |point| {
            let solid = line + 0.5 - paint::depth_in(frame, radius, point);
            let fading = 1.0 - paint::depth_in(frame, reach, point).max(0.0) / reach;
            solid.max(MAX_GLOW_OPACITY * fading * fading)
        });
        Sprite { origin: strip.origin(), image: Arc::new(image) }
    })
}

/// A pill at the top of the display: a dot, the headline, and the chord as keycaps.
fn banner(display: &Display, colour: Colour, headline: &str) -> Sprite {
    let scale = scale(display);
    let px = |length: i32| (length as f32 * scale).round() as i32;
    let text = |text, height: f32| Stencil::new(text, Typeface::Sans, height * scale);
    let (headline, hint) = (text(headline, 17.0), text("Stop with", 15.0));
    let keys = CHORD.map(|key| text(key, 14.0));

    let (shadow, height, padding, key_padding, gap) = (px(6), px(36), px(16), px(6), px(4));
    let dot_left = shadow + padding;
    let headline_left = dot_left + px(19);
    let hint_left = headline_left + headline.width + px(20);
    let mut key_left = hint_left + hint.width + px(8);
    let keys_width: i32 = keys.iter().map(|key| key.width + 2 * key_padding + gap).sum();
    let pill = Rect::new(shadow, shadow, key_left + keys_width - gap + padding, shadow + height);
    let middle = |height: i32| pill.centre().y - height / 2;

    let mut image = clear(pill.right + shadow, pill.bottom + shadow);
    let (whole, radius) = (paint::bounds(&image), height as f32 / 2.0);
    paint::wash(&mut image, whole, [0; 3], |point| {
        let fading = 1.0 + paint::depth_in(pill, radius, point).min(0.0) / shadow as f32;
        MAX_GLOW_OPACITY * 0.6 * fading.max(0.0).powi(2)
    });
    paint::rounded(&mut image, pill, radius, colour, 1.0);
    paint::rounded(&mut image, paint::grown(pill, -px(1)), radius - scale, SLATE, 1.0);
    let dot = Rect::sized(dot_left, middle(px(10)), px(10), px(10));
    paint::rounded(&mut image, dot, 5.0 * scale, colour, 1.0);
    headline.stamp(&mut image, Point::new(headline_left, middle(headline.height) - 1), BRIGHT);
    hint.stamp(&mut image, Point::new(hint_left, middle(hint.height)), MUTED);
    for key in &keys {
        let cap = Rect::sized(key_left, middle(px(22)), key.width + 2 * key_padding, px(22));
        paint::rounded(&mut image, cap, 5.0 * scale, KEYCAP, 1.0);
        key.stamp(&mut image, Point::new(key_left + key_padding, middle(key.height)), BRIGHT);
        key_left = cap.right + gap;
    }

    let room = display.work_area;
    let origin = Point::new(room.centre().x - whole.width() / 2, room.top + px(8));
    Sprite { origin, image: Arc::new(image) }
}

fn clear(width: i32, height: i32) -> Image {
    Image::filled(width as u32, height as u32, [0; 4])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn displays() -> [Display; 2] {
        let display = |bounds, primary, dpi| Display {
            device: String::new(),
            primary,
            bounds,
            work_area: bounds,
            dpi,
        };
        [
            display(Rect::new(-640, -100, 0, 380), false, 192),
            display(Rect::new(0, 0, 800, 600), true, 96),
        ]
    }

    /// What a system that cannot blend draws at a point.
    fn solid_at(sprites: &[Sprite], x: i32, y: i32) -> Option<Colour> {
        sprites.iter().rev().find_map(|Sprite { origin, image }| {
            let point = Point::new(x - origin.x, y - origin.y);
            let index =
                paint::bounds(image).contains(point).then(|| point.y * image.width as i32)?;
            let [colour @ .., alpha] = image.rgba.as_chunks::<4>().0[(index + point.x) as usize];
            (alpha >= 128).then_some(colour)
        })
    }

    #[test]
    fn without_blending_each_display_has_a_thin_border_that_follows_its_scale() {
        let sprites = lease(&displays(), Phase::Working);
        let solid = |columns: std::ops::Range<i32>| {
            columns.filter(|&x| solid_at(&sprites, x, 200) == Some(BLUE)).collect::<Vec<_>>()
        };
        assert_eq!(solid(0..800), [0, 1, 2, 797, 798, 799]);
        assert_eq!(solid(-640..0).len(), 12);
    }

    #[test]
    fn the_banner_is_on_the_primary_display_and_the_glow_turns_amber() {
        let sprites = lease(&displays(), Phase::Yielding);
        assert_eq!(solid_at(&sprites, 400, 17), Some(SLATE));
        assert_eq!(solid_at(&sprites, 0, 300), Some(AMBER));
    }

    #[test]
    fn the_flash_stays_inside_even_a_tiny_area() {
        let area = Rect::new(-3, 10, 4, 15);
        let sprites = flash(&displays(), area);
        assert_eq!(solid_at(&sprites, 3, 14), Some(ORANGE));
        for Sprite { origin, image } in sprites {
            let covered = paint::bounds(&image).shifted(origin.x, origin.y);
            assert_eq!(covered.intersection(area), Some(covered));
        }
    }
}
