//! Setting the curves of several runs in one panel.
//!
//! In a family the colour is the value of one key, on one ordered scale, and the dash is whatever else tells two curves
//! apart. A kept run is a ghost: thin and faint, in the colour that the live curve has.

use super::curves::is_of_a_run;
use super::{Comparison, Member};
use crate::base::i18n::tr;
use crate::figure::{ColourBar, Dots, Ink, Layer, Listing, Panel, Role, Series, Weight};
use crate::plots::lanes::Context;
use crate::plots::legend::REFERENCE;
use crate::plots::{Medium, PlotKind, View, ink};
use crate::scenario::{Scenario, Variation};

/// The most entries that a legend has for the values of a key. More values get a colour bar.
const MOST_NAMED: usize = 8;
/// More dashes than this cannot be told apart. Each kept run has one, so more of those share an entry.
const MOST_DASHES: usize = 6;
/// With more curves than this in a panel, each is thin and has no marks.
const MANY_CURVES: usize = 12;
const GHOST_OPACITY: f32 = 0.75;
/// Of a family's references, so that their grey does not dull the colours on it.
const REFERENCE_OPACITY: f32 = 0.7;

/// A curve of one run, as that run alone would draw it.
pub(super) struct Part {
    /// The place of its scenario among the kept ones, or `None` for the live one.
    pub kept: Option<usize>,
    pub run: usize,
    /// `None` for the reference's.
    pub lane: Option<usize>,
    pub series: Series,
}

/// By value of a key: its place in the order of the colours. Values that are no numbers stay as they are listed.
fn ranks(of: &Variation) -> Vec<usize> {
    let key = |choice: usize| (of.choices[choice].number.unwrap_or(0.0), choice);
    let mut order: Vec<usize> = (0..of.choices.len()).collect();
    order.sort_by(|a, b| key(*a).partial_cmp(&key(*b)).unwrap_or(std::cmp::Ordering::Equal));
    let mut ranks = vec![0; order.len()];
    order.into_iter().enumerate().for_each(|(rank, choice)| ranks[choice] = rank);
    ranks
}

/// The key whose values have the colours: the first of those with the most values. A key that is `along` x has none.
fn coloured_key(family: &Scenario, along: Option<usize>) -> Option<usize> {
    let keys = (0..family.variations().len()).rev().filter(|key| Some(*key) != along);
    keys.max_by_key(|&key| family.variations()[key].choices.len())
}

/// By varied key and by value: the key that a view has for it, and its name.
pub(super) type ValueNames = Vec<Vec<(String, String)>>;

pub(super) fn value_names(family: &Scenario) -> ValueNames {
    let of_a_key = |of: &Variation| {
        let (name, _) = family.name_of_key(&of.key);
        of.choices
            .iter()
            .map(|value| (format!("{}={}", of.key, value.text()), format!("{name} = {}", value.label())))
            .collect()
    };
    family.variations().iter().map(of_a_key).collect()
}

/// What a view calls the entry for the live run, beside those of the kept ones.
const LIVE: &str = "live";

fn kept_key(kept: usize) -> String {
    format!("kept-{}", kept + 1)
}

/// The entries that a legend may have for runs, each as the key that a view has for it, its name and its colour.
pub(crate) fn named_runs(scenario: &Scenario) -> Vec<(String, String, Option<Ink>)> {
    let mut found = Vec::new();
    let names = value_names(scenario);
    let few = scenario.variations().iter().enumerate().filter(|(_, of)| of.choices.len() <= MOST_NAMED);
    for (index, of) in few {
        for (choice, place) in ranks(of).into_iter().enumerate() {
            let ((key, name), count) = (names[index][choice].clone(), of.choices.len());
            found.push((
                key,
                name,
                (coloured_key(scenario, None) == Some(index)).then_some(Ink::Level { place, count }),
            ));
        }
    }
    let kept = scenario.kept().iter().enumerate().filter(|_| scenario.kept().len() <= MOST_DASHES);
    found.extend(kept.clone().next().map(|_| (LIVE.to_owned(), scenario.name_beside_the_kept(), None)));
    found.extend(kept.map(|(place, kept)| (kept_key(place), scenario.name_of_kept(kept), None)));
    found
}

/// Says which run the `plot` shows, since it cannot show a family. It is empty for a scenario of one run.
pub(crate) fn note_on_the_first_run(scenario: &Scenario, plot: &str) -> String {
    let note = || tr!(only_the_run_with, plot = plot, run = scenario.name_of_run(0));
    scenario.is_a_family().then(note).unwrap_or_default()
}

