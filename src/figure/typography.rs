//! Text that is more than the bundled sans serif: formulas among words, serif type, and a font of the user's own.
//!
//! A formula stands in a text between two characters of private use, so every text stays a plain string. One pair holds
//! TeX that the user typed, and another a part of a plain label that is set as mathematics.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::math::{self, ENLARGEMENT, FACES, MathFace, MathMark, MathShape, Typeset};
use super::metrics::clean;
use super::{fonts, notation};
use crate::base::error::{Error, Result};
use crate::base::i18n::tr;

const OPEN: char = '\u{E000}';
const CLOSE: char = '\u{E001}';
/// A space inside a formula, at which no line may break.
const SPACE: char = '\u{E002}';
const OPEN_PLAIN: char = '\u{E003}';
const CLOSE_PLAIN: char = '\u{E004}';
const OPENERS: [char; 2] = [OPEN, OPEN_PLAIN];
const CLOSERS: [char; 2] = [CLOSE, CLOSE_PLAIN];

/// Computer Modern is small for its size.
const SERIF_SIZE: f32 = 1.1;
/// Of a raised or lowered character: its size, and how far its baseline is below the line's in the two cases.
const SCRIPT: (f32, [f32; 2]) = (0.7, [-0.38, 0.16]);
const MOST_CACHED: usize = 4000;

/// A font that the user has named, for characters that the bundled ones lack.
#[derive(Clone, Copy)]
pub(crate) struct FontFile(pub(super) &'static MathFace);

impl FontFile {
    pub(crate) const MOST_BYTES: usize = 64 << 20;

    /// Of a collection, the first font is taken.
    pub(crate) fn read(bytes: &[u8]) -> Result<Self> {
        /// Each font is kept once, for as long as the program runs.
        static KNOWN: Mutex<Vec<FontFile>> = Mutex::new(Vec::new());
        crate::base::files::check_size(bytes.len(), Self::MOST_BYTES)?;
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(font) = known.iter().find(|font| font.bytes() == bytes) {
            return Ok(*font);
        }
        let refuse = |_| Error::input(tr!(this_is_not_a_font)).with_help(tr!(give_a_ttf_or_otf));
        ttf_parser::Face::parse(bytes, 0).map_err(refuse)?;
        let bytes: &'static [u8] = bytes.to_vec().leak();
        let font = Self(Box::leak(Box::new(MathFace {
            name: None,
            bytes,
            tables: ttf_parser::Face::parse(bytes, 0).map_err(refuse)?,
        })));
        known.push(font);
        Ok(font)
    }

    pub(crate) fn bytes(self) -> &'static [u8] {
        self.0.bytes
    }
}

impl PartialEq for FontFile {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl std::fmt::Debug for FontFile {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "a font of {} bytes", self.bytes().len())
    }
}

/// The type that a figure is set in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Typography {
    pub is_serif: bool,
    pub font_file: Option<FontFile>,
}

/// Texts that have been set in the present typography, by their words and whether they are bold.
type Cache = (Typography, HashMap<(String, bool), Arc<Typeset>>);

thread_local! {
    /// That of the figure which is being laid out.
    static PRESENT: Cell<Typography> = Cell::default();
    static CACHE: RefCell<Cache> = RefCell::default();
    /// What [`with_variables`] has made of each text, since a frame asks for the same ones many times.
    static MARKED: RefCell<HashMap<String, String>> = RefCell::default();
}

/// `text` with each `$…$` as a formula. `\$` is a dollar sign.
pub(crate) fn with_math(text: &str) -> Result<String> {
    let text = without_math(text).replace(r"\$", &SPACE.to_string());
    let parts: Vec<&str> = text.split('$').collect();
    if parts.len().is_multiple_of(2) {
        return Err(Error::input(tr!(formula_is_not_closed)).with_help(tr!(write_a_dollar_sign)));
    }
    let marked = |(index, part): (usize, &&str)| match part.replace(SPACE, "$") {
        words if index % 2 == 0 || words.trim().is_empty() => Ok(words),
        tex => Ok(format!("{OPEN}{}{CLOSE}", math::portable(&tex)?.replace(' ', &SPACE.to_string()))),
    };
    parts.iter().enumerate().map(marked).collect()
}

