//! Microsoft's decorated names.

use super::{
    Access, Argument, Keyword, Member, MemberKind, MemberName, Name, Part, Qualifiers, Signature,
    TableSymbol, Type,
};
use crate::{
    Arch, ClassId, Convention, Hierarchy, Target,
    tables::{Table, Tables},
};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{format, string::String, vec::Vec};

/// Where a type stands, which decides how its qualifiers are written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Parameter,
    Result,
    Pointee,
    /// A template argument or the element of an array.
    Argument,
}

/// Writes names innermost scope first. Within one symbol or one template instance, the first ten
/// spellings and the first ten parameter types become digits when they recur.
struct Mangler {
    target: Target,
    spellings: Vec<String>,
    parameters: Vec<String>,
    /// Writes types as such, not as declared, so parameters lose their qualifiers.
    is_canonical: bool,
}

/// The digit that stands for `key`, or else `None` after remembering it.
fn back_reference(seen: &mut Vec<String>, key: &str) -> Option<String> {
    let digit = seen.iter().position(|seen| seen == key);
    if digit.is_none() && seen.len() < 10 {
        seen.push(key.into());
    }
    digit.map(|digit| format!("{digit}"))
}

fn number(value: i128) -> String {
    // Unsigned numbers are written as the signed ones with the same bits.
    let value = value as i64;
    let sign = if value < 0 { "?" } else { "" };
    match value.unsigned_abs() {
        small @ 1..=10 => format!("{sign}{}", small - 1),
        large => {
            let letter = |digit: char| char::from(b'A' + digit.to_digit(16).unwrap_or(0) as u8);
            format!("{sign}{}@", format!("{large:x}").chars().map(letter).collect::<String>())
        }
    }
}

/// One of four letters that follow `first`.
fn qualifier_letter(first: u8, qualifiers: Qualifiers) -> char {
    char::from(first + u8::from(qualifiers.is_const) + 2 * u8::from(qualifiers.is_volatile))
}

impl Mangler {
    fn new(target: Target) -> Self {
        Self { target, spellings: Vec::new(), parameters: Vec::new(), is_canonical: false }
    }

    fn canonical(&self) -> Self {
        Self { is_canonical: true, ..Self::new(self.target) }
    }

    fn name(&mut self, name: &Name) -> String {
        let unnamed = name.private.map(|tag| Part::plain(&format!("?A0x{tag:016x}")));
        let parts = name.path.iter().rev().chain(&unnamed);
        parts.map(|part| self.part(part)).chain(["@".into()]).collect()
    }

    fn part(&mut self, part: &Part) -> String {
        let Some(arguments) = &part.arguments else { return self.spelling(&part.identifier) };
        let mut inner = self.canonical();
        let template = inner.spelling(&part.identifier);
        self.spelling(&format!("?${template}{}", inner.arguments(arguments)))
    }

    fn spelling(&mut self, text: &str) -> String {
        back_reference(&mut self.spellings, text).unwrap_or_else(|| format!("{text}@"))
    }

    fn arguments(&mut self, arguments: &[Argument]) -> String {
        let code = |argument: &Argument| match argument {
            Argument::Type(ty) => self.ty(ty, Position::Argument),
            Argument::Value(_, value) => format!("$0{}", number(*value)),
            Argument::Pack(pack) if pack.is_empty() => "$$V".into(),
            Argument::Pack(pack) => self.arguments(pack),
        };
        arguments.iter().map(code).collect()
    }

    fn ty(&mut self, ty: &Type, position: Position) -> String {
        let (qualifiers, ty) = ty.unqualified();
        let is_qualified = qualifiers != Qualifiers::default() && !matches!(ty, Type::Pointer(_));
        let letter = qualifier_letter(b'A', qualifiers);
        let prefix = match (position, ty) {
            (Position::Pointee, Type::Function(_)) => "6".into(),
            (_, Type::Function(_)) => "$$A6".into(),
            (Position::Pointee, _) => letter.into(),
            (_, Type::Array(..)) => "$$B".into(),
            (Position::Argument, _) if is_qualified => format!("$$C{letter}"),
            (Position::Result, _) if is_qualified || matches!(ty, Type::Named(_)) => {
                format!("?{letter}")
            }
            _ => String::new(),
        };
        let code = match ty {
            Type::Builtin(builtin) => builtin.code(self.target).into(),
            Type::Named(name) => self.named(name),
            Type::Qualified(_, inner) => self.ty(inner, position),
            Type::Pointer(inner) => {
                format!("{}{}", qualifier_letter(b'P', qualifiers), self.pointee(inner))
            }
            Type::Reference(inner) => format!("A{}", self.pointee(inner)),
            Type::RvalueReference(inner) => format!("$$Q{}", self.pointee(inner)),
            Type::Array(..) => self.array(ty),
            Type::Function(signature) => {
                let result = self.ty(&signature.result, Position::Result);
                format!("A{result}{}", self.parameters(signature))
            }
        };
        prefix + &code
    }

    fn named(&mut self, name: &Name) -> String {
        let keyword = match name.keyword {
            Keyword::Union => "T",
            Keyword::Struct => "U",
            Keyword::Class => "V",
            Keyword::Enum => "W4",
        };
        format!("{keyword}{}", self.name(name))
    }

