//! What follows a method's name in a lane: `@f32`, `@x4`, `@dt=0.025`, `@tol=1e-6`, `@beta=1/6` and the like.

use super::lanes::{LaneSpec, Tolerance};
use super::limits;
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::text::{self, names, number};
use crate::formula;
use crate::methods::{Builtin, Method};
use crate::system::Precision;

pub(super) const AT: [char; 2] = ['@', '＠'];

/// A suffix that has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    Dt,
    Tolerance,
    Relative,
    Absolute,
    Beta,
    Gamma,
    Iterations,
}

const KEYS: [(&str, Setting); 9] = [
    ("dt", Setting::Dt),
    ("tol", Setting::Tolerance),
    ("rtol", Setting::Relative),
    ("atol", Setting::Absolute),
    ("beta", Setting::Beta),
    ("gamma", Setting::Gamma),
    ("iterations", Setting::Iterations),
    ("β", Setting::Beta),
    ("γ", Setting::Gamma),
];

impl Setting {
    pub(crate) fn key(self) -> &'static str {
        KEYS.iter().find(|(_, setting)| *setting == self).map_or("", |(key, _)| key)
    }

    /// What a suffix such as `tol=1e-6` sets, and the text of its value.
    fn of(suffix: &str) -> Option<(Self, &str)> {
        let (key, value) = text::split_at_mark(suffix, '=')?;
        KEYS.iter().find(|(known, _)| names::same(known, key)).map(|(_, setting)| (*setting, value))
    }

    /// Refuses a method that has no such parameter, and a value out of range.
    fn check(self, value: f64, method: &Method) -> Result<()> {
        let key = quote(&format!("@{}", self.key()));
        let (owner, is_allowed, expected) = match self {
            Self::Dt | Self::Tolerance => (None, value > 0.0, tr!(positive).to_owned()),
            Self::Relative | Self::Absolute => (None, value >= 0.0, tr!(zero_or_positive).to_owned()),
            Self::Beta => {
                (Some(Builtin::Newmark), (0.0..=10.0).contains(&value), tr!(number_in_range, low = 0, high = 10))
            }
            Self::Gamma => {
                (Some(Builtin::Newmark), (0.01..=10.0).contains(&value), tr!(number_in_range, low = "0.01", high = 10))
            }
            Self::Iterations => {
                let is_allowed = value.fract() == 0.0 && (1.0..=limits::ITERATIONS as f64).contains(&value);
                (Some(Builtin::Xpbd), is_allowed, tr!(whole_number_in_range, low = 1, high = limits::ITERATIONS))
            }
        };
        match owner.filter(|&owner| method.builtin() != Some(owner)) {
            Some(owner) => Err(Error::input(tr!(
                suffix_is_of_another_method,
                suffix = key,
                owner = quote(owner.id()),
                method = quote(method.id())
            ))),
            None if is_allowed => Ok(()),
            None => Err(Error::input(tr!(key_must_be_expected, key = key, expected = expected))),
        }
    }
}

/// How many steps of `own` make one of `dt`.
pub(super) fn substeps_for(own: f64, dt: f64) -> Result<u32> {
    let count = (dt / own).round().max(1.0);
    limits::check(count as u64, limits::SUBSTEPS, tr!(sub_steps))?;
    // A third of a step may be typed with six digits.
    if (count * own / dt - 1.0).abs() <= 1e-5 {
        return Ok(count as u32);
    }
    let [own, whole, nearest] = [own, dt, dt / count].map(|value| number::ascii(value, 6));
    Err(Error::input(tr!(dt_does_not_divide, own = own, dt = whole))
        .with_help(tr!(nearest_dt_that_divides, dt = nearest)))
}

