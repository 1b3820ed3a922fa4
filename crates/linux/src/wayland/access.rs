//! Which route leads to input, pixels and the clipboard, and how things stand with each.

use std::sync::{Arc, OnceLock};

use desktop::{Cancel, Code, Consent, Finding, Result, Selection, Window};

use super::Family;
use super::activity::Activity;
use super::client::Client;
use super::input::{Devices, VirtualDevices};
use super::portal::Portal;
use super::screen::screencopy;
use super::windows::Toplevels;

/// The programs that show consent dialogs, by the start of their names.
const ASKERS: [&str; 3] = ["xdg-desktop-portal", "gnome-shell", "gnome-control-center"];

const DATA_CONTROL: [&str; 2] = ["ext_data_control_manager_v1", "zwlr_data_control_manager_v1"];

#[derive(Clone)]
pub(super) struct Access {
    pub client: Result<Arc<Client>>,
    pub portal: Portal,
    family: Family,
    toplevels: Arc<Toplevels>,
    /// Made by the first call that sends input.
    virtual_devices: Arc<OnceLock<Result<Arc<VirtualDevices>>>>,
}

impl Access {
    pub fn new(
        family: Family,
        client: Result<Arc<Client>>,
        toplevels: &Arc<Toplevels>,
        activity: &Arc<Activity>,
    ) -> Self {
        let (portal, toplevels) = (Portal::new(family, activity.clone()), toplevels.clone());
        Self { client, portal, family, toplevels, virtual_devices: Arc::default() }
    }

    /// The pointer and the keyboard, once [`Consent::input`] has got them.
    pub fn devices(&self) -> Result<Arc<dyn Devices>> {
        let client = self.client.clone()?;
        Ok(match VirtualDevices::are_offered(&client) {
            true => self
                .virtual_devices
                .get_or_init(|| VirtualDevices::new(client).map(Arc::new))
                .clone()?,
            false => self.portal.session()?.devices.clone(),
        })
    }

    fn has_data_control(&self) -> bool {
        self.client.as_ref().is_ok_and(|client| DATA_CONTROL.iter().any(|name| client.offers(name)))
    }

    fn input_route(&self) -> Result<String> {
        match VirtualDevices::are_offered(&*self.client.clone()?) {
            true => Ok("through a virtual pointer and keyboard; nothing was sent".into()),
            false => self.portal.input_route(),
        }
    }

    fn capture_route(&self) -> Result<String> {
        match screencopy::is_offered(&*self.client.clone()?) {
            true => Ok("through wlr-screencopy".into()),
            false => self.portal.screenshot_route(),
        }
    }

    fn clipboard_route(&self) -> Result<String> {
        match self.has_data_control() {
            true => Ok("through data-control".into()),
            false if has_xwayland() => {
                Ok("through Xwayland, or the portal once input is allowed".into())
            }
            false => self.portal.clipboard_route(),
        }
    }

    fn chord_route(&self) -> Result<String> {
        match self.family {
            Family::Gnome if self.toplevels.compositor.route().is_err() => {
                self.portal.chord_route()
            }
            Family::Other => {
                Err(Code::Unsupported.because("it counts only as any other key does here"))
            }
            _ => Ok("bound through the compositor".into()),
        }
    }
}

fn has_xwayland() -> bool {
    std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty())
}

impl Consent for Access {
    fn input(&self, cancel: &Cancel) -> Result<()> {
        if !VirtualDevices::are_offered(&*self.client.clone()?) {
            self.portal.open(cancel)?;
        }
        self.devices().map(drop)
    }

    fn clipboard(&self, cancel: &Cancel) -> Result<Option<Arc<dyn Selection>>> {
        if self.client.is_err() || self.has_data_control() {
            return Ok(None);
        }
        if has_xwayland() {
            return Ok(self.portal.session().ok().and_then(|session| session.clipboard.clone()));
        }
        let refused = || {
            Code::PermissionDenied.because(
                "the person allowed input, but not the clipboard; they can change that by running \
                 `deskhand wayland allow`",
            )
        };
        self.portal.open(cancel)?.clipboard.clone().ok_or_else(refused).map(Some)
    }

    fn is_asking_in(&self, window: &Window) -> bool {
        self.portal.is_asking() && ASKERS.iter().any(|name| window.app.executable.starts_with(name))
    }

    fn findings(&self) -> Vec<Finding> {
        let finding = |subject, is_vital, state| Finding { subject, is_vital, state };
        vec![
            finding("windows", false, self.toplevels.compositor.route()),
            finding("input", true, self.input_route()),
            finding("stop chord", false, self.chord_route()),
            finding("capture", true, self.capture_route()),
            finding("clipboard", false, self.clipboard_route()),
        ]
    }
}
