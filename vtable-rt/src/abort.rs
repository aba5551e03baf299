//! Failures that must end the process.

use core::fmt::Arguments;

#[cfg(feature = "std")]
#[cold]
pub(crate) fn abort(message: Arguments<'_>) -> ! {
    // `eprintln!` would lose the message to a test harness's capture.
    let _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("{message}\n"));
    std::process::abort()
}

#[cfg(not(feature = "std"))]
#[cold]
pub(crate) fn abort(message: Arguments<'_>) -> ! {
    extern "C" fn panic_without_unwinding(message: &Arguments<'_>) -> ! {
        panic!("{message}")
    }
    panic_without_unwinding(&message)
}

/// What the slot of a pure method runs.
#[cold]
pub fn pure_virtual_call(class: &str, method: &str) -> ! {
    abort(format_args!("pure virtual method called: {class}::{method}"))
}

/// Keeps a panic out of the C++ code that called an override, and lets C++ exceptions through.
/// It is forgotten on return, so it only ever drops while unwinding.
pub struct PanicGuard(pub &'static str, pub &'static str);

impl Drop for PanicGuard {
    // Small enough to be inlined into a landing pad, or the guard is stored on every call.
    #[inline(always)]
    fn drop(&mut self) {
        #[cfg(feature = "std")]
        abort_if_panicking(self.0, self.1);
    }
}

#[cfg(feature = "std")]
#[cold]
#[inline(never)]
fn abort_if_panicking(class: &str, method: &str) {
    if std::thread::panicking() {
        abort(format_args!("panic in {class}::{method}, which C++ may have called: aborting"));
    }
}
