//! What generated code calls, from both languages. `driver.h` declares the C++ side.

use crate::{
    family::ClassId,
    session::Session,
    transcript::{Action, Body},
};
use std::{cell::Cell, mem::MaybeUninit, slice};

thread_local! {
    pub(crate) static SESSION: Cell<Option<&'static Session>> = const { Cell::new(None) };
}

fn session() -> &'static Session {
    SESSION.get().expect("objects live only while a family is checked")
}

/// The size of one of [`VALUES`](crate::family::VALUES).
pub(crate) fn size_of_value(name: &str) -> usize {
    match name {
        "i8" => 1,
        "i16" => 2,
        "Odd" => 3,
        "i32" | "f32" | "Small" => 4,
        "i64" | "f64" => 8,
        "Floats" => 12,
        "Aligned" => 16,
        "Large" => 24,
        _ => unreachable!("{name} is no value type"),
    }
}

#[unsafe(no_mangle)]
extern "C" fn allocate(size: usize, align: usize) -> usize {
    session().allocate(size, align)
}

#[unsafe(no_mangle)]
extern "C" fn deallocate(object: usize, size: usize) {
    session().free(object, size);
}

/// The body of a constructor.
#[unsafe(no_mangle)]
pub extern "C" fn constructing(class: ClassId, this: usize) {
    session().enter_level(Action::Construct(class), class, this);
}

/// The body of a destructor.
#[unsafe(no_mangle)]
pub extern "C" fn destroying(class: ClassId, this: usize) {
    session().enter_level(Action::Destroy(class), class, this);
}

/// The start of a method's body.
#[unsafe(no_mangle)]
pub extern "C" fn running(class: ClassId, method: usize, this: usize) {
    session().outcome.borrow_mut().bodies.push(Body { class, method, this });
}

/// A seed for a field, which tells repeated bases apart and shows the order of initialization.
#[unsafe(no_mangle)]
pub extern "C" fn next_seed() -> usize {
    session().fields_made.replace(session().fields_made.get() + 1)
}

/// The address of a complete object for a method to return.
#[unsafe(no_mangle)]
pub extern "C" fn specimen(class: ClassId) -> usize {
    session().specimens.borrow()[&class][0]
}

/// `address`, or 0 in the calls that are to return null.
#[unsafe(no_mangle)]
pub extern "C" fn or_null(address: usize) -> usize {
    if session().returns_null.get() { 0 } else { address }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn see_bytes(bytes: *const u8, size: usize) {
    // SAFETY: callers pass a value without padding.
    session().outcome.borrow_mut().bytes.extend(unsafe { slice::from_raw_parts(bytes, size) });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fill_bytes(bytes: *mut u8, size: usize, seed: usize) {
    for index in 0..size {
        // Integers are negative, which shows a wrong extension, and no float is a NaN.
        let byte = 0x80 | ((seed * 11 + index * 5) % 61) as u8;
        // SAFETY: callers pass `size` writable bytes.
        unsafe { bytes.wrapping_add(index).write(byte) };
    }
}

/// Records an argument or result.
///
/// # Safety
/// `T` must have no padding.
pub unsafe fn see<T>(value: T) {
    // SAFETY: every byte is initialized.
    unsafe { see_bytes((&raw const value).cast(), size_of::<T>()) }
}

/// A value that depends only on the seed.
///
/// # Safety
/// Any bytes must be a valid `T`.
pub unsafe fn make<T>(seed: usize) -> T {
    let mut value = MaybeUninit::<T>::uninit();
    // SAFETY: the size is that of `value`.
    unsafe { fill_bytes(value.as_mut_ptr().cast(), size_of::<T>(), seed) };
    // SAFETY: every byte has been written.
    unsafe { value.assume_init() }
}
