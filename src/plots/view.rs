//! What to plot, and which part of it. Figures, links and settings store this, so its keys are a format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Family, PlotKind, Words, scene};
use crate::base::i18n::tr;
use crate::figure::{Axis, Panel, Scale};
use crate::system::System;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct View {
    pub kind: PlotKind,
    /// The rows of [`PlotKind::Lanes`], from the top.
    pub rows: Vec<PlotKind>,
    /// All methods in one plot, or a lane each. By default only a lone time plot is overlaid.
    pub overlay: Option<bool>,
    /// The coordinate that is plotted. By default the one that gravity acts along, or else x.
    pub axis: Option<usize>,
    /// The cursor. Without one the whole run is shown.
    pub step: Option<u64>,
    /// Draws curves past the cursor too.
    pub reveal: bool,
    /// Draws what theory predicts over the measured curves.
    pub theory: bool,
    /// Gives each lane its own scale for drift, energy ratio and error.
    pub own_scales: bool,
    /// Shows each lane's update rule under its name.
    pub update_rules: bool,
    /// The curves that are switched off in the legend: a lane's id, `reference`, or any other curve's label.
    pub hidden: Vec<String>,
    /// The range of every time axis, s.
    pub time: Option<[f64; 2]>,
    pub axes: BTreeMap<PlotKind, Axes>,
    pub scene: scene::Options,
    /// What the plot `formula` has along x, where empty means the time, and its curves.
    pub x: String,
    pub y: Vec<String>,
    #[serde(flatten)]
    pub words: Words,
    /// Keeps in a file the words that are meant for the screen, such as "your dt".
    pub hints: bool,
    /// It is being drawn for a file.
    #[serde(skip)]
    pub is_for_print: bool,
}

/// The user's choices for the axes of one kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Axes {
    /// Not used against time, where [`View::time`] holds for all rows.
    pub x_range: Option<[f64; 2]>,
    pub y_range: Option<[f64; 2]>,
    pub x_scale: Option<Spacing>,
    pub y_scale: Option<Spacing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Spacing {
    Linear,
    Log,
    Symlog,
}

impl Spacing {
    pub(crate) const ALL: [Self; 3] = [Self::Linear, Self::Log, Self::Symlog];

    /// Its name in flags.
    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::Linear => "linear",
            Self::Log => "log",
            Self::Symlog => "symlog",
        }
    }
}

impl Default for View {
    fn default() -> Self {
        Self {
            kind: PlotKind::Lanes,
            rows: vec![PlotKind::Position, PlotKind::Drift],
            overlay: None,
            axis: None,
            step: None,
            reveal: false,
            theory: false,
            own_scales: false,
            update_rules: false,
            hidden: Vec::new(),
            time: None,
            axes: BTreeMap::new(),
            scene: scene::Options::default(),
            x: String::new(),
            y: Vec::new(),
            words: Words::default(),
            hints: false,
            is_for_print: false,
        }
    }
}

impl View {
    /// What the window first shows of a system.
    pub(crate) fn opening(system: &System) -> Self {
        Self { rows: scene::opening_rows(system), ..Self::default() }
    }

    pub(crate) fn is_overlaid(&self) -> bool {
        let is_usual = match self.kind {
            PlotKind::Formula | PlotKind::FormulaPlane => self.y.len() == 1,
            PlotKind::Path => true,
            kind => kind.family() == Family::Timed && kind != PlotKind::ShadowEnergy,
        };
        self.kind != PlotKind::Scene && self.overlay.unwrap_or(is_usual)
    }

    pub(super) fn shows_hints(&self) -> bool {
        self.hints || !self.is_for_print
    }

    /// The kind that a row of `kind` is drawn as.
    pub(crate) fn drawn_as(&self, kind: PlotKind) -> PlotKind {
        match kind {
            PlotKind::Formula | PlotKind::FormulaPlane if matches!(self.x.trim(), "" | "t") => PlotKind::Formula,
            PlotKind::Formula => PlotKind::FormulaPlane,
            _ => kind,
        }
    }

