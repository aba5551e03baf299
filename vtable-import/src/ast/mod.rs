//! The parsed headers, with the gaps in libclang's view of them filled.

pub mod arguments;
mod catalog;
pub mod dumps;
mod entities;
mod libclang;
pub mod names;
mod probes;
pub mod session;
pub mod source;
mod traits;

use crate::error::{Error, Result};
use catalog::{Catalog, Root};
use clang::{Accessibility, Entity, EntityKind, TranslationUnit};
use dumps::Dumps;
pub use entities::*;
use probes::{Instance, Probes, Wanted};
use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, HashMap},
    rc::Rc,
};
use traits::Traits;
pub use traits::has_initialiser;
use vtable_abi::{Abi, Arch, Os, Target};

pub struct Ast<'tu> {
    pub target: Target,
    /// The classes that were asked for, or typedefs of them.
    pub roots: Vec<Entity<'tu>>,
    pub dumps: &'tu Dumps<'tu>,
    catalog: &'tu Catalog,
    probes: &'tu Probes,
    instances: HashMap<Entity<'tu>, Instance<'tu>>,
    wanted: RefCell<Wanted>,
    lacks_roots: Cell<bool>,
    declared: RefCell<HashMap<Entity<'tu>, Rc<[Entity<'tu>]>>>,
    traits: RefCell<HashMap<Entity<'tu>, Traits>>,
}

#[derive(Clone, Copy)]
pub struct Base<'tu> {
    pub class: Entity<'tu>,
    pub is_virtual: bool,
    pub is_public: bool,
}

