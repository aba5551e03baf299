//! SVG shapes on a sheet that grows to hold them.
//!
//! The sheet has its own background, so the picture reads the same on light and dark pages.

use html_escape::encode_text;

use crate::inspect::model::ClassId;

pub const MARGIN: usize = 20;
pub const PADDING: usize = 10;
pub const ROW: usize = 24;
pub const INK: &str = "#1f2328";
pub const FAINT: &str = "#57606a";
pub const PAPER: &str = "#ffffff";
pub const SHADE: &str = "#f0f2f5";
/// Enough for a letter of the common monospaced fonts at 13 pixels.
const LETTER: usize = 8;
const LONGEST_LABEL: usize = 72;
const TINTS: [&str; 6] = ["#d6e8ff", "#d5f2dc", "#ffe9c2", "#eadcff", "#ffdcdc", "#cdf0f0"];

#[derive(Default)]
pub struct Canvas {
    shapes: String,
    width: usize,
    height: usize,
    tinted: Vec<ClassId>,
}

/// The room that `text` takes. Letters outside ASCII may be twice as wide.
pub fn width(text: &str) -> usize {
    text.chars().take(LONGEST_LABEL).map(|it| if it.is_ascii() { LETTER } else { 2 * LETTER }).sum()
}

impl Canvas {
    /// Where the next section may start.
    pub fn bottom(&self) -> usize {
        self.height + MARGIN
    }

    /// The colour that a class has throughout the picture.
    pub fn tint(&mut self, class: ClassId) -> &'static str {
        let index = self.tinted.iter().position(|&it| it == class).unwrap_or_else(|| {
            self.tinted.push(class);
            self.tinted.len() - 1
        });
        TINTS[index % TINTS.len()]
    }

    pub fn rectangle(
        &mut self,
        (x, y): (usize, usize),
        (width, height): (usize, usize),
        fill: &str,
    ) {
        self.shapes += &format!(
            "<rect x='{x}' y='{y}' width='{width}' height='{height}' fill='{fill}' stroke='#8c959f'/>\n"
        );
        self.cover(x + width, y + height);
    }

    /// Writes in the row whose top is at `y`. A long text is cut, and shown whole as a tooltip.
    pub fn text(&mut self, (x, y): (usize, usize), text: &str, colour: &str, is_bold: bool) {
        let content = match text.char_indices().nth(LONGEST_LABEL) {
            Some(_) => {
                let start: String = text.chars().take(LONGEST_LABEL - 1).collect();
                format!("{}…<title>{}</title>", encode_text(&start), encode_text(text))
            }
            None => encode_text(text).into(),
        };
        let weight = if is_bold { " font-weight='bold'" } else { "" };
        self.shapes +=
            &format!("<text x='{x}' y='{}' fill='{colour}'{weight}>{content}</text>\n", y + 17);
        self.cover(x + width(text), y + ROW);
    }

    /// An arrow along the SVG `path`.
    pub fn arrow(&mut self, path: &str, is_dashed: bool) {
        let dashes = if is_dashed { " stroke-dasharray='5 4'" } else { "" };
        self.shapes += &format!(
            "<path d='{path}' fill='none' stroke='{FAINT}' stroke-width='1.5'{dashes} marker-end='url(#tip)'/>\n"
        );
    }

    fn cover(&mut self, x: usize, y: usize) {
        (self.width, self.height) = (self.width.max(x), self.height.max(y));
    }

    pub fn finish(self, title: &str) -> String {
        let (width, height) = (self.width + MARGIN, self.height + MARGIN);
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' viewBox='0 0 {width} {height}' \
             font-family='ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace' font-size='13'>\n\
             <title>{}</title>\n\
             <marker id='tip' viewBox='0 0 8 8' refX='8' refY='4' markerWidth='6' markerHeight='6' orient='auto'>\
             <path d='M0 0L8 4L0 8z' fill='{FAINT}'/></marker>\n\
             <rect width='{width}' height='{height}' rx='8' fill='{PAPER}'/>\n{}</svg>\n",
            encode_text(title),
            self.shapes
        )
    }
}
