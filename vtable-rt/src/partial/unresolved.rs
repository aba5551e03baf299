//! Resolves a whole class, and reports what is missing.

use super::inherit;
use crate::{Class, tables::info::ClassInfo};
use alloc::{format, string::String, vec, vec::Vec};
use core::{error::Error, fmt, ptr};

/// Runs every `resolve(…)` of a class and its bases that has not succeeded yet.
///
/// A member resolves itself when it is first used, and panics if it cannot. After this function
/// has succeeded, none will. For a subclass it also checks that the real tables can be inherited.
///
/// ```
/// # use vtable_rt::prelude::*;
/// fn tick_slot() -> Result<usize, &'static str> {
///     Err("unknown build")
/// }
///
/// #[class(unsafe(extern), name = "game::World")]
/// struct World {}
///
/// #[methods]
/// impl World {
///     #[virt(slot = resolve(tick_slot()))]
///     fn tick(&self);
/// }
///
/// let error = vtable_rt::resolve::<World>().unwrap_err();
/// assert_eq!(error.to_string(), "cannot resolve the slot of `game::World::tick` (unknown build)");
/// assert_eq!(error.missing()[0].member(), "game::World::tick");
/// ```
///
/// # Errors
/// Everything that was not found, and slot numbers that cannot be right.
pub fn resolve<T: Class>() -> Result<(), Unresolved> {
    let classes = lineage(T::INFO);
    let partials = || classes.iter().filter_map(|class| Some((*class, class.partial?)));
    let resolvers = partials().flat_map(|(_, partial)| partial.resolvers);
    let mut missing: Vec<_> = resolvers.filter_map(|resolver| resolver.try_get().err()).collect();
    let has_values = missing.is_empty();
    missing.extend(partials().filter_map(|(class, _)| check_slots(class, 0).err()));
    // A partial class's own linked table is left alone, since a mere caller need not have it.
    if const { T::INFO.partial.is_none() } && has_values && missing.is_empty() {
        missing.extend(inherit::check::<T>().err());
    }
    if missing.is_empty() { Ok(()) } else { Err(Unresolved(missing)) }
}

/// A class and its non-virtual ancestors, each once.
#[inline]
fn lineage(class: &'static ClassInfo) -> Vec<&'static ClassInfo> {
    let (mut classes, mut next) = (vec![class], 0);
    while let Some(&class) = classes.get(next) {
        for base in class.bases {
            if !classes.iter().any(|&known| ptr::eq(known, base.class)) {
                classes.push(base.class);
            }
        }
        next += 1;
    }
    classes
}

/// Checks that the slots which were found lie apart, and within the table.
#[inline]
pub(super) fn check_slots(class: &ClassInfo, table: usize) -> Result<(), Missing> {
    let Some(info) = class.tables.get(table) else { return Ok(()) };
    let numbers = (0..info.len).filter_map(|slot| class.slot_number(table, slot).try_get().ok());
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_unstable();
    let end = class.table_end(table).and_then(|end| end.try_get().ok());
    let reason = match (numbers.windows(2).find(|pair| pair[0] == pair[1]), numbers.last(), end) {
        (Some(pair), ..) => format!("two methods have slot {}", pair[0]),
        (_, Some(&last), Some(end)) if last >= end => format!("slot {last} is not among {end}"),
        _ => return Ok(()),
    };
    Err(Missing::new(class.name, "slots", Some(reason)))
}

/// The error of [`resolve`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unresolved(Vec<Missing>);

impl Unresolved {
    /// What is missing: at least one value. The members that need none of these can be used.
    #[inline]
    pub fn missing(&self) -> &[Missing] {
        &self.0
    }
}

impl fmt::Display for Unresolved {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, missing)| {
            write!(formatter, "{} {missing}", if index == 0 { "cannot resolve" } else { "," })
        })
    }
}

impl Error for Unresolved {}

/// One value that [`resolve`] did not find.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Missing {
    member: &'static str,
    what: &'static str,
    reason: Option<String>,
}

impl Missing {
    #[inline]
    pub(super) fn new(member: &'static str, what: &'static str, reason: Option<String>) -> Self {
        Self { member, what, reason }
    }

    /// The class that needs it, followed by `::` and the Rust name if a method does.
    #[inline]
    pub fn member(&self) -> &'static str {
        self.member
    }

    /// The resolver's own error, or what is wrong with the value that it found.
    #[inline]
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }
}

impl fmt::Display for Missing {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the {} of `{}`", self.what, self.member)?;
        self.reason.iter().try_for_each(|reason| write!(formatter, " ({reason})"))
    }
}
