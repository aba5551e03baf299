//! The map of a class.

use crate::Class;
use core::fmt;
use vtable_abi::{
    Abi,
    layout::{Record, VirtualBase},
};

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

    /// The offset of a field in a complete object. An inherited one is looked up in the bases, in
    /// declaration order, and then in the virtual bases.
    #[inline]
    pub fn offset_of(self, field: &str) -> Option<usize> {
        let within =
            |(offset, base): (usize, Self)| Some(offset + base.nonvirtual_offset_of(field)?);
        self.nonvirtual_offset_of(field).or_else(|| self.virtual_bases().find_map(within))
    }

    #[inline]
    fn nonvirtual_offset_of(self, field: &str) -> Option<usize> {
        let own = self.0.fields.iter().find(|own| own.name == field).map(|own| own.offset);
        let within =
            |(offset, base): (usize, Self)| Some(offset + base.nonvirtual_offset_of(field)?);
        own.or_else(|| self.nonvirtual_bases().find_map(within))
    }

    /// The layout of each direct base and its offset in a complete object, in declaration order.
    #[inline]
    pub fn bases(self) -> impl Iterator<Item = (usize, Self)> + Clone {
        let virtual_bases = self.0.virtual_bases.iter();
        let count = self.0.bases.len() + virtual_bases.clone().filter_map(|it| it.position).count();
        let mut nonvirtual = self.nonvirtual_bases();
        (0..count).filter_map(move |position| {
            let found = virtual_bases.clone().find(|base| base.position == Some(position));
            found.map(|it| (it.base.offset, Self(it.base.record))).or_else(|| nonvirtual.next())
        })
    }

    /// The same for each direct or indirect virtual base.
    #[inline]
    pub fn virtual_bases(self) -> impl Iterator<Item = (usize, Self)> + Clone {
        self.0.virtual_bases.iter().map(|it| (it.base.offset, Self(it.base.record)))
    }

    #[inline]
    fn nonvirtual_bases(self) -> impl Iterator<Item = (usize, Self)> + Clone {
        self.0.bases.iter().map(|base| (base.offset, Self(base.record)))
    }

    #[inline]
    fn write_complete(
        self,
        formatter: &mut fmt::Formatter<'_>,
        start: usize,
        depth: usize,
    ) -> fmt::Result {
        self.write_parts(formatter, start, depth)?;
        for index in by_offset(self.virtual_bases()) {
            let VirtualBase { base, shares, has_vtordisp, .. } = self.0.virtual_bases[index];
            let (offset, name) = (start + base.offset, base.record.name);
            if has_vtordisp {
                line(formatter, offset - size_of::<i32>(), depth, format_args!("vtordisp"))?;
            }
            let kind = if shares.is_some() { "primary virtual base" } else { "virtual base" };
            line(formatter, offset, depth, format_args!("{kind} {name}"))?;
            Self(base.record).write_parts(formatter, offset, depth + 1)?;
        }
        Ok(())
    }

    #[inline]
    fn write_parts(
        self,
        formatter: &mut fmt::Formatter<'_>,
        start: usize,
        depth: usize,
    ) -> fmt::Result {
        let Record { metrics, bases, virtual_bases, .. } = self.0;
        if metrics.shape.has_vptr && !bases.iter().any(|base| base.record.metrics.shape.has_vptr) {
            line(formatter, start, depth, format_args!("vptr"))?;
        }
        let has_own_vbptr = metrics.shape.abi == Abi::Microsoft
            && !virtual_bases.is_empty()
            && bases.iter().all(|base| base.record.virtual_bases.is_empty());
        let vbptr = has_own_vbptr.then_some((metrics.vbptr, self));
        for index in by_offset(self.nonvirtual_bases().chain(vbptr)) {
            let Some(base) = bases.get(index) else {
                line(formatter, start + metrics.vbptr, depth, format_args!("vbptr"))?;
                continue;
            };
            let kind = if base.record.metrics.shape.is_empty { "empty base" } else { "base" };
            line(
                formatter,
                start + base.offset,
                depth,
                format_args!("{kind} {}", base.record.name),
            )?;
            Self(base.record).write_parts(formatter, start + base.offset, depth + 1)?;
        }
        for field in self.0.fields {
            let offset = start + field.offset;
            line(formatter, offset, depth, format_args!("{}: {}", field.name, field.type_name))?;
            if let Some(record) = field.record.filter(|record| record.metrics.size == field.size) {
                Self(record).write_complete(formatter, offset, depth + 1)?;
            }
        }
        Ok(())
    }
}

#[inline]
fn line(
    formatter: &mut fmt::Formatter<'_>,
    offset: usize,
    depth: usize,
    text: fmt::Arguments<'_>,
) -> fmt::Result {
    write!(formatter, "\n{offset:>6} | {:indent$}{text}", "", indent = 2 * depth)
}

/// The positions of the parts in address order, without allocating.
fn by_offset(parts: impl Iterator<Item = (usize, Layout)> + Clone) -> impl Iterator<Item = usize> {
    let keys = parts.enumerate().map(|(index, (offset, _))| (offset, index));
    let first = keys.clone().min();
    core::iter::successors(first, move |last| keys.clone().filter(|key| key > last).min())
        .map(|key| key.1)
}

impl fmt::Display for Layout {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: size {}, align {}", self.0.name, self.size(), self.align())?;
        self.write_complete(formatter, 0, 0)
    }
}
