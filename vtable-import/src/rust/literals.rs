//! C++ constants as Rust expressions.

use super::{
    Writer,
    marks::foreign,
    types::{builtin, is_const, is_signed},
};
use crate::{ast::type_of, model::parts::measure};
use clang::{Entity, EntityKind, EvaluationResult, Type, TypeKind};

impl<'tu> Writer<'_, 'tu> {
    /// A number as an expression of the type, wrapped as C++ would convert it.
    pub fn literal(&mut self, ty: Type<'tu>, value: i128) -> Option<String> {
        let canonical = ty.get_canonical_type();
        match canonical.get_kind() {
            TypeKind::Bool => Some((value != 0).to_string()),
            TypeKind::Float | TypeKind::Double => Some(format!("{value}.0")),
            TypeKind::Enum => {
                let declaration = canonical.get_declaration()?;
                let value = self.literal(declaration.get_enum_underlying_type()?, value)?;
                Some(format!("{}({value})", self.stored(canonical)))
            }
            TypeKind::Pointer if value == 0 => {
                let pointee = canonical.get_pointee_type()?;
                let null = if is_const(pointee) { "null" } else { "null_mut" };
                let is_data = pointee.get_kind() != TypeKind::FunctionPrototype;
                is_data.then(|| format!("{}()", foreign(&format!("core::ptr::{null}"))))
            }
            _ if canonical.is_integer() && builtin(ty).is_some() => {
                let unused = 128 - 8 * measure(ty).0;
                let is_signed = is_signed(canonical);
                let shifted = value << unused;
                Some(match is_signed {
                    true => (shifted >> unused).to_string(),
                    false => (shifted.cast_unsigned() >> unused).to_string(),
                })
            }
            _ => None,
        }
    }

    /// Each enumerator with its value, as a literal of the underlying type.
    pub fn enumerators(&mut self, declaration: Entity<'tu>) -> Vec<(Entity<'tu>, String)> {
        let constants = declaration.get_children().into_iter();
        let value = |constant: Entity<'tu>| {
            let value = constant.get_enum_constant_value()?.0;
            Some((constant, self.literal(declaration.get_enum_underlying_type()?, value.into())?))
        };
        constants
            .filter(|it| it.get_kind() == EntityKind::EnumConstantDecl)
            .filter_map(value)
            .collect()
    }

    /// The value of a constant, or of a field's initialiser.
    pub fn value_of(&mut self, variable: Entity<'tu>) -> Option<String> {
        let ty = type_of(variable);
        let is_float =
            matches!(ty.get_canonical_type().get_kind(), TypeKind::Float | TypeKind::Double);
        match variable.evaluate()? {
            EvaluationResult::SignedInteger(value) => self.literal(ty, value.into()),
            EvaluationResult::UnsignedInteger(value) => self.literal(ty, value.into()),
            EvaluationResult::Float(value) if is_float && value.is_finite() => {
                Some(format!("{value:?}"))
            }
            _ => None,
        }
    }
}
