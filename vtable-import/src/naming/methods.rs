//! The name of one method, at each length that may be needed to tell it from others.

use super::{identifier, stable_hash, type_words};
use crate::ast::{
    is_accessible, is_deleted, is_destructor, is_function, parameters, record_of, type_of,
};
use clang::{Entity, EntityKind, RefQualifier, Type, TypeKind};
use heck::ToSnakeCase;

const OPERATORS: [(&str, &str); 43] = [
    ("()", "call"),
    ("[]", "index"),
    ("->", "arrow"),
    ("->*", "arrow_star"),
    (",", "comma"),
    ("=", "assign"),
    ("==", "eq"),
    ("!=", "ne"),
    ("<", "lt"),
    ("<=", "le"),
    (">", "gt"),
    (">=", "ge"),
    ("<=>", "cmp"),
    ("+", "add"),
    ("-", "sub"),
    ("*", "mul"),
    ("/", "div"),
    ("%", "rem"),
    ("&", "bitand"),
    ("|", "bitor"),
    ("^", "bitxor"),
    ("~", "bitnot"),
    ("!", "not"),
    ("&&", "and"),
    ("||", "or"),
    ("<<", "shl"),
    (">>", "shr"),
    ("++", "inc"),
    ("--", "dec"),
    ("+=", "add_assign"),
    ("-=", "sub_assign"),
    ("*=", "mul_assign"),
    ("/=", "div_assign"),
    ("%=", "rem_assign"),
    ("&=", "bitand_assign"),
    ("|=", "bitor_assign"),
    ("^=", "bitxor_assign"),
    ("<<=", "shl_assign"),
    (">>=", "shr_assign"),
    (" new", "new_with"),
    (" new[]", "new_array"),
    (" delete", "delete_with"),
    (" delete[]", "delete_array"),
];
const UNARY: [(&str, &str); 4] = [("+", "pos"), ("-", "neg"), ("*", "deref"), ("&", "address")];
const POSTFIX: [(&str, &str); 2] = [("++", "post_inc"), ("--", "post_dec")];
pub const LAST_STEP: usize = 4;
/// A name that would be longer does not spell out every parameter.
const LONGEST: usize = 50;

/// Whether it gets a name in Rust.
pub fn is_named(member: Entity<'_>) -> bool {
    is_function(member)
        && !is_destructor(member)
        && (member.is_virtual_method() || (is_accessible(member) && !is_deleted(member)))
}

/// What an override has in common with the method that it overrides.
pub fn signature(method: Entity<'_>) -> String {
    let ty = type_of(method).get_canonical_type();
    let types = ty.get_argument_types().unwrap_or_default();
    let types: Vec<_> = types.iter().map(Type::get_display_name).collect();
    let qualifiers = (method.is_const_method(), ty.get_ref_qualifier(), ty.is_variadic());
    format!("{:?}{types:?}{qualifiers:?}", method.get_name())
}

/// Step 1 adds the parameter types, 2 the qualifiers, 3 the constness of pointees and 4 a hash.
pub fn name_at(method: Entity<'_>, step: usize, keeps_case: bool) -> String {
    let is_plain = |name: &String| {
        method.get_kind() == EntityKind::Method && !name.starts_with("operator") && name != "drop"
    };
    let mut name = method
        .get_name()
        .filter(|name| keeps_case && is_plain(name))
        .unwrap_or_else(|| stem(method));
    let parameters = parameters(method);
    if step >= 1 {
        let with = |words: Vec<String>| [vec![name.clone()], words].concat().join("_");
        name = match with(parameter_words(method, step >= 3)) {
            long if long.len() > LONGEST && step < 3 => with(telling_words(method)),
            name => name,
        };
    }
    if step >= 2 && method.get_kind() != EntityKind::Constructor {
        let is_mutating = !method.is_const_method() && !method.is_static_method();
        let is_rvalue = type_of(method).get_ref_qualifier() == Some(RefQualifier::RValue);
        name += if is_rvalue {
            "_rvalue"
        } else if is_mutating {
            "_mut"
        } else {
            ""
        };
    }
    if step >= 3 && parameters.is_empty() {
        name += "_void";
    }
    if step >= LAST_STEP {
        let text = signature(method) + &type_of(method).get_canonical_type().get_display_name();
        name += &format!("_{:04x}", stable_hash(&text) & 0xffff);
    }
    identifier(name)
}

