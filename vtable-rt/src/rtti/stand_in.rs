//! Tables for our `type_info` records that answer C++'s `dynamic_cast` with no help from a runtime.
//!
//! A runtime casts by calling virtual methods of the object's `type_info`. A program that starts
//! without one has no table for those, and may later load either runtime, even a private static
//! copy. libc++abi casts through slots 5 and 6 and libstdc++ through 7 and 8, so one table serves
//! both.

use super::{Subobject, itanium::Part, record_of, top_of};
use crate::{
    abort::abort,
    cast::search::{Pattern, Query},
};
use core::{
    ffi::{CStr, c_int},
    ptr,
};
use vtable_abi::Abi;

/// The words of a table, starting with offset-to-top and RTTI.
#[repr(C)]
struct Table(usize, &'static Class, [*const (); 9]);

/// The `type_info` of a `type_info`'s class, whose name gives the form of the record.
#[repr(C)]
struct Class(*const *const (), *const u8);

// SAFETY: it is never written and points only to code or static data.
unsafe impl Sync for Table {}
// SAFETY: as above.
unsafe impl Sync for Class {}

static TABLES: [Table; 3] = [table(&CLASSES[0]), table(&CLASSES[1]), table(&CLASSES[2])];
static CLASSES: [Class; 3] = [
    class(c"N10__cxxabiv117__class_type_infoE"),
    class(c"N10__cxxabiv120__si_class_type_infoE"),
    class(c"N10__cxxabiv121__vmi_class_type_infoE"),
];

const fn class(name: &'static CStr) -> Class {
    Class((&raw const TABLES[0].2).cast(), name.as_ptr().cast())
}

const fn table(class: &'static Class) -> Table {
    let slots = [
        unsupported as _,
        unsupported as _,
        neither_pointer_nor_function as _,
        neither_pointer_nor_function as _,
        unsupported as _,
        search_above_dst as _,
        search_below_dst as _,
        do_dyncast as _,
        do_find_public_src as _,
    ];
    Table(0, class, slots)
}

/// Which of the three classes of `type_info` a record has: the length of that class's own name.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Form(u32);

impl Form {
    pub(super) fn index(self) -> usize {
        match self.0 {
            17 => 0,
            20 => 1,
            _ => 2,
        }
    }
}

/// Gives a record the stand-in for its table, if the linker found no real one. Says whether it did.
pub(super) fn fill_if_missing(vptr: &mut *const *const (), form: Form) -> bool {
    let is_missing = vptr.addr() == Abi::Itanium.table_prefix() * size_of::<usize>();
    if is_missing {
        *vptr = TABLES[form.index()].2.as_ptr();
    }
    is_missing
}

extern "C" fn unsupported() {
    abort(format_args!(
        "C++ cannot catch a Rust class in a program that started without a C++ runtime; link it to one"
    ))
}

extern "C" fn neither_pointer_nor_function() -> bool {
    false
}

/// A `type_info` that the runtime passes.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct TypeInfo(*const u8);

impl Pattern<Part> for TypeInfo {
    fn matches(self, part: Part) -> bool {
        // SAFETY: it is a `type_info`, and only its name is read.
        let name = unsafe { Part::new(self.0, ptr::null()) }.type_name();
        // Classes with internal linkage can share a name. g++ marks them, and clang does not.
        let is_internal = || {
            let mut parts = name.to_bytes().windows(10);
            name.to_bytes().starts_with(b"*") || parts.any(|part| part == b"_GLOBAL__N")
        };
        let other = part.type_name();
        name.as_ptr() == other.as_ptr() || (name == other && !is_internal())
    }
}

/// The whole cast. It starts again from the source, so it is right even where our record is only a
/// base of the object's.
///
/// # Safety
/// `source` must be a live `source_type` that has RTTI.
unsafe fn cast(source: *const u8, source_type: TypeInfo, target: TypeInfo) -> Option<*const u8> {
    // SAFETY: the caller promises a vptr.
    let record = unsafe { record_of(source) };
    // SAFETY: the record is that of `source`.
    let top = unsafe { top_of(source, record, Abi::Itanium) };
    // SAFETY: the record describes the complete object.
    let object = unsafe { Part::new(record, top) };
    Query { source, source_class: source_type, target, instance: None }.answer(object)
}

/// Whether `part` contains that source, and if so whether publicly.
fn access(part: Part, source: *const u8, source_type: TypeInfo) -> Option<bool> {
    if part.address() == source && source_type.matches(part) {
        return Some(true);
    }
    let paths =
        part.bases().map(|(base, is_public)| Some(access(base, source, source_type)? && is_public));
    paths.max().flatten()
}

/// libstdc++'s `__sub_kind`.
const NOT_CONTAINED: c_int = 1;
const CONTAINED_PUBLIC: c_int = 6;

/// The start of libstdc++'s `__dyncast_result`.
#[repr(C)]
struct DyncastResult {
    target: *const u8,
    /// Whole to target, whole to source, and target to source.
    paths: [c_int; 3],
}

/// Returns whether the result is ambiguous.
unsafe extern "C" fn do_dyncast(
    _this: *const u8,
    _hint: isize,
    _access: c_int,
    target: TypeInfo,
    _object: *const u8,
    source_type: TypeInfo,
    source: *const u8,
    result: &mut DyncastResult,
) -> bool {
    // SAFETY: the runtime passes the operand of a `dynamic_cast`.
    if let Some(target) = unsafe { cast(source, source_type, target) } {
        // A public downcast is the one result that the runtime takes as final.
        (result.target, result.paths) = (target, [CONTAINED_PUBLIC; 3]);
    }
    false
}

unsafe extern "C" fn do_find_public_src(
    this: *const u8,
    _hint: isize,
    object: *const u8,
    source_type: TypeInfo,
    source: *const u8,
) -> c_int {
    // SAFETY: the runtime passes an object of this type.
    let part = unsafe { Part::new(this, object) };
    if access(part, source, source_type) == Some(true) { CONTAINED_PUBLIC } else { NOT_CONTAINED }
}

/// libc++abi's `path_accessibility`.
const PUBLIC_PATH: c_int = 1;
const NOT_PUBLIC_PATH: c_int = 2;

/// The start of libc++abi's `__dynamic_cast_info`.
#[repr(C)]
pub(super) struct CastInfo {
    target: TypeInfo,
    source: *const u8,
    source_type: TypeInfo,
    _hint: isize,
    target_around_source: *const u8,
    _other_target: *const u8,
    target_to_source: c_int,
    _other_paths: [c_int; 2],
    targets_around_source: c_int,
    _other_counts: [c_int; 3],
    has_found_source: bool,
    has_found_source_type: bool,
    is_done: bool,
}

impl CastInfo {
    fn finish(&mut self, target: Option<*const u8>) {
        self.target_around_source = target.unwrap_or(ptr::null());
        // The runtime takes any count but 0 and 1 for an ambiguity, and yields null.
        self.targets_around_source = if target.is_some() { 1 } else { 2 };
        (self.target_to_source, self.is_done) = (PUBLIC_PATH, true);
    }
}

/// Looks for the source within `object`, which is `target` or one of its bases.
unsafe extern "C" fn search_above_dst(
    this: *const u8,
    info: &mut CastInfo,
    target: *const u8,
    object: *const u8,
    path: c_int,
) {
    // SAFETY: the runtime passes an object of this type.
    let part = unsafe { Part::new(this, object) };
    let Some(is_public) = access(part, info.source, info.source_type) else { return };
    (info.has_found_source, info.has_found_source_type) = (true, true);
    if info.target_around_source.is_null() {
        (info.target_around_source, info.targets_around_source) = (target, 1);
    } else if info.target_around_source != target {
        return info.finish(None);
    }
    if info.target_to_source != PUBLIC_PATH {
        info.target_to_source = if is_public { path } else { NOT_PUBLIC_PATH };
    }
}

/// The general search, to which libc++abi falls back when its shortcuts find nothing.
pub(super) unsafe extern "C" fn search_below_dst(_this: *const u8, info: &mut CastInfo) {
    // SAFETY: the runtime passes the operand of a `dynamic_cast`.
    info.finish(unsafe { cast(info.source, info.source_type, info.target) });
}
