//! Who has the desktop, as a state machine that is told the time and touches nothing.

use std::time::{Duration, Instant};

use desktop::{Code, Error, Held, Motion, PersonEvent, Result};

use super::client::Recipient;
use super::settings::Settings;
use super::status::{Notice, State, Status};

/// How long the agent keeps the desktop after a call, so that it can think between two.
const LEASE_TIMEOUT: Duration = Duration::from_secs(15);

/// A mouse that is still for this long is no longer about to take over.
const PENDING_TIMEOUT: Duration = Duration::from_millis(300);

/// A mouse that is still for this long starts a new stroke.
const STROKE_GAP: Duration = Duration::from_millis(500);

/// A stroke shorter than this is a bumped desk or a restless sensor, and no sign of a person.
const JITTER_LIMIT: f64 = 5.0;

/// How long the person keeps the desktop after input to the client, such as approving a call.
pub const CLIENT_IDLE_TIMEOUT: Duration = Duration::from_secs(1);

/// One unbroken movement of one device.
#[derive(Clone, Copy, Debug)]
struct Stroke {
    device: u64,
    length: f64,
    /// The length that takes over.
    enough: f64,
    moved: Instant,
}

/// Counts of what stops a running call. A call compares them with those at its start, so it
/// notices a takeover even if the desktop has been handed back since.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interruptions {
    pub takeovers: u64,
    pub chords: u64,
}

/// The person's latest input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LastInput {
    pub time: Instant,
    pub recipient: Recipient,
}

#[derive(Debug)]
pub struct Lease {
    settings: Settings,
    state: State,
    generation: u64,
    interruptions: Interruptions,
    presses: u64,
    actions: u64,
    last_input: Option<Instant>,
    /// That of the last press or scroll since the person took the desktop.
    recipient: Option<Recipient>,
    /// The input that was last found to have gone to another app than the client.
    not_for_client: Option<LastInput>,
    last_chord: Option<Instant>,
    /// When the person last pressed the chord or took over from a running call.
    last_stop: Option<Instant>,
    /// When the last gated call ended; `None` while one runs.
    last_call: Option<Instant>,
    stroke: Option<Stroke>,
    held: Vec<Held>,
    notices: Vec<Notice>,
}

impl Lease {
    pub fn new(settings: Settings) -> Self {
        Self {
            state: if settings.enabled { State::Ready } else { State::Disabled },
            settings,
            generation: 0,
            interruptions: Interruptions::default(),
            presses: 0,
            actions: 0,
            last_input: None,
            recipient: None,
            not_for_client: None,
            last_chord: None,
            last_stop: None,
            last_call: None,
            stroke: None,
            held: Vec::new(),
            notices: Vec::new(),
        }
    }

    pub fn state(&self) -> State {
        self.state
    }

    pub fn interruptions(&self) -> Interruptions {
        self.interruptions
    }

    /// How many keys and buttons the person has pressed.
    pub fn presses(&self) -> u64 {
        self.presses
    }

    /// Rises with each press, scroll and movement of the person's, and not with a release.
    pub fn actions(&self) -> u64 {
        self.actions
    }

    /// The input that keeps the desktop with the person, unless they have just stopped the agent.
    /// A call may wait for it to pass.
    pub fn passing_input(&self, now: Instant) -> Option<LastInput> {
        let is_passing =
            self.state == State::Person && self.idle_left(self.last_stop, now).is_zero();
        let recipient = self.recipient.unwrap_or(Recipient::UnderPointer);
        self.last_input.filter(|_| is_passing).map(|time| LastInput { time, recipient })
    }

    /// Input that frees the desktop if it went to the client, and how long until it would.
    pub fn input_to_check(&self, now: Instant) -> Option<(LastInput, Duration)> {
        let stop_left = self.idle_left(self.last_stop, now);
        let input = self.passing_input(now + stop_left)?;
        let due = left(CLIENT_IDLE_TIMEOUT, input.time, now).max(stop_left);
        (self.held.is_empty() && self.not_for_client != Some(input)).then_some((input, due))
    }

