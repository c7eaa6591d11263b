//! The table `symbols`: the letters that a course uses for the damping, the stiffness, the step and the position.

use toml_edit::InlineTable;

use super::Edit;
use super::section::{Field, Section};
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::system::System;

const KEYS: [&str; 4] = ["damping", "stiffness", "dt", "position"];
/// What springlab's own texts have for each key.
const USUAL: [&str; 4] = ["k", "K", "dt", "x"];
/// The letters of other quantities, which cannot be renamed.
const TAKEN: [&str; 6] = ["t", "v", "a", "f", "m", "ω"];
const LONGEST: usize = 3;

/// Its characters, padded with spaces.
type Symbol = [char; LONGEST];

/// In the order of [`KEYS`]; `None` keeps the usual letter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Symbols {
    chosen: [Option<Symbol>; 4],
    /// Typed equations have names of their own, which may well be `k` or `x`.
    has_own_names: bool,
}

/// A set of symbols that the window offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Convention {
    Tutorial,
    Physics,
    Engineering,
}

impl Convention {
    pub(crate) const ALL: [Self; 3] = [Self::Tutorial, Self::Physics, Self::Engineering];

    /// For the damping, the stiffness, the step and the position.
    pub(crate) fn letters(self) -> [&'static str; 4] {
        match self {
            Self::Tutorial => USUAL,
            Self::Physics => ["γ", "k", "Δt", "x"],
            // Rayleigh's coefficient, in `c = α·m`.
            Self::Engineering => ["α", "k", "Δt", "u"],
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Tutorial => tr!(tutorials_symbols),
            Self::Physics => tr!(physicists_symbols),
            Self::Engineering => tr!(engineers_symbols),
        }
    }
}

fn is_subscript(character: char) -> bool {
    ('₀'..='ₜ').contains(&character) || character == '½'
}

impl Symbols {
    /// For the damping, the stiffness, the step and the position.
    pub(crate) fn letters(self) -> [String; 4] {
        let written = |symbol: Symbol| symbol.iter().filter(|&&character| character != ' ').collect();
        std::array::from_fn(|index| self.chosen[index].map_or_else(|| USUAL[index].to_owned(), written))
    }

    pub(crate) fn are_usual(self) -> bool {
        self.chosen == [None; 4]
    }

    /// One of springlab's own texts, with the chosen letters in place of the usual ones. Text in backticks is a
    /// user's, and stays.
    pub(crate) fn rename(self, text: &str) -> String {
        if self.are_usual() {
            return text.to_owned();
        }
        let letters = self.letters();
        // Chinese puts no space round a symbol.
        let is_in_word = |character: char| {
            (character.is_alphanumeric() && character < '⺀' && !is_subscript(character) && character != '²')
                || character == '_'
        };
        let mut renamed = String::new();
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '`' => rest[1..].find('`').map_or(1, |end| end + 2),
                _ if is_in_word(first) => {
                    rest.find(|next: char| !is_in_word(next) && next != '-').unwrap_or(rest.len())
                }
                _ => first.len_utf8(),
            };
            let (word, after) = rest.split_at(length);
            let is_ours = !self.has_own_names || word == "dt" || (word == "k" && after.starts_with("·dt"));
            renamed += USUAL.iter().position(|usual| is_ours && *usual == word).map_or(word, |index| &letters[index]);
            rest = after;
        }
        renamed
    }
}

pub(super) fn read(root: &Section, system: &System) -> Result<Symbols> {
    let mut symbols = Symbols { has_own_names: !system.followable.is_empty(), ..Symbols::default() };
    let Some(table) = root.table("symbols", &KEYS)? else { return Ok(symbols) };
    for (index, key) in KEYS.into_iter().enumerate() {
        let symbol = |field: Field| {
            let text = field.text()?.trim();
            let mut characters = text.chars();
            let is_a_name = text.starts_with(char::is_alphabetic) && text.chars().all(char::is_alphanumeric);
            let symbol: Symbol = std::array::from_fn(|_| characters.next().unwrap_or(' '));
            if !is_a_name || characters.next().is_some() {
                return Err(field.must_be(&tr!(a_short_symbol, n = LONGEST)));
            }
            Ok((text != USUAL[index]).then_some(symbol))
        };
        symbols.chosen[index] = table.get(key, symbol)?.flatten();
    }
    let letters = symbols.letters();
    for (index, letter) in letters.iter().enumerate().filter(|(index, _)| symbols.chosen[*index].is_some()) {
        let clash = Error::input(tr!(symbol_is_taken, symbol = quote(letter)));
        if let Some(other) = (0..KEYS.len()).find(|&other| other != index && letters[other] == *letter) {
            return Err(table.blame_key(KEYS[index], clash.with_help(tr!(rename_key_too, key = quote(KEYS[other])))));
        } else if TAKEN.contains(&letter.as_str()) {
            return Err(table.blame_key(KEYS[index], clash));
        }
    }
    Ok(symbols)
}

impl Edit<'_> {
    /// `letters` are for the damping, the stiffness, the step and the position.
    pub(crate) fn set_symbols(&mut self, letters: [&str; 4]) -> Result<()> {
        self.remove("symbols");
        let changed = (0..KEYS.len()).filter(|&index| letters[index] != USUAL[index]);
        let table: InlineTable = changed.map(|index| (KEYS[index], letters[index])).collect();
        if table.is_empty() { Ok(()) } else { self.set("symbols", table) }
    }
}

#[cfg(test)]
mod tests {
    use crate::scenario::Scenario;

    fn with(symbols: &str) -> crate::Result<Scenario> {
        Scenario::from_toml(&format!("dt = 0.1\noscillator.omega = 1\nsymbols = {{ {symbols} }}"))
    }

    #[test]
    fn whole_symbols_are_renamed_all_at_once() {
        let symbols = with("damping = 'γ', stiffness = 'k', dt = 'h', position = 'u'").unwrap().symbols();
        assert_eq!(symbols.rename("xₙ₊₁ = x₀ − K·x/m − k·dt² kg"), "uₙ₊₁ = u₀ − k·u/m − γ·h² kg");
        assert_eq!(symbols.rename("`x` and k-method, 用dt的exp"), "`x` and k-method, 用h的exp");
    }

    #[test]
    fn a_symbol_cannot_mean_two_things_or_be_markup() {
        assert!(with("stiffness = 'k'").unwrap_err().to_string().contains("`k` stands for another quantity"));
        for bad in ["dt = 'v'", "dt = ''", "dt = '\\input'", "dt = '<b>'", "dt = 'step'", "dt = 2"] {
            assert!(with(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn the_names_of_typed_equations_stay() {
        let scenario = Scenario::from_toml(
            "dt = 1\nequations = \"x'' = -k*x; k = 1; x(0) = 1\"\nsymbols = { damping = 'γ', position = 'u' }",
        );
        assert_eq!(scenario.unwrap().symbols().rename("1 − k·dt: k, x"), "1 − γ·dt: k, x");
    }
}
