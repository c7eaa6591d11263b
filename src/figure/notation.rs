//! Finding the variables and formulas in a plain label, such as `x` in "position x (m)", and writing them as TeX.
//!
//! A label in which that is in doubt stays as it is.

use std::ops::Range;

use super::write::{as_math, as_script};
use crate::formula::{Function, greek};

/// A formula cannot be wrapped, so a longer one stays plain.
const LONGEST: usize = 44;
/// The same for one in the syntax of equations, not counting its spaces. It is shorter once it is set.
const LONGEST_CODE: usize = 64;
const SIGNS: &str = "+-−=<>≤≥≈∝/*·×^|(),′″'";
/// After a number these are units.
const UNITS: [&str; 9] = ["m", "s", "g", "J", "N", "K", "V", "W", "A"];

#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// It has a variable.
    Formula,
    /// Numbers and signs, which belong to a formula beside them.
    Glue,
    Words,
}

fn is_letter(character: char) -> bool {
    character.is_ascii_alphabetic() || matches!(character, 'Α'..='ω')
}

fn is_a_function(name: &str) -> bool {
    Function::named(name).is_some() || ["exact", "Re", "Im"].contains(&name)
}

/// A text cut into names, numbers and single other characters.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            _ if is_letter(first) => rest.find(|next: char| !(is_letter(next) || next.is_ascii_digit() || next == '_')),
            '0'..='9' => {
                let digits =
                    |text: &str| text.find(|next: char| !(next.is_ascii_digit() || next == '.')).unwrap_or(text.len());
                let after = &rest[digits(rest)..];
                let power = after.strip_prefix("e-").or(after.strip_prefix('e')).filter(|power| digits(power) > 0);
                Some(power.map_or(rest.len() - after.len(), |power| rest.len() - power.len() + digits(power)))
            }
            _ if as_script(first).is_some() => rest.find(|next| {
                as_script(next).map(|(_, is_raised)| is_raised) != as_script(first).map(|(_, is_raised)| is_raised)
            }),
            _ => Some(first.len_utf8()),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        tokens.push(token);
        rest = after;
    }
    tokens
}

/// A name as TeX, if it is that of a variable: a letter, with an index or none, or a step such as `dt`.
fn variable(name: &str) -> Option<String> {
    let first = name.chars().next().filter(|&first| is_letter(first))?;
    let (letter, index) = greek::split(name).unwrap_or((first, &name[first.len_utf8()..]));
    let is_a_number = |index: &str| index.len() < 3 && index.bytes().all(|digit| digit.is_ascii_digit());
    let index = match (letter, index) {
        (_, "") => return Some(as_math(letter)),
        ('d' | 'Δ', "t" | "x" | "y") | ('Δ', "E") => return Some(as_math(letter) + index),
        ('f', "32" | "64") => return None,
        ('v' | 'a' | 'p', "x" | "y" | "z") => index,
        _ if is_a_number(index) => index,
        _ => index
            .strip_prefix('_')
            .filter(|index| !index.is_empty() && index.bytes().all(|byte| byte.is_ascii_alphanumeric()))?,
    };
    let index = if index.len() == 1 { index.to_owned() } else { format!(r"\mathrm{{{index}}}") };
    Some(format!("{}_{{{index}}}", as_math(letter)))
}

fn part(word: &str) -> Part {
    let tokens = tokens(word);
    let is_glue = |(place, token): (usize, &&str)| {
        let is_called = is_a_function(token) && tokens.get(place + 1) == Some(&"(");
        is_called
            || token.starts_with(|first: char| {
                first.is_ascii_digit() || SIGNS.contains(first) || as_script(first).is_some()
            })
    };
    let names: Vec<&&str> =
        tokens.iter().enumerate().filter(|token| !is_glue(*token)).map(|(_, token)| token).collect();
    // As in 2D.
    let is_a_suffix = |pair: &[&str]| pair[0].starts_with(|first: char| first.is_ascii_digit()) && pair[1] == "D";
    match names[..] {
        [] if !word.is_empty() => Part::Glue,
        [_, ..] if names.iter().all(|name| variable(name).is_some()) && !tokens.windows(2).any(is_a_suffix) => {
            Part::Formula
        }
        _ => Part::Words,
    }
}

