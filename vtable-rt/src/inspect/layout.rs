//! The map of a class.

use crate::Class;
use core::fmt;
use vtable_abi::layout::Record;

/// The layout of `T`.
///
/// ```
/// # use vtable_rt::prelude::*;
/// #[class]
/// struct Pair {
///     small: u8,
///     large: u32,
/// }
/// # #[methods] impl Pair {}
///
/// assert_eq!(layout::<Pair>().size(), 8);
/// assert_eq!(layout::<Pair>().offset_of("large"), Some(4));
/// println!("{}", layout::<Pair>());
/// ```
pub const fn layout<T: Class>() -> Layout {
    Layout(T::RECORD)
}

/// Where the parts of a class lie. It displays as a map with one line per vptr, base and field.
#[derive(Clone, Copy, Debug)]
pub struct Layout(&'static Record<'static>);

impl Layout {
    /// C++'s `sizeof`.
    pub const fn size(self) -> usize {
        self.0.metrics.size
    }

    /// C++'s `alignof`.
    pub const fn align(self) -> usize {
        self.0.metrics.align
    }

    /// The offset of a field. An inherited one is looked up in the bases, in declaration order.
    pub fn offset_of(self, field: &str) -> Option<usize> {
        let own = self.0.fields.iter().find(|own| own.name == field).map(|own| own.offset);
        own.or_else(|| {
            self.bases().find_map(|(offset, base)| Some(offset + base.offset_of(field)?))
        })
    }

    /// The offset and layout of each direct base, in declaration order.
    pub fn bases(self) -> impl Iterator<Item = (usize, Self)> + Clone {
        self.0.bases.iter().map(|base| (base.offset, Self(base.record)))
    }

    fn is_dynamic(self) -> bool {
        self.0.metrics.shape.has_vptr
    }

    fn write_parts(
        self,
        formatter: &mut fmt::Formatter<'_>,
        start: usize,
        depth: usize,
    ) -> fmt::Result {
        let line = |formatter: &mut fmt::Formatter<'_>, offset: usize, text: fmt::Arguments<'_>| {
            write!(formatter, "\n{:>6} | {:indent$}{text}", start + offset, "", indent = 2 * depth)
        };
        if self.is_dynamic() && !self.bases().any(|(_, base)| base.is_dynamic()) {
            line(formatter, 0, format_args!("vptr"))?;
        }
        // Address order, without allocating.
        let keyed = self.bases().enumerate().map(|(index, (offset, base))| ((offset, index), base));
        let mut previous = None;
        while let Some((key, base)) =
            keyed.clone().filter(|(key, _)| Some(*key) > previous).min_by_key(|(key, _)| *key)
        {
            let kind = if base.0.metrics.shape.is_empty { "empty base" } else { "base" };
            line(formatter, key.0, format_args!("{kind} {}", base.0.name))?;
            base.write_parts(formatter, start + key.0, depth + 1)?;
            previous = Some(key);
        }
        for field in self.0.fields {
            line(formatter, field.offset, format_args!("{}: {}", field.name, field.type_name))?;
            if let Some(record) = field.record.filter(|record| record.metrics.size == field.size) {
                Self(record).write_parts(formatter, start + field.offset, depth + 1)?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: size {}, align {}", self.0.name, self.size(), self.align())?;
        self.write_parts(formatter, 0, 0)
    }
}
