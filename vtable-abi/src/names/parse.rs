//! Reads C++ names and types.

use super::{Argument, Builtin, Keyword, Name, Part, Qualifiers, Signature, Type};
use alloc::{boxed::Box, format, string::String, vec::Vec};

/// Microsoft replaces symbols of about this length by a hash.
const MAX_LENGTH: usize = 4000;
const MAX_DEPTH: usize = 64;
/// The words that combine into a fundamental type.
const SPECIFIERS: [&str; 8] =
    ["signed", "unsigned", "short", "long", "int", "char", "double", "__int128"];

/// What is wrong with the text.
type Parsed<T> = Result<T, String>;

impl Name {
    /// Reads a name such as `geo::Shape` or `ns::Box<struct ns::Item*, 3>`.
    ///
    /// ```
    /// use vtable_abi::{Abi, Arch, Os, Target, names::Name};
    ///
    /// let name = Name::parse("std::basic_ostream<char, std::char_traits<char>>").unwrap();
    /// let target = Target { abi: Abi::Itanium, arch: Arch::X86_64, os: Os::Linux };
    /// assert_eq!(name.type_name(target), "So");
    /// ```
    pub fn parse(text: &str) -> Parsed<Self> {
        let mut parser = Parser::new(text)?;
        let name = parser.name(None)?;
        parser.finish(name)
    }
}

impl Type {
    /// Reads a type such as `const char*` or `int(std::size_t count)`.
    pub fn parse(text: &str) -> Parsed<Self> {
        let mut parser = Parser::new(text)?;
        let ty = parser.ty(false)?;
        parser.finish(ty)
    }
}

/// A step from a type to one that is built on it.
enum Layer {
    Pointer(Qualifiers),
    Reference,
    RvalueReference,
    Array(u64),
    Function(Vec<Type>, bool),
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Parsed<Self> {
        if text.len() > MAX_LENGTH {
            return Err(format!("it is longer than {MAX_LENGTH} bytes"));
        }
        Ok(Self { rest: text.trim(), depth: 0 })
    }

    fn finish<T>(self, value: T) -> Parsed<T> {
        if self.rest.is_empty() { Ok(value) } else { Err(self.expected("the end")) }
    }

