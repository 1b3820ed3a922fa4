//! Lists windows, with all that tells one from another.

use desktop::{Code, Result, Window, WindowKind};
use serde::Serialize;

use crate::CallContext;
use crate::locate::window::handle;
use crate::model::observation::{Records, WindowRecord};
use crate::model::window::state_name;
use crate::settings::is_called;
use crate::text::{REPLY_BYTES, mentions, shortened};

/// What a window has to match. Each part that is given counts.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Part of its title, its app's name or its handle.
    pub window: Option<String>,
    /// Its class, in any letter case.
    pub class: Option<String>,
    /// Its app's name or process id.
    pub process: Option<String>,
    /// Whether hidden windows and those of other virtual desktops count too.
    pub hidden: bool,
}

impl Filter {
    fn passes(&self, context: &CallContext, window: &Window) -> bool {
        let is_named = |name: &String| {
            handle(name) == Some(window.id.0)
                || is_called(&window.app, name)
                || mentions(context.caption(window), name)
        };
        let is_process =
            |name: &String| is_called(&window.app, name) || name.parse() == Ok(window.app.pid);
        self.window.as_ref().is_none_or(is_named)
            && self.class.as_ref().is_none_or(|class| class.eq_ignore_ascii_case(&window.class))
            && self.process.as_ref().is_none_or(is_process)
    }
}

/// The windows that pass `filter`, front to back.
pub fn list_windows(context: &CallContext, filter: &Filter) -> Result<Records<WindowRecord>> {
    let windows =
        if filter.hidden { context.backend.windows.list_all()? } else { context.windows()? };
    let passing: Vec<_> = (windows.iter().filter(|window| window.kind != WindowKind::Hint))
        .enumerate()
        .filter(|(_, window)| filter.passes(context, window))
        .collect();
    let shown: Vec<_> = passing
        .iter()
        .map(|(_, window)| *window)
        .filter(|window| window.state.is_shown())
        .collect();
    let have_trees = context.reader.have_trees(&shown);
    records(passing.iter().map(|&(z_order, window)| WindowRecord {
        handle: window.id,
        title: shortened(context.caption(window)),
        class: window.class.clone(),
        process: window.app.executable.clone(),
        pid: window.app.pid,
        rect: window.bounds,
        state: state_name(window.state),
        visible: window.state.is_shown(),
        enabled: window.enabled,
        focused: window.focused,
        z_order,
        has_tree: shown.iter().position(|each| each.id == window.id).and_then(|at| have_trees[at]),
    }))
}

/// Refuses more than a reply holds.
pub(super) fn records<T: Serialize>(windows: impl Iterator<Item = T>) -> Result<Records<T>> {
    let records = Records(windows.collect());
    if records.to_string().len() > REPLY_BYTES {
        let message =
            format!("{} windows are too many to list; narrow it with `class`", records.0.len());
        return Err(Code::TooLarge.because(message));
    }
    Ok(records)
}
