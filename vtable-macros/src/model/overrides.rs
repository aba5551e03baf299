//! Matches each method with what it overrides, and checks that it says so.

use super::{
    Ancestry,
    inherited::{Inherited, Within, inherited_methods, is_repeated, to_match},
    summary::{ClassFlags, MethodFlags, MethodSummary, Summary},
};
use crate::{
    errors::{Errors, near_name},
    parse::{Kind, Method, Signature, Struct},
    tokens::{hash, last_segment, name_of, pointee},
};
use std::collections::{BTreeMap, HashSet};
use vtable_abi::{ClassId, Convention, DESTRUCTOR};

pub struct Resolved {
    pub summary: MethodSummary,
    /// The declarations that its signature must match, each with its `result`.
    pub overridden: Vec<(Within, u64)>,
    /// Whether it was meant to be virtual, and is not because of a mistake.
    pub lacks_slot: bool,
}

impl Resolved {
    /// The overridden declarations whose results may point to another class than its own.
    pub fn covariant(&self) -> impl Iterator<Item = Within> {
        self.overridden.iter().filter(|it| self.differs_from(it.1)).map(|it| it.0)
    }

    /// The others, whose signatures must be the same.
    pub fn invariant(&self) -> impl Iterator<Item = Within> {
        self.overridden.iter().filter(|it| !self.differs_from(it.1)).map(|it| it.0)
    }

    fn differs_from(&self, inherited: u64) -> bool {
        self.summary.result != inherited && self.summary.result != 0 && inherited != 0
    }
}

pub fn resolve(
    methods: &mut Vec<Method>,
    class: &Struct,
    flags: ClassFlags,
    convention: Option<Convention>,
    ancestry: &Ancestry,
    bases: &[ClassId],
    errors: &mut Errors,
) -> Vec<Resolved> {
    let mut names = HashSet::new();
    methods.retain(|method| {
        let is_first = names.insert(method.name());
        if !is_first {
            errors.on(&method.ident, format!("`{0}` is declared twice; give overloads their own Rust names and the same `name = \"{0}\"`", method.name()));
        }
        is_first
    });
    let resolver = Resolver {
        class,
        flags,
        convention,
        ancestry,
        inherited: inherited_methods(ancestry, bases),
        has_virtual_bases: class.bases.iter().any(|base| base.is_virtual)
            || bases.iter().any(|&base| !ancestry.hierarchy.virtual_bases(base).is_empty()),
    };
    methods.iter_mut().map(|method| resolver.resolve(method, errors)).collect()
}

struct Resolver<'a> {
    class: &'a Struct,
    flags: ClassFlags,
    convention: Option<Convention>,
    ancestry: &'a Ancestry,
    inherited: BTreeMap<&'a str, Vec<Inherited<'a>>>,
    has_virtual_bases: bool,
}

