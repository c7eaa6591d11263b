//! Plain text as LaTeX that needs no packages.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization as _;
use unicode_normalization::char::is_combining_mark;

use crate::base::text::is_invisible;
use crate::figure::typography::{Span, spans, with_variables};

/// Characters that text mode reserves or lacks.
const TEXT: &str = r"\ \textbackslash{} { \{ } \} $ {\char36} & \& # \# % \% _ \_ ^ \textasciicircum{} ~ \textasciitilde{}
    < \textless{} > \textgreater{} | \textbar{} - -{} ` {`} ' {'} ‐ -{} ‑ -{} – --{} — ---{} ‘ {`} ’ {'} “ ``{} ” ''{}
    … \dots{} ▲ \springlabup{1} ▴ \springlabup{1} ▼ \springlabup{-1} ▾ \springlabup{-1}
    ■ \rule{1ex}{1ex} □ {\fboxsep=0pt\fbox{\phantom{x}}} § \S{} ⚠ (!)";

/// Characters that are set as mathematics.
const MATHS: &str = r"− {-} × {\times} · {\cdot} ⋅ {\cdot} ∙ \bullet • \bullet ● \bullet ○ \circ ∘ \circ ± \pm ∓ \mp
    ÷ \div ≈ {\approx} ≠ {\neq} ≡ {\equiv} ≤ {\leq} ≥ {\geq} ≪ {\ll} ≫ {\gg} ∼ {\sim} ∝ {\propto} ∞ \infty √ \surd
    ∂ \partial ∇ \nabla ∆ \Delta ∑ \Sigma ∫ \int ∠ \angle ∗ \ast ⋯ \cdots ‖ \| ′ {}' ″ {}'' ° {}^\circ → {\rightarrow}
    ← {\leftarrow} ↑ {\uparrow} ↓ {\downarrow} ↔ {\leftrightarrow} ⇒ {\Rightarrow} ⇔ {\Leftrightarrow} △ \triangle
    ▽ \bigtriangledown ◇ \diamond ★ \star ✓ \surd ✗ {\times} ✕ {\times} ½ \frac12 ¼ \frac14 ¾ \frac34 ⅓ \frac13
    ⅔ \frac23 ⅙ \frac16 α \alpha β \beta γ \gamma δ \delta ε \varepsilon ζ \zeta η \eta θ \theta ι \iota κ \kappa
    λ \lambda μ \mu µ \mu ν \nu ξ \xi ο o π \pi ρ \rho ς \varsigma σ \sigma τ \tau υ \upsilon φ \varphi χ \chi ψ \psi
    ω \omega Γ \Gamma Δ \Delta Θ \Theta Λ \Lambda Ξ \Xi Π \Pi Σ \Sigma Υ \Upsilon Φ \Phi Ψ \Psi Ω \Omega
    ϕ \phi ϑ \vartheta ϵ \epsilon ℓ \ell ℏ \hbar ħ \hbar ∈ {\in} ⊥ {\perp} ∥ {\parallel} ≃ {\simeq} ⟨ \langle ⟩ \rangle ↦ {\mapsto}";

/// Letters and signs that LaTeX has read by itself since 2020, in its default font encodings OT1 and TS1.
const NATIVE: &str = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĀāĂăĆćĈĉĊċČčĎďĒēĔĕĖėĚěĜĝĞğĠġĢģĤĥĨĩĪīĬĭİıĲĳĴĵ\
    ĶķĹĺĻļĽľŁłŃńŅņŇňŌōŎŏŐőŒœŔŕŖŗŘřŚśŜŝŞşŠšŢţŤťŨũŪūŬŭŮůŰűŴŵŶŷŸŹźŻżŽžȘșȚț¡¢£¤¥¦¨©ª¬®¯´¶¸º¿‒―†‡‰‱€₩₫₱℃№™ﬀﬁﬂﬃﬄ";
/// Those that it reads too, but has only in the font encoding T1.
const ONLY_IN_T1: &str = "«»‹›„‚ÐðÞþĐđŊŋĄąĘęĮįŲųǪǫ";
/// Combining marks, each with the accent that puts it on any Latin letter.
const ACCENTS: &str =
    "\u{300} ` \u{301} ' \u{302} ^ \u{303} ~ \u{304} = \u{306} u \u{307} . \u{308} \" \u{30a} r \u{30b} H
    \u{30c} v \u{323} d \u{327} c \u{331} b";
/// Those that a Greek letter takes, as in the derivative of an angle.
const MATHS_ACCENTS: &str = "\u{302} hat \u{303} tilde \u{304} bar \u{307} dot \u{308} ddot";

/// What stands before and after a run of characters of one kind.
type Wrapper = [&'static str; 2];
const PLAIN: Wrapper = ["", ""];
const IN_MATHS: Wrapper = ["$", "$"];
const BEYOND_PDFLATEX: Wrapper = [r"\springlabunicode{", "}"];

const RAISED: [&str; 2] = ["⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀᵏᵖ", "0123456789+-=()niTkp"];
const LOWERED: [&str; 2] = ["₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼ", "0123456789+-=()aeoxhklmnpstij"];

fn look_up(table: &'static str, character: char) -> Option<&'static str> {
    let mut words = table.split_ascii_whitespace();
    std::iter::from_fn(|| words.next().zip(words.next())).find(|(key, _)| key.starts_with(character)).map(|pair| pair.1)
}

/// The base character of a raised or a lowered one, and whether it is raised.
pub(in crate::figure) fn as_script(character: char) -> Option<(char, bool)> {
    let script =
        |[from, to]: [&str; 2]| from.chars().zip(to.chars()).find(|pair| pair.0 == character).map(|pair| pair.1);
    let search = || script(RAISED).map(|base| (base, true)).or(script(LOWERED).map(|base| (base, false)));
    (!character.is_ascii()).then(search)?
}

/// A character of a formula as TeX, where there is a command for it.
pub(in crate::figure) fn as_math(character: char) -> String {
    match (look_up(MATHS, character), as_script(character)) {
        (Some(tex), _) => {
            format!("{} ", tex.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(tex))
        }
        (_, Some((base, is_raised))) => format!("{{}}{}{{{base}}}", if is_raised { '^' } else { '_' }),
        _ => character.into(),
    }
}

/// How a character is written.
fn translated(character: char) -> (String, Wrapper) {
    match character {
        '"' => (r"\texttt{\char34}".to_owned(), PLAIN),
        '\u{a0}' | '\u{2009}' | '\u{202f}' => ("~".to_owned(), PLAIN),
        _ if character.is_whitespace() => (" ".to_owned(), PLAIN),
        _ if let Some(text) = look_up(TEXT, character) => (text.to_owned(), PLAIN),
        _ if let Some(maths) = look_up(MATHS, character) => (format!("{maths} "), IN_MATHS),
        _ if let Some((base, is_raised)) = as_script(character) => {
            (base.into(), [if is_raised { "$^{" } else { "$_{" }, "}$"])
        }
        _ if character.is_ascii() || NATIVE.contains(character) => (character.into(), PLAIN),
        _ if ONLY_IN_T1.contains(character) => (character.into(), [r"\springlablatin{", "}"]),
        _ => (character.into(), BEYOND_PDFLATEX),
    }
}

/// How a letter with one mark is written, if TeX has an accent for that.
fn accented(letter: &str) -> Option<(String, Wrapper)> {
    let [base, mark] = letter.nfd().collect::<Vec<char>>()[..] else { return None };
    if base.is_ascii_alphabetic() {
        return Some((format!("\\{}{{{base}}}", look_up(ACCENTS, mark)?), PLAIN));
    }
    Some((format!("\\{}{{{}}}", look_up(MATHS_ACCENTS, mark)?, look_up(MATHS, base)?), IN_MATHS))
}

/// How each letter of `text` is written, together with any marks on it.
fn pieces(text: &str) -> Vec<(String, Wrapper)> {
    let characters: Vec<char> = text.nfc().filter(|character| !is_invisible(*character)).collect();
    let mut pieces = Vec::new();
    for letter in characters.chunk_by(|_, next| is_combining_mark(*next)) {
        let one_by_one: Vec<(String, Wrapper)> = letter.iter().copied().map(translated).collect();
        let is_beyond = one_by_one.iter().any(|(_, wrapper)| *wrapper == BEYOND_PDFLATEX);
        match is_beyond.then(|| accented(&String::from_iter(letter))).flatten() {
            Some(piece) => pieces.push(piece),
            None => pieces.extend(one_by_one),
        }
    }
    pieces
}

/// The characters of `text` that pdfLaTeX cannot set, each once.
pub(crate) fn beyond_pdflatex(text: &str) -> BTreeSet<char> {
    let words =
        spans(text).into_iter().filter_map(|span| if let Span::Words(words) = span { Some(words) } else { None });
    let beyond = words.flat_map(|words| pieces(&words)).filter(|(_, wrapper)| *wrapper == BEYOND_PDFLATEX);
    beyond.filter_map(|(character, _)| character.chars().next()).collect()
}

/// A text of a figure, with its formulas.
pub(crate) fn with_formulas(text: &str) -> String {
    let written = |span: Span| match span {
        Span::Words(words) => escaped(&words),
        Span::Formula(tex) => format!("${tex}$"),
    };
    spans(&with_variables(text)).into_iter().map(written).collect()
}

/// `text` has no control characters.
pub(in crate::figure) fn escaped(text: &str) -> String {
    let run = |run: &[(String, Wrapper)]| {
        let [before, after] = run[0].1;
        let body = run.iter().map(|piece| piece.0.as_str()).collect::<String>();
        format!("{before}{body}{after}")
    };
    pieces(text).chunk_by(|a, b| a.1 == b.1).map(run).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reserved_characters_stay_plain() {
        assert_eq!(escaped(r"5% & $a_b$ \x{}"), r"5\% \& {\char36}a\_b{\char36} \textbackslash{}x\{\}");
    }

    #[test]
    fn symbols_become_mathematics() {
        assert_eq!(
            escaped("−2×10⁻¹⁷ ω·x₀ 能量"),
            r"${-} $2${\times} $10$^{-17}$ $\omega {\cdot} $x$_{0}$ \springlabunicode{能量}"
        );
    }

    #[test]
    fn a_mark_goes_on_its_letter_however_it_was_typed() {
        assert_eq!(escaped("o\u{30b} ẍ v\u{307} θ\u{308}"), r#"ő \"{x} \.{v} $\ddot{\theta}$"#);
        assert_eq!(String::from_iter(beyond_pdflatex("Ł « ẋ\u{200b} ế я я")), "яế");
    }

    #[test]
    fn the_tables_are_pairs() {
        for table in [TEXT, MATHS, ACCENTS, MATHS_ACCENTS] {
            assert!(table.split_ascii_whitespace().step_by(2).all(|key| key.chars().count() == 1));
        }
        assert!([RAISED, LOWERED].iter().all(|[from, to]| from.chars().count() == to.len()));
    }
}
