//! Waits until an app has taken its input, and the window manager has dealt with the app's answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use desktop::{WindowId, WindowKind};
use parking_lot::Mutex;
use x11rb::protocol::xproto::Window;

use super::listing::{self, Process, id};
use super::probe::Probe;
use super::server::{Answer, Server};
use super::{stack, windows};
use crate::idle::{Idle, WORK_LIMIT};
use crate::window_list::has_not_taken_input;

/// How long the window manager gets to focus a new window. It is free not to.
const FOCUS_TIMEOUT: Duration = Duration::from_millis(250);
const FOCUS_POLL_INTERVAL: Duration = Duration::from_millis(2);

/// How long an app gets to read keys before their meaning changes.
const KEYS_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Settler {
    server: Arc<Server>,
    /// Those that no wait is using.
    probes: Mutex<Vec<Probe>>,
    /// The managed windows at the end of the last wait.
    known: Mutex<Vec<Window>>,
    has_clicks: AtomicBool,
}

impl Settler {
    pub fn new(server: Arc<Server>) -> Self {
        let (probes, known, has_clicks) = Default::default();
        Self { server, probes, known, has_clicks }
    }

    /// Says that the next wait is for clicks, which may pass through the window manager.
    pub fn expect_clicks(&self) {
        self.has_clicks.store(true, Ordering::Relaxed);
    }

    pub fn await_input_taken(&self, window: Window, deadline: Instant) -> Answer<()> {
        self.with_probe(|probe| {
            if self.has_clicks.swap(false, Ordering::Relaxed) {
                probe.await_clicks(deadline)?;
            }
            self.await_app(probe, window, Duration::ZERO, deadline)?;
            // The app's requests to show or hide windows are now ahead of ours in the queue.
            probe.await_manager(deadline)
        })?;
        self.await_new_window(window, deadline)
    }

    /// Waits until the focused app has read its keys, and then been idle for `quiet`.
    pub fn await_keys_read(&self, quiet: Duration) -> Answer<()> {
        let Some(window) = stack::foreground(&self.server)? else { return Ok(()) };
        self.with_probe(|probe| self.await_app(probe, window, quiet, Instant::now() + KEYS_TIMEOUT))
    }

    fn with_probe<T>(&self, wait: impl FnOnce(&mut Probe) -> Answer<T>) -> Answer<T> {
        let spare = self.probes.lock().pop();
        let mut probe = spare.map_or_else(Probe::open, Ok)?;
        let result = wait(&mut probe);
        self.probes.lock().push(probe);
        result
    }

    fn await_app(
        &self,
        probe: &mut Probe,
        window: Window,
        quiet: Duration,
        deadline: Instant,
    ) -> Answer<()> {
        let (server, atoms) = (&*self.server, &self.server.atoms);
        let protocols = server.ask(window, atoms.WM_PROTOCOLS)?;
        let pid = Process::ask(server, window).read()?;
        let await_idle = |work_limit| {
            pid.map_or(Ok(true), |pid| {
                Idle { quiet, work_limit }.wait(pid, deadline, || server.sync())
            })
        };
        let taken = if protocols.numbers()?.contains(&atoms._NET_WM_PING) {
            // A toolkit answers a ping ahead of what the input set going: GTK's idle callbacks, or
            // the keys in Qt's own queue. The second answer comes after those.
            probe.ping(atoms, window, deadline)?
                && await_idle(Some(WORK_LIMIT))?
                && probe.ping(atoms, window, deadline)?
        } else {
            await_idle(None)?
        };
        if taken {
            return Ok(());
        }
        Err(has_not_taken_input(id(window)).into())
    }

    /// Waits for the focus to reach a window that the app of `window` has just opened.
    fn await_new_window(&self, window: Window, deadline: Instant) -> Answer<()> {
        let server = &*self.server;
        let managed = server.ask(server.root, server.atoms._NET_CLIENT_LIST)?.numbers()?;
        let known = std::mem::replace(&mut *self.known.lock(), managed.clone());
        let is_new = |it: &&Window| **it != window && !known.contains(it);
        let new: Vec<WindowId> = managed.iter().filter(is_new).map(|&it| id(it)).collect();
        if new.is_empty() {
            return Ok(());
        }

        let listed = listing::list(server, false)?;
        let Some(place) = listed.iter().position(|it| it.id == id(window) && it.focused) else {
            return Ok(());
        };
        let (in_front, parent) = (&listed[..place], &listed[place]);
        let Some(opened) = in_front.iter().find(|it| {
            let takes_keys = matches!(it.kind, WindowKind::Main | WindowKind::Dialog);
            let is_apps = it.app.pid == parent.app.pid || it.owner == Some(parent.id);
            new.contains(&it.id) && is_apps && takes_keys && it.enabled && it.state.is_shown()
        }) else {
            return Ok(());
        };
        if !self.await_focus_loss(window, deadline)? && !parent.enabled {
            // The window manager has refused, but the toolkit sends the keys to a modal dialog
            // all the same.
            windows::focus(server, opened.id)?;
            self.await_focus_loss(window, deadline)?;
        }
        Ok(())
    }

    fn await_focus_loss(&self, window: Window, deadline: Instant) -> Answer<bool> {
        let timeout = deadline.min(Instant::now() + FOCUS_TIMEOUT);
        while stack::foreground(&self.server)?.is_none_or(|focused| focused == window) {
            if Instant::now() >= timeout {
                return Ok(false);
            }
            thread::sleep(FOCUS_POLL_INTERVAL);
        }
        Ok(true)
    }
}
