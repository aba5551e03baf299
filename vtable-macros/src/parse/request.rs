//! The input of the chain's last link.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{
    LitInt, LitStr,
    parse::{Parse, ParseStream},
};
use vtable_abi::{Abi, Arch, Os, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Class,
    /// A `CppType` struct, which can be a base.
    Pod,
    /// A class that has been expanded, and now learns the names of the types that it exports with.
    Export,
    /// A `#[shadow]` block, whose options are the class that it overrides.
    Shadow,
}

impl ToTokens for Mode {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        Ident::new(&format!("{self:?}"), Span::call_site()).to_tokens(tokens);
    }
}

pub struct Request {
    /// `$crate` of `vtable_rt`.
    pub runtime: TokenStream,
    pub target: Target,
    /// What each direct base's carrier said, in declaration order, as far as they answered.
    pub carried: Vec<String>,
    pub mode: Mode,
    pub id: u64,
    pub options: TokenStream,
    pub structure: TokenStream,
    /// Empty if the class has no `#[methods]`.
    pub methods: TokenStream,
}

impl Parse for Request {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let runtime = input.parse::<TokenTree>()?.into();
        let target = Target {
            abi: variant(input, [Abi::Itanium, Abi::Microsoft])?,
            arch: variant(input, [Arch::X86, Arch::X86_64, Arch::Aarch64])?,
            os: variant(input, [Os::Linux, Os::Windows, Os::Apple])?,
        };
        let _rest_of_chain: Group = input.parse()?;
        let mut carried = Vec::new();
        while input.peek(LitStr) {
            carried.push(input.parse::<LitStr>()?.value());
        }
        carried.reverse();
        Ok(Self {
            runtime,
            target,
            carried,
            mode: variant(input, [Mode::Class, Mode::Pod, Mode::Export, Mode::Shadow])?,
            id: input.parse::<LitInt>()?.base10_parse()?,
            options: input.parse::<Group>()?.stream(),
            structure: input.parse::<Group>()?.stream(),
            methods: input.parse()?,
        })
    }
}

fn variant<T: std::fmt::Debug, const N: usize>(
    input: ParseStream<'_>,
    variants: [T; N],
) -> syn::Result<T> {
    let name: Ident = input.parse()?;
    let found = variants.into_iter().find(|variant| name == format!("{variant:?}"));
    found.ok_or_else(|| syn::Error::new(name.span(), "only `#[methods]` may call this macro"))
}
