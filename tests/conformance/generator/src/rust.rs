//! A family as Rust.

use crate::{
    cpp,
    text::{Text, list},
};
use conformance_harness::{
    family::{ClassId, Dispatch, Family, Field, Key, Kind, Method, Returns},
    object::Object,
    operation::{Operation, operations},
};

/// A module that defines `COMPILED`.
pub fn source(family: &Family, namespace: &str) -> String {
    let mut text = Text::default();
    text.line("use crate::values::*;");
    text.line("use conformance_harness::{hooks::*, operation::Driver, run::Compiled};");
    text.line("use vtable_rt::prelude::*;");
    for id in family.ids() {
        let class = Writer { family, id, object: Object::new(family, id) };
        class.structure(&mut text, namespace);
        if family[id].kind != Kind::Pod {
            class.methods(&mut text, namespace);
        }
        class.driver(&mut text);
    }
    text.open("unsafe extern \"C\" {");
    for table in ["twin", "cpp"] {
        text.line(format!("safe static {namespace}_{table}: [Driver; {}];", family.classes.len()));
    }
    text.close("}");
    text.open("pub const COMPILED: Compiled = Compiled {");
    text.line(format!("family: {:?},", family.to_string()));
    text.line(format!("twin: &{namespace}_twin, cpp: &{namespace}_cpp,"));
    text.line(format!("rust: &[{}],", list(family.ids().map(|id| format!("drive{id}")))));
    text.close("};");
    text.finish()
}

struct Writer<'a> {
    family: &'a Family,
    id: ClassId,
    object: Object<'a>,
}

