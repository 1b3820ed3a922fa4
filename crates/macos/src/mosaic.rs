//! Joins the captures of several displays.

use desktop::{Image, Rect};

use crate::coordinates::within;

/// An opaque image of `area`, black where no piece lies. Each piece is as large as its place, which
/// is inside `area`.
pub fn join(area: Rect, pieces: &[(Rect, Image)]) -> Image {
    let [width, height] = [area.width(), area.height()].map(|side| side.max(0).cast_unsigned());
    let mut whole = Image::filled(width, height, [0, 0, 0, 255]);
    for (place, piece) in pieces {
        let place = within(*place, area);
        let rows = whole.rgba.as_chunks_mut::<4>().0.chunks_mut(width as usize);
        let sources = piece.rgba.as_chunks::<4>().0.chunks(piece.width as usize);
        for (row, source) in rows.skip(place.top as usize).zip(sources) {
            for (pixel, &[red, green, blue, _]) in row[place.left as usize..].iter_mut().zip(source)
            {
                *pixel = [red, green, blue, 255];
            }
        }
    }
    whole
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_displays_of_unequal_height_leave_a_black_corner() {
        let left = (Rect::new(-1, -1, 0, 1), Image::filled(1, 2, [7, 7, 7, 0]));
        let right = (Rect::new(0, 0, 2, 1), Image::filled(2, 1, [9, 9, 9, 0]));
        let whole = join(Rect::new(-1, -1, 2, 1), &[left, right]);
        assert_eq!(whole.rgba, [7, 0, 0, 7, 9, 9].map(|grey| [grey, grey, grey, 255]).concat());
    }
}
