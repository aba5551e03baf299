//! The tables of a live object, as text.

use super::vtables::{Inspect, Maker, Object, Slot, Vtable};
use crate::SlotKind;
use alloc::{format, string::String, vec::Vec};
use core::fmt;
use vtable_abi::Abi;

/// [`vtables`](super::vtables()) as text: the object, then each table with one line per word.
///
/// ```
/// # use vtable_rt::prelude::*;
/// # #[class] struct Bell {}
/// # #[methods] impl Bell { #[virt] fn ring(&self) {} }
/// stack!(let bell = ctor!(Bell {}));
/// assert!(dump(bell).contains("Bell::ring"));
/// ```
pub fn dump<Via>(object: &impl Inspect<Via>) -> String {
    describe(&object.__object())
}

#[inline]
fn describe(object: &Object<'_>) -> String {
    let &Object { class, top, .. } = object;
    let mut lines = Vec::from([match &object.maker {
        Maker::Rust if class.tables.is_empty() => format!("{} at {top:p}: no vptr", class.name),
        Maker::Rust => format!("{} at {top:p}", class.name),
        Maker::Cpp(Some(name)) => {
            let name = super::name::readable(name, class.abi);
            format!("C++ object of type {name} at {top:p}, seen as {}", class.name)
        }
        Maker::Cpp(None) => format!("C++ object without RTTI at {top:p}, seen as {}", class.name),
    }]);
    let virtual_bases = object.virtual_bases();
    lines.extend(
        virtual_bases.map(|(base, offset)| format!("  virtual base {base} at offset {offset}")),
    );
    for Vtable { subobject, shared_with, offset, address, rtti, offsets, slots } in object.tables()
    {
        let offset = offset as isize;
        let classes = [&[subobject], &*shared_with].concat().join(", ");
        lines.push(format!("  vptr at offset {offset} ({classes}) -> {address:p}"));
        match class.abi {
            Abi::Itanium => {
                for (index, (distance, base)) in offsets.iter().enumerate().rev() {
                    let word = index + 1 + Abi::Itanium.table_prefix();
                    lines.push(match base {
                        Some(base) => format!("    [-{word}] vbase offset {distance} ({base})"),
                        None => format!("    [-{word}] vcall offset {distance}"),
                    });
                }
                lines.push(format!("    [-2] offset-to-top {}", -offset));
                lines.push(format!("    [-1] {rtti:p} type_info"));
            }
            Abi::Microsoft => lines.push(format!("    [-1] {rtti:p} complete object locator")),
        }
        lines.extend(
            slots.iter().map(|slot| format!("    [{}] {:p} {slot}", slot.index, slot.address)),
        );
    }
    lines.join("\n")
}

/// The last identifier outside template arguments and ABI tags.
#[inline]
fn unqualified(class: &str) -> &str {
    let mut depth = 0;
    let is_scope_end = |letter| {
        depth += i32::from(matches!(letter, '>' | ']')) - i32::from(matches!(letter, '<' | '['));
        letter == ':' && depth == 0
    };
    let last = class.rsplit(is_scope_end).next().unwrap_or(class);
    last.split(['<', '[']).next().unwrap_or(last)
}

/// `Class::method`, with the kind of slot and the thunk's adjustment where there is one.
impl fmt::Display for Slot<'_> {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { class, method, .. } = self;
        let unqualified = unqualified(class);
        match self.kind {
            SlotKind::Unused => write!(formatter, "{class}::{method} (unused)"),
            SlotKind::Pure => write!(formatter, "{class}::{method} (pure)"),
            SlotKind::CompleteDestructor => write!(formatter, "{class}::~{unqualified} (complete)"),
            SlotKind::DeletingDestructor => write!(formatter, "{class}::~{unqualified} (deleting)"),
            SlotKind::ScalarDeletingDestructor => {
                write!(formatter, "{class}::~{unqualified} (scalar deleting)")
            }
            _ => write!(formatter, "{class}::{method}"),
        }?;
        match self.adjustment {
            0 => Ok(()),
            adjustment => write!(formatter, " [thunk: this {adjustment:+}]"),
        }
    }
}
