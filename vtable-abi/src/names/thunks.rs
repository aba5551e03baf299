//! The symbols of Itanium's thunks. Numbers are text, so that an assembler can fill them in.

use alloc::{format, string::String};

/// How a thunk changes a pointer.
#[derive(Clone, Copy, Debug)]
pub struct CallOffset<'a> {
    /// The bytes that it adds, with `n` for a minus.
    pub fixed: &'a str,
    /// How many bytes below slot 0 a table has a further offset, if one is read.
    pub below: Option<&'a str>,
}

impl CallOffset<'_> {
    fn code(self) -> String {
        match self.below {
            Some(below) => format!("v{}_n{below}_", self.fixed),
            None => format!("h{}_", self.fixed),
        }
    }
}

/// The thunk to the function `symbol`, which may also change its `result`.
pub fn thunk_symbol(symbol: &str, this: CallOffset<'_>, result: Option<CallOffset<'_>>) -> String {
    let prefix = match result {
        Some(result) => format!("_ZTc{}{}", this.code(), result.code()),
        None => format!("_ZT{}", this.code()),
    };
    symbol.replacen("_Z", &prefix, 1)
}

/// A linker's pattern for all thunks to the function `symbol`.
pub fn thunk_pattern(symbol: &str) -> String {
    symbol.replacen("_Z", "_ZT[chv]*_", 1)
}
