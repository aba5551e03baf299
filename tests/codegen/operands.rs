//! Reduces a function to what the ABI decides: which registers and offsets it uses, and for what.

use regex_lite::{Captures, Regex};

/// The operands of each instruction, sorted, because two releases of LLVM may differ in the
/// order, in how they spell a move and in the register that they call through.
pub fn operands(instructions: &[&str]) -> Vec<String> {
    let arm_register = Regex::new(r"\b(?:[wx]|([dv]))(\d+|zr)\b").unwrap();
    let any_width = |register: &Captures<'_>| {
        format!("{}{}", if register.get(1).is_some() { 'v' } else { 'x' }, &register[2])
    };
    let mut result: Vec<String> = Vec::new();
    for (mnemonic, operands) in instructions.iter().filter_map(|text| text.split_once(' ')) {
        let operands = arm_register.replace_all(operands, any_width).into_owned();
        if matches!(mnemonic, "br" | "blr") {
            let destination = format!("{operands},");
            let load = result.iter_mut().rfind(|earlier| earlier.starts_with(&destination));
            load.expect("the callee is loaded").replace_range(..operands.len(), "callee");
        } else {
            result.push(operands);
        }
    }
    result.sort();
    result
}
