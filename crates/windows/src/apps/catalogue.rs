//! What can be launched by name. Everything here needs a single-threaded apartment.
//!
//! Shortcuts come first, because the name of the file is the untranslated name of the app. The
//! shell's Apps folder adds the packaged apps, and the Run dialog's names add the rest.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use desktop::InstalledApp;
use walkdir::WalkDir;
use windows::Win32::Foundation::PROPERTYKEY;
use windows::Win32::Storage::EnhancedStorage::{PKEY_AppUserModel_ID, PKEY_Link_TargetParsingPath};
use windows::Win32::Storage::Packaging::Appx::{AppxFactory, IAppxFactory};
use windows::Win32::System::Com::{
    CLSCTX_INPROC_SERVER, CoCreateInstance, STGM_READ, STGM_SHARE_DENY_NONE,
};
use windows::Win32::System::Environment::ExpandEnvironmentStringsW;
use windows::Win32::UI::Shell::{
    BHID_EnumItems, FOLDERID_AppsFolder, FOLDERID_CommonStartMenu, FOLDERID_StartMenu,
    FOLDERID_System, FOLDERID_Windows, IEnumShellItems, IShellItem, IShellItem2, KF_FLAG_DEFAULT,
    SHCreateItemFromParsingName, SHCreateStreamOnFileEx, SHGetKnownFolderItem,
    SHGetKnownFolderPath, SIGDN_NORMALDISPLAY, SIGDN_PARENTRELATIVEPARSING,
};
use windows_core::{GUID, HSTRING, Interface, w};
use windows_registry::{CURRENT_USER, LOCAL_MACHINE};

use super::shell::{self, take_string};
use super::{file_name, has_extension};
use crate::wide;

const APP_PATHS: &str = r"Software\Microsoft\Windows\CurrentVersion\App Paths";

/// Programs of Windows that people know by their command, and that need not have a shortcut.
const ACCESSORIES: &[&str] = &[
    "calc", "charmap", "cmd", "control", "explorer", "msinfo32", "mspaint", "mstsc", "notepad",
    "regedit", "taskmgr",
];

/// System.AppUserModel.PackageInstallPath, which the headers leave out.
const PACKAGE_FOLDER: PROPERTYKEY = PROPERTYKEY { pid: 15, ..PKEY_AppUserModel_ID };

/// Every app, once.
pub fn read() -> Vec<InstalledApp> {
    merge(shortcuts().chain(apps_folder()), commands())
}

/// Whether `id` is the AppUserModelID of a packaged app: `Name_publisher!Entry`.
pub fn is_packaged(id: &str) -> bool {
    id.contains('!') && !id.contains(['\\', '/'])
}

/// Entries of one name are one app. A command is only news if nothing else runs its executable.
fn merge(
    entries: impl Iterator<Item = InstalledApp>,
    commands: impl Iterator<Item = InstalledApp>,
) -> Vec<InstalledApp> {
    let mut apps: Vec<InstalledApp> = Vec::new();
    let runs = |app: &InstalledApp| app.executable.as_deref().map(str::to_lowercase);
    for entry in entries {
        if !apps.iter().any(|app| app.name == entry.name) {
            apps.push(entry);
        }
    }
    for command in commands {
        let executable = runs(&command);
        if !apps.iter().any(|app| runs(app) == executable) {
            apps.push(command);
        }
    }
    apps
}

fn shortcuts() -> impl Iterator<Item = InstalledApp> {
    let menus = [FOLDERID_StartMenu, FOLDERID_CommonStartMenu].into_iter().filter_map(known_folder);
    (menus.flat_map(|menu| WalkDir::new(menu).sort_by_file_name()).flatten())
        .filter(|entry| has_extension(entry.path(), "lnk"))
        .filter_map(|entry| shortcut(entry.path()))
}

