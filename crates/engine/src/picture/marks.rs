//! Numbered boxes, the pointer and the grid. They are drawn after scaling, so they stay legible.

use desktop::{Image, Point, Rect};

use super::paint::{self, Colour, Stencil, Typeface, WHITE};

const TAG_HEIGHT: i32 = 15;
const TAG_PADDING: i32 = 2;

/// Grid lines closer than this would hide the picture.
const SMALLEST_CELL: u32 = 8;

/// Dark enough for white digits. Neighbouring labels differ most, and red is left to the pointer.
const BOX_COLOURS: [Colour; 6] =
    [[0, 87, 217], [0, 122, 61], [148, 32, 196], [176, 84, 0], [0, 115, 133], [186, 12, 120]];
const CURSOR_COLOUR: Colour = [230, 0, 0];
const GRID_COLOUR: Colour = [128; 3];

/// Rules `image` into equal columns and rows.
pub fn grid(image: &mut Image, columns: Option<u32>, rows: Option<u32>) {
    let lines = |count: Option<u32>, length: u32| {
        let count = count.unwrap_or(1).min(length / SMALLEST_CELL);
        (1..count).map(move |line| (line * length / count) as i32)
    };
    let whole = paint::bounds(image);
    for x in lines(columns, image.width) {
        paint::fill(image, Rect { left: x, right: x + 1, ..whole }, GRID_COLOUR);
    }
    for y in lines(rows, image.height) {
        paint::fill(image, Rect { top: y, bottom: y + 1, ..whole }, GRID_COLOUR);
    }
}

/// Outlines `boxes` and marks `cursor`, both in the image's own pixels.
pub fn annotate(image: &mut Image, boxes: &[(u32, Rect)], cursor: Option<Point>) {
    let colour = |label: u32| BOX_COLOURS[label as usize % BOX_COLOURS.len()];
    for &(label, rect) in boxes {
        for side in paint::sides(rect, 2) {
            paint::fill(image, side, colour(label));
        }
    }

    let mut layout = Layout { canvas: paint::bounds(image), boxes, taken: Vec::new() };
    if let Some(cursor) = cursor {
        mark_cursor(image, cursor, &mut layout);
    }
    if boxes.is_empty() {
        return;
    }
    let digits: [Stencil; 10] = std::array::from_fn(|digit| lettering(&digit.to_string()));
    for &(label, rect) in boxes {
        let text: Vec<_> =
            label.to_string().bytes().map(|digit| &digits[usize::from(digit - b'0')]).collect();
        tag(image, &mut layout, rect, &text, colour(label));
    }
}

/// Draws the eye to `rect`, in the image's own pixels.
pub fn frame(image: &mut Image, rect: Rect) {
    for side in paint::sides(rect.grown(2), 3) {
        paint::fill(image, side, CURSOR_COLOUR);
    }
}

fn mark_cursor(image: &mut Image, cursor: Point, layout: &mut Layout) {
    let spot = Rect::sized(cursor.x, cursor.y, 1, 1);
    let reach = paint::grown(spot, 11);
    // The ring is open, so that what the pointer is on can still be seen.
    for (colour, half_width) in [(WHITE, 2.5), (CURSOR_COLOUR, 1.5)] {
        paint::wash(image, reach, colour, |point| {
            let distance = ((point.x - cursor.x) as f32).hypot((point.y - cursor.y) as f32);
            half_width - (distance - 8.0).abs().min(distance - 0.5)
        });
    }
    layout.taken.push(reach);
    tag(image, layout, reach, &[&lettering("CURSOR")], CURSOR_COLOUR);
}

fn lettering(text: &str) -> Stencil {
    Stencil::new(text, Typeface::Mono, TAG_HEIGHT as f32)
}

fn tag(image: &mut Image, layout: &mut Layout, owner: Rect, text: &[&Stencil], colour: Colour) {
    let width = text.iter().map(|part| part.width).sum::<i32>() + 2 * TAG_PADDING;
    let spot = layout.place(owner, width);
    paint::fill(image, spot, colour);
    let mut pen = Point::new(spot.left + TAG_PADDING, spot.top);
    for part in text {
        part.stamp(image, pen, WHITE);
        pen.x += part.width;
    }
}

