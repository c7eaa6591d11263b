//! Each method's stability region in the complex plane of `λ·dt`, with the system's eigenvalues on it.

use nalgebra::Complex;

use super::remark;
use crate::analysis::theory::{Coverage, StabilityRegion, system_eigenvalues};
use crate::base::i18n::tr;
use crate::base::progress::Budget;
use crate::base::text::number;
use crate::figure::{Arrow, Axis, Column, Dots, Figure, Guide, Ink, Panel, Point, Region, ScalarField, Series};
use crate::methods::Method;
use crate::plots::legend::EIGENVALUES;
use crate::plots::{PlotKind, View, ink};
use crate::run::Setup;
use crate::scenario::Scenario;

/// Samples along each side.
const SIDE: usize = 256;
/// A frame of equal aspect shows more than its ranges, so the outermost samples are spread out to this many times them.
const MARGIN: usize = 20;
const OVERHANG: f64 = 5.0;
/// What every frame holds, which is explicit Euler's disc, and what is shown of a region whose edge never closes.
const LEAST: Frame = [[-2.2, 0.6], [-1.2, 1.2]];
const OF_AN_OPEN_EDGE: Frame = [[-3.0, 3.0], [-2.5, 2.5]];
/// A closed edge is looked for on a grid whose lines are at 0, and on both sides from the first of these to the last,
/// each the middle one times further out.
const SEARCH: [f64; 3] = [0.5, 1.15, 1000.0];
/// To show the eigenvalues a frame grows to at most so many times what its regions need.
const MOST_GROWTH: f64 = 4.0;
/// Samples up to this much above 1 are inside, so that an edge along an axis is not lost in round-off.
const INSIDE: f64 = 1.0 + 1e-9;

/// The ranges of the real and the imaginary part.
type Frame = [[f64; 2]; 2];

struct Tile {
    method: Method,
    /// `None` for a method that has no region.
    region: Option<StabilityRegion>,
    /// What a frame must hold of it.
    extent: Frame,
    samples: Vec<f64>,
    drawn: Option<Region>,
}

/// The regions do not depend on dt, so they outlast a drag of its slider.
#[derive(Default)]
pub(super) struct Regions {
    /// By lane.
    tiles: Vec<Tile>,
    frame: Frame,
    findings: Option<Findings>,
    /// Those that will take their place, with the eigenvalues that are still to be marked. The next is last.
    coming: Option<(Findings, Vec<Complex<f64>>)>,
}

struct Findings {
    scenario: Scenario,
    /// Whether the view wants the eigenvalues.
    is_marked: bool,
    coverage: Coverage,
    /// By lane: each eigenvalue times the lane's step.
    marks: Vec<Vec<(Point, Standing)>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Inside,
    Outside,
    /// No method can be blamed for it.
    TrulyGrows,
    /// The lane does not take steps of dt.
    Unused,
}

impl Standing {
    const ALL: [Self; 4] = [Self::Unused, Self::TrulyGrows, Self::Inside, Self::Outside];

    fn look(self) -> (Ink, &'static str) {
        match self {
            Self::Inside => (Ink::Good, tr!(eigenvalue_inside)),
            Self::Outside => (Ink::Bad, tr!(eigenvalue_outside)),
            Self::TrulyGrows => (Ink::Warning, tr!(eigenvalue_truly_grows)),
            Self::Unused => (Ink::Muted, tr!(eigenvalue_at_the_grid_dt)),
        }
    }
}

/// Where the sample with this index lies.
fn place(index: f64, [low, high]: [f64; 2]) -> f64 {
    let middle = (SIDE - 1) as f64 / 2.0;
    let even = middle - MARGIN as f64;
    let beyond = ((index - middle).abs() - even).max(0.0) / MARGIN as f64;
    let offset = (index - middle) / even + (OVERHANG * beyond.powi(3)).copysign(index - middle);
    low.midpoint(high) + offset * (high - low) / 2.0
}

fn joined(a: Frame, b: Frame) -> Frame {
    [0, 1].map(|axis| [a[axis][0].min(b[axis][0]), a[axis][1].max(b[axis][1])])
}

