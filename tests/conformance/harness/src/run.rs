//! The main function of the generated program. The generator reads what it prints:
//!
//! | Line | Meaning |
//! |---|---|
//! | `at FAMILY CLASS` | It starts on this class, which is to blame if the program dies. |
//! | `failed TEXT` | The family has a difference. |
//! | `aside COUNT REASON` | C++ failed against itself in this many steps. |
//! | `passed CLASSES OBJECTS COMPARISONS` | The family has none. |

use crate::{family::Family, hooks::SESSION, operation::Driver, session::Session};
use std::{collections::BTreeSet, env};

/// A family, and the drivers of its classes.
pub struct Compiled {
    /// The family as text.
    pub family: &'static str,
    /// C++'s, where C++ defines every class.
    pub twin: &'static [Driver],
    /// C++'s, for our classes. These are the twin's, unless the family exports classes.
    pub cpp: &'static [Driver],
    /// Rust's.
    pub rust: &'static [Driver],
}

/// What `driver.cpp` provides.
#[repr(C)]
pub struct Runtime {
    /// Calls a driver and stores its result, or returns false if it crashes.
    pub guard: unsafe extern "C" fn(Driver, usize, usize, &mut usize) -> bool,
    /// Whether g++ is the compiler.
    pub is_gcc: bool,
}

/// Checks the families, from the one that the first argument numbers.
///
/// # Safety
/// The drivers must be those that the generator wrote for each family.
pub unsafe fn main(families: &'static [Compiled], runtime: &'static Runtime) {
    let first = env::args().nth(1).map_or(0, |number| number.parse().expect("a family's number"));
    for (number, compiled) in families.iter().enumerate().skip(first) {
        check(number, compiled, runtime);
    }
}

fn check(number: usize, compiled: &'static Compiled, runtime: &'static Runtime) {
    let family: &Family = Box::leak(Box::new(compiled.family.parse().unwrap()));
    let session = Box::leak(Box::new(Session::new(family, compiled, runtime)));
    SESSION.set(Some(session));
    let (mut executed, mut objects) = (BTreeSet::new(), 0);
    for class in family.ids() {
        println!("at {number} {class}");
        if session.check(class) {
            executed.extend(family.all_parts(class));
            objects += 1;
        }
        if let Some(failure) = session.failure.take() {
            return println!("failed {failure}");
        }
    }
    for (excuse, count) in session.excused.take() {
        println!("aside {count} {}", excuse.reason());
    }
    println!("passed {} {objects} {}", executed.len(), session.comparisons.get());
}
