//! Itanium C++ ABI, section 2.9.5.

use super::{Datum, Definer, Kind, Number, Record, Request, Rtti, has_repeated_base, int};
use crate::{Abi, Arch, Base, Dispatch, Os, tables::Group};
use alloc::{format, vec, vec::Vec};

const NO_BASES: &str = "_ZTVN10__cxxabiv117__class_type_infoE";
const SINGLE_BASE: &str = "_ZTVN10__cxxabiv120__si_class_type_infoE";
const ANY_BASES: &str = "_ZTVN10__cxxabiv121__vmi_class_type_infoE";
const VIRTUAL_BASE: u8 = 1;
const PUBLIC_BASE: u8 = 2;
const HAS_REPEATED_BASE: usize = 1;
const HAS_SHARED_BASE: usize = 2;
/// Set in a name pointer on Apple's ARM64 to have names compared as strings.
const NON_UNIQUE_NAME: u64 = 1 << 63;

/// The tables point to a `type_info` of our own. It equals any other of the class, because the
/// runtimes compare only names: libstdc++ their text, and libc++ the address of the shared `_ZTS`.
pub(super) fn build(request: Request<'_>) -> Rtti {
    let Request { hierarchy, class, target, definer, .. } = request;
    let label = (request.label)(class);
    let name = &hierarchy[class].name;
    let type_name = name.type_name(target);
    let (name_label, name_kind) = match name.private {
        Some(_) => (format!("{label}_name"), Kind::Unique),
        None => (format!("_ZTS{type_name}"), Kind::Shared),
    };
    let has_key_function = match definer {
        Definer::Cpp { has_key_function } => has_key_function,
        // C++ declares our methods without bodies, so any that is virtual and not pure will do.
        Definer::Us => hierarchy[class].methods.iter().any(|it| it.dispatch == Dispatch::Virtual),
    };
    let is_non_unique = (target.arch, target.os) == (Arch::Aarch64, Os::Apple)
        && name.private.is_none()
        && !has_key_function;
    let name_pointer =
        Datum::Pointer(name_label.clone(), if is_non_unique { NON_UNIQUE_NAME } else { 0 });

    let (kind, bases) = describe_bases(request);
    let vptr =
        Datum::RuntimePointer(kind, (Abi::Itanium.table_prefix() * target.pointer_size()) as u64);
    let data: Vec<Datum> = [vptr, name_pointer].into_iter().chain(bases).collect();

    let mut records = vec![Record { label: label.clone(), kind: Kind::Unique, data: data.clone() }];
    // A library without RTTI lacks the symbol that our construction tables may refer to.
    let is_wanted = definer == Definer::Us
        || super::record_for_construction(name, request.tables, target).is_some();
    // MinGW's compilers define `_ZTI` wherever they use it.
    if name.private.is_none() && is_wanted && target.os != Os::Windows {
        records.push(Record { label: format!("_ZTI{type_name}"), kind: Kind::Shared, data });
    }
    records.push(Record { label: name_label, kind: name_kind, data: vec![Datum::Text(type_name)] });
    let object = hierarchy.object(class);
    let of_group =
        |group: &Group| vec![(request.label)(object[group.subobject].class); group.tables.len()];
    Rtti {
        records,
        table_records: vec![label; request.tables.tables.len()],
        group_records: request.groups.iter().map(of_group).collect(),
    }
}

fn describe_bases(
    Request { hierarchy, class, tables, label, target, .. }: Request<'_>,
) -> (&'static str, Vec<Datum>) {
    let starts_the_object = |base| {
        hierarchy.is_empty(base) || hierarchy.is_dynamic(base) == hierarchy.is_dynamic(class)
    };
    match hierarchy[class].bases[..] {
        [] => (NO_BASES, Vec::new()),
        [Base { class: base, is_virtual: false }] if starts_the_object(base) => {
            (SINGLE_BASE, vec![Datum::Pointer(label(base), 0)])
        }
        ref bases => {
            let object = hierarchy.object(class);
            let edges = (0..object.len()).flat_map(|subobject| object.bases(subobject)).count();
            let flags = usize::from(has_repeated_base(&object)) * HAS_REPEATED_BASE
                + usize::from(edges >= object.len()) * HAS_SHARED_BASE;
            let mut data = vec![int(flags), int(bases.len())];
            for subobject in object.bases(0) {
                let offset = match tables.virtual_base(subobject) {
                    Some(base) => {
                        let position = base.entry as i64 * target.pointer_size() as i64;
                        Number::Fixed((position << 8) + i64::from(PUBLIC_BASE + VIRTUAL_BASE))
                    }
                    None => Number::Offset { subobject, from: 0, shift: 8, flags: PUBLIC_BASE },
                };
                data.extend([
                    Datum::Pointer(label(object[subobject].class), 0),
                    Datum::Word(offset),
                ]);
            }
            (ANY_BASES, data)
        }
    }
}