/// An entry of the legend that has no points of its own.
fn sample(key: String, label: String, like: Series) -> Series {
    Series { label, listing: Listing::Sample(key), ..like }
}

/// What the parts of one panel are styled by.
struct Styles<'a> {
    family: &'a Scenario,
    view: &'a View,
    values: &'a ValueNames,
    /// The key that is along x, and the one that has the colours, with the place of each of its values on their scale.
    along: Option<usize>,
    coloured: Option<(usize, Vec<usize>)>,
    /// What each dash stands for, as the key and the name of its entry.
    dashes: Vec<(String, String)>,
    /// The names of the lanes, if they share the panel.
    lanes: Vec<String>,
    is_crowded: bool,
}

impl Styles<'_> {
    fn level(&self, run: usize) -> Option<(Ink, String)> {
        let (key, ranks) = self.coloured.as_ref()?;
        let (_, choice) = self.family.choices_of(run).nth(*key)?;
        Some((Ink::Level { place: ranks[choice], count: ranks.len() }, self.values[*key][choice].0.clone()))
    }

    /// The key and the name of a run's values of the keys that are `wanted`.
    fn names_of(&self, run: usize, wanted: impl Fn(usize) -> bool) -> (String, String) {
        let values = self.family.choices_of(run).enumerate().filter(|(key, _)| wanted(*key));
        let (keys, names): (Vec<String>, Vec<String>) =
            values.map(|(key, (_, choice))| self.values[key][choice].clone()).unzip();
        (keys.join(","), names.join(", "))
    }

    /// The key and the name of all that a lane's curve has besides its colour.
    fn rest(&self, part: &Part) -> (String, String) {
        let is_left = |key: usize| Some(key) != self.along && self.coloured.as_ref().is_none_or(|(own, _)| *own != key);
        let values = Some(self.names_of(part.run, is_left)).filter(|(keys, _)| !keys.is_empty());
        let lane =
            part.lane.and_then(|lane| Some((self.family.lanes().get(lane)?.id(), self.lanes.get(lane)?.clone())));
        let tag = Some(&part.series.tag).filter(|tag| !tag.is_empty()).map(|tag| (tag.clone(), tag.clone()));
        let all = lane.into_iter().chain(tag).chain(values);
        let (keys, names): (Vec<String>, Vec<String>) = all.unzip();
        (keys.join(","), names.join(", "))
    }

    fn of_the_family(&mut self, part: Part) -> Option<Series> {
        let Some((ink, key)) = self.level(part.run) else { return Some(part.series) };
        let rest = self.rest(&part);
        let is_a_lane = part.series.role == Role::Measured;
        if is_a_lane && !self.dashes.contains(&rest) {
            self.dashes.push(rest.clone());
        }
        let dash = self.dashes.iter().position(|known| *known == rest).filter(|_| is_a_lane);
        let lane_is_hidden =
            part.lane.is_some_and(|lane| !self.lanes.is_empty() && self.view.hides(&self.family.lanes()[lane].id()));
        let series = part.series;
        (!(self.view.hides(&key) || self.view.hides(&rest.0) || lane_is_hidden)).then(|| Series {
            paint: if part.lane.is_some() { ink.into() } else { Ink::Reference.faded(REFERENCE_OPACITY) },
            label: [series.label.clone(), self.names_of(part.run, |key| Some(key) != self.along).1].join(", "),
            listing: Listing::None,
            is_a_quantity: false,
            weight: if self.is_crowded { Weight::Light } else { series.weight },
            dash,
            ..series
        })
    }

    /// The entries of the legend, or else a colour bar, for the colours and the dashes that the curves were given.
    fn add_the_key(&self, panel: &mut Panel, has_the_bar: bool) {
        let Some((key, ranks)) = &self.coloured else { return };
        let (of, count) = (&self.family.variations()[*key], ranks.len());
        let at_rank = |rank: usize| ranks.iter().position(|own| *own == rank).unwrap_or(0);
        if count <= MOST_NAMED {
            for place in 0..count {
                let (key, name) = self.values[*key][at_rank(place)].clone();
                let dash = (self.dashes.len() > 1).then_some(0);
                panel.add(sample(key, name, Series { dash, ..Series::line(Vec::new(), Ink::Level { place, count }) }));
            }
        } else if has_the_bar {
            let (name, unit) = self.family.name_of_key(&of.key);
            let tick = |quarter: usize| (quarter * (count - 1) + 2) / 4;
            panel.colour_bar = Some(ColourBar {
                label: self.family.system().heading(&name, unit),
                inks: [0, 1, 2, 3, 4].map(|place| Ink::Level { place, count: 5 }),
                ticks: [0, 1, 2, 3, 4]
                    .map(|quarter| (tick(quarter) as f64, of.choices[at_rank(tick(quarter))].label())),
            });
        }
        if self.dashes.len() > MOST_DASHES || self.dashes.len() < 2 {
            panel.series_mut().filter(|series| series.role == Role::Measured).for_each(|series| series.dash = None);
        }
        let named = self
            .dashes
            .iter()
            .enumerate()
            .filter(|(_, (_, name))| !name.is_empty() && self.dashes.len() <= MOST_DASHES);
        for (dash, (key, name)) in named {
            panel.add(sample(
                key.clone(),
                name.clone(),
                Series { dash: Some(dash), ..Series::line(Vec::new(), Ink::Text) },
            ));
        }
    }
}

