//! How the descriptions that `cargo vtable header` reads refer to one another.

use core::marker::PhantomData;

/// A type that has a description. The macros implement it only in the tool's own build.
pub trait Described {
    /// The id of the description, or for a number the bytes of its C++ name.
    const ID: u64;
}

/// Has the [`Described::ID`] of any type.
pub struct Identify<T: ?Sized>(PhantomData<T>);

impl<T: Described> Identify<T> {
    /// The id.
    pub const ID: u64 = T::ID;
}

/// The answer of [`Identify`] for other types.
pub trait Undescribed {
    /// No description has it.
    const ID: u64 = 0;
}

impl<T: ?Sized> Undescribed for Identify<T> {}

macro_rules! numbers {
    ($($type:ty = $name:literal,)*) => {$(
        impl Described for $type {
            const ID: u64 = u64::from_le_bytes(*$name);
        }
    )*};
}

// These are asked for where an alias hides them.
numbers! {
    bool = b"bool    ", f32 = b"float   ", f64 = b"double  ",
    i8 = b"int8_t  ", i16 = b"int16_t ", i32 = b"int32_t ", i64 = b"int64_t ", isize = b"intptr_t",
    u8 = b"uint8_t ", u16 = b"uint16_t", u32 = b"uint32_t", u64 = b"uint64_t", usize = b"size_t  ",
}
