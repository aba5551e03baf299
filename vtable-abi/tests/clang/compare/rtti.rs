//! RTTI records.

use super::{Comparison, Outcome, same};
use crate::{model, oracle::Value};
use vtable_abi::rtti::{Datum, Definer, Kind, Number};
use vtable_abi::{Abi, ClassId, Os};

impl Comparison<'_> {
    /// What `typeid` gives, which classes without a table have too.
    pub fn type_info(&mut self) -> Outcome {
        let symbol = self.clang.type_info(self.class);
        let label = model::label(self.class);
        // On Windows, C++ code has its own copy of each record that it uses.
        let is_defined_for_cpp =
            self.model.definer(self.class) == Definer::Us && self.model.target.os != Os::Windows;
        match self.model.target.abi {
            Abi::Itanium if is_defined_for_cpp => {
                self.record(&label, &symbol)?;
                self.record(&symbol, &symbol)
            }
            Abi::Itanium => self.record(&label, &symbol),
            Abi::Microsoft => self.record(&format!("{label}_type"), &symbol),
        }
    }

    /// Compares two RTTI records and all that they point to. Private labels may differ.
    pub fn record(&mut self, label: &str, symbol: &str) -> Outcome {
        if !self.matched.insert((label.into(), symbol.into())) {
            return Ok(());
        }
        let what = format!("RTTI record {label}, clang's {symbol}");
        let (owner, record) = self.model.records.get(label).ok_or(format!("{what}: missing"))?;
        if record.kind == Kind::Shared {
            same(&what, label, symbol)?;
        }
        let theirs = self.clang.data.global(symbol);
        same(&format!("{what}: writable"), record.kind == Kind::Writable, theirs.is_writable)?;
        same(&format!("{what}: length"), record.data.len(), theirs.values.len())?;
        let layout = self.model.layouts[*owner];
        for (index, (datum, theirs)) in record.data.iter().zip(&theirs.values).enumerate() {
            let number = |number| match number {
                Number::Fixed(value) => value,
                Number::Vbptr => layout.metrics.vbptr as i64,
                Number::Offset { subobject, from, shift, flags } => {
                    let offset = layout.offset_of(subobject) as i64 - layout.offset_of(from) as i64;
                    (offset << shift) + i64::from(flags)
                }
            };
            let mut follow = |label: &String| match theirs {
                Value::Pointer(symbol, _) | Value::ImageRelative(symbol) => {
                    self.record(label, symbol).map(|()| symbol.clone())
                }
                _ => Ok(label.clone()),
            };
            let ours = match datum {
                Datum::Pointer(label, addend) => Value::Pointer(follow(label)?, *addend),
                Datum::ImageRelative(label) => Value::ImageRelative(follow(label)?),
                Datum::RuntimePointer(symbol, addend) => Value::Pointer((*symbol).into(), *addend),
                Datum::Word(value) => self.word(number(*value)),
                Datum::Int(value) => Value::Number { bytes: 4, value: number(*value) },
                Datum::Text(text) => Value::Text(text.clone()),
            };
            if index == 2 && self.is_false_repeat(*owner, &ours, theirs) {
                continue;
            }
            same(&format!("{what}: value {index}"), &ours, theirs)?;
        }
        Ok(())
    }

    /// Clang walks a shared base once per path, and so takes the bases of that for repeated in
    /// `__vmi_class_type_info`'s flags. The test against g++ checks these.
    fn is_false_repeat(&self, class: ClassId, ours: &Value, clang: &Value) -> bool {
        let flags = |value| Value::Number { bytes: 4, value };
        self.model.target.abi == Abi::Itanium
            && (ours, clang) == (&flags(2), &flags(3))
            && self
                .model
                .hierarchy
                .object(class)
                .iter()
                .any(|it| it.root != 0 && it.parent.is_some())
    }

    pub fn word(&self, value: i64) -> Value {
        Value::Number { bytes: self.model.target.pointer_size(), value }
    }
}
