//! The Screenshot portal, which saves a file among the person's pictures.

use std::fs;

use ashpd::desktop::screenshot::{ScreenshotOptions, ScreenshotProxy};
use desktop::{Code, Error, Image, Result};
use tokio::task::spawn_blocking;

use super::{Portal, restart};
use crate::bus;

/// It runs to its end even if nobody waits any more, so that the file is deleted.
pub(super) async fn take(portal: Portal) -> Result<Image> {
    let _alone = portal.0.screenshots.lock().await;
    // GNOME shows the dialog for a named app only while that app has the focus, so this connection
    // gives no name.
    let bus = bus::background_session().await.map_err(failure)?;
    let restart = restart(&bus).await.map_err(failure)?;
    let screenshots = ScreenshotProxy::with_connection(bus).await.map_err(failure)?;
    let request = screenshots.screenshot(None, ScreenshotOptions::default().set_interactive(false));
    let answer = tokio::select! {
        answer = portal.asking(request) => answer.and_then(|request| request.response()),
        () = restart => Err(ashpd::Error::NoResponse),
    };
    let file = url::Url::parse(answer.map_err(failure)?.uri().as_str())
        .ok()
        .and_then(|it| it.to_file_path().ok());
    let file = file.ok_or_else(|| failure(ashpd::Error::ParseError("its answer names no file")))?;
    let bytes = fs::read(&file).and_then(|bytes| fs::remove_file(&file).map(|()| bytes));
    let bytes = bytes
        .map_err(|error| Error::io(format_args!("read and delete {}", file.display()), &error))?;
    let unreadable = || Code::Io.because("the portal's screenshot is no image");
    let image =
        spawn_blocking(move || image::load_from_memory(&bytes)).await.ok().and_then(Result::ok);
    let image = image.ok_or_else(unreadable)?.into_rgba8();
    let mut image = Image { width: image.width(), height: image.height(), rgba: image.into_raw() };
    image.flatten();
    Ok(image)
}

fn failure(error: impl Into<ashpd::Error>) -> Error {
    match error.into() {
        ashpd::Error::Response(_) => Code::PermissionDenied.because(
            "the desktop gave no screenshot: the person has refused it, or the compositor cannot make \
             one. They can run `deskhand wayland allow` in a terminal; Snapshot works without a picture",
        ),
        error => super::failure("Screenshot", error),
    }
}
