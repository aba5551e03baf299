//! How the macros describe a slot to the runtime. No C++ ABI has this, but the two must agree on it.

/// The most slots that a table can have.
pub const MAX_SLOTS: usize = 1 << 16;

/// The most bytes in the name of a virtual method.
pub const MAX_NAME: usize = (1 << 13) - 1;

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SlotKind {
    /// A method with a body.
    Method,
    /// A pure method: calling it aborts.
    Pure,
    /// Itanium: destroys the object.
    CompleteDestructor,
    /// Itanium: destroys the object and frees it.
    DeletingDestructor,
    /// Microsoft: destroys the object, and frees it if bit 0 of its argument is set.
    ScalarDeletingDestructor,
    /// Itanium: null, because the virtual base that declares the method has a vptr of its own.
    Unused,
}

/// A slot that a class fills. It travels as one number, which is quick for rustc and small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OwnSlot {
    /// Its position in the table, which is the low half of the number.
    pub index: usize,
    /// The length of its method's name.
    pub name_len: usize,
    /// What it holds.
    pub kind: SlotKind,
}

impl OwnSlot {
    /// The number.
    pub const fn pack(self) -> u32 {
        (self.index | (self.kind as usize) << 16 | self.name_len << 19) as u32
    }

    /// The inverse of [`Self::pack`].
    #[inline]
    pub const fn unpack(number: u32) -> Self {
        let kind = match number >> 16 & 7 {
            0 => SlotKind::Method,
            1 => SlotKind::Pure,
            2 => SlotKind::CompleteDestructor,
            3 => SlotKind::DeletingDestructor,
            4 => SlotKind::ScalarDeletingDestructor,
            _ => SlotKind::Unused,
        };
        Self { index: number as u16 as usize, name_len: (number >> 19) as usize, kind }
    }
}
