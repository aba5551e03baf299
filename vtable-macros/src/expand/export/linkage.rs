//! Gives functions their symbols, in an archive and in a `cdylib`.

use crate::{expand::tables::assembly::quoted, model::Model, tokens::hash};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use vtable_abi::{Abi, Arch, Os};

/// Exports `entry`, which defines the function `name` and perhaps others before it.
pub fn export(
    model: &Model,
    symbol: &str,
    name: &Ident,
    entry: TokenStream,
    is_first: bool,
) -> TokenStream {
    // There rustc would ask the linker for the symbol with an underscore before it.
    let is_misread = (model.target.abi, model.target.arch) == (Abi::Microsoft, Arch::X86);
    if is_first && !is_misread {
        return quote!(#[unsafe(export_name = #symbol)] #entry);
    }
    let (outer, jump) = (format_ident!("{name}outer"), format!("{} {{}}", jump(model)));
    let (symbol, code) = match is_misread {
        true => (format!("__vtable_{:016x}", hash(symbol)), label(model, symbol) + &jump),
        false => (symbol.into(), jump),
    };
    let outer = assembly(&symbol, &outer, quote!(#code, sym Self::#name));
    quote!(#entry #outer)
}

/// A function of pure assembly. Its symbol keeps it, although nothing in Rust calls it.
pub fn assembly(symbol: &str, name: &Ident, code: TokenStream) -> TokenStream {
    quote! {
        #[unsafe(naked)]
        #[unsafe(export_name = #symbol)]
        unsafe extern "C" fn #name() { ::core::arch::naked_asm!(#code) }
    }
}

pub fn jump(model: &Model) -> &'static str {
    if model.target.arch == Arch::Aarch64 { "b" } else { "jmp" }
}

/// Starts a function. Outside Windows, a `cdylib` exports it only through a pattern.
pub fn label(model: &Model, symbol: &str) -> String {
    let quoted = quoted(model.target, symbol);
    let note = match model.target.os {
        Os::Linux => format!(".type {quoted}, @function\n"),
        Os::Windows => {
            format!(".pushsection .drectve, \"yn\"\n.ascii \" -export:{symbol}\"\n.popsection\n")
        }
        Os::Apple => String::new(),
    };
    format!(".globl {quoted}\n{note}{quoted}:\n")
}

/// Has a `cdylib` export the symbols from assembly that match `pattern`. rustc hides those, but it
/// gives the linker the name of this static, where it is a pattern.
pub fn pattern(pattern: &str) -> TokenStream {
    quote!(const _: () = { #[unsafe(export_name = #pattern)] static PATTERN: u8 = 0; };)
}
