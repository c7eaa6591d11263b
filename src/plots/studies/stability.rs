//! A map for each lane of where in the plane of `ω·dt` and `k·dt` it is stable.

use super::remark;
use crate::analysis::theory::{self, ALLOWANCE, Limit, Modes, Plane, Stability, StabilityMap};
use crate::base::i18n::tr;
use crate::base::progress::Budget;
use crate::base::text::number;
use crate::figure::{Axis, Column, Figure, Ink, Label, Length, Panel, Point, Region, ScalarField, Series, Shape};
use crate::plots::theory::tone;
use crate::plots::{PlotKind, View, ink};
use crate::run::Setup;
use crate::scenario::{LaneSpec, Scenario};

/// Covers the stable regions of the usual explicit methods.
const EXTENT: f64 = 4.0;

/// The maps do not depend on dt or damping, so they outlast a drag of their point.
#[derive(Default)]
pub(super) struct Maps {
    pub held: bool,
    covered: Option<(Plane, Vec<LaneSpec>)>,
    /// By lane, as far as they have been started.
    tiles: Vec<Tile>,
    findings: Option<Findings>,
}

enum Tile {
    Working(StabilityMap),
    Done(Region),
    NotLinear,
}

/// What does depend on dt and damping.
struct Findings {
    scenario: Scenario,
    modes: Modes,
    lanes: Vec<(theory::LimitSearch, Stability)>,
}

/// The scenario's `(ω·dt, k·dt)`.
pub(crate) fn position(setup: &Setup) -> Point {
    [Modes::highest_omega(setup), setup.scenario.system().damping].map(|rate| rate * setup.scenario.dt())
}

/// A stability limit in a few words.
fn limit_text(limit: Limit, scenario: &Scenario) -> String {
    match limit {
        Limit::At(0.0) => tr!(no_small_dt_is_stable).to_owned(),
        Limit::At(dt) => tr!(stable_up_to_dt, dt = scenario.system().amount(number::pretty(dt, 3), "s")),
        Limit::Endless => tr!(stable_at_any_dt).to_owned(),
        Limit::Unknown => tr!(its_step_is_not_linear).to_owned(),
    }
}

impl Maps {
    pub(super) fn advance(&mut self, setup: &Setup, view: &View, budget: Budget) -> Option<f32> {
        let scenario = &setup.scenario;
        let lanes = setup.scenario.lanes();
        self.findings.take_if(|findings| findings.scenario != *scenario);
        let findings = self.findings.get_or_insert_with(|| {
            let modes = Modes::of(setup);
            let judge = |lane| {
                (
                    theory::LimitSearch::new(lane, &modes),
                    theory::verdict(lane, &modes, scenario, scenario.schedule().largest_dt(scenario.steps())).stability,
                )
            };
            Findings { scenario: scenario.clone(), lanes: lanes.iter().map(judge).collect(), modes }
        });
        let plane = match &self.covered {
            Some((plane, _)) if self.held => *plane,
            _ => plane(setup, view, &findings.modes),
        };
        if !self.covered.as_ref().is_some_and(|(covered, of)| *covered == plane && of == lanes) {
            self.covered = Some((plane, lanes.to_vec()));
            self.tiles = lanes
                .iter()
                .map(|lane| StabilityMap::new(lane, plane).map_or(Tile::NotLinear, Tile::Working))
                .collect();
        }
        for (lane, tile) in self.tiles.iter_mut().enumerate() {
            let Tile::Working(map) = tile else { continue };
            if !map.advance(budget) {
                return Some((lane as f32 + map.fraction()) / lanes.len() as f32);
            }
            let field = ScalarField {
                x: [0.0, plane.extent[0]],
                y: [0.0, plane.extent[1]],
                columns: map.side(),
                values: map.radii(),
            };
            *tile = Tile::Done(Region::below(field, 1.0 + ALLOWANCE, ink(scenario, lane)));
        }
        findings.lanes.iter_mut().any(|(search, _)| search.advance(budget).is_none()).then_some(0.99)
    }

