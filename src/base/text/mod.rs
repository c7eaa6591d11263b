//! Text as people save, type and read it.
//!
//! Loose spelling is dealt with only where text comes in: here, in the formula's tokens, in the scenario's syntax and
//! in the command line's arguments. What leaves those is typed and canonical.

pub(crate) mod encoding;
pub(crate) mod names;
pub(crate) mod number;

/// Without a byte-order mark, and with `\n` for every kind of line ending.
pub(crate) fn with_plain_line_ends(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// The ASCII character that a full-width or typeset one stands for; any other is unchanged.
pub(crate) fn plain(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(character as u32 - 0xfee0).unwrap_or(character),
        // The letters and π of a typeset formula.
        '\u{1d400}'..='\u{1d6a3}' => match ((character as u32 - 0x1d400) % 52) as u8 {
            capital @ ..26 => char::from(b'A' + capital),
            small => char::from(b'a' + small - 26),
        },
        'ℎ' => 'h',
        '𝜋' | '𝛑' => 'π',
        '−' | '–' | '—' | '‐' | '‑' | '‒' | '﹣' => '-',
        '×' | '·' | '⋅' | '∗' => '*',
        '÷' | '∕' | '⁄' => '/',
        '。' => '.',
        '、' => ',',
        '【' => '[',
        '】' => ']',
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => ' ',
        _ => character,
    }
}

/// What comes along unseen when text is copied from a web page, a chat or a PDF.
pub(crate) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

pub(crate) fn has_curly_quotes(text: &str) -> bool {
    text.contains(['“', '”', '‘', '’', '「', '」'])
}

/// Each visible character as [`plain`] gives it, with its place in the text. A raised dot between two
/// digits stays, for it may be a decimal point; before a power of ten it multiplies.
pub(crate) fn plain_characters(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter(|(_, character)| !is_invisible(*character)).map(move |(at, character)| {
        let is_unclear = character == '·' && {
            let after = &text[at + character.len_utf8()..];
            let is_power =
                after.strip_prefix("10").is_some_and(|rest| rest.starts_with(|c| c == '^' || superscript(c).is_some()));
            text[..at].ends_with(|c: char| c.is_ascii_digit())
                && after.starts_with(|c: char| c.is_ascii_digit())
                && !is_power
        };
        (at, if is_unclear { character } else { plain(character) })
    })
}

pub(crate) fn plain_text(text: &str) -> String {
    let plain: String = plain_characters(text).map(|(_, character)| character).collect();
    if plain.is_ascii() { plain } else { plain.replace('ﬀ', "ff").replace('ﬁ', "fi").replace('ﬂ', "fl") }
}

/// The parts before and after the first `mark`, which may have been typed at full width.
pub(crate) fn split_at_mark(text: &str, mark: char) -> Option<(&str, &str)> {
    text.split_once(|character| plain(character) == mark)
}

/// The digit or sign that a superscript is.
pub(crate) fn superscript(character: char) -> Option<char> {
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺".chars().zip("0123456789-+".chars()).find(|pair| pair.0 == character).map(|pair| pair.1)
}
