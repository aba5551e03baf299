//! Small questions about tokens and types.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;
use std::hash::{DefaultHasher, Hash, Hasher};
use syn::{Expr, GenericArgument, Lifetime, PathArguments, PathSegment, Type, ext::IdentExt};

const PRIMITIVES: [&str; 13] =
    ["bool", "f32", "f64", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize"];

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The identifier without `r#`.
pub fn name_of(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// A variable that the user's code cannot name.
pub fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

pub fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

pub fn is_ident(token: &TokenTree, wanted: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == wanted)
}

pub fn as_group(token: &TokenTree, delimiter: Delimiter) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

/// `group` with other contents.
pub fn refill(group: &Group, contents: TokenStream) -> Group {
    let mut refilled = Group::new(group.delimiter(), contents);
    refilled.set_span(group.span());
    refilled
}

/// Puts parentheses around `macro_rules!` fragments such as `1 + 1`. rustc ignores their invisible
/// group once a macro has taken the tokens apart, which would make `3 * $e` four.
pub fn keep_grouping(stream: TokenStream) -> TokenStream {
    let regroup = |token| match token {
        TokenTree::Group(group) => {
            let is_operation = group.delimiter() == Delimiter::None
                && matches!(syn::parse2(group.stream()), Ok(Expr::Binary(_) | Expr::Cast(_)))
                && syn::parse2::<Type>(group.stream()).is_err();
            let contents = keep_grouping(group.stream());
            if is_operation {
                Group::new(Delimiter::Parenthesis, contents)
            } else {
                refill(&group, contents)
            }
            .into()
        }
        other => other,
    };
    stream.into_iter().map(regroup).collect()
}

/// The tokens, with their meaning unchanged, for errors to be shown at `span`.
///
/// rustc reports a path where its first token is, and `$crate` is at the class's attribute.
pub fn located(tokens: impl ToTokens, span: Span) -> TokenStream {
    let locate = |mut token: TokenTree| {
        token.set_span(token.span().located_at(span));
        token
    };
    tokens.into_token_stream().into_iter().map(locate).collect()
}

/// The tokens, without the invisible group that a `macro_rules!` fragment is wrapped in.
pub fn unwrapped(stream: TokenStream) -> Vec<TokenTree> {
    let tokens: Vec<_> = stream.into_iter().collect();
    match &tokens[..] {
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
            unwrapped(group.stream())
        }
        _ => tokens,
    }
}

/// The type, without parentheses and invisible groups.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

/// The path of the macro that a class has under its own name: that of the type, without arguments.
pub fn macro_path(ty: &Type) -> TokenStream {
    let Type::Path(ty) = bare(ty) else { return TokenStream::new() };
    let (root, names) =
        (ty.path.leading_colon, ty.path.segments.iter().map(|segment| &segment.ident));
    quote::quote!(#root #(#names)::*)
}

pub fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match bare(ty) {
        Type::Path(path) if path.qself.is_none() => path.path.segments.last(),
        _ => None,
    }
}

fn type_arguments(ty: &Type) -> impl Iterator<Item = &GenericArgument> {
    segment_arguments(last_segment(ty))
}

/// The arguments other than lifetimes.
pub fn segment_arguments(segment: Option<&PathSegment>) -> impl Iterator<Item = &GenericArgument> {
    let arguments = segment.and_then(|segment| match &segment.arguments {
        PathArguments::AngleBracketed(arguments) => Some(&arguments.args),
        _ => None,
    });
    arguments
        .into_iter()
        .flatten()
        .filter(|argument| !matches!(argument, GenericArgument::Lifetime(_)))
}

/// Tells `Tag<A>` from `Tag<B>` by spelling; 0 for a type without type arguments.
pub fn instance_of(ty: &Type) -> u64 {
    let arguments: Vec<_> = type_arguments(ty).map(display).collect();
    if arguments.is_empty() { 0 } else { hash(arguments) }
}

pub fn is_primitive(ty: &Type) -> bool {
    matches!(bare(ty), Type::Path(path) if path.path.get_ident().is_some_and(|ident| PRIMITIVES.contains(&&*ident.to_string())))
}

/// Whether the type has no counterpart in the C++ class.
pub fn is_marker(ty: &Type) -> bool {
    last_segment(ty)
        .is_some_and(|segment| segment.ident == "PhantomData" || segment.ident == "PhantomPinned")
}

/// Whether it is `()` or `!`.
pub fn is_void(ty: &Type) -> bool {
    matches!(bare(ty), Type::Never(_))
        || matches!(bare(ty), Type::Tuple(tuple) if tuple.elems.is_empty())
}

/// Whether it is spelt as an `extern fn` or an `Option` of one. No trait can cover all of those.
pub fn is_extern_function(ty: &Type) -> bool {
    let is_function = |ty: &Type| {
        matches!(bare(ty), Type::FnPtr(function)
            if function.abi.as_ref().is_some_and(|abi| abi.name.as_ref().is_none_or(|name| name.value() != "Rust")))
    };
    let is_option = last_segment(ty).is_some_and(|segment| segment.ident == "Option");
    is_function(ty)
        || (is_option
            && type_arguments(ty)
                .any(|argument| matches!(argument, GenericArgument::Type(ty) if is_function(ty))))
}

