//! How much there is to read on a slide.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::Lesson;
use super::parse::parser;
use crate::base::error::{Error, Warning};
use crate::base::i18n::tr;

/// The most that a slide should have: about 40 words and some slack, or what says as much in Chinese.
const WORDS: usize = 50;
const CHARACTERS: usize = 90;

/// A formula, a piece of code and a line of a listing are a word each. Punctuation is nothing.
struct Length {
    words: usize,
    /// Chinese ones.
    characters: usize,
}

impl Length {
    fn of(markdown: &str) -> Self {
        let mut text = String::new();
        let mut is_code = false;
        for event in parser(markdown) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => is_code = true,
                Event::End(TagEnd::CodeBlock) => is_code = false,
                Event::Text(code) if is_code => text += &" x ".repeat(code.lines().count()),
                Event::Text(words) => text += &words,
                Event::Code(_) | Event::InlineMath(_) | Event::DisplayMath(_) => text += "x",
                Event::Start(Tag::Emphasis | Tag::Strong) | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
                _ => text += " ",
            }
        }
        // Unicode's block of unified ideographs.
        let is_chinese = |c: char| ('\u{4e00}'..='\u{9fff}').contains(&c);
        let words = text.split(|c: char| c.is_whitespace() || is_chinese(c));
        Self {
            words: words.filter(|word| word.contains(char::is_alphanumeric)).count(),
            characters: text.chars().filter(|&c| is_chinese(c)).count(),
        }
    }

    fn warning(&self) -> Option<Warning> {
        let amount = self.words * CHARACTERS + self.characters * WORDS;
        let message = if self.characters > self.words {
            tr!(the_slide_has_n_characters, n = amount.div_ceil(WORDS), most = CHARACTERS)
        } else {
            tr!(the_slide_has_n_words, n = amount.div_ceil(CHARACTERS), most = WORDS)
        };
        (amount > WORDS * CHARACTERS).then(|| Error::input(message).with_help(tr!(move_the_rest_under_more)))
    }
}

impl Lesson {
    /// A warning at each beat that has too much to read from a slide. Its choices count, and so does the introduction,
    /// which is on the first.
    pub(crate) fn long_slides(&self) -> Vec<Warning> {
        let warnings = self.beats.iter().enumerate().filter_map(|(index, beat)| {
            let introduction = if index == 0 { &self.introduction } else { "" };
            let choices = beat.exercise.iter().flat_map(|exercise| exercise.choices()).map(|choice| &*choice.markdown);
            let parts: Vec<&str> = [introduction, &beat.markdown].into_iter().chain(choices).collect();
            Some(Length::of(&parts.join("\n\n")).warning()?.at(&self.text, beat.span.clone()))
        });
        warnings.collect()
    }
}
