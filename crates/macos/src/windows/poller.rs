//! Asks many apps at once, and waits for none that has been slow.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

/// The latest answer of each process. A process has one question open at most, so a hung one holds
/// one thread however often it is asked.
pub struct Poller<T> {
    shared: Arc<(Mutex<Entries<T>>, Condvar)>,
    timeout: Duration,
}

type Entries<T> = HashMap<u32, Entry<T>>;

struct Entry<T> {
    answer: Option<Arc<T>>,
    is_asked: bool,
    is_slow: bool,
}

impl<T: Send + Sync + 'static> Poller<T> {
    pub fn new(timeout: Duration) -> Self {
        Self { shared: Arc::default(), timeout }
    }

    /// Runs each process's question, and returns the new answers of the prompt and the last answers
    /// of the rest. Processes that are not named are forgotten.
    pub fn poll<Q>(&self, questions: HashMap<u32, Q>) -> HashMap<u32, Arc<T>>
    where
        Q: FnOnce() -> Option<T> + Send + 'static,
    {
        let (entries, answered) = &*self.shared;
        let mut entries = entries.lock();
        entries.retain(|pid, entry| entry.is_asked || questions.contains_key(pid));
        for (pid, question) in questions {
            let new = Entry { answer: None, is_asked: false, is_slow: false };
            let entry = entries.entry(pid).or_insert(new);
            if !std::mem::replace(&mut entry.is_asked, true) {
                self.ask(pid, question);
            }
        }
        let is_awaited = |entry: &Entry<T>| entry.is_asked && !entry.is_slow;
        let is_open = |all: &mut HashMap<_, _>| all.values().any(is_awaited);
        if answered.wait_while_for(&mut entries, is_open, self.timeout).timed_out() {
            entries.values_mut().for_each(|entry| entry.is_slow |= entry.is_asked);
        }
        entries.iter().filter_map(|(&pid, entry)| Some((pid, entry.answer.clone()?))).collect()
    }

    fn ask(&self, pid: u32, question: impl FnOnce() -> Option<T> + Send + 'static) {
        let (shared, timeout, asked) = (Arc::clone(&self.shared), self.timeout, Instant::now());
        thread::spawn(move || {
            let answer = question().map(Arc::new);
            let (entries, answered) = &*shared;
            if let Some(entry) = entries.lock().get_mut(&pid) {
                entry.answer = answer.or(entry.answer.take());
                entry.is_asked = false;
                entry.is_slow = asked.elapsed() > timeout;
            }
            answered.notify_all();
        });
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    type Question = Box<dyn FnOnce() -> Option<&'static str> + Send>;

    fn only(
        question: impl FnOnce() -> Option<&'static str> + Send + 'static,
    ) -> HashMap<u32, Question> {
        HashMap::from([(1, Box::new(question) as Question)])
    }

    #[test]
    fn a_hung_app_keeps_its_last_answer_and_is_not_asked_or_awaited_again() {
        let mut poller = Poller::new(Duration::MAX);
        assert_eq!(*poller.poll(only(|| Some("first")))[&1], "first");

        poller.timeout = Duration::ZERO;
        let (_release, hang) = mpsc::channel();
        assert_eq!(*poller.poll(only(move || hang.recv().ok()))[&1], "first");

        poller.timeout = Duration::MAX;
        let mut questions = only(|| Some("asked twice"));
        questions.insert(2, Box::new(|| Some("other")));
        let answers = poller.poll(questions);
        assert_eq!((*answers[&1], *answers[&2]), ("first", "other"));
    }

    #[test]
    fn an_app_that_has_quit_is_forgotten() {
        let poller = Poller::new(Duration::MAX);
        poller.poll(only(|| Some("first")));
        assert!(poller.poll(HashMap::<_, Question>::new()).is_empty());
    }
}
