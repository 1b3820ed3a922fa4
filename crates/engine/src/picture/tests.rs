use super::*;

const PAPER: [u8; 4] = [250, 250, 250, 255];

fn paper(area: Rect) -> Image {
    Image::filled(area.width() as u32, area.height() as u32, PAPER)
}

/// Renders blank paper, and gives the colour at any pixel of the result.
fn rendered(area: Rect, options: &Options) -> impl Fn(usize, usize) -> [u8; 3] + use<> {
    let encoded = render(paper(area), area, options).unwrap();
    assert_eq!(encoded.mime_type, "image/png");
    let mut reader = png::Decoder::new(std::io::Cursor::new(encoded.bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width, frame.height), (encoded.width, encoded.height));
    move |x, y| pixels.as_chunks::<3>().0[y * frame.width as usize + x]
}

fn noise(width: u32, height: u32, pixel: impl Fn(u32) -> [u8; 4]) -> Image {
    let mut state = 1_u32;
    let pixels: Vec<_> = (0..width * height)
        .map(|_| {
            state ^= state << 13;
            state ^= state >> 17;
            state ^= state << 5;
            pixel(state)
        })
        .collect();
    Image { width, height, rgba: pixels.into_flattened() }
}

#[test]
fn the_factor_is_the_least_of_the_setting_and_what_fits_1080p() {
    assert_eq!(factor(800, 600, 1.0), 1.0);
    assert_eq!(factor(800, 600, 0.5), 0.5);
    assert_eq!(factor(5120, 1440, 1.0), 0.375);
    assert_eq!(factor(1080, 2160, 0.9), 0.5);
}

#[test]
fn a_sliver_keeps_at_least_one_pixel() {
    let area = Rect::new(0, 0, 4000, 1);
    let options = Options { scale: 0.1, cursor: Some(Point::new(9, 0)), ..Options::default() };
    let encoded = render(paper(area), area, &options).unwrap();
    assert_eq!((encoded.width, encoded.height), (400, 1));
}

#[test]
fn marks_land_on_their_desktop_positions_after_scaling() {
    let options = Options {
        scale: 0.5,
        boxes: vec![(6, Rect::new(-300, -100, -200, 0)), (7, Rect::new(i32::MIN, 0, -999, 9))],
        cursor: Some(Point::new(-40, 60)),
        ..Options::default()
    };
    let at = rendered(Rect::new(-400, -200, 0, 100), &options);
    assert_eq!([at(50, 75), at(99, 75), at(75, 99)], [[0, 87, 217]; 3]);
    assert_eq!([at(49, 75), at(75, 75), at(100, 75)], [[250; 3]; 3]);
    assert_eq!(at(180, 130), [230, 0, 0]);
}

#[test]
fn either_count_of_the_grid_works_alone() {
    let area = Rect::new(0, 0, 100, 100);
    let at = rendered(area, &Options { grid: (Some(4), None), ..Options::default() });
    assert_eq!([at(25, 10), at(10, 25)], [[128; 3], [250; 3]]);
    let at = rendered(area, &Options { grid: (Some(0), Some(u32::MAX)), ..Options::default() });
    assert_eq!([at(10, 8), at(10, 9)], [[128; 3], [250; 3]]);
}

#[test]
fn blanking_covers_exactly_the_part_that_shows() {
    let area = Rect::new(-2, 10, 2, 12);
    let mut image = paper(area);
    blank(&mut image, area, Rect::new(1, i32::MIN, i32::MAX, 11));
    blank(&mut image, area, Rect::new(50, 50, 60, 60));
    let mut expected = [PAPER; 8];
    expected[3] = [0, 0, 0, 255];
    assert_eq!(image.rgba, expected.as_flattened());
}

#[test]
fn noise_fits_a_reply_of_one_megabyte() {
    let colourful = noise(3840, 2160, |random| (random | 0xFF00_0000).to_le_bytes());
    let harsh =
        noise(1920, 1080, |random| if random & 256 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    for image in [colourful, harsh] {
        let area = paint::bounds(&image);
        let encoded = render(image, area, &Options::default()).unwrap();
        assert_eq!((encoded.mime_type, encoded.width), ("image/jpeg", 1920));
        assert!(encoded.bytes.len() <= encode::MOST_BYTES, "{} bytes", encoded.bytes.len());
    }
}
