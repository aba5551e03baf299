//! One batch of generated hierarchies, in both languages. `scripts/conformance` builds and runs it.

pub mod values;

use conformance_harness::run::{self, Compiled, Runtime};

include!(concat!(env!("BATCH"), "/batch.rs"));

unsafe extern "C" {
    safe fn start_runtime() -> &'static Runtime;
}

fn main() {
    // SAFETY: the generator wrote the families.
    unsafe { run::main(&FAMILIES, start_runtime()) }
}
