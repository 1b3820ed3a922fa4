//! The pointer, its buttons and its wheels.

use desktop::{Axis, Button, Code, Point, Rect, Result};
use windows::Win32::Foundation::POINT;
use windows::Win32::UI::Input::KeyboardAndMouse::{
    INPUT, INPUT_0, INPUT_MOUSE, MOUSE_EVENT_FLAGS, MOUSEEVENTF_ABSOLUTE, MOUSEEVENTF_HWHEEL,
    MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP, MOUSEEVENTF_MIDDLEDOWN, MOUSEEVENTF_MIDDLEUP,
    MOUSEEVENTF_MOVE, MOUSEEVENTF_RIGHTDOWN, MOUSEEVENTF_RIGHTUP, MOUSEEVENTF_VIRTUALDESK,
    MOUSEEVENTF_WHEEL, MOUSEINPUT,
};
use windows::Win32::UI::WindowsAndMessaging::{
    GetCursorPos, GetSystemMetrics, SM_SWAPBUTTON, SetCursorPos, WHEEL_DELTA,
};

use super::{TAG, inject};
use crate::error::Context;
use crate::screen;

/// Absolute positions divide each side of the desktop into this many parts.
const GRID: i64 = 65_536;

const ABSOLUTE_MOVE: MOUSE_EVENT_FLAGS =
    MOUSE_EVENT_FLAGS(MOUSEEVENTF_MOVE.0 | MOUSEEVENTF_ABSOLUTE.0 | MOUSEEVENTF_VIRTUALDESK.0);

/// A jump between unlike displays can take two tries, and a hand on the mouse can spoil another.
const CORRECTIONS: usize = 4;

/// Where the pointer is.
pub fn position() -> Result<Point> {
    let mut point = POINT::default();
    // SAFETY: `point` outlives the call.
    unsafe { GetCursorPos(&mut point) }.context("find the pointer")?;
    Ok(Point::new(point.x, point.y))
}

/// Puts the pointer on `target`, and sends `inputs` once it is seen there.
pub fn move_and_inject(target: Point, inputs: &mut [INPUT]) -> Result<()> {
    let aim = to_grid(target, screen::virtual_bounds());
    // Where a host owns the real pointer, it may follow only the first of these calls. Some apps
    // see a drag only in the second.
    place(target);
    inject(&[input(ABSOLUTE_MOVE, aim, 0)])?;
    if position()? == target {
        // Each press repeats the position, so that a nudge of the mouse cannot move it.
        for input in inputs.iter_mut().filter(|input| input.r#type == INPUT_MOUSE) {
            // SAFETY: the type field says that this is the mouse's variant.
            let mouse = unsafe { &mut input.Anonymous.mi };
            (mouse.dx, mouse.dy, mouse.dwFlags) = (aim.x, aim.y, mouse.dwFlags | ABSOLUTE_MOVE);
        }
    } else {
        correct(target)?;
    }
    inject(inputs)
}

fn place(target: Point) {
    // SAFETY: the call takes no pointers. Reading the position back shows any failure.
    let _ = unsafe { SetCursorPos(target.x, target.y) };
}

fn correct(target: Point) -> Result<()> {
    let mut reached = target;
    for _ in 0..CORRECTIONS {
        place(target);
        reached = position()?;
        if reached == target {
            return Ok(());
        }
    }
    Err(Code::PermissionDenied.because(format!(
        "the pointer stopped at {reached} instead of {target}: no display is there, an app \
         confines the pointer, or an elevated window is in front"
    )))
}

/// The press and the release of `button`.
pub fn strokes(button: Button) -> [INPUT; 2] {
    // SAFETY: the call takes no pointers.
    let swapped = unsafe { GetSystemMetrics(SM_SWAPBUTTON) } != 0;
    button_flags(button, swapped).map(|flags| input(flags, Point::default(), 0))
}

