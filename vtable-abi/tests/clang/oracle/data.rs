//! Parses the global variables in LLVM IR.

use std::{cell::OnceCell, collections::HashMap};
use vtable_abi::names::TableSymbol;

#[derive(Debug, PartialEq)]
pub enum Value {
    /// A symbol plus a number of bytes.
    Pointer(String, u64),
    ImageRelative(String),
    Number {
        bytes: usize,
        value: i64,
    },
    Text(String),
}

pub struct Global {
    pub is_writable: bool,
    /// Its contents, with nested structs and arrays flattened.
    pub values: Vec<Value>,
}

pub struct Data {
    pointer_size: usize,
    /// Each definition as text and, once it has been asked for, as values.
    globals: HashMap<String, (String, OnceCell<Global>)>,
    /// A Microsoft table's symbol is an alias for an address in an unnamed array.
    aliases: HashMap<String, TableSymbol>,
}

impl Data {
    pub fn parse(ir: &str, pointer_size: usize) -> Self {
        let mut data = Self { pointer_size, globals: HashMap::new(), aliases: HashMap::new() };
        for line in ir.lines().filter(|line| line.starts_with('@')) {
            let (name, definition) = line.split_once(" = ").unwrap();
            let name = symbol(name).unwrap().to_owned();
            if let Some((_, address)) = definition.split_once("alias ptr, ") {
                data.aliases.insert(name, table_address(address));
            } else if !definition.starts_with("external ") {
                data.globals.insert(name, (definition.into(), OnceCell::new()));
            }
        }
        data
    }

    pub fn global(&self, symbol: &str) -> &Global {
        let (definition, parsed) =
            self.globals.get(symbol).unwrap_or_else(|| panic!("clang did not define {symbol}"));
        parsed.get_or_init(|| {
            let constant = definition.split_once("constant ");
            let (_, rest) = constant.or_else(|| definition.split_once("global ")).unwrap();
            let values = flatten(split_list(rest)[0], self.pointer_size);
            Global { is_writable: constant.is_none(), values }
        })
    }

    /// The entries of a VTT; none if there is no such symbol.
    pub fn vtt(&self, symbol: &str) -> Vec<TableSymbol> {
        let definition = self.globals.get(symbol).map_or("", |(definition, _)| definition);
        definition.split("getelementptr").skip(1).map(table_address).collect()
    }

    pub fn words_before(&self, table: &TableSymbol, count: usize) -> &[Value] {
        let TableSymbol { symbol, address_point } =
            self.aliases.get(&table.symbol).unwrap_or(table);
        &self.global(symbol).values[address_point - count..*address_point]
    }
}

/// The first symbol in `text`.
pub fn symbol(text: &str) -> Option<&str> {
    let (_, rest) = text.split_once('@')?;
    match rest.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => rest.split([' ', ',', '(', ')']).next(),
    }
}

/// The integers in `text` that stand as words of their own.
pub fn integers(text: &str) -> Vec<i64> {
    text.split([' ', ',', '(', ')', '[', '#']).filter_map(|word| word.parse().ok()).collect()
}

/// Reads a bare symbol, or `getelementptr ({ [N x ptr], … }, ptr @symbol, 0, ARRAY, ELEMENT)`.
pub fn table_address(text: &str) -> TableSymbol {
    let address_point = text.split_once('{').map_or(0, |(_, rest)| {
        let (arrays, indices) = rest.split_once('}').unwrap();
        let [0, array, element, ..] = integers(indices)[..] else { panic!("bad address: {text}") };
        integers(arrays)[..array as usize].iter().sum::<i64>() + element
    });
    TableSymbol { symbol: symbol(text).unwrap().into(), address_point: address_point as usize }
}

/// Splits at the commas outside all brackets.
fn split_list(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let items = text.split(|letter| {
        match letter {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0
    });
    items.map(str::trim).collect()
}

/// The values in `TYPE CONSTANT`.
fn flatten(typed: &str, pointer_size: usize) -> Vec<Value> {
    if let Some(array) = typed.strip_suffix(" x i32] zeroinitializer") {
        return (0..integers(array)[0]).map(|_| Value::Number { bytes: 4, value: 0 }).collect();
    }
    let opening = match typed.chars().last() {
        Some('}') => '{',
        Some(']') => '[',
        _ => return vec![scalar(typed, pointer_size)],
    };
    // Structs hold arrays and scalars, and arrays hold scalars, so no bracket nests in its kind.
    let items = &typed[typed.rfind(opening).unwrap() + 1..typed.len() - 1];
    split_list(items).into_iter().flat_map(|item| flatten(item, pointer_size)).collect()
}

fn scalar(typed: &str, pointer_size: usize) -> Value {
    if let Some((_, text)) = typed.split_once("i8] c\"") {
        return Value::Text(text.strip_suffix("\\00\"").unwrap().into());
    }
    let number = || *integers(typed).last().unwrap_or_else(|| panic!("no number in {typed}"));
    match symbol(typed).map(String::from) {
        Some(symbol) if typed.contains("@__ImageBase") => Value::ImageRelative(symbol),
        Some(symbol) if typed.starts_with("ptr @") => Value::Pointer(symbol, 0),
        Some(symbol) if typed.starts_with("ptr getelementptr inbounds (ptr,") => {
            Value::Pointer(symbol, number() as u64 * pointer_size as u64)
        }
        Some(symbol) => Value::Pointer(symbol, number() as u64),
        None if typed == "ptr null" => Value::Number { bytes: pointer_size, value: 0 },
        None => {
            let bytes = match typed.split(' ').next().unwrap() {
                "i32" => 4,
                "i64" => 8,
                "ptr" => pointer_size,
                _ => panic!("unknown type: {typed}"),
            };
            Value::Number { bytes, value: number() }
        }
    }
}