/// A box round the edge of a region, if that closes: round the region itself, or round the hole in an endless one.
fn closed_edge(region: &StabilityRegion) -> Option<Frame> {
    let [first, factor, last] = SEARCH;
    let sizes: Vec<f64> = [0.0]
        .into_iter()
        .chain(std::iter::successors(Some(first), |size| Some(size * factor)))
        .take_while(|size| *size < last)
        .collect();
    let reals: Vec<f64> = sizes[1..].iter().rev().map(|size| -size).chain(sizes.iter().copied()).collect();
    let mut samples = Vec::new();
    sizes.iter().for_each(|&imaginary| region.sample(&reals, imaginary, &mut samples));
    let is_endless = *samples.last()? <= INSIDE;
    let mut enclosed = samples.iter().enumerate().filter(|(_, growth)| (**growth <= INSIDE) != is_endless);
    enclosed.try_fold(LEAST, |frame, (index, _)| {
        // The edge lies before the next line of the grid. With no such line it has not closed.
        let (column, height) = (index % reals.len(), *sizes.get(index / reals.len() + 1)?);
        Some(joined(frame, [[reals[column.checked_sub(1)?], *reals.get(column + 1)?], [-height, height]]))
    })
}

impl Tile {
    fn new(method: &Method) -> Self {
        let region = StabilityRegion::new(method);
        let extent = region.as_ref().map_or(LEAST, |region| closed_edge(region).unwrap_or(OF_AN_OPEN_EDGE));
        Self { method: method.clone(), region, extent, samples: Vec::new(), drawn: None }
    }

    /// Samples one more row. True once the region is drawn.
    fn advance(&mut self, frame: Frame, reals: &[f64]) -> bool {
        let Some(region) = self.region.as_ref().filter(|_| self.drawn.is_none()) else { return true };
        let row = self.samples.len() / SIDE;
        let mirrored = SIDE - 1 - row;
        // A region is symmetric about the real axis.
        if mirrored < row && frame[1][0] == -frame[1][1] {
            self.samples.extend_from_within(mirrored * SIDE..(mirrored + 1) * SIDE);
        } else {
            region.sample(reals, place(row as f64, frame[1]), &mut self.samples);
        }
        if mirrored == 0 {
            let indices = [0.0, (SIDE - 1) as f64];
            let field =
                ScalarField { x: indices, y: indices, columns: SIDE, values: &std::mem::take(&mut self.samples) };
            self.drawn = Some(
                Region::below(field, INSIDE, Ink::Text).moved(|at| [0, 1].map(|axis| place(at[axis], frame[axis]))),
            );
        }
        self.drawn.is_some()
    }

    fn marks(&self, eigenvalues: &[Complex<f64>], dt: f64, is_adaptive: bool) -> Vec<(Point, Standing)> {
        let Some(region) = &self.region else { return Vec::new() };
        let standing = |z: Complex<f64>| match z.re > 0.0 {
            _ if is_adaptive => Standing::Unused,
            true => Standing::TrulyGrows,
            false if region.contains(z) => Standing::Inside,
            false => Standing::Outside,
        };
        eigenvalues.iter().map(|value| value * dt).map(|z| ([z.re, z.im], standing(z))).collect()
    }
}

