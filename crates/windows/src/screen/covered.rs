//! A window's own pixels, whatever lies over it.

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use desktop::{Code, Image, Rect, Result, Window};
use windows::Graphics::Capture::{
    Direct3D11CaptureFramePool, GraphicsCaptureItem, GraphicsCaptureSession,
};
use windows::Graphics::DirectX::Direct3D11::IDirect3DDevice;
use windows::Graphics::DirectX::DirectXPixelFormat;
use windows::Graphics::Imaging::SoftwareBitmap;
use windows::Storage::Streams::{Buffer, DataReader};
use windows::Win32::Foundation::{E_FAIL, E_NOTIMPL};
use windows::Win32::Storage::Xps::{PRINT_WINDOW_FLAGS, PrintWindow};
use windows::Win32::System::Com::COINIT_MULTITHREADED;
use windows::Win32::System::LibraryLoader::{
    GetProcAddress, LOAD_LIBRARY_SEARCH_SYSTEM32, LoadLibraryExW,
};
use windows::Win32::System::WinRT::Graphics::Capture::IGraphicsCaptureItemInterop;
use windows::Win32::UI::WindowsAndMessaging::{PW_RENDERFULLCONTENT, WM_NULL};
use windows_core::{GUID, HRESULT, IInspectable, IUnknown, Interface, s, w};

use crate::canvas::Canvas;
use crate::win32::Hwnd;
use crate::{com_thread, error};

const FRAME_POLL: Duration = Duration::from_millis(5);

pub fn capture(window: &Window, deadline: Instant) -> Result<Image> {
    let (handle, bounds) = (Hwnd::from(window.id).alive()?, window.bounds);
    let halfway = Instant::now() + deadline.saturating_duration_since(Instant::now()) / 2;
    com_thread::run("capture the window", COINIT_MULTITHREADED, deadline, move || {
        let image = from_compositor(handle, bounds, halfway).or_else(|error| {
            tracing::debug!(%error, "the app is asked to print its window");
            printed(handle, bounds, deadline)
        })?;
        // That is what an app gives that draws by means which neither way reaches.
        let is_black = image.rgba.as_chunks::<4>().0.iter().all(|pixel| pixel[..3] == [0; 3]);
        if is_black {
            Err(Code::Unsupported.because("the window draws only where it shows"))
        } else {
            Ok(image)
        }
    })
}

/// Through Windows.Graphics.Capture, which needs nothing of the app.
fn from_compositor(window: Hwnd, bounds: Rect, deadline: Instant) -> windows_core::Result<Image> {
    if !GraphicsCaptureSession::IsSupported()? {
        return Err(E_NOTIMPL.into());
    }
    let items = windows_core::factory::<GraphicsCaptureItem, IGraphicsCaptureItemInterop>()?;
    // SAFETY: the call takes only the handle.
    let item: GraphicsCaptureItem = unsafe { items.CreateForWindow(window.raw()) }?;
    let (format, size) = (DirectXPixelFormat::B8G8R8A8UIntNormalized, item.Size()?);
    if (size.Width, size.Height) != (bounds.width(), bounds.height()) {
        return Err(E_FAIL.into());
    }
    let pool =
        Direct3D11CaptureFramePool::CreateFreeThreaded(&graphics_device()?, format, 1, size)?;
    let session = pool.CreateCaptureSession(&item)?;
    // Older versions of Windows have neither setting.
    let _ = (session.SetIsCursorCaptureEnabled(false), session.SetIsBorderRequired(false));
    session.StartCapture()?;
    let frame = loop {
        match pool.TryGetNextFrame() {
            Err(_) if Instant::now() < deadline => std::thread::sleep(FRAME_POLL),
            frame => break frame,
        }
    };
    let bitmap = frame
        .and_then(|frame| SoftwareBitmap::CreateCopyFromSurfaceAsync(&frame.Surface()?)?.join());
    let _ = (session.Close(), pool.Close());

    let (width, height) = (size.Width.cast_unsigned(), size.Height.cast_unsigned());
    let (buffer, mut pixels) =
        (Buffer::Create(width * height * 4)?, vec![0; (width * height * 4) as usize]);
    bitmap?.CopyToBuffer(&buffer)?;
    DataReader::FromBuffer(&buffer)?.ReadBytes(&mut pixels)?;
    Ok(Image::from_bgrx(width, height, pixels))
}

/// Direct3D is loaded only now, since it would slow every start.
fn graphics_device() -> windows_core::Result<IDirect3DDevice> {
    type Out<T> = *mut Option<T>;
    type CreateDevice = unsafe extern "system" fn(
        *mut c_void,
        i32,
        *mut c_void,
        u32,
        *const i32,
        u32,
        u32,
        Out<IUnknown>,
        *mut i32,
        Out<IUnknown>,
    ) -> HRESULT;
    type WrapDevice = unsafe extern "system" fn(*mut c_void, Out<IInspectable>) -> HRESULT;
    /// `D3D_DRIVER_TYPE_HARDWARE`, then `D3D_DRIVER_TYPE_WARP`.
    const DRIVERS: [i32; 2] = [1, 5];
    const BGRA_SUPPORT: u32 = 0x20;
    const SDK_VERSION: u32 = 7;
    const DXGI_DEVICE: GUID = GUID::from_u128(0x54ec77fa_1377_44e6_8c32_88fd5f44c84c);

    let (mut device, mut dxgi, mut wrapped) =
        (None::<IUnknown>, None::<IUnknown>, None::<IInspectable>);
    // SAFETY: the types are those of the two documented functions, the library is never unloaded, and
    // each call is given an empty place for an interface.
    unsafe {
        let library = LoadLibraryExW(w!("d3d11.dll"), None, LOAD_LIBRARY_SEARCH_SYSTEM32)?;
        let function = |name| GetProcAddress(library, name).ok_or(E_NOTIMPL);
        let create: CreateDevice = std::mem::transmute(function(s!("D3D11CreateDevice"))?);
        let wrap: WrapDevice =
            std::mem::transmute(function(s!("CreateDirect3D11DeviceFromDXGIDevice"))?);
        DRIVERS.into_iter().find(|&driver| {
            create(
                null_mut(),
                driver,
                null_mut(),
                BGRA_SUPPORT,
                null(),
                0,
                SDK_VERSION,
                &mut device,
                null_mut(),
                null_mut(),
            )
            .is_ok()
        });
        device.ok_or(E_FAIL)?.query(&DXGI_DEVICE, (&raw mut dxgi).cast()).ok()?;
        wrap(dxgi.as_ref().ok_or(E_FAIL)?.as_raw(), &mut wrapped).ok()?;
    }
    wrapped.ok_or(E_FAIL)?.cast()
}

/// Has the app draw the window once more.
fn printed(window: Hwnd, bounds: Rect, deadline: Instant) -> Result<Image> {
    // Unlike printing, this can be given up.
    window.send(WM_NULL, 0, 0, deadline)?;
    let outer = window.bounds();
    let (width, height) = (outer.width().cast_unsigned(), outer.height().cast_unsigned());
    let mut canvas = Canvas::new(width, height)?;
    // SAFETY: the context is live during the call.
    if !unsafe {
        PrintWindow(window.raw(), canvas.context(), PRINT_WINDOW_FLAGS(PW_RENDERFULLCONTENT))
    }
    .as_bool()
    {
        return Err(error::last("print the window"));
    }
    Ok(Image::from_bgrx(width, height, canvas.pixels().to_vec()).cropped(outer, bounds))
}
