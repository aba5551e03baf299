//! The macros of `vtable-rt`. Use them through that crate.
//!
//! `#[class]` rewrites the struct and leaves a macro behind that holds its tokens. `#[methods]`
//! calls that macro, which calls the macro of each base, and the chain ends in [`expand!`] with the
//! whole ancestry in hand. From there the path is `parse`, `model`, `expand`.

#![forbid(unsafe_code)]

mod cfg;
mod chain;
mod cpp_type;
mod ctor;
mod direct;
mod errors;
mod expand;
mod interface;
mod model;
mod parse;
mod tokens;

use proc_macro::TokenStream;

/// Makes a struct a C++ class. The class also needs one [`#[methods]`](macro@methods) block in the
/// same module.
///
/// | Option | Meaning |
/// |---|---|
/// | `name = "ns::Name"` | The C++ name. Without it the class matches no C++ class. |
/// | `struct` | C++ declares it with `struct`. |
/// | `final` | It has no subclasses, and calls on it skip the table. |
/// | `send`, `sync` | It and all its subclasses are `Send` or `Sync`. |
/// | `unsafe(extern)` | C++ defines it, and this mirrors that declaration. |
/// | `export` | C++ can construct it and derive from it. It needs a `name`. |
/// | `abi = "msvc"` | It follows the Microsoft ABI in a MinGW program. |
/// | `custom_copy`, `trivial_copy` | Whether its C++ copy constructor does more than copy the bytes. |
/// | `dllimport` | This `extern` class is `__declspec(dllimport)`. |
/// | `thiscall`, `stdcall`, `cdecl` | The convention of its new methods on 32-bit Windows. |
/// | `no_vtordisp` | C++ declares no constructor or destructor for this `extern` class. |
/// | `size = N`, `slots = N`, `table = resolve(…)`, `zeroed`, `partial` | This `extern` class is known only in part. Its members may have `#[at(OFFSET)]`. |
/// | `crate = path` | Where to find `vtable_rt`. |
///
/// Fields marked `#[base]` or `#[base(virtual)]` are its public bases. They come first, in C++'s order.
#[proc_macro_attribute]
pub fn class(options: TokenStream, item: TokenStream) -> TokenStream {
    chain::class(options.into(), item.into()).into()
}

/// Declares the methods of a [`#[class]`](macro@class), in C++'s order.
///
/// | Attribute | Meaning |
/// |---|---|
/// | `#[virt]` | A new virtual method. Options: `pure`, `final`, `rust`, `const`, `name = "f"`, `stdcall`, `cdecl`, `thiscall`. |
/// | `#[overrides]` | Overrides every inherited method of this name. Options: `pure`, `final`. |
/// | `#[method]` | Options of a non-virtual method: `name = "f"`, `const`, `rust`, a convention, `static` if it returns its class but is no constructor, `data` for a static data member. |
/// | `protected`, `private`, `signature = "…"` | Options for any of the three: its access and its types in C++. |
/// | `slot = N`, `address = resolve(…)` | Options for a method of a class that is known only in part. |
/// | `#[link_name = "…"]` | The C++ symbol of a method without a body, in an `extern` class. |
///
/// `fn drop(&self)` is the destructor.
///
/// `#[methods(unsafe(extern))]` declares the C++ members of a [`CppType`](derive@CppType), among which
/// `#[method(constructor)]` marks a constructor. It also takes `crate = path`.
#[proc_macro_attribute]
pub fn methods(options: TokenStream, item: TokenStream) -> TokenStream {
    chain::methods(options.into(), item.into()).into()
}

/// Makes a type the state of a shadow, which overrides methods of single objects of a class.
///
/// Write `#[shadow(Class)]` on an `impl` block of the type, with `crate = path` after the class if
/// `vtable_rt` has another name. Each `#[overrides]` method takes `&self`, then the object, then the
/// parameters of the method that it overrides. `Shadow::attach` puts them on an object.
#[proc_macro_attribute]
pub fn shadow(options: TokenStream, item: TokenStream) -> TokenStream {
    chain::shadow::start(options.into(), item.into()).into()
}

/// Lets a `#[repr(C)]` struct, union or fieldless enum cross to C++ by value, and a struct be a base.
///
/// A `#[repr(transparent)]` struct stands for the type that it wraps. `#[cpp(name = "ns::Name")]`
/// names a base in RTTI, and `#[cpp(crate = path)]` says where to find `vtable_rt`.
#[proc_macro_derive(CppType, attributes(cpp))]
pub fn derive_cpp_type(item: TokenStream) -> TokenStream {
    cpp_type::derive(item.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// The end of the chain that `#[methods]` starts.
#[doc(hidden)]
#[proc_macro]
pub fn expand(input: TokenStream) -> TokenStream {
    chain::finish(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn expand_ctor(input: TokenStream) -> TokenStream {
    ctor::expand(input.into()).unwrap_or_else(errors::into_expression).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn name_aliases(input: TokenStream) -> TokenStream {
    let expansion = syn::parse::Parser::parse(interface::name_aliases, input);
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// A `u32` for this compiler and this release. The id of a standard type differs between compilers.
#[doc(hidden)]
#[proc_macro]
pub fn build_id(_: TokenStream) -> TokenStream {
    let id = tokens::hash((std::any::TypeId::of::<String>(), env!("CARGO_PKG_VERSION"))) as u32;
    quote::quote!(#id).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn expand_direct(input: TokenStream) -> TokenStream {
    direct::expand(input.into()).unwrap_or_else(errors::into_expression).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn expand_original(input: TokenStream) -> TokenStream {
    direct::expand_original(input.into()).unwrap_or_else(errors::into_expression).into()
}

#[doc(hidden)]
#[proc_macro_derive(Configure, attributes(resume))]
pub fn configure(item: TokenStream) -> TokenStream {
    chain::resume(item.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn discard(_options: TokenStream, _item: TokenStream) -> TokenStream {
    TokenStream::new()
}