/// Whether the dollar signs of `text` can only mean formulas. As in Pandoc's Markdown, each formula touches both of its
/// signs and has no digit after it, which prices do not. Nor is there any TeX outside them.
pub(crate) fn has_plain_formulas(text: &str) -> bool {
    let is_clear = |(index, part): (usize, &str)| match index % 2 {
        0 => !part.contains('\\') && (index == 0 || !part.starts_with(|first: char| first.is_ascii_digit())),
        _ => !part.is_empty() && part.trim() == part,
    };
    text.contains('$') && text.split('$').enumerate().all(is_clear)
}

/// `text` without control characters, and with its variables and plain formulas marked, unless it has marks already.
pub(super) fn with_variables(text: &str) -> String {
    let mark = |text: &String| {
        let mut marked = text.clone();
        for range in notation::formulas(text).into_iter().rev().filter(|_| !text.contains(OPENERS)) {
            let formula = text[range.clone()].replace(' ', &SPACE.to_string());
            marked.replace_range(range, &format!("{OPEN_PLAIN}{formula}{CLOSE_PLAIN}"));
        }
        marked
    };
    MARKED.with_borrow_mut(|known| {
        if known.len() > MOST_CACHED {
            known.clear();
        }
        known.entry(clean(text)).or_insert_with_key(mark).clone()
    })
}

/// `text` with its formulas as they are typed.
pub(crate) fn without_math(text: &str) -> String {
    text.replace([OPEN, CLOSE], "$").replace([OPEN_PLAIN, CLOSE_PLAIN], "").replace(SPACE, " ")
}

pub(super) enum Span {
    Words(String),
    /// As [`math::portable`] writes it.
    Formula(String),
}

/// Whatever is marked as a formula and is none comes back as words.
pub(super) fn spans(text: &str) -> Vec<Span> {
    weighted_spans(text, false)
}

fn weighted_spans(text: &str, is_bold: bool) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut rest = text;
    while let Some((words, (typed, after))) =
        rest.split_once(OPENERS).and_then(|(words, rest)| Some((words, rest.split_once(CLOSERS)?)))
    {
        let typed = without_math(typed);
        let tex = if rest[words.len()..].starts_with(OPEN) { typed.clone() } else { notation::tex(&typed, is_bold) };
        spans
            .extend([Span::Words(without_math(words)), math::portable(&tex).map_or(Span::Words(typed), Span::Formula)]);
        rest = after;
    }
    spans.push(Span::Words(without_math(rest)));
    spans
}

/// Whether a line may not break at the end of `before`.
pub(super) fn ends_in_a_formula(before: &str) -> bool {
    before.rfind(OPENERS) > before.rfind(CLOSERS)
}

/// `text` set in the present typography, in ems of its font. `None` if the bundled sans serif draws it as it is.
#[inline]
pub(super) fn set(text: &str, bold: bool) -> Option<Arc<Typeset>> {
    let typography = PRESENT.get();
    if typography == Typography::default() && !text.contains(OPENERS) {
        return None;
    }
    CACHE.with_borrow_mut(|(cached_for, known)| {
        if std::mem::replace(cached_for, typography) != typography || known.len() > MOST_CACHED {
            known.clear();
        }
        Some(Arc::clone(known.entry((text.to_owned(), bold)).or_insert_with(|| Arc::new(typography.set(text, bold)))))
    })
}

impl Typography {
    /// Does `work` with this as the present typography.
    pub(super) fn scope<T>(self, work: impl FnOnce() -> T) -> T {
        let before = PRESENT.replace(self);
        let result = work();
        PRESENT.set(before);
        result
    }

    fn set(self, text: &str, bold: bool) -> Typeset {
        let mut line = Typeset { width: 0.0, height: 0.76, depth: 0.22, marks: Vec::new() };
        for span in weighted_spans(text, bold) {
            match span {
                Span::Words(words) => words.chars().for_each(|character| self.add(&mut line, character, bold)),
                Span::Formula(tex) => append(&mut line, &tex, if self.is_serif { SERIF_SIZE } else { ENLARGEMENT }),
            }
        }
        line
    }

