//! Draws classes in columns, with arrows to their bases on the left.

use std::collections::HashMap;

use super::canvas::{Canvas, FAINT, INK, MARGIN, PADDING, ROW, width};
use crate::inspect::model::{Class, ClassId};

const COLUMN_GAP: usize = 56;
const PITCH: usize = ROW + 12;

/// `family` has bases first. The `chosen` classes are bold.
pub fn draw(canvas: &mut Canvas, family: &[&Class], chosen: &[&Class]) {
    let has_virtual = family.iter().flat_map(|class| &class.bases).any(|base| base.is_virtual);
    let top = canvas.bottom();
    canvas.text((MARGIN, top), "Hierarchy", INK, true);
    let legend =
        format!("arrows lead to bases{}", if has_virtual { ", dashed if virtual" } else { "" });
    canvas.text((MARGIN + width("Hierarchy  "), top), &legend, FAINT, false);

    let cells = arrange(family);
    let box_width = |class: &Class| width(&class.name) + 2 * PADDING;
    let mut widths = vec![0; family.len()];
    for class in family {
        let column = cells[&class.id].0;
        widths[column] = widths[column].max(box_width(class));
    }
    let corner = |id: ClassId| {
        let (column, row) = cells[&id];
        let left = MARGIN + widths[..column].iter().sum::<usize>() + column * COLUMN_GAP;
        (left, top + PITCH + row * PITCH)
    };
    for class in family {
        let (x, y) = corner(class.id);
        for base in &class.bases {
            let (left, base_y) = corner(base.class);
            let (end, from, to) =
                (left + widths[cells[&base.class].0], y + ROW / 2, base_y + ROW / 2);
            let (bend, level) = (x - COLUMN_GAP / 2, x - COLUMN_GAP + PADDING);
            let path = format!("M{x} {from}C{bend} {from} {bend} {to} {level} {to}H{end}");
            canvas.arrow(&path, base.is_virtual);
        }
        let tint = canvas.tint(class.id);
        canvas.rectangle((x, y), (widths[cells[&class.id].0], ROW), tint);
        canvas.text((x + PADDING, y), &class.name, INK, chosen.iter().any(|it| it.id == class.id));
    }
}

/// Gives each class a column and a row. An arrow runs along its base's row, so that row stays
/// empty up to the base's furthest subclass.
fn arrange(family: &[&Class]) -> HashMap<ClassId, (usize, usize)> {
    let mut columns = HashMap::new();
    let mut reach: HashMap<ClassId, usize> = HashMap::new();
    for class in family {
        let column = class.bases.iter().map(|base| columns[&base.class] + 1).max().unwrap_or(0);
        columns.insert(class.id, column);
        for base in &class.bases {
            reach.entry(base.class).and_modify(|it| *it = column.max(*it)).or_insert(column);
        }
    }
    let mut cells = HashMap::new();
    // The first free row of each column.
    let mut free = vec![0; family.len()];
    // Each class hangs below its first base in the column before.
    let parent = |class: &Class| {
        class.bases.iter().map(|it| it.class).find(|it| columns[it] + 1 == columns[&class.id])
    };
    let children = |of| family.iter().rev().filter(move |class| parent(class) == of);
    let mut pending: Vec<_> = children(None).map(|class| (class, 0)).collect();
    while let Some((class, least)) = pending.pop() {
        let column = columns[&class.id];
        let span = column..reach.get(&class.id).copied().unwrap_or(column + 1);
        let row = free[column..].iter().copied().fold(least, usize::max);
        free[span].fill(row + 1);
        cells.insert(class.id, (column, row));
        pending.extend(children(Some(class.id)).map(|child| (child, row)));
    }
    cells
}