impl Writer<'_> {
    fn structure(&self, text: &mut Text, namespace: &str) {
        let (id, class) = (self.id, &self.family[self.id]);
        let name = format!("name = \"{namespace}::C{id}\"");
        let keyword = if class.is_struct { "struct, " } else { "" };
        text.line(match class.kind {
            Kind::Pod => format!("#[derive(CppType, Clone, Copy)] #[repr(C)] #[cpp({name})]"),
            Kind::Cpp => format!("#[class(unsafe(extern), {keyword}{name})]"),
            Kind::Rust if self.family.exports() => format!("#[class(export, {keyword}{name})]"),
            Kind::Rust => format!("#[class({keyword}{name})]"),
        });
        if let Some(align) = class.align {
            text.line(format!("#[repr(align({align}))]"));
        }
        text.open(format!("pub struct C{id} {{"));
        for (index, base) in class.bases.iter().enumerate() {
            let option = if base.is_virtual { "(virtual)" } else { "" };
            text.line(format!("#[base{option}] pub b{index}: C{},", base.class));
        }
        for (index, field) in class.fields.iter().enumerate() {
            text.line(format!("pub m{index}: {field},"));
        }
        text.close("}");
    }

    fn methods(&self, text: &mut Text, namespace: &str) {
        let (id, class) = (self.id, &self.family[self.id]);
        text.line("#[methods]");
        text.open(format!("impl C{id} {{"));
        if class.kind == Kind::Cpp {
            text.line("pub fn new() -> impl Ctor<Self>;");
        } else {
            text.open("pub fn new() -> impl Ctor<Self> {");
            text.line(format!("ctor!(Self {{ {} }})", self.entries()));
            text.line(format!(
                "    .then(|this| constructing({id}, this as *const Self as usize))"
            ));
            text.close("}");
        }
        for (position, method) in class.methods.iter().enumerate() {
            let body = match (method.key, method.dispatch) {
                (Key::Named(..), Dispatch::Static) => " { unreachable!() }".into(),
                _ if class.kind == Kind::Cpp => ";".into(),
                (Key::Destructor, _) => {
                    format!(" {{ destroying({id}, self as *const Self as usize) }}")
                }
                (_, Dispatch::Pure) => ";".into(),
                _ => format!(" {{ unsafe {{ {} }} }}", self.body(position, method)),
            };
            if let Some(attribute) = self.link_name(method, namespace) {
                text.line(attribute);
            }
            text.line(format!("{}{}{body}", self.attribute(method), head(method)));
        }
        text.close("}");
    }

    /// Half of C++'s classes name their bodies. The rest are reached through C++'s tables, except
    /// where Microsoft's have only thunks.
    fn link_name(&self, method: &Method, namespace: &str) -> Option<String> {
        let is_in_cpp = self.family[self.id].kind == Kind::Cpp;
        if !is_in_cpp || method.dispatch != Dispatch::Virtual || method.key == Key::Destructor {
            return None;
        }
        let name = format!("link_name = \"{}\"", cpp::symbol(namespace, self.id, method.key));
        if !self.id.is_multiple_of(2) {
            return Some(format!("#[{name}]"));
        }
        let mut shared = self.object.virtuals().filter(|it| self.object.subobjects[it.0].is_shared);
        (shared.any(|(_, theirs)| theirs.key == method.key))
            .then(|| format!("#[cfg_attr(target_env = \"msvc\", {name})]"))
    }

    fn entries(&self) -> String {
        let class = &self.family[self.id];
        let value = |part: ClassId, seed: &str| match self.family[part].kind {
            Kind::Pod => format!("unsafe {{ make::<C{part}>({seed}) }}"),
            _ => format!("C{part}::new()"),
        };
        // The seed shows whose entry built a virtual base.
        let base = |base| value(base, &self.id.to_string());
        // An abstract class may leave out its virtual bases. Half of them do.
        let has_virtual = !self.object.is_abstract() || self.id.is_multiple_of(2);
        let is_direct = |it| class.bases.iter().any(|base| base.is_virtual && base.class == it);
        let indirect = (self.object.virtual_bases().filter(|&it| has_virtual && !is_direct(it)))
            .map(|it| format!("virtual C{it}: {}", base(it)));
        let direct = (class.bases.iter().enumerate())
            .filter(|(_, it)| has_virtual || !it.is_virtual)
            .map(|(index, it)| format!("b{index}: {}", base(it.class)));
        let fields = class.fields.iter().enumerate().map(|(index, field)| match *field {
            Field::Object(member) => format!("m{index}: {}", value(member, "next_seed()")),
            Field::Value(name) => format!("m{index}: unsafe {{ make::<{name}>(next_seed()) }}"),
        });
        list(indirect.chain(direct).chain(fields))
    }

    fn attribute(&self, method: &Method) -> String {
        let is_override = self.object.inherited().any(|theirs| theirs.key == method.key);
        let mut options = Vec::new();
        if let (Key::Named(name, _), false) = (method.key, is_override) {
            options.push(format!("name = \"{name}\""));
            options.extend(method.key.signature().is_const.then(|| "const".into()));
        }
        options.extend((method.dispatch == Dispatch::Pure).then(|| "pure".into()));
        let name = match method.dispatch {
            Dispatch::Static if options.is_empty() => return String::new(),
            Dispatch::Static => "method",
            _ if is_override => "overrides",
            _ => "virt",
        };
        if options.is_empty() {
            format!("#[{name}] ")
        } else {
            format!("#[{name}({})] ", list(options))
        }
    }

    fn body(&self, position: usize, method: &Method) -> String {
        let (id, key) = (self.id, method.key);
        let arguments = || (0..key.signature().parameters.len()).map(|at| format!("a{at}"));
        let mut body = format!("running({id}, {position}, self as *const Self as usize);");
        body.extend(arguments().map(|argument| format!(" see({argument});")));
        if let Some(base) = method.calls_base {
            body += &format!(" direct!(self.b{base}.{key}({}));", list(arguments()));
        }
        let pointee = method.pointee.unwrap_or_default();
        let address = if self.object.has_one(pointee) {
            format!("self.upcast::<C{pointee}>() as *const C{pointee} as usize")
        } else {
            format!("specimen({pointee})")
        };
        body + &match key.signature().result {
            Returns::Nothing => String::new(),
            Returns::Value(_) => format!(" make({id})"),
            Returns::Reference => format!(" &*({address} as *const C{pointee})"),
            _ => format!(" or_null({address}) as _"),
        }
    }

    fn driver(&self, text: &mut Text) {
        let id = self.id;
        text.open(format!(
            "unsafe extern \"C\" fn drive{id}(address: usize, operation: usize) -> usize {{"
        ));
        text.line(format!("let this = address as *mut C{id};"));
        text.open("unsafe { match operation {");
        for (index, operation) in operations(self.family, id).into_iter().enumerate() {
            let value = match operation {
                Operation::New => format!("Owned::into_raw(Owned::new(C{id}::new())) as usize"),
                Operation::Delete => "{ Owned::from_raw(this); 0 }".into(),
                Operation::Size => format!("const {{ layout::<C{id}>().size() }}"),
                Operation::Align => format!("const {{ layout::<C{id}>().align() }}"),
                Operation::Base(position) => format!("&raw const *(*this).b{position} as usize"),
                Operation::Upcast(base) => {
                    format!("&raw const *(*this).upcast::<C{base}>() as usize")
                }
                Operation::Field(field) => format!("&raw const (*this).m{field} as usize"),
                Operation::Call(key) => call(key),
                Operation::Cast(target) => {
                    format!("std::mem::transmute((*this).dynamic_cast::<C{target}>())")
                }
                Operation::Top | Operation::Type => continue,
            };
            text.line(format!("{index} => {value},"));
        }
        text.line("_ => std::process::abort(),");
        text.close("} }");
        text.close("}");
    }
}

fn head(method: &Method) -> String {
    let (signature, pointee) = (method.key.signature(), method.pointee.unwrap_or_default());
    let result = match signature.result {
        Returns::Nothing => String::new(),
        Returns::Value(name) => format!(" -> {name}"),
        Returns::Pointer => format!(" -> *mut C{pointee}"),
        Returns::ConstPointer => format!(" -> *const C{pointee}"),
        Returns::Reference => format!(" -> &C{pointee}"),
    };
    let parameters = signature.parameters.iter().enumerate();
    let parameters: String = parameters.map(|(at, name)| format!(", a{at}: {name}")).collect();
    let visibility = if method.key == Key::Destructor { "" } else { "pub " };
    format!("{visibility}fn {}(&self{parameters}){result}", method.key)
}

fn call(key: Key) -> String {
    let arguments = (0..key.signature().parameters.len()).map(|seed| format!("make({seed})"));
    let call = format!("(*this).{key}({})", list(arguments));
    match key.signature().result {
        Returns::Nothing => format!("{{ {call}; 0 }}"),
        Returns::Value(_) => format!("{{ see({call}); 0 }}"),
        Returns::Reference => format!("&raw const *{call} as usize"),
        _ => format!("{call} as usize"),
    }
}
