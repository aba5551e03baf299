//! Chooses the types that the header defines, their order, and the C++ type of each member.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, anyhow, bail, ensure};
use vtable_abi::names::{Argument, Builtin, Keyword, Name, Qualifiers, Signature, Type};

use super::build::Built;
use super::description::{Description, Line};

pub struct Plan<'a> {
    built: &'a Built,
    omitted: BTreeSet<String>,
    pub has_includes: bool,
    /// Each comes after those that it needs complete.
    pub definitions: Vec<Definition<'a>>,
    /// Every type that is named anywhere.
    pub mentioned: BTreeMap<String, Name>,
    started: BTreeSet<u64>,
    wanted: Vec<u64>,
}

pub struct Definition<'a> {
    pub description: &'a Description,
    /// What an enum that stands for any number wraps.
    pub wraps: Option<Type>,
    /// Each member and its type. A field without one is opaque.
    pub members: Vec<(&'a Line, Option<Type>)>,
    /// The names of its methods and of those that it inherits from Rust.
    pub method_names: BTreeSet<&'a str>,
}

impl<'a> Plan<'a> {
    pub fn new(built: &'a Built, omit: &[String], has_includes: bool) -> Result<Self> {
        let mut omitted = BTreeSet::new();
        for text in omit {
            let name =
                Name::parse(text).map_err(|problem| anyhow!("`--omit {text}`: {problem}"))?;
            let is_known = built.types.values().any(|it| it.name.path == name.path);
            ensure!(is_known, "`--omit {text}`: no type has that C++ name");
            omitted.insert(name.to_string());
        }
        let (definitions, mentioned, started, wanted) = Default::default();
        let mut plan =
            Self { built, omitted, has_includes, definitions, mentioned, started, wanted };
        let is_root = |it: &Description| it.is_class() && it.head.has("named") && plan.is_ours(it);
        let mut roots: Vec<_> =
            built.own.iter().copied().filter(|id| is_root(&built.types[id])).collect();
        ensure!(
            !roots.is_empty(),
            "`{}` defines no class that C++ can name; add `name = \"…\"` to a `#[class]`",
            built.name
        );
        roots.sort_by_key(|id| built.types[id].name.to_string());
        for root in roots {
            plan.define(root)?;
            while let Some(id) = plan.wanted.pop() {
                plan.define(id)?;
            }
        }
        plan.check_names()?;
        Ok(plan)
    }

    /// Whether no other header defines it.
    fn is_ours(&self, it: &Description) -> bool {
        !it.head.has("extern")
            && !is_standard(&it.name)
            && !self.omitted.contains(&it.name.to_string())
    }

    /// Whether this header has to declare it.
    pub fn declares(&self, name: &Name) -> bool {
        let mut described = self.built.types.values().filter(|it| it.name.path == name.path);
        described.any(|it| self.is_ours(it)) || !(self.has_includes || is_standard(name))
    }

    fn check_names(&self) -> Result<()> {
        let mut seen = BTreeSet::new();
        for Definition { description: Description { name, .. }, .. } in &self.definitions {
            ensure!(
                seen.insert(name.to_string()),
                "two types are called `{name}` in C++; give one another `name`"
            );
        }
        for name in self.mentioned.values().filter(|name| self.declares(name)) {
            let scope = &name.path[..name.path.len() - 1];
            ensure!(
                scope.iter().all(|part| part.arguments.is_none())
                    && self.mentioned.values().all(|other| !scope.starts_with(&other.path)),
                "`{name}` is nested in a class; move it to a namespace, or `--omit` it and `--include` its header"
            );
            ensure!(
                name.keyword != Keyword::Enum || seen.contains(&name.to_string()),
                "the enum `{name}` is not declared in Rust; `--include` its header"
            );
        }
        Ok(())
    }