/// Adds the parts to a panel of `lanes`, and names them. A key that is `along` x tells no curves apart.
pub(super) fn set(
    context: &Context,
    comparison: &Comparison,
    (kind, lanes): (PlotKind, &[usize]),
    along: Option<usize>,
    parts: Vec<Part>,
    panel: &mut Panel,
) {
    let (family, view) = (context.timeline.scenario(), context.view);
    let coloured = coloured_key(family, along).map(|key| (key, ranks(&family.variations()[key])));
    let is_crowded =
        parts.iter().filter(|part| part.series.role == Role::Measured).count() > MANY_CURVES * lanes.len().min(2);
    let names = family.lanes().iter().map(|lane| lane.name()).filter(|_| context.is_overlaid).collect();
    let mut styles = Styles {
        family,
        view,
        values: &comparison.values,
        along,
        coloured,
        dashes: Vec::new(),
        lanes: names,
        is_crowded,
    };
    let are_named = comparison.names.len() <= MOST_DASHES;
    let key_of = |kept: usize| if are_named { kept_key(kept) } else { "kept".to_owned() };
    let mut samples: Vec<Series> = Vec::new();
    let mut ghosts: Vec<Layer> = Vec::new();
    for part in parts {
        let (role, label) = (part.series.role, part.series.label.clone());
        let Some(kept) = part.kept else {
            if styles.coloured.is_some() && role != Role::Measured && samples.iter().all(|known| known.label != label) {
                let like = if role == Role::Theory {
                    Series::theory(Vec::new(), Ink::Muted)
                } else {
                    Series::reference(Vec::new())
                };
                samples.push(sample(
                    if role == Role::Theory { label.clone() } else { REFERENCE.to_owned() },
                    label,
                    like,
                ));
            }
            panel.layers.extend(styles.of_the_family(part).map(Layer::Series));
            continue;
        };
        let own = &family.kept()[kept];
        let is_the_live_truth =
            || family.runs().get(part.run).is_some_and(|live| live.has_the_motion_of(&own.runs()[part.run]));
        let is_left_out = match part.lane {
            Some(lane) => role == Role::Theory || (context.is_overlaid && view.hides(&family.lanes()[lane].id())),
            None => along.is_none() && is_the_live_truth(),
        };
        if is_left_out || view.hides(&key_of(kept)) {
            continue;
        }
        let is_alike =
            own.variations().iter().map(Variation::typed).eq(family.variations().iter().map(Variation::typed));
        let ink = match (part.lane, &styles.coloured) {
            (None, _) => Ink::Reference,
            (Some(_), Some(_)) => styles.level(part.run).filter(|_| is_alike).map_or(Ink::Muted, |(ink, _)| ink),
            (Some(lane), None) if lanes.len() > 1 || !part.series.is_a_quantity => ink(family, lane),
            (Some(_), None) => part.series.paint.ink,
        };
        let run = own.is_a_family().then(|| own.name_of_run(part.run));
        ghosts.push(Layer::Series(Series {
            role: if part.lane.is_some() { Role::Ghost } else { Role::Reference },
            paint: ink.faded(GHOST_OPACITY),
            label: [label, comparison.names[kept].clone()].into_iter().chain(run).collect::<Vec<String>>().join(", "),
            listing: Listing::None,
            dash: Some(if are_named && part.lane.is_some() { kept + 1 } else { 0 }),
            dots: Dots::None,
            is_a_quantity: false,
            weight: if part.lane.is_none() || is_crowded { Weight::Light } else { Weight::Usual },
            ..part.series
        }));
    }
    // Over the field, and under the live curves.
    let first_curve =
        panel.layers.iter().position(|layer| matches!(layer, Layer::Series(_))).unwrap_or(panel.layers.len());
    panel.layers.splice(first_curve..first_curve, ghosts);
    panel.layers.extend(samples.into_iter().map(Layer::Series));
    let comparable: Vec<PlotKind> =
        view.shown_rows().into_iter().filter(|&row| super::is_comparable(row, family)).collect();
    styles.add_the_key(panel, comparable.first() == Some(&kind));
    if comparison.names.is_empty() {
        return;
    }
    let has_one_colour = family.lanes().len() == 1 && !family.is_a_family() && context.quantities.is_empty();
    let ink = if has_one_colour { ink(family, 0) } else { Ink::Text };
    // On screen the sliders say what the live run has, and a lone lane's own entry may say it.
    let is_said = view.medium == Medium::Screen
        || panel.series().any(|series| series.label.replace(" s", "").ends_with(&comparison.live_name));
    if are_named && !is_said {
        panel.add(sample(
            LIVE.to_owned(),
            comparison.live_name.clone(),
            Series { dash: Some(0), ..Series::line(Vec::new(), ink) },
        ));
    }
    let ghost = |dash: usize| Series {
        role: Role::Ghost,
        dash: Some(dash),
        ..Series::line(Vec::new(), ink.faded(GHOST_OPACITY))
    };
    match are_named {
        true => panel.layers.extend(
            comparison
                .names
                .iter()
                .enumerate()
                .map(|(kept, name)| sample(kept_key(kept), name.clone(), ghost(kept + 1)).into()),
        ),
        false => panel.add(sample(key_of(0), tr!(n_kept_runs, n = comparison.names.len()), ghost(0))),
    }
}

