//! Compares `final`, by which either language calls a method without its table.

use super::{Check, declared::Method};
use crate::ast::{is_destructor, is_final};
use clang::Entity;

impl<'tu> Check<'_, 'tu> {
    /// Whether Rust lets a class derive from it.
    pub fn is_open(&self) -> bool {
        !self.rust.has("final") && (!self.is_partial || self.rust.has("size"))
    }

    pub fn final_class_problem(&self) -> Option<String> {
        let record = &self.model[self.cpp];
        let problem = match is_final(self.cpp) {
            true if self.is_open() && record.is_dynamic => "it is final in C++; add `final`",
            false if self.rust.has("final") && record.has_virtual_bases => {
                "it is not final in C++, where a subclass moves its virtual bases; remove `final`"
            }
            _ => return None,
        };
        Some(problem.into())
    }

    pub fn final_method_problem(&self, method: &Method, cpp: Entity<'tu>) -> Option<String> {
        if is_destructor(cpp) || method.has("pure") || is_final(self.cpp) {
            return None;
        }
        let problem = match (is_final(cpp), method.has("final") || self.rust.has("final")) {
            (true, false) if self.is_open() => "is final in C++; add `final`",
            (false, true) if method.has_body => {
                "is not final in C++, so its body would hide an override; remove that or `final`"
            }
            _ => return None,
        };
        Some(format!("`{}` {problem}", method.name))
    }
}
