//! A handout as the blocks that the PDF and LaTeX writers take. The author's HTML stays text.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::contents::HandoutSection;
use crate::base::error::Result;
use crate::document::lesson::html::is_web_link;
use crate::document::lesson::parse::parser;
use crate::document::lesson::{Lesson, Pictures};
use crate::figure::booklet::{Block, Inline, Lettering};

pub(super) fn all(lesson: &Lesson, sections: &[HandoutSection]) -> Result<Vec<Block>> {
    let heading =
        |level: usize, text: &str| Block::Heading(level, vec![Inline::Words(text.to_owned(), Lettering::Plain)]);
    let prose = |markdown: &str| BlockReader { events: parser(markdown), pictures: &lesson.pictures }.blocks();
    let mut blocks = vec![heading(1, &lesson.title)];
    for section in sections {
        blocks.extend(Some(section.full_heading()).filter(|text| !text.is_empty()).map(|text| heading(2, &text)));
        blocks.extend(prose(&section.markdown));
        if let Some(plot) = &section.plot {
            blocks.push(Block::Figure(plot.settings.page().sheet(&plot.figure)?.lay_out(&plot.figure).into()));
        }
        for (label, markdown) in &section.asides {
            blocks.extend([heading(3, label), Block::Indented(prose(markdown))]);
        }
        blocks.extend((section.room > 0).then_some(Block::Room(section.room)));
    }
    Ok(blocks)
}

struct BlockReader<'a> {
    events: Parser<'a>,
    pictures: &'a Pictures,
}

/// Blocks so far, and the paragraph that is under way.
#[derive(Default)]
struct Flow {
    blocks: Vec<Block>,
    text: Vec<Inline>,
}

impl Flow {
    fn words(&mut self, words: &str, lettering: Lettering) {
        match self.text.last_mut() {
            Some(Inline::Words(so_far, same)) if *same == lettering => so_far.push_str(words),
            None if words.trim().is_empty() => {}
            _ => self.text.push(Inline::Words(words.to_owned(), lettering)),
        }
    }

    fn end_paragraph(&mut self) {
        self.blocks.extend((!self.text.is_empty()).then(|| Block::Paragraph(std::mem::take(&mut self.text))));
    }

    fn push(&mut self, block: Block) {
        self.end_paragraph();
        self.blocks.push(block);
    }
}

impl BlockReader<'_> {
    /// Up to the end of the tag that was last opened.
    fn blocks(&mut self) -> Vec<Block> {
        let mut flow = Flow::default();
        self.read(&mut flow, Lettering::Plain);
        flow.end_paragraph();
        flow.blocks
    }

    /// Reads on, where only running text can stand.
    fn text(&mut self) -> Vec<Inline> {
        let text = |block: Block| match block {
            Block::Paragraph(text) => text,
            Block::Formula(tex) => vec![Inline::Formula(tex)],
            _ => Vec::new(),
        };
        self.blocks().into_iter().flat_map(text).collect()
    }

    /// What `read` makes of each tag inside the one that was last opened.
    fn children<T>(&mut self, read: impl Fn(&mut Self) -> T) -> Vec<T> {
        std::iter::from_fn(|| matches!(self.events.next(), Some(Event::Start(_))).then(|| read(self))).collect()
    }

    fn read(&mut self, flow: &mut Flow, lettering: Lettering) {
        while let Some(event) = self.events.next() {
            match event {
                Event::End(_) => return,
                Event::Start(tag) => self.open(tag, flow, lettering),
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => flow.words(&text, lettering),
                Event::Code(text) => flow.words(&text, Lettering::Code),
                Event::InlineMath(tex) => flow.text.push(Inline::Formula(tex.into_string())),
                Event::DisplayMath(tex) => flow.push(Block::Formula(tex.into_string())),
                Event::SoftBreak => flow.words(" ", lettering),
                _ => flow.end_paragraph(),
            }
        }
    }

    fn open(&mut self, tag: Tag, flow: &mut Flow, lettering: Lettering) {
        match tag {
            Tag::Heading { .. } => flow.push(Block::Heading(3, self.text())),
            Tag::BlockQuote(_) => flow.push(Block::Indented(self.blocks())),
            Tag::List(first) => flow.push(Block::List(first, self.children(Self::blocks))),
            Tag::Table(_) => flow.push(Block::Table(self.children(|row| row.children(Self::text)))),
            Tag::CodeBlock(_) => {
                let inside = self.events.by_ref().take_while(|event| *event != Event::End(TagEnd::CodeBlock));
                let lines = inside.filter_map(|event| {
                    if let Event::Text(text) = event { Some(text.replace('\t', "    ")) } else { None }
                });
                flow.push(Block::Code(lines.collect()));
            }
            Tag::Emphasis => self.read(flow, Lettering::Emphasis),
            Tag::Strong => self.read(flow, Lettering::Strong),
            Tag::Image { dest_url, .. } if let Some(picture) = self.pictures.get(&dest_url) => {
                self.text();
                flow.push(Block::Picture(picture.clone()));
            }
            Tag::Link { dest_url, .. } => {
                self.read(flow, lettering);
                // Paper cannot be clicked.
                let is_said = matches!(flow.text.last(), Some(Inline::Words(words, _)) if words.ends_with(&*dest_url));
                if is_web_link(&dest_url) && !is_said {
                    flow.words(&format!(" ({dest_url})"), Lettering::Plain);
                }
            }
            Tag::Paragraph | Tag::HtmlBlock => {
                self.read(flow, lettering);
                flow.end_paragraph();
            }
            _ => self.read(flow, lettering),
        }
    }
}
