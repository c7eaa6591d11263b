//! An axis, and the mapping between its values and the page.

/// How values are spaced along an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Scale {
    #[default]
    Linear,
    /// Values that are not positive leave a gap.
    Log,
    /// Linear within this distance of zero and logarithmic beyond it, on both sides.
    SymLog(f64),
}

/// Ranges stop here, so that their widths and margins stay finite.
pub(super) const LARGEST: f64 = 1e305;

impl Scale {
    /// The value in units that are evenly spaced on the page; not finite if it has no place.
    #[inline]
    pub(crate) fn forward(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log => value.log10(),
            Self::SymLog(threshold) if value.abs() <= threshold => value / threshold,
            Self::SymLog(threshold) => (1.0 + value.abs().log10() - threshold.log10()).copysign(value),
        }
    }

    /// The inverse of [`Self::forward`].
    pub(crate) fn back(self, even: f64) -> f64 {
        let value = match self {
            Self::Linear => even,
            Self::Log => 10f64.powf(even).max(1.0 / LARGEST),
            Self::SymLog(threshold) if even.abs() <= 1.0 => even * threshold,
            Self::SymLog(threshold) => 10f64.powf(even.abs() - 1.0 + threshold.log10()).copysign(even),
        };
        value.clamp(-LARGEST, LARGEST)
    }

    /// This scale, or a linear one if its threshold makes no sense.
    pub(super) fn checked(self) -> Self {
        match self {
            Self::SymLog(threshold) if !(1.0 / LARGEST..LARGEST).contains(&threshold) => Self::Linear,
            scale => scale,
        }
    }
}

/// One axis of a panel.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Axis {
    /// The quantity and its unit.
    pub label: String,
    pub scale: Scale,
    /// The lower end; automatic if `None`, or if the scale has no place for it.
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Values that an automatic range covers, whatever the data.
    pub included: Vec<f64>,
    /// An automatic range goes below and above these only as far as it must, to hold a part of each curve.
    pub limits: [Option<f64>; 2],
    /// Values grow leftwards or downwards.
    pub reversed: bool,
    /// Values are fractions: 0.02 reads "2 %", and 180 reads "180×".
    pub percent: bool,
    /// No ticks, grid or label, as in a scene.
    pub hidden: bool,
}

impl Axis {
    /// A linear axis with an automatic range.
    pub(crate) fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    pub(crate) fn hidden() -> Self {
        Self { hidden: true, ..Self::default() }
    }

    pub(crate) fn scale(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    pub(crate) fn range(self, min: f64, max: f64) -> Self {
        Self { min: Some(min), max: Some(max), ..self }
    }

    pub(crate) fn including(mut self, value: f64) -> Self {
        self.included.push(value);
        self
    }

    pub(super) fn has_a_place_for(&self, value: f64) -> bool {
        value.is_finite() && (value > 0.0 || self.scale != Scale::Log)
    }

    /// Whether the user has set neither end.
    pub(super) fn is_automatic(&self) -> bool {
        self.min.or(self.max).is_none()
    }

    pub(crate) fn reversed(self) -> Self {
        Self { reversed: true, ..self }
    }

    pub(crate) fn percent(self) -> Self {
        Self { percent: true, ..self }
    }
}

/// An axis that has been given a range and a place on the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mapping {
    pub scale: Scale,
    /// The lowest and highest value shown.
    pub range: [f64; 2],
    /// Where on the page those two lie.
    pub ends: [f64; 2],
    origin: f64,
    per_unit: f64,
}

impl Mapping {
    /// Page coordinates stop here: far outside any frame, yet exact enough to clip from.
    const FAR: f64 = 1e10;

    pub(super) fn new(scale: Scale, range: [f64; 2], ends: [f64; 2]) -> Self {
        let [origin, end] = range.map(|value| scale.forward(value));
        Self { scale, range, ends, origin, per_unit: (ends[1] - ends[0]) / (end - origin) }
    }

    /// The page coordinate of a value, or NaN if it has none.
    #[inline]
    pub(crate) fn page(&self, value: f64) -> f64 {
        let even = self.scale.forward(value);
        if even.is_finite() {
            (self.ends[0] + (even - self.origin) * self.per_unit).clamp(-Self::FAR, Self::FAR)
        } else {
            f64::NAN
        }
    }

    /// The value at a page coordinate.
    pub(crate) fn value(&self, page: f64) -> f64 {
        self.scale.back(self.even(page))
    }

    /// A page coordinate in the scale's evenly spaced units, which on a linear axis are the values themselves.
    pub(crate) fn even(&self, page: f64) -> f64 {
        self.origin + (page - self.ends[0]) / self.per_unit
    }

    pub(super) fn length(&self) -> f64 {
        (self.ends[1] - self.ends[0]).abs()
    }
}
