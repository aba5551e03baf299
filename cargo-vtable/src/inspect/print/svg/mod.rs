//! The picture: the hierarchy, and below it each object with its tables.

mod canvas;
mod hierarchy;
mod object;

use anyhow::{Result, ensure};

use crate::inspect::model::{Binary, Class};
use canvas::Canvas;

const MOST_CLASSES: usize = 200;

pub fn draw(binary: &Binary, classes: &[&Class]) -> Result<String> {
    let family = binary.with_bases(classes);
    ensure!(!family.is_empty(), "there is nothing to draw: the file has no RTTI");
    ensure!(
        family.len() <= MOST_CLASSES,
        "a picture holds at most {MOST_CLASSES} classes, and this one would have {}; choose some with --class",
        family.len()
    );
    let mut canvas = Canvas::default();
    hierarchy::draw(&mut canvas, &family, classes);
    for class in classes.iter().filter(|class| !class.tables.is_empty()) {
        object::draw(&mut canvas, binary, class);
    }
    Ok(canvas.finish(&format!("C++ classes of an {} {} file", binary.architecture, binary.format)))
}
