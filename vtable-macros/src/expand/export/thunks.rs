//! Itanium's thunks, which a C++ subclass puts in its own tables for what it does not override.
//!
//! Their symbols contain offsets, which only constants know, so they are labels in assembly.

use super::{
    lifetime::destructor_member,
    linkage::{self, assembly, jump, label},
};
use crate::{
    expand::{
        call::{Call, Return},
        tables::assembly::quoted,
    },
    interface::Declaration,
    model::Model,
};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use vtable_abi::{
    Abi, DESTRUCTOR, Os,
    names::{CallOffset, MemberName, Variant, thunk_pattern, thunk_symbol},
    tables::{self, Member, Thunk},
};

type Callers = [(usize, Member, Thunk)];

struct Writer<'a> {
    model: &'a Model,
    code: String,
    operands: Vec<TokenStream>,
    /// The functions that the thunks jump to.
    functions: TokenStream,
    patterns: TokenStream,
}

/// How a thunk changes `this`.
struct Step {
    ty: TokenStream,
    /// An assembler expression for the bytes that it steps back.
    back: String,
    /// How far below the vptr's target its vcall offset lies.
    vcall: Option<String>,
}

pub fn expand(model: &Model, declarations: &[Declaration<'_>]) -> Option<TokenStream> {
    (model.target.abi == Abi::Itanium).then_some(())?;
    let (code, operands, functions, patterns) = Default::default();
    let mut writer = Writer { model, code, operands, functions, patterns };
    let hierarchy = &model.ancestry.hierarchy;
    for (index, callers) in
        tables::thunks(hierarchy, &model.all_tables, model.id).iter().enumerate()
    {
        let declaration = declarations.iter().find(|it| it.index == index);
        if hierarchy[model.id].methods[index].key == DESTRUCTOR {
            writer.destructor(callers);
        } else if let Some(declaration) = declaration.filter(|it| it.method.body.is_some()) {
            writer.method(declaration, callers);
        }
    }
    let Writer { code, operands, functions, patterns, .. } = writer;
    let symbol = format!("__vtable_thunks_{:016x}", model.own().id);
    let thunks = assembly(&symbol, &format_ident!("__thunks"), quote!(#code, #(#operands),*));
    (!code.is_empty()).then(
        || quote!(#functions #thunks #[allow(dead_code)] const __PATTERNS: () = { #patterns };),
    )
}

impl Writer<'_> {
    fn operand(&mut self, operand: TokenStream) -> String {
        self.operands.push(operand);
        format!("{{{}}}", self.operands.len() - 1)
    }

    /// The steps that can change the address, or with `all` every one.
    fn steps(&mut self, callers: &Callers, all: bool) -> Vec<Step> {
        let (model, object) = (self.model, self.model.object());
        let runtime = &model.runtime;
        let own = Member { subobject: 0, class: model.id, method: 0 };
        let is_at_start = |at: usize| {
            let primary = |at: &usize| {
                Some(object.embed(*at, model.all_tables[object[*at].class].primary_base?))
            };
            object[at].root == 0 && std::iter::successors(Some(0), primary).any(|it| it == at)
        };
        let callers = callers.iter().filter(|caller| !is_at_start(caller.0));
        let ways =
            callers.map(|&(from, _, thunk)| (from, thunk)).chain(all.then_some((0, Thunk::Fixed)));
        let step = |(from, thunk)| {
            let ty = model.thunk(&object, from, own, thunk).unwrap_or(quote!(#runtime::Shift<0>));
            let back =
                self.operand(quote!(const <Self as #runtime::Storage>::RECORD.locate(#from).1));
            let vcall = match thunk {
                Thunk::Virtual { word, .. } => {
                    Some((word.unsigned_abs() * model.target.pointer_size()).to_string())
                }
                _ => None,
            };
            Step { ty, back, vcall }
        };
        ways.map(step).collect()
    }

    /// Writes `body` once for each form that the offset's code can take.
    fn for_each_form(&mut self, step: &Step, body: impl Fn(&mut Self, CallOffset<'_>)) {
        let Step { back, vcall, .. } = step;
        for (directive, fixed) in
            [(format!(".if {back}"), format!("n{back}")), (".else".into(), "0".into())]
        {
            self.code += &format!("{directive}\n");
            body(self, CallOffset { fixed: &fixed, below: vcall.as_deref() });
        }
        self.code += ".endif\n";
    }

    /// Several bases can lead to one symbol.
    fn define(&mut self, symbol: &str, function: &str) {
        let (label, jump) = (label(self.model, symbol), jump(self.model));
        let quoted = quoted(self.model.target, symbol);
        self.code += &format!(".ifndef {quoted}\n{label}{jump} {function}\n.endif\n");
    }

    fn plain(
        &mut self,
        target: &str,
        callers: &Callers,
        function: impl Fn(&TokenStream) -> TokenStream,
    ) {
        for step in self.steps(callers, false) {
            let function = function(&step.ty);
            let function = self.operand(quote!(sym #function));
            self.for_each_form(&step, |this, offset| {
                this.define(&thunk_symbol(target, offset, None), &function)
            });
        }
    }

    fn export(&mut self, target: &str, code_before: usize) {
        if self.model.target.os != Os::Windows && self.code.len() > code_before {
            self.patterns.extend(linkage::pattern(&thunk_pattern(target)));
        }
    }

    fn destructor(&mut self, callers: &Callers) {
        let (model, runtime) = (self.model, &self.model.runtime);
        for (name, function) in [
            (MemberName::Destructor(Variant::Complete), quote!(complete_destructor)),
            (MemberName::DeletingDestructor, quote!(deleting_destructor)),
        ] {
            let (target, before) =
                (model.member_symbol(destructor_member(model, name)), self.code.len());
            self.plain(&target, callers, |step| quote!(#runtime::#function::<Self, #step>));
            self.export(&target, before);
        }
    }

    fn method(&mut self, declaration: &Declaration<'_>, callers: &Callers) {
        let Declaration { index, method, signature, flags, .. } = declaration;
        let (model, before) = (self.model, self.code.len());
        let call = Call::new(model, signature, *flags);
        let entry = |name, returns| {
            let guard = (!flags.is_rust).then(|| model.guard(&method.name()));
            call.entry(name, &call.body_name(&method.ident), None, guard, returns)
        };
        let target = model.member_symbol(declaration.member(declaration.name()));
        let (plain, converting) =
            (format_ident!("__thunk{index}"), format_ident!("__thunk{index}base"));
        self.plain(&target, callers, |step| quote!(Self::#plain::<#step>));
        if self.code.len() > before {
            self.functions.extend(entry(&plain, Return::Value));
        }

        let own = Member { subobject: 0, class: model.id, method: *index };
        let class_of = |at| model.static_class_of(at);
        let conversions: Vec<_> =
            callers.iter().filter_map(|it| model.conversion(own, it.1, class_of)).collect();
        if !conversions.is_empty() {
            self.functions.extend(entry(&converting, Return::Converted));
            // g++ and clang differ in which way they pair with a result, so there are all pairs.
            for step in self.steps(callers, true) {
                for conversion in &conversions {
                    self.covariant(&target, &step, conversion, &quote!(Self::#converting));
                }
            }
        }
        self.export(&target, before);
    }

    fn covariant(
        &mut self,
        target: &str,
        step: &Step,
        conversion: &TokenStream,
        function: &TokenStream,
    ) {
        let (runtime, ty, size) = (&self.model.runtime, &step.ty, self.model.target.pointer_size());
        let [entry, offset] = [quote!(0), quote!(1)]
            .map(|part| quote!(#runtime::conversion_parts::<#conversion>().#part));
        let function = self.operand(quote!(sym #function::<#ty, #conversion>));
        let below = self.operand(quote!(const (#entry).unsigned_abs() as usize * #size));
        let fixed = self.operand(quote!(const #offset));
        for (directive, below) in
            [(format!(".if {below}"), Some(&*below)), (format!(".elseif {fixed}"), None)]
        {
            self.code += &format!("{directive}\n");
            let result = Some(CallOffset { fixed: &fixed, below });
            self.for_each_form(step, |this, offset| {
                this.define(&thunk_symbol(target, offset, result), &function)
            });
        }
        self.code += ".endif\n";
    }
}