    fn define(&mut self, id: u64) -> Result<()> {
        let description = &self.built.types[&id];
        if !self.is_ours(description) || !self.started.insert(id) {
            return Ok(());
        }
        let name = &description.name;
        self.mention(&Type::Named(name.clone()));
        let mut members = Vec::new();
        for line in &description.members {
            let ty = self.member(description, line);
            members.push((line, ty.with_context(|| format!("cannot declare `{name}`"))?));
        }
        let wraps = self.resolve_text(description.head.text("wraps"), false);
        ensure!(
            !description.head.has("wraps") || matches!(wraps, Some(Type::Builtin(_))),
            "`{name}` is a named wrapper, which stands for an enum; make it wrap an integer, or remove its `name`"
        );
        let method_names = self.method_names(description);
        self.definitions.push(Definition { description, wraps, members, method_names });
        Ok(())
    }

    fn method_names(&self, class: &'a Description) -> BTreeSet<&'a str> {
        let bases = class.members("base").filter_map(|it| self.built.types.get(&it.number("id")));
        let own = class.members.iter().filter(|it| it.has("signature")).map(|it| it.text("name"));
        bases.flat_map(|base| self.method_names(base)).chain(own).collect()
    }

    fn member(&mut self, owner: &Description, line: &Line) -> Result<Option<Type>> {
        let name = line.text("name");
        let ty = match &*line.kind {
            "base" => Some(self.base(line.number("id"))?),
            "field" if owner.is_class() => self.class_field(line),
            "field" => Some(self.resolve_text(line.text("type"), true).with_context(|| {
                format!("the type of `{name}` has no C++ name; write it without an alias or type arguments")
            })?),
            _ if line.has("signature") => {
                let signature = self.resolve_text(line.text("signature"), true);
                Some(signature.with_context(|| {
                    format!("a type that `{name}` takes or returns has no C++ name; state its `signature`")
                })?)
            }
            _ => None,
        };
        let Some(mut ty) = ty else { return Ok(None) };
        if let Some(wrong) = self.correct_keywords(&mut ty) {
            ensure!(
                !(owner.head.has("exported") && owner.head.has("microsoft")),
                "Microsoft's symbols record keywords; write `{} {wrong}` in the `signature` of `{name}`",
                wrong.keyword.spelling()
            );
        }
        if let (Some(id), "field") = (self.id_of(&ty), &*line.kind) {
            self.define(id)?;
        }
        self.mention(&ty);
        Ok(Some(ty))
    }

    /// Gives the names in a stated signature the keywords of their types. Returns one that changed.
    fn correct_keywords(&self, ty: &mut Type) -> Option<Name> {
        let mut changed = None;
        ty.change_names(&mut |name| {
            let mut named = self.built.types.values().filter(|it| !is_alias(it)).map(|it| &it.name);
            let known = named.find(|it| name.private.is_none() && it.path == name.path);
            if let Some(known) = known.filter(|known| known.keyword != name.keyword) {
                name.keyword = known.keyword;
                changed = Some(known.clone());
            }
        });
        changed
    }

    fn base(&mut self, id: u64) -> Result<Type> {
        let Some(base) = self.built.types.get(&id) else {
            bail!("C++ cannot name its generic base; `--omit` the class");
        };
        let name = &base.name;
        ensure!(
            self.is_ours(base) || self.has_includes,
            "C++ defines its base `{name}`; name that header with `--include`"
        );
        self.define(id)?;
        Ok(Type::Named(name.clone()))
    }

    /// C++ sees the type of a number, and of a public field if nothing about it is foreign.
    fn class_field(&self, line: &Line) -> Option<Type> {
        let ty = self.resolve_text(line.text("type"), false)?;
        let is_foreign = self.id_of(&ty).is_some_and(|id| !self.is_ours(&self.built.types[&id]));
        let is_shown = matches!(ty, Type::Builtin(_)) || (line.has("public") && !is_foreign);
        (is_shown && line.number("size") > 0).then_some(ty)
    }

    fn id_of(&self, ty: &Type) -> Option<u64> {
        let Type::Named(name) = ty else { return None };
        name.private
    }

    /// Notes the names in a type, and that the `CppType`s among them need definitions.
    fn mention(&mut self, ty: &Type) {
        ty.visit_names(&mut |name| {
            self.mentioned.entry(name.to_string()).or_insert_with(|| name.clone());
            let types = self.built.types.iter().filter(|(_, it)| !it.is_class());
            let mut matching = types.filter(|(id, it)| match name.private {
                Some(known) => known == **id,
                None => it.name.path == name.path && !is_alias(it),
            });
            self.wanted.extend(matching.next().map(|(id, _)| *id));
        });
    }

    fn resolve_text(&self, text: &str, allows_void: bool) -> Option<Type> {
        self.resolve(&Type::parse(text).ok()?, allows_void)
    }

    /// Replaces each id with its type, whose name keeps the id as its `private` tag. With
    /// `allows_void`, a pointer to a type that has no description is `void*`.
    fn resolve(&self, ty: &Type, allows_void: bool) -> Option<Type> {
        let resolve = |ty| self.resolve(ty, allows_void);
        let indirect = |to: &Type, make: fn(Box<Type>) -> Type| match self.resolve(to, allows_void)
        {
            Some(to) if *to.unqualified().1 != Type::VOID => Some(make(to.into())),
            found if found.is_none() && !allows_void => None,
            _ => Some(Type::Pointer(Type::VOID.qualified(to.unqualified().0).into())),
        };
        Some(match ty {
            Type::Builtin(_) => ty.clone(),
            Type::Named(name) => return self.resolve_name(name, allows_void),
            Type::Qualified(qualifiers, inner) => resolve(inner)?.qualified(*qualifiers),
            Type::Pointer(to) => indirect(to, Type::Pointer)?,
            Type::Reference(to) => indirect(to, Type::Reference)?,
            Type::RvalueReference(to) => indirect(to, Type::RvalueReference)?,
            Type::Array(element, length) => Type::Array(resolve(element)?.into(), *length),
            Type::Function(signature) => {
                let parameters = signature.parameters.iter().map(resolve).collect::<Option<_>>()?;
                let result = resolve(&signature.result)?;
                Type::Function(Signature { result, parameters, ..**signature }.into())
            }
        })
    }

    fn resolve_name(&self, name: &Name, allows_void: bool) -> Option<Type> {
        let digits = name.path[0].identifier.strip_prefix("__");
        let Some(id) = digits.and_then(|digits| digits.parse::<u64>().ok()) else {
            let mut name = name.clone();
            for argument in name.path.iter_mut().flat_map(|part| &mut part.arguments).flatten() {
                if let Argument::Type(ty) = argument {
                    *ty = self.resolve(ty, false)?;
                }
            }
            return Some(Type::Named(name));
        };
        match self.built.types.get(&id) {
            Some(it) if is_alias(it) => {
                let ty = self.resolve_text(it.head.text("wraps"), allows_void)?;
                match name.path[0].arguments.as_deref() {
                    Some([Argument::Type(it)]) => Some(ty.with_argument(&self.resolve(it, false)?)),
                    _ => Some(ty),
                }
            }
            Some(it) => Some(Type::Named(Name { private: Some(id), ..it.name.clone() })),
            None => {
                Builtin::named(str::from_utf8(&id.to_le_bytes()).ok()?.trim()).map(Type::Builtin)
            }
        }
    }
}

/// The declared type of a field: Rust may move a reference, and C++ must not change what Rust
/// takes to be constant.
pub fn field_type(line: &Line, element: &Type, is_constant: bool) -> Type {
    let element = match element {
        Type::Reference(to) => Type::Pointer(to.clone()),
        other => other.clone(),
    };
    let lengths: Vec<u64> = line.all("length").filter_map(|it| it.parse().ok()).collect();
    let ty = lengths.iter().rfold(element, |ty, &length| Type::Array(ty.into(), length));
    if is_constant { ty.qualified(Qualifiers::CONST) } else { ty }
}

/// A transparent wrapper without a name is the type that it wraps.
fn is_alias(it: &Description) -> bool {
    it.head.has("wraps") && !it.head.has("named")
}

pub fn is_standard(name: &Name) -> bool {
    name.path.len() > 1 && name.path[0].identifier == "std"
}
