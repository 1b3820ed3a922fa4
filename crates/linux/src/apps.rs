//! Finds programs by their desktop entries, and starts them apart from us.

use std::collections::HashSet;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use desktop::{App, Apps, Code, Error, InstalledApp, Program, Result};
use freedesktop_desktop_entry::{DesktopEntry, Iter, current_desktop, default_paths};
use url::Url;

use crate::helper;

/// How long the file-type database gets when the caller names no deadline.
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(5);
/// Ways to run a program in a terminal, the person's own choice first.
const TERMINALS: [&[&str]; 3] =
    [&["xdg-terminal-exec"], &["x-terminal-emulator", "-e"], &["xterm", "-e"]];

/// The launcher of a freedesktop.org desktop.
pub(crate) struct DesktopEntries {
    languages: Vec<String>,
}

impl DesktopEntries {
    pub fn new() -> Self {
        let settings = ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"].map(env::var);
        let chosen = settings.into_iter().flatten().find(|setting| !setting.is_empty());
        let without_encoding = |locale: &str| locale.split('.').next().map(str::to_owned);
        let languages =
            chosen.unwrap_or_default().split(':').filter_map(without_encoding).collect();
        Self { languages }
    }

    fn describe(&self, entry: &DesktopEntry) -> Option<InstalledApp> {
        let name = entry.name(&self.languages)?.into_owned();
        let translations = entry.groups.desktop_entry()?.0.get("Name").map(|(_, all)| all.values());
        let generic = entry.generic_name(&self.languages);
        let mut aliases: Vec<_> = [entry.desktop_entry("Name"), entry.desktop_entry("GenericName")]
            .into_iter()
            .chain([generic.as_deref()])
            .flatten()
            .chain(translations.into_iter().flatten().map(String::as_str))
            .map(str::to_owned)
            .collect();
        let mut seen = HashSet::from([name.clone()]);
        aliases.retain(|alias| seen.insert(alias.clone()));
        Some(InstalledApp {
            name,
            aliases,
            id: entry.id().to_owned(),
            executable: executable(entry),
        })
    }

    fn start(&self, entry: &DesktopEntry, target: Option<&str>) -> Result<u32> {
        let mut words =
            entry.parse_exec_with_uris(target.as_slice(), &self.languages).map_err(|error| {
                Code::Io.because(format!("{} has no usable Exec: {error}", entry.path.display()))
            })?;
        if let Some(target) = target.filter(|&target| words.iter().all(|word| word != target)) {
            words.push(target.to_owned());
        }
        if entry.terminal() {
            let terminal =
                TERMINALS.iter().find(|it| locate(it[0]).is_some()).ok_or_else(|| {
                    Code::Unsupported
                        .because(format!("{} needs a terminal; install one", entry.id()))
                })?;
            words.splice(..0, terminal.iter().map(|&word| word.to_owned()));
        }
        let cwd = entry.path().filter(|path| !path.is_empty()).map(PathBuf::from);
        let executable = words.remove(0).into();
        self.spawn(&Program { executable, args: words, cwd: cwd.or_else(env::home_dir) })
    }
}

impl Apps for DesktopEntries {
    fn installed(&self, _: Instant) -> Result<Vec<InstalledApp>> {
        Ok(entries().filter(is_on_menu).filter_map(|entry| self.describe(&entry)).collect())
    }

    fn launch(&self, app: &InstalledApp, _: Instant) -> Result<Option<u32>> {
        let entry = entries().find(|entry| entry.id() == app.id).ok_or_else(|| {
            Code::NotFound.because(format!("{} is no longer installed", app.name))
        })?;
        self.start(&entry, None).map(Some)
    }

    #[expect(unsafe_code, reason = "a new session can only be asked for between fork and exec")]
    fn spawn(&self, program: &Program) -> Result<u32> {
        let mut command = Command::new(&program.executable);
        helper::without_secrets(&mut command)
            .args(&program.args)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        if let Some(cwd) = &program.cwd {
            command.current_dir(cwd);
        }
        // SAFETY: the closure makes one system call, and neither allocates nor takes a lock.
        unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
        let mut child = command.spawn().map_err(|error| {
            Error::io(format_args!("start {}", program.executable.display()), &error)
        })?;
        let pid = child.id();
        // It would stay a zombie otherwise, and look as if it were running.
        thread::spawn(move || child.wait());
        Ok(pid)
    }

