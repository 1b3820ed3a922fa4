//! Sends input, at a pace that apps follow.

use std::any::Any;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use desktop::{Input, InputEvent, Key, Point, Result};
use parking_lot::Mutex;

use super::kind;
use super::layout::Layout;
use super::plan::{self, Event, Planner, Post};
use crate::lock;

/// How long a button is down before it drags. Finder takes a quicker start for a click.
const GRAB_TIME: Duration = Duration::from_millis(100);

/// The session's queue of Quartz events.
pub trait EventQueue: Send + Sync + 'static {
    /// Fails without the permission, when events would be dropped in silence.
    fn check_open(&self) -> Result<()>;

    fn layout(&self) -> Layout;

    fn pointer(&self) -> Result<Point>;

    /// How many times any mouse button has gone down in this session.
    fn presses(&self) -> u32;

    /// Returns once the event is in the queue.
    fn post(&self, post: Post) -> Result<()>;

    /// The file that the user's deskhand servers take turns by.
    fn input_lock(&self) -> PathBuf;
}

pub struct Poster<Q> {
    queue: Q,
    planner: Mutex<Planner>,
    last_press: Mutex<Option<Instant>>,
}

impl<Q: EventQueue> Poster<Q> {
    pub fn new(queue: Q) -> Self {
        Self { queue, planner: Mutex::default(), last_press: Mutex::default() }
    }

    fn deliver(&self, post: Post) -> Result<()> {
        use kind::{LEFT_DOWN, LEFT_DRAGGED, OTHER_DOWN, OTHER_DRAGGED, RIGHT_DOWN, RIGHT_DRAGGED};
        let mut last_press = self.last_press.lock();
        if let Event::Mouse { kind: LEFT_DRAGGED | RIGHT_DRAGGED | OTHER_DRAGGED, .. } = post.event
            && let Some(pressed) = last_press.take()
        {
            thread::sleep(GRAB_TIME.saturating_sub(pressed.elapsed()));
        }
        self.queue.post(post)?;
        if let Event::Mouse { kind: LEFT_DOWN | RIGHT_DOWN | OTHER_DOWN, .. } = post.event {
            *last_press = Some(Instant::now());
        }
        Ok(())
    }
}

impl<Q: EventQueue> Input for Poster<Q> {
    fn pointer(&self) -> Result<Point> {
        self.queue.pointer()
    }

    fn send(&self, events: &[InputEvent]) -> Result<()> {
        self.queue.check_open()?;
        let mut planner = self.planner.lock();
        planner.catch_up(self.queue.presses());
        let posts = planner.plan(events, &self.queue.layout(), self.pointer()?)?;
        posts.into_iter().try_for_each(|post| self.deliver(post))
    }

    fn type_text(&self, text: &str) -> Result<()> {
        self.queue.check_open()?;
        plan::typing(text, &self.queue.layout()).into_iter().try_for_each(|it| self.deliver(it))
    }

    fn exclusive(&self, deadline: Instant) -> Result<Box<dyn Any>> {
        Ok(Box::new(lock::take(&self.queue.input_lock(), "sending input", deadline)?))
    }

    fn command_key(&self) -> Key {
        Key::Meta
    }

    /// Home and End only scroll here, and Command+Left goes back a page outside a field.
    fn caret_chords(&self) -> [&'static [Key]; 2] {
        [&[Key::Meta, Key::Up], &[Key::Meta, Key::Down]]
    }
}
