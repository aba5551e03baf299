//! Reads the fixed shapes in `shapes.txt`.

use crate::program::{Class, Field, Program, SCALARS, Type, method, set_result};
use vtable_abi::{Base, ClassId, DESTRUCTOR, Dispatch};

pub fn program() -> Program {
    let mut program = Program::default();
    for line in include_str!("shapes.txt").lines() {
        if !line.is_empty() && !line.starts_with('#') {
            let class = class(&program, line).unwrap_or_else(|| panic!("bad shape: {line}"));
            program.classes.push(class);
        }
    }
    program
}

fn class(program: &Program, line: &str) -> Option<Class> {
    let (head, members) = line.strip_suffix('}')?.split_once(" {")?;
    let (mut head, bases) = head.split_once(" : ").unwrap_or((head, ""));
    let mut class = Class {
        is_pod: take(&mut head, "pod "),
        omits_constructor: take(&mut head, "implicit "),
        is_struct: !take(&mut head, "class "),
        is_inline: take(&mut head, "inline "),
        min_align: take_alignment(&mut head),
        path: head.split("::").map(Into::into).collect(),
        ..Class::default()
    };
    for mut name in bases.split_terminator(", ") {
        let is_virtual = take(&mut name, "virtual ");
        class.bases.push(Base { class: find(program, name)?, is_virtual });
    }
    for member in members.trim().split_terminator("; ") {
        let (mut member, result) = member.split_once(" -> ").unwrap_or((member, ""));
        let min_align = take_alignment(&mut member);
        if take(&mut member, "virtual ") {
            class.methods.push(method(member, Dispatch::Virtual));
        } else if take(&mut member, "pure ") {
            class.methods.push(method(member, Dispatch::Pure));
        } else if member == DESTRUCTOR || member.contains('(') {
            class.methods.push(method(member, Dispatch::Static));
        } else {
            let (name, array_length) = match member.strip_suffix(']') {
                Some(array) => array.split_once('[').map(|(name, n)| (name, n.parse().ok()))?,
                None => (member, None),
            };
            let scalar = SCALARS.into_iter().find(|&scalar| scalar == name).map(Type::Scalar);
            let element = scalar.or_else(|| find(program, name).map(Type::Class))?;
            class.fields.push(Field { element, array_length, min_align });
        }
        if !result.is_empty() {
            let id = if result == head { program.classes.len() } else { find(program, result)? };
            set_result(class.methods.last_mut()?, Some(id));
        }
    }
    Some(class)
}

fn find(program: &Program, name: &str) -> Option<ClassId> {
    program.classes.iter().position(|class| class.qualified() == name)
}

fn take(text: &mut &str, prefix: &str) -> bool {
    text.strip_prefix(prefix).map(|rest| *text = rest).is_some()
}

fn take_alignment(text: &mut &str) -> Option<usize> {
    let (bytes, rest) = text.strip_prefix("alignas(")?.split_once(") ")?;
    *text = rest;
    Some(bytes.parse().expect("alignas takes a number"))
}