impl LaneSpec {
    /// `dt` and `precision` are the scenario's.
    pub(super) fn with_suffixes(method: Method, suffixes: &str, precision: Precision, dt: f64) -> Result<Self> {
        let mut lane = Self::plain(method, precision);
        let mut values: Vec<(Setting, f64)> = Vec::new();
        for typed in suffixes.split(AT).skip(1) {
            let suffix = names::fold(typed);
            let count = suffix.strip_prefix(['x', '*']).and_then(|count| count.parse::<u64>().ok());
            match (suffix.as_str(), count, Setting::of(typed)) {
                ("f32" | "f64", ..) => {
                    lane.precision = if suffix == "f32" { Precision::F32 } else { Precision::F64 };
                    lane.own_precision = true;
                }
                (_, Some(count @ 1..), _) => {
                    limits::check(count, limits::SUBSTEPS, tr!(sub_steps))?;
                    lane.substeps = count as u32;
                }
                (_, _, Some((setting, value))) => {
                    let value = formula::number::evaluate(value)?;
                    setting.check(value, &lane.method)?;
                    if values.iter().any(|(known, _)| *known == setting) {
                        return Err(Error::input(tr!(key_is_given_twice, key = quote(&format!("@{}", setting.key())))));
                    }
                    values.push((setting, value));
                    lane.settings
                        .extend((setting != Setting::Dt).then(|| typed.split_whitespace().collect::<String>()));
                }
                _ => {
                    let error = Error::input(tr!(unknown_suffix_suffix, suffix = quote(&format!("@{}", typed.trim()))));
                    return Err(error.with_help(tr!(use_f32_f64)));
                }
            }
        }
        lane.with_values(&values, dt)
    }

    fn with_values(mut self, values: &[(Setting, f64)], dt: f64) -> Result<Self> {
        let value = |setting: Setting| values.iter().find(|(known, _)| *known == setting).map(|(_, value)| *value);
        let mut tuning = self.method.tuning();
        tuning.beta = value(Setting::Beta).unwrap_or(tuning.beta);
        tuning.gamma = value(Setting::Gamma).unwrap_or(tuning.gamma);
        tuning.iterations = value(Setting::Iterations).map_or(tuning.iterations, |count| count as u32);
        self.method = self.method.tuned(tuning);

        if [Setting::Tolerance, Setting::Relative, Setting::Absolute]
            .into_iter()
            .any(|setting| value(setting).is_some())
        {
            let usual = value(Setting::Tolerance).map_or(Tolerance::USUAL, Tolerance::of);
            self.tolerance = Some(Tolerance {
                relative: value(Setting::Relative).unwrap_or(usual.relative),
                absolute: value(Setting::Absolute).unwrap_or(usual.absolute),
            });
        }
        if let Some(own) = value(Setting::Dt) {
            if self.substeps > 1 {
                return Err(Error::input(tr!(dt_and_substeps_are_rivals)));
            }
            self.substeps = substeps_for(own, dt)?;
            self.has_typed_dt = true;
        }
        let method = quote(self.method.id());
        match self.tolerance {
            Some(_) if self.substeps > 1 || self.has_typed_dt => {
                Err(Error::input(tr!(adaptive_lane_has_no_substeps, method = method))
                    .with_help(tr!(give_a_smaller_tolerance)))
            }
            Some(Tolerance { relative: 0.0, absolute: 0.0 }) => Err(Error::input(tr!(tolerances_are_both_zero))),
            Some(_) if !self.method.is_one_step() => {
                Err(Error::input(tr!(multistep_has_no_tolerance, method = method))
                    .with_help(tr!(tolerance_needs_one_step)))
            }
            _ => Ok(self),
        }
    }

    /// The lane as it is to be written, with `typed` as the value of a setting, or without that setting. It takes effect
    /// when the scenario reads it.
    pub(crate) fn with_setting(&self, setting: Setting, typed: Option<&str>) -> Result<Self> {
        let mut lane = self.clone();
        let place =
            lane.settings.iter().position(|known| Setting::of(known).is_some_and(|(known, _)| known == setting));
        place.map(|place| lane.settings.remove(place));
        if let Some(typed) = typed {
            let value = formula::number::evaluate(typed)?;
            // A comma would end the lane.
            let typed = if text::plain_text(typed).contains(',') { number::exact(value) } else { typed.to_owned() };
            lane.settings.insert(place.unwrap_or(lane.settings.len()), format!("{}={}", setting.key(), typed.trim()));
        }
        Ok(lane)
    }
}
