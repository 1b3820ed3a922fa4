//! A logon task, through Task Scheduler's own interface.

#![allow(unsafe_code, reason = "every COM method is unsafe")]

use std::time::Duration;

use desktop::{Cancel, Code, Result};
use windows::Win32::System::Com::{
    CLSCTX_INPROC_SERVER, COINIT_MULTITHREADED, CoCreateInstance, CoInitializeEx,
};
use windows::Win32::System::TaskScheduler::{
    IRegisteredTask, ITaskFolder, ITaskService, TASK_CREATE_OR_UPDATE,
    TASK_LOGON_INTERACTIVE_TOKEN, TaskScheduler,
};
use windows::Win32::System::Variant::VARIANT;
use windows::core::BSTR;

use super::{Service, task};
use crate::win32::failure;
use crate::{account, worker};

/// What the system calls it.
pub const NAME: &str = "deskhand-server";

const TIMEOUT: Duration = Duration::from_secs(60);

/// Whether the task exists.
pub fn is_installed() -> Result<bool> {
    match in_root_folder("look for the logon task", |folder| find(folder).map(drop)) {
        Err(error) if error.code == Code::NotFound => Ok(false),
        found => found.map(|()| true),
    }
}

/// Registers the task in place of any earlier one, and starts it.
pub fn install(service: &Service) -> Result<()> {
    let user = account::user_sid().map_err(|error| failure("identify the user", &error))?;
    let xml = task::definition(service, &user)?;
    in_root_folder("register the logon task", move |folder| {
        stop(folder);
        let (name, xml, none) = (BSTR::from(NAME), BSTR::from(xml), VARIANT::default());
        let (flags, logon) = (TASK_CREATE_OR_UPDATE.0, TASK_LOGON_INTERACTIVE_TOKEN);
        // SAFETY: the interface and every argument outlive the call.
        unsafe { folder.RegisterTask(&name, &xml, flags, &none, &none, logon, &none) }.map(drop)
    })?;
    in_root_folder("start the task now (it will start at the next logon)", |folder| {
        // SAFETY: the interface and the argument outlive the call.
        unsafe { find(folder)?.Run(&VARIANT::default()) }.map(drop)
    })
}

/// Stops and removes the task, which must exist.
pub fn uninstall() -> Result<()> {
    in_root_folder("remove the logon task", |folder| {
        stop(folder);
        // SAFETY: the interface and the name outlive the call.
        unsafe { folder.DeleteTask(&BSTR::from(NAME), 0) }
    })
}

fn find(folder: &ITaskFolder) -> windows::core::Result<IRegisteredTask> {
    // SAFETY: the interface and the name outlive the call.
    unsafe { folder.GetTask(&BSTR::from(NAME)) }
}

/// A task that is absent or not running needs no stopping.
fn stop(folder: &ITaskFolder) {
    // SAFETY: the interface outlives the call.
    _ = find(folder).and_then(|task| unsafe { task.Stop(0) });
}

fn in_root_folder(
    doing: &'static str,
    work: impl FnOnce(&ITaskFolder) -> windows::core::Result<()> + Send + 'static,
) -> Result<()> {
    let connect = || {
        let this_machine = VARIANT::default();
        // SAFETY: the worker's thread is new, so its apartment is ours to choose, and no interface
        // leaves it.
        unsafe {
            CoInitializeEx(None, COINIT_MULTITHREADED).ok()?;
            let service: ITaskService =
                CoCreateInstance(&TaskScheduler, None, CLSCTX_INPROC_SERVER)?;
            service.Connect(&this_machine, &this_machine, &this_machine, &this_machine)?;
            service.GetFolder(&BSTR::from("\\"))
        }
    };
    worker::within(doing, TIMEOUT, &Cancel::default(), move || {
        connect().and_then(|folder| work(&folder)).map_err(|error| failure(doing, &error))
    })
}
