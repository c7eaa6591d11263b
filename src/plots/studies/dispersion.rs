//! What a step does to an undamped swing: the factor on its amplitude, and its frequency over the true one.

use std::f64::consts::PI;

use super::{position, remark};
use crate::analysis::theory::{Mode, Probe};
use crate::base::i18n::tr;
use crate::base::progress::Budget;
use crate::base::text::number;
use crate::figure::{Axis, Column, Figure, Guide, Ink, Panel, Points, Row, Series};
use crate::plots::theory::why_no_matrix;
use crate::plots::{PlotKind, View, ink};
use crate::run::Setup;
use crate::scenario::LaneSpec;

const POINTS: u32 = 400;
/// The highest values that are in view at first.
const HIGHEST: [f64; 2] = [1.6, 1.7];

/// The curves do not depend on dt, so they outlast a drag of its slider.
#[derive(Default)]
pub(super) struct Dispersion {
    range: [f64; 2],
    /// Each lane so far, with its amplitude factors and frequency ratios.
    curves: Vec<(LaneSpec, Option<[Points; 2]>)>,
}

/// In one step of the scenario, at this `ω·dt`. The ratio is NaN where the method no longer swings.
fn values(probe: &Probe, lane: &LaneSpec, size: f64) -> [f64; 2] {
    let (mode, dt) = (Mode::new(1.0, 0.0), lane.own_dt(size));
    [probe.growth(mode, dt).powf(f64::from(lane.substeps) / 2.0), probe.frequency_ratio(mode, dt).unwrap_or(f64::NAN)]
}

fn curves(lane: &LaneSpec, [from, to]: [f64; 2]) -> Option<[Points; 2]> {
    let probe = Probe::of_lane(lane)?;
    let sizes =
        (0..=POINTS).map(|index| (from + (to - from) * f64::from(index) / f64::from(POINTS)).max(1e-3 * (to - from)));
    let mut samples: Vec<(f64, [f64; 2])> = sizes.map(|size| (size, values(&probe, lane, size))).collect();
    // A multistep method has several swings. The line must not join the one that is nearest to the truth to the next.
    for index in 2..samples.len() {
        let [a, b, c] = [2, 1, 0].map(|back| samples[index - back].1[1]);
        if (c - b).abs() > 0.02 && (c - b).abs() > 10.0 * (b - a).abs() {
            samples[index].1[1] = f64::NAN;
        }
    }
    Some([0, 1].map(|part| samples.iter().map(|(size, values)| [*size, values[part]]).collect()))
}

impl Dispersion {
    pub(super) fn advance(&mut self, setup: &Setup, view: &View, budget: Budget) -> Option<f32> {
        let lanes = setup.scenario.lanes();
        let zoom = view.axes.get(&PlotKind::Dispersion).and_then(|axes| axes.x_range);
        let range = zoom.map_or([0.0, PI * (1.05 * position(setup)[0] / PI).log2().ceil().max(0.0).exp2()], |range| {
            range.map(|size| size.max(0.0))
        });
        if range != std::mem::replace(&mut self.range, range) {
            self.curves.clear();
        }
        self.curves.truncate(self.curves.iter().zip(lanes).take_while(|((known, _), lane)| known == *lane).count());
        let is_done = budget.spend(|| {
            self.curves.extend(lanes.get(self.curves.len()).map(|lane| (lane.clone(), curves(lane, range))));
            self.curves.len() == lanes.len()
        });
        (!is_done).then(|| self.curves.len() as f32 / lanes.len() as f32)
    }

    pub(super) fn figure(&self, setup: &Setup, view: &View) -> Figure {
        let (scenario, [from, to], here) = (&setup.scenario, self.range, position(setup)[0]);
        let panel = |(part, label): (usize, &str)| {
            let mut panel =
                Panel::new(Axis::new("ω·dt").range(from, to), Axis::new(label).including(0.9).including(1.1));
            panel.y.limits[1] = Some(HIGHEST[part]);
            panel.add(Series::reference(vec![[from, 1.0], [to, 1.0]]).label(tr!(the_true_swing)));
            for (lane, (spec, (_, curves))) in scenario.lanes().iter().zip(&self.curves).enumerate() {
                match curves {
                    Some(curves) => {
                        panel.add(
                            Series::line(curves[part].clone(), ink(scenario, lane))
                                .label(self.label(spec, lane, setup)),
                        );
                    }
                    None if part == 0 => {
                        remark(&mut panel, tr!(method_with_remark, method = spec.name(), remark = why_no_matrix(spec)))
                    }
                    None => {}
                }
            }
            let you = if part == 0 { tr!(you_are_here_h, h = number::pretty(here, 3)) } else { String::new() };
            panel
                .layers
                .extend((here > 0.0 && view.shows_hints()).then(|| Guide::vertical(here, you).ink(Ink::Text).into()));
            panel.summary(format!("{}: {label}", PlotKind::Dispersion.title()))
        };
        let panels = [tr!(amplitude_factor_per_step), tr!(frequency_over_the_true_one)]
            .into_iter()
            .enumerate()
            .map(panel)
            .collect();
        Figure::lanes(vec![Row::shared(1.0); 2], vec![Column::new(panels)]).caption(tr!(dispersion_is_without_damping))
    }

    /// A lane's name, and that of an earlier lane whose curves hide under its own.
    fn label(&self, spec: &LaneSpec, lane: usize, setup: &Setup) -> String {
        let is_same = |other: &(LaneSpec, Option<[Points; 2]>)| {
            let both = other.1.iter().flatten().zip(self.curves[lane].1.iter().flatten());
            let is_near = |(a, b): (&[f64; 2], &[f64; 2])| {
                (a[1] - b[1]).abs() <= 1e-6 * a[1].abs() || (a[1].is_nan() && b[1].is_nan())
            };
            other.1.is_some() && both.flat_map(|(a, b)| a.iter().zip(b.iter())).all(is_near)
        };
        match self.curves[..lane].iter().position(is_same) {
            Some(twin) => {
                format!("{} ({})", spec.name(), tr!(same_as_method, method = setup.scenario.lanes()[twin].name()))
            }
            None => spec.name(),
        }
    }
}
