//! Numbers and addresses that the user's code finds at run time.

use crate::Missing;
use alloc::string::{String, ToString};
use core::{
    fmt::Display,
    ptr::{self, NonNull},
    sync::atomic::{AtomicUsize, Ordering},
};
use std::sync::Mutex;

const UNKNOWN: usize = usize::MAX;

/// A value, or the reason for its absence if there is one.
type Outcome = Result<usize, Option<String>>;

/// One `resolve(…)`. It keeps its first success, and tries again after a failure.
pub struct Resolver {
    value: AtomicUsize,
    running: Mutex<()>,
    member: &'static str,
    what: &'static str,
    find: fn() -> Outcome,
}

impl Resolver {
    /// For the slot, table or address of a class or method.
    pub const fn new(member: &'static str, what: &'static str, find: fn() -> Outcome) -> Self {
        Self { value: AtomicUsize::new(UNKNOWN), running: Mutex::new(()), member, what, find }
    }

    /// The value. Panics if it cannot be found.
    #[inline]
    pub fn get(&self) -> usize {
        match self.value.load(Ordering::Acquire) {
            UNKNOWN => self.find_or_panic(),
            value => value,
        }
    }

    /// The same as a pointer.
    #[inline]
    pub fn address(&self) -> *const () {
        ptr::with_exposed_provenance(self.get())
    }

    #[cold]
    #[inline(never)]
    fn find_or_panic(&self) -> usize {
        self.try_get().unwrap_or_else(|missing| panic!("cannot resolve {missing}"))
    }

    pub(crate) fn try_get(&self) -> Result<usize, Missing> {
        // A resolver that panicked has stored nothing, so poison does not matter.
        let _running = self.running.lock();
        let value = match self.value.load(Ordering::Acquire) {
            UNKNOWN => (self.find)(),
            value => Ok(value),
        };
        let value = value.and_then(|value| if value == UNKNOWN { Err(None) } else { Ok(value) });
        let value = value.map_err(|reason| Missing::new(self.member, self.what, reason))?;
        self.value.store(value, Ordering::Release);
        Ok(value)
    }
}

/// What a resolver of a slot number may return.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a slot number",
    label = "return a `usize`, or an `Option` or `Result` of one"
)]
pub trait FoundNumber {
    /// The number.
    fn found(self) -> Outcome;
}

/// What a resolver of an address may return.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an address",
    label = "return a pointer or a `usize`, or an `Option` or `Result` of one"
)]
pub trait FoundAddress {
    /// The address, unless it is null.
    fn found(self) -> Outcome;
}

impl FoundNumber for usize {
    fn found(self) -> Outcome {
        Ok(self)
    }
}

impl FoundAddress for usize {
    fn found(self) -> Outcome {
        if self == 0 { Err(None) } else { Ok(self) }
    }
}

impl<T> FoundAddress for *const T {
    fn found(self) -> Outcome {
        FoundAddress::found(self.expose_provenance())
    }
}

impl<T> FoundAddress for *mut T {
    fn found(self) -> Outcome {
        self.cast_const().found()
    }
}

impl<T> FoundAddress for NonNull<T> {
    fn found(self) -> Outcome {
        self.as_ptr().found()
    }
}

macro_rules! wrappers {
    ($($found:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: $found> $found for Option<T> {
            fn found(self) -> Outcome {
                self.ok_or(None)?.found()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: $found, E: Display> $found for Result<T, E> {
            fn found(self) -> Outcome {
                self.map_err(|reason| Some(reason.to_string()))?.found()
            }
        }
    )*};
}

wrappers!(FoundNumber FoundAddress);
