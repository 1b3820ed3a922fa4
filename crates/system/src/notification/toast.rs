//! Notifications as Windows toasts.

#![allow(unsafe_code, reason = "starts COM, and asks the shell")]

use desktop::{Code, Result};
use windows::Data::Xml::Dom::XmlDocument;
use windows::UI::Notifications::{
    NotificationSetting, ToastNotification, ToastNotificationManager,
};
use windows::Win32::System::Com::CoIncrementMTAUsage;
use windows::Win32::UI::Shell::{
    FOLDERID_AppsFolder, IShellItem, KF_FLAG_DONT_VERIFY, SHCreateItemInKnownFolder,
};
use windows::core::HSTRING;

use super::Notification;
use crate::text::escape_markup;
use crate::win32::failure;

/// Windows PowerShell, which every Windows has in its Start menu.
const BUILT_IN_SENDER: &str =
    r"{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe";

pub(super) fn show(notification: &Notification) -> Result<()> {
    let named = notification.app_id.as_str();
    let unsupported = |error| {
        Code::Unsupported.because(format!("this system offers no toasts for {named:?}: {error}"))
    };
    // SAFETY: it has no preconditions. The count is never given back, as cached WinRT factories
    // need COM to stay loaded.
    unsafe { CoIncrementMTAUsage() }.map_err(unsupported)?;
    // Windows accepts a toast from an app that it does not know, and shows nothing.
    let (app_id, via) =
        if is_known(named) { (named, None) } else { (BUILT_IN_SENDER, Some(named)) };
    let notifier =
        ToastNotificationManager::CreateToastNotifierWithId(&app_id.into()).map_err(unsupported)?;
    // The setting cannot be read before an app's first toast.
    if notifier.Setting().is_ok_and(|setting| setting != NotificationSetting::Enabled) {
        return Err(Code::PermissionDenied.because(format!(
            "notifications from {app_id:?} are turned off in Settings > System > Notifications"
        )));
    }
    toast(notification, via)
        .and_then(|toast| notifier.Show(&toast))
        .map_err(|error| failure("show the toast", &error))
}

/// Whether the id is registered for toasts, or is that of an entry in the Start menu.
fn is_known(app_id: &str) -> bool {
    let (folder, name) = (&FOLDERID_AppsFolder, HSTRING::from(app_id));
    windows_registry::CLASSES_ROOT.open(format!(r"AppUserModelId\{app_id}")).is_ok()
        // SAFETY: COM is started, and both arguments outlive the call.
        || unsafe { SHCreateItemInKnownFolder::<_, IShellItem>(folder, KF_FLAG_DONT_VERIFY, &name) }
            .is_ok()
}

fn toast(
    notification: &Notification,
    via: Option<&str>,
) -> windows::core::Result<ToastNotification> {
    let [title, message] = [&notification.title, &notification.message].map(|s| escape_markup(s));
    let via =
        via.map(|name| format!("<text placement='attribution'>{}</text>", escape_markup(name)));
    let xml = format!(
        "<toast><visual><binding template='ToastGeneric'>\
         <text>{title}</text><text>{message}</text>{}\
         </binding></visual></toast>",
        via.unwrap_or_default()
    );
    let document = XmlDocument::new()?;
    document.LoadXml(&xml.into())?;
    ToastNotification::CreateToastNotification(&document)
}
