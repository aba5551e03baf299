//! The model of a class that was expanded elsewhere.

use super::{Model, Words};
use crate::{
    errors::Errors,
    parse::{Impl, Mode, Request},
    tokens::instance_of,
};
use quote::quote;
use syn::Type;
use vtable_abi::tables;

impl Model {
    /// The ancestry and tables of `class`, whose carrier has answered, for the code of `block`.
    pub fn of_carried(mut request: Request, class: &Type, block: Impl) -> Option<Self> {
        let summaries = request.carried.pop()?;
        let blank = Request {
            mode: Mode::Class,
            options: quote!(),
            structure: quote!(
                struct Blank {}
            ),
            methods: quote!(impl Blank {}),
            ..request
        };
        let mut model = Self::new(blank, &mut Errors::default())?;
        model.id = model.ancestry.add_carried(&summaries, instance_of(class))?;
        model.target.abi = model.own().flags.abi();
        model.all_tables = tables::build(&model.ancestry.hierarchy, model.target.abi);
        model.words = Words::new(model.tables(), model.target.abi);
        model.block = block;
        Some(model)
    }
}
