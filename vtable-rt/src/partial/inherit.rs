//! The tables of a subclass of a partial class: copies of the real ones, made on first use.

use super::{bases, real_slot, unresolved::check_slots};
use crate::{
    Class, Missing,
    tables::{Word, info::ClassInfo},
};
use alloc::{boxed::Box, vec::Vec};
use core::{iter, ptr, slice};
use std::sync::OnceLock;

/// The tables of each instance of one class, as a list.
#[derive(Default)]
pub struct Inherited(OnceLock<Box<Instance>>);

struct Instance {
    /// The address of its dense tables, which tells instances apart.
    key: usize,
    /// Each with its prefix.
    tables: Vec<Vec<Word>>,
    next: Inherited,
}

impl Inherited {
    /// None yet.
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    /// Slot 0 of a table of `T`. Panics if something that it needs cannot be resolved.
    #[inline]
    pub fn table<T: Class>(&'static self, table: usize) -> *const Word {
        let (mut list, key) = (self, T::TABLES.as_ptr().addr());
        loop {
            let instance = list.0.get_or_init(|| instance::<T>(key));
            if instance.key == key {
                return instance.tables[table].as_ptr().wrapping_add(T::INFO.abi.table_prefix());
            }
            list = &instance.next;
        }
    }
}

#[cold]
fn instance<T: Class>(key: usize) -> Box<Instance> {
    let tables = check::<T>().and_then(|()| (0..T::INFO.tables.len()).map(build::<T>).collect());
    let tables = tables.unwrap_or_else(|missing| panic!("cannot resolve {missing}"));
    Box::new(Instance { key, tables, next: Inherited::new() })
}

/// The partial class whose real table a table extends, and which of its tables that is.
fn source(class: &'static ClassInfo, table: usize) -> Option<(&'static ClassInfo, usize)> {
    iter::successors(Some((class, table)), |&(class, table)| class.origin(table))
        .find(|(class, _)| class.partial.is_some())
}

/// Checks that an object with copies of the real tables would work.
pub(super) fn check<T: Class>() -> Result<(), Missing> {
    for table in 0..T::INFO.tables.len() {
        let Some((base, theirs)) = source(T::INFO, table) else { continue };
        check_slots(base, theirs)?;
        if theirs == 0 {
            // SAFETY: the base's declaration promises that this is its first table.
            let checked = unsafe { bases::check(base, T::real_table(table)) };
            checked.map_err(|reason| Missing::new(base.name, "bases", Some(reason)))?;
        }
        let destructor = base.partial.and_then(|it| it.destructor).filter(|it| it.0 == theirs);
        if let Some((_, slot)) = destructor {
            let slot = base.slot_number(theirs, slot).try_get()?;
            // SAFETY: the base declares this slot.
            if unsafe { real_slot::<T>(table, slot) }.is_null() {
                let reason =
                    "an abstract class's table has none; give `drop` an `address` or a body";
                return Err(Missing::new(base.name, "destructor", Some(reason.into())));
            }
        }
    }
    Ok(())
}

fn build<T: Class>(table: usize) -> Result<Vec<Word>, Missing> {
    let (class, info) = (T::INFO, &T::INFO.tables[table]);
    let length = |class: &ClassInfo, table| {
        class.table_end(table).expect("the macros refuse a base of unknown length").try_get()
    };
    let prefix = class.abi.table_prefix();
    let mut words = T::TABLES[info.start - prefix..info.start].to_vec();
    if let Some((base, theirs)) = source(class, table) {
        // SAFETY: the base's declaration promises a table of this length, which nothing writes.
        words.extend(unsafe { slice::from_raw_parts(T::real_table(table), length(base, theirs)?) });
    }
    words.resize(prefix + length(class, table)?, Word::NULL);
    // The dense tables are null wherever the real table has the function.
    let dense = T::TABLES[info.start..][..info.len].iter().enumerate();
    for (slot, word) in dense.filter(|(_, word)| !word.function().is_null()) {
        words[prefix + class.slot_number(table, slot).try_get()?] = *word;
    }
    // As in a static table, the instance follows. Shadows copy that word from every table.
    let instance = T::INSTANCE.filter(|_| table == 0).map_or(ptr::null(), ptr::from_ref);
    words.push(Word(instance.cast()));
    Ok(words)
}