fn depth(text: &str) -> isize {
    text.matches('(').count() as isize - text.matches(')').count() as isize
}

/// Whether a text is one formula as it is typed in equations: it has a `*`, a `^` or a function, and no prose. Then each
/// of its names is a variable, however long.
fn is_code(text: &str) -> bool {
    let tokens: Vec<&str> = tokens(text).into_iter().filter(|token| *token != " ").collect();
    let is_a_value = |token: &str| token.starts_with(|first: char| is_letter(first) || first.is_ascii_digit());
    let is_a_sign =
        |token: &str| token.starts_with(|first| SIGNS.contains(first) || first == '.' || as_script(first).is_some());
    let is_a_word = |token: &str| token.starts_with(is_letter) && variable(token).is_none() && !is_a_function(token);
    let is_prose = |pair: &[&str]| match *pair {
        [first, second] if is_a_word(first) => is_a_value(second) || second == "(",
        [first, second] => is_a_word(second) && (is_a_value(first) || first == ")"),
        _ => false,
    };
    let is_typed = |pair: &[&str]| ["*", "^"].contains(&pair[0]) || (is_a_function(pair[0]) && pair[1] == "(");
    tokens.windows(2).any(is_typed)
        && !tokens.windows(2).any(is_prose)
        && tokens.iter().all(|token| is_a_value(token) || is_a_sign(token))
        && !text.starts_with(['*', '^'])
        && !text.ends_with(['*', '^', '.'])
        && depth(text) == 0
        && tokens.concat().chars().count() <= LONGEST_CODE
}

/// The places of a label's formulas. Its words are apart by single spaces.
pub(super) fn formulas(text: &str) -> Vec<Range<usize>> {
    if text.contains(['$', '\\', '{', '}', '`']) {
        return Vec::new();
    }
    let shifted = |part: Range<usize>| {
        among_words(&text[part.clone()]).into_iter().map(move |found| part.start + found.start..part.start + found.end)
    };
    let (mut found, mut done, mut start, mut level) = (Vec::new(), 0, 0, 0);
    // A list has a formula in each item, and the last may have a unit after it.
    for (at, character) in text.char_indices().chain([(text.len(), ',')]) {
        level += isize::from(character == '(') - isize::from(character == ')');
        if level != 0 || !",:;".contains(character) {
            continue;
        }
        let item = text[start..at].trim_start();
        let from = at - item.len();
        let unit = item.rsplit_once(" (").filter(|(before, unit)| {
            depth(before) == 0
                && !before.ends_with(|last| "+-−*/·^=".contains(last))
                && unit.find(')').is_some_and(|end| end + 1 == unit.len())
        });
        let code = unit.map_or(item, |(before, _)| before);
        if is_code(code) {
            found.extend(shifted(done..from).chain(std::iter::once(from..from + code.len())));
            done = from + code.len();
        }
        start = at + 1;
    }
    found.extend(shifted(done..text.len()));
    found
}

