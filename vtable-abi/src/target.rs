//! What differs between platforms.

/// A C++ ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abi {
    /// g++, and clang outside MSVC mode.
    Itanium,
    /// MSVC and clang-cl.
    Microsoft,
}

impl Abi {
    /// The words that precede slot 0 of a table: offset-to-top and RTTI, or the locator alone.
    pub const fn table_prefix(self) -> usize {
        match self {
            Self::Itanium => 2,
            Self::Microsoft => 1,
        }
    }
}

/// A processor architecture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arch {
    /// 32-bit x86.
    X86,
    /// 64-bit x86.
    X86_64,
    /// 64-bit ARM.
    Aarch64,
}

/// An operating system, which also fixes the object format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    /// ELF.
    Linux,
    /// COFF.
    Windows,
    /// Mach-O.
    Apple,
}

/// The calling convention written on a member function. Only 32-bit Windows tells them apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    /// The default for members.
    #[default]
    Thiscall,
    /// The convention of COM.
    Stdcall,
    /// The convention of C.
    Cdecl,
}

/// A platform and the ABI used on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The C++ ABI.
    pub abi: Abi,
    /// The processor.
    pub arch: Arch,
    /// The operating system.
    pub os: Os,
}

impl Target {
    /// The size and alignment of a pointer.
    pub const fn pointer_size(self) -> usize {
        match self.arch {
            Arch::X86 => 4,
            Arch::X86_64 | Arch::Aarch64 => 8,
        }
    }

    /// The convention that a member function declared with `written` really uses.
    pub const fn convention(self, written: Convention) -> Convention {
        match (self.arch, self.os) {
            (Arch::X86, Os::Windows) => written,
            _ => Convention::Cdecl,
        }
    }

    /// Whether a member function returns every struct through a pointer that follows `this`,
    /// where a C function would use registers or pass the pointer first.
    pub const fn members_return_records_indirectly(self) -> bool {
        matches!(self.abi, Abi::Microsoft)
    }

    /// Whether even a C function returns a struct through a pointer if some part of it has a size
    /// that no register has, as in `{ char a[3], b; }`. rustc looks only at the whole.
    pub const fn returns_odd_records_indirectly(self) -> bool {
        matches!((self.abi, self.arch), (Abi::Microsoft, Arch::X86))
    }

    /// Whether an empty struct travels as a one-byte struct instead of as nothing.
    pub const fn passes_empty_records(self) -> bool {
        !matches!((self.arch, self.os), (Arch::X86_64, Os::Linux) | (_, Os::Apple))
    }

    /// What the assembler puts before the symbol of a C name.
    pub const fn symbol_prefix(self) -> &'static str {
        match (self.arch, self.os) {
            (Arch::X86, Os::Windows) | (_, Os::Apple) => "_",
            _ => "",
        }
    }
}
