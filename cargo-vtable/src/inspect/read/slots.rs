//! Reads a table's slots, and identifies each function by its symbol or else by its code.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use super::hierarchy::Hierarchy;
use crate::inspect::code::{self, Analysis, Target};
use crate::inspect::image::{Image, Word};
use crate::inspect::model::{Abi, ClassId, Fingerprint, Function, Slot, SlotKind};
use crate::inspect::names;

/// A function with more names than this has been merged with too many others to be named.
const MOST_ALIASES: usize = 64;
/// A longer run of zeros is padding.
const MOST_NULLS: usize = 1024;

pub struct Slots<'i, 'a> {
    image: &'i Image<'a>,
    /// The addresses that code or data refers to, in order. No slot but the first has one.
    referenced: OnceCell<Vec<u64>>,
    pub code: Analysis<'i, 'a>,
    functions: HashMap<&'a str, Rc<Function>>,
}

impl<'i, 'a> Slots<'i, 'a> {
    pub fn new(image: &'i Image<'a>) -> Self {
        Self {
            image,
            referenced: OnceCell::new(),
            code: Analysis::new(image),
            functions: HashMap::new(),
        }
    }

    /// Reads from `start` up to `limit` or the first word that cannot be a slot of `class`.
    pub fn read(
        &mut self,
        hierarchy: &Hierarchy<'_, 'a>,
        class: ClassId,
        start: u64,
        limit: u64,
    ) -> Result<Vec<Slot>> {
        let (image, abi) = (self.image, hierarchy.classes[class].abi);
        let (mut slots, mut nulls) = (Vec::<Slot>::new(), 0);
        for at in (start..limit.min(self.next_object(start))).step_by(image.word as usize) {
            image.spend(4)?;
            if at != start && !image.symbols_at(at).is_empty() {
                break;
            }
            let slot = match image.read(at) {
                Some(Word::Number(0)) if abi == Abi::Itanium && nulls < MOST_NULLS => {
                    Slot::default()
                }
                Some(Word::Import(name, 0)) if !name.starts_with("_ZT") || is_thunk(name) => {
                    self.named(name)?
                }
                // Without section headers, tables may count as code. A pointer precedes each.
                Some(Word::Local(address, symbol))
                    if image.is_code(address)
                        && image.pointer(image.step(address, -1)).is_none() =>
                {
                    self.local(hierarchy, class, address, symbol)?
                }
                _ => break,
            };
            nulls = if slot.kind == SlotKind::Null { nulls + 1 } else { 0 };
            slots.push(slot);
        }
        if abi == Abi::Itanium {
            pair_destructors(&mut slots);
        }
        Ok(slots)
    }

    fn next_object(&self, after: u64) -> u64 {
        let referenced = self.referenced.get_or_init(|| {
            let mut addresses = code::taken_addresses(self.image);
            addresses.extend(self.image.pointers.iter().filter_map(|&(_, word)| match word {
                // Without relocations, any number in the data may look like an address.
                Word::Local(target, _) if self.image.has_exact_pointers => Some(target),
                _ => None,
            }));
            addresses.retain(|address| address % self.image.word == 0);
            addresses.sort_unstable();
            addresses
        });
        referenced.get(referenced.partition_point(|&it| it <= after)).copied().unwrap_or(u64::MAX)
    }

    fn function(&mut self, symbol: &'a str) -> Result<Rc<Function>> {
        let function =
            self.functions.entry(symbol).or_insert_with(|| names::function(symbol).into());
        self.image.spend(1 + function.name.len() / 16)?;
        Ok(function.clone())
    }

    fn named(&mut self, symbol: &'a str) -> Result<Slot> {
        let function = self.function(symbol)?;
        let method = function.member.as_ref().map_or("", |member| &member.method);
        let kind = match symbol {
            "__cxa_pure_virtual" | "_purecall" | "__purecall" => SlotKind::Pure,
            "__cxa_deleted_virtual" => SlotKind::Deleted,
            _ if method.contains("deleting destructor") => SlotKind::DeletingDestructor,
            _ if !method.starts_with('~') => SlotKind::Method,
            _ if symbol.split('.').next().is_some_and(|it| it.ends_with("D0Ev")) => {
                SlotKind::DeletingDestructor
            }
            _ => SlotKind::Destructor,
        };
        let distance = symbol.strip_prefix("_ZThn").and_then(|rest| rest.split('_').next());
        let adjustment = distance.and_then(|it| it.parse::<u32>().ok()).map(|it| -i64::from(it));
        Ok(Slot { kind, function: Some(function), adjustment, ..Slot::default() })
    }