/// Finds each tag a spot that touches its box, and hides as little as it can.
struct Layout<'a> {
    canvas: Rect,
    boxes: &'a [(u32, Rect)],
    taken: Vec<Rect>,
}

impl Layout<'_> {
    fn place(&mut self, owner: Rect, width: i32) -> Rect {
        let near = |rect: &Rect| rect.touches(paint::grown(owner, width.max(TAG_HEIGHT)));
        let tags: Vec<_> = self.taken.iter().copied().filter(near).collect();
        let boxes: Vec<_> = self.boxes.iter().map(|&(_, rect)| rect).filter(near).collect();
        // The far end of a row or a field is mostly empty, and a tag there is plainly its own.
        let roomy = owner.width() >= 5 * width;
        let weight = |rect: Rect| match rect {
            _ if rect == owner => f64::from(u8::from(!roomy)),
            _ if rect.intersection(owner) == Some(owner) => 0.0,
            _ => 2.0,
        };
        let cost = |spot: Rect| {
            let hidden_tags = tags.iter().map(|&tag| 100.0 * share_hidden(tag, spot));
            let hidden_boxes = boxes.iter().map(|&rect| weight(rect) * share_hidden(rect, spot));
            hidden_tags.chain(hidden_boxes).sum::<f64>()
        };
        let spot = spots(owner, width, roomy)
            .map(|spot| self.pulled_inside(spot))
            .map(|spot| (cost(spot), spot))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(owner, |(_, spot)| spot);
        self.taken.push(spot);
        spot
    }

    fn pulled_inside(&self, spot: Rect) -> Rect {
        let left = spot.left.min(self.canvas.right - spot.width()).max(0);
        let top = spot.top.min(self.canvas.bottom - spot.height()).max(0);
        Rect::sized(left, top, spot.width(), spot.height())
    }
}

/// Where a tag may go, the best first.
fn spots(owner: Rect, width: i32, roomy: bool) -> impl Iterator<Item = Rect> {
    let Rect { left, top, right, bottom } = owner;
    let (end, above, low) = (right - width, top - TAG_HEIGHT, bottom - TAG_HEIGHT);
    let inside = [(end, top), (end, low), (left, top), (left, low)];
    let outside = [(left, above), (end, above), (left, bottom), (end, bottom)];
    let beside = [(left - width, top), (right, top)];
    let (first, second) = if roomy { (inside, outside) } else { (outside, inside) };
    let corners = first.into_iter().chain(second).chain(beside);
    corners.map(move |(x, y)| Rect::sized(x, y, width, TAG_HEIGHT))
}

fn share_hidden(rect: Rect, cover: Rect) -> f64 {
    rect.intersection(cover).map_or(0.0, |hidden| hidden.area() as f64 / rect.area() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn placed(boxes: &[(u32, Rect)]) -> Vec<Rect> {
        let mut layout = Layout { canvas: Rect::new(0, 0, 400, 300), boxes, taken: Vec::new() };
        boxes.iter().map(|&(_, rect)| layout.place(rect, 28)).collect()
    }

    #[test]
    fn the_tags_of_a_toolbar_of_narrow_buttons_do_not_cover_one_another() {
        let boxes: Vec<_> =
            (0..12).map(|index| (index as u32, Rect::sized(40 + index * 20, 50, 20, 20))).collect();
        let tags = placed(&boxes);
        for (index, tag) in tags.iter().enumerate() {
            assert!(tags[..index].iter().all(|other| !other.touches(*tag)), "{tags:?}");
            assert!(tag.touches(paint::grown(boxes[index].1, 1)));
        }
    }

    #[test]
    fn the_tag_of_a_row_is_inside_that_row() {
        let rows: Vec<_> =
            (0..5).map(|index| (index as u32, Rect::sized(10, 30 + index * 18, 300, 18))).collect();
        for (tag, (_, row)) in placed(&rows).into_iter().zip(rows) {
            assert_eq!(tag.intersection(row), Some(tag));
        }
    }

    #[test]
    fn a_tag_in_a_corner_stays_whole() {
        for tag in placed(&[(1, Rect::new(0, 0, 8, 8)), (2, Rect::new(395, 295, 400, 300))]) {
            assert_eq!(tag.intersection(Rect::new(0, 0, 400, 300)), Some(tag));
        }
    }
}