    fn expected(&self, what: &str) -> String {
        match self.rest {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} at `{rest}`"),
        }
    }

    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("it is nested more than {MAX_DEPTH} levels deep"));
        }
        Ok(())
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn expect(&mut self, sign: &str) -> Parsed<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    /// The identifier or number that comes next.
    fn word(&self) -> &'a str {
        let end = self.rest.find(|letter: char| letter != '_' && !letter.is_alphanumeric());
        &self.rest[..end.unwrap_or(self.rest.len())]
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(word)
    }

    fn identifier(&mut self) -> Parsed<&'a str> {
        let word = self.word();
        if !word.starts_with(|first: char| !first.is_numeric()) {
            return Err(self.expected("a name"));
        }
        self.eat(word);
        Ok(word)
    }

    fn name(&mut self, keyword: Option<Keyword>) -> Parsed<Name> {
        let mut path = Vec::new();
        self.eat("::");
        while path.is_empty() || self.eat("::") {
            let mut part = Part::plain(self.identifier()?);
            while self.eat("[abi:") {
                part.tags.push(self.identifier()?.into());
                self.expect("]")?;
            }
            part.tags.sort();
            if self.eat("<") {
                part.arguments = Some(self.arguments()?);
            }
            path.push(part);
        }
        Ok(Name { keyword: keyword.unwrap_or(Keyword::assumed_for(&path)), path, private: None })
    }

    /// Up to and including the `>`.
    fn arguments(&mut self) -> Parsed<Vec<Argument>> {
        let (mut arguments, mut pack) = (Vec::new(), None);
        while !self.eat(">") {
            if !arguments.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `>`"));
            }
            if pack.is_none() && self.eat("...") {
                pack = Some(arguments.len());
                if self.eat(">") {
                    break;
                }
            }
            arguments.push(self.argument()?);
        }
        if let Some(start) = pack {
            let pack = arguments.split_off(start);
            arguments.push(Argument::Pack(pack));
        }
        Ok(arguments)
    }

    fn argument(&mut self) -> Parsed<Argument> {
        for (word, value) in [("false", 0), ("true", 1)] {
            if self.eat_word(word) {
                return Ok(Argument::Value(Type::Builtin(Builtin::BOOL), value));
            }
        }
        if self.eat("(") {
            let ty = self.ty(false)?;
            self.expect(")")?;
            return Ok(Argument::Value(ty, self.number()?.1));
        }
        if self.rest.starts_with(|first: char| first == '-' || first.is_ascii_digit()) {
            let (builtin, value) = self.number()?;
            return Ok(Argument::Value(Type::Builtin(builtin), value));
        }
        self.ty(false).map(Argument::Type)
    }

    fn number(&mut self) -> Parsed<(Builtin, i128)> {
        let sign = if self.eat("-") { -1 } else { 1 };
        let word = self.word().to_ascii_lowercase();
        let digits = word.trim_end_matches(['u', 'l', 'z']);
        let builtin = Builtin::named(match &word[digits.len()..] {
            "" => "int",
            "u" => "unsigned int",
            "l" => "long",
            "ul" => "unsigned long",
            "ll" => "long long",
            "ull" => "unsigned long long",
            "uz" => "size_t",
            _ => "",
        });
        let value = match (digits.strip_prefix("0x"), digits.starts_with('0')) {
            (Some(hex), _) => u64::from_str_radix(hex, 16),
            (None, is_octal) => u64::from_str_radix(digits, if is_octal { 8 } else { 10 }),
        };
        let (Some(builtin), Ok(value)) = (builtin, value) else {
            return Err(self.expected("a number"));
        };
        self.eat(self.word());
        Ok((builtin, sign * i128::from(value)))
    }

    fn qualifiers(&mut self) -> Qualifiers {
        let is_const = self.eat_word("const");
        let is_volatile = self.eat_word("volatile");
        Qualifiers { is_const: is_const || self.eat_word("const"), is_volatile }
    }

    fn ty(&mut self, is_parameter: bool) -> Parsed<Type> {
        let depth = self.depth;
        self.descend()?;
        let before = self.qualifiers();
        let mut ty = self.specifier()?.qualified(before).qualified(self.qualifiers());
        for layer in self.declarator(is_parameter)? {
            let inner = Box::new(ty);
            ty = match layer {
                Layer::Pointer(qualifiers) => Type::Pointer(inner).qualified(qualifiers),
                Layer::Reference => Type::Reference(inner),
                Layer::RvalueReference => Type::RvalueReference(inner),
                Layer::Array(length) => Type::Array(inner, length),
                Layer::Function(parameters, is_variadic) => {
                    Type::Function(Signature { result: *inner, parameters, is_variadic }.into())
                }
            };
        }
        self.depth = depth;
        Ok(ty)
    }

    fn specifier(&mut self) -> Parsed<Type> {
        let start = *self;
        let mut words = Vec::new();
        while SPECIFIERS.contains(&self.word()) {
            words.push(self.identifier()?);
        }
        if !words.is_empty() {
            return fundamental(&words).map(Type::Builtin).ok_or_else(|| start.expected("a type"));
        }
        let keyword = Keyword::ALL.into_iter().find(|keyword| self.eat_word(keyword.spelling()));
        let name = self.name(keyword)?;
        Ok(Builtin::named(&format!("{name}")).map_or(Type::Named(name), Type::Builtin))
    }

    /// The layers, innermost first.
    fn declarator(&mut self, is_parameter: bool) -> Parsed<Vec<Layer>> {
        let mut layers = Vec::new();
        loop {
            layers.push(match () {
                _ if self.eat("*") => Layer::Pointer(self.qualifiers()),
                _ if self.eat("&&") => Layer::RvalueReference,
                _ if self.eat("&") => Layer::Reference,
                _ => break,
            });
            self.descend()?;
        }
        let (mut nested, mut ahead) = (Vec::new(), *self);
        if ahead.eat("(") && ahead.rest.starts_with(['*', '&']) {
            *self = ahead;
            nested = self.declarator(is_parameter)?;
            self.expect(")")?;
        } else if is_parameter && !self.word().is_empty() {
            self.identifier()?;
        }
        let suffixes = layers.len();
        loop {
            if self.eat("[") {
                let length = u64::try_from(self.number()?.1);
                layers.insert(suffixes, Layer::Array(length.map_err(|_| "a length is negative")?));
                self.expect("]")?;
            } else if self.eat("(") {
                layers.insert(suffixes, self.parameters()?);
            } else {
                layers.append(&mut nested);
                return Ok(layers);
            }
            self.descend()?;
        }
    }

    /// Up to and including the `)`.
    fn parameters(&mut self) -> Parsed<Layer> {
        let mut parameters = Vec::new();
        while !self.eat(")") {
            if !parameters.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `)`"));
            }
            if self.eat("...") {
                self.expect(")")?;
                return Ok(Layer::Function(parameters, true));
            }
            parameters.push(match self.ty(true)? {
                Type::Array(element, _) => Type::Pointer(element).qualified(Qualifiers::CONST),
                function @ Type::Function(_) => Type::Pointer(function.into()),
                other => other,
            });
        }
        if parameters == [Type::VOID] {
            parameters.clear();
        }
        Ok(Layer::Function(parameters, false))
    }
}

/// The type that words such as `long unsigned int` name, in any order.
fn fundamental(words: &[&str]) -> Option<Builtin> {
    let has = |word| words.contains(&word);
    let mut usual = Vec::new();
    for specifier in SPECIFIERS {
        let is_implied = match specifier {
            "signed" => !has("char") && !has("unsigned"),
            "int" => has("short") || has("long"),
            _ => false,
        };
        usual.extend(words.iter().filter(|word| **word == specifier && !is_implied));
    }
    if matches!(usual[..], [] | ["unsigned"]) {
        usual.push("int");
    }
    Builtin::named(&usual.join(" "))
}
