//! What a build of the mode's own finds out. One thread asks for it, and the others wait.

use crate::debug::system::lock;
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};

#[derive(Default)]
pub(crate) struct Answer<T> {
    progress: Mutex<Progress>,
    has_changed: Condvar,
    value: OnceLock<T>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    /// Also after a try that was postponed.
    #[default]
    NotAsked,
    /// A thread is building, and holds no lock.
    Asking,
    Answered,
}

/// Nothing could be built at that moment, but it can be later.
pub(crate) struct Postponed;

impl<T> Answer<T> {
    pub(crate) fn get(&self) -> Option<&T> {
        self.value.get()
    }

    /// Waits for another thread that is asking, and otherwise asks.
    pub(crate) fn get_or_ask(&self, ask: impl FnOnce() -> Result<T, Postponed>) -> Option<&T> {
        let waited =
            self.has_changed.wait_while(lock(&self.progress), |it| *it == Progress::Asking);
        let mut progress = waited.unwrap_or_else(PoisonError::into_inner);
        if *progress == Progress::NotAsked {
            *progress = Progress::Asking;
            drop(progress);
            let next = match ask() {
                Ok(value) => {
                    _ = self.value.set(value);
                    Progress::Answered
                }
                Err(Postponed) => Progress::NotAsked,
            };
            *lock(&self.progress) = next;
            self.has_changed.notify_all();
        }
        self.get()
    }
}

#[test]
fn a_postponed_question_is_asked_again_and_an_answered_one_is_not() {
    let answer = Answer::default();
    assert_eq!(answer.get_or_ask(|| Err(Postponed)), None);
    assert_eq!(answer.get_or_ask(|| Ok(1)), Some(&1));
    assert_eq!(answer.get_or_ask(|| unreachable!()), Some(&1));
}
