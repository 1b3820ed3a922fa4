//! A headless GNOME, KDE or sway, run from a Debian root of its own.
//!
//! Every program joins one mount namespace, in which that root stands in for the host's system
//! folders. All other paths and all process ids are the host's.

use std::ffi::OsStr;
use std::fs;
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::login::Login;
use crate::{cache, run, wait_until};

const SOCKET: &str = "wayland-1";

/// GNOME Shell needs a system bus, though nothing on it.
const EMPTY_BUS: &str = r#"<busconfig><listen>unix:path=/run/system-bus</listen><policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"#;

/// KWin finds the desktop entries that grant its restricted protocols through a menu.
const KDE_MENU: &str = "<Menu><Name>All</Name><DefaultAppDirs/><Include><All/></Include></Menu>";

const GNOME_SETTINGS: &str = "[org/gnome/desktop/interface]\nenable-animations=false\n\
    enable-hot-corners=false\n[org/gnome/shell]\nwelcome-dialog-last-shown-version='999'\n\
    [org/gnome/mutter]\nexperimental-features=['scale-monitor-framebuffer']\n";

/// A Wayland desktop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compositor {
    /// GNOME Shell, with deskhand's extension.
    Gnome,
    /// GNOME Shell as it comes.
    PlainGnome,
    /// KWin, which has no pixels to give without a graphics device.
    Kde,
    /// sway, with floating windows.
    Sway,
}

/// How a Wayland desktop is set up.
#[derive(Clone, Copy, Debug)]
pub struct Wayland {
    /// Which it is.
    pub compositor: Compositor,
    /// How many monitors stand side by side.
    pub monitors: u8,
    /// The width and height of each, in its own pixels.
    pub screen: [u16; 2],
    /// How many of those an app's unit takes.
    pub scale: f64,
    /// The keyboard layout, by its XKB name.
    pub layout: &'static str,
    /// Whether X11 apps can run.
    pub xwayland: bool,
}

impl From<Compositor> for Wayland {
    fn from(compositor: Compositor) -> Self {
        let screen = crate::Desktop::SCREEN;
        Self { compositor, monitors: 1, screen, scale: 1.0, layout: "us", xwayland: false }
    }
}

pub(super) struct Root {
    holder_pid: String,
}

impl Root {
    pub(super) fn start(login: &mut Login, wayland: Wayland) -> Result<Self> {
        let mut bwrap = login.command("bwrap");
        bwrap.args(["--dev-bind", "/", "/", "--tmpfs", "/run"]);
        for folder in ["usr", "etc", "var"] {
            let source = cache::installed(cache::compositors().join(folder));
            bwrap.arg("--ro-bind").arg(source).arg(format!("/{folder}"));
        }
        let holder_pid = login.serve(bwrap.args(["sh", "-c", "echo $$; exec cat"]))?;
        let root = Self { holder_pid };

        let desktop = match wayland.compositor {
            Compositor::Gnome | Compositor::PlainGnome => "GNOME",
            Compositor::Kde => "KDE",
            Compositor::Sway => "sway",
        };
        login.set("XDG_CURRENT_DESKTOP", desktop);
        login.set("XDG_SESSION_TYPE", "wayland");
        login.set("WAYLAND_DISPLAY", SOCKET);
        login.set("GSETTINGS_BACKEND", "keyfile");
        login.set("QT_QUICK_BACKEND", "software");
        root.start_buses(login)?;
        match wayland.compositor {
            Compositor::Gnome | Compositor::PlainGnome => root.start_gnome(login, wayland),
            Compositor::Kde => root.start_kwin(login, wayland),
            Compositor::Sway => root.start_sway(login, wayland),
        }?;
        Ok(root)
    }

    pub(super) fn command(&self, login: &Login, program: impl AsRef<OsStr>) -> Command {
        let mut command = login.command_in(&self.holder_pid);
        command.arg(program);
        command
    }

    /// Starts a service that prints nothing when it is ready.
    fn spawn(&self, login: &mut Login, script: &str) -> Result<()> {
        let mut shell = self.command(login, "sh");
        login.serve(shell.args(["-c", &format!("echo; exec {script} >&2")])).map(drop)
    }

    fn start_buses(&self, login: &mut Login) -> Result<()> {
        let config = login.write("system-bus.conf", EMPTY_BUS)?;
        let session = format!("--address=unix:path={}/bus", login.runtime().display());
        for (variable, arguments) in [
            ("DBUS_SYSTEM_BUS_ADDRESS", &["--config-file", &config][..]),
            ("DBUS_SESSION_BUS_ADDRESS", &["--session", &session]),
        ] {
            let mut bus = self.command(login, "dbus-daemon");
            let address = login.serve(bus.args(["--nofork", "--print-address"]).args(arguments))?;
            login.set(variable, address);
        }
        let mut ask = self.command(login, "dbus-send");
        ask.args(["--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus"]);
        login.serve(ask.arg("org.a11y.Bus.GetAddress")).map(drop)
    }

