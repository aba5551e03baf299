//! Finds a class's table in a loaded module by its RTTI, with no help from symbols.

use super::{RttiError, bases::is_same_name, name::readable};
use crate::{
    modules::{Modules, Segment, WORD, peek, with_modules},
    rtti,
};
use alloc::{string::String, vec::Vec};
use core::ptr;
use vtable_abi::Abi;

/// The address of slot 0 in the table that C++ gives the vptr at `offset` in a complete `class`.
///
/// The name is as [`type_name`](crate::type_name) spells it, or as RTTI does. The first module in
/// load order that has the class answers, even if it is stripped and exports nothing. The search
/// reads that module's data, so keep the result. Classes that Rust defines are passed over.
///
/// ```
/// let error = vtable_rt::find_table("game::Foe", 0).unwrap_err();
/// assert_eq!(error.to_string(), "no loaded module has a table with RTTI for `game::Foe`");
/// ```
///
/// # Errors
/// If there is no such table, or more than one in that module.
#[inline]
pub fn find_table(class: &str, offset: usize) -> Result<*const (), RttiError> {
    find(None, class, offset)
}

/// As [`find_table`], in the module with this file name or path.
///
/// # Errors
/// As for that, and if the module is not loaded.
#[inline]
pub fn find_table_in(module: &str, class: &str, offset: usize) -> Result<*const (), RttiError> {
    find(Some(module), class, offset)
}

#[inline]
fn find(module: Option<&str>, class: &str, offset: usize) -> Result<*const (), RttiError> {
    let found = with_modules(|modules| {
        let is_wanted = |&index: &usize| module.is_none_or(|it| is_file(&modules.paths[index], it));
        let mut wanted = (0..modules.paths.len()).filter(is_wanted).peekable();
        wanted.peek()?;
        Some(wanted.map(|index| tables_of(modules, index, class)).find(|it| !it.is_empty()))
    });
    let (class, module) = (class.into(), module.map(String::from));
    let found = match found {
        Some(Some(found)) => found,
        None if let Some(module) = module => return Err(RttiError::NoModule { module }),
        _ => return Err(RttiError::NoClass { class, module }),
    };
    let tables: Vec<_> = found.iter().filter(|it| it.0 == offset).map(|it| it.1).collect();
    match tables[..] {
        [table] => Ok(ptr::with_exposed_provenance(table)),
        [] => {
            let mut offsets: Vec<_> = found.iter().map(|it| it.0).collect();
            offsets.sort_unstable();
            offsets.dedup();
            Err(RttiError::NoVptr { class, offset, offsets })
        }
        _ => Err(RttiError::Ambiguous { class, tables }),
    }
}

#[inline]
fn is_file(path: &str, wanted: &str) -> bool {
    let name = path.rsplit(std::path::is_separator).next().unwrap_or(path);
    [path, name]
        .iter()
        .any(|it| *it == wanted || (cfg!(windows) && it.eq_ignore_ascii_case(wanted)))
}

/// The vptr's offset and the address point of each table of `class` in a module.
#[inline]
fn tables_of(modules: &Modules, module: usize, class: &str) -> Vec<(usize, usize)> {
    let mut tables = Vec::new();
    let [lowest, highest] = [modules.segments.first(), modules.segments.last()];
    let mapped =
        lowest.map_or(0, |it| it.addresses.start)..highest.map_or(0, |it| it.addresses.end);
    for Segment { data, .. } in modules.segments.iter().filter(|it| it.module == module) {
        let mut table = data.start.next_multiple_of(WORD);
        while table + 2 * WORD <= data.end {
            // SAFETY: the word is within the segment.
            let record = unsafe { peek(table) };
            table += WORD;
            if mapped.start <= record
                && record < mapped.end
                && let Some((abi, offset, name)) = describe(modules, table, record)
                && (name == class || is_same_name(&readable(&name, abi), class))
            {
                tables.push((offset, table));
            }
        }
    }
    tables
}

/// The ABI, vptr offset and type name of a table of C++'s, if `table` is one and `record` its RTTI.
#[inline]
fn describe(modules: &Modules, table: usize, record: usize) -> Option<(Abi, usize, String)> {
    modules.word(record & !(WORD - 1))?;
    // g++ leaves the two destructor slots of an abstract class null.
    let slots = (0..3).map_while(|slot| modules.word(table + slot * WORD));
    slots.into_iter().find(|&slot| slot != 0).filter(|&slot| modules.is_code(slot))?;
    #[cfg(windows)]
    let found = microsoft(record).or_else(|| itanium(modules, table, record))?;
    #[cfg(not(windows))]
    let found = itanium(modules, table, record)?;
    // SAFETY: it has proved to be a record.
    unsafe { rtti::our_class(ptr::with_exposed_provenance(record)) }.is_none().then_some(found)
}

#[inline]
fn itanium(modules: &Modules, table: usize, record: usize) -> Option<(Abi, usize, String)> {
    const RUNTIME: &[u8] = b"N10__cxxabiv1";
    let offset = modules.word(table - 2 * WORD)?.wrapping_neg();
    i32::try_from(offset).ok()?;
    let name_of = |record: usize| {
        let name = modules.word(record.checked_add(WORD)?)?;
        Some(modules.bytes(name).take_while(|&letter| letter != 0))
    };
    // A `type_info` is itself an object of one of the runtime's classes.
    let form = modules.word(modules.word(record)?.checked_sub(WORD)?)?;
    name_of(form)?.take(RUNTIME.len()).eq(RUNTIME.iter().copied()).then_some(())?;
    Some((Abi::Itanium, offset, String::from_utf8(name_of(record)?.collect()).ok()?))
}

#[cfg(windows)]
#[inline]
fn microsoft(record: usize) -> Option<(Abi, usize, String)> {
    let (offset, name) = rtti::image::located(ptr::with_exposed_provenance(record))?;
    Some((Abi::Microsoft, offset, String::from_utf8(name.collect()).ok()?))
}
