//! A class with its ancestry, checked and repaired so that expanding it cannot fail.

mod ancestry;
mod bases;
mod block;
mod carried;
mod inherited;
mod limits;
mod overrides;
mod partial;
mod recursion;
mod summary;
mod virtual_bases;
mod words;

pub use ancestry::Ancestry;
pub use inherited::inherited_methods;
pub use overrides::Resolved;
pub use summary::{MethodFlags, Summary};
pub use words::Words;

use crate::{
    errors::Errors,
    parse::{ClassOptions, Impl, Member, Method, Mode, PartialOptions, Request, Struct},
    tokens::{instance_of, is_scalar, located, name_of},
};
use proc_macro2::TokenStream;
use quote::quote;
use summary::{BaseSummary, ClassFlags};
use vtable_abi::{
    Abi, ClassId, DESTRUCTOR, Dispatch, Object, Target,
    passing::CopyConstructor,
    tables::{self, Slot, Tables},
};

pub struct Model {
    pub mode: Mode,
    /// The path of `vtable_rt`.
    pub public: TokenStream,
    /// The path of its hidden module.
    pub runtime: TokenStream,
    /// The platform, with this class's ABI.
    pub target: Target,
    /// The ABI of the platform's own C++ runtime.
    pub native_abi: Abi,
    /// What its options say of its copy constructor.
    pub copy: Option<CopyConstructor>,
    pub partial: PartialOptions,
    pub class: Struct,
    /// The bases that were accepted.
    pub bases: Vec<(Member, ClassId)>,
    pub block: Impl,
    /// For each method of `block`, what it inherits.
    pub resolved: Vec<Resolved>,
    pub ancestry: Ancestry,
    /// This class in `ancestry`.
    pub id: ClassId,
    /// The tables of every class in `ancestry`.
    pub all_tables: Vec<Tables>,
    pub words: Words,
}

impl Model {
    pub fn new(request: Request, errors: &mut Errors) -> Option<Self> {
        let Request { runtime, target: native, mode, .. } = &request;
        // The first link of the chain has reported what is wrong with the struct.
        let mut reported = Errors::default();
        let options = match mode {
            Mode::Pod => ClassOptions::parse_pod(request.options.clone(), &mut reported),
            _ => ClassOptions::parse(request.options.clone(), &mut reported),
        };
        let class = Struct::parse(request.structure.clone(), &mut reported)?;
        let mut block = block::accept(&request, &class, errors)?;

        // What rustc finds wrong in generated code is then shown at the class's name.
        let public = located(runtime, class.ident.span());

        let mut ancestry = Ancestry::default();
        let (bases, abi) = bases::accept(&request, &class, &options, &mut ancestry, errors);
        limits::check_methods(&class, &mut block.methods, &ancestry, errors);
        if request.carried.len() < class.bases.len() {
            block::stub_bodies(&mut block, errors);
        }
        let inherited = |flag: fn(&ClassFlags) -> bool| {
            bases.iter().any(|&(_, base)| flag(&ancestry[base].flags))
        };
        let is_partial = partial::states_anything(&options, &class, &mut block, errors)
            || (options.is_extern.is_some() && ancestry.summaries().any(|it| it.flags.is_partial));
        let mut flags = ClassFlags {
            is_partial,
            is_sized: options.partial.size.is_some(),
            has_length: options.partial.slots.is_some(),
            has_own_destructor: (block.methods.iter())
                .any(|it| it.is_destructor() && (it.body.is_some() || it.is_linked())),
            is_inert: *mode == Mode::Pod
                || (!is_partial
                    && block.has_empty_destructor()
                    && class.data().all(|field| is_scalar(&field.ty))
                    && !inherited(|flags| !flags.is_inert)),
            has_table: !options.partial.tables.is_empty(),
            is_named: options.name.is_some() && !class.is_template(),
            is_struct: options.is_struct.is_some(),
            is_final: options.is_final.is_some(),
            is_extern: options.is_extern.is_some(),
            is_exported: options.export.is_some() && !class.is_template(),
            is_pod: *mode == Mode::Pod,
            lacks_constructor: options.no_vtordisp.is_some(),
            is_imported: options.dllimport.is_some(),
            is_send: options.send.is_some() || inherited(|flags| flags.is_send),
            is_sync: options.sync.is_some() || inherited(|flags| flags.is_sync),
            is_microsoft: abi == Abi::Microsoft,
            is_generic: !class.generics.params.is_empty(),
            has_fields: is_partial || class.data().next().is_some(),
            is_broken: bases.len() < class.bases.len()
                || !reported.is_empty()
                || class.tuple_fields.is_some()
                || inherited(|flags| flags.is_broken),
        };

        let base_ids: Vec<_> = bases.iter().map(|&(_, base)| base).collect();
        let resolved = overrides::resolve(
            &mut block.methods,
            &class,
            flags,
            options.convention,
            &ancestry,
            &base_ids,
            errors,
        );
        block::add_direct_stubs(&mut block, &resolved, errors);
        recursion::check(&block.methods, &class, &ancestry, errors);
        flags.is_broken |= !errors.is_empty();

        let base_summary = |(member, base): &(Member, ClassId)| BaseSummary {
            id: ancestry[*base].id,
            instance: instance_of(&member.ty),
            field: name_of(&member.ident),
            is_virtual: member.is_virtual,
        };
        let summary = Summary {
            id: request.id,
            name: options
                .name
                .filter(|_| flags.is_named)
                .map_or_else(|| class.name(), |(name, _)| name.to_string()),
            rust_name: class.name(),
            flags,
            bases: bases.iter().map(base_summary).collect(),
            methods: resolved.iter().map(|resolved| resolved.summary.clone()).collect(),
        };
        let id = ancestry.add(summary);
        let all_tables = tables::build(&ancestry.hierarchy, abi);
        let mut model = Self {
            mode: *mode,
            runtime: quote!(#public::__private),
            public,
            target: Target { abi, ..*native },
            native_abi: native.abi,
            copy: options.copy,
            partial: options.partial,
            words: Words::new(&all_tables[id], abi),
            all_tables,
            class,
            bases,
            block,
            resolved,
            ancestry,
            id,
        };
        model.check_inherited_bodies(errors);
        model.check_final_overriders(errors);
        model.check_partial(options.export, errors);
        if model.has_partial_part() && !errors.is_empty() {
            model.ancestry.mark_broken(id);
        }
        model.supply_members();
        Some(model)
    }

    pub fn own(&self) -> &Summary {
        &self.ancestry[self.id]
    }

    pub fn tables(&self) -> &Tables {
        &self.all_tables[self.id]
    }

    pub fn object(&self) -> Object<'_> {
        self.ancestry.hierarchy.object(self.id)
    }

    fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.tables().tables.iter().flat_map(|table| &table.slots)
    }

    pub fn is_polymorphic(&self) -> bool {
        self.ancestry.hierarchy.is_polymorphic(self.id)
    }

    pub fn has_virtual_destructor(&self) -> bool {
        self.ancestry.hierarchy.has_virtual_destructor(self.id)
    }

    pub fn is_abstract(&self) -> bool {
        !self.own().flags.is_broken && self.has_pure_slot(self.id)
    }

    fn has_pure_slot(&self, class: ClassId) -> bool {
        let is_pure = |slot: &Slot| {
            self.ancestry.hierarchy[slot.overrider.class].methods[slot.overrider.method].dispatch
                == Dispatch::Pure
        };
        self.all_tables[class].tables.iter().flat_map(|table| &table.slots).any(is_pure)
    }

    /// The user's `drop`, with its flags.
    pub fn destructor(&self) -> Option<(&Method, MethodFlags)> {
        let index = self.block.methods.iter().position(Method::is_destructor)?;
        Some((&self.block.methods[index], self.resolved[index].summary.flags))
    }

    /// The classes whose C++ bodies an object of this class would need but cannot link.
    fn unreachable_bodies(&self) -> impl Iterator<Item = (ClassId, String)> {
        let in_slots = self.slots().map(|slot| {
            (
                slot.overrider.class,
                self.ancestry.method(slot.overrider.class, slot.overrider.method),
            )
        });
        let destructors = self.ancestry.hierarchy.ids().flat_map(|class| {
            self.ancestry[class]
                .methods
                .iter()
                .filter(|method| method.key == DESTRUCTOR)
                .map(move |method| (class, method.clone()))
        });
        // The table of the most derived partial class has the virtual methods of the others too.
        let unreachable = in_slots.chain(destructors).filter(|(class, method)| {
            method.flags.is_unreachable
                && !(method.flags.is_virtual && self.ancestry[*class].flags.is_partial)
        });
        unreachable.map(|(class, method)| (class, method.key.replace(DESTRUCTOR, "drop")))
    }

    /// Whether Rust can build and destroy a complete object.
    pub fn is_concrete(&self) -> bool {
        self.mode != Mode::Pod
            && !self.is_abstract()
            && (!self.is_partial() || self.own().flags.is_broken || self.is_buildable())
            && (!self.own().flags.is_extern || self.unreachable_bodies().next().is_none())
    }

    fn check_inherited_bodies(&self, errors: &mut Errors) {
        // A base defined in Rust has reported what it lacks.
        if !self.own().flags.is_extern
            && self.bases.iter().any(|&(_, base)| self.ancestry[base].flags.is_extern)
            && self.ancestry.summaries().any(|class| class.flags.is_extern && !class.flags.is_named)
            && let Some((class, method)) = self.unreachable_bodies().next()
        {
            let base = &self.ancestry[class].name;
            errors.on(&self.class.ident, format!("this class needs the C++ body of `{base}::{method}`; add `name = \"…\"` to the `#[class]` of `{base}` so that it can be found"));
        }
    }
}
