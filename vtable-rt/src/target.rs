//! The only place that asks which platform the code is built for.

/// Defines `with_target!`, which tells the procedural macros what they cannot see for themselves.
macro_rules! targets {
    ($d:tt $($cfg:meta => $abi:ident $arch:ident $os:ident,)*) => {
        $(
            #[cfg($cfg)]
            #[doc(hidden)]
            #[macro_export]
            macro_rules! __vtable_target {
                ($d($d input:tt)*) => {
                    $crate::__private::expand! { $crate $abi $arch $os $d($d input)* }
                };
            }
        )*
        #[cfg(not(any($($cfg),*)))]
        compile_error!(
            "vtable does not know this target's C++ ABI; build for Linux (x86, x86-64, ARM64), \
             Windows MSVC (x86, x86-64, ARM64), Windows GNU (x86-64) or Apple (x86-64, ARM64)"
        );
    };
}

targets! { $
    all(target_os = "linux", target_arch = "x86_64", target_pointer_width = "64") => Itanium X86_64 Linux,
    all(target_os = "linux", target_arch = "aarch64", target_pointer_width = "64") => Itanium Aarch64 Linux,
    all(target_os = "linux", target_arch = "x86") => Itanium X86 Linux,
    all(target_vendor = "apple", target_arch = "x86_64") => Itanium X86_64 Apple,
    all(target_vendor = "apple", target_arch = "aarch64", target_pointer_width = "64") => Itanium Aarch64 Apple,
    all(windows, target_env = "gnu", target_arch = "x86_64") => Itanium X86_64 Windows,
    all(windows, target_env = "msvc", target_arch = "x86_64") => Microsoft X86_64 Windows,
    all(windows, target_env = "msvc", target_arch = "aarch64") => Microsoft Aarch64 Windows,
    all(windows, target_env = "msvc", target_arch = "x86") => Microsoft X86 Windows,
}

pub use __vtable_target as with_target;

/// The ABI of the C++ runtime that this program would link.
#[cfg(feature = "alloc")]
pub(crate) const NATIVE_ABI: vtable_abi::Abi =
    if cfg!(target_env = "msvc") { vtable_abi::Abi::Microsoft } else { vtable_abi::Abi::Itanium };

/// Gives a function or a function pointer type the default convention of member functions.
macro_rules! member_function {
    ($(#[$attr:meta])* pub unsafe fn $($rest:tt)*) => {
        #[cfg(all(windows, target_arch = "x86"))]
        $(#[$attr])* pub unsafe extern "thiscall-unwind" fn $($rest)*
        #[cfg(not(all(windows, target_arch = "x86")))]
        $(#[$attr])* pub unsafe extern "C-unwind" fn $($rest)*
    };
    (type $name:ident = fn $($rest:tt)*) => {
        #[cfg(all(windows, target_arch = "x86"))]
        type $name = unsafe extern "thiscall-unwind" fn $($rest)*;
        #[cfg(not(all(windows, target_arch = "x86")))]
        type $name = unsafe extern "C-unwind" fn $($rest)*;
    };
}
