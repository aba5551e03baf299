//! A COM-style object with two interfaces, used by the C++ client in `cpp/com.cpp`.
//!
//! Each interface derives from `IUnknown`, so the object has two of those, and one override serves
//! both. `stdcall` takes effect on 32-bit Windows, as `STDMETHODCALLTYPE` does.

use std::{cell::Cell, ffi::c_void, ptr};
use vtable_rt::prelude::*;

type HResult = i32;
const S_OK: HResult = 0;
const E_NOINTERFACE: HResult = 0x8000_4002_u32.cast_signed();
const E_POINTER: HResult = 0x8000_4003_u32.cast_signed();

#[derive(CppType, PartialEq)]
#[repr(C)]
struct Guid(u32, u16, u16, [u8; 8]);

const IID_IUNKNOWN: Guid = Guid(0, 0, 0, [0xc0, 0, 0, 0, 0, 0, 0, 0x46]);
const IID_IWRITER: Guid = Guid(0x5d1c_7a01, 0x93b2, 0x4e6f, [0x8a, 1, 2, 3, 4, 5, 6, 7]);
const IID_IREADER: Guid = Guid(0x5d1c_7a02, 0x93b2, 0x4e6f, [0x8a, 1, 2, 3, 4, 5, 6, 7]);

#[class(unsafe(extern), struct, stdcall, name = "com::IUnknown")]
struct IUnknown {}

#[methods]
impl IUnknown {
    #[virt(pure, name = "QueryInterface")]
    fn query_interface(&self, iid: &Guid, out: Option<&mut *const c_void>) -> HResult;
    #[virt(pure, name = "AddRef")]
    fn add_ref(&self) -> u32;
    /// # Safety
    /// The caller gives up a counted reference, and must not use it again.
    #[virt(pure, name = "Release")]
    unsafe fn release(this: *mut Self) -> u32;
}

#[class(unsafe(extern), struct, stdcall, name = "com::IWriter")]
struct IWriter {
    #[base]
    unknown: IUnknown,
}

#[methods]
impl IWriter {
    #[virt(pure, name = "Write")]
    fn write(&self, value: i32);
}

#[class(unsafe(extern), struct, stdcall, name = "com::IReader")]
struct IReader {
    #[base]
    unknown: IUnknown,
}

#[methods]
impl IReader {
    #[virt(pure, name = "Read")]
    fn read(&self) -> i32;
}

#[class(final)]
struct Register {
    #[base]
    writer: IWriter,
    #[base]
    reader: IReader,
    references: Cell<u32>,
    value: Cell<i32>,
}

#[methods]
impl Register {
    /// A register on the heap, with one reference that the caller must release.
    fn create() -> *mut Self {
        Owned::into_raw(Owned::new(ctor!(Self {
            writer: ctor!(IWriter { unknown: ctor!(IUnknown {}) }),
            reader: ctor!(IReader { unknown: ctor!(IUnknown {}) }),
            references: Cell::new(1),
            value: Cell::new(0),
        })))
    }

    fn drop(&self) {
        println!("Rust: ~Register(), holding {}", self.value.get());
    }

    #[overrides]
    fn query_interface(&self, iid: &Guid, out: Option<&mut *const c_void>) -> HResult {
        let Some(out) = out else { return E_POINTER };
        *out = match *iid {
            // Always the same one of the two: a client compares these to tell objects apart.
            IID_IUNKNOWN => ptr::from_ref::<IUnknown>(&self.writer.unknown).cast(),
            IID_IWRITER => ptr::from_ref::<IWriter>(&self.writer).cast(),
            IID_IREADER => ptr::from_ref::<IReader>(&self.reader).cast(),
            _ => ptr::null(),
        };
        if out.is_null() {
            return E_NOINTERFACE;
        }
        self.add_ref();
        S_OK
    }

    #[overrides]
    fn add_ref(&self) -> u32 {
        self.references.update(|count| count + 1);
        self.references.get()
    }

    #[overrides]
    unsafe fn release(this: *mut Self) -> u32 {
        // SAFETY: the caller's reference keeps the object alive until the count is stored.
        let references = unsafe { &(*this).references };
        references.update(|count| count - 1);
        let remaining = references.get();
        if remaining == 0 {
            // SAFETY: `create` made the object, and its last reference is gone.
            drop(unsafe { Owned::from_raw(this) });
        }
        remaining
    }

    #[overrides]
    fn write(&self, value: i32) {
        self.value.set(value);
    }

    #[overrides]
    fn read(&self) -> i32 {
        self.value.get()
    }
}

unsafe extern "C" {
    fn com_client(unknown: *const IUnknown);
}

pub(crate) fn main() {
    // SAFETY: the register lives until the client releases it.
    let register = unsafe { &*Register::create() };
    println!("{}\n", dump(register));
    // SAFETY: the client takes over the only reference.
    unsafe { com_client(&*register.writer.unknown) };
}
