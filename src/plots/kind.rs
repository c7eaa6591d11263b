//! The one list of plot kinds.
//!
//! To add a plot, add a variant to `PlotKind`, write the file that draws it, and give it a `Drawer` here. No match on
//! that has a wildcard, so the compiler names each place that draws. A plot says only what its curves are, with
//! `Context::series` for a lane's. Dots, dashes, ranges, the legend and mathematics are rules of `figure/layout/`, and
//! `rule_tests/` holds every kind to them.

use std::str::FromStr;

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::text::names;
use crate::run::PlotFormula;
use crate::scenario::limits;
use crate::system::System;

/// Of a formula that is a row, in bytes.
const LONGEST_ROW: usize = 100;

/// Where a kind can stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// A column per method, holding other kinds as rows.
    Lanes,
    /// A row with time along it. Such rows share their x axis and the cursor.
    Timed,
    /// A row with axes of its own.
    Plane,
    /// Many runs, not one. It fills the figure alone.
    Study,
}

/// What draws a kind. Every match on these is exhaustive, so the compiler asks for whatever a new kind needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Drawer {
    Lanes,
    Scene,
    Phase,
    PhaseArea,
    Profile,
    StepSize,
    /// The user's formulas against time.
    Formula,
    /// Formulas on both axes.
    FormulaPlane,
    Recorded(Recorded),
    Predicted(Predicted),
    Study(Study),
}

/// A quantity of the recording, against time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Recorded {
    Position,
    Velocity,
    Energy,
    Drift,
    EnergyRatio,
    Error,
    Momentum,
}

/// A quantity that theory gives a meaning to, against time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Predicted {
    PhaseLag,
    ShadowEnergy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Study {
    Convergence,
    WorkPrecision,
    Stability,
    DampingFactors,
    StabilityRegion,
    Dispersion,
}

macro_rules! kinds {
    ($($variant:ident = $id:literal, $drawer:expr, $title:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "String")]
        pub(crate) enum PlotKind {
            $($variant,)*
            /// One name or formula against time. It is stored in brackets, so that it is never taken for a kind.
            Quantity(ArrayString<LONGEST_ROW>),
        }

        impl PlotKind {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant,)*];

            pub(crate) fn id(self) -> &'static str {
                match self { $(Self::$variant => $id,)* Self::Quantity(_) => Self::Formula.id() }
            }

            pub(super) fn drawer(self) -> Drawer {
                match self { $(Self::$variant => $drawer,)* Self::Quantity(_) => Drawer::Formula }
            }

            pub(crate) fn title(self) -> &'static str {
                match self { $(Self::$variant => $title,)* Self::Quantity(_) => Self::Formula.title() }
            }
        }
    };
}

kinds! {
    Lanes = "lanes", Drawer::Lanes, tr!(a_column_per_method);
    Scene = "scene", Drawer::Scene, tr!(scene);
    Position = "position", Drawer::Recorded(Recorded::Position), tr!(position);
    Velocity = "velocity", Drawer::Recorded(Recorded::Velocity), tr!(velocity);
    Energy = "energy", Drawer::Recorded(Recorded::Energy), tr!(energy);
    Drift = "drift", Drawer::Recorded(Recorded::Drift), tr!(energy_drift);
    EnergyRatio = "energy-ratio", Drawer::Recorded(Recorded::EnergyRatio), tr!(energy_ratio);
    Error = "error", Drawer::Recorded(Recorded::Error), tr!(position_error);
    Momentum = "momentum", Drawer::Recorded(Recorded::Momentum), tr!(total_momentum);
    Phase = "phase", Drawer::Phase, tr!(phase_plane);
    PhaseLag = "phase-lag", Drawer::Predicted(Predicted::PhaseLag), tr!(phase_lag);
    ShadowEnergy = "shadow-energy", Drawer::Predicted(Predicted::ShadowEnergy), tr!(shadow_energy);
    PhaseArea = "phase-area", Drawer::PhaseArea, tr!(phase_plane_area);
    Convergence = "convergence", Drawer::Study(Study::Convergence), tr!(convergence);
    WorkPrecision = "work-precision", Drawer::Study(Study::WorkPrecision), tr!(work_and_precision);
    Stability = "stability", Drawer::Study(Study::Stability), tr!(stability_maps);
    DampingFactors = "damping-factors", Drawer::Study(Study::DampingFactors), tr!(damping_factors);
    StepSize = "step-size", Drawer::StepSize, tr!(step_size);
    StabilityRegion = "stability-region", Drawer::Study(Study::StabilityRegion), tr!(stability_regions);
    Dispersion = "dispersion", Drawer::Study(Study::Dispersion), tr!(dispersion);
    Path = "path", Drawer::FormulaPlane, tr!(path_plot);
    Profile = "profile", Drawer::Profile, tr!(profile_plot);
    Formula = "formula", Drawer::Formula, tr!(formulas_plot);
    FormulaPlane = "formula-xy", Drawer::FormulaPlane, tr!(formulas_plot);
}

