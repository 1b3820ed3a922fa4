//! Wine, run from its own Debian root.
//!
//! The wineserver runs in a mount namespace where that root's `/usr` stands in for the host's, and
//! each Windows program joins it there. All other paths and all process ids are the host's.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::login::Login;
use super::screen::Screen;
use crate::{Desktop, cache, run};

const USER: &str = "lab";
const UIA: &str = "uiautomationcore.dll";

/// The bulk of a prefix. A copy links to the template's, which the namespace makes read-only.
const SHARED: [&str; 6] =
    ["Common Files", "globalization", "resources", "system32", "syswow64", "winsxs"];

/// What [`create_wine_template`] adds to the registry.
pub const WINE_SETTINGS: &str = include_str!("wine.reg");

pub(super) struct Wine {
    prefix: PathBuf,
    server_pid: String,
}

impl Wine {
    pub(super) fn start(login: &mut Login, has_patterns: bool) -> Result<Self> {
        let prefix = login.folder().join("wine");
        copy_prefix(&cache::wine_template(), &prefix).context("cannot copy the Wine prefix")?;
        let wine = Self::serve(login, prefix, has_patterns)?;
        login.set("WINEPATH", wine.spell(&cache::powershell().join("powershell")));
        login.set("POWERSHELL_TELEMETRY_OPTOUT", "1");
        login.set("POWERSHELL_UPDATECHECK", "Off");
        // Wine closes its desktop, clipboard and all, whenever no program is running.
        login.serve(wine.command(login, "cmd".as_ref()).args(["/k", "echo ready"]))?;
        Ok(wine)
    }

    fn serve(login: &mut Login, prefix: PathBuf, has_patterns: bool) -> Result<Self> {
        login.set("USER", USER);
        login.set("WINEPREFIX", &prefix);
        login.set("WINEDEBUG", "-all");
        login.set("WINEDLLOVERRIDES", "mshtml=;winemenubuilder.exe=");

        let mut bwrap = login.command("bwrap");
        bwrap.args(["--dev-bind", "/", "/", "--ro-bind"]).args([cache::root(), cache::root()]);
        for path in ["usr", "etc/fonts", "etc/ld.so.cache", "var/cache/fontconfig"] {
            bwrap.arg("--ro-bind").arg(cache::wine().join(path)).arg(Path::new("/").join(path));
        }
        if has_patterns {
            let stock = cache::wine_template().join("drive_c/windows/system32").join(UIA);
            bwrap.arg("--ro-bind").arg(cache::installed(cache::wine_uia().join(UIA))).arg(stock);
        }
        // Debian's Wine keeps its socket here. Without the folder it tries `TMPDIR`, and crashes.
        let runtime = format!("/run/user/{}", rustix::process::getuid().as_raw());
        bwrap.args(["--tmpfs", "/run", "--dir", &runtime]);
        bwrap.args(["sh", "-c", "echo $$; exec /usr/lib/wine/wineserver64 --foreground -p"]);
        let server_pid = login.serve(&mut bwrap)?;
        login.adopt_wineserver(&server_pid)?;

        // A program that came before the server listens would start a server of its own.
        let sockets = format!("/proc/{server_pid}/fd");
        crate::wait_until("the wineserver listens", || {
            let open = fs::read_dir(&sockets).expect("the wineserver is running").flatten();
            open.flat_map(|fd| fs::read_link(fd.path()))
                .any(|to| to.to_string_lossy().starts_with("socket:"))
        });
        Ok(Self { prefix, server_pid })
    }

    pub(super) fn command(&self, login: &Login, program: &OsStr) -> Command {
        let mut command = login.command_in(&self.server_pid);
        command.arg("/usr/lib/wine/wine64").arg(self.locate(program));
        command
    }

    /// The full path of one of Wine's own programs, which by name would run under `start.exe`.
    fn locate(&self, program: &OsStr) -> OsString {
        let file = Path::new(program).with_extension("exe");
        let folders = ["windows/system32", "windows"].map(|folder| self.drive_c().join(folder));
        let found = folders.iter().map(|folder| folder.join(&file)).find(|path| path.exists());
        found.map_or_else(|| program.into(), |path| self.spell(&path).into())
    }

    pub(super) fn drive_c(&self) -> PathBuf {
        self.prefix.join("drive_c")
    }

    pub(super) fn home(&self) -> PathBuf {
        self.drive_c().join("users").join(USER)
    }

    pub(super) fn spell(&self, path: &Path) -> String {
        let spelled = match path.strip_prefix(self.drive_c()) {
            Ok(inside) => format!("C:/{}", inside.display()),
            Err(_) => format!("Z:{}", path.display()),
        };
        spelled.replace('/', r"\")
    }
}

fn copy_prefix(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to, kind) = (entry.path(), to.join(entry.file_name()), entry.file_type()?);
        if SHARED.iter().any(|name| from.ends_with(name)) {
            symlink(from, to)?;
        } else if kind.is_symlink() {
            symlink(fs::read_link(from)?, to)?;
        } else if kind.is_dir() {
            copy_prefix(&from, &to)?;
        } else {
            fs::copy(from, to)?;
        }
    }
    Ok(())
}

/// Creates [`cache::wine_template`], which must not exist yet.
pub fn create_wine_template() -> Result<()> {
    let mut login = Login::new()?;
    let _screen = Screen::start(&mut login, Desktop::SCREEN)?;
    let prefix = login.folder().join("wine");
    fs::create_dir(&prefix)?;
    let wine = Wine::serve(&mut login, prefix, false)?;

    // Without the overrides, Wine offers to download .NET and a browser engine.
    let mut boot = wine.command(&login, "wineboot".as_ref());
    boot.arg("--init").env("WINEDLLOVERRIDES", "mshtml,mscoree,winemenubuilder.exe=");
    run(&mut boot).success();
    let settings = login.folder().join("wine.reg");
    fs::write(&settings, WINE_SETTINGS)?;
    run(wine.command(&login, "reg".as_ref()).args(["import", &wine.spell(&settings)])).success();

    // The server writes the registry to disk as it ends.
    super::signal(wine.server_pid.parse()?, rustix::process::Signal::INT);
    let server = Path::new("/proc").join(&wine.server_pid);
    crate::wait_until("the wineserver ends", || !server.exists());
    run(Command::new("mv").arg(&wine.prefix).arg(cache::wine_template())).success();
    Ok(())
}
