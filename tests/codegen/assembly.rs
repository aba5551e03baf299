//! Reads the assembly that LLVM prints, for ELF, COFF and Mach-O alike.

use regex_lite::Regex;
use std::{collections::BTreeMap, sync::LazyLock};

/// One word of data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Word {
    Number(i64),
    Address(String),
}

#[derive(Clone)]
enum Datum {
    Byte(u8),
    Address(String),
}

/// What follows a label.
#[derive(Default)]
struct Block {
    instructions: Vec<String>,
    data: Vec<Datum>,
}

pub struct Assembly {
    blocks: BTreeMap<String, Block>,
    /// In the order of the file.
    aliases: Vec<(String, String)>,
    /// What the platform puts before a C name.
    prefix: &'static str,
    pointer_size: usize,
}

macro_rules! regex {
    ($pattern:literal) => {{
        static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).unwrap());
        &*REGEX
    }};
}

impl Assembly {
    pub fn parse(text: &str, target: &str) -> Self {
        let has_prefix = target.contains("apple") || target == "i686-pc-windows-msvc";
        let mut assembly = Self {
            blocks: BTreeMap::new(),
            aliases: Vec::new(),
            prefix: if has_prefix { "_" } else { "" },
            pointer_size: if target.starts_with("i686") { 4 } else { 8 },
        };
        let mut label = String::new();
        for line in text.lines().map(|line| line.trim().replace('\t', " ")) {
            let (first, rest) = line.split_once(' ').unwrap_or((&line, ""));
            if let Some(name) = first.strip_suffix(':') {
                // These labels lie within a function.
                if !regex!(r"^\.?L(BB|tmp|func|loh|\d+\$pb)").is_match(name) {
                    label = unquote(name);
                }
            } else if let Some(alias) = regex!(r"^(?:\.set )?(\S+?)(?:,| =) (\S+)$").captures(&line)
                && (first == ".set" || rest.starts_with('='))
            {
                assembly.aliases.push((unquote(&alias[1]), unquote(&alias[2])));
            } else if first.starts_with('.') {
                assembly.blocks.entry(label.clone()).or_default().data.extend(data(first, rest));
            } else if first.starts_with(|first: char| first.is_ascii_lowercase()) {
                assembly.blocks.entry(label.clone()).or_default().instructions.push(line);
            }
        }
        assembly
    }

    /// The symbol of a C name.
    pub fn symbol(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    /// Every symbol that matches `pattern`, aliases last.
    pub fn find(&self, pattern: &str) -> Vec<&str> {
        let pattern = Regex::new(pattern).unwrap();
        let symbols = self.blocks.keys().chain(self.aliases.iter().map(|(alias, _)| alias));
        symbols.map(String::as_str).filter(|symbol| pattern.is_match(symbol)).collect()
    }

    /// An alias of an address within a block stands for the whole block.
    fn block(&self, symbol: &str) -> &Block {
        match self.aliases.iter().find(|(alias, _)| alias == symbol) {
            Some((_, target)) => self.block(target.split('+').next().unwrap()),
            None => self.blocks.get(symbol).unwrap_or_else(|| panic!("{symbol} is not defined")),
        }
    }

    /// The instructions of a function, and of the function that it ends by jumping to.
    pub fn instructions(&self, symbol: &str) -> Vec<&str> {
        let own = &self.block(symbol).instructions;
        let last = own.last().unwrap_or_else(|| panic!("{symbol} has no instructions"));
        let jump = regex!(r#"^(?:jmp|b) "?([\w?][^"]*?)"?(?:@PLT)?$"#).captures(last);
        let rest = jump.map(|jump| self.instructions(&jump[1])).unwrap_or_default();
        own.iter().map(String::as_str).chain(rest).collect()
    }

    pub fn words(&self, symbol: &str) -> Vec<Word> {
        let word = |data: &[Datum]| {
            let mut number = 0;
            for (index, datum) in data.iter().rev().enumerate() {
                number = match *datum {
                    Datum::Address(ref symbol) => return Word::Address(symbol.clone()),
                    Datum::Byte(byte) if index == 0 => byte.cast_signed().into(),
                    Datum::Byte(byte) => number << 8 | i64::from(byte),
                };
            }
            Word::Number(number)
        };
        self.block(symbol).data.chunks(self.pointer_size).map(word).collect()
    }
}

fn unquote(symbol: &str) -> String {
    symbol.replace('"', "")
}

/// What a directive emits, byte by byte.
fn data(directive: &str, operand: &str) -> Vec<Datum> {
    let size = match directive {
        ".quad" | ".xword" => 8,
        ".long" => 4,
        ".zero" | ".space" => {
            let count = operand.split(',').next().unwrap().parse().unwrap();
            return vec![Datum::Byte(0); count];
        }
        ".ascii" => return string(operand).collect(),
        ".asciz" => return string(operand).chain([Datum::Byte(0)]).collect(),
        _ => return Vec::new(),
    };
    match operand.parse::<i128>() {
        Ok(number) => number.to_le_bytes()[..size].iter().copied().map(Datum::Byte).collect(),
        Err(_) => vec![Datum::Address(unquote(operand)); size],
    }
}

fn string(literal: &str) -> impl Iterator<Item = Datum> {
    let characters = regex!(r"\\[0-7]{3}|\\.|.").find_iter(&literal[1..literal.len() - 1]);
    characters.map(|character| {
        Datum::Byte(match character.as_str().as_bytes() {
            [b'\\', _, _, _] => u8::from_str_radix(&character.as_str()[1..], 8).unwrap(),
            br"\b" => 0x08,
            br"\f" => 0x0c,
            br"\n" => b'\n',
            br"\r" => b'\r',
            br"\t" => b'\t',
            other => *other.last().unwrap(),
        })
    })
}