/// The places of the formulas in a text that may have words round them.
fn among_words(text: &str) -> Vec<Range<usize>> {
    // Each word without the punctuation after it, and whether a formula ends there.
    let mut words: Vec<(Range<usize>, Part, bool)> = Vec::new();
    let mut start = 0;
    for typed in text.split(' ') {
        let word = typed.trim_end_matches([',', ';', ':', '.']);
        let before = words.last().filter(|(.., ends)| !ends).map(|(range, ..)| &text[range.clone()]);
        let follows_a_number = before
            .is_some_and(|before| before.ends_with(|last: char| last.is_numeric()) && !before.starts_with(is_letter));
        let is_a_unit = follows_a_number
            && word.contains(is_letter)
            && word
                .trim_end_matches(')')
                .split(['/', '·'])
                .all(|unit| unit.is_empty() || UNITS.contains(&unit.trim_end_matches(['²', '³'])));
        let is_an_operand = before.is_some_and(|before| before.ends_with(['+', '-', '−', '=', '/', '*', '·']))
            || text[start + word.len()..].trim_start().starts_with(['+', '-', '−', '=', '/', '*', '·']);
        let is_an_aside = word.starts_with('(') && word.ends_with(')') && !is_an_operand;
        let is_in_a_list =
            typed.ends_with(',') && words.last().is_none_or(|(_, part, _)| *part == Part::Words) && depth(word) > 0;
        let part = if is_a_unit || is_an_aside { Part::Words } else { part(word) };
        words.push((start..start + word.len(), part, word != typed && !is_in_a_list));
        start += typed.len() + 1;
    }

    let mut found = Vec::new();
    let mut place = 0;
    for run in words.chunk_by(|a, b| a.1 != Part::Words && b.1 != Part::Words && !a.2) {
        let is_prose = |place: Option<usize>| {
            place.and_then(|place| words.get(place)).is_some_and(|(range, part, _)| {
                *part == Part::Words
                    && text[range.clone()].starts_with(|first: char| first.is_alphanumeric() && first < '⺀')
            })
        };
        let (last, mut range) = (&run[run.len() - 1], run[0].0.start..run[run.len() - 1].0.end);
        let (follows_words, leads_on) =
            (is_prose(usize::checked_sub(place, 1)), !last.2 && is_prose(Some(place + run.len())));
        place += run.len();
        let formula = &text[range.clone()];
        // A lone letter among words may be a word itself, as it is in many languages.
        let may_be_a_word = formula.len() == 1 && leads_on && (follows_words || "aAI".contains(formula));
        if run.iter().all(|(_, part, _)| *part != Part::Formula) {
            continue;
        } else if may_be_a_word || formula.chars().count() > LONGEST {
            return Vec::new();
        }
        // A bracket may belong to the words around it.
        range.start += usize::from(depth(formula) > 0 && formula.starts_with('('));
        range.end -= usize::from(depth(formula) < 0 && formula.ends_with(')'));
        found.push(range);
    }
    found
}

