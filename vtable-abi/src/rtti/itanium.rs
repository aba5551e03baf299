//! Itanium C++ ABI, section 2.9.5.

use super::{Datum, Definer, Kind, Number, Record, Request, Rtti, has_repeated_base, int};
use crate::{Abi, Arch, Dispatch, Os};
use alloc::{format, vec, vec::Vec};

const NO_BASES: &str = "_ZTVN10__cxxabiv117__class_type_infoE";
const SINGLE_BASE: &str = "_ZTVN10__cxxabiv120__si_class_type_infoE";
const ANY_BASES: &str = "_ZTVN10__cxxabiv121__vmi_class_type_infoE";
const PUBLIC_BASE: u8 = 2;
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
    // MinGW's compilers define `_ZTI` wherever they use it.
    if name.private.is_none() && definer == Definer::Us && target.os != Os::Windows {
        records.push(Record { label: format!("_ZTI{type_name}"), kind: Kind::Shared, data });
    }
    records.push(Record { label: name_label, kind: name_kind, data: vec![Datum::Text(type_name)] });
    Rtti { records, table_records: vec![label; request.tables.tables.len()] }
}

fn describe_bases(
    Request { hierarchy, class, label, .. }: Request<'_>,
) -> (&'static str, Vec<Datum>) {
    let starts_the_object = |base| {
        hierarchy.is_empty(base) || hierarchy.is_dynamic(base) == hierarchy.is_dynamic(class)
    };
    match hierarchy[class].bases[..] {
        [] => (NO_BASES, Vec::new()),
        [base] if starts_the_object(base) => (SINGLE_BASE, vec![Datum::Pointer(label(base), 0)]),
        ref bases => {
            let mut data = vec![int(has_repeated_base(hierarchy, class).into()), int(bases.len())];
            for (base, subobject) in hierarchy.direct_bases(class) {
                let offset = Number::Offset { subobject, shift: 8, flags: PUBLIC_BASE };
                data.extend([Datum::Pointer(label(base), 0), Datum::Word(offset)]);
            }
            (ANY_BASES, data)
        }
    }
}