impl Regions {
    pub(super) fn advance(&mut self, setup: &Setup, view: &View, budget: Budget) -> Option<f32> {
        let (scenario, lanes) = (&setup.scenario, setup.scenario.lanes());
        if !self.tiles.iter().map(|tile| &tile.method).eq(lanes.iter().map(|lane| &lane.method)) {
            self.tiles = lanes.iter().map(|lane| Tile::new(&lane.method)).collect();
            self.findings = None;
        }
        let is_marked = !view.hides(EIGENVALUES);
        let is_current = |findings: &Findings| findings.scenario == *scenario && findings.is_marked == is_marked;
        self.coming.take_if(|(findings, _)| !is_current(findings));
        if !self.findings.as_ref().is_some_and(is_current) {
            let (findings, eigenvalues) = self.coming.get_or_insert_with(|| {
                let (mut eigenvalues, coverage) =
                    if is_marked { system_eigenvalues(setup) } else { (Vec::new(), Coverage::All) };
                eigenvalues.reverse();
                (
                    Findings { scenario: scenario.clone(), is_marked, coverage, marks: vec![Vec::new(); lanes.len()] },
                    eigenvalues,
                )
            });
            let is_done = budget.spend(|| {
                let next: Vec<Complex<f64>> = std::iter::from_fn(|| eigenvalues.pop()).take(8).collect();
                for ((tile, lane), marks) in self.tiles.iter().zip(lanes).zip(&mut findings.marks) {
                    marks.extend(tile.marks(&next, lane.own_dt(scenario.dt()), lane.is_adaptive()));
                }
                eigenvalues.is_empty()
            });
            if !is_done {
                return Some(0.0);
            }
            self.findings = self.coming.take().map(|(findings, _)| findings);
        }
        let frame = self.fitting_frame(view);
        if frame != std::mem::replace(&mut self.frame, frame) {
            for tile in &mut self.tiles {
                tile.samples.clear();
                tile.drawn = None;
            }
        }
        let reals: Vec<f64> = (0..SIDE).map(|index| place(index as f64, frame[0])).collect();
        let unfinished = self.tiles.iter_mut().position(|tile| !budget.spend(|| tile.advance(frame, &reals)));
        unfinished.map(|lane| lane as f32 / lanes.len() as f32)
    }

    /// What holds the regions, times a power of two that suits the eigenvalues, unless the view has its own ranges.
    fn fitting_frame(&self, view: &View) -> Frame {
        let [across, up] = self.tiles.iter().map(|tile| tile.extent).fold(LEAST, joined);
        let margin = 0.06 * (across[1] - across[0]).max(up[1] - up[0]);
        let usual = [across, up].map(|[low, high]| [low - margin, high + margin]);
        let marks = self.findings.iter().flat_map(|findings| findings.marks.iter().flatten());
        let reach = |at: Point| {
            (0..2).map(|axis| 1.05 * at[axis] / usual[axis][usize::from(at[axis] > 0.0)]).fold(0.0, f64::max)
        };
        let wanted = marks.map(|(at, _)| reach(*at)).filter(|&reach| reach <= MOST_GROWTH).fold(1.0, f64::max);
        let [across, up] = usual.map(|range| range.map(|end| end * wanted.log2().ceil().exp2()));
        let axes = view.axes.get(&PlotKind::StabilityRegion).copied().unwrap_or_default();
        [axes.x_range.unwrap_or(across), axes.y_range.unwrap_or(up)]
    }

    fn panel(&self, scenario: &Scenario, findings: &Findings, lanes: &[usize], is_overlaid: bool) -> Panel {
        let [across, up] = self.frame;
        let axis = |label: &str, [low, high]: [f64; 2]| Axis::new(label).range(low, high);
        let mut panel = Panel::new(axis("Re(λ·dt)", across), axis("Im(λ·dt)", up)).equal_aspect();
        panel.add(Guide::vertical(0.0, ""));
        panel.add(Guide::horizontal(0.0, ""));
        for &lane in lanes {
            let ink = ink(scenario, lane);
            let label = if is_overlaid { scenario.lanes()[lane].name() } else { tr!(shaded_stable).to_owned() };
            let coloured = |mut region: Region| {
                region.fill = ink.faded(if is_overlaid { 0.1 } else { 0.2 });
                region.outline = Some(ink);
                region.label(label).into()
            };
            panel.layers.extend(self.tiles[lane].drawn.clone().map(coloured));
        }
        let marks = || lanes.iter().flat_map(|&lane| &findings.marks[lane]);
        let is_in_view =
            |at: &Point| (0..2).all(|axis| (self.frame[axis][0]..=self.frame[axis][1]).contains(&at[axis]));
        if is_overlaid && findings.is_marked {
            panel.add(
                Series::crosses(marks().map(|(at, _)| *at).collect::<Vec<Point>>(), Ink::Text)
                    .label(tr!(eigenvalues_times_dt)),
            );
        }
        for standing in Standing::ALL.into_iter().filter(|_| !is_overlaid) {
            let points: Vec<Point> = marks().filter(|mark| mark.1 == standing).map(|(at, _)| *at).collect();
            let (ink, label) = standing.look();
            let sign = if standing == Standing::Inside { Dots::Rings } else { Dots::Crosses };
            panel
                .layers
                .extend((!points.is_empty()).then(|| Series::scatter(points, ink).dots(sign).label(label).into()));
        }
        let size = |at: &Point| at[0].hypot(at[1]);
        let farthest = marks().filter(|(at, _)| !is_in_view(at)).max_by(|a, b| size(&a.0).total_cmp(&size(&b.0)));
        if let Some(&(at, standing)) = farthest.filter(|_| is_in_view(&[0.0; 2])) {
            let edge = |axis: usize| self.frame[axis][usize::from(at[axis] >= 0.0)] / at[axis];
            let [from, to] =
                [0.7, 0.98].map(|part| at.map(|coordinate| coordinate * part * edge(0).abs().min(edge(1).abs())));
            let ink = if is_overlaid { Ink::Text } else { standing.look().0 };
            panel.add(Arrow::new(from, to, ink, format!("|λ·dt| = {}", number::pretty(size(&at), 3))));
        }
        let said = |&lane: &usize| format!("{}: {}", scenario.lanes()[lane].name(), outcome(&findings.marks[lane]));
        panel.summary(format!(
            "{}. {}",
            PlotKind::StabilityRegion.title(),
            lanes.iter().map(said).collect::<Vec<String>>().join("; ")
        ))
    }