impl Resolver<'_> {
    fn resolve(&self, method: &mut Method, errors: &mut Errors) -> Resolved {
        self.check_body(method, errors);
        let key = if method.is_destructor() { DESTRUCTOR.into() } else { method.name() };
        let inherited =
            self.inherited.get(&*key).filter(|_| !method.is_broken).map_or(&[][..], Vec::as_slice);
        let is_marked = self.check_attribute(method, inherited, errors);

        let convention = method.options.convention.or(self.convention).unwrap_or_default();
        let needs_name = method.body.is_none()
            && !method.is_linked()
            && !(self.flags.has_table && method.kind != Kind::Plain)
            && (method.options.pure.is_none() || method.is_destructor());
        let result = errors.keep(self.result(method, inherited));
        let mut summary = MethodSummary {
            cpp_name: method.options.name.clone().unwrap_or_else(|| key.clone()),
            cpp_signature: (method.options.signature.as_ref())
                .map(|(it, _)| it.to_string())
                .unwrap_or_default(),
            key,
            result: result.unwrap_or(0),
            flags: MethodFlags {
                is_virtual: method.kind != Kind::Plain,
                is_public: matches!(method.vis, syn::Visibility::Public(_))
                    || inherited.iter().any(|inherited| inherited.method.flags.is_public),
                is_pure: method.options.pure.is_some(),
                is_numbered: method.options.slot.is_some(),
                is_final: method.options.is_final.is_some(),
                is_unsafe: method
                    .signature
                    .as_ref()
                    .is_some_and(|signature| signature.unsafety.is_some()),
                is_raw: method.signature.as_ref().is_some_and(Signature::has_raw_receiver),
                is_variadic: method.signature.as_ref().is_some_and(|it| it.variadic.is_some()),
                // After a mistake, Rust types in the signature are no second one.
                is_rust: method.options.rust.is_some() || (!is_marked && inherited.is_empty()),
                is_const: method.options.is_const,
                is_stdcall: convention == Convention::Stdcall,
                is_cdecl: convention == Convention::Cdecl,
                is_from_cpp: self.flags.is_extern
                    || inherited.iter().any(|inherited| inherited.method.flags.is_from_cpp),
                repeats_signature: false,
                is_unreachable: self.flags.is_extern && !self.flags.is_named && needs_name,
            },
        };
        let overrides = method.kind != Kind::Plain;
        if let (true, Some(first)) = (overrides, inherited.first()) {
            let MethodFlags { is_rust, is_const, is_stdcall, is_cdecl, .. } = first.method.flags;
            summary.flags =
                MethodFlags { is_rust, is_const, is_stdcall, is_cdecl, ..summary.flags };
            summary.cpp_name.clone_from(&first.method.cpp_name);
            if summary.cpp_signature.is_empty() {
                summary.cpp_signature.clone_from(&first.method.cpp_signature);
            }
            if let Some(message) = inherited
                .iter()
                .find_map(|inherited| self.mismatch(method, summary.flags, inherited))
            {
                errors.on(&method.ident, message);
            }
        }
        summary.flags.is_from_cpp |= self.flags.is_exported && !summary.flags.is_rust;
        let overridden =
            to_match(if is_marked && result.is_some() { inherited } else { &[] }, summary.result);
        summary.flags.repeats_signature = !overridden.is_empty()
            && is_repeated(inherited, summary.result, self.has_virtual_bases);
        let lacks_slot = method.kind == Kind::Plain && (method.is_broken || !is_marked);
        Resolved { summary, overridden, lacks_slot }
    }

    /// Stands for the name of the class that the result points to.
    fn result(&self, method: &Method, inherited: &[Inherited<'_>]) -> syn::Result<u64> {
        let output = method.signature.as_ref().and_then(|signature| signature.output.as_ref());
        let Some(class) = output.and_then(pointee).and_then(last_segment) else { return Ok(0) };
        let is_own = class.ident == "Self" || class.ident == self.class.ident;
        let result = hash(if is_own { self.class.name() } else { name_of(&class.ident) });
        // Slots are numbered once for all instances.
        if self.class.is_template() && inherited.iter().any(|path| path.method.result != result) {
            let message = "a class with type parameters cannot have a covariant result; return the type that its base does";
            return if is_own { Err(syn::Error::new_spanned(class, message)) } else { Ok(0) };
        }
        Ok(result)
    }

    fn check_body(&self, method: &mut Method, errors: &mut Errors) {
        let is_constructor = method.signature.as_ref().is_some_and(Signature::is_constructor);
        let has_parameters =
            method.signature.as_ref().is_some_and(|signature| !signature.parameters.is_empty());
        let is_pure = method.options.pure.is_some() && !method.is_destructor();
        if let Some(symbol) =
            method.link_name.as_ref().filter(|_| !self.flags.is_extern || method.body.is_some())
        {
            errors.on(symbol, "`link_name` is for a method without a body, in a `#[class(unsafe(extern))]`; remove it");
            method.link_name = None;
            if method.body.is_none() {
                method.stub_body(errors);
            }
        }
        let has_other = method.body.is_some() || method.link_name.is_some();
        if let Some(address) = method.options.address.take_if(|_| has_other) {
            errors.at(
                address.span,
                "`address` is for a method without a body or `link_name`; remove one",
            );
        }
        if let Some(span) = method.options.rust.filter(|_| self.flags.is_extern) {
            errors.at(span, "C++ fills the slots of an `extern` class; remove `rust`");
        }
        let problem = if method.body.is_some() || method.is_linked() || is_pure {
            return;
        } else if !self.flags.is_extern && method.kind != Kind::Plain && !method.is_destructor() {
            "add one, or make the method `pure`"
        } else if !self.flags.is_extern {
            "add one, since only a `#[class(unsafe(extern))]` gets its bodies from C++"
        } else if method.kind != Kind::Plain || method.is_destructor() {
            return;
        } else if !is_constructor || has_parameters {
            "add `#[link_name = \"…\"]` with its C++ symbol, or a body that stands in for an inline one"
        } else if !self.flags.is_named {
            "add `name = \"…\"` to `#[class]`, so that its C++ symbol can be derived"
        } else {
            return;
        };
        errors.on(&method.ident, format!("`{}` has no body; {problem}", method.ident));
        method.stub_body(errors);
    }

    /// Whether the method has the attribute that its name calls for.
    fn check_attribute(
        &self,
        method: &mut Method,
        inherited: &[Inherited<'_>],
        errors: &mut Errors,
    ) -> bool {
        let name = method.name();
        match (method.kind, inherited.first()) {
            (Kind::Plain | Kind::New, None) | (Kind::Override, Some(_)) => return true,
            (Kind::Override, None) if self.flags.is_broken => {}
            (Kind::Override, None) => {
                let candidates =
                    self.inherited.keys().map(|&key| if key == DESTRUCTOR { "drop" } else { key });
                let declares_it =
                    |base: &Summary| base.methods.iter().any(|method| method.key == name);
                let fix = match (
                    self.ancestry.summaries().find(|base| declares_it(base)),
                    near_name(&name, candidates),
                ) {
                    (Some(base), _) => format!("add `#[virt]` to `{}::{name}`", base.name),
                    (None, Some(near)) => format!("did you mean `{near}`?"),
                    (None, None) => "declare it with `#[virt]`, or correct the name".into(),
                };
                errors.on(
                    &method.ident,
                    format!(
                        "`{name}` overrides nothing in the bases of `{}`; {fix}",
                        self.class.ident
                    ),
                );
            }
            (kind, Some(hidden)) => {
                let base = &self.ancestry[hidden.class].name;
                let fix = if kind == Kind::New {
                    "replace `#[virt]` with `#[overrides]`"
                } else {
                    "add `#[overrides]`"
                };
                let or_rename =
                    if method.is_destructor() { "" } else { ", or choose another name" };
                errors.on(
                    &method.ident,
                    format!("`{name}` would hide the virtual `{base}::{name}`; {fix}{or_rename}"),
                );
            }
        }
        false
    }

    fn mismatch(
        &self,
        method: &Method,
        own: MethodFlags,
        inherited: &Inherited<'_>,
    ) -> Option<String> {
        let base = format!("`{}::{}`", self.ancestry[inherited.class].name, method.name());
        let theirs = inherited.method.flags;
        Some(if theirs.is_final {
            format!("{base} is `final` and cannot be overridden; remove this method, or `final`")
        } else if theirs.is_variadic && !own.is_variadic {
            format!(
                "{base} ends in `...`, and stable Rust cannot define such a function; remove this method to inherit it"
            )
        } else if own.is_variadic && !theirs.is_variadic {
            format!("{base} is not variadic; remove `...` here")
        } else if theirs.is_raw != own.is_raw {
            let receiver = if theirs.is_raw { "this: *mut Self" } else { "&self" };
            format!("{base} takes `{receiver}`; write the same here")
        } else if theirs.is_unsafe != own.is_unsafe {
            let (state, fix) = if theirs.is_unsafe { ("", "add") } else { ("not ", "remove") };
            format!("{base} is {state}an `unsafe fn`; {fix} `unsafe` here")
        } else if (theirs.is_rust, theirs.convention()) != (own.is_rust, own.convention())
            && !method.is_destructor()
        {
            format!(
                "{base} is called differently from the other inherited method of that name; give both the same `rust` and convention options"
            )
        } else {
            return None;
        })
    }
}