    pub(super) fn figure(&self, setup: &Setup, view: &View) -> Figure {
        let (Some((plane, _)), Some(findings)) = (&self.covered, &self.findings) else { return Figure::default() };
        let lanes = findings.scenario.lanes();
        let here = position(setup);
        let [width, height] = plane.extent;
        let reach = (width / here[0]).min(height / here[1]);
        // The limit in a heading is then not one that its map shows, so each says what it is of.
        let is_off_the_maps = findings.modes.has_no_single_mode();
        let shading = if is_off_the_maps { tr!(shaded_stable_for_one_spring) } else { tr!(shaded_stable) };
        let column = |(lane, (tile, &(ref search, verdict))): (usize, (&Tile, &(theory::LimitSearch, Stability)))| {
            let mut panel = Panel::new(Axis::new("ω·dt").range(0.0, width), Axis::new("k·dt").range(0.0, height));
            match tile {
                Tile::Done(region) => panel.add(region.clone().label(shading)),
                Tile::NotLinear => remark(&mut panel, verdict.label()),
                Tile::Working(_) => {}
            }
            let heading = |panel: Panel| {
                let limit = search.found().map_or_else(|| "…".to_owned(), |limit| limit_text(limit, &setup.scenario));
                let limit = if is_off_the_maps { tr!(limit_of_this_system, limit = limit) } else { limit };
                Column::new(vec![panel]).heading(lanes[lane].name(), ink(&setup.scenario, lane), limit)
            };
            let summary = format!("{}, {}: {}", PlotKind::Stability.title(), lanes[lane].name(), verdict.label());
            if is_off_the_maps {
                return heading(panel.summary(summary));
            }
            if reach.is_finite() {
                let ray = Series::theory(vec![[0.0; 2], here.map(|part| part * reach * (1.0 - 1e-9))], Ink::Muted);
                panel.add(ray.label(tr!(changing_dt_alone)));
            }
            panel.add(Shape::circle(here, Length::Em(0.5), tone(verdict).faded(0.25)).outlined(tone(verdict)));
            panel.add(Label::new(here, verdict.label(), tone(verdict)));
            let [h, q] = here.map(|part| number::pretty(part, 3));
            let you =
                if view.shows_hints() { tr!(you_are_here, h = h, q = q) } else { format!("ω·dt = {h}, k·dt = {q}") };
            let summary = format!("{summary}; {you}");
            panel.add(Series::crosses(vec![here], Ink::Text).label(you));
            heading(panel.hands_on().summary(summary))
        };
        let columns = self.tiles.iter().zip(&findings.lanes).enumerate().map(column).collect();
        let mut caveats = findings.modes.caveats();
        caveats.extend(is_off_the_maps.then(|| tr!(maps_are_of_one_spring)));
        Figure::grid(columns).caption(caveats.join(" "))
    }
}

/// The usual ranges, doubled until they hold the scenario's point, unless the view has its own.
fn plane(setup: &Setup, view: &View, modes: &Modes) -> Plane {
    // Sub-steps magnify a region. Make room for a few, but not so much that the others vanish.
    let substeps = || setup.scenario.lanes().iter().map(|lane| f64::from(lane.substeps));
    let fewest = substeps().fold(f64::INFINITY, f64::min);
    let most = substeps().fold(1.0, f64::max);
    let least = (0.75 * EXTENT * most).clamp(EXTENT * fewest, 3.0 * EXTENT * fewest);
    let axes = view.axes.get(&PlotKind::Stability).copied().unwrap_or_default();
    let extent = |range: Option<[f64; 2]>, here: f64| match range {
        Some([_, end]) if end > 0.0 => end,
        _ => least * (here / least).log2().ceil().max(0.0).exp2(),
    };
    let [h, q] = position(setup);
    let mode = modes.highest;
    let omega = if mode.omega > 0.0 { mode.omega } else { 1.0 / setup.scenario.dt() };
    // A mode with no spring has a radius of exactly 1, which would flatten the map's edge.
    let lowest = modes.lowest().map(|lowest| [lowest.omega.max(1e-3 * omega), lowest.dashpot]);
    Plane { omega, dashpot: mode.dashpot, lowest, extent: [extent(axes.x_range, h), extent(axes.y_range, q)] }
}
