//! How a force is shown: in the inspector, in captions, on sliders and as an arrow.

use crate::system::Vector;

pub(crate) struct Description {
    /// Beside its arrow. Forces of one name share an arrow.
    pub name: &'static str,
    pub look: ForceLook,
    pub law: Law,
    pub parameters: Vec<Parameter>,
    /// The frequency at which it changes by itself, rad/s, if it depends on time.
    pub frequency: Option<f64>,
}

/// What kind of arrow a force has. They are drawn in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ForceLook {
    Field,
    Spring,
    Applied,
    Friction,
    Forcing,
}

/// A force's part of one particle's acceleration, as the inspector writes it.
pub(crate) enum Law {
    /// It does not act on this particle.
    Absent,
    /// A formula in `x`, `v`, `t`, the mass `m`, the damping `k`, the held force `W` and the symbols of its
    /// parameters. It is left out while its first factor is zero. A formula that starts with a minus sign is
    /// subtracted.
    Formula(&'static str),
    /// Spring by spring, from where the neighbours are.
    Springs,
}

/// A number or a vector that sets a force's strength.
pub(crate) struct Parameter {
    /// As `--set` takes it.
    pub key: &'static str,
    /// In the force's [`Law`].
    pub symbol: &'static str,
    pub unit: &'static str,
    /// A number is in `x`.
    pub value: Vector,
    pub is_vector: bool,
    /// Its name in a figure's line of parameters, if it belongs there.
    pub caption: Option<&'static str>,
    /// Its name beside a slider and the slider's reach, if it has one.
    pub slider: Option<(&'static str, SliderRange)>,
}

/// The reach of a slider. Typed values may lie outside it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SliderRange {
    /// Logarithmic, this many times below and above the value in the scenario as it was opened.
    Around(f64, f64),
    /// Logarithmic from a thousandth of the top, and down to zero.
    FromZero(f64),
    /// Linear, either side of zero.
    Signed(f64),
    /// Linear, from zero to a few times the value in the scenario as it was opened.
    Near,
}

impl SliderRange {
    /// For the size of a force or an acceleration, which has a sign only on a line.
    pub(super) fn of_vector(dimension: usize) -> Self {
        if dimension == 1 { Self::Signed(20.0) } else { Self::FromZero(30.0) }
    }
}

impl Parameter {
    /// A number that has no slider and no place in a caption.
    pub(super) fn number(key: &'static str, symbol: &'static str, value: f64, unit: &'static str) -> Self {
        Self { is_vector: false, ..Self::vector(key, symbol, Vector::new(value, 0.0, 0.0), unit) }
    }

    pub(super) fn vector(key: &'static str, symbol: &'static str, value: Vector, unit: &'static str) -> Self {
        Self { key, symbol, unit, value, is_vector: true, caption: None, slider: None }
    }

    /// The number itself, or a vector's length.
    pub(crate) fn size(&self, dimension: usize) -> f64 {
        if self.is_vector && dimension > 1 { self.value.length() } else { self.value.x }
    }
}
