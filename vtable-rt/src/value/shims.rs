//! The few instructions that stand between Rust and C++ where no Rust signature builds an object in
//! the right place. Each target exports those that it needs.

#[cfg(all(target_arch = "aarch64", not(windows)))]
pub use arm64::*;
#[cfg(all(target_arch = "x86", not(windows)))]
pub use x86_linux::*;
#[cfg(all(target_arch = "x86", windows))]
pub use x86_windows::*;

/// The result's address is in x8. Rust takes and gives it as one more float, because no float
/// displaces another argument while registers last. Both shims jump, so unwinding never sees them.
#[cfg(all(target_arch = "aarch64", not(windows)))]
mod arm64 {
    use crate::value::passing::Arguments;
    use core::{arch::naked_asm, ptr};

    /// An address in a floating-point register.
    #[repr(transparent)]
    pub struct Carried(f64);

    impl Carried {
        /// Wraps an address.
        #[inline(always)]
        pub fn new<T>(address: *const T) -> Self {
            Self(f64::from_bits(address.expose_provenance() as u64))
        }

        /// Unwraps it.
        #[inline(always)]
        pub fn address<T>(self) -> *mut T {
            ptr::with_exposed_provenance_mut(self.0.to_bits() as usize)
        }
    }

    /// What [`call_for_object`] is declared to return.
    pub type Returned = ();

    /// Stops the compilation if `A` leaves no registers for the shims.
    #[track_caller]
    pub const fn check_floats<A: Arguments>() {
        assert!(
            A::FOOTPRINT.leaves_arm64_floats(2),
            "on ARM64, a function that returns an object can take at most six floats in registers; \
             pass some by reference"
        );
    }

    /// Calls a function that returns an object.
    ///
    /// # Safety
    /// Call it with the arguments `A`, then the result's address and the function as [`Carried`].
    #[unsafe(naked)]
    pub unsafe extern "C-unwind" fn call_for_object<A: Arguments>() {
        naked_asm!(
            "fmov x8, d{result}",
            "fmov x16, d{function}",
            "br x16",
            result = const A::FOOTPRINT.arm64_floats,
            function = const A::FOOTPRINT.arm64_floats + 1,
        )
    }

    /// The body of a function that returns an object. `$body` takes the result's address last.
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __vtable_return_object {
        ($arguments:ty, $body:path) => {
            ::core::arch::naked_asm!(
                "fmov d{result}, x8",
                "b {body}",
                result = const <$arguments as $crate::__private::Arguments>::FOOTPRINT.arm64_floats,
                body = sym $body,
            )
        };
    }

    pub use __vtable_return_object as return_object;
}

/// The result's address comes first on the stack, and the callee pops it. Rust does the same only
/// with an address that it keeps to itself.
#[cfg(all(target_arch = "x86", not(windows)))]
mod x86_linux {
    use crate::value::passing::Arguments;
    use core::{arch::naked_asm, mem::MaybeUninit};

    /// An address after the other arguments.
    #[repr(transparent)]
    pub struct Carried(*const ());

    impl Carried {
        /// Wraps an address.
        #[inline(always)]
        pub fn new<T>(address: *const T) -> Self {
            Self(address.cast())
        }
    }

    /// What [`call_for_object`] is declared to return, so that Rust pushes an address for it.
    #[repr(C)]
    pub struct Returned(MaybeUninit<[usize; 4]>);

    /// Calls a function that returns an object, after replacing that address.
    ///
    /// # Safety
    /// Call it with the arguments `A`, then the result's address and the function as [`Carried`].
    #[unsafe(naked)]
    pub unsafe extern "C-unwind" fn call_for_object<A: Arguments>() {
        naked_asm!(
            "mov eax, [esp + {bytes} + 8]",
            "mov [esp + 4], eax",
            "jmp dword ptr [esp + {bytes} + 12]",
            bytes = const A::FOOTPRINT.x86_linux_bytes,
        )
    }

    /// The body of a function that returns an object. `$body` takes the result's address first, and
    /// gets a copy of the arguments on a stack that is aligned to 16 again.
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __vtable_return_object {
        ($arguments:ty, $body:path) => {
            ::core::arch::naked_asm!(
                ".cfi_startproc",
                "push ebp",
                ".cfi_def_cfa_offset 8",
                ".cfi_offset ebp, -8",
                "mov ebp, esp",
                ".cfi_def_cfa_register ebp",
                "sub esp, (4 - {bytes}) & 15",
                ".rept {bytes} / 4 + 1",
                "push dword ptr [esp + ((4 - {bytes}) & 15) + {bytes} + 8]",
                ".endr",
                "call {body}",
                "leave",
                ".cfi_def_cfa esp, 4",
                "ret 4",
                ".cfi_endproc",
                bytes = const <$arguments as $crate::__private::Arguments>::FOOTPRINT.x86_linux_bytes,
                body = sym $body,
            )
        };
    }

    pub use __vtable_return_object as return_object;
}

/// An object is built among the arguments. Rust passes room for it, and the shim has it built there
/// just before the call. Exceptions find their handlers through a list, so the shim needs no tables.
#[cfg(all(target_arch = "x86", windows))]
mod x86_windows {
    use crate::value::passing::Arguments;
    use core::{
        arch::naked_asm,
        mem::{ManuallyDrop, MaybeUninit},
    };

    /// What [`call_with_objects`] needs besides the arguments.
    #[repr(C)]
    pub struct Pending<F> {
        function: *const (),
        ecx: *const (),
        run: unsafe extern "C-unwind" fn(&mut Self, Area),
        /// The caller's `ebx`, `esp` and return address.
        saved: MaybeUninit<[usize; 3]>,
        build: ManuallyDrop<F>,
    }

    impl<F: FnOnce(Area)> Pending<F> {
        /// A call of `function`, for which `build` builds the objects.
        #[inline(always)]
        pub fn new(function: *const (), ecx: *const (), build: F) -> Self {
            let (saved, build) = (MaybeUninit::uninit(), ManuallyDrop::new(build));
            Self { function, ecx, run: Self::run, saved, build }
        }

        unsafe extern "C-unwind" fn run(&mut self, area: Area) {
            // SAFETY: the shim calls this once.
            let build = unsafe { ManuallyDrop::take(&mut self.build) };
            build(area);
        }
    }

    /// The arguments on the stack.
    #[repr(transparent)]
    pub struct Area(*mut u8);

    impl Area {
        /// The address of the argument that follows `Earlier`.
        #[inline(always)]
        pub fn after<Earlier: Arguments, T>(&self) -> *mut T {
            self.0.wrapping_add(Earlier::FOOTPRINT.x86_windows_bytes).cast()
        }
    }

    /// Calls a function of any convention that takes objects.
    ///
    /// # Safety
    /// Call it with a fresh `&mut Pending`, then the function's stack arguments.
    #[unsafe(naked)]
    pub unsafe extern "C-unwind" fn call_with_objects() {
        naked_asm!(
            "mov eax, [esp + 4]",
            "mov [eax + 12], ebx",
            "mov ebx, eax",
            "mov [ebx + 16], esp",
            "pop dword ptr [ebx + 20]",
            "pop eax",
            "push esp",
            "push ebx",
            "call dword ptr [ebx + 8]",
            "add esp, 8",
            "mov ecx, [ebx + 4]",
            "call dword ptr [ebx]",
            "mov esp, [ebx + 16]",
            "mov ecx, [ebx + 20]",
            "mov [esp], ecx",
            "mov ebx, [ebx + 12]",
            "ret",
        )
    }
}