/// One event for each notch, because some apps count events and ignore their size.
pub fn notches(axis: Axis, count: i32) -> impl Iterator<Item = INPUT> {
    let (flags, delta) = notch(axis, count);
    std::iter::repeat_n(input(flags, Point::default(), delta), count.unsigned_abs() as usize)
}

/// The pixel that an absolute position stands for.
pub fn from_grid(position: Point, area: Rect) -> Point {
    let offset = |part: i32, side: i32| (i64::from(part) * i64::from(side) / GRID) as i32;
    Point::new(
        area.left.saturating_add(offset(position.x, area.width())),
        area.top.saturating_add(offset(position.y, area.height())),
    )
}

/// Aims at the middle of the pixel, so that no rounding moves it to a neighbour.
fn to_grid(pixel: Point, area: Rect) -> Point {
    let part = |at: i32, start: i32, side: i32| {
        let scaled = (i64::from(at) - i64::from(start)) * GRID + GRID / 2;
        (scaled / i64::from(side.max(1))).clamp(0, GRID - 1) as i32
    };
    Point::new(part(pixel.x, area.left, area.width()), part(pixel.y, area.top, area.height()))
}

/// Injected buttons are physical ones, to which Windows then applies the person's swap.
fn button_flags(button: Button, swapped: bool) -> [MOUSE_EVENT_FLAGS; 2] {
    match (button, swapped) {
        (Button::Left, false) | (Button::Right, true) => [MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP],
        (Button::Right, false) | (Button::Left, true) => {
            [MOUSEEVENTF_RIGHTDOWN, MOUSEEVENTF_RIGHTUP]
        }
        (Button::Middle, _) => [MOUSEEVENTF_MIDDLEDOWN, MOUSEEVENTF_MIDDLEUP],
    }
}

/// Windows counts up and right as positive.
fn notch(axis: Axis, count: i32) -> (MOUSE_EVENT_FLAGS, i32) {
    let delta = count.signum() * WHEEL_DELTA.cast_signed();
    match axis {
        Axis::Vertical => (MOUSEEVENTF_WHEEL, -delta),
        Axis::Horizontal => (MOUSEEVENTF_HWHEEL, delta),
    }
}

fn input(flags: MOUSE_EVENT_FLAGS, position: Point, data: i32) -> INPUT {
    let mi = MOUSEINPUT {
        dx: position.x,
        dy: position.y,
        mouseData: data.cast_unsigned(),
        dwFlags: flags,
        time: 0,
        dwExtraInfo: TAG,
    };
    INPUT { r#type: INPUT_MOUSE, Anonymous: INPUT_0 { mi } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_of_a_desktop_with_a_negative_origin_can_be_hit() {
        let desktop = Rect::new(-1920, -400, 7680, 2160);
        let row = (desktop.left..desktop.right).map(|x| Point::new(x, -400));
        let column = (desktop.top..desktop.bottom).map(|y| Point::new(7679, y));
        for pixel in row.chain(column) {
            assert_eq!(from_grid(to_grid(pixel, desktop), desktop), pixel);
        }
    }

    #[test]
    fn a_wild_point_stays_on_the_grid() {
        let aimed = to_grid(Point::new(i32::MIN, i32::MAX), Rect::new(0, 0, 1920, 1080));
        assert_eq!(aimed, Point::new(0, 65_535));
    }

    #[test]
    fn swapped_buttons_keep_their_meaning() {
        assert_eq!(button_flags(Button::Left, true), button_flags(Button::Right, false));
        assert_eq!(button_flags(Button::Right, true), [MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP]);
        assert_eq!(button_flags(Button::Middle, true), button_flags(Button::Middle, false));
    }

    #[test]
    fn down_is_negative_and_right_is_positive() {
        assert_eq!(notch(Axis::Vertical, 3), (MOUSEEVENTF_WHEEL, -120));
        assert_eq!(notch(Axis::Horizontal, 3), (MOUSEEVENTF_HWHEEL, 120));
    }
}
