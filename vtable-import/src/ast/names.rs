//! The ways to spell a declaration in C++.

use super::{is_record, record_of, template_of, type_of};
use clang::{
    Accessibility, Entity, EntityKind, PrintingPolicyFlag, TemplateArgument, Type, TypeKind,
};
use vtable_abi::{
    Target,
    names::{Access, Keyword, Name, Special},
};

/// The namespaces and classes around it, outermost first.
pub fn scopes(entity: Entity<'_>) -> Vec<Entity<'_>> {
    let parents = std::iter::successors(entity.get_semantic_parent(), Entity::get_semantic_parent);
    let is_scope = |it: &Entity<'_>| it.get_kind() == EntityKind::Namespace || is_record(*it);
    let mut scopes: Vec<_> = parents.filter(is_scope).collect();
    scopes.reverse();
    scopes
}

/// Its name, or that of the typedef which names it.
pub fn name(entity: Entity<'_>) -> Option<String> {
    entity
        .get_name()
        .filter(|name| !name.starts_with('(') && !name.contains("(unnamed"))
        .filter(|name| !name.contains("(anonymous"))
}

/// `ns::Outer::Inner`, without template arguments and inline namespaces.
pub fn qualified(entity: Entity<'_>) -> String {
    let scopes = scopes(entity).into_iter().filter(|scope| !scope.is_inline_namespace());
    scopes.chain([entity]).filter_map(name).collect::<Vec<_>>().join("::")
}

/// Whether code outside it and its scopes can name the class.
pub fn is_nameable(class: Entity<'_>) -> bool {
    let is_public = |it: Entity<'_>| {
        it.get_accessibility().is_none_or(|access| access == Accessibility::Public)
    };
    scopes(class).into_iter().chain([class]).all(|it| name(it).is_some() && is_public(it))
}

/// A class as source code names it.
pub fn spelled(class: Entity<'_>) -> String {
    type_of(class).get_canonical_type().get_display_name()
}

/// The classes and enums that the spelling of a type mentions.
pub fn mentioned(ty: Type<'_>) -> Vec<Entity<'_>> {
    let ty = ty.get_canonical_type();
    let is_tag = matches!(ty.get_kind(), TypeKind::Record | TypeKind::Enum);
    let inner =
        [ty.get_pointee_type(), ty.get_element_type(), ty.get_result_type(), ty.get_class_type()];
    let inner = inner.into_iter().chain(ty.get_template_argument_types().unwrap_or_default());
    let inner = inner.flatten().chain(ty.get_argument_types().unwrap_or_default());
    ty.get_declaration().filter(|_| is_tag).into_iter().chain(inner.flat_map(mentioned)).collect()
}

/// A type with the keyword of each class and enum in it, since a function may hide a bare name, as
/// `stat` does.
pub fn elaborated(ty: Type<'_>) -> String {
    let is_in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | ':');
    let prefix = |tag: Entity<'_>| {
        let own = name(tag).filter(|own| own != "__va_list_tag" && tag.get_template().is_none())?;
        // One that only a typedef names takes no keyword.
        declaration(tag).split(|it| !is_in_name(it)).find(|word| *word == own)?;
        Some(format!("{} ", keyword(tag).spelling()))
    };
    let tags = mentioned(ty);
    let piece = |piece: &str| {
        let word = piece.trim_end_matches(|it| !is_in_name(it));
        let tag = tags.iter().find(|tag| spelled(**tag) == word);
        format!("{}{piece}", tag.copied().and_then(prefix).unwrap_or_default())
    };
    let text = ty.get_canonical_type().get_display_name();
    text.split_inclusive(|it| !is_in_name(it)).map(piece).collect()
}

/// The declaration without its body.
pub fn declaration(entity: Entity<'_>) -> String {
    entity.get_pretty_printer().set_flag(PrintingPolicyFlag::UseTerseOutput, true).print()
}

/// Whether it belongs to the C or C++ implementation.
pub fn is_standard(entity: Entity<'_>) -> bool {
    let outermost = scopes(entity).first().copied().unwrap_or(entity);
    name(outermost)
        .is_some_and(|name| name == "std" || name.starts_with("__") || name.starts_with("_IO_"))
}

/// The `name` option of its `#[class]`, if `vtable-rt` can mangle it.
pub fn for_rtti(class: Entity<'_>) -> Option<String> {
    with_arguments(class).filter(|name| Name::parse(name).is_ok())
}

/// What its symbols are made from.
pub fn parsed(tag: Entity<'_>) -> Option<Name> {
    Some(Name { keyword: keyword(tag), ..Name::parse(&with_arguments(tag)?).ok()? })
}

