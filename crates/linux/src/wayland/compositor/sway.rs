//! sway, through its IPC socket. That has no menus or dialogs, so the apps are asked about those.

use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use desktop::{
    App, Code, Coverage, Error, Rect, Result, Window, WindowCommand, WindowId, WindowKind,
    WindowState, Workspace,
};
use swayipc::{Connection, Node, NodeLayout, NodeType};

use super::{Compositor, Scene, Toplevel, nowhere, surface};
use crate::atspi::{Atspi, FrameList, Framed};
use crate::wayland::outputs::Output;
use crate::window_list::executable;

const TIMEOUT: Duration = Duration::from_secs(5);

/// The workspace of the windows that have been put away.
const SCRATCHPAD: &str = "__i3_scratch";

/// The socket of the sway whose process is `pid`.
pub(in crate::wayland) fn socket(pid: u32) -> PathBuf {
    let usual = format!("sway-ipc.{}.{pid}.sock", rustix::process::getuid().as_raw());
    std::env::var_os("SWAYSOCK")
        .map_or_else(|| desktop::wayland::runtime_folder().join(usual), PathBuf::from)
}

pub(in crate::wayland) fn failure(cause: impl std::fmt::Display) -> Error {
    Code::DesktopUnavailable.because(format!("sway is not answering: {cause}"))
}

pub(in crate::wayland) fn run(pid: u32, command: &str) -> Result<()> {
    let outcomes = connect(pid)?.run_command(command).map_err(failure)?;
    let refused = |error| Code::Unsupported.because(format!("sway refused: {error}"));
    outcomes.into_iter().try_for_each(|outcome| outcome.map_err(refused))
}

fn connect(pid: u32) -> Result<Connection> {
    let stream = UnixStream::connect(socket(pid)).map_err(failure)?;
    stream.set_read_timeout(Some(TIMEOUT)).map_err(failure)?;
    Ok(stream.into())
}

pub(super) struct Sway {
    pid: u32,
    frames: FrameList,
}

impl Sway {
    pub fn new(atspi: Atspi, pid: u32) -> Self {
        Self { pid, frames: FrameList::new(atspi) }
    }

    /// Adds what only the apps know: which windows are dialogs, and the menus that are frames.
    fn ask_apps(&self, toplevels: &mut Vec<Toplevel>) {
        let has_window = |pid| toplevels.iter().any(|toplevel| toplevel.window.app.pid == pid);
        let frames = self.frames.list(has_window).unwrap_or_default();
        let is_popup = |frame: &&Framed| frame.window.kind == WindowKind::Popup;
        for Toplevel { window, surface, is_modal, .. } in toplevels.iter_mut() {
            let own =
                || frames.iter().filter(|it| it.window.app.pid == window.app.pid && !is_popup(it));
            let frame = (own().find(|frame| frame.window.title == window.title))
                .or_else(|| own().find(|frame| frame.window.focused && window.focused))
                .or_else(|| own().find(|frame| frame.bounds_on(*surface).is_some()));
            if let Some(frame) = frame {
                (window.kind, *is_modal) = (frame.window.kind, frame.is_modal);
            }
        }
        for frame in frames.iter().filter(is_popup) {
            self.frames.adopt(frame.window.id, frame);
            let window = Window { focused: false, ..frame.window.clone() };
            toplevels.insert(0, Toplevel::new(window, nowhere(), false));
        }
    }
}

impl Compositor for Sway {
    fn scene(&self, outputs: &[Output]) -> Result<Scene> {
        let root = connect(self.pid)?.get_tree().map_err(failure)?;
        let mut scene = Scene { coverage: Coverage::WithoutMenus, ..Scene::default() };
        let mut views = Vec::new();
        for monitor in &root.nodes {
            for workspace in &monitor.nodes {
                let name = workspace.name.clone().unwrap_or_default();
                let state = match monitor.focus.first() == Some(&workspace.id) {
                    _ if name == SCRATCHPAD => WindowState::Minimized,
                    true => WindowState::Normal,
                    false => WindowState::Elsewhere,
                };
                collect(workspace, state, false, &mut views);
                scene.work_areas.extend(state.is_shown().then(|| rect(&workspace.rect)));
                let active = workspace.find_as_ref(|node| node.focused).is_some();
                scene.workspaces.extend((name != SCRATCHPAD).then_some(Workspace { name, active }));
            }
        }
        views.sort_by_key(|view| (view.node.visible != Some(true), !view.is_floating));
        scene.toplevels = views.iter().map(|view| view.toplevel(outputs)).collect();
        self.ask_apps(&mut scene.toplevels);
        Ok(scene)
    }

