//! The slots through which callers reach a method or the destructor of a shadowed class.

use crate::{
    errors::near_name,
    expand::tables::covariance::Numbering,
    model::{MethodFlags, Model, Words},
    tokens::replace_idents,
};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Type;
use vtable_abi::{
    DESTRUCTOR,
    tables::{Position, Role},
};

/// A slot in the tables of a subobject's class.
#[derive(Clone, Copy)]
pub struct Site {
    subobject: usize,
    position: Position,
    /// The subobject that starts with the vptr.
    vptr: usize,
}

/// A virtual method of the shadowed class.
pub struct Target {
    pub flags: MethodFlags,
    /// The nearest subobject whose class has a constant for the signature.
    pub declarer: usize,
    /// The last belongs to the base that introduced it.
    pub sites: Vec<Site>,
}

/// The shadowed class.
pub struct Shadowed<'a> {
    pub model: &'a Model,
    pub class: &'a Type,
}

impl Shadowed<'_> {
    /// The model's expressions call the class `Self`.
    fn outside(&self, tokens: TokenStream) -> TokenStream {
        replace_idents(tokens, &|name, _| (name == "Self").then(|| self.class.to_token_stream()))
    }

    pub fn class_of(&self, subobject: usize) -> TokenStream {
        self.outside(self.model.class_of(subobject))
    }

    pub fn route(&self, site: Site) -> TokenStream {
        self.outside(self.model.route_to(site.vptr))
    }

    fn site(&self, subobject: usize, position: Position) -> Site {
        let object = self.model.object();
        let table = &self.model.all_tables[object[subobject].class].tables[position.table];
        Site { subobject, position, vptr: object.embed(subobject, table.subobject) }
    }

    /// The `Site` expression.
    pub fn describe(&self, site: Site, method: &str, function: &TokenStream) -> TokenStream {
        let Model { public, runtime, all_tables, target, .. } = self.model;
        let (class, route) = (self.class_of(site.subobject), self.route(site));
        let words = Words::new(&all_tables[self.model.object()[site.subobject].class], target.abi);
        let (table, slot) =
            (site.position.table, Numbering::new(self.model, &words, &class).slot(site.position));
        quote!(#runtime::Site {
            method: #method,
            route: #route,
            class: <#class as #public::Class>::INFO,
            table: #table,
            slot: #slot,
            function: #function,
        })
    }

    /// A caller goes through the slot of the declaration that it sees, so each of them counts.
    pub fn method(&self, key: &str) -> Result<Target, String> {
        let (model, object, class) = (self.model, self.model.object(), &self.model.own().name);
        let declarations = object.iter().enumerate().filter_map(|(subobject, it)| {
            let methods = &model.ancestry[it.class].methods;
            let index = methods.iter().position(|it| it.key == key && it.flags.is_virtual)?;
            Some((subobject, &methods[index], model.all_tables[it.class].call_sites[index]?))
        });
        let mut declarations: Vec<_> = declarations.collect();
        let all = declarations.clone();
        let overridden = |outer| all.iter().filter(|it| object.contains(outer, it.0)).count();
        declarations.sort_by_key(|it| core::cmp::Reverse(overridden(it.0)));
        let Some(&(nearest, method, _)) = declarations.first() else {
            return Err(self.no_such_method(key));
        };
        let problem = if overridden(nearest) < all.len() {
            "comes from more than one base; shadow the base that you mean"
        } else if method.flags.is_final || model.own().flags.is_final {
            "is final, so calls skip the table; shadow a base in which it is not"
        } else if method.flags.is_variadic {
            "ends in `...`, and stable Rust cannot define such a function; remove this method"
        } else if all.iter().any(|it| it.1.result != method.result) {
            "has a covariant result; shadow the base that introduces it"
        } else {
            let sites = declarations.iter().map(|it| self.site(it.0, it.2));
            let declarer = declarations
                .iter()
                .find(|it| !it.1.flags.repeats_signature)
                .map_or(nearest, |it| it.0);
            return Ok(Target { flags: method.flags, declarer, sites: distinct(sites) });
        };
        Err(format!("`{class}::{key}` {problem}"))
    }

    fn no_such_method(&self, key: &str) -> String {
        let methods = self.model.ancestry.summaries().flat_map(|class| &class.methods);
        let virtuals = methods.filter(|it| it.flags.is_virtual && it.key != DESTRUCTOR);
        let fix = match near_name(key, virtuals.map(|it| &*it.key)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "declare it there with `#[virt]`, or remove `#[overrides]`".into(),
        };
        format!("`{}` has no virtual method `{key}`; {fix}", self.model.own().name)
    }

    /// A virtual base that shares a vptr here may have its own in a subclass, so it counts too.
    pub fn destructors(&self) -> Vec<Site> {
        let object = self.model.object();
        let mut sites = Vec::new();
        for root in (0..object.len()).filter(|&at| at == 0 || object.is_virtual(at)) {
            let tables = &self.model.all_tables[object[root].class].tables;
            for (table, contents) in tables.iter().enumerate() {
                let slots = contents.slots.iter().enumerate();
                let slots = slots.filter(|(_, slot)| slot.role != Role::Method);
                sites.extend(slots.map(|(slot, _)| self.site(root, Position { table, slot })));
            }
        }
        distinct(sites.into_iter())
    }
}

/// Leaves out what is certainly a repetition. The runtime knows which bases share a vptr.
fn distinct(sites: impl Iterator<Item = Site>) -> Vec<Site> {
    let mut kept = Vec::<Site>::new();
    for site in sites {
        kept.retain(|it| (it.vptr, it.position.slot) != (site.vptr, site.position.slot));
        kept.push(site);
    }
    kept
}
