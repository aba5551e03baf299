//! What one walk over the headers' namespaces finds: classes by name, and facts that libclang does
//! not show on a declaration itself.

use super::{
    is_destructor, is_record,
    names::{is_nameable, qualified},
    record_of,
    source::does_nothing,
    tag_of,
};
use crate::error::{Error, Result};
use clang::{Entity, EntityKind, TranslationUnit, Usr, source::SourceRange};
use std::collections::{BTreeMap, HashSet};

#[derive(Default)]
pub struct Catalog {
    /// The classes that were asked for, as C++ source.
    pub classes: Vec<String>,
    /// Whether those may be enums too.
    pub takes_enums: bool,
    /// Methods that are defined `inline` after their class.
    pub inline_later: HashSet<Usr>,
    /// The destructors among those that do nothing.
    pub empty_later: HashSet<Usr>,
    /// Instances that are declared `extern template`.
    pub extern_instances: HashSet<Usr>,
    /// Namespace aliases in the global namespace, with what they stand for.
    pub aliases: BTreeMap<String, String>,
    /// Each by its name after those of the other namespaces around it.
    inline_namespaces: HashSet<String>,
}

/// What a name stands for: a class, and the typedef that it went through. `None` for a template
/// instance, which takes a probe.
pub type Root<'tu> = Option<Entity<'tu>>;

impl Catalog {
    pub fn new<'tu>(
        unit: &'tu TranslationUnit<'tu>,
        names: &[String],
        takes_enums: bool,
    ) -> Result<(Self, Vec<Root<'tu>>)> {
        let (mut catalog, mut types) = (Self { takes_enums, ..Self::default() }, Vec::new());
        catalog.walk(unit.get_entity(), "", &mut types);
        let (mut roots, mut has_nested) = (Vec::new(), false);
        for written in names {
            let name = catalog.without_alias(written.trim().trim_start_matches("::"));
            let name = catalog.without_inline_namespaces(&name);
            let probed = name.contains('<').then(|| name.clone());
            if let Some(name) = probed.or_else(|| member_of_typedef(&types, &name)) {
                catalog.classes.push(as_source(&name)?);
                roots.push(None);
                continue;
            }
            if !has_nested && !types.iter().any(|(known, _)| *known == name) {
                add_nested(&mut types);
                has_nested = true;
            }
            for found in find(&types, &name, takes_enums)? {
                catalog.classes.push(source_name(found));
                roots.push(Some(found));
            }
        }
        Ok((catalog, roots))
    }

    fn walk<'tu>(&mut self, scope: Entity<'tu>, prefix: &str, types: &mut Named<'tu>) {
        for child in scope.get_children() {
            let name = || child.get_name().unwrap_or_default();
            match child.get_kind() {
                EntityKind::Namespace if !child.is_inline_namespace() && !child.is_anonymous() => {
                    self.walk(child, &format!("{prefix}{}::", name()), types);
                }
                EntityKind::Namespace | EntityKind::LinkageSpec | EntityKind::UnexposedDecl => {
                    if child.is_inline_namespace() {
                        self.inline_namespaces.insert(format!("{prefix}{}::", name()));
                    }
                    self.walk(child, prefix, types);
                }
                EntityKind::NamespaceAlias if prefix.is_empty() => {
                    let target = child.get_children().pop().and_then(|last| last.get_reference());
                    self.aliases.extend(target.map(|target| (name(), qualified(target))));
                }
                EntityKind::Method
                | EntityKind::Constructor
                | EntityKind::Destructor
                | EntityKind::ConversionFunction => {
                    let is_in_class = child.get_semantic_parent().is_some_and(is_record);
                    if is_in_class && child.is_inline_function() {
                        self.inline_later.extend(child.get_usr());
                        if is_destructor(child) && does_nothing(child) {
                            self.empty_later.extend(child.get_usr());
                        }
                    }
                }
                _ if is_record(child) && child.get_template().is_some() => {
                    let is_extern = first_token(child).is_some_and(|token| token == "extern");
                    self.extern_instances.extend(is_extern.then(|| child.get_usr()).flatten());
                }
                // `class Outer::Inner { … };` is found through `Outer`.
                _ if is_type(child) && !child.get_semantic_parent().is_some_and(is_record) => {
                    types.push((format!("{prefix}{}", name()), child));
                }
                _ => {}
            }
        }
    }

    fn without_alias(&self, name: &str) -> String {
        let replaced = name
            .split_once("::")
            .and_then(|(first, rest)| Some(format!("{}::{rest}", self.aliases.get(first)?)));
        replaced.unwrap_or_else(|| name.into())
    }

    fn without_inline_namespaces(&self, name: &str) -> String {
        name.split_inclusive("::").fold(String::new(), |outer, part| {
            let longer = format!("{outer}{part}");
            if self.inline_namespaces.contains(&longer) { outer } else { longer }
        })
    }
}

type Named<'tu> = Vec<(String, Entity<'tu>)>;

fn is_type(entity: Entity<'_>) -> bool {
    use EntityKind::{ClassTemplate, EnumDecl, TypeAliasDecl, TypedefDecl};
    is_record(entity)
        || matches!(entity.get_kind(), TypedefDecl | TypeAliasDecl | ClassTemplate | EnumDecl)
}

fn first_token(entity: Entity<'_>) -> Option<String> {
    let start = entity.get_range()?.get_start();
    Some(SourceRange::new(start, start).tokenize().first()?.get_spelling())
}

