//! Questions that one declaration or type answers by itself.

use clang::{Accessibility, Availability, Entity, EntityKind, Type, TypeKind};

pub fn is_record(entity: Entity<'_>) -> bool {
    use EntityKind::{ClassDecl, StructDecl, UnionDecl};
    matches!(entity.get_kind(), ClassDecl | StructDecl | UnionDecl)
}

pub fn is_function(entity: Entity<'_>) -> bool {
    use EntityKind::{Constructor, ConversionFunction, Destructor, Method};
    matches!(entity.get_kind(), Method | Constructor | Destructor | ConversionFunction)
}

/// A member that brings a method's name, but no function to call.
pub fn is_name_only(entity: Entity<'_>) -> bool {
    matches!(entity.get_kind(), EntityKind::FunctionTemplate | EntityKind::UsingDeclaration)
}

/// Whether a subclass may use it.
pub fn is_accessible(member: Entity<'_>) -> bool {
    member.get_accessibility() != Some(Accessibility::Private)
}

pub fn is_protected(member: Entity<'_>) -> bool {
    member.get_accessibility() == Some(Accessibility::Protected)
}

/// Whether a shim may use it. That reaches a protected member through a subclass.
pub fn may_use(class: Entity<'_>, member: Entity<'_>) -> bool {
    is_accessible(member) && !(is_protected(member) && is_final(class))
}

pub fn is_destructor(member: Entity<'_>) -> bool {
    member.get_kind() == EntityKind::Destructor
}

pub fn is_override(method: Entity<'_>) -> bool {
    method.get_overridden_methods().is_some_and(|all| !all.is_empty())
}

pub fn is_final(entity: Entity<'_>) -> bool {
    has_child(entity, EntityKind::FinalAttr)
}

pub fn is_deleted(function: Entity<'_>) -> bool {
    function.get_availability() == Availability::Unavailable
}

pub fn has_child(entity: Entity<'_>, kind: EntityKind) -> bool {
    entity.has_attributes() && entity.get_children().iter().any(|child| child.get_kind() == kind)
}

/// The one entity that stands for the class or enum of this type.
pub fn tag_of(ty: Type<'_>) -> Option<Entity<'_>> {
    let is_tag = |ty: &Type<'_>| matches!(ty.get_kind(), TypeKind::Record | TypeKind::Enum);
    let declaration = Some(ty.get_canonical_type()).filter(is_tag)?.get_declaration()?;
    declaration.get_definition().or_else(|| Some(declaration.get_canonical_entity()))
}

/// The one entity that stands for the class of this type.
pub fn record_of(ty: Type<'_>) -> Option<Entity<'_>> {
    tag_of(ty).filter(|tag| tag.get_kind() != EntityKind::EnumDecl)
}

/// The one entity that stands for the enum of this type.
pub fn enum_of(ty: Type<'_>) -> Option<Entity<'_>> {
    tag_of(ty).filter(|tag| tag.get_kind() == EntityKind::EnumDecl)
}

/// The type of a declaration that has one.
pub fn type_of(entity: Entity<'_>) -> Type<'_> {
    entity.get_type().expect("classes, fields, functions and parameters have types")
}

/// The class of a field that is an object or an array of them.
pub fn objects_in(ty: Type<'_>) -> Option<Entity<'_>> {
    let ty = ty.get_canonical_type();
    match ty.get_kind() {
        TypeKind::ConstantArray | TypeKind::IncompleteArray => objects_in(ty.get_element_type()?),
        _ => record_of(ty),
    }
}

pub fn fields(class: Entity<'_>) -> Vec<Entity<'_>> {
    type_of(class).get_canonical_type().get_fields().unwrap_or_default()
}

pub fn parameters(function: Entity<'_>) -> Vec<Entity<'_>> {
    function.get_arguments().unwrap_or_default()
}

pub fn is_complete(class: Entity<'_>) -> bool {
    class.is_definition() && !class.is_invalid_declaration()
}

/// The definition of the template whose body the class has, if libclang hides the class's own.
pub fn template_of(class: Entity<'_>) -> Option<Entity<'_>> {
    let template = class.get_template()?;
    let has_own_body = class
        .get_children()
        .iter()
        .any(|child| child.is_declaration() || child.get_kind() == EntityKind::BaseSpecifier);
    (!has_own_body).then(|| template.get_definition().unwrap_or(template))
}
