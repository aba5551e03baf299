//! How an object crosses by value if its class has a copy constructor or destructor.

use super::{ARM64_FLOAT_REGISTERS, Anatomy, X86_STACK_ALIGNMENT, fits_register};
use crate::{Abi, Arch, Convention, Target, layout::max};

/// How such an object is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectArgument {
    /// As the address of a temporary, which the caller destroys.
    Lent,
    /// As one word, which is its address unless [`Object::is_in_register`]. The callee destroys it.
    Given,
    /// Built among the other arguments on the stack. The callee destroys it.
    OnStack,
}

/// Where the caller puts the address at which such a result is to be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectResult {
    /// Before every argument, `this` included.
    First,
    /// After `this`, if there is one, and before the other arguments.
    AfterThis,
    /// As [`Self::First`], but the callee takes it off the stack.
    Popped,
    /// In the register x8, which holds no argument.
    X8,
}

impl Target {
    /// How it passes objects.
    pub const fn object_argument(self) -> ObjectArgument {
        match (self.abi, self.arch) {
            (Abi::Itanium, _) => ObjectArgument::Lent,
            (Abi::Microsoft, Arch::X86) => ObjectArgument::OnStack,
            (Abi::Microsoft, _) => ObjectArgument::Given,
        }
    }

    /// How it returns objects.
    pub const fn object_result(self) -> ObjectResult {
        match (self.abi, self.arch) {
            (Abi::Microsoft, _) => ObjectResult::AfterThis,
            (Abi::Itanium, Arch::X86_64) => ObjectResult::First,
            (Abi::Itanium, Arch::X86) => ObjectResult::Popped,
            (Abi::Itanium, Arch::Aarch64) => ObjectResult::X8,
        }
    }
}

impl Convention {
    /// The convention of a function that is declared with this one. Only its caller knows how many
    /// arguments a variadic function has, so only the caller can take them off the stack.
    pub const fn with_variadic(self, is_variadic: bool) -> Self {
        if is_variadic { Self::Cdecl } else { self }
    }
}

/// What is known of a class's copy constructor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CopyConstructor {
    /// Nothing.
    Unknown,
    /// It copies the bytes.
    Trivial,
    /// It is deleted, or does more than copy the bytes.
    Custom,
}

/// What Microsoft's conventions ask about a class.
#[derive(Clone, Copy, Debug)]
pub struct Object {
    /// Its `sizeof`.
    pub size: usize,
    /// Its `alignof`.
    pub align: usize,
    /// Its copy constructor.
    pub copy: CopyConstructor,
}

/// Why an object cannot be an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// How it travels depends on its copy constructor.
    UnknownCopy,
    /// It travels in two registers.
    RegisterPair,
    /// It would lie on a stack that is less aligned than it is.
    Misaligned,
}

impl Object {
    /// Whether a trivial copy constructor would put it in registers, despite its destructor.
    const fn is_small(self, arch: Arch) -> bool {
        match arch {
            Arch::X86 => false,
            Arch::X86_64 => fits_register(self.size),
            Arch::Aarch64 => self.size <= 16,
        }
    }

    /// Whether the word of an [`ObjectArgument::Given`] holds the object itself.
    pub const fn is_in_register(self, arch: Arch) -> bool {
        matches!(self.copy, CopyConstructor::Trivial) && self.is_small(arch)
    }

    /// What keeps it from being an argument in the Microsoft ABI.
    pub const fn obstacle(self, arch: Arch) -> Option<Obstacle> {
        if matches!(self.copy, CopyConstructor::Unknown) && self.is_small(arch) {
            Some(Obstacle::UnknownCopy)
        } else if self.is_in_register(arch) && self.size > 8 {
            Some(Obstacle::RegisterPair)
        } else if matches!(arch, Arch::X86) && self.align > X86_STACK_ALIGNMENT {
            Some(Obstacle::Misaligned)
        } else {
            None
        }
    }
}

/// The room that some arguments take.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// Bytes of the stack on 32-bit Linux.
    pub x86_linux_bytes: usize,
    /// The same on 32-bit Windows, which passes over-aligned structs by address.
    pub x86_windows_bytes: usize,
    /// Floating-point registers on ARM64, if there were no end to them.
    pub arm64_floats: usize,
}

impl Footprint {
    /// That of no arguments.
    pub const NONE: Self = Self { x86_linux_bytes: 0, x86_windows_bytes: 0, arm64_floats: 0 };

    /// With one more argument.
    pub const fn and(self, argument: Anatomy) -> Self {
        let bytes = max(argument.size, 1).next_multiple_of(X86_STACK_ALIGNMENT);
        Self {
            x86_linux_bytes: self.x86_linux_bytes + bytes,
            x86_windows_bytes: self.x86_windows_bytes
                + if argument.is_over_aligned { X86_STACK_ALIGNMENT } else { bytes },
            arm64_floats: self.arm64_floats + argument.float_registers(),
        }
    }

    /// Whether this many more floats would still get registers on ARM64.
    pub const fn leaves_arm64_floats(self, count: usize) -> bool {
        self.arm64_floats + count <= ARM64_FLOAT_REGISTERS
    }
}