    fn start_gnome(&self, login: &mut Login, wayland: Wayland) -> Result<()> {
        let Wayland { screen: [width, height], layout, .. } = wayland;
        let sources = format!("[org/gnome/desktop/input-sources]\nsources=[('xkb','{layout}')]\n");
        login.write(".config/glib-2.0/settings/keyfile", &format!("{GNOME_SETTINGS}{sources}"))?;
        login.write(".local/share/gnome-shell/lock-warning-shown", "")?;
        if wayland.compositor == Compositor::Gnome {
            let mut deskhand = self.command(login, crate::debug_build(crate::System::Linux));
            run(deskhand.args(["wayland", "install-extension"])).success();
        }
        self.spawn(login, "pipewire")?;
        let monitors =
            format!(" --virtual-monitor {width}x{height}").repeat(wayland.monitors.into());
        let x11 = if wayland.xwayland { "" } else { "--no-x11" };
        let shell = format!("gnome-shell --headless --wayland-display {SOCKET} {x11}{monitors}");
        self.spawn(login, &format!("env -u WAYLAND_DISPLAY {shell}"))?;
        wait_until("GNOME Shell has started", || login.log().contains("GNOME Shell started"));
        if wayland.xwayland {
            let log = login.log();
            let display = log.split("Using public X11 display ").nth(1).unwrap_or_default();
            login.set("DISPLAY", display.split(',').next().unwrap_or_default());
            let files = fs::read_dir(login.runtime())?.flatten().map(|file| file.path());
            for key in files.filter(|path| path.to_string_lossy().contains("Xwaylandauth")) {
                login.set("XAUTHORITY", key);
            }
        }
        Ok(())
    }

    fn start_kwin(&self, login: &mut Login, wayland: Wayland) -> Result<()> {
        let Wayland { screen: [width, height], monitors, layout, .. } = wayland;
        login.set("KDE_SESSION_VERSION", "6");
        login.write(".config/menus/applications.menu", KDE_MENU)?;
        login.write(".config/kxkbrc", &format!("[Layout]\nUse=true\nLayoutList={layout}\n"))?;
        // KWin takes its scale from here, whatever its flag says.
        let output = json!({"connectorName": "Virtual-0", "scale": wayland.scale});
        let outputs =
            json!([{"name": "outputs", "data": [output]}, {"name": "setups", "data": []}]);
        login.write(".config/kwinoutputconfig.json", &outputs.to_string())?;
        let size = format!("--width {width} --height {height} --output-count {monitors}");
        let kwin = format!("kwin_wayland --virtual --no-lockscreen --socket {SOCKET} {size}");
        self.spawn(login, &format!("env -u WAYLAND_DISPLAY {kwin}"))?;
        wait_until("KWin answers", || {
            let mut ask = self.command(login, "dbus-send");
            ask.args(["--print-reply", "--dest=org.kde.KWin", "/KWin"]);
            run(ask.arg("org.kde.KWin.currentDesktop")).code == Some(0)
        });
        Ok(())
    }

    fn start_sway(&self, login: &mut Login, wayland: Wayland) -> Result<()> {
        let Wayland { screen: [width, height], monitors, layout, .. } = wayland;
        let x11 = if wayland.xwayland { "force" } else { "disable" };
        let config = format!(
            "xwayland {x11}\nswaybg_command -\noutput * mode {width}x{height}\n\
             input * xkb_layout {layout}\nfor_window [all] floating enable\nexec echo \"$DISPLAY.\"\n"
        );
        let config = login.write("sway.conf", &config)?;
        login.set("SWAYSOCK", login.runtime().join("sway"));
        let mut sway = self.command(login, "sway");
        sway.env_remove("WAYLAND_DISPLAY").env("WLR_HEADLESS_OUTPUTS", monitors.to_string());
        sway.envs([("WLR_BACKENDS", "headless"), ("WLR_RENDERER", "pixman")]);
        let display = login.serve(sway.args(["--config", &config]))?;
        if wayland.xwayland {
            login.set("DISPLAY", display.trim_end_matches('.'));
        }
        // A seat without a keyboard gives no app the focus.
        self.spawn(login, "wtype -s 100000000")
    }
}
