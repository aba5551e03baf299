//! A list of events that both languages write to, one for each test.

use std::{
    cell::RefCell,
    ffi::{CStr, c_char},
    ptr,
};

thread_local!(static EVENTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

pub fn note(event: impl Into<String>) {
    EVENTS.with_borrow_mut(|events| events.push(event.into()));
}

/// What is noted while `action` runs.
pub fn events(action: impl FnOnce()) -> Vec<String> {
    EVENTS.take();
    action();
    EVENTS.take()
}

/// Notes its text when dropped.
pub struct NoteOnDrop(pub &'static str);

impl Drop for NoteOnDrop {
    fn drop(&mut self) {
        note(self.0);
    }
}

pub fn address<T>(object: &T) -> *const u8 {
    ptr::from_ref(object).cast()
}

pub fn distance<A, B>(from: *const A, to: *const B) -> isize {
    to.addr().wrapping_sub(from.addr()) as isize
}

#[unsafe(no_mangle)]
unsafe extern "C" fn journal_text(text: *const c_char) {
    // SAFETY: C++ passes a C string.
    note(unsafe { CStr::from_ptr(text) }.to_string_lossy());
}

#[unsafe(no_mangle)]
unsafe extern "C" fn journal_number(label: *const c_char, number: isize) {
    // SAFETY: C++ passes a C string.
    note(format!("{} {number}", unsafe { CStr::from_ptr(label) }.to_string_lossy()));
}
