//! Asking the shell to open things. Everything here needs a single-threaded apartment.

use std::path::{Path, PathBuf};

use windows::Win32::System::Com::{
    CLSCTX_INPROC_SERVER, CLSCTX_LOCAL_SERVER, CoCreateInstance, CoTaskMemFree, IDispatch,
    IPersistFile, IServiceProvider, STGM_READ,
};
use windows::Win32::System::Threading::GetProcessId;
use windows::Win32::System::Variant::VARIANT;
use windows::Win32::UI::Shell::{
    AO_NOERRORUI, ApplicationActivationManager, IApplicationActivationManager, IShellBrowser,
    IShellDispatch2, IShellFolderViewDual, IShellLinkW, IShellWindows, SEE_MASK_FLAG_NO_UI,
    SEE_MASK_NOASYNC, SEE_MASK_NOCLOSEPROCESS, SHELLEXECUTEINFOW, SID_STopLevelBrowser,
    SVGIO_BACKGROUND, SWC_DESKTOP, SWFO_NEEDDISPATCH, ShellExecuteExW, ShellLink, ShellWindows,
};
use windows::Win32::UI::WindowsAndMessaging::{ASFW_ANY, AllowSetForegroundWindow, SW_SHOWNORMAL};
use windows_core::{BSTR, HSTRING, Interface, PCWSTR, PWSTR, Result};

use super::has_extension;
use crate::handle::OwnedHandle;
use crate::wide;

/// Opens `target` as a double click would, and returns the new process if that is known.
///
/// Explorer does it where it can. The app then has the person's environment, and is in no job of
/// ours.
pub fn execute(target: &str) -> Result<Option<u32>> {
    yield_foreground();
    let Ok(explorer) = explorer() else { return execute_here(target) };
    let (none, show) = (VARIANT::default(), VARIANT::from(SW_SHOWNORMAL.0));
    // A document's default verb need not be `open`. A shortcut's is, and not every shell finds it.
    let is_shortcut = has_extension(Path::new(target), "lnk");
    let verb = if is_shortcut { VARIANT::from("open") } else { VARIANT::default() };
    // SAFETY: all arguments outlive the call.
    unsafe { explorer.ShellExecute(&BSTR::from(target), &none, &none, &verb, &show) }?;
    Ok(None)
}

/// Starts a packaged app by its AppUserModelID, and returns its process.
pub fn activate(id: &str) -> Result<u32> {
    yield_foreground();
    // SAFETY: the id outlives the call. A manager in another process keeps the arguments alive
    // after this thread has gone.
    unsafe {
        let manager: IApplicationActivationManager =
            CoCreateInstance(&ApplicationActivationManager, None, CLSCTX_LOCAL_SERVER)?;
        manager.ActivateApplication(&HSTRING::from(id), None, AO_NOERRORUI)
    }
}

/// The file that a shortcut leads to.
pub fn shortcut_target(shortcut: &Path) -> Option<PathBuf> {
    let mut target = [0; 1024];
    // SAFETY: the path outlives the call, and the find data is optional.
    unsafe {
        let link: IShellLinkW = CoCreateInstance(&ShellLink, None, CLSCTX_INPROC_SERVER).ok()?;
        link.cast::<IPersistFile>().ok()?.Load(&HSTRING::from(shortcut), STGM_READ).ok()?;
        link.GetPath(&mut target, std::ptr::null_mut(), 0).ok()?;
    }
    (target[0] != 0).then(|| wide::until_null(&target).into())
}

/// Copies and frees a string that COM allocated.
///
/// # Safety
///
/// It has to be null or end in a null, and nobody else may free it.
pub unsafe fn take_string(text: Result<PWSTR>) -> Option<String> {
    let text = text.ok().filter(|text| !text.is_null())?;
    // SAFETY: the caller hands over a whole string.
    unsafe {
        let copy = String::from_utf16_lossy(text.as_wide());
        CoTaskMemFree(Some(text.0.cast_const().cast()));
        Some(copy)
    }
}

/// Lets the new app come to the front, if that is ours to give.
fn yield_foreground() {
    // SAFETY: the call takes no pointers.
    let _ = unsafe { AllowSetForegroundWindow(ASFW_ANY) };
}

/// The scripting object of the Explorer that draws the desktop.
fn explorer() -> Result<IShellDispatch2> {
    let (nowhere, mut window) = (VARIANT::default(), 0);
    // SAFETY: all arguments outlive their calls.
    unsafe {
        let windows: IShellWindows = CoCreateInstance(&ShellWindows, None, CLSCTX_LOCAL_SERVER)?;
        let desktop = windows.FindWindowSW(
            &nowhere,
            &nowhere,
            SWC_DESKTOP,
            &mut window,
            SWFO_NEEDDISPATCH,
        )?;
        let browser: IShellBrowser =
            desktop.cast::<IServiceProvider>()?.QueryService(&SID_STopLevelBrowser)?;
        let view: IDispatch = browser.QueryActiveShellView()?.GetItemObject(SVGIO_BACKGROUND)?;
        view.cast::<IShellFolderViewDual>()?.Application()?.cast()
    }
}

fn execute_here(target: &str) -> Result<Option<u32>> {
    // The app can only have our own environment, from which the settings have long been read.
    for name in desktop::secret_variables() {
        // SAFETY: on Windows any thread may change the environment.
        unsafe { std::env::remove_var(name) };
    }
    let target = HSTRING::from(target);
    let mut request = SHELLEXECUTEINFOW {
        cbSize: size_of::<SHELLEXECUTEINFOW>() as u32,
        fMask: SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI | SEE_MASK_NOCLOSEPROCESS,
        lpFile: PCWSTR(target.as_ptr()),
        nShow: SW_SHOWNORMAL.0,
        ..Default::default()
    };
    // SAFETY: `request` states its size and `target` outlives the call. A process handle that comes
    // back is ours to close.
    unsafe {
        ShellExecuteExW(&mut request)?;
        let process = (!request.hProcess.is_invalid()).then(|| OwnedHandle::new(request.hProcess));
        Ok(process.map(|process| GetProcessId(process.raw())).filter(|&pid| pid != 0))
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};
    use std::{env, fs, thread};

    use windows::Win32::System::Com::COINIT_APARTMENTTHREADED;

    use super::*;
    use crate::com_thread;
    use crate::error::Context;

    #[test]
    fn what_is_opened_without_explorer_does_not_inherit_the_servers_key() {
        let folder = tempfile::tempdir().unwrap();
        let (script, report) = (folder.path().join("report.cmd"), folder.path().join("report.txt"));
        fs::write(&script, r#"echo [%DESKHAND_AUTH_KEY%][%OS%]> "%~dp0report.txt""#).unwrap();
        // SAFETY: on Windows any thread may change the environment.
        unsafe { env::set_var("DESKHAND_AUTH_KEY", "secret") };

        let deadline = Instant::now() + Duration::from_secs(60);
        let open = move || execute_here(script.to_str().unwrap()).context("open the script");
        com_thread::run("open the script", COINIT_APARTMENTTHREADED, deadline, open).unwrap();

        let said = || fs::read_to_string(&report).unwrap_or_default();
        while !said().ends_with('\n') && Instant::now() < deadline {
            thread::yield_now();
        }
        assert_eq!(said().trim(), "[][Windows_NT]");
    }
}
