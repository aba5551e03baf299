//! Follows a function's first parameter through unoptimised LLVM IR.

use super::data::{integers, symbol, table_address};
use std::collections::HashMap;
use vtable_abi::names::TableSymbol;

/// The definition of a member function. Offsets count from the pointer that it receives.
pub struct Body {
    pub symbol: String,
    /// Where its source-level `this` points.
    pub this: i64,
    /// The vptrs that it stores, by ascending offset.
    pub vptrs: Vec<(i64, TableSymbol)>,
}

/// A virtual call. Offsets count from the start of the object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    pub vptr: i64,
    pub slot: i64,
    pub this: i64,
}

#[derive(Default)]
pub struct Code {
    /// Each body by the probe that it calls.
    pub bodies: HashMap<String, Body>,
    /// For each function, the virtual call that it makes.
    pub calls: HashMap<String, Option<Call>>,
}

/// What a register holds.
#[derive(Clone, Copy)]
enum Held {
    Object {
        offset: i64,
    },
    /// The address of a local variable that holds such a pointer.
    Local {
        offset: i64,
    },
    Slot {
        vptr: i64,
        slot: i64,
    },
    Function {
        vptr: i64,
        slot: i64,
    },
}

impl Code {
    pub fn parse(ir: &str) -> Self {
        let mut code = Self::default();
        for function in ir.split("\ndefine ").skip(1) {
            code.read(function);
        }
        code
    }

    fn read(&mut self, function: &str) {
        let mut lines = function.lines().take_while(|&line| line != "}").map(str::trim);
        let name = symbol(lines.next().unwrap()).unwrap();
        let mut held = HashMap::from([("%0", Held::Object { offset: 0 })]);
        let (mut vptrs, mut call) = (Vec::new(), None);
        for line in lines {
            let (result, instruction) = line.split_once(" = ").unwrap_or(("", line));
            let words = instruction.split([' ', ',', '(', ')']);
            let registers: Vec<&str> = words.filter(|word| word.starts_with('%')).collect();
            let operands: Vec<_> = registers.iter().map(|name| held.get(name).copied()).collect();
            let is = |prefix| instruction.starts_with(prefix);
            let index = || integers(instruction)[0];
            match operands[..] {
                [Some(Held::Object { offset }), _] if is("store ptr %") => {
                    held.insert(registers[1], Held::Local { offset });
                }
                [Some(Held::Object { offset })] if is("store ptr ") => {
                    vptrs.push((offset, table_address(instruction)));
                }
                [Some(Held::Local { offset })] if is("load ptr,") => {
                    held.insert(result, Held::Object { offset });
                }
                [Some(Held::Object { offset })] if is("load ptr,") => {
                    held.insert(result, Held::Slot { vptr: offset, slot: 0 });
                }
                [Some(Held::Slot { vptr, slot })] if is("load ptr,") => {
                    held.insert(result, Held::Function { vptr, slot });
                }
                [Some(Held::Object { offset })]
                    if is("getelementptr ") && line.contains(" i8,") =>
                {
                    held.insert(result, Held::Object { offset: offset + index() });
                }
                [Some(Held::Slot { vptr, slot })] if is("getelementptr ") => {
                    held.insert(result, Held::Slot { vptr, slot: slot + index() });
                }
                [Some(Held::Function { vptr, slot }), Some(Held::Object { offset })] => {
                    call = Some(Call { vptr, slot, this: offset });
                }
                [Some(Held::Object { offset })] if is("call void @probe_body_") => {
                    let mut vptrs = std::mem::take(&mut vptrs);
                    vptrs.sort_by_key(|&(offset, _)| offset);
                    let body = Body { symbol: name.into(), this: offset, vptrs };
                    self.bodies.insert(symbol(instruction).unwrap().into(), body);
                }
                _ => {}
            }
        }
        self.calls.insert(name.into(), call);
    }
}
