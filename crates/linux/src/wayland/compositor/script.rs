//! The JSON that our scripts in GNOME Shell and KWin take and give.

use desktop::{
    App, Code, Point, Rect, Result, Window, WindowCommand, WindowId, WindowKind, WindowState,
    Workspace,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{Scene, Toplevel, surface};
use crate::wayland::outputs::Output;
use crate::window_list::executable;

pub(super) const SCENE: &str = r#"{"do":"scene"}"#;

/// Left, top, width and height.
type Area = [i32; 4];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Told {
    windows: Vec<ToldWindow>,
    pointer: [i32; 2],
    workspaces: Vec<(String, bool)>,
    work_areas: Vec<Area>,
    #[serde(default)]
    pub shell_has_keys: bool,
}

#[derive(Deserialize)]
struct ToldWindow {
    id: u64,
    title: String,
    class: String,
    pid: i64,
    #[serde(with = "Kind")]
    kind: WindowKind,
    #[serde(with = "State")]
    state: WindowState,
    owner: Option<u64>,
    focused: bool,
    modal: bool,
    frame: Area,
    buffer: Area,
    client: Area,
}

#[derive(Deserialize)]
#[serde(remote = "WindowKind", rename_all = "lowercase")]
enum Kind {
    Main,
    Dialog,
    Popup,
    Hint,
    Panel,
    Desktop,
}

#[derive(Deserialize)]
#[serde(remote = "WindowState", rename_all = "lowercase")]
enum State {
    Normal,
    Maximized,
    Minimized,
    Hidden,
    Elsewhere,
}

impl Told {
    pub fn scene(self, outputs: &[Output]) -> Scene {
        let workspace = |(name, active)| Workspace { name, active };
        Scene {
            toplevels: self.windows.into_iter().map(|told| told.toplevel(outputs)).collect(),
            has_popups: true,
            pointer: Some(Point::new(self.pointer[0], self.pointer[1])),
            workspaces: self.workspaces.into_iter().map(workspace).collect(),
            work_areas: self.work_areas.into_iter().map(rect).collect(),
            ..Scene::default()
        }
    }
}

impl ToldWindow {
    fn toplevel(self, outputs: &[Output]) -> Toplevel {
        let pid = self.pid.try_into().unwrap_or(0);
        let id = (!self.class.is_empty()).then(|| self.class.clone());
        let window = Window {
            id: WindowId(self.id),
            title: self.title,
            class: self.class,
            app: App { pid, executable: executable(pid).unwrap_or_default(), id, name: None },
            bounds: rect(self.frame),
            state: self.state,
            kind: self.kind,
            owner: self.owner.map(WindowId),
            focused: self.focused,
            enabled: true,
            elevated: false,
        };
        let surface = surface(outputs, rect(self.buffer), rect(self.client), rect(self.frame));
        Toplevel::new(window, surface, self.modal)
    }
}

fn rect([left, top, width, height]: Area) -> Rect {
    Rect::sized(left, top, width, height)
}

pub(super) fn command(window: WindowId, command: WindowCommand) -> String {
    let (verb, area) = match command {
        WindowCommand::Focus => ("focus", None),
        WindowCommand::Place(it) => ("place", Some([it.left, it.top, it.width(), it.height()])),
        WindowCommand::Minimize => ("minimize", None),
        WindowCommand::Maximize => ("maximize", None),
        WindowCommand::Restore => ("restore", None),
        WindowCommand::Close => ("close", None),
    };
    json!({"do": verb, "id": window.0, "area": area}).to_string()
}

/// A script answers `{"Ok": …}` or `{"Err": "…"}`.
pub(super) fn parse<T: DeserializeOwned>(answer: &str) -> Result<T> {
    let failed = |cause: &dyn std::fmt::Display| {
        Code::Io.because(format!("our script in the compositor failed: {cause}"))
    };
    let answer: Result<T, String> = serde_json::from_str(answer).map_err(|it| failed(&it))?;
    answer.map_err(|cause| failed(&cause))
}