/// Says which runs of the family have lanes that stopped.
pub(super) fn note_the_endings(context: &Context, comparison: &Comparison, lanes: &[usize], panel: &mut Panel) {
    let family = context.timeline.scenario();
    for &lane in lanes {
        let live = comparison.plotted().filter(|(member, _)| member.kept.is_none());
        let stopped: Vec<(usize, &String)> =
            live.filter_map(|(member, curves)| Some((member.run, curves.endings.get(lane)?.as_ref()?))).collect();
        let note = match stopped[..] {
            [] => continue,
            [(run, ending)] => family.about_run(run, ending),
            _ => tr!(runs_stop_early, n = stopped.len(), all = family.runs().len()),
        };
        let note = if lanes.len() > 1 { format!("{}, {note}", family.lanes()[lane].name()) } else { note };
        panel.add(Layer::Note(note, Ink::Bad));
    }
}

/// Adds the other runs to the live run's panel. A family's curves take the place of its first run's.
pub(in crate::plots) fn add_to(
    context: &Context,
    comparison: &Comparison,
    kind: PlotKind,
    lanes: &[usize],
    panel: &mut Panel,
) {
    let (family, view) = (context.timeline.scenario(), context.view);
    if comparison.members.is_empty() || !super::is_comparable(kind, family) {
        return;
    } else if family.is_a_family() {
        panel.layers.retain(|layer| !matches!(layer, Layer::Series(series) if is_of_a_run(series)));
    }
    // The cursor ends with the first run, and a longer one must not end there too.
    let until = context.cursor.filter(|_| !view.reveal && context.now.step() < family.steps());
    let has_its_lanes = |member: &Member| member.scenario.lanes().len() == family.lanes().len();
    let (mut parts, mut left_out, mut has_many_scales) = (Vec::new(), 0, false);
    for (member, curves) in comparison.plotted() {
        let Some(row) = curves.rows.iter().find(|row| row.kind == kind) else { continue };
        let Member { kept, run, .. } = *member;
        let is_a_drift = row.is_in_percent && panel.y.percent;
        if !has_its_lanes(member) || row.labels[0] != panel.x.label || (row.labels[1] != panel.y.label && !is_a_drift) {
            left_out += 1;
            continue;
        }
        has_many_scales |= is_a_drift && row.labels[1] != panel.y.label;
        for curve in row.curves.iter().filter(|curve| curve.lane.is_none_or(|lane| lanes.contains(&lane))) {
            parts.push(Part { kept, run, lane: curve.lane, series: curve.until(until.filter(|_| kept.is_none())) });
        }
    }
    set(context, comparison, (kind, lanes), None, parts, panel);
    if has_many_scales {
        panel.y.label = tr!(drift_of_each_runs_scale).to_owned();
    }
    if left_out > 0 && lanes.contains(&0) {
        panel.add(Layer::Note(tr!(runs_have_no_such_curve, runs = tr!(n_runs, n = left_out)), Ink::Muted));
    }
    if view.shown_rows().last() == Some(&kind) && until.is_none() {
        note_the_endings(context, comparison, lanes, panel);
    }
}
