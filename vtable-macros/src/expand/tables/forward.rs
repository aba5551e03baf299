//! Reaches what a C++ library defines as data: its tables and static members.

use super::covariance::Numbering;
use crate::model::Model;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use vtable_abi::{Abi, Arch, Os, tables::Position};

/// The pointer through which a program reaches `symbol`, if a DLL has it.
fn import_pointer(model: &Model, symbol: &str) -> Option<String> {
    (model.own().flags.is_imported && model.native_abi == Abi::Microsoft)
        .then(|| format!("__imp_{symbol}"))
}

/// The address of C++ data, as a `*mut ()`. Needs `unsafe`.
pub fn data_address(model: &Model, symbol: &str) -> TokenStream {
    // LLVM decorates no name that starts with this byte.
    match import_pointer(model, symbol).map(|pointer| format!("\x01{pointer}")) {
        Some(pointer) => quote!({
            unsafe extern "C" { #[link_name = #pointer] static POINTER: *mut (); }
            POINTER
        }),
        None => quote!({
            unsafe extern "C" { #[link_name = #symbol] static mut DATA: (); }
            &raw mut DATA
        }),
    }
}

/// The function in a slot of the table that C++ emitted for this class, as a `*const ()`.
pub fn cpp_slot(model: &Model, position: Position) -> TokenStream {
    if model.is_partial() {
        let (runtime, table, slot) = (&model.runtime, position.table, model.slot_index(position));
        return quote!(#runtime::real_slot::<Self>(#table, #slot));
    }
    let table = model.table_symbols().swap_remove(position.table);
    let (address, word) =
        (data_address(model, &table.symbol), word(model, &Numbering::own(model), position));
    quote!((#address).cast::<*const ()>().wrapping_add(#word).read())
}

/// The position of a slot in the symbol of its table. Itanium has one symbol for all tables.
fn word(model: &Model, numbering: &Numbering<'_>, position: Position) -> TokenStream {
    let (start, slot) = (numbering.start(position.table), numbering.slot(position));
    if model.target.abi == Abi::Itanium { quote!(#start + #slot) } else { slot }
}

fn jump_name(table: usize) -> Ident {
    format_ident!("__jump{table}")
}

/// A `*const ()` that stands for [`cpp_slot`] in a constant.
pub fn forwarder(model: &Model, position: Position) -> TokenStream {
    let (name, word) =
        (jump_name(position.table), word(model, &Numbering::shared(model), position));
    quote!(Self::#name::<{ #word }> as *const ())
}

/// Defines the forwarders of a table. They touch no argument, so they suit every signature, and
/// they are generic, so only those in use ask for the symbol.
pub fn jump(model: &Model, table: usize) -> TokenStream {
    let (name, table) = (jump_name(table), model.table_symbols().swap_remove(table));
    let size = model.target.pointer_size();
    let pointer = import_pointer(model, &table.symbol);
    let symbol = &table.symbol;
    let code = match (model.target.arch, model.target.os, pointer) {
        (Arch::X86_64, _, Some(pointer)) => {
            format!("movq \"{pointer}\"(%rip), %r11\njmp *{{}}(%r11)")
        }
        (Arch::X86, _, Some(pointer)) => format!("movl \"{pointer}\", %eax\njmp *{{}}(%eax)"),
        (Arch::Aarch64, _, Some(pointer)) => {
            arm(&format!("adrp x16, \"{pointer}\"\nldr x16, [x16, :lo12:\"{pointer}\"]"))
        }
        // MinGW imports data by patching a whole pointer.
        (Arch::X86_64, Os::Windows, _) if model.native_abi == Abi::Itanium => format!(
            "movq 2f(%rip), %r11\njmp *{{}}(%r11)\n.pushsection .rdata, \"dr\"\n.balign 8\n2: .quad \"{symbol}\"\n.popsection"
        ),
        (Arch::X86_64, Os::Windows, _) => format!("jmp *\"{symbol}\"+{{}}(%rip)"),
        (Arch::X86, Os::Windows, _) => format!("jmp *\"{symbol}\"+{{}}"),
        (Arch::Aarch64, Os::Windows, _) => {
            arm(&format!("adrp x16, \"{symbol}\"\nadd x16, x16, :lo12:\"{symbol}\""))
        }
        (Arch::X86_64, ..) => format!(
            "movq \"{}{symbol}\"@GOTPCREL(%rip), %r11\njmp *{{}}(%r11)",
            model.target.symbol_prefix()
        ),
        (Arch::X86, ..) => format!(
            "call 2f\n2: popl %eax\n3: addl $_GLOBAL_OFFSET_TABLE_+(3b-2b), %eax\nmovl \"{symbol}\"@GOT(%eax), %eax\njmp *{{}}(%eax)"
        ),
        (Arch::Aarch64, Os::Linux, _) => {
            arm(&format!("adrp x16, :got:\"{symbol}\"\nldr x16, [x16, :got_lo12:\"{symbol}\"]"))
        }
        (Arch::Aarch64, Os::Apple, _) => {
            arm(&format!("adrp x16, _{symbol}@GOTPAGE\nldr x16, [x16, _{symbol}@GOTPAGEOFF]"))
        }
    };
    let syntax = (model.target.arch != Arch::Aarch64).then(|| quote!(options(att_syntax)));
    quote! {
        #[unsafe(naked)]
        unsafe extern "C" fn #name<const __WORD: usize>() {
            ::core::arch::naked_asm!(#code, const __WORD * #size, #syntax)
        }
    }
}

fn arm(load_table: &str) -> String {
    format!("{load_table}\nldr x16, [x16, {{}}]\nbr x16")
}