    /// The mark of a 64-bit pointer to data.
    fn width(&self) -> &'static str {
        if self.target.arch == Arch::X86 { "" } else { "E" }
    }

    fn pointee(&mut self, ty: &Type) -> String {
        let width = if matches!(ty, Type::Function(_)) { "" } else { self.width() };
        format!("{width}{}", self.ty(ty, Position::Pointee))
    }

    fn array(&mut self, mut ty: &Type) -> String {
        let (mut rank, mut lengths) = (0, String::new());
        while let Type::Array(element, length) = ty {
            lengths += &number((*length).into());
            (rank, ty) = (rank + 1, element);
        }
        format!("Y{}{lengths}{}", number(rank), self.ty(ty, Position::Argument))
    }

    fn parameters(&mut self, signature: &Signature) -> String {
        let mut text = String::new();
        for parameter in &signature.parameters {
            let parameter = if self.is_canonical { parameter.unqualified().1 } else { parameter };
            let key = self.canonical().ty(parameter, Position::Argument);
            if !self.parameters.contains(&key) {
                let code = self.ty(parameter, Position::Parameter);
                if code.len() > 1 {
                    back_reference(&mut self.parameters, &key);
                }
                text += &code;
            } else {
                text.extend(back_reference(&mut self.parameters, &key));
            }
        }
        let end = match (signature.is_variadic, text.is_empty()) {
            (true, _) => 'Z',
            (false, true) => 'X',
            (false, false) => '@',
        };
        format!("{text}{end}Z")
    }
}

pub(super) fn type_name(name: &Name, target: Target) -> String {
    format!(".?A{}", Mangler::new(target).named(name))
}

pub(super) fn symbol(class: &Name, member: Member<'_>, target: Target) -> String {
    let Member { signature, kind, .. } = member;
    let mut mangler = Mangler::new(target);
    let name = match member.name {
        MemberName::Identifier(identifier) => mangler.spelling(identifier),
        MemberName::Operator(operator) => format!("?{}", operator.microsoft()),
        MemberName::Conversion => "?B".into(),
        MemberName::Constructor(_) => "?0".into(),
        MemberName::Destructor(_) => "?1".into(),
        MemberName::DeletingDestructor => "?_G".into(),
    };
    let scope = mangler.name(class);
    let [plain, without_object, dispatched] = match member.access {
        Access::Private => ['A', 'C', 'E'],
        Access::Protected => ['I', 'K', 'M'],
        Access::Public => ['Q', 'S', 'U'],
    };
    let this = format!("{}{}", mangler.width(), if member.is_const { 'B' } else { 'A' });
    let access = match kind {
        MemberKind::Plain => format!("{plain}{this}"),
        MemberKind::Static => without_object.into(),
        MemberKind::Virtual => format!("{dispatched}{this}"),
    };
    let convention = match target.convention(member.convention) {
        _ if signature.is_variadic => 'A',
        Convention::Thiscall if kind != MemberKind::Static => 'E',
        Convention::Stdcall => 'G',
        Convention::Thiscall | Convention::Cdecl => 'A',
    };
    let signature = match member.name {
        MemberName::DeletingDestructor => format!("P{}AXI@Z", mangler.width()),
        MemberName::Constructor(_) | MemberName::Destructor(_) => {
            format!("@{}", mangler.parameters(signature))
        }
        _ => mangler.ty(&signature.result, Position::Result) + &mangler.parameters(signature),
    };
    format!("?{name}{scope}{access}{convention}{signature}")
}

/// Each table has its own symbol, which names just enough bases to tell it from the others.
pub(super) fn table_symbols(
    hierarchy: &Hierarchy,
    tables: &[Tables],
    class: ClassId,
    target: Target,
) -> Vec<TableSymbol> {
    let mut paths = BTreeMap::new();
    for class in BTreeSet::from_iter(hierarchy.object(class).iter().map(|it| it.class)) {
        paths.insert(class, distinct_paths(class, &tables[class], &paths));
    }
    let locate = |path: &Vec<ClassId>| {
        let mut mangler = Mangler::new(target);
        let owner = mangler.name(&hierarchy[class].name);
        let bases: String = path.iter().map(|&base| mangler.name(&hierarchy[base].name)).collect();
        TableSymbol { symbol: format!("??_7{owner}6B{bases}@"), address_point: 0 }
    };
    paths[&class].iter().map(locate).collect()
}

/// Starts from each table's path in its base, and appends that base while paths are equal. For a
/// new table that is the class itself.
fn distinct_paths(
    class: ClassId,
    tables: &Tables,
    known: &BTreeMap<ClassId, Vec<Vec<ClassId>>>,
) -> Vec<Vec<ClassId>> {
    let start = |table: &Table| {
        let Some(origin) = table.origin else { return (Vec::new(), Some(class)) };
        let path = known[&origin.class][origin.table].clone();
        let next = (path.last() != Some(&origin.class)).then_some(origin.class);
        (path, next)
    };
    let (mut paths, mut next): (Vec<_>, Vec<_>) = tables.tables.iter().map(start).unzip();
    loop {
        let mut uses = BTreeMap::new();
        paths.iter().for_each(|path| *uses.entry(path).or_insert(0) += 1);
        let clashes = |&index: &usize| next[index].is_some() && uses[&paths[index]] > 1;
        let clashing: Vec<usize> = (0..paths.len()).filter(clashes).collect();
        if clashing.is_empty() {
            return paths;
        }
        for index in clashing {
            paths[index].extend(next[index].take());
        }
    }
}
