//! The parts that come from Debian: the host's packages, and Wine and the Wayland compositors
//! in roots of their own.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use lab::cache;

use super::Part;
use crate::process::Run;

/// The first release with Wine 10, and with compositors that take input through EIS.
const ROOT_RELEASE: &str = "trixie";
const WINE_PACKAGES: &str = "wine wine64 fonts-wine fonts-dejavu-core libxrandr2 libxi6 \
    libxcomposite1 libxcursor1 libxrender1 libxfixes3 libxinerama1";
const COMPOSITOR_PACKAGES: &str = "dbus-daemon dbus-bin dbus-session-bus-common at-spi2-core \
    fonts-dejavu-core libglib2.0-bin libgl1-mesa-dri libegl-mesa0 pipewire wireplumber xwayland \
    xdg-desktop-portal xdg-desktop-portal-gtk gnome-shell xdg-desktop-portal-gnome ibus \
    kwin-wayland kwin-common plasma-workspace xdg-desktop-portal-kde sway wl-clipboard wtype libei1 \
    python3-gi gir1.2-gtk-3.0 gir1.2-gtk-4.0 gir1.2-atspi-2.0 python3-pyqt6 qt6-wayland \
    chromium mousepad featherpad galculator gnome-calculator tesseract-ocr tesseract-ocr-eng";

const INSTALL: &str = "apt-get install --yes -qq --no-install-recommends -o DPkg::Lock::Timeout=600 -o Dpkg::Use-Pty=0";

pub fn desktop() -> Part {
    packages("a headless desktop", "xvfb dbus at-spi2-core openbox fonts-dejavu-core galculator")
}

pub fn build_tools() -> Part {
    packages(
        "build tools",
        "gcc-mingw-w64-x86-64 mingw-w64-tools curl xz-utils python3-venv ca-certificates",
    )
}

pub fn tools() -> Part {
    packages(
        "tools for Wine and X11",
        "debootstrap debian-archive-keyring bubblewrap xdotool xclip x11-utils x11-xkb-utils \
         x11-xserver-utils xdg-utils file libglib2.0-bin xcompmgr",
    )
}

pub fn apps() -> Part {
    packages(
        "apps to test on",
        "mousepad featherpad gtk-3-examples gtk-4-examples libreoffice-calc libreoffice-writer \
         libreoffice-impress libreoffice-gtk3 evince gnome-calculator lxterminal xterm ibus ibus-gtk3 ibus-hangul \
         python3-gi gir1.2-gtk-3.0 gir1.2-gtk-4.0 dunst tesseract-ocr tesseract-ocr-eng \
         fonts-wqy-microhei fonts-noto-color-emoji python3-pyqt6 qt6-qpa-plugins thunar konsole",
    )
}

/// Apart from the other apps, since Debian's derivatives often name these differently.
pub fn browsers() -> Part {
    packages("browsers", "chromium firefox-esr")
}

fn packages(name: &str, wanted: &'static str) -> Part {
    let is_present = move || missing(wanted).is_ok_and(|missing| missing.is_empty());
    Part::new(name, is_present, move || {
        let missing = missing(wanted).with_context(|| format!("install the like of: {wanted}"))?;
        // One broken source fails the update, and need not keep us from the others' packages.
        let updated = as_root()?.args(["apt-get", "update", "-qq"]).run();
        let installed = as_root()?.args(INSTALL.split(' ')).args(missing).run();
        installed.or_else(|error| updated.and(Err(error)))
    })
}

fn missing(wanted: &str) -> Result<Vec<&str>> {
    let format = "--showformat=${Package} ${db:Status-Status}\n";
    let known = Command::new("dpkg-query").args(["--show", format]).read()?;
    let installed: Vec<_> = known.lines().filter_map(|l| l.strip_suffix(" installed")).collect();
    Ok(wanted.split(' ').filter(|package| !installed.contains(package)).collect())
}

pub fn wine() -> Part {
    root("Wine", cache::wine(), WINE_PACKAGES)
}

pub fn compositors() -> Part {
    root("GNOME, KDE and sway", cache::compositors(), COMPOSITOR_PACKAGES)
}

/// A small Debian of its own, with `packages`.
fn root(name: &str, folder: PathBuf, packages: &'static str) -> Part {
    Part::folder(name, folder.clone(), &[ROOT_RELEASE, packages], move || {
        let made = bootstrap(&folder, packages);
        // Even half a root becomes the user's, who can then delete the cache.
        let owner = format!("--reference={}", cache::root().display());
        made.and(as_root()?.args(["chown", "-R", &owner]).arg(&folder).run())
    })
}

fn bootstrap(root: &Path, packages: &str) -> Result<()> {
    let mut sources = Command::new("apt-get");
    sources.args(["indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian"]);
    // On a host that is not Debian there is none, and debootstrap uses its own default.
    let mirrors = sources.read()?;
    let mut debootstrap = as_root()?;
    debootstrap.args(["debootstrap", "--variant=minbase", ROOT_RELEASE]).arg(root);
    debootstrap.args(mirrors.lines().next()).read()?;

    let lean = "--force-unsafe-io --path-exclude=/usr/share/doc/* --path-exclude=/usr/share/help/* \
        --path-exclude=/usr/share/locale/*";
    let lean = lean.split(' ').map(|option| format!("-o DPkg::Options::={option}"));
    let install =
        format!("{INSTALL} -o APT::Sandbox::User=root {}", lean.collect::<Vec<_>>().join(" "));
    let mut inside = as_root()?;
    inside.args(["bwrap", "--bind"]).arg(root).args(["/", "--dev", "/dev", "--proc", "/proc"]);
    inside.args(["sh", "-fc", &format!("{install} {packages} && apt-get clean")]).read().map(drop)
}

/// A command that runs its arguments as root.
fn as_root() -> Result<Command> {
    let is_root = Command::new("id").arg("-u").read()? == "0";
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["env", "DEBIAN_FRONTEND=noninteractive", "PATH=/usr/sbin:/usr/bin:/sbin:/bin"]);
    Ok(command)
}
