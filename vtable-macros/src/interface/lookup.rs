//! Finds the C++ names of other types, by asking the macro that each has under its own name.

use super::{Namer, is_own, standard};
use crate::{
    errors::Errors,
    model::{Ancestry, Model},
    parse::{Kind, Method},
    tokens::{bare, display, last_segment, macro_path, segment_arguments},
};
use proc_macro2::TokenStream;
use syn::Type;
use vtable_abi::names::{self, Name};

/// Each takes a macro call, and all must fit rustc's default recursion limit.
const MAX_TYPES: usize = 48;
/// Rust's own types that look like a class. They have no macro to ask.
const STANDARD: [&str; 6] = ["CStr", "String", "char", "i128", "str", "u128"];
const TYPE_TEXT: &str = "type ";

/// What the macro of a type that cannot be a base answers.
pub fn type_text(ty: &names::Type) -> String {
    format!("{TYPE_TEXT}{ty}")
}

pub fn is_type_text(text: &str) -> bool {
    text.starts_with(TYPE_TEXT)
}

fn read_answer(text: &str) -> Option<names::Type> {
    if let Some(ty) = text.strip_prefix(TYPE_TEXT) {
        return names::Type::parse(ty).ok();
    }
    let mut ancestry = Ancestry::default();
    let class = ancestry.add_carried(text, 0)?;
    Some(names::Type::Named(Name { private: None, ..ancestry.hierarchy[class].name.clone() }))
}

/// Runs twice: first to collect the questions, and then with the answers, in the same order.
pub struct Lookup<'a> {
    model: &'a Model,
    answers: Option<&'a [String]>,
    /// The paths of the macros to ask.
    pub questions: Vec<TokenStream>,
    pub errors: Errors,
    /// The attribute of the method at hand, and what else would fix it.
    fix: (&'static str, &'static str),
}

impl<'a> Lookup<'a> {
    pub fn new(model: &'a Model, answers: Option<&'a [String]>) -> Self {
        Self { model, answers, questions: Vec::new(), errors: Errors::default(), fix: ("", "") }
    }

    fn find(&mut self, ty: &Type) -> Result<names::Type, String> {
        if is_own(self.model, ty) {
            return Ok(names::Type::Named(
                self.model.ancestry.hierarchy[self.model.id].name.clone(),
            ));
        }
        let unknown = || format!("`{}` has no C++ name that can be found", display(ty));
        let last = last_segment(ty).ok_or_else(unknown)?;
        let is_projection =
            matches!(bare(ty), Type::Path(it) if it.path.segments[0].ident == "Self");
        let pointee = standard::pointee(ty, self);
        if (segment_arguments(Some(last)).next().is_some() && pointee.is_none())
            || is_projection
            || STANDARD.iter().any(|name| last.ident == name)
        {
            return Err(unknown());
        }
        let path = macro_path(ty);
        let asked = self.questions.iter().position(|it| it.to_string() == path.to_string());
        let index = asked.unwrap_or(self.questions.len());
        if index == MAX_TYPES {
            return Err(format!("a class can look up the C++ names of at most {MAX_TYPES} types"));
        }
        self.questions.extend(asked.is_none().then_some(path));
        match self.answers {
            Some(answers) if index <= answers.len() => {
                let found = answers
                    .get(index)
                    .and_then(|answer| read_answer(answer))
                    .ok_or_else(unknown)?;
                Ok(pointee.iter().fold(found, names::Type::with_argument))
            }
            // Nobody has been asked, or the chain broke before this type.
            _ => Ok(names::Type::VOID),
        }
    }
}

impl Namer for Lookup<'_> {
    fn enter(&mut self, method: &Method) {
        self.fix = match method.kind {
            Kind::Plain => ("method", ", or keep the function from C++ with `#[method(rust)]`"),
            Kind::New => ("virt", ", or keep the method from C++ with `#[virt(rust)]`"),
            Kind::Override => ("overrides", ""),
        };
    }

    fn name(&mut self, ty: &Type) -> names::Type {
        self.find(ty).unwrap_or_else(|problem| {
            let (attribute, other) = self.fix;
            self.errors.on(ty, format!("{problem}; state the C++ types, as in `#[{attribute}(signature = \"_(_, void*)\")]`{other}"));
            names::Type::VOID
        })
    }
}