fn parameter_words(method: Entity<'_>, exact: bool) -> Vec<String> {
    let words = |parameter| type_words(type_of(parameter), exact).to_snake_case();
    parameters(method).into_iter().map(words).collect()
}

/// The number of parameters, and then each type that rules out another overload with as many.
fn telling_words(method: Entity<'_>) -> Vec<String> {
    let own = parameter_words(method, false);
    let overloads = overloads(method).into_iter().filter(|it| is_named(*it));
    let mut rivals: Vec<_> = overloads.map(|it| parameter_words(it, false)).collect();
    rivals.retain(|rival| rival.len() == own.len());
    let mut words = vec![own.len().to_string()];
    for (index, word) in own.into_iter().enumerate() {
        let before = rivals.len();
        rivals.retain(|rival| rival[index] == word);
        words.extend((rivals.len() < before).then_some(word));
    }
    words
}

/// The members of its name in the body of its class.
fn overloads(method: Entity<'_>) -> Vec<Entity<'_>> {
    let members = method.get_semantic_parent().map(|class| class.get_children());
    let name = method.get_name();
    members.into_iter().flatten().filter(|it| it.get_name() == name).collect()
}

fn stem(method: Entity<'_>) -> String {
    let (name, arity) = (method.get_name().unwrap_or_default(), parameters(method).len());
    match method.get_kind() {
        EntityKind::Constructor if method.is_copy_constructor() => return "new_copy".into(),
        EntityKind::Constructor if method.is_move_constructor() => return "new_move".into(),
        EntityKind::Constructor => return "new".into(),
        EntityKind::ConversionFunction => {
            let words = method.get_result_type().map(|ty| type_words(ty, false));
            return format!("operator_{}", words.unwrap_or_default().to_snake_case());
        }
        _ => {}
    }
    let own_type = |class: Entity<'_>| {
        let ty = type_of(*parameters(method).first()?).get_canonical_type();
        (record_of(ty.get_pointee_type()?)?.get_usr() == class.get_usr()).then(|| ty.get_kind())
    };
    match (name == "operator=").then(|| own_type(method.get_semantic_parent()?)).flatten() {
        Some(TypeKind::LValueReference) => return "operator_assign_copy".into(),
        Some(TypeKind::RValueReference) => return "operator_assign_move".into(),
        _ => {}
    }
    if is_usual_allocator(method) {
        return name.replace(' ', "_");
    }
    let special: &[_] = if arity == 0 { &UNARY } else { &POSTFIX };
    let mut operators = special.iter().chain(&OPERATORS);
    match operators.find(|(symbol, _)| name.strip_prefix("operator") == Some(symbol)) {
        Some((_, word)) => format!("operator_{word}"),
        None => match name.to_snake_case() {
            name if ["new", "drop", "operator_new", "operator_delete"].contains(&&*name) => {
                name + "_"
            }
            name => name,
        },
    }
}

/// Whether it is the `operator new` or `operator delete` that a plain expression would call.
fn is_usual_allocator(method: Entity<'_>) -> bool {
    let has_shorter = || overloads(method).into_iter().any(|it| parameters(it).len() == 1);
    match (method.get_name().as_deref(), &parameters(method)[..]) {
        (Some("operator new" | "operator delete"), [_]) => true,
        (Some("operator delete"), [_, size]) => {
            type_of(*size).get_display_name().ends_with("size_t") && !has_shorter()
        }
        _ => false,
    }
}