impl<'tu> Ast<'tu> {
    /// `roots` is `None` for a unit of probes, which has them.
    fn new(
        unit: &'tu TranslationUnit<'tu>,
        catalog: &'tu Catalog,
        dumps: &'tu Dumps<'tu>,
        probes: &'tu Probes,
        roots: Option<&[Root<'tu>]>,
    ) -> Result<Self> {
        let is_probed = roots.is_none();
        let (roots, instances) = match roots {
            Some(roots) => (roots.to_vec(), HashMap::new()),
            None => probes::answers(unit, catalog.classes.len()),
        };
        let mut lacks_roots = false;
        for (root, name) in roots.iter().zip(&catalog.classes) {
            match root.and_then(|root| record_of(root.get_type()?)) {
                None if catalog.takes_enums && root.map(type_of).and_then(enum_of).is_some() => {}
                Some(class) if is_complete(class) => {}
                class if !is_probed && class.is_none_or(|it| it.get_template().is_some()) => {
                    lacks_roots = true;
                }
                Some(class) if class.get_template().is_none() => {
                    return Err(Error::new(format!(
                        "the header only declares `{name}`; add the header that defines it"
                    )));
                }
                _ => {
                    let cause = unit.get_diagnostics().first().map(|first| first.get_text());
                    let cause = cause.unwrap_or_else(|| "it is no class".into());
                    return Err(Error::new(format!("cannot instantiate `{name}`: {cause}")));
                }
            }
        }
        Ok(Self {
            target: target(unit)?,
            roots: roots.into_iter().flatten().collect(),
            dumps,
            catalog,
            probes,
            instances,
            wanted: RefCell::default(),
            lacks_roots: Cell::new(lacks_roots),
            declared: RefCell::default(),
            traits: RefCell::default(),
        })
    }

    /// Whether some answer so far was a stand-in, and will be right after another round of probes.
    pub fn needs_probes(&self) -> bool {
        self.lacks_roots.get() || !self.wanted.borrow().is_empty()
    }

    fn into_wanted(self) -> Wanted {
        self.wanted.into_inner()
    }

    pub fn namespace_aliases(&self) -> &BTreeMap<String, String> {
        &self.catalog.aliases
    }

    /// The declarations in the body of a class, or of the template that it is an instance of.
    pub fn declared(&self, class: Entity<'tu>) -> Rc<[Entity<'tu>]> {
        let children = || template_of(class).unwrap_or(class).get_children().into();
        self.declared.borrow_mut().entry(class).or_insert_with(children).clone()
    }

    /// What the probe of an instance found. Asks for the probe if it has not run.
    pub fn instance(&self, class: Entity<'tu>) -> Option<&Instance<'tu>> {
        let found = self.instances.get(&class);
        if found.is_none() {
            let name = names::spelled(class);
            if !self.probes.has(&name) {
                self.wanted.borrow_mut().insert(name, probes::probe(class, &self.declared(class)));
            }
        }
        found
    }

    /// Whether it has a size, if need be by instantiating it.
    pub fn complete(&self, class: Entity<'tu>) -> bool {
        if !is_complete(class) && class.get_template().is_some() {
            self.instance(class);
        }
        is_complete(class)
    }

    /// `None` for an instance whose bases no probe can name.
    pub fn bases(&self, class: Entity<'tu>) -> Option<Vec<Base<'tu>>> {
        let declared = self.declared(class);
        let specifiers = declared.iter().filter(|it| it.get_kind() == EntityKind::BaseSpecifier);
        let base = |(index, specifier): (usize, &Entity<'tu>)| {
            let probed = || *self.instance(class)?.bases.get(index)?;
            Some(Base {
                class: specifier.get_type().and_then(record_of).or_else(probed)?,
                is_virtual: specifier.is_virtual_base(),
                is_public: specifier.get_accessibility() == Some(Accessibility::Public),
            })
        };
        specifiers.enumerate().map(base).collect()
    }

    /// The members in order, with those of an instance in place of its template's. `None` if a
    /// virtual one is out of a probe's reach.
    pub fn members(&self, class: Entity<'tu>) -> Option<Vec<Entity<'tu>>> {
        let declared = self.declared(class);
        if template_of(class).is_none() {
            return Some(declared.to_vec());
        }
        let instance = self.instance(class)?;
        let mut members = Vec::new();
        for member in declared.iter() {
            match instance.members.get(member) {
                Some(member) => members.push(*member),
                None if member.is_virtual_method() => return None,
                // Their names count in the order of a Microsoft table.
                None if is_name_only(*member) => members.push(*member),
                None => {}
            }
        }
        Some(members)
    }

    /// Whether the library need not have a symbol for the function.
    pub fn is_inline(&self, function: Entity<'tu>) -> bool {
        if function.get_template().is_some() {
            // libc++ keeps some members out of its instances, and tags their symbols.
            let is_excluded = || names::declaration(function).contains("abi_tag");
            let class = function.get_semantic_parent();
            return !class.is_some_and(|class| self.is_extern_instance(class)) || is_excluded();
        }
        function.is_inline_function()
            || function.is_defaulted()
            || function.get_usr().is_some_and(|usr| self.catalog.inline_later.contains(&usr))
    }

    /// Whether a destructor is inline and has no code of its own.
    pub fn is_inline_and_empty(&self, destructor: Entity<'tu>) -> bool {
        (self.is_inline(destructor) && source::does_nothing(destructor))
            || destructor.get_usr().is_some_and(|usr| self.catalog.empty_later.contains(&usr))
    }

    pub fn is_extern_instance(&self, class: Entity<'tu>) -> bool {
        class.get_usr().is_some_and(|usr| self.catalog.extern_instances.contains(&usr))
    }

    /// The symbol as `link_name` takes it. A constructor or destructor has the one for bases.
    pub fn symbol(&self, member: Entity<'tu>) -> String {
        let symbol = match member.get_kind() {
            EntityKind::Constructor | EntityKind::Destructor => {
                member.get_mangled_names().and_then(|names| names.into_iter().next())
            }
            _ => member.get_mangled_name(),
        };
        let symbol = symbol.unwrap_or_default();
        symbol.strip_prefix(self.target.symbol_prefix()).unwrap_or(&symbol).to_owned()
    }
}

fn target(unit: &TranslationUnit<'_>) -> Result<Target> {
    let triple = unit.get_target().triple;
    let arch = match triple.split('-').next() {
        Some("x86_64") => Some(Arch::X86_64),
        Some("i386" | "i586" | "i686") => Some(Arch::X86),
        Some("aarch64" | "arm64") => Some(Arch::Aarch64),
        _ => None,
    };
    let systems = [("-linux", Os::Linux), ("-windows", Os::Windows), ("-apple", Os::Apple)];
    let os = systems.into_iter().find(|(name, _)| triple.contains(name));
    let abi = if triple.contains("-msvc") { Abi::Microsoft } else { Abi::Itanium };
    arch.zip(os).map(|(arch, (_, os))| Target { abi, arch, os }).ok_or_else(|| {
        let supported = "Linux, Windows and Apple systems on x86, x86-64 and ARM64";
        Error::new(format!("the target {triple} is not supported; vtable-rt runs on {supported}"))
    })
}
