//! C++ that makes clang instantiate a template and point at the parts of the instance. libclang
//! shows only the fields of one.
//!
//! Errors in a probe are expected. They leave the answer out.

use super::{is_function, is_record, names::spelled, record_of};
use clang::{Entity, EntityKind, EntityVisitResult, TranslationUnit};
use std::collections::{BTreeMap, HashMap};

/// The probes to run, by the instance's name.
pub type Wanted = BTreeMap<String, String>;

#[derive(Default)]
pub struct Probes(Wanted);

/// What a probe found.
#[derive(Clone, Default)]
pub struct Instance<'tu> {
    /// For each base specifier of the template, the class that it became.
    pub bases: Vec<Option<Entity<'tu>>>,
    /// The member functions and static data members, by their declaration in the template.
    pub members: HashMap<Entity<'tu>, Entity<'tu>>,
    /// Also an implicit one.
    pub destructor: Option<Entity<'tu>>,
    /// The values of the type traits in [`TRAITS`].
    pub traits: HashMap<String, bool>,
}

const TRAITS: &str = "enum Traits {
    trivial_destructor = __is_trivially_destructible(Type),
    trivial_copy = __has_trivial_copy(Type) && __is_constructible(Type, const Type&),
    trivial_value = __is_trivially_constructible(Type, Type&&)
        && __is_trivially_constructible(Type, const Type&) == __is_constructible(Type, const Type&)
};";

/// A scoped enum in an instance has no enumerators until a name is looked up in it.
const LOOK_UP: &str = "template <class T> decltype(T::vtable_none) vtable_look_up(int);
template <class T> char vtable_look_up(...);
";

impl Probes {
    pub fn add(&mut self, wanted: Wanted) {
        self.0.extend(wanted);
    }

    pub fn has(&self, instance: &str) -> bool {
        self.0.contains_key(instance)
    }

    pub fn source(&self, classes: &[String]) -> String {
        let mut source = String::from(LOOK_UP);
        for (index, class) in classes.iter().enumerate() {
            source += &format!("using vtable_class_{index} = {class};\n");
            source += &format!("enum {{ vtable_size_{index} = sizeof(vtable_class_{index}) }};\n");
            source += &format!(
                "using vtable_none_{index} = decltype(vtable_look_up<vtable_class_{index}>(0));\n"
            );
        }
        for (index, probe) in self.0.values().enumerate() {
            source += &format!("namespace vtable_probe_{index} {{\n{probe}}}\n");
        }
        source
    }
}

/// The probe for `instance`, whose template declares `declared`.
pub fn probe(instance: Entity<'_>, declared: &[Entity<'_>]) -> String {
    let mut probe = format!("using Type = {};\n{TRAITS}\n", spelled(instance));
    probe += "enum Destructor { size = sizeof((static_cast<Type*>(nullptr)->~Type(), 0)) };\n";
    let bases = declared.iter().filter(|child| child.get_kind() == EntityKind::BaseSpecifier);
    for (index, base) in bases.enumerate() {
        if let Some(base) = base_in_instance(instance, *base) {
            probe += &format!("using Base{index} = {base};\n");
        }
    }
    let is_member = |child: &&Entity<'_>| {
        use EntityKind::{Constructor, Destructor, VarDecl};
        let kind = child.get_kind();
        kind == VarDecl || (is_function(**child) && kind != Constructor && kind != Destructor)
    };
    let mut names: Vec<_> =
        declared.iter().filter(is_member).filter_map(Entity::get_name).collect();
    names.retain(|name| !name.contains("type-parameter"));
    names.sort_unstable();
    names.dedup();
    let uses: String = names.iter().map(|name| format!("    using Type::{name};\n")).collect();
    // An implicit default constructor would hide the inherited one.
    let constructors = "    using Type::Type;\n    Members(Members** = nullptr);\n";
    probe + &format!("struct Members : Type {{\n{constructors}{uses}}};\n")
}

/// How a probe can name what a base specifier of the template became.
fn base_in_instance(instance: Entity<'_>, specifier: Entity<'_>) -> Option<String> {
    let written = specifier.get_type()?.get_canonical_type();
    if let Some(class) = record_of(written) {
        return Some(spelled(class));
    }
    let name = written.get_display_name();
    if let Some(index) = name.strip_prefix("type-parameter-0-") {
        let is_primary = instance.get_template()?.get_kind() == EntityKind::ClassTemplate;
        let arguments = instance.get_type()?.get_template_argument_types()?;
        let argument = (*arguments.get(index.parse::<usize>().ok()?)?)?;
        return is_primary.then(|| argument.get_canonical_type().get_display_name());
    }
    // A base's own name is a member of it, unless that of the instance hides it.
    let template = written.get_declaration()?.get_name()?;
    (Some(&template) != instance.get_name().as_ref()).then(|| format!("Type::{template}"))
}

/// The classes that were asked for, and the instances.
pub fn answers<'tu>(
    unit: &'tu TranslationUnit<'tu>,
    classes: usize,
) -> (Vec<Option<Entity<'tu>>>, HashMap<Entity<'tu>, Instance<'tu>>) {
    let (mut roots, mut instances) = (vec![None; classes], HashMap::new());
    for child in unit.get_entity().get_children().into_iter().filter(Entity::is_in_main_file) {
        let name = child.get_name().unwrap_or_default();
        if let Some(index) = numbered(&name, "vtable_class_") {
            roots[index] = Some(child).filter(|alias| !alias.is_invalid_declaration());
        } else if child.get_kind() == EntityKind::Namespace {
            instances.extend(instance(child));
        }
    }
    (roots, instances)
}

fn numbered(name: &str, prefix: &str) -> Option<usize> {
    name.strip_prefix(prefix)?.parse().ok()
}

fn instance(namespace: Entity<'_>) -> Option<(Entity<'_>, Instance<'_>)> {
    let children = namespace.get_children();
    let class = record_of(children.first()?.get_type()?)?;
    let mut found = Instance::default();
    for child in children {
        let name = child.get_name().unwrap_or_default();
        if let Some(index) = numbered(&name, "Base") {
            found.bases.resize(index, None);
            found.bases.push(child.get_type().and_then(record_of));
        } else if name == "Traits" {
            let value = |constant: Entity<'_>| {
                Some((constant.get_name()?, constant.get_enum_constant_value()?.0 != 0))
            };
            found.traits = child.get_children().into_iter().filter_map(value).collect();
        } else if name == "Destructor" || is_record(child) {
            child.visit_children(|part, _| {
                let referenced = part.get_reference();
                let overloads = referenced.and_then(|set| set.get_overloaded_declarations());
                for member in overloads.into_iter().flatten().chain(referenced) {
                    add_member(&mut found, class, member);
                }
                EntityVisitResult::Recurse
            });
        }
    }
    Some((class, found))
}

fn add_member<'tu>(found: &mut Instance<'tu>, class: Entity<'tu>, member: Entity<'tu>) {
    let owner = member.get_semantic_parent().and_then(|parent| record_of(parent.get_type()?));
    if owner != Some(class) {
        return;
    }
    if member.get_kind() == EntityKind::Destructor {
        found.destructor = Some(member);
    }
    if let Some(declared) = member.get_template() {
        found.members.insert(declared.get_canonical_entity(), member);
    }
}
