//! Tells constants that stay in place from memory that may be written or unloaded.

use super::linux::{Info, PF_W, PT_GNU_RELRO, PT_LOAD, ProgramHeader, each_module};
use core::ffi::c_ulong;

/// The executable's program headers.
const AT_PHDR: c_ulong = 3;
/// The dynamic linker's address.
const AT_BASE: c_ulong = 7;

unsafe extern "C" {
    safe fn getauxval(kind: c_ulong) -> c_ulong;
}

fn has(module: &Info, address: usize, is_wanted: impl Fn(&ProgramHeader) -> bool) -> bool {
    let position = address.wrapping_sub(module.bias);
    module.headers().iter().any(|it| is_wanted(it) && position.wrapping_sub(it.address) < it.size)
}

/// Whether `address` is read-only, and stays loaded for as long as the address `holder` does.
///
/// That is so in the holder's own module, and in those that came with the program. `dlopen` adds to
/// the end of the list, so everything from the executable to the dynamic linker is among them.
pub(crate) fn is_lasting_constant(address: usize, holder: usize) -> bool {
    let is_constant = |it: &ProgramHeader| {
        it.kind == PT_GNU_RELRO || (it.kind == PT_LOAD && it.flags & PF_W == 0)
    };
    let (executable, linker) = (getauxval(AT_PHDR) as usize, getauxval(AT_BASE) as usize);
    let (mut has_met_executable, mut has_met_address, mut is_lasting) = (false, false, false);
    each_module(&mut |module| {
        let is_executable = module.headers().as_ptr().addr() == executable;
        let has_address = has(module, address, is_constant);
        has_met_executable |= is_executable;
        has_met_address |= has_address;
        let is_linker = has_met_executable && linker != 0 && module.bias == linker;
        is_lasting = (has_met_address && is_linker)
            || (has_address && (is_executable || has(module, holder, |it| it.kind == PT_LOAD)));
        is_lasting.into()
    });
    is_lasting
}