    fn local(
        &mut self,
        hierarchy: &Hierarchy<'_, 'a>,
        class: ClassId,
        address: u64,
        symbol: Option<&'a str>,
    ) -> Result<Slot> {
        let summary = self.code.method(address)?;
        let symbol = match (symbol, summary.forwards_to) {
            (Some(symbol), _) => Some(symbol),
            // The linker's stub for a method of another library
            (None, Some(Target::Import(name)))
                if summary.adjustment == Some(0) && !self.image.has_exact_pointers =>
            {
                self.own_symbol(hierarchy, class, address)?
                    .or(is_virtual_import(name).then_some(name))
            }
            (None, _) => self.own_symbol(hierarchy, class, address)?,
        };
        let mut slot = match symbol {
            Some(symbol) => self.named(symbol)?,
            None => Slot { kind: SlotKind::Method, ..Slot::default() },
        };
        slot.address = Some(self.image.relative(address));

        // All thunks look alike, so one is known by what it leads to.
        let (mut body, mut fingerprint) = (summary, summary.fingerprint);
        if let Some(Target::Local(target)) = summary.forwards_to {
            let next = self.code.method(target)?;
            fingerprint = Fingerprint {
                exact: fingerprint.exact.rotate_left(1) ^ next.fingerprint.exact,
                loose: next.fingerprint.loose,
            };
            // A trivial deleting destructor is itself a jump, to `operator delete`.
            let passes_size =
                summary.last_call_on_this.is_some_and(|it| it.second_argument.is_some());
            if !passes_size && self.code.frees(next)? {
                body = next;
            }
            slot.adjustment = slot.adjustment.or(summary.adjustment.filter(|&by| by < 0));
        }
        slot.fingerprint = Some(fingerprint);

        let is_microsoft = hierarchy.classes[class].abi == Abi::Microsoft;
        let is_unnamed = slot.member().is_none() && slot.kind == SlotKind::Method;
        if (is_unnamed || slot.kind == SlotKind::DeletingDestructor)
            && (body.returns_this || !is_microsoft)
            && self.code.frees(body)?
        {
            slot.kind = SlotKind::DeletingDestructor;
            slot.freed_size = body.last_call_on_this.and_then(|call| call.second_argument);
        }
        Ok(slot)
    }

    /// The name of the function at `address`. Linkers merge equal functions, so a method of an
    /// unrelated class is no answer, and neither is one of several.
    fn own_symbol(
        &mut self,
        hierarchy: &Hierarchy<'_, 'a>,
        class: ClassId,
        address: u64,
    ) -> Result<Option<&'a str>> {
        let symbols = self.image.symbols_at(address);
        let parts = &hierarchy.classes[class].parts;
        let mut found: Vec<(usize, &'a str, Rc<Function>)> = Vec::new();
        for symbol in symbols.iter().filter(|_| symbols.len() <= MOST_ALIASES) {
            let function = self.function(symbol.name)?;
            self.image.spend(parts.len() / 8)?;
            let rank = match &function.member {
                Some(member) => (parts.iter().position(|part| *part.name == member.class))
                    .or_else(|| hierarchy.is_open(class).then_some(parts.len())),
                None => Some(usize::MAX),
            };
            found.extend(rank.map(|rank| (rank, symbol.name, function)));
        }
        found.sort_by_key(|&(rank, ..)| rank);
        let Some((rank, symbol, function)) = found.first() else { return Ok(None) };
        let method = |function: &Function| match &function.member {
            Some(member) if member.method.starts_with('~') => ("~".into(), String::new()),
            Some(member) => (member.method.clone(), member.signature.clone()),
            None => (function.name.clone(), String::new()),
        };
        let is_ambiguous = (found.iter().skip(1)).any(|(other, _, it)| {
            (it.member.is_some() || other == rank) && method(it) != method(function)
        });
        Ok((!is_ambiguous).then_some(symbol))
    }
}

fn is_thunk(symbol: &str) -> bool {
    ["_ZTh", "_ZTv", "_ZTc"].iter().any(|prefix| symbol.starts_with(prefix))
}

/// Whether an import can be a slot's function, as opposed to something that a method jumps to.
fn is_virtual_import(symbol: &str) -> bool {
    symbol.starts_with("__cxa_")
        || symbol == "_purecall"
        || names::function(symbol).member.is_some()
}

/// Itanium's deleting destructor follows the plain one, so a first slot is never one.
fn pair_destructors(slots: &mut [Slot]) {
    let mut found = false;
    for index in 0..slots.len() {
        if slots[index].kind != SlotKind::DeletingDestructor {
            continue;
        }
        let may_be_destructor =
            |slot: &Slot| slot.kind != SlotKind::Method || slot.member().is_none();
        if index > 0 && !found && may_be_destructor(&slots[index - 1]) {
            slots[index - 1].kind = SlotKind::Destructor;
            found = true;
        } else if slots[index].member().is_none() {
            slots[index].kind = SlotKind::Method;
            slots[index].freed_size = None;
        }
    }
}
