//! Notifications as Windows toasts.

#![allow(unsafe_code, reason = "starts COM")]

use desktop::{Code, Result};
use windows::Data::Xml::Dom::XmlDocument;
use windows::UI::Notifications::{
    NotificationSetting, ToastNotification, ToastNotificationManager, ToastNotifier,
};
use windows::Win32::System::Com::CoIncrementMTAUsage;

use super::Notification;
use crate::text::escape_markup;
use crate::win32::failure;

pub(super) fn show(notification: &Notification) -> Result<()> {
    let app_id = &notification.app_id;
    let notifier = notifier(app_id).map_err(|error| {
        Code::Unsupported.because(format!("this system offers no toasts for {app_id:?}: {error}"))
    })?;
    // The setting cannot be read before an app's first toast.
    if notifier.Setting().is_ok_and(|setting| setting != NotificationSetting::Enabled) {
        return Err(Code::PermissionDenied.because(format!(
            "notifications from {app_id:?} are turned off in Settings > System > Notifications"
        )));
    }
    toast(notification)
        .and_then(|toast| notifier.Show(&toast))
        .map_err(|error| failure("show the toast", &error))
}

fn notifier(app_id: &str) -> windows::core::Result<ToastNotifier> {
    // SAFETY: it has no preconditions. The count is never given back, as cached WinRT factories
    // need COM to stay loaded.
    unsafe { CoIncrementMTAUsage() }?;
    ToastNotificationManager::CreateToastNotifierWithId(&app_id.into())
}

fn toast(notification: &Notification) -> windows::core::Result<ToastNotification> {
    let [title, message] = [&notification.title, &notification.message].map(|s| escape_markup(s));
    let xml = format!(
        "<toast><visual><binding template='ToastGeneric'>\
         <text>{title}</text><text>{message}</text>\
         </binding></visual></toast>"
    );
    let document = XmlDocument::new()?;
    document.LoadXml(&xml.into())?;
    ToastNotification::CreateToastNotification(&document)
}