/// One of a label's [`formulas`] as TeX.
pub(super) fn tex(formula: &str, is_bold: bool) -> String {
    let mut tex = String::new();
    // The depths of brackets at which an exponent is open.
    let mut powers: Vec<isize> = Vec::new();
    // For each open bracket, what closes it, and whether the term before it had a slash.
    let mut brackets: Vec<(&str, bool)> = Vec::new();
    let mut has_a_slash = false;
    let mut level = 0;
    let formula = formula.replace("**", "^");
    let tokens = tokens(&formula);
    for (place, &token) in tokens.iter().enumerate() {
        level += depth(token);
        let before = tokens[..place].iter().copied().rfind(|token| *token != " ").unwrap_or_default();
        let next = tokens[place + 1..].iter().copied().find(|token| *token != " ").unwrap_or_default();
        has_a_slash = token == "/" || (has_a_slash && !["+", "-", "−", ",", "="].contains(&token));
        let script: Option<Vec<(char, bool)>> = token.chars().map(as_script).collect();
        tex += &match (token, script.as_deref()) {
            (_, Some(script @ [(_, is_raised), ..])) => {
                format!(
                    "{}{{{}}}",
                    if *is_raised { '^' } else { '_' },
                    script.iter().map(|(base, _)| base).collect::<String>()
                )
            }
            ("^", _) => "^{".to_owned(),
            ("sqrt" | "abs", _) if next == "(" => String::new(),
            ("(", _) => {
                let (open, close) = match before {
                    "sqrt" => (r"\sqrt{", "}"),
                    "abs" => ("|", "|"),
                    "^" => ("", ""),
                    _ => ("(", ")"),
                };
                brackets.push((close, std::mem::take(&mut has_a_slash)));
                open.to_owned()
            }
            (")", _) if let Some((close, had_a_slash)) = brackets.pop() => {
                has_a_slash = had_a_slash;
                close.to_owned()
            }
            // Factors stand side by side, unless that could be read as a divisor, a call, a sum or one number.
            ("*", _) if !has_a_slash && next.starts_with(is_letter) => r"\,".to_owned(),
            ("*" | "·", _) => r"{\cdot}".to_owned(),
            ("′", _) => "'".to_owned(),
            ("″", _) => "''".to_owned(),
            _ if is_a_function(token) => format!(r"\mathrm{{{token}}}"),
            _ if let Some((factor, power)) =
                token.split_once('e').filter(|_| token.starts_with(|first: char| first.is_ascii_digit())) =>
            {
                format!("{}10^{{{power}}}", if factor == "1" { String::new() } else { format!(r"{factor}{{\times}}") })
            }
            _ if is_bold && token.starts_with(|first: char| first.is_ascii_digit()) => format!(r"\mathbf{{{token}}}"),
            _ if let Some(name) = variable(token).filter(|_| is_bold) => {
                let (letter, index) = name.split_at(name.find('_').unwrap_or(name.len()));
                format!(r"\boldsymbol{{{letter}}}{index}")
            }
            _ if let Some(name) = variable(token) => name,
            _ if token.starts_with(is_letter) && token.is_ascii() => {
                format!(r"\mathrm{{{}}}", token.replace('_', r"\_"))
            }
            _ => token.chars().map(as_math).collect(),
        };
        let goes_on =
            matches!(token, "^" | "-" | "−" | " ") || (is_a_function(token) && tokens.get(place + 1) == Some(&"("));
        while !goes_on && powers.pop_if(|open| *open >= level).is_some() {
            tex.push('}');
        }
        powers.extend((token == "^").then_some(level));
    }
    tex + &"}".repeat(powers.len() + brackets.iter().filter(|(close, _)| *close == "}").count())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(text: &str) -> String {
        let mut written = text.to_owned();
        for range in formulas(text).into_iter().rev() {
            written.replace_range(range.clone(), &format!("${}$", tex(&text[range], false).replace(' ', "")));
        }
        written
    }

    #[test]
    fn names_and_formulas_are_found_and_units_are_not() {
        for (text, expected) in [
            ("t", "$t$"),
            ("S, I, R", "$S$, $I$, $R$"),
            ("position x (m)", "position $x$ (m)"),
            ("velocity vy (m/s)", "velocity $v_{y}$ (m/s)"),
            ("theta1′", r"$\theta_{1}'$"),
            ("E/E_0", "$E/E_{0}$"),
            ("1e4*b + 3e-7", r"$10^{4}\,b+3{\times}10^{-7}$"),
            ("energy drift (of E₀)", "energy drift (of $E_{0}$)"),
            ("1/(1 + k·dt), dt/4", r"$1/(1+k{\cdot}dt)$, $dt/4$"),
            ("Heun, dt = 0.5", "Heun, $dt=0.5$"),
            ("stopped (t = 1.5 s)", "stopped ($t=1.5$ s)"),
            ("largest error in (x, v/ω) (m)", r"largest error in $(x,v/\omega)$ (m)"),
            ("x^2 + y^-(n+1) - exact(x)", r"$x^{2}+y^{-(n+1)}-\mathrm{exact}(x)$"),
            ("θ, 2.5 * cos(sqrt(g/L) * t)", r"$\theta$, $2.5\,\mathrm{cos}(\sqrt{g/L}\,t)$"),
            ("RK4: GM / hypot(x, y) (m)", r"RK4: $\mathrm{GM}/\mathrm{hypot}(x,y)$ (m)"),
            ("abs(energy - exact(energy))", r"$|\mathrm{energy}-\mathrm{exact}(\mathrm{energy})|$"),
            ("g/L*t + 2*3*(x + 1)*e^(-k*t)", r"$g/L{\cdot}t+2{\cdot}3{\cdot}(x+1)\,e^{-k\,t}$"),
            ("the peak of sin(x)", r"the peak of $\mathrm{sin}(x)$"),
            ("位置 x (m)", "位置 $x$ (m)"),
        ] {
            assert_eq!(written(text), expected);
            assert!(crate::figure::with_math(expected).is_ok(), "{expected}");
        }
    }

    #[test]
    fn words_stay_words() {
        let texts =
            ["RK4, f32", "A damped spring", "presa y depredador", "(a) Euler", "springs 5 m long", "e.g. bob.x"];
        for text in texts.into_iter().chain([
            "tol = 1e-6",
            "a 2D run",
            "5% _x_ $y$",
            "x-axis",
            "RK4*",
            "*not* stable",
            "",
            "−24 %",
        ]) {
            assert_eq!(written(text), text);
        }
    }
}
