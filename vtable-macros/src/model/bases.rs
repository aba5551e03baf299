//! Decides which of a class's bases can be used, and which ABI it follows.

use super::Ancestry;
use crate::{
    errors::Errors,
    interface::is_type_text,
    parse::{ClassOptions, Member, Request, Struct},
    tokens::{display, instance_of},
};
use std::collections::HashSet;
use vtable_abi::{Abi, ClassId, Os};

/// rustc's default recursion limit must cover method lookup and the constants that go up a chain of
/// bases, a step per level.
const MAX_DEPTH: usize = 100;
/// Repeated bases can double the number at each level.
const MAX_SUBOBJECTS: usize = 4096;

pub fn accept(
    request: &Request,
    class: &Struct,
    options: &ClassOptions,
    ancestry: &mut Ancestry,
    errors: &mut Errors,
) -> (Vec<(Member, ClassId)>, Abi) {
    let mut abi = options.msvc.map(|_| Abi::Microsoft);
    if let Some(span) = options.msvc.filter(|_| request.target.os != Os::Windows) {
        errors.at(span, "the Microsoft ABI exists only on Windows; choose the `#[class]` attribute with `cfg_attr(windows, …)`");
        abi = None;
    }

    let mut accepted: Vec<(Member, ClassId)> = Vec::new();
    let (mut subobjects, mut shared) = (1, HashSet::new());
    for (member, text) in class.bases.iter().zip(&request.carried) {
        let name = display(&member.ty);
        if is_type_text(text) {
            errors.on(&member.ty, format!("`{name}` cannot be a base; only a class or a `#[repr(C)]` struct with named fields can"));
            break;
        }
        let Some(base) = ancestry.add_carried(text, instance_of(&member.ty)) else {
            errors.on(&member.ty, format!("`{name}` was built with an incompatible version of vtable-rt; use one version in both crates"));
            break;
        };
        let flags = ancestry[base].flags;
        if flags.is_final {
            errors.on(&member.ty, format!("`{name}` is `final` and cannot be a base; remove `final` from its `#[class]`, or hold it in a field"));
        }
        let hierarchy = &ancestry.hierarchy;
        let is_new = !member.is_virtual || shared.insert(base);
        let new = hierarchy.virtual_bases(base).iter().filter(|&&part| shared.insert(part));
        let parts = new.chain(is_new.then_some(&base));
        subobjects += parts.map(|&part| hierarchy.nonvirtual_count(part)).sum::<usize>();
        let refusal = if accepted.iter().any(|&(_, earlier)| earlier == base) {
            format!(
                "`{name}` is already a direct base; remove one, or derive a class from it in between"
            )
        } else if *abi.get_or_insert(flags.abi()) != flags.abi() {
            format!(
                "`{name}` follows another C++ ABI than this class; give every class of a hierarchy the same `abi`"
            )
        } else if ancestry.depth(base) >= MAX_DEPTH {
            format!("a chain of bases can be at most {MAX_DEPTH} classes long; merge some levels")
        } else if subobjects > MAX_SUBOBJECTS {
            format!(
                "a class can have at most {MAX_SUBOBJECTS} subobjects, counting each repeated base; remove some bases"
            )
        } else {
            accepted.push((member.clone(), base));
            continue;
        };
        // The handles of later bases are numbered by position, so those go too.
        errors.on(&member.ty, refusal);
        break;
    }
    if let Some(silent) = class.bases.get(request.carried.len()) {
        let (name, own) = (display(&silent.ty), &class.ident);
        errors.on(&silent.ty, format!("`{name}` is not a complete class; a base needs `#[class]` and `#[methods]`, must be in scope without a type alias, and must not itself derive from `{own}`"));
    }
    (accepted, abi.unwrap_or(request.target.abi))
}
