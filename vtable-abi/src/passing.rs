//! The values that Rust's `extern "C"` does not pass as the C++ compiler does.

mod objects;

pub use objects::{CopyConstructor, Footprint, Object, ObjectArgument, ObjectResult, Obstacle};

use crate::{Abi, Arch, Os, Target, layout::max};

/// The alignment of the stack on 32-bit Windows.
const X86_STACK_ALIGNMENT: usize = 4;
const WIN64_ARGUMENT_REGISTERS: usize = 4;
const ARM64_FLOAT_REGISTERS: usize = 8;

/// What the calling conventions ask about a type.
#[derive(Clone, Copy, Debug)]
pub struct Anatomy {
    size: usize,
    align: usize,
    /// The alignment that it would have without its own `alignas`.
    natural_align: usize,
    is_record: bool,
    /// The size of its floats, if it is nothing but floats of one size; else 0.
    float_size: usize,
    /// Whether it or some part of it has a size that no register has.
    has_odd_part: bool,
    /// Whether it or some part of it asks for more than the x86 stack's alignment.
    is_over_aligned: bool,
    /// The same without the elements of arrays, which rustc overlooks.
    is_over_aligned_for_rustc: bool,
}

impl Anatomy {
    /// An integer, enum or pointer.
    pub const fn integer<T>() -> Self {
        Self {
            size: size_of::<T>(),
            align: align_of::<T>(),
            natural_align: align_of::<T>(),
            is_record: false,
            float_size: 0,
            has_odd_part: !fits_register(size_of::<T>()),
            is_over_aligned: false,
            is_over_aligned_for_rustc: false,
        }
    }

    /// A `float` or `double`.
    pub const fn float<T>() -> Self {
        Self { float_size: size_of::<T>(), ..Self::integer::<T>() }
    }

    /// The array `T` of such elements.
    pub const fn array<T>(element: Self) -> Self {
        let whole = Self::integer::<T>();
        Self {
            float_size: element.float_size,
            has_odd_part: whole.has_odd_part || element.has_odd_part,
            is_over_aligned: element.is_over_aligned,
            ..whole
        }
    }

    /// The struct or union `T`, declared with `alignas(requested_align)`.
    pub const fn record<T>(mut fields: &[Self], is_union: bool, requested_align: usize) -> Self {
        let is_over_aligned = requested_align > X86_STACK_ALIGNMENT;
        let mut record = Self {
            natural_align: 1,
            is_record: true,
            is_over_aligned,
            is_over_aligned_for_rustc: is_over_aligned,
            ..Self::integer::<T>()
        };
        // The sizes are powers of two, so each has a bit of its own. Bit 0 is anything else.
        let (mut float_sizes, mut filled) = (0, 0);
        while let [field, rest @ ..] = fields {
            fields = rest;
            if field.size > 0 {
                float_sizes |= max(field.float_size, 1);
            }
            filled = if is_union { max(filled, field.size) } else { filled + field.size };
            record.natural_align = max(record.natural_align, field.align);
            record.has_odd_part |= field.has_odd_part;
            record.is_over_aligned |= field.is_over_aligned;
            record.is_over_aligned_for_rustc |= field.is_over_aligned_for_rustc;
        }
        if matches!(float_sizes, 4 | 8) && filled == record.size {
            record.float_size = float_sizes;
        }
        record
    }

    /// Whether it takes no memory in Rust.
    pub const fn is_empty(self) -> bool {
        self.size == 0
    }

    /// Whether Microsoft's member functions return it through a pointer.
    pub const fn is_record(self) -> bool {
        self.is_record
    }

    /// Whether [`Target::returns_odd_records_indirectly`] applies to it, and rustc would not.
    pub const fn is_odd_record(self) -> bool {
        self.has_odd_part && fits_register(self.size)
    }

    /// How many of ARM64's floating-point registers it asks for.
    const fn float_registers(self) -> usize {
        match self.size.checked_div(self.float_size) {
            Some(count @ ..=4) => count,
            _ => 0,
        }
    }
}

const fn fits_register(size: usize) -> bool {
    matches!(size, 0 | 1 | 2 | 4 | 8)
}

/// The arguments that cannot be passed on some target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restriction {
    /// Empty structs: g++ gives one a stack slot, and clang does not.
    EmptyRecords,
    /// The same beyond the registers: there clang gives one a stack slot, and g++ does not.
    EmptyRecordsOnStack,
    /// Structs that only an array makes over-aligned: C++ passes their address, rustc their bytes.
    AlignedArrays,
    /// Float structs with an over-aligned field: C++ aligns them on the stack, and rustc does not.
    AlignedFloats,
}

impl Restriction {
    /// The restriction on a target, if it has one.
    pub const fn of(target: Target) -> Option<Self> {
        match (target.abi, target.arch, target.os) {
            (_, Arch::X86, Os::Linux) => Some(Self::EmptyRecords),
            (Abi::Itanium, Arch::X86_64, Os::Windows) => Some(Self::EmptyRecordsOnStack),
            (Abi::Microsoft, Arch::X86, _) => Some(Self::AlignedArrays),
            (_, Arch::Aarch64, Os::Linux) => Some(Self::AlignedFloats),
            _ => None,
        }
    }

    /// Whether it forbids `argument` after those in `before`, which include `this`.
    pub const fn forbids(self, argument: Anatomy, mut before: &[Anatomy], result: Anatomy) -> bool {
        match self {
            Self::EmptyRecords => argument.is_empty(),
            Self::EmptyRecordsOnStack => {
                let result_pointers = !fits_register(result.size) as usize;
                argument.is_empty() && result_pointers + before.len() >= WIN64_ARGUMENT_REGISTERS
            }
            Self::AlignedArrays => argument.is_over_aligned && !argument.is_over_aligned_for_rustc,
            Self::AlignedFloats => {
                let mut registers = argument.float_registers();
                while let [earlier, rest @ ..] = before {
                    registers += earlier.float_registers();
                    before = rest;
                }
                argument.float_registers() > 0
                    && argument.natural_align >= 16
                    && registers > ARM64_FLOAT_REGISTERS
            }
        }
    }
}