    /// The kind of each row of the figure. Never empty. Scenes cannot be overlaid.
    pub(crate) fn shown_rows(&self) -> Vec<PlotKind> {
        if self.kind != PlotKind::Lanes {
            return vec![self.drawn_as(self.kind)];
        }
        let mut rows: Vec<PlotKind> = Vec::new();
        for &row in self.rows.iter().filter(|row| row.is_row() && !(**row == PlotKind::Scene && self.is_overlaid())) {
            let row = self.drawn_as(row);
            rows.extend((!rows.contains(&row)).then_some(row));
        }
        if rows.is_empty() { vec![PlotKind::Position] } else { rows }
    }

    pub(crate) fn axis(&self, system: &System) -> usize {
        self.axis.filter(|&axis| axis < system.dimension).unwrap_or(system.usual_axis)
    }

    /// The place among the system's coordinates of the one that is plotted.
    pub(crate) fn coordinate(&self, system: &System) -> usize {
        system.followed_place().unwrap_or(self.axis(system))
    }

    /// Zooms the plots of one kind. `None` leaves that axis as it is.
    pub(crate) fn zoom(&mut self, kind: PlotKind, x: Option<[f64; 2]>, y: Option<[f64; 2]>) {
        if kind.family() == Family::Timed {
            self.time = x.or(self.time);
        } else if x.is_some() {
            self.axes.entry(kind).or_default().x_range = x;
        }
        if y.is_some() {
            self.axes.entry(kind).or_default().y_range = y;
        }
    }

    pub(crate) fn is_zoomed(&self) -> bool {
        self.time.is_some() || self.axes.values().any(|axes| axes.x_range.or(axes.y_range).is_some())
    }

    pub(crate) fn reset_zoom(&mut self) {
        self.time = None;
        for axes in self.axes.values_mut() {
            axes.x_range = None;
            axes.y_range = None;
        }
        self.axes.retain(|_, axes| *axes != Axes::default());
    }

    /// Puts the user's ranges and scales on a panel of `kind`.
    pub(crate) fn adjust(&self, kind: PlotKind, panel: &mut Panel) {
        let axes = self.axes.get(&kind).copied().unwrap_or_default();
        let x_range = if kind.family() == Family::Timed { self.time } else { axes.x_range };
        let reach = |axis: usize, panel: &Panel| {
            let values = panel.series().filter(|series| !series.runaway).flat_map(|series| series.points.iter());
            values.map(|point| point[axis].abs()).filter(|value| value.is_finite()).fold(0.0, f64::max)
        };
        let scale = |axis: usize, current: &Axis, choice: Option<Spacing>| match (choice, current.scale) {
            (None, scale) | (Some(Spacing::Symlog), scale @ Scale::SymLog(_)) => scale,
            (Some(Spacing::Linear), _) => Scale::Linear,
            (Some(Spacing::Log), _) => Scale::Log,
            (Some(Spacing::Symlog), _) => {
                Scale::SymLog(10f64.powf(reach(axis, panel).max(1e-12).log10().floor() - 3.0))
            }
        };
        let scales = (scale(0, &panel.x, axes.x_scale), scale(1, &panel.y, axes.y_scale));
        for (axis, scale, range) in [(&mut panel.x, scales.0, x_range), (&mut panel.y, scales.1, axes.y_range)] {
            axis.scale = scale;
            if let Some([min, max]) = range {
                axis.min = Some(min);
                axis.max = Some(max);
            }
        }
        if kind.family() == Family::Timed {
            announce_scale(panel);
        }
    }
}

/// A logarithmic axis has no place for a negative value, so it shows sizes. Any scale but a linear one is named.
fn announce_scale(panel: &mut Panel) {
    let name = panel.y.label.clone();
    match panel.y.scale {
        Scale::Linear => {}
        Scale::SymLog(_) => panel.y.label = tr!(on_a_symmetric_log_scale, name = name),
        Scale::Log => {
            let is_signed =
                panel.y.percent || panel.series().any(|series| series.points.iter().any(|point| point[1] < 0.0));
            for series in panel.series_mut().filter(|_| is_signed) {
                series.points = series.points.iter().map(|&[t, value]| [t, value.abs()]).collect();
            }
            panel.y.included.retain(|value| *value >= 1.0);
            panel.y.label =
                if is_signed { tr!(size_on_a_log_scale, name = name) } else { tr!(on_a_log_scale, name = name) };
        }
    }
}
