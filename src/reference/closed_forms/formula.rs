//! The closed form as a textbook writes it, with its numbers. For reading: curves never use it.

use nalgebra::Complex;

use super::one_mode::ModeEquation;
use crate::base::i18n::tr;
use crate::base::text::number;

const DIGITS: usize = 4;

/// A sum of groups, each a few terms times `exp(rate·t)`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SolutionFormula {
    /// "under-damped", and so on.
    pub regime: &'static str,
    groups: Vec<(f64, Vec<Summand>)>,
    start_time: f64,
    axis: usize,
}

/// `size·t^power·wave(frequency·t)`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Summand {
    size: f64,
    power: i32,
    wave: Option<(Wave, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Wave {
    Cos,
    Sin,
}

fn monomial(size: f64, power: i32) -> Summand {
    Summand { size, power, wave: None }
}

fn waves(cos: f64, sin: f64, frequency: f64, power: i32) -> Vec<Summand> {
    [(cos, Wave::Cos), (sin, Wave::Sin)]
        .map(|(size, wave)| Summand { size, power, wave: Some((wave, frequency)) })
        .into()
}

impl SolutionFormula {
    pub(crate) fn of(mode: &ModeEquation, start_time: f64, axis: usize) -> Self {
        let ModeEquation { omega_squared, damping: k, mut push, drive_omega: w, mut x0, mut v0, .. } = *mode;
        // The steady response to the drive, whose start is then taken out of the starting state.
        let force = Complex::new(mode.drive_phase.cos(), mode.drive_phase.sin()) * mode.drive;
        let mut steady = Vec::new();
        if w == 0.0 {
            push += force.re;
        } else if k == 0.0 && (omega_squared - w * w).abs() <= 1e-12 * omega_squared {
            let growth = force / Complex::new(0.0, 2.0 * w);
            steady = waves(growth.re, -growth.im, w, 1);
            v0 -= growth.re;
        } else {
            let response = force / Complex::new(omega_squared - w * w, k * w);
            steady = waves(response.re, -response.im, w, 0);
            x0 -= response.re;
            v0 += w * response.im;
        }

        let [r1, r2] = mode.roots();
        let centre = push / omega_squared;
        let a = x0 - centre;
        let level = (0.0, vec![monomial(centre, 0)]);
        let (regime, mut groups) = if omega_squared == 0.0 && k == 0.0 {
            (tr!(no_spring), vec![(0.0, vec![monomial(x0, 0), monomial(v0, 1), monomial(push / 2.0, 2)])])
        } else if omega_squared == 0.0 {
            let coast = (v0 - push / k) / k;
            let drift = vec![monomial(x0 + coast, 0), monomial(push / k, 1)];
            (tr!(no_spring), vec![(0.0, drift), (-k, vec![monomial(-coast, 0)])])
        } else if (r1 - r2).norm_sqr() <= 1e-12 * omega_squared {
            (tr!(critically_damped), vec![level, (-k / 2.0, vec![monomial(a, 0), monomial(v0 + a * k / 2.0, 1)])])
        } else if r1.im != 0.0 {
            let regime = if k == 0.0 { tr!(undamped) } else { tr!(under_damped) };
            (regime, vec![level, (r1.re, waves(a, (v0 - r1.re * a) / r1.im, r1.im, 0))])
        } else {
            let part = |own: f64, other: f64| (own, vec![monomial((v0 - other * a) / (own - other), 0)]);
            (tr!(over_damped), vec![level, part(r1.re, r2.re), part(r2.re, r1.re)])
        };
        groups.push((0.0, steady));

        // A term that is only the round-off of its like is left out.
        let sizes = groups.iter().flat_map(|(_, terms)| terms).filter(|term| term.power == 0);
        let noise = 1e-13 * sizes.map(|term| term.size.abs()).fold(0.0, f64::max);
        for (_, terms) in groups.iter_mut() {
            terms.retain(|term| term.size.abs() > if term.power == 0 { noise } else { 0.0 });
        }
        groups.retain(|(_, terms)| !terms.is_empty());
        Self { regime, groups, start_time, axis }
    }

    /// As TeX, such as `x(t) = e^{-t}(\cos 6.203t + 0.1612\sin 6.203t)`.
    pub(crate) fn tex(&self) -> String {
        self.write(true)
    }

    /// As plain text, such as `x(t) = exp(-t) (cos(6.203 t) + 0.1612 sin(6.203 t))`.
    pub(crate) fn text(&self) -> String {
        self.write(false)
    }

    fn write(&self, tex: bool) -> String {
        let digits = |value: f64| if tex { number::tex(value, DIGITS) } else { number::ascii(value, DIGITS) };
        let t = if self.start_time == 0.0 {
            "t"
        } else if tex {
            "\\tau"
        } else {
            "τ"
        };
        let space = if tex { "\\," } else { " " };
        // A signed product, in which a factor of 1 is not written.
        let product = |size: f64, factors: &[String]| {
            let size_text = Some(digits(size.abs())).filter(|text| text != "1" || factors.is_empty());
            (size < 0.0, size_text.iter().chain(factors).cloned().collect::<Vec<_>>().join(space))
        };
        let sum = |parts: Vec<(bool, String)>| -> String {
            let sign = |index: usize, negative: bool| [["", "-"], [" + ", " - "]][index.min(1)][usize::from(negative)];
            parts
                .iter()
                .enumerate()
                .map(|(index, (negative, text))| format!("{}{text}", sign(index, *negative)))
                .collect()
        };
        let times_t = |rate: f64| sum(vec![product(rate, &[t.to_owned()])]);
        let term = |term: &Summand, envelope: Option<&String>| {
            let power = (term.power > 0).then(|| if term.power == 1 { t.to_owned() } else { format!("{t}^2") });
            let wave = term.wave.map(|(wave, frequency)| {
                let name = if wave == Wave::Cos { "cos" } else { "sin" };
                format!("{}{name}({})", if tex { "\\" } else { "" }, times_t(frequency))
            });
            product(term.size, &[power, envelope.cloned(), wave].into_iter().flatten().collect::<Vec<_>>())
        };
        let mut parts = Vec::new();
        for (rate, terms) in &self.groups {
            let envelope = (*rate != 0.0)
                .then(|| if tex { format!("e^{{{}}}", times_t(*rate)) } else { format!("exp({})", times_t(*rate)) });
            match envelope {
                Some(envelope) if terms.len() > 1 => {
                    parts.push((
                        false,
                        format!(
                            "{envelope}{space}({})",
                            sum(terms.iter().map(|summand| term(summand, None)).collect())
                        ),
                    ));
                }
                envelope => parts.extend(terms.iter().map(|summand| term(summand, envelope.as_ref()))),
            }
        }
        let right = if parts.is_empty() { "0".to_owned() } else { sum(parts) };
        let shift = format!(",{}{t} = t - {}", if tex { "\\quad " } else { " " }, digits(self.start_time));
        format!("{}(t) = {right}{}", ["x", "y", "z"][self.axis], if self.start_time == 0.0 { "" } else { &shift })
    }

    #[cfg(test)]
    pub(crate) fn at(&self, t: f64) -> f64 {
        let wave = |term: &Summand| {
            term.wave.map_or(1.0, |(wave, w)| if wave == Wave::Cos { (w * t).cos() } else { (w * t).sin() })
        };
        let group =
            |terms: &[Summand]| terms.iter().map(|term| term.size * t.powi(term.power) * wave(term)).sum::<f64>();
        self.groups.iter().map(|(rate, terms)| (rate * t).exp() * group(terms)).sum()
    }
}
