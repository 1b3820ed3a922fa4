//! Act's `choose_file`.

use desktop::{Code, Result, Window};

use super::tracker::{Input, Tracker};
use crate::context::InputTarget;
use crate::locate::{self, Need};
use crate::model::report::{Deed, Report};
use crate::model::window::family;
use crate::widget::{Control, file_dialog, seek};
use crate::{CallContext, Locator};

/// How many timeouts a dialog gets to open after a press. A portal starts a process for it.
const OPENING_TIMEOUTS: u32 = 5;

/// Answers the file dialog of a window, or the one that the element of `locator` opens.
pub(super) fn choose_file(
    context: &CallContext,
    locator: &Locator,
    path: &str,
    background: bool,
) -> Result<Report> {
    if background {
        return Err(
            Code::Unsupported.because("a file dialog needs the keys; retry without `background`")
        );
    }
    let mut timeout = context.target_timeout();
    let mut name = locator.window.as_deref();
    if locator.by.is_some() {
        let opener = seek::element(context, locator, Need::Enabled)?;
        if !file_dialog::is_one(context, &opener.window) {
            Control::new(context, opener, false)?.click_or_press()?;
            (timeout, name) = (timeout.max(context.settings.app_timeout * OPENING_TIMEOUTS), None);
        }
    }
    let dialog = context.wait(timeout, || open_dialog(context, name))?.ok_or_else(|| {
        Code::NotFound
            .because("no file dialog is open there; open it first, or give the `target` that does")
    })?;
    InputTarget::new(context, &dialog)?;
    let tracker = Tracker::of_windows(context, Some(&dialog), Input::Keys)?;
    let effect = file_dialog::answer(context, &dialog, path)?;
    let deed = Deed::ChooseFile { path: path.into(), dialog: context.title(&dialog) };
    Ok(deed.with(tracker.report(effect)?))
}

/// That of the window called `name`, or else the one in front.
fn open_dialog(context: &CallContext, name: Option<&str>) -> Result<Option<Window>> {
    let windows = context.windows()?;
    let heads = match name {
        Some(name) => locate::window::matching(context, &windows, name),
        None => locate::window::one(context, &windows, None).map(|front| vec![front]),
    };
    let heads = match heads {
        Err(error) if error.code == Code::NotFound => return Ok(None),
        heads => heads?,
    };
    Ok(family(&windows, &heads).into_iter().find(|it| file_dialog::is_one(context, it)).cloned())
}
