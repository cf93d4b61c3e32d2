use crate::{
    report::{Sheet, Text, plot::Plot},
    words::one_line,
};

/// Markdown, block by block. Everything goes in as [`Text`], so nothing that a user wrote is markup.
#[derive(Default)]
pub struct Page(Vec<String>);

impl Page {
    fn headed(&mut self, marks: &str, text: impl Into<Text>) {
        self.0.push(format!("{marks} {}\n", text.into().markdown()));
    }

    pub fn title(&mut self, text: impl Into<Text>) {
        self.headed("#", text);
    }

    pub fn heading(&mut self, text: impl Into<Text>) {
        self.headed("##", text);
    }

    pub fn subheading(&mut self, text: impl Into<Text>) {
        self.headed("###", text);
    }

    pub fn paragraph(&mut self, text: impl Into<Text>) {
        self.0.push(text.into().markdown_block() + "\n");
    }

    pub fn paragraphs(&mut self, texts: impl IntoIterator<Item = Text>) {
        texts.into_iter().for_each(|text| self.paragraph(text));
    }

    fn items(&mut self, items: impl IntoIterator<Item = Text>, marker: fn(usize) -> String) {
        let lines = items
            .into_iter()
            .zip(1..)
            .map(|(item, at)| format!("{} {}", marker(at), item.markdown_block()));
        self.0.push(
            lines
                .map(|line| line.trim_end().to_owned() + "\n")
                .collect(),
        );
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = Text>) {
        self.items(items, |_| "-".to_owned());
    }

    pub fn numbered(&mut self, items: impl IntoIterator<Item = Text>) {
        self.items(items, |at| format!("{at}."));
    }

    pub fn sheet(&mut self, sheet: &Sheet) {
        self.0.push(sheet.markdown());
    }

    /// A plot in the folder of the gate `name`.
    pub fn image(&mut self, name: &str, plot: &Plot) {
        // A gate's name holds no other character that a link would misread.
        let folder = name.replace(' ', "%20").replace('+', "%2B");
        let title = Text::plain(&plot.title).markdown();
        self.0.push(format!("![{title}]({folder}/{})\n", plot.file));
    }

    /// Indented and not fenced, since no text can close an indent.
    pub fn code(&mut self, lines: impl IntoIterator<Item = String>) {
        let indented = lines.into_iter().skip_while(String::is_empty).map(|line| {
            let indent = " ".repeat(if line.starts_with(' ') { 6 } else { 4 });
            format!("{indent}{}", one_line(&line)).trim_end().to_owned() + "\n"
        });
        self.0.push(indented.collect());
    }

    pub fn finish(mut self) -> String {
        self.0.retain(|block| !block.is_empty());
        self.0.join("\n")
    }
}
