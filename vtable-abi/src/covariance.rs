//! Slots for covariant results, as `const fn`s.
//!
//! An override whose result needs no adjustment takes over the slot that it overrides; any other
//! adds a slot. Only the result's types tell which, so tables are built with every slot that might
//! exist, and their words are renumbered once the types are known.

/// A slot that may not exist. Words are counted over all tables of the class, as if all did.
#[derive(Clone, Copy, Debug)]
pub struct Extra {
    /// Its word.
    pub word: usize,
    /// The word of the slot that it would otherwise take over.
    pub merges_with: usize,
    /// Whether converting its result to that slot's moves the pointer, or passes a virtual base.
    pub is_needed: bool,
}

/// How many of the words before `word` exist. `extras` are in order.
pub const fn words_before(mut extras: &[Extra], word: usize) -> usize {
    let mut count = word;
    while let [extra, rest @ ..] = extras {
        count -= (extra.word < word && !extra.is_needed) as usize;
        extras = rest;
    }
    count
}

/// The real position of the slot at `word`, or of the one that it merges with.
pub const fn slot_word(extras: &[Extra], mut word: usize) -> usize {
    let mut remaining = extras;
    while let [rest @ .., extra] = remaining {
        if extra.word == word && !extra.is_needed {
            word = extra.merges_with;
        }
        remaining = rest;
    }
    words_before(extras, word)
}
