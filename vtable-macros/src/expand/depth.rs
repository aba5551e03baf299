//! Keeps long chains of bases within rustc's default recursion limit.
//!
//! A class's constants use its bases', so rustc nests several queries for each level that it has
//! not evaluated yet. That is every level if the bases are declared later or in another crate. A
//! constant therefore starts by reading those of a few ancestors, the most distant first.

use crate::model::Model;
use proc_macro2::TokenStream;
use quote::quote;
use vtable_abi::ClassId;

/// The most levels between two such ancestors.
const STRIDE: usize = 12;

impl Model {
    /// Ancestors that cut every chain into pieces of at most [`STRIDE`], bases first.
    fn milestones(&self) -> Vec<ClassId> {
        let hierarchy = &self.ancestry.hierarchy;
        let mut levels = Vec::new();
        for class in hierarchy.ids() {
            let below = hierarchy[class].bases.iter().map(|base| levels[base.class]).max();
            levels.push((below.unwrap_or(0) + 1) % STRIDE);
        }
        (0..self.id).filter(|&class| levels[class] == 0).collect()
    }

    /// `value`, after whatever `read` makes of each milestone and its type.
    pub(super) fn after_ancestors(
        &self,
        read: &dyn Fn(ClassId, TokenStream) -> Option<TokenStream>,
        value: TokenStream,
    ) -> TokenStream {
        let milestones = self.milestones();
        if milestones.is_empty() {
            return value;
        }
        let object = self.object();
        let reads = milestones.into_iter().filter_map(|class| {
            let subobject = object.iter().position(|it| it.class == class)?;
            read(class, self.static_class_of(subobject))
        });
        quote!({ let _ = (#(#reads,)*); #value })
    }
}
