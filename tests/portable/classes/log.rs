//! Records the order of events on one thread.

use std::cell::RefCell;

thread_local!(static EVENTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

pub fn log(event: impl Into<String>) {
    EVENTS.with_borrow_mut(|events| events.push(event.into()));
}

/// The events since the last call, joined by spaces.
pub fn take() -> String {
    EVENTS.take().join(" ")
}

/// Logs `+name` when made and `-name` when dropped.
pub struct Noisy(&'static str);

impl Noisy {
    pub fn new(name: &'static str) -> Self {
        log(format!("+{name}"));
        Self(name)
    }
}

impl Drop for Noisy {
    fn drop(&mut self) {
        log(format!("-{}", self.0));
    }
}
