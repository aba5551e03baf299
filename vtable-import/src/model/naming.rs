//! The Rust names of methods.
//!
//! A name depends on the method's signature and on whether it has a namesake, never on its
//! position. Methods that override one another form a family, which has one name.

use super::Model;
use crate::ast::{is_accessible, is_deleted, is_function, names, parameters, record_of, type_of};
use clang::{Entity, EntityKind, RefQualifier, Type, TypeKind};
use heck::ToSnakeCase;
use std::collections::{BTreeMap, HashMap};

pub struct MethodName<'tu> {
    pub rust: String,
    /// The first declaration in its family, whose parameter types all of them take.
    pub origin: Entity<'tu>,
}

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
const LAST_STEP: usize = 4;

struct Family<'tu> {
    origin: Entity<'tu>,
    /// How far the name has been lengthened to tell it from others.
    step: usize,
    /// Its snake case is that of another C++ name, as with `OK` and `ok`.
    keeps_case: bool,
    name: String,
}

pub fn method_names<'tu>(model: &Model<'_, 'tu>) -> HashMap<Entity<'tu>, MethodName<'tu>> {
    let (mut families, mut family_of) = (Vec::<Family<'tu>>::new(), HashMap::new());
    let own = |class: Entity<'tu>| model[class].members.iter().copied().filter(|it| is_named(*it));
    for method in model.order.iter().flat_map(|class| own(*class)) {
        let overridden = method.get_overridden_methods().unwrap_or_default();
        let inherited: Vec<usize> =
            overridden.iter().filter_map(|it| family_of.get(it).copied()).collect();
        let family = inherited.iter().copied().min().unwrap_or_else(|| {
            families.push(Family {
                origin: method,
                step: 0,
                keeps_case: false,
                name: name_at(method, 0, false),
            });
            families.len() - 1
        });
        if inherited.len() > 1 {
            family_of.values_mut().filter(|it| inherited.contains(it)).for_each(|it| *it = family);
        }
        family_of.insert(method, family);
    }

    // In each class: its own families, and those whose slots it inherits.
    let visible = |&class: &Entity<'tu>| {
        let inherited = model
            .ancestors(class)
            .into_iter()
            .filter(|it| model.record(*it).is_some())
            .flat_map(own);
        let all = inherited.filter(Entity::is_virtual_method).map(|it| (family_of[&it], true));
        let mut all: BTreeMap<usize, bool> = all.collect();
        for method in own(class) {
            all.entry(family_of[&method]).or_insert(false);
        }
        all
    };
    let visible: Vec<_> = model.order.iter().map(visible).collect();
    while visible.iter().fold(false, |any, in_class| lengthen(&mut families, in_class) | any) {}

    let named = |(method, family): (Entity<'tu>, usize)| {
        let Family { origin, name, .. } = &families[family];
        (method, MethodName { rust: name.clone(), origin: *origin })
    };
    family_of.into_iter().map(named).collect()
}

fn is_named(member: Entity<'_>) -> bool {
    is_function(member)
        && member.get_kind() != EntityKind::Destructor
        && (member.is_virtual_method() || (is_accessible(member) && !is_deleted(member)))
}

/// Lengthens the names that clash in one class until none does. Returns whether any did.
fn lengthen(families: &mut [Family<'_>], is_inherited: &BTreeMap<usize, bool>) -> bool {
    let mut has_changed = false;
    loop {
        let mut namesakes: HashMap<&str, Vec<usize>> = HashMap::new();
        for &family in is_inherited.keys() {
            namesakes.entry(&families[family].name).or_default().push(family);
        }
        let (mut clashing, mut respelled) = (Vec::new(), Vec::new());
        for group in namesakes.into_values().filter(|group| group.len() > 1) {
            let (inherited, own): (Vec<usize>, _) = group.iter().partition(|it| is_inherited[it]);
            // Two bases may share a name if one override would replace both methods.
            let signature_of = |family: &usize| signature(families[*family].origin);
            let agree = inherited.windows(2).all(|it| signature_of(&it[0]) == signature_of(&it[1]));
            let cpp_name = |family: &usize| families[*family].origin.get_name();
            let are_overloads = group.windows(2).all(|it| cpp_name(&it[0]) == cpp_name(&it[1]));
            let changing = if agree { own } else { group };
            let can_respell = |it: &usize| {
                let Family { origin, step, keeps_case, name } = &families[*it];
                !are_overloads && !keeps_case && name_at(*origin, *step, true) != *name
            };
            match changing.iter().any(can_respell) {
                true => respelled.extend(changing.into_iter().filter(can_respell)),
                false => clashing.extend(changing),
            }
        }
        clashing.retain(|&family| families[family].step < LAST_STEP);
        if clashing.is_empty() && respelled.is_empty() {
            return has_changed;
        }
        has_changed = true;
        clashing.iter().for_each(|&family| families[family].step += 1);
        respelled.iter().for_each(|&family| families[family].keeps_case = true);
        for family in clashing.into_iter().chain(respelled) {
            let family = &mut families[family];
            family.name = name_at(family.origin, family.step, family.keeps_case);
        }
    }
}

/// What an override has in common with the method that it overrides.
fn signature(method: Entity<'_>) -> String {
    let ty = type_of(method).get_canonical_type();
    let types = ty.get_argument_types().unwrap_or_default();
    let types: Vec<_> = types.iter().map(Type::get_display_name).collect();
    let qualifiers = (method.is_const_method(), ty.get_ref_qualifier(), ty.is_variadic());
    format!("{:?}{types:?}{qualifiers:?}", method.get_name())
}

/// Step 1 adds the parameter types, 2 the qualifiers, 3 the constness of pointees and 4 a hash.
fn name_at(method: Entity<'_>, step: usize, keeps_case: bool) -> String {
    let is_plain = |name: &String| {
        method.get_kind() == EntityKind::Method && !name.starts_with("operator") && name != "drop"
    };
    let mut name = method
        .get_name()
        .filter(|name| keeps_case && is_plain(name))
        .unwrap_or_else(|| stem(method));
    let parameters = parameters(method);
    for parameter in parameters.iter().filter(|_| step >= 1) {
        name = format!("{name}_{}", type_words(type_of(*parameter), step >= 3).to_snake_case());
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
        name += &format!("_{:04x}", crate::stable_hash(&text) & 0xffff);
    }
    crate::rust::identifier(name)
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
    let (name, parameters) = (method.get_name(), parameters(method));
    let has_shorter = || {
        let siblings = method.get_semantic_parent().map(|class| class.get_children());
        let is_shorter =
            |it: &Entity<'_>| it.get_name() == name && crate::ast::parameters(*it).len() == 1;
        siblings.unwrap_or_default().iter().any(is_shorter)
    };
    match (name.as_deref(), &parameters[..]) {
        (Some("operator new" | "operator delete"), [_]) => true,
        (Some("operator delete"), [_, size]) => {
            type_of(*size).get_display_name().ends_with("size_t") && !has_shorter()
        }
        _ => false,
    }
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
        TypeKind::FunctionPrototype => "fn".into(),
        TypeKind::MemberPointer => "member_ptr".into(),
        TypeKind::Typedef | TypeKind::Enum => {
            ty.get_declaration().and_then(names::name).unwrap_or_default()
        }
        TypeKind::Record => record_of(ty).map(crate::rust::class_name).unwrap_or_default(),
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
