//! Measuring and wrapping text in the bundled fonts, which have no kerning.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU16, Ordering};

use ttf_parser::Face;

use crate::figure::{fonts, typography};

/// From one baseline to the next, in type sizes.
pub(super) const LEADING: f64 = 1.25;
/// No figure has room for more characters in one text.
const LONGEST: usize = 2000;

/// A size and weight of type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Font {
    pub size: f64,
    pub bold: bool,
}

/// The bundled fonts that figures use: regular, bold and Chinese.
pub(super) static FILES: [&[u8]; 3] = [fonts::REGULAR, fonts::BOLD, fonts::CJK];
static FACES: LazyLock<[Option<Face<'static>>; 3]> = LazyLock::new(|| FILES.map(|bytes| Face::parse(bytes, 0).ok()));

/// Which of [`FILES`] draws a character, and its advance in thousandths of the type size.
pub(super) fn glyph(character: char, bold: bool) -> Option<(usize, u16)> {
    [usize::from(bold), 2].into_iter().find_map(|file| {
        let face = FACES[file].as_ref()?;
        Some((file, face.glyph_hor_advance(face.glyph_index(character)?)?))
    })
}

fn advance(character: char, bold: bool) -> f64 {
    /// Advances found so far, or 0.
    static KNOWN: [[AtomicU16; 1 << 16]; 2] = [const { [const { AtomicU16::new(0) }; 1 << 16] }; 2];
    let slot = KNOWN[usize::from(bold)].get(character as usize);
    let thousandths = slot.map(|slot| slot.load(Ordering::Relaxed)).filter(|known| *known > 0).unwrap_or_else(|| {
        let found = glyph(character, bold).map_or(1000, |(_, advance)| advance);
        if let Some(slot) = slot {
            slot.store(found, Ordering::Relaxed);
        }
        found
    });
    f64::from(thousandths) / 1000.0
}

/// On one line, without the characters that XML or TeX would choke on.
pub(super) fn clean(text: &str) -> String {
    let blank = |c: char| c == ' ' || c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FFFE}' | '\u{FFFF}');
    let text = &text[..text.char_indices().nth(LONGEST).map_or(text.len(), |(at, _)| at)];
    text.split(blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub(super) fn is_chinese(character: char) -> bool {
    matches!(character, '\u{2E80}'..='\u{9FFF}' | '\u{FF00}'..='\u{FFEF}')
}

/// The pieces that a line may break between, each with the space after it.
pub(super) fn words(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, _) in unicode_linebreak::linebreaks(text) {
        let (before, after) = text.split_at(at);
        // Unicode also breaks after a slash or a hyphen, which would split m/s and 1/(1 + k·dt).
        let is_in_a_word = !before.ends_with(|c| c == ' ' || is_chinese(c)) && !after.starts_with(is_chinese);
        // A short bracket, such as a unit or (1 + k·dt), stays whole, and so does "dt = 0.1".
        let is_bracketed = before.rfind('(') > before.rfind(')') && after.chars().take(16).any(|c| c == ')');
        let is_in_an_equation = after.starts_with('=') || before.ends_with("= ");
        if after.is_empty()
            || !(is_in_a_word || is_bracketed || is_in_an_equation || typography::ends_in_a_formula(before))
        {
            pieces.push(&text[start..at]);
            start = at;
        }
    }
    pieces
}

/// Text that has been wrapped.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub lines: Vec<String>,
    pub font: Font,
}

impl Block {
    pub(super) fn width(&self) -> f64 {
        self.lines.iter().map(|line| self.font.width(line)).fold(0.0, f64::max)
    }

    pub(super) fn height(&self) -> f64 {
        self.lines.len() as f64 * LEADING * self.font.size
    }
}

impl Font {
    pub(super) fn regular(size: f64) -> Self {
        Self { size, bold: false }
    }

    pub(super) fn bold(size: f64) -> Self {
        Self { size, bold: true }
    }

    pub(super) fn scaled(self, factor: f64) -> Self {
        Self { size: self.size * factor, ..self }
    }