    /// Takes the answer about [`Self::input_to_check`]. Any input since makes it out of date.
    pub fn note_recipient(&mut self, input: LastInput, is_client: bool, now: Instant) {
        if !is_client {
            self.not_for_client = Some(input);
        } else if self.input_to_check(now) == Some((input, Duration::ZERO)) {
            self.last_input = None;
            self.enter(State::Ready, now);
        }
    }

    /// The keys and buttons that the person was seen to press and not to release.
    pub fn held(&self) -> &[Held] {
        &self.held
    }

    /// Whether only something held keeps the desktop with the person.
    pub fn awaits_release(&self, now: Instant) -> bool {
        !self.held.is_empty() && self.idle_left(self.last_input, now).is_zero()
    }

    /// The system said that nothing is down. That is out of date if there has been input since.
    pub fn forget_held(&mut self, now: Instant) {
        if self.awaits_release(now) {
            self.held.clear();
        }
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    pub fn status(&self, now: Instant) -> Status {
        let wait = match self.state {
            State::Person => self.idle_left(self.last_input, now),
            _ => Duration::ZERO,
        };
        let Settings { policy, idle_timeout, .. } = self.settings;
        Status { state: self.state, generation: self.generation, wait, policy, idle_timeout }
    }

    /// Makes the changes that time alone brings.
    pub fn advance(&mut self, now: Instant) {
        while self.next_change(now) == Some(Duration::ZERO) {
            let active = !self.idle_left(self.last_input, now).is_zero();
            let next = match self.state {
                State::TakeoverPending => State::Agent,
                State::Agent if active => State::Person,
                _ => State::Ready,
            };
            self.enter(next, now);
        }
    }

    /// How long until time alone changes the state, if it ever does.
    pub fn next_change(&self, now: Instant) -> Option<Duration> {
        match self.state {
            State::Agent => self.last_call.map(|ended| left(LEASE_TIMEOUT, ended, now)),
            State::TakeoverPending => {
                self.stroke.map(|stroke| left(PENDING_TIMEOUT, stroke.moved, now))
            }
            State::Person if self.held.is_empty() => Some(self.idle_left(self.last_input, now)),
            _ => None,
        }
    }

    pub fn observe(&mut self, event: PersonEvent, now: Instant) {
        self.advance(now);
        self.presses +=
            u64::from(matches!(event, PersonEvent::Pressed(_) | PersonEvent::TakeoverChord));
        match (self.state, event) {
            (State::Unavailable, PersonEvent::Restored) => {
                self.last_input = Some(now);
                self.enter(State::Person, now);
            }
            (State::Disabled | State::Unavailable, _) | (_, PersonEvent::Restored) => {}
            (_, PersonEvent::Lost) => {
                self.held.clear();
                self.enter(State::Unavailable, now);
            }
            (_, PersonEvent::Moved { device, motion }) => self.moved(device, motion, now),
            (_, PersonEvent::Pressed(pressed)) => {
                self.held.extend(pressed.filter(|pressed| !self.held.contains(pressed)));
                self.recipient = Some(Recipient::Foreground);
                self.take_over(now);
            }
            (State::Person, PersonEvent::Released(released)) => {
                self.held.retain(|held| Some(*held) != released);
                self.last_input = Some(now);
            }
            // The press came before the watch did: it is the Enter that started this program.
            (_, PersonEvent::Released(_)) => {}
            (_, PersonEvent::Scrolled) => {
                self.recipient = Some(Recipient::UnderPointer);
                self.take_over(now);
            }
            (_, PersonEvent::TakeoverChord) => {
                self.interruptions.chords += 1;
                (self.last_chord, self.last_stop) = (Some(now), Some(now));
                self.take_over(now);
            }
        }
    }

    /// Fails if the agent may not have the desktop now.
    pub fn check_free(&mut self, now: Instant) -> Result<()> {
        self.advance(now);
        let status = self.status(now);
        match self.state {
            State::Person => Err(in_use(&status, "the person is using the desktop")),
            State::Unavailable => Err(status.refusal(
                Code::ControlUnavailable,
                "the person's input cannot be watched, as on a locked or disconnected desktop; \
                 retry once it is unlocked, or run `deskhand doctor`",
            )),
            _ => Ok(()),
        }
    }

    /// Fails for the idle time after the chord, which stops even what needs no lease.
    pub fn check_not_stopped(&mut self, now: Instant) -> Result<()> {
        self.advance(now);
        let wait = self.idle_left(self.last_chord, now);
        if wait.is_zero() {
            return Ok(());
        }
        Err(in_use(&Status { wait, ..self.status(now) }, "the person pressed the stop chord"))
    }

    /// Whether the mouse is moving and has gone too far for jitter: half the way to a takeover.
    pub fn is_contested(&self) -> bool {
        self.state == State::TakeoverPending
            && self.stroke.is_some_and(|stroke| stroke.length * 2.0 >= stroke.enough)
    }

    /// Gives the agent the desktop for one call.
    pub fn begin(&mut self, now: Instant) -> Result<()> {
        self.check_free(now)?;
        if self.is_contested() {
            return Err(self.status(now).refusal(
                Code::TakeoverPending,
                "the person is moving the mouse; retry in a second",
            ));
        }
        if self.state == State::Ready {
            self.stroke = None;
            self.enter(State::Agent, now);
        }
        self.last_call = None;
        Ok(())
    }

    /// The call that `begin` let in is over.
    pub fn end(&mut self, now: Instant) {
        self.last_call = Some(now);
    }

    fn moved(&mut self, device: u64, motion: Motion, now: Instant) {
        let (step, enough) = match motion {
            Motion::Units(step) => (step, f64::from(self.settings.takeover_units)),
            Motion::Pixels(step) => (step, f64::from(self.settings.takeover_pixels)),
        };
        if step <= 0.0 || !step.is_finite() {
            return;
        }
        let unbroken = |last: &Stroke| last.device == device && now - last.moved < STROKE_GAP;
        let length = step + self.stroke.filter(unbroken).map_or(0.0, |last| last.length);
        self.stroke = Some(Stroke { device, length, enough, moved: now });

        if self.state.is_leased() && length < enough {
            self.last_input = (length >= JITTER_LIMIT).then_some(now).or(self.last_input);
            self.enter(State::TakeoverPending, now);
        } else if length >= JITTER_LIMIT {
            self.take_over(now);
        }
    }

    fn take_over(&mut self, now: Instant) {
        if self.state.is_leased() && self.last_call.is_none() {
            self.last_stop = Some(now);
        }
        self.actions += 1;
        self.last_input = Some(now);
        self.enter(State::Person, now);
    }

    fn enter(&mut self, state: State, now: Instant) {
        let before = std::mem::replace(&mut self.state, state);
        if before == state {
            return;
        }
        self.generation += 1;
        if before == State::Person {
            self.recipient = None;
        }
        if before.is_leased() && !state.is_leased() {
            self.interruptions.takeovers += 1;
        }
        let taken = state == State::Person && before != State::Unavailable;
        let handed_back = before == State::Person && state == State::Ready;
        if taken || handed_back {
            self.notices.push(Notice { status: self.status(now) });
        }
    }

    fn idle_left(&self, since: Option<Instant>, now: Instant) -> Duration {
        since.map_or(Duration::ZERO, |since| left(self.settings.idle_timeout, since, now))
    }
}

fn left(span: Duration, since: Instant, now: Instant) -> Duration {
    span.saturating_sub(now - since)
}

fn in_use(status: &Status, cause: &str) -> Error {
    let next = if status.wait.is_zero() {
        "retry once they let go of the key or button that they hold".to_owned()
    } else {
        format!("retry in {} s, and take a new Snapshot first", status.wait_seconds())
    };
    status.refusal(Code::UserControl, format!("{cause}; {next}"))
}