    /// Of the last scenario whose eigenvalues are all marked.
    pub(super) fn figure(&self, view: &View) -> Figure {
        let Some(findings) = &self.findings else { return Figure::default() };
        let scenario = &findings.scenario;
        let specs = scenario.lanes();
        let (shown, others): (Vec<usize>, Vec<usize>) =
            (0..specs.len()).partition(|&lane| self.tiles[lane].region.is_some());
        let names = |splits: bool| {
            let lanes = others.iter().map(|&lane| &specs[lane]).filter(|lane| lane.method.needs_velocities() == splits);
            Some(lanes.map(|lane| lane.name()).collect::<Vec<String>>().join(tr!(list_separator)))
                .filter(|names| !names.is_empty())
        };
        let lacking = [
            names(true).map(|names| tr!(no_region_see_the_maps, methods = names)),
            names(false).map(|names| tr!(no_region_not_linear, methods = names)),
        ];
        let lacking = lacking.into_iter().flatten().collect::<Vec<String>>().join(" ");
        if shown.is_empty() {
            let mut panel = Panel::new(Axis::hidden(), Axis::hidden()).summary(&lacking);
            remark(&mut panel, lacking);
            return Figure::single(panel);
        }
        let coverage = match findings.coverage {
            Coverage::All => "",
            Coverage::AlongTheRun => tr!(eigenvalues_along_the_run),
            Coverage::AtTheStart => tr!(eigenvalues_at_the_start),
            Coverage::HighestMode => tr!(eigenvalues_of_the_highest_mode),
        };
        let column = |&lane: &usize| {
            Column::new(vec![self.panel(scenario, findings, &[lane], false)]).heading(
                specs[lane].name(),
                ink(scenario, lane),
                outcome(&findings.marks[lane]),
            )
        };
        let figure = match view.is_overlaid(scenario) {
            true => Figure::single(self.panel(scenario, findings, &shown, true)),
            false => Figure::grid(shown.iter().map(column).collect()),
        };
        figure.caption(format!("{coverage} {lacking}").trim())
    }
}

/// Where a lane's eigenvalues lie, in a few words.
fn outcome(marks: &[(Point, Standing)]) -> &'static str {
    let has = |standing: Standing| marks.iter().any(|mark| mark.1 == standing);
    match () {
        () if has(Standing::Unused) => tr!(chooses_its_own_steps),
        () if has(Standing::Outside) => tr!(an_eigenvalue_lies_outside),
        () if has(Standing::Inside) && !has(Standing::TrulyGrows) => tr!(every_eigenvalue_lies_inside),
        () => "",
    }
}