fn add_nested(types: &mut Named<'_>) {
    let mut next = 0;
    while let Some((outer, entity)) = types.get(next).cloned() {
        next += 1;
        if is_record(entity) && entity.is_definition() {
            let nested = entity.get_children().into_iter().filter(|child| is_type(*child));
            for child in nested.map(|child| child.get_definition().unwrap_or(child)) {
                types.extend(child.get_name().map(|name| (format!("{outer}::{name}"), child)));
            }
        }
    }
}

/// `Alias::Inner` with its namespaces. Only a probe can look into what the typedef stands for.
fn member_of_typedef(types: &Named<'_>, name: &str) -> Option<String> {
    let (outer, inner) = name.rsplit_once("::").filter(|_| !name.ends_with('*'))?;
    let ending = format!("::{outer}");
    let mut meant = types.iter().filter(|(known, _)| known == outer || known.ends_with(&ending));
    let (known, _) = meant.clone().next()?;
    let is_typedef = |it: &Entity<'_>| it.get_typedef_underlying_type().is_some();
    let is_namespace = types.iter().any(|(other, _)| other == name);
    (!is_namespace && meant.all(|(other, it)| other == known && is_typedef(it)))
        .then(|| format!("{known}::{inner}"))
}

/// The user's text goes into a probe, where it must stay a type.
fn as_source(name: &str) -> Result<String> {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "_:<>,*&()[]- ".contains(letter);
    match name.chars().find(|letter| !is_allowed(*letter)) {
        Some(letter) => Err(Error::new(format!("`{name}` is no class name: it holds {letter:?}"))),
        None => Ok(name.into()),
    }
}

fn source_name(entity: Entity<'_>) -> String {
    entity.get_type().map(|ty| ty.get_display_name()).unwrap_or_default()
}

/// The classes and typedefs that `name` means: by its full name, by the end of it, or by `prefix*`.
fn find<'tu>(types: &Named<'tu>, name: &str, takes_enums: bool) -> Result<Vec<Entity<'tu>>> {
    let wanted = if takes_enums { tag_of } else { record_of };
    let class_of = |entity: &Entity<'tu>| wanted(entity.get_type()?);
    let classes = |is_meant: &dyn Fn(&str) -> bool| {
        let mut seen = HashSet::new();
        let meant = types.iter().filter(|(known, _)| is_meant(known));
        let classes =
            meant.filter(|(_, entity)| class_of(entity).is_some_and(|it| seen.insert(it)));
        classes.collect::<Vec<_>>()
    };
    if let Some(prefix) = name.strip_suffix('*') {
        let all = classes(&|known| known.starts_with(prefix)).into_iter().map(|(_, class)| *class);
        let is_wanted = |class: &Entity<'_>| {
            is_record(*class)
                && class.get_definition().is_some()
                && is_nameable(*class)
                && !(prefix.is_empty() && class.is_in_system_header())
        };
        let all: Vec<_> = all.filter(is_wanted).collect();
        let none = || Error::new(format!("the header defines no class that matches `{name}`"));
        return if all.is_empty() { Err(none()) } else { Ok(all) };
    }
    let mut found = classes(&|known| known == name);
    if found.is_empty() {
        let ending = format!("::{name}");
        found = classes(&|known| known.ends_with(&ending));
    }
    match found[..] {
        [(_, one)] => Ok(vec![*one]),
        [] => Err(unknown(types, name, takes_enums)),
        _ => Err(Error::new(format!(
            "`{name}` is ambiguous; write {}",
            one_of(found.iter().map(|(known, _)| &**known))
        ))),
    }
}

fn unknown(types: &Named<'_>, name: &str, takes_enums: bool) -> Error {
    let last = |name: &str| name.rsplit("::").next().unwrap_or(name).to_lowercase();
    let ending = format!("::{name}");
    let is_template = |entity: &Entity<'_>| entity.get_kind() == EntityKind::ClassTemplate;
    let is_enum = |entity: &Entity<'_>| entity.get_kind() == EntityKind::EnumDecl;
    let same = types.iter().find(|(known, _)| known == name || known.ends_with(&ending));
    if let Some((known, entity)) = same {
        return Error::new(match is_template(entity) {
            true => format!("`{known}` is a template; name an instance, as in `{known}<int>`"),
            false if is_enum(entity) => format!("`{known}` is an enum; name a class that uses it"),
            false => format!("`{known}` is a typedef of something that is no class"),
        });
    }
    let wanted = last(name);
    let classes = types.iter().filter(|(_, entity)| {
        is_record(*entity) || is_template(entity) || (takes_enums && is_enum(entity))
    });
    let near = classes.filter_map(|(known, entity)| {
        let distance = strsim::damerau_levenshtein(&wanted, &last(known));
        let is_near = distance <= wanted.len().div_ceil(3)
            || (wanted.len() > 3 && !entity.is_in_system_header() && last(known).contains(&wanted));
        is_near.then_some((distance, &**known))
    });
    let mut near: Vec<_> = near.collect();
    near.sort_unstable();
    near.dedup();
    let hint = match near.is_empty() {
        true => String::new(),
        false => format!("; did you mean {}?", one_of(near.iter().map(|(_, known)| *known))),
    };
    let kind = if takes_enums { "class or enum" } else { "class" };
    Error::new(format!("the header has no {kind} `{name}`{hint}"))
}

fn one_of<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.take(5).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(" or ")
}