/// Whether its spelling alone shows that it is no struct and has no destructor.
pub fn is_scalar(ty: &Type) -> bool {
    matches!(bare(ty), Type::Reference(_) | Type::Ptr(_))
        || is_primitive(ty)
        || is_void(ty)
        || is_extern_function(ty)
}

/// Whether its spelling leaves open that it is a class. If one is taken for something else, the
/// check of the layout refuses the gap that is then missing.
pub fn may_be_class(ty: &Type) -> bool {
    const WRAPPERS: [&str; 11] = [
        "Arc",
        "Box",
        "Cell",
        "Mutex",
        "NonNull",
        "Option",
        "Owned",
        "Rc",
        "RefCell",
        "UnsafeCell",
        "Vec",
    ];
    last_segment(ty).is_some_and(|PathSegment { ident, arguments }| {
        let name = ident.to_string();
        let is_wrapper = !arguments.is_none() && WRAPPERS.contains(&&*name);
        !is_wrapper && !is_primitive(ty) && name != "String" && !name.starts_with("c_")
    })
}

/// As [`bare`].
pub fn bare_mut(ty: &mut Type) -> &mut Type {
    match ty {
        Type::Group(group) => bare_mut(&mut group.elem),
        Type::Paren(parenthesized) => bare_mut(&mut parenthesized.elem),
        _ => ty,
    }
}

/// What a pointer or reference points to, if that may be a class.
pub fn pointee(ty: &Type) -> Option<&Type> {
    match bare(ty) {
        Type::Ptr(pointer) => Some(&*pointer.elem),
        Type::Reference(reference) if reference.mutability.is_none() => Some(&*reference.elem),
        _ => None,
    }
    .filter(|pointee| may_be_class(pointee))
}

/// The first identifier, at any depth, that `is_wanted`.
pub fn find_ident(stream: TokenStream, is_wanted: &impl Fn(&Ident) -> bool) -> Option<Ident> {
    stream.into_iter().find_map(|token| match token {
        TokenTree::Ident(ident) => is_wanted(&ident).then_some(ident),
        TokenTree::Group(group) => find_ident(group.stream(), is_wanted),
        _ => None,
    })
}

/// Replaces identifiers at any depth. `replacement` is told whether one is the name of a lifetime.
pub fn replace_idents(
    stream: TokenStream,
    replacement: &impl Fn(&Ident, bool) -> Option<TokenStream>,
) -> TokenStream {
    let mut is_lifetime = false;
    let replace = |token: TokenTree| {
        let follows_quote = std::mem::replace(&mut is_lifetime, is_punct(&token, '\''));
        match &token {
            TokenTree::Ident(ident) => {
                replacement(ident, follows_quote).unwrap_or_else(|| token.into())
            }
            TokenTree::Group(group) => {
                refill(group, replace_idents(group.stream(), replacement)).into_token_stream()
            }
            _ => token.into(),
        }
    };
    stream.into_iter().map(replace).collect()
}

/// Spells out the lifetimes that a result type elides. Those inside function types are their own.
pub fn name_elided(stream: TokenStream, lifetime: &Lifetime) -> TokenStream {
    let mut result = TokenStream::new();
    let mut tokens = stream.into_iter().peekable();
    let mut depth = 0_usize;
    let mut function_depth = None;
    while let Some(token) = tokens.next() {
        match &token {
            TokenTree::Punct(punct)
                if punct.as_char() == '-' && punct.spacing() == Spacing::Joint =>
            {
                result.extend([token].into_iter().chain(tokens.next()));
                continue;
            }
            _ if is_punct(&token, '<') => depth += 1,
            _ if ['>', ',', '+'].into_iter().any(|end| is_punct(&token, end)) => {
                function_depth = function_depth.filter(|&start| start < depth);
                depth = depth.saturating_sub(is_punct(&token, '>').into());
            }
            _ if function_depth.is_some() => {}
            _ if ["fn", "Fn", "FnMut", "FnOnce"].iter().any(|name| is_ident(&token, name)) => {
                function_depth = Some(depth)
            }
            TokenTree::Group(group) => {
                result.extend([refill(group, name_elided(group.stream(), lifetime))]);
                continue;
            }
            _ if is_punct(&token, '\'') && tokens.next_if(|next| is_ident(next, "_")).is_some() => {
                lifetime.to_tokens(&mut result);
                continue;
            }
            _ if is_punct(&token, '&')
                && !tokens
                    .peek()
                    .is_some_and(|next| is_punct(next, '\'') || is_wrapped_lifetime(next)) =>
            {
                result.extend(quote::quote!(&#lifetime));
                continue;
            }
            _ => {}
        }
        result.extend([token]);
    }
    result
}

fn is_wrapped_lifetime(token: &TokenTree) -> bool {
    as_group(token, Delimiter::None)
        .and_then(|group| group.stream().into_iter().next())
        .is_some_and(|first| is_punct(&first, '\''))
}

/// The tokens as a person would space them.
pub fn display(tokens: impl ToTokens) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '"');
    let mut text = String::new();
    for piece in tokens.to_token_stream().to_string().split_whitespace() {
        let separates_words =
            text.ends_with(is_word) && piece.starts_with(|first| is_word(first) || first == '[');
        if separates_words || text.ends_with([',', ';']) || text.ends_with("->") || piece == "->" {
            text.push(' ');
        }
        text.push_str(piece);
    }
    text
}
