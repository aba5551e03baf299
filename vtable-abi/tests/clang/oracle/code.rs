//! Follows a function's parameters through unoptimised LLVM IR.

use super::data::{integers, symbol, table_address};
use std::collections::HashMap;
use vtable_abi::names::TableSymbol;

/// A place in an object, counted from the pointer that a function receives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    /// A distance that is added at run time.
    pub lookup: Option<Lookup>,
    pub offset: i64,
}

/// The number at `byte` in the table that the object points to at the offset `pointer`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lookup {
    pub pointer: i64,
    pub byte: i64,
}

/// A virtual call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    pub vptr: Address,
    pub slot: i64,
    pub this: Address,
}

/// What a function does with its first parameter.
#[derive(Default)]
pub struct Body {
    /// Where its source-level `this` points.
    pub this: Option<Address>,
    /// The vptrs and vbptrs that it sets to a constant.
    pub stores: Vec<(Address, TableSymbol)>,
    /// The vptrs that it sets to an entry of its VTT.
    pub vtt_stores: Vec<(Address, i64)>,
    /// The bases that it hands a part of the VTT.
    pub sub_vtts: Vec<(Address, i64)>,
    pub call: Option<Call>,
    /// The functions that it calls by name.
    pub callees: Vec<String>,
}

pub struct Code {
    pointer_size: i64,
    functions: HashMap<String, String>,
    /// For each probe, the functions that call it.
    pub callers: HashMap<String, Vec<String>>,
}

/// What a register holds.
#[derive(Clone, Copy)]
enum Held {
    Object(Address),
    /// A number read from a table, plus a constant.
    Distance(Address),
    Table {
        pointer: Address,
        byte: i64,
    },
    Function {
        vptr: Address,
        slot: i64,
    },
    Vtt(i64),
    VttEntry(i64),
}

impl Code {
    pub fn parse(ir: &str, pointer_size: usize) -> Self {
        let (mut functions, mut callers) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for function in ir.split("\ndefine ").skip(1) {
            let text = function.split_once("\n}").unwrap().0;
            let name = symbol(text).unwrap();
            if let Some(probe) = text.find("@probe_body_").and_then(|at| symbol(&text[at..])) {
                callers.entry(probe.into()).or_default().push(name.into());
            }
            functions.insert(name.into(), text.into());
        }
        Self { pointer_size: pointer_size as i64, functions, callers }
    }

    pub fn body(&self, name: &str) -> Body {
        let text =
            self.functions.get(name).unwrap_or_else(|| panic!("clang did not define {name}"));
        let mut held =
            HashMap::from([("%0", Held::Object(Address::default())), ("%1", Held::Vtt(0))]);
        let mut locals = HashMap::new();
        let mut body = Body::default();
        for line in text.lines().skip(1).map(str::trim) {
            let (result, instruction) = line.split_once(" = ").unwrap_or(("", line));
            let words = instruction.split([' ', ',', '(', ')']);
            let registers: Vec<&str> = words.filter(|word| word.starts_with('%')).collect();
            let operands: Vec<_> = registers.iter().map(|name| held.get(name).copied()).collect();
            let value = match operands[..] {
                [Some(value), None] if instruction.starts_with("store ptr %") => {
                    locals.insert(registers[1], value);
                    None
                }
                [None] if instruction.starts_with("load ptr,") => locals.get(registers[0]).copied(),
                _ if result.is_empty() || instruction.starts_with("call ") => {
                    body.record(instruction, &operands);
                    None
                }
                _ => self.evaluate(instruction, &operands),
            };
            match value {
                Some(value) => held.insert(result, value),
                None => held.remove(result),
            };
        }
        body
    }

    fn evaluate(&self, instruction: &str, operands: &[Option<Held>]) -> Option<Held> {
        let is = |prefix| instruction.starts_with(prefix);
        let number = || integers(instruction).first().copied();
        let moved = |at: Address, by: i64| Address { offset: at.offset + by, ..at };
        let stride = || match instruction.split(',').next()?.rsplit(' ').next()? {
            "i8" => Some(1),
            "i32" => Some(4),
            "ptr" => Some(self.pointer_size),
            _ => None,
        };
        Some(match *operands {
            [Some(Held::Object(pointer))] if is("load ptr,") => Held::Table { pointer, byte: 0 },
            [Some(Held::Table { pointer, byte })] if is("load ptr,") => {
                Held::Function { vptr: pointer, slot: byte / self.pointer_size }
            }
            [Some(Held::Table { pointer, byte })] if is("load i") => {
                let lookup = Some(Lookup { pointer: pointer.offset, byte });
                Held::Distance(Address { lookup, offset: 0 })
            }
            [Some(Held::Vtt(index))] if is("load ptr,") => Held::VttEntry(index),
            [Some(Held::Distance(distance))] if is("sext ") => Held::Distance(distance),
            [Some(Held::Distance(distance))] if is("add ") => {
                Held::Distance(moved(distance, number()?))
            }
            _ if !is("getelementptr ") => return None,
            [Some(Held::Object(at))] => Held::Object(moved(at, number()? * stride()?)),
            [Some(Held::Object(at)), Some(Held::Distance(by))] => {
                Held::Object(moved(by, at.offset))
            }
            [Some(Held::Table { pointer, byte })] => {
                Held::Table { pointer, byte: byte + number()? * stride()? }
            }
            [Some(Held::Vtt(index))] => Held::Vtt(index + number()?),
            _ => return None,
        })
    }
}

impl Body {
    /// Notes a store or a call.
    fn record(&mut self, instruction: &str, operands: &[Option<Held>]) {
        if instruction.starts_with("store ptr ") {
            match *operands {
                [Some(Held::Object(at))] => self.stores.push((at, table_address(instruction))),
                [Some(Held::VttEntry(index)), Some(Held::Object(at))] => {
                    self.vtt_stores.push((at, index));
                }
                _ => {}
            }
            return;
        }
        self.callees.extend(symbol(instruction).map(Into::into));
        match *operands {
            [Some(Held::Function { vptr, slot }), Some(Held::Object(this))] => {
                self.call = Some(Call { vptr, slot, this });
            }
            [Some(Held::Object(base)), Some(Held::Vtt(index))] => self.sub_vtts.push((base, index)),
            [Some(Held::Object(this))] if instruction.contains("@probe_body_") => {
                self.this = Some(this);
            }
            [Some(Held::Object(base))] => {
                if let Some((_, indices)) = instruction.split_once("@_ZTT") {
                    self.sub_vtts.push((base, integers(indices)[1]));
                }
            }
            _ => {}
        }
    }
}
