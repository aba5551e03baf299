//! Types as names, and as parts of names.

use crate::ast::{is_record, names, record_of, type_of};
use clang::{Entity, TemplateArgument, Type, TypeKind};
use heck::ToSnakeCase;

/// A type's own name, followed by the template arguments that source code would write.
pub fn class_name(entity: Entity<'_>) -> String {
    let mut name = names::name(entity).unwrap_or_else(|| "Anonymous".into());
    let Some(arguments) = entity.get_template_arguments().filter(|_| is_record(entity)) else {
        return name;
    };
    let types = type_of(entity).get_canonical_type().get_template_argument_types();
    let types = types.unwrap_or_default();
    for (index, ty) in types.iter().enumerate().take(written_arguments(entity)) {
        name += &match (ty, arguments.get(index)) {
            (Some(ty), _) => format!("_{}", type_words(ty.get_canonical_type(), true)),
            (_, Some(TemplateArgument::Integral(value, _))) => {
                format!("_{value}").replace('-', "minus_")
            }
            _ => String::new(),
        };
    }
    name
}

/// clang leaves out the arguments that have their default.
fn written_arguments(instance: Entity<'_>) -> usize {
    let (name, mut depth, mut count) = (instance.get_display_name().unwrap_or_default(), 0, 1);
    for letter in name.chars() {
        match letter {
            '<' | '(' => depth += 1,
            '>' | ')' => depth -= 1,
            ',' if depth == 1 => count += 1,
            _ => {}
        }
    }
    if name.ends_with("<>") { 0 } else { count }
}

/// A type as part of a name: `char_ptr` for `const char*`. References and `const` are left out
/// unless it must be `exact`.
pub fn type_words(ty: Type<'_>, exact: bool) -> String {
    let constness = if exact && ty.is_const_qualified() { "const_" } else { "" };
    let inner = |inner: Option<Type<'_>>| inner.map(|ty| type_words(ty, exact)).unwrap_or_default();
    let words = match ty.get_kind() {
        TypeKind::Elaborated => inner(ty.get_elaborated_type()),
        TypeKind::Pointer => format!("{}_ptr", inner(ty.get_pointee_type())),
        TypeKind::ConstantArray | TypeKind::IncompleteArray => {
            format!("{}_ptr", inner(ty.get_element_type()))
        }
        TypeKind::LValueReference if exact => format!("{}_ref", inner(ty.get_pointee_type())),
        TypeKind::LValueReference => inner(ty.get_pointee_type()),
        TypeKind::RValueReference => format!("{}_rvalue", inner(ty.get_pointee_type())),
        TypeKind::FunctionPrototype if exact => {
            let types = ty
                .get_result_type()
                .into_iter()
                .chain(ty.get_argument_types().into_iter().flatten());
            types.fold("fn".into(), |words, ty| format!("{words}_{}", type_words(ty, true)))
        }
        TypeKind::FunctionPrototype => "fn".into(),
        TypeKind::MemberPointer => "member_ptr".into(),
        TypeKind::Typedef | TypeKind::Enum => {
            ty.get_declaration().and_then(names::name).unwrap_or_default()
        }
        TypeKind::Record => match record_of(ty).map(class_name).unwrap_or_default() {
            name if name == "basic_string_char" => "string".into(),
            name => name,
        },
        TypeKind::Unexposed if ty.get_canonical_type().get_kind() != TypeKind::Unexposed => {
            let name = ty.get_display_name();
            match name.rsplit([':', ' ']).next().filter(|last| last.ends_with("_t")) {
                Some(typedef) => typedef.into(),
                None => return type_words(ty.get_canonical_type(), exact),
            }
        }
        _ => {
            let name = ty.get_display_name().replace("const ", "");
            name.replace("unsigned ", "u").replace("signed ", "s").to_snake_case()
        }
    };
    format!("{constness}{words}")
}