/// libclang does not show an implicit member, so it cannot mangle one.
pub fn implicit_symbol(class: Entity<'_>, member: Special, target: Target) -> Option<String> {
    Some(parsed(class)?.symbol(member, Access::Public, target))
}

fn keyword(tag: Entity<'_>) -> Keyword {
    match tag.get_kind() {
        EntityKind::EnumDecl => Keyword::Enum,
        EntityKind::UnionDecl => Keyword::Union,
        kind => Keyword::of_class(kind == EntityKind::StructDecl),
    }
}

/// `[abi:tag]` for each. Those of a namespace are no part of a type's name.
fn abi_tags(scope: Entity<'_>) -> String {
    let scope = template_of(scope).unwrap_or(scope);
    if scope.get_kind() == EntityKind::Namespace
        || !scope.get_children().iter().any(Entity::is_attribute)
    {
        return String::new();
    }
    let text = declaration(scope);
    let lists = text.split("abi_tag(").skip(1).filter_map(|rest| rest.split(')').next());
    let tags = lists.flat_map(|list| list.split('"').skip(1).step_by(2));
    tags.map(|tag| format!("[abi:{tag}]")).collect()
}

fn with_arguments(entity: Entity<'_>) -> Option<String> {
    let part = |part: Entity<'_>| {
        let name = name(part)? + &abi_tags(part);
        match part.get_template_arguments().filter(|_| is_record(part)) {
            Some(arguments) => Some(format!("{name}<{}>", argument_list(part, &arguments)?)),
            None => Some(name),
        }
    };
    let parts: Option<Vec<_>> = scopes(entity).into_iter().chain([entity]).map(part).collect();
    Some(parts?.join("::"))
}

fn argument_list(instance: Entity<'_>, arguments: &[TemplateArgument<'_>]) -> Option<String> {
    let mut template = instance.get_template()?;
    if template.get_kind() == EntityKind::ClassTemplatePartialSpecialization {
        template = template.get_template()?;
    }
    let parameters = template.get_children().into_iter().filter(Entity::is_declaration);
    let argument =
        |(index, (argument, parameter)): (usize, (&TemplateArgument<'_>, Entity<'_>))| {
            Some(match argument {
                TemplateArgument::Type(ty) => argument_type(*ty)?,
                TemplateArgument::Integral(signed, unsigned) => {
                    let ty = parameter.get_type()?.get_canonical_type();
                    let value = if ty.is_unsigned_integer() {
                        i128::from(*unsigned)
                    } else {
                        (*signed).into()
                    };
                    format!("({}){value}", argument_type(ty)?)
                }
                TemplateArgument::Pack => {
                    let all =
                        type_of(instance).get_canonical_type().get_template_argument_types()?;
                    let pack: Option<Vec<_>> =
                        all[index..].iter().map(|ty| argument_type((*ty)?)).collect();
                    format!("... {}", pack?.join(", ")).trim_end().into()
                }
                _ => return None,
            })
        };
    let list: Option<Vec<String>> =
        arguments.iter().zip(parameters).enumerate().map(argument).collect();
    Some(list?.join(", "))
}

fn argument_type(ty: Type<'_>) -> Option<String> {
    let ty = ty.get_canonical_type();
    let qualifier = if ty.is_const_qualified() { " const" } else { "" };
    let pointee = || argument_type(ty.get_pointee_type()?);
    Some(match ty.get_kind() {
        TypeKind::Record => {
            let class = record_of(ty)?;
            let keyword = match class.get_kind() {
                EntityKind::StructDecl => "struct ",
                EntityKind::UnionDecl => "union ",
                _ => "",
            };
            format!("{keyword}{}{qualifier}", with_arguments(class)?)
        }
        TypeKind::Enum => format!("enum {}{qualifier}", with_arguments(ty.get_declaration()?)?),
        TypeKind::Pointer => format!("{}*{qualifier}", pointee()?),
        TypeKind::LValueReference => format!("{}&", pointee()?),
        TypeKind::RValueReference => format!("{}&&", pointee()?),
        TypeKind::FunctionPrototype if !ty.is_variadic() => {
            let parameters = ty.get_argument_types()?.into_iter().map(argument_type);
            let parameters = parameters.collect::<Option<Vec<_>>>()?.join(", ");
            format!("{}({parameters})", argument_type(ty.get_result_type()?)?)
        }
        // clang would leave out default arguments and keywords of the classes in anything else.
        _ => Some(ty.get_display_name()).filter(|name| !name.contains(['<', '(', '[']))?,
    })
}

/// A type's name without the file and line by which clang calls an unnamed one.
pub fn without_place(name: &str) -> String {
    name.split_once(" at ").map_or_else(|| name.into(), |(before, _)| format!("{before})"))
}