impl PlotKind {
    /// Those that can be asked for. `formula` becomes `formula-xy` by itself, once its x is not the time.
    pub(crate) fn offered() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&kind| kind != Self::FormulaPlane)
    }

    pub(super) fn quantity(text: &str) -> Result<Self> {
        limits::check(text.trim().len() as u64, LONGEST_ROW as u64, tr!(bytes_in_a_row))?;
        Ok(Self::Quantity(ArrayString::from(text.trim()).unwrap_or_default()))
    }

    /// A kind, or else a name or a formula of the system.
    pub(crate) fn read(typed: &str, system: &System) -> Result<Self> {
        // A quantity of the system's own was there before this kind.
        let kind = typed.parse().and_then(|kind| match kind {
            Self::Profile if system.profile.is_none() && system.variable(typed).is_some() => Self::quantity(typed),
            kind => Ok(kind),
        });
        kind.or_else(|no_kind: Error| match PlotFormula::new(typed, system) {
            Ok(_) => Self::quantity(typed),
            // A plain word may have been meant as either.
            Err(_)
                if typed.trim().chars().all(|character| character.is_alphanumeric() || "-_ ".contains(character)) =>
            {
                let own = system.variable_names();
                let known: Vec<&str> =
                    own.iter().map(String::as_str).chain(Self::offered().map(|kind| kind.id())).collect();
                Err(names::unknown(no_kind.message().to_owned(), typed, &known))
            }
            Err(error) => Err(error),
        })
    }

    /// How it is stored, and written in a flag.
    pub(crate) fn key(self) -> String {
        if let Self::Quantity(text) = self { format!("({text})") } else { self.id().to_owned() }
    }

    pub(crate) fn family(self) -> Family {
        match self.drawer() {
            Drawer::Lanes => Family::Lanes,
            Drawer::Scene | Drawer::Phase | Drawer::PhaseArea | Drawer::Profile | Drawer::FormulaPlane => Family::Plane,
            Drawer::Recorded(_) | Drawer::Predicted(_) | Drawer::StepSize | Drawer::Formula => Family::Timed,
            Drawer::Study(_) => Family::Study,
        }
    }

    pub(crate) fn is_a_study_of_errors(self) -> bool {
        matches!(self, Self::Convergence | Self::WorkPrecision)
    }

    /// Whether it can be a row of the lanes.
    pub(crate) fn is_row(self) -> bool {
        matches!(self.family(), Family::Timed | Family::Plane)
    }
}

impl FromStr for PlotKind {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        // In `(a)/(b)` the first bracket is not the one that closes last.
        let is_whole = |inner: &&str| {
            inner
                .chars()
                .try_fold(0usize, |depth, next| {
                    depth.checked_add_signed(isize::from(next == '(') - isize::from(next == ')'))
                })
                .is_some()
        };
        if let Some(inner) = typed.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(is_whole) {
            return Self::quantity(inner);
        }
        let titled = || Self::ALL.iter().find(|kind| names::is_title(typed, || kind.title()));
        Self::ALL.iter().find(|kind| names::same(kind.id(), typed)).or_else(titled).copied().ok_or_else(|| {
            let known: Vec<&str> = Self::offered().map(Self::id).collect();
            names::unknown(tr!(unknown_plot_kind_name, name = quote(typed)), typed, &known)
        })
    }
}

impl TryFrom<String> for PlotKind {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<PlotKind> for String {
    fn from(kind: PlotKind) -> Self {
        kind.key()
    }
}