    fn command(&self, window: &Window, command: WindowCommand) -> Result<()> {
        let shown = if window.state == WindowState::Minimized { "scratchpad show, " } else { "" };
        let order = match command {
            WindowCommand::Focus => "focus".into(),
            WindowCommand::Place(it) => format!(
                "floating enable, resize set {} px {} px, move absolute position {} px {} px",
                it.width(),
                it.height(),
                it.left,
                it.top
            ),
            WindowCommand::Minimize => "move scratchpad".into(),
            WindowCommand::Maximize => format!("{shown}fullscreen enable"),
            WindowCommand::Restore => format!("{shown}fullscreen disable"),
            WindowCommand::Close => "kill".into(),
        };
        run(self.pid, &format!("[con_id={}] {order}", window.id))
    }

    fn is_x11_focused(&self) -> bool {
        let root = connect(self.pid).and_then(|mut sway| sway.get_tree().map_err(failure));
        root.is_ok_and(|root| root.find_as_ref(|it| it.focused && it.window.is_some()).is_some())
    }

    fn route(&self) -> Result<String> {
        self.scene(&[]).map(|_| "listed, placed and arranged through sway's socket".into())
    }
}

/// A node of sway's tree that is an app's window.
struct View<'a> {
    node: &'a Node,
    state: WindowState,
    is_floating: bool,
    /// Whether its title is a tab among others, and so no part of it.
    is_tab: bool,
}

/// Adds the views under `parent`, from front to back.
fn collect<'a>(parent: &'a Node, state: WindowState, is_floating: bool, views: &mut Vec<View<'a>>) {
    for node in parent.floating_nodes.iter().rev().chain(&parent.nodes) {
        let floats = node.node_type == NodeType::FloatingCon;
        let is_tab = !floats && matches!(parent.layout, NodeLayout::Tabbed | NodeLayout::Stacked);
        match node.pid {
            Some(_) => views.push(View { node, state, is_floating: is_floating || floats, is_tab }),
            None => collect(node, state, is_floating || floats, views),
        }
    }
}

impl View<'_> {
    fn toplevel(&self, outputs: &[Output]) -> Toplevel {
        let node = self.node;
        let (pid, below_title) = (node.pid.unwrap_or(0).max(0).cast_unsigned(), rect(&node.rect));
        let x11_class = node.window_properties.as_ref().and_then(|it| it.class.clone());
        let id = node.app_id.clone().or(x11_class);
        let title_height = if self.is_tab { 0 } else { node.deco_rect.height };
        let is_fullscreen = self.state.is_shown() && node.fullscreen_mode.is_some_and(|it| it > 0);
        let window = Window {
            id: WindowId(node.id.cast_unsigned()),
            title: node.name.clone().unwrap_or_default(),
            class: id.clone().unwrap_or_default(),
            app: App { pid, executable: executable(pid).unwrap_or_default(), id, name: None },
            bounds: Rect { top: below_title.top - title_height, ..below_title },
            state: if is_fullscreen { WindowState::Maximized } else { self.state },
            kind: WindowKind::Main,
            owner: None,
            focused: node.focused,
            enabled: true,
            elevated: false,
        };
        let content = rect(&node.window_rect).shifted(below_title.left, below_title.top);
        Toplevel::new(window, surface(outputs, Rect::default(), content, Rect::default()), false)
    }
}

fn rect(it: &swayipc::Rect) -> Rect {
    Rect::sized(it.x, it.y, it.width, it.height)
}
