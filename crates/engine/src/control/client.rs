//! Tells the app through which the person talks to the agent from the apps that the agent operates.

use std::sync::LazyLock;

use desktop::{App, Backend, Result, Window, WindowKind, WindowState, Windows, process};

static ANCESTORS: LazyLock<Vec<u32>> = LazyLock::new(process::ancestors);

/// Which window the person's input went to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipient {
    /// Keys go there, and a click puts its window there.
    Foreground,
    /// The wheel and plain movement go there.
    UnderPointer,
}

impl Recipient {
    /// Whether that window is now the client's. One that cannot be found is not.
    pub fn is_client(self, backend: &Backend) -> bool {
        let window = self.window(backend).ok().flatten();
        window.is_some_and(|window| is_client(&*backend.windows, &window.app))
    }

    fn window(self, Backend { windows, input, .. }: &Backend) -> Result<Option<Window>> {
        let id = match self {
            Self::Foreground => windows.foreground()?,
            Self::UnderPointer => windows.at(input.pointer()?)?,
        };
        id.map_or(Ok(None), |id| windows.describe(id))
    }
}

/// Whether `app` is the MCP client that started this server, or the terminal that runs either.
pub fn is_client(windows: &dyn Windows, app: &App) -> bool {
    is_launching_bundle(app)
        || ANCESTORS.contains(&app.pid)
            && nearest_with_window(&ANCESTORS, &windows.list_all().unwrap_or_default())
                == Some(app.pid)
}

/// macOS names an app in the environment of all that it starts. That reaches further than
/// ancestry, which a terminal's `login` process hides.
fn is_launching_bundle(app: &App) -> bool {
    let launcher = || std::env::var("__CFBundleIdentifier").ok();
    cfg!(target_os = "macos") && app.id.is_some() && app.id == launcher()
}

/// Ancestors beyond the first with a window merely launched the client. So did the desktop's shell,
/// whose file manager is an app like any other.
fn nearest_with_window(ancestors: &[u32], windows: &[Window]) -> Option<u32> {
    let of = |pid| windows.iter().filter(move |window| window.app.pid == pid);
    let is_seen = |window: &Window| window.state != WindowState::Hidden;
    let is_shell = |window: &Window| matches!(window.kind, WindowKind::Desktop | WindowKind::Panel);
    let nearest = ancestors.iter().copied().find(|&pid| of(pid).any(is_seen))?;
    (!of(nearest).any(is_shell)).then_some(nearest)
}

#[cfg(test)]
mod tests {
    use desktop::{Rect, WindowId};

    use super::*;

    fn window(pid: u32, kind: WindowKind, state: WindowState) -> Window {
        Window {
            id: WindowId(pid.into()),
            title: String::new(),
            class: String::new(),
            app: App { pid, ..App::default() },
            bounds: Rect::default(),
            state,
            kind,
            owner: None,
            focused: false,
            enabled: true,
            elevated: false,
        }
    }

    #[test]
    fn the_client_is_the_nearest_ancestor_with_a_window_and_never_the_shell() {
        let windows = [
            window(2, WindowKind::Main, WindowState::Hidden),
            window(3, WindowKind::Main, WindowState::Minimized),
            window(4, WindowKind::Main, WindowState::Normal),
            window(5, WindowKind::Main, WindowState::Normal),
            window(5, WindowKind::Panel, WindowState::Normal),
        ];
        assert_eq!(nearest_with_window(&[1, 2, 3, 4, 5], &windows), Some(3));
        assert_eq!(nearest_with_window(&[1, 2, 5], &windows), None);
    }
}
