//! Draws a complete object from its lowest address down, with an arrow from each vptr to its table.

use std::collections::BTreeSet;

use super::canvas::{Canvas, FAINT, INK, MARGIN, PADDING, PAPER, ROW, SHADE, width};
use crate::inspect::model::{Binary, Class, Slot, Table};

const ARROW: usize = 56;

/// The bytes from one known offset to the next.
struct Block<'c> {
    offset: Option<i64>,
    /// The parts that start here.
    names: Vec<String>,
    tint: &'static str,
    table: Option<&'c Table>,
    /// How many bytes follow the vptr, if that is known.
    rest: Option<i64>,
}

pub fn draw(canvas: &mut Canvas, binary: &Binary, class: &Class) {
    let blocks = blocks(canvas, binary, class);
    let mut y = canvas.bottom();
    canvas.text((MARGIN, y), &class.name, INK, true);
    let size = class.size.map_or("size unknown".into(), |size| format!("{size} bytes"));
    canvas.text((MARGIN + width(&class.name) + 2 * PADDING, y), &size, FAINT, false);
    y += ROW + PADDING;

    let offset = |block: &Block<'_>| block.offset.map_or("?".into(), |it| format!("+{it}"));
    let left = MARGIN + blocks.iter().map(|it| width(&offset(it))).max().unwrap_or(0) + PADDING;
    let names = blocks.iter().flat_map(|block| &block.names).map(|name| width(name));
    let object_width = names.fold(width("10000 bytes of data"), usize::max) + 2 * PADDING;
    let labels = class.tables.iter().flat_map(|table| &table.slots).map(|slot| width(&label(slot)));
    let table_width =
        labels.fold(width("table 0x00000000"), usize::max) + width("000") + 3 * PADDING;

    for block in &blocks {
        let fields = match block.rest {
            Some(..=0) => None,
            Some(bytes) => Some(format!("{bytes} bytes of data")),
            None => Some("any data".into()),
        };
        let own_rows =
            block.names.len() + usize::from(block.table.is_some()) + usize::from(fields.is_some());
        let table_rows = block.table.map_or(0, |table| table.slots.len() + 1);
        let height = (own_rows * ROW).max(table_rows * ROW + PADDING);
        canvas.text((MARGIN, y), &offset(block), FAINT, false);
        canvas.rectangle((left, y), (object_width, height), block.tint);
        let mut row = y;
        if let Some(table) = block.table {
            let (start, end) = (left + object_width, left + object_width + ARROW);
            canvas.rectangle((left, row), (object_width, ROW), PAPER);
            canvas.text((left + PADDING, row), "vptr", INK, false);
            let (from, to, bend) = (row + ROW / 2, row + ROW * 3 / 2, start + ARROW / 2);
            canvas.arrow(
                &format!("M{start} {from}C{bend} {from} {bend} {to} {} {to}H{end}", end - PADDING),
                false,
            );
            draw_table(canvas, (end, row), table_width, table, block.tint);
            row += ROW;
        }
        for name in &block.names {
            canvas.text((left + PADDING, row), name, INK, true);
            row += ROW;
        }
        if let Some(fields) = fields {
            canvas.text((left + PADDING, row), &fields, FAINT, false);
        }
        y += height;
    }
}

fn blocks<'c>(canvas: &mut Canvas, binary: &Binary, class: &'c Class) -> Vec<Block<'c>> {
    let offsets = class.parts.iter().filter_map(|part| part.offset);
    let offsets: BTreeSet<_> = offsets.chain(class.tables.iter().map(|it| it.offset)).collect();
    let has_unplaced = class.parts.iter().any(|part| part.offset.is_none());
    let starts = offsets.iter().copied().map(Some).chain(has_unplaced.then_some(None));
    let blocks = starts.map(|offset| {
        let parts: Vec<_> = class.parts.iter().filter(|part| part.offset == offset).collect();
        let table = offset.and_then(|offset| class.table_at(offset));
        let rest = offset.filter(|_| !has_unplaced).and_then(|offset| {
            let end =
                offsets.range(offset + 1..).next().copied().or(class.size.map(|it| it as i64))?;
            Some(end.saturating_sub(offset + table.map_or(0, |_| binary.pointer_size as i64)))
        });
        let names = parts
            .iter()
            .map(|it| format!("{}{}", if it.is_virtual { "virtual " } else { "" }, it.name));
        let tint = parts.first().map_or(SHADE, |part| canvas.tint(part.class));
        Block { offset, names: names.collect(), tint, table, rest }
    });
    blocks.collect()
}

fn draw_table(
    canvas: &mut Canvas,
    (x, y): (usize, usize),
    table_width: usize,
    table: &Table,
    tint: &str,
) {
    canvas.rectangle((x, y), (table_width, ROW), tint);
    canvas.text((x + PADDING, y), &format!("table {:#x}", table.address), INK, false);
    for (index, slot) in table.slots.iter().enumerate() {
        let y = y + (index + 1) * ROW;
        canvas.rectangle((x, y), (table_width, ROW), PAPER);
        canvas.text((x + PADDING, y), &index.to_string(), FAINT, false);
        canvas.text((x + width("000") + 2 * PADDING, y), &label(slot), INK, false);
    }
}

fn label(slot: &Slot) -> String {
    match (&slot.function, slot.address) {
        (None, Some(address)) => format!("{address:#x} {}", slot.label()).trim_end().into(),
        _ => slot.label(),
    }
}