    fn open(&self, target: &str, deadline: Instant) -> Result<()> {
        let target = as_path(target).unwrap_or_else(|| target.to_owned());
        self.start(&handler(&target, deadline)?, Some(&target)).map(drop)
    }

    fn opener(&self, target: &str) -> Option<App> {
        let target = as_path(target).unwrap_or_else(|| target.to_owned());
        let entry = handler(&target, Instant::now() + LOOKUP_TIMEOUT).ok()?;
        Some(App { executable: executable(&entry)?, ..App::default() })
    }
}

/// Every app. The person's own entry stands in for the system's, even when it only hides it.
fn entries() -> impl Iterator<Item = DesktopEntry> {
    let mut seen = HashSet::new();
    Iter::new(default_paths())
        .filter_map(|path| DesktopEntry::from_path(path, None::<&[&str]>).ok())
        .filter(move |entry| seen.insert(entry.id().to_owned()))
        .filter(|entry| !entry.hidden() && entry.type_() == Some("Application"))
        .filter(|entry| entry.try_exec().is_none_or(|program| locate(program).is_some()))
}

fn is_on_menu(entry: &DesktopEntry) -> bool {
    let desktops = current_desktop().unwrap_or_default();
    let names_ours = |names: Vec<&str>| {
        names.iter().any(|name| desktops.iter().any(|ours| ours.eq_ignore_ascii_case(name)))
    };
    !entry.no_display()
        && entry.exec().is_some()
        && (desktops.is_empty() || entry.only_show_in().is_none_or(names_ours))
        && !entry.not_show_in().is_some_and(names_ours)
}

/// The file name of what an entry runs, looking past `env` and its settings.
fn executable(entry: &DesktopEntry) -> Option<String> {
    let words = entry.parse_exec().ok()?;
    let mut names = (words.iter())
        .filter(|word| !word.contains('=') && !word.starts_with('-'))
        .filter_map(|word| Path::new(word).file_name()?.to_str());
    names.find(|&name| name != "env").map(str::to_owned)
}

fn locate(program: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file())
}

/// The path in a `file:` URL.
fn as_path(target: &str) -> Option<String> {
    let url = Url::parse(target).ok().filter(|url| url.scheme() == "file")?;
    url.to_file_path().ok()?.into_os_string().into_string().ok()
}

/// The default app for an absolute path or a URL. It is started directly, and not by `xdg-open`,
/// so that the app that a policy was asked about is the one that runs.
fn handler(target: &str, deadline: Instant) -> Result<DesktopEntry> {
    let query = |what, about: &str| {
        let mut command = Command::new("xdg-mime");
        let answer = helper::output(command.args(["query", what, about]), "xdg-utils", deadline)?;
        Ok::<_, Error>(answer.trim().to_owned())
    };
    let kind = match Url::parse(target) {
        Ok(url) => format!("x-scheme-handler/{}", url.scheme()),
        Err(_) => query("filetype", target).map_err(|mut error| {
            if error.code == Code::Io {
                error.message += "; to tell a file's type it needs the file package";
            }
            error
        })?,
    };
    let default = query("default", &kind)?;
    let id = default.strip_suffix(".desktop");
    entries().find(|entry| Some(entry.id()) == id).ok_or_else(|| {
        Code::NotFound
            .because(format!("no app is set to open {kind}; launch one and open it from there"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_known_by_every_name_and_by_what_it_runs() {
        let text = "[Desktop Entry]\nType=Application\nName=Calculator\nName[de]=Rechner\n\
                    Name[zh_CN]=计算器\nExec=env MODE=1 \"/opt/my apps/calc\" %U\n";
        let entry = DesktopEntry::from_str("/applications/org.calc.desktop", text, None::<&[&str]>);
        let app = DesktopEntries { languages: vec!["de_DE".into()] }.describe(&entry.unwrap());
        let expected = InstalledApp {
            name: "Rechner".into(),
            aliases: vec!["Calculator".into(), "计算器".into()],
            id: "org.calc".into(),
            executable: Some("calc".into()),
        };
        assert_eq!(app, Some(expected));
    }
}
