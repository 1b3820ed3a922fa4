//! Hands the tap's news to the engine, and keeps track of whether the person can be seen at all.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use desktop::PersonEvent;

/// How often a locked session is looked at. Word of its return could be missed, so none is awaited.
const RECHECK: Duration = Duration::from_millis(500);

pub enum News {
    Person(PersonEvent),
    /// The screen was locked, or the user switched out.
    SessionLeft,
    /// The system took the tap away for good.
    TapEnded,
}

/// Runs for as long as there can be news.
pub fn run(
    news: &Receiver<News>,
    is_session_usable: impl Fn() -> bool,
    sink: impl Fn(PersonEvent),
) {
    let mut is_lost = !is_session_usable();
    if is_lost {
        sink(PersonEvent::Lost);
    }
    loop {
        let next =
            if is_lost { news.recv_timeout(RECHECK) } else { news.recv().map_err(Into::into) };
        if is_lost && is_session_usable() {
            is_lost = false;
            sink(PersonEvent::Restored);
        }
        match next {
            Ok(News::Person(event)) if !is_lost => sink(event),
            Ok(News::SessionLeft) if !is_lost => {
                is_lost = true;
                sink(PersonEvent::Lost);
            }
            Ok(News::TapEnded) => return sink(PersonEvent::Lost),
            Err(RecvTimeoutError::Disconnected) => return,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::sync::mpsc;

    use PersonEvent::{Lost, Restored, Scrolled, TakeoverChord};

    use super::*;

    /// `usable` has the answer to each look at the session.
    fn relayed<const N: usize>(news: [News; N], usable: &[bool]) -> Vec<PersonEvent> {
        let (sender, receiver) = mpsc::channel();
        news.into_iter().for_each(move |item| sender.send(item).unwrap());
        let (usable, heard) = (RefCell::new(usable.iter()), RefCell::new(Vec::new()));
        run(&receiver, || *usable.borrow_mut().next().unwrap(), |it| heard.borrow_mut().push(it));
        heard.into_inner()
    }

    #[test]
    fn input_at_the_lock_screen_is_not_passed_on() {
        let news = [News::SessionLeft, News::Person(Scrolled), News::Person(TakeoverChord)];
        assert_eq!(relayed(news, &[true, false, true]), [Lost, Restored, TakeoverChord]);
    }

    #[test]
    fn a_tap_that_was_taken_away_stays_lost() {
        assert_eq!(relayed([News::TapEnded, News::Person(Scrolled)], &[true]), [Lost]);
    }
}
