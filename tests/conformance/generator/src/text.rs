//! Indented source text.

#[derive(Default)]
pub struct Text {
    text: String,
    depth: usize,
}

impl Text {
    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend(["    ".repeat(self.depth).as_str(), line.as_ref(), "\n"]);
    }

    pub fn open(&mut self, line: impl AsRef<str>) {
        self.line(line);
        self.depth += 1;
    }

    pub fn close(&mut self, line: &str) {
        self.depth -= 1;
        self.line(line);
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// The items, with commas between.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
