//! Captures what Rust and C++ print on this thread.

use regex_lite::{Captures, Regex};
use std::{
    cell::RefCell,
    ffi::{CStr, c_char},
    sync::Once,
};

thread_local!(static PRINTED: RefCell<String> = const { RefCell::new(String::new()) });

// These two hide the standard macros in the modules declared after this one.
macro_rules! print {
    ($($arguments:tt)*) => { $crate::transcript::write(&format!($($arguments)*)) };
}
macro_rules! println {
    ($($arguments:tt)*) => { print!("{}\n", format_args!($($arguments)*)) };
}

pub fn write(text: &str) {
    PRINTED.with_borrow_mut(|printed| printed.push_str(text));
}

unsafe extern "C" fn write_from_cpp(text: *const c_char) {
    // SAFETY: `console::print` passes a terminated string.
    write(&unsafe { CStr::from_ptr(text) }.to_string_lossy());
}

unsafe extern "C" {
    fn console_redirect(destination: unsafe extern "C" fn(*const c_char));
}

/// What `program` prints, with its addresses numbered `@1`, `@2`, … in order of first appearance.
pub fn of(program: impl FnOnce()) -> String {
    static REDIRECT: Once = Once::new();
    // SAFETY: no C++ prints before this has finished.
    REDIRECT.call_once(|| unsafe { console_redirect(write_from_cpp) });
    program();
    number_addresses(&PRINTED.take())
}

fn number_addresses(text: &str) -> String {
    let mut seen = Vec::new();
    let number = |address: &Captures| {
        let index = seen.iter().position(|known| *known == address[0]).unwrap_or_else(|| {
            seen.push(address[0].to_owned());
            seen.len() - 1
        });
        format!("@{}", index + 1)
    };
    Regex::new("0x[0-9a-f]+").unwrap().replace_all(text, number).into_owned()
}

/// Fails unless `transcript` has the lines of `expected` in that order, perhaps with others in
/// between. Indentation does not count.
///
/// `*` matches any text. `@name` matches an address: the same one wherever the name is the same,
/// and a different one for each name.
#[track_caller]
pub fn assert_shows(transcript: &str, expected: &str) {
    let placeholder = Regex::new("@[a-z_]+").unwrap();
    let mut addresses = Vec::new();
    let mut lines = transcript.lines().map(str::trim);
    for wanted in expected.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let pattern = regex_lite::escape(wanted).replace(r"\*", ".*");
        let pattern =
            Regex::new(&format!("^{}$", placeholder.replace_all(&pattern, r"(@\d+)"))).unwrap();
        let Some(found) = lines.find_map(|line| pattern.captures(line)) else {
            panic!("`{wanted}` is missing or out of order in:\n{transcript}");
        };
        for (name, group) in placeholder.find_iter(wanted).zip(found.iter().skip(1).flatten()) {
            let (name, address) = (name.as_str(), group.as_str());
            assert!(
                addresses.iter().all(|&(other, known)| (other == name) == (known == address)),
                "`{wanted}` has {name} = {address} after {addresses:?} in:\n{transcript}"
            );
            addresses.push((name, address));
        }
    }
}
