//! The definition of one class.

use vtable_abi::names::{MemberName, Signature, Type};

use super::description::Line;
use super::plan::{Definition, field_type};
use super::print::{Printer, data_identifier, identifier, last};

const INDENT: &str = "    ";

struct Writer<'a> {
    out: &'a mut Printer,
    definition: &'a Definition<'a>,
    /// Without its scopes and arguments.
    name: &'a str,
    /// Without `export` nothing but the tables has a symbol, so every call has to be virtual.
    is_exported: bool,
    access: String,
}

pub fn write(out: &mut Printer, definition: &Definition<'_>) {
    let (head, name) = (&definition.description.head, &definition.description.name);
    let is_exported = head.has("exported");
    let mut opening = out.head(name, head.number("alignas"));
    opening += if is_exported && head.has("final") { " final" } else { "" };
    let bases = definition.members.iter().filter(|(line, _)| line.kind == "base");
    for (index, (line, ty)) in bases.enumerate() {
        opening += if index == 0 { " : public " } else { ", public " };
        opening += if line.has("virtual") { "virtual " } else { "" };
        opening += &out.declare(ty.as_ref().unwrap_or(&Type::VOID), "");
    }
    out.line(format!("{opening} {{"));
    let name = &last(name).identifier;
    let mut writer = Writer { out, definition, name, is_exported, access: String::new() };
    for (line, ty) in &definition.members {
        match (&*line.kind, ty) {
            ("Destructor", _) => writer.destructor(line),
            ("Hidden", _) => writer.hidden(line),
            (_, Some(Type::Function(signature))) if line.has("signature") => {
                writer.method(line, signature)
            }
            _ => {}
        }
    }
    writer.forbid_copies();
    for ((line, ty), name) in definition.fields().zip(definition.field_names()) {
        writer.field(line, ty.as_ref(), &name);
    }
    writer.member("private", None, "template <class> friend struct ::vtable_layout".into());
    writer.out.line("};");
}

impl Writer<'_> {
    fn member(&mut self, access: &str, documented: Option<&Line>, text: String) {
        let access = if access.is_empty() { "public".into() } else { access.to_lowercase() };
        if access != self.access {
            self.out.line(format!("{}{access}:", if self.access.is_empty() { "" } else { "\n" }));
            self.access = access;
        }
        documented.inspect(|line| self.out.doc(line, INDENT));
        self.out.line(format!("{INDENT}{text};"));
    }

    /// Adds the words that make a declaration virtual.
    fn dispatched(&self, line: &Line, declaration: &str) -> String {
        let word = |is_there, word| if is_there { word } else { "" };
        [
            word(line.has("new"), "virtual "),
            declaration,
            word(line.has("override"), " override"),
            word(line.has("final") && self.is_exported, " final"),
            word(line.has("pure"), " = 0"),
        ]
        .concat()
    }

    fn destructor(&mut self, line: &Line) {
        let is_callable = self.is_exported || line.has("new") || line.has("override");
        let access = if is_callable { line.text("access") } else { "protected" };
        self.member(access, Some(line), self.dispatched(line, &format!("~{}()", self.name)));
    }

    /// In the Microsoft ABI, any member decides where the virtual methods of its name go.
    fn hidden(&mut self, line: &Line) {
        let name = line.text("name");
        if self.definition.description.members("Virtual").any(|it| it.text("name") == name) {
            let text = format!("template <class> void {}() = delete", identifier(name));
            self.member("private", None, text);
        }
    }

    fn method(&mut self, line: &Line, signature: &Signature) {
        let names = line.all("parameter").map(data_identifier);
        let parameters = signature.parameters.iter().zip(names);
        let mut parameters: Vec<_> =
            parameters.map(|(ty, name)| self.out.declare(ty, &name)).collect();
        parameters.extend(signature.is_variadic.then(|| "...".into()));
        let tail =
            format!("({}){}", parameters.join(", "), if line.has("const") { " const" } else { "" });
        let convention = match line.text("convention") {
            "" => String::new(),
            convention => format!("__{} ", convention.to_lowercase()),
        };
        let name = line.text("name");
        let mut text = match (&*line.kind, MemberName::parse(name)) {
            ("Constructor", _) if parameters.len() == 1 && !self.copies(signature) => {
                format!("explicit {}{tail}", self.name)
            }
            ("Constructor", _) => format!("{}{tail}", self.name),
            (_, Some(MemberName::Conversion)) => {
                format!("{convention}operator {}{tail}", self.out.declare(&signature.result, ""))
            }
            _ => self
                .out
                .declare(&signature.result, &format!("{convention}{}{tail}", identifier(name))),
        };
        text = self.dispatched(line, &text);
        if line.kind == "Static" {
            text.insert_str(0, "static ");
        } else if line.has("rust") {
            text.insert_str(0, "/* Only Rust may call or override this. */ ");
        }
        self.member(line.text("access"), Some(line), text);
    }

    /// Whether its one parameter is a reference to the class.
    fn copies(&self, signature: &Signature) -> bool {
        matches!(&signature.parameters[..], [Type::Reference(to)]
            if matches!(to.unqualified().1, Type::Named(it) if it.path == self.definition.description.name.path))
    }

    /// C++ must not copy the bytes of Rust's fields.
    fn forbid_copies(&mut self) {
        let name = self.name;
        let declares = |is_wanted: fn(&Line) -> bool| {
            let mut candidates = self.definition.members.iter().filter(|(line, _)| is_wanted(line));
            candidates.any(|(_, ty)| matches!(ty, Some(Type::Function(it)) if self.copies(it)))
        };
        let constructs = declares(|line| line.kind == "Constructor");
        let assigns = declares(|line| line.text("name").replace(' ', "") == "operator=");
        if !constructs {
            self.member("public", None, format!("{name}(const {name}&) = delete"));
        }
        if !assigns {
            self.member("public", None, format!("{name}& operator=(const {name}&) = delete"));
        }
    }

    fn field(&mut self, line: &Line, ty: Option<&Type>, name: &str) {
        let is_public = line.has("public") && ty.is_some();
        let (size, align) = (line.number("size"), line.number("align"));
        let text = match ty {
            Some(ty) => {
                self.out.declare(&field_type(line, ty, is_public && !line.has("cell")), name)
            }
            // Microsoft lays out a class differently if a field has `alignas`.
            None if align <= self.definition.description.head.number("natural") => {
                format!("uint{}_t {name}[{}]", 8 * align, size / align)
            }
            None => format!("alignas({align}) uint8_t {name}[{size}]"),
        };
        self.member(if is_public { "public" } else { "private" }, Some(line), text);
    }
}