fn shortcut(path: &Path) -> Option<InstalledApp> {
    let stem = path.file_stem()?.to_str()?;
    // SAFETY: the path outlives the call, and the name is ours to free.
    let shown = unsafe {
        let item = SHCreateItemFromParsingName::<_, _, IShellItem>(&HSTRING::from(path), None);
        take_string(item.and_then(|item| item.GetDisplayName(SIGDN_NORMALDISPLAY)))
    };
    let name = shown.as_deref().map_or(stem, |name| name.strip_suffix(".lnk").unwrap_or(name));
    Some(InstalledApp {
        name: name.to_owned(),
        aliases: (name != stem).then(|| stem.to_owned()).into_iter().collect(),
        id: path.to_str()?.to_owned(),
        executable: (shell::shortcut_target(path).as_deref().and_then(executable_name))
            .or_else(|| shell_executable(stem)),
    })
}

/// Empty where the shell has no such folder, as on Server Core.
fn apps_folder() -> impl Iterator<Item = InstalledApp> {
    // SAFETY: the ids are constants.
    let items: Option<IEnumShellItems> = unsafe {
        SHGetKnownFolderItem::<IShellItem>(&FOLDERID_AppsFolder, KF_FLAG_DEFAULT, None)
            .and_then(|folder| folder.BindToHandler(None, &BHID_EnumItems))
            .ok()
    };
    let next = move || {
        let mut item = [None];
        // SAFETY: there is room for the one item that is asked for.
        unsafe { items.as_ref()?.Next(&mut item, None) }.ok()?;
        item[0].take()
    };
    std::iter::from_fn(next).filter_map(|item| apps_folder_entry(&item.cast().ok()?))
}

fn apps_folder_entry(item: &IShellItem2) -> Option<InstalledApp> {
    // SAFETY: the string is ours to free.
    let named = |form| unsafe { take_string(item.GetDisplayName(form)) };
    // SAFETY: the key outlives the call, and the string is ours to free.
    let path = |key| unsafe { take_string(item.GetString(&key)) }.map(PathBuf::from);
    let (name, id) = (named(SIGDN_NORMALDISPLAY)?, named(SIGDN_PARENTRELATIVEPARSING)?);
    let (aliases, target) = if is_packaged(&id) {
        let target = path(PACKAGE_FOLDER).and_then(|folder| packaged_executable(&folder, &id));
        (package_aliases(&id), target)
    } else {
        (Vec::new(), path(PKEY_Link_TargetParsingPath))
    };
    Some(InstalledApp {
        name,
        aliases,
        executable: target.as_deref().and_then(executable_name).or_else(|| shell_executable(&id)),
        id,
    })
}

/// For the shell's own folders, whose entries have no path. `name` is an id, or that of a shortcut's file.
fn shell_executable(name: &str) -> Option<String> {
    let folders = [
        "Control Panel",
        "File Explorer",
        "Microsoft.Windows.ControlPanel",
        "Microsoft.Windows.Explorer",
    ];
    folders.contains(&name).then(|| "explorer.exe".to_owned())
}

/// What the manifest in `folder` says that the app `id` runs.
fn packaged_executable(folder: &Path, id: &str) -> Option<PathBuf> {
    let manifest = HSTRING::from(folder.join("AppxManifest.xml").as_path());
    let mode = (STGM_READ | STGM_SHARE_DENY_NONE).0;
    // SAFETY: all arguments outlive their calls, and the strings are ours to free.
    unsafe {
        let factory: IAppxFactory =
            CoCreateInstance(&AppxFactory, None, CLSCTX_INPROC_SERVER).ok()?;
        let stream = SHCreateStreamOnFileEx(&manifest, mode, 0, false, None).ok()?;
        let apps = factory.CreateManifestReader(&stream).ok()?.GetApplications().ok()?;
        while let Ok(app) = apps.GetCurrent() {
            if take_string(app.GetAppUserModelId())?.eq_ignore_ascii_case(id) {
                return take_string(app.GetStringValue(w!("Executable"))).map(PathBuf::from);
            }
            if !apps.MoveNext().ok()?.as_bool() {
                break;
            }
        }
    }
    None
}