    fn add(self, line: &mut Typeset, character: char, bold: bool) {
        let having = |character: char, names: &[&str]| {
            FACES.iter().find(|face| face.name.is_some_and(|name| names.contains(&name)) && face.has(character))
        };
        let names = if bold { ["Main-Bold", "Math-BoldItalic"] } else { ["Main-Regular", "Math-Italic"] };
        let (base, is_raised) = match (character, super::write::as_script(character)) {
            (_, Some((base, is_raised))) => (if base == '-' { '−' } else { base }, Some(is_raised)),
            ('′', _) => (character, Some(true)),
            ('·', _) => ('⋅', None),
            ('\'', _) => ('’', None),
            _ => (character, None),
        };
        if self.is_serif && character == '″' {
            return (0..2).for_each(|_| self.add(line, '′', bold));
        } else if let Some(face) = having(base, &names).filter(|_| self.is_serif) {
            let (size, drop) = is_raised.map_or((1.0, 0.0), |is_raised| (SCRIPT.0, SCRIPT.1[usize::from(!is_raised)]));
            return put(line, face, base, (SERIF_SIZE * size, SERIF_SIZE * drop));
        } else if self.is_serif && matches!(character, 'À'..='ſ' | '½' | '¼' | '¾') {
            // The typesetter puts accents on letters.
            let tex = if character < 'À' {
                super::write::as_math(character)
            } else {
                format!(r"\text{}{{{character}}}", if bold { "bf" } else { "" })
            };
            if math::typeset(&tex, false).is_ok() {
                return append(line, &tex, SERIF_SIZE);
            }
        }
        let bundled = |bytes: &'static [u8]| FACES.iter().find(|face| face.is(bytes));
        let own = self.font_file.map(|font| font.0);
        // Spaces within a script of the user's font stay in its run, which may read from the right.
        let last = line
            .marks
            .last()
            .and_then(|mark| if let MathShape::Text { face, .. } = mark.shape { Some(face) } else { None });
        let continued = own.filter(|own| character == ' ' && last.is_some_and(|last| std::ptr::eq(last, *own)));
        let sans = bundled(if bold { fonts::BOLD } else { fonts::REGULAR });
        let face = [continued, sans, own, bundled(fonts::CJK), having(character, &["Main-Regular", "AMS-Regular"])]
            .into_iter()
            .flatten()
            .find(|face| face.has(character));
        if let Some(face) = face.or(sans) {
            put(line, face, character, (1.0, 0.0));
        }
    }
}

/// Adds a character of this size, on a baseline that is so far down.
fn put(line: &mut Typeset, face: &'static MathFace, character: char, (size, drop): (f32, f32)) {
    let left = line.width;
    line.width += size * if face.has(character) { face.advance(character) } else { 1.0 };
    match line.marks.last_mut() {
        Some(MathMark { shape: MathShape::Text { at, size: run_size, face: run_face, text }, .. })
            if std::ptr::eq(*run_face, face)
                && (*run_size, at[1]) == (size, drop)
                && (at[0] + size * text.chars().map(|character| face.advance(character)).sum::<f32>() - left).abs()
                    < 1e-3 =>
        {
            text.push(character);
        }
        _ if character == ' ' => {}
        _ => line.marks.push(MathMark {
            shape: MathShape::Text { at: [left, drop], size, face, text: character.into() },
            rgb: None,
        }),
    }
}

fn append(line: &mut Typeset, tex: &str, scale: f32) {
    let Ok(mut formula) = math::typeset(tex, false) else { return };
    let left = line.width;
    let place = |point: &mut math::MathPoint| *point = [left + scale * point[0], scale * point[1]];
    for mark in &mut formula.marks {
        match &mut mark.shape {
            MathShape::Text { at, size, .. } => {
                place(at);
                *size *= scale;
            }
            MathShape::Rule { corner, size } => {
                place(corner);
                *size = size.map(|length| length * scale);
            }
            MathShape::Outline { rings, .. } => rings.iter_mut().flatten().for_each(place),
        }
    }
    line.width += scale * formula.width;
    line.marks.extend(formula.marks);
}
