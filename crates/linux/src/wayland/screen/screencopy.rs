//! A monitor's pixels, through wlr-screencopy.

use std::fs::File;
use std::os::fd::AsFd as _;
use std::os::unix::fs::FileExt as _;
use std::sync::mpsc::Receiver;

use desktop::{Code, Error, Image, Result};
use image::RgbaImage;
use image::imageops::{
    flip_horizontal_in_place, flip_vertical_in_place, rotate90, rotate180, rotate270,
};
use rustix::fs::{MemfdFlags, memfd_create};
use wayland_client::WEnum;
use wayland_client::protocol::wl_output::Transform;
use wayland_client::protocol::wl_shm::Format;
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_frame_v1::{
    Event, Flags, ZwlrScreencopyFrameV1,
};
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_manager_v1::ZwlrScreencopyManagerV1;

use crate::wayland::client::{Client, Handler};
use crate::wayland::outputs::Output;
use crate::wayland::refusal;

pub(in crate::wayland) fn is_offered(client: &Client) -> bool {
    client.offers("zwlr_screencopy_manager_v1")
}

/// Upright, and in the monitor's own pixels.
pub(super) fn capture(client: &Client, output: &Output) -> Result<Image> {
    let manager: Option<ZwlrScreencopyManagerV1> = client.bind(1..=1);
    let manager = manager.ok_or_else(|| refusal("capture the screen"))?;
    let (handler, events) = Handler::channel();
    let frame = manager.capture_output(0, &output.handle, &client.queue, handler);
    let copied = copy(client, &frame, &events);
    frame.destroy();
    manager.destroy();
    let image = upright(copied?, output.transform);
    Ok(Image { width: image.width(), height: image.height(), rgba: image.into_raw() })
}

fn copy(
    client: &Client,
    frame: &ZwlrScreencopyFrameV1,
    events: &Receiver<Event>,
) -> Result<RgbaImage> {
    let failed = || {
        Code::DesktopUnavailable
            .because("the compositor could not copy the screen; it may be switched off")
    };
    let Event::Buffer { format: WEnum::Value(format), width, height, stride } =
        client.next(events)?
    else {
        return Err(failed());
    };
    let channels = channels(format)?;
    let size = stride as usize * height as usize;
    let io_failure = |error| Error::io("share memory with the compositor", &error);
    let memory = memfd_create("capture", MemfdFlags::CLOEXEC)
        .map(File::from)
        .map_err(|it| io_failure(it.into()))?;
    memory.set_len(size as u64).map_err(io_failure)?;
    let pool = client.shared_memory().create_pool(
        memory.as_fd(),
        size as i32,
        &client.queue,
        Handler::deaf(),
    );
    let buffer = pool.create_buffer(
        0,
        width as i32,
        height as i32,
        stride as i32,
        format,
        &client.queue,
        Handler::deaf(),
    );
    frame.copy(&buffer);
    let (flags, ready) = (client.next(events), client.next(events));
    buffer.destroy();
    pool.destroy();
    let (Event::Flags { flags }, Event::Ready { .. }) = (flags?, ready?) else {
        return Err(failed());
    };

    let mut bytes = vec![0; size];
    memory.read_exact_at(&mut bytes, 0).map_err(io_failure)?;
    let rows = bytes.chunks(stride as usize).map(|row| &row.as_chunks::<4>().0[..width as usize]);
    let mut rgba = Vec::with_capacity(size);
    for &pixel in rows.flatten() {
        let [red, green, blue] = channels.map(|shift| (u32::from_le_bytes(pixel) >> shift) as u8);
        rgba.extend([red, green, blue, 255]);
    }
    let mut image = RgbaImage::from_raw(width, height, rgba).ok_or_else(failed)?;
    if flags == WEnum::Value(Flags::YInvert) {
        flip_vertical_in_place(&mut image);
    }
    Ok(image)
}

/// How far up in a pixel the top eight bits of red, green and blue start.
fn channels(format: Format) -> Result<[u32; 3]> {
    match format {
        Format::Xrgb8888 | Format::Argb8888 => Ok([16, 8, 0]),
        Format::Xbgr8888 | Format::Abgr8888 => Ok([0, 8, 16]),
        Format::Xrgb2101010 | Format::Argb2101010 => Ok([22, 12, 2]),
        Format::Xbgr2101010 | Format::Abgr2101010 => Ok([2, 12, 22]),
        other => Err(Code::Unsupported
            .because(format!("the screen's pixels are {other:?}, which captures do not know"))),
    }
}

/// Undoes what the compositor does for a monitor that is turned or mirrored.
fn upright(image: RgbaImage, transform: Transform) -> RgbaImage {
    let (quarters, is_mirrored) = (transform as u32 % 4, transform as u32 >= 4);
    let mut image = match quarters {
        0 => image,
        1 => rotate90(&image),
        2 => rotate180(&image),
        _ => rotate270(&image),
    };
    if is_mirrored {
        flip_horizontal_in_place(&mut image);
    }
    image
}