/// The English in a package's name: `Microsoft.WindowsCalculator_…` is also `Calculator`.
fn package_aliases(id: &str) -> Vec<String> {
    let package = id.split('_').next().unwrap_or(id);
    let product = package.rsplit('.').next().unwrap_or(package);
    let mut words = String::new();
    for letter in product.chars() {
        if letter.is_ascii_uppercase() && words.ends_with(|last: char| last.is_ascii_lowercase()) {
            words.push(' ');
        }
        words.push(letter);
    }
    let short = ["Windows ", "Microsoft "].iter().find_map(|brand| words.strip_prefix(brand));
    short.into_iter().chain([words.as_str()]).map(str::to_owned).collect()
}

/// The programs that the Run dialog knows by name.
fn commands() -> impl Iterator<Item = InstalledApp> {
    let folders = [FOLDERID_System, FOLDERID_Windows].into_iter().filter_map(known_folder);
    let accessories = folders.flat_map(|folder| {
        ACCESSORIES.iter().map(move |command| folder.join(command).with_extension("exe"))
    });
    let roots = [CURRENT_USER, LOCAL_MACHINE].into_iter().flat_map(|root| root.open(APP_PATHS));
    let registered = roots.flat_map(|root| {
        let path = |command| root.open(command).and_then(|key| key.get_string("")).ok();
        root.keys().into_iter().flatten().filter_map(path).collect::<Vec<_>>()
    });
    let registered = registered.map(|path| PathBuf::from(expand_variables(path.trim_matches('"'))));
    accessories.chain(registered).filter(|path| path.is_file()).filter_map(|path| {
        Some(InstalledApp {
            name: path.file_stem().and_then(OsStr::to_str)?.to_lowercase(),
            aliases: Vec::new(),
            executable: Some(executable_name(&path)?),
            id: path.to_str()?.to_owned(),
        })
    })
}

fn expand_variables(text: &str) -> String {
    let mut expanded = [0; 1024];
    // SAFETY: the text outlives the call, which is told the room in `expanded`.
    unsafe { ExpandEnvironmentStringsW(&HSTRING::from(text), Some(&mut expanded)) };
    wide::until_null(&expanded)
}

fn known_folder(id: GUID) -> Option<PathBuf> {
    // SAFETY: `id` outlives the call, and the path is ours to free.
    unsafe { take_string(SHGetKnownFolderPath(&id, KF_FLAG_DEFAULT, None)) }.map(PathBuf::from)
}

fn executable_name(path: &Path) -> Option<String> {
    file_name(path).filter(|_| has_extension(path, "exe"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn app(name: &str, id: &str, executable: &str) -> InstalledApp {
        let executable = Some(executable.into());
        InstalledApp { name: name.into(), aliases: Vec::new(), id: id.into(), executable }
    }

    #[test]
    fn a_package_is_known_by_its_english_name_in_any_language() {
        let aliases = package_aliases("Microsoft.WindowsCalculator_8wekyb3d8bbwe!App");
        assert_eq!(aliases, ["Calculator", "Windows Calculator"]);
        assert_eq!(package_aliases("Microsoft.Paint_8wekyb3d8bbwe!App"), ["Paint"]);
    }

    #[test]
    fn a_path_with_an_exclamation_mark_is_no_package() {
        assert!(is_packaged("Microsoft.Paint_8wekyb3d8bbwe!App"));
        assert!(!is_packaged(r"C:\Start Menu\Go!.lnk"));
    }

    #[test]
    fn an_app_that_several_sources_know_is_listed_once() {
        let entries =
            [app("记事本", "link", "Notepad.exe"), app("记事本", "folder", "Notepad.exe")];
        let commands = [app("notepad", "run", "notepad.exe"), app("cmd", "console", "cmd.exe")];
        let merged = merge(entries.into_iter(), commands.into_iter());
        assert_eq!(merged.iter().map(|app| &app.id).collect::<Vec<_>>(), ["link", "console"]);
    }
}