    pub(super) fn width(self, text: &str) -> f64 {
        let plain = || text.chars().map(|character| advance(character, self.bold)).sum::<f64>();
        typography::set(text, self.bold).map_or_else(plain, |line| line.width.into()) * self.size
    }

    fn wrap<'a>(self, words: impl IntoIterator<Item = &'a str>, width: f64) -> Block {
        let mut lines: Vec<String> = Vec::new();
        let mut used = 0.0;
        for word in words {
            match lines.last_mut() {
                Some(line) if used + self.width(word.trim_end()) <= width => line.push_str(word),
                _ => {
                    lines.push(word.to_owned());
                    used = 0.0;
                }
            }
            used += self.width(word);
        }
        for line in lines.iter_mut() {
            line.truncate(line.trim_end().len());
        }
        Block { lines, font: self }
    }

    /// Wraps a label into a box, with its variables as mathematics. If it must, it shrinks the type, then breaks words, then cuts the end.
    pub(super) fn fit(self, text: &str, [width, height]: [f64; 2]) -> Block {
        const SHRUNK: [f64; 7] = [1.0, 0.93, 0.86, 0.8, 0.74, 0.68, 0.62];
        let text = typography::with_variables(text);
        let words = words(&text);
        let fits = |block: &Block| block.width() <= width && block.height() <= height * 1.001;
        if let Some(block) = SHRUNK.iter().map(|by| self.scaled(*by).wrap(words.iter().copied(), width)).find(fits) {
            // Lines of even length look better than a full line and a stray word.
            let narrower = [0.55, 0.65, 0.75, 0.87].into_iter().filter(|_| block.lines.len() > 1);
            let mut even = narrower.map(|by| block.font.wrap(words.iter().copied(), width * by));
            return even.find(|even| even.lines.len() == block.lines.len()).unwrap_or(block);
        }

        let font = Self { size: (self.size * 0.68).min(height / LEADING).min(width / 2.5).max(1e-6), ..self };
        // What is too long breaks at its spaces, as a bracket has, and only then between letters.
        let split = |word, at: fn(char) -> bool| {
            let long = font.width(word) > width && typography::without_math(word) == word;
            str::split_inclusive(word, move |character| long && at(character))
        };
        let pieces = words.iter().flat_map(|word| split(*word, |c| c == ' ')).flat_map(|word| split(word, |_| true));
        let mut block = font.wrap(pieces, width);
        let room = ((height / (LEADING * font.size)) as usize).max(1);
        if block.lines.len() > room {
            block.lines.truncate(room);
            let last = &mut block.lines[room - 1];
            while font.width(last) + font.width("…") > width && last.pop().is_some() {}
            last.push('…');
        }
        block
    }

    /// As [`Self::fit`], in a box as high as this many lines.
    pub(super) fn fit_lines(self, text: &str, width: f64, lines: usize) -> Block {
        self.fit(text, [width, lines as f64 * LEADING * self.size])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chinese_wraps_between_characters_but_not_before_punctuation() {
        let block = Font::regular(10.0).fit("显式欧拉，能量漂移", [45.0, 100.0]);
        assert_eq!(block.lines.concat(), "显式欧拉，能量漂移");
        assert!(block.lines.len() == 3 && block.lines.iter().all(|line| !line.starts_with('，')), "{block:?}");
    }

    #[test]
    fn a_bracket_that_is_too_long_breaks_between_its_words() {
        let font = Font::regular(10.0);
        let block = font.fit_lines("energy drift (of starting energy)", 0.6 * font.width("(of starting energy)"), 3);
        assert_eq!(block.lines.join(" "), "energy drift (of starting energy)");
    }

    #[test]
    fn any_text_fits_any_box() {
        for text in ["word ".repeat(900), "x".repeat(900), "漂".repeat(900), "a\0b\n".to_owned()] {
            for size in [[300.0, 40.0], [20.0, 300.0], [3.0, 2.0]] {
                let block = Font::bold(12.0).fit(&text, size);
                assert!(!block.lines.is_empty() && block.width() <= size[0] && block.height() <= size[1] * 1.01);
            }
        }
    }
}
