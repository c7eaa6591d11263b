//! How the runs of a family are told apart.
//!
//! The colour is the value of one key, on one ordered scale, and the dash is whatever else tells two curves apart.

use super::compose::{MOST_DASHES, Part, sample};
use crate::base::text::number;
use crate::figure::{ColourBar, Dots, Ink, Listing, Panel, Role, Series, StepMarks, Weight};
use crate::plots::View;
use crate::plots::lanes::Context;
use crate::plots::legend::REFERENCE;
use crate::scenario::{Scenario, Variation};

/// The most entries that a legend has for the values of a key. More values get a colour bar.
const MOST_NAMED: usize = 8;
/// With more curves than this in a panel, each is thin and has no marks.
const MANY_CURVES: usize = 12;
/// Of a family's references, so that their grey does not dull the colours on it.
const REFERENCE_OPACITY: f32 = 0.7;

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

/// The entries that a legend may have for values, each as the key that a view has for it, its name and its colour.
pub(super) fn entries(family: &Scenario) -> Vec<(String, String, Option<Ink>)> {
    let mut found = Vec::new();
    let few = family.variations().iter().zip(value_names(family)).enumerate();
    for (index, (of, names)) in few.filter(|(_, (of, _))| of.choices.len() <= MOST_NAMED) {
        let (count, is_coloured) = (names.len(), coloured_key(family, None) == Some(index));
        for ((key, name), place) in names.into_iter().zip(ranks(of)) {
            found.push((key, name, is_coloured.then_some(Ink::Level { place, count })));
        }
    }
    found
}

/// What the parts of one panel are styled by.
pub(super) struct Shades<'a> {
    family: &'a Scenario,
    view: &'a View,
    values: &'a ValueNames,
    /// The key that is along x, and the one that has the colours, with the place of each of its values on their scale.
    pub along: Option<usize>,
    coloured: Option<(usize, Vec<usize>)>,
    /// What each dash stands for, as the key and the name of its entry.
    dashes: Vec<(String, String)>,
    /// The names of the lanes, if they share the panel.
    lanes: Vec<String>,
    /// The entries for the references, and for what theory predicts.
    grey: Vec<Series>,
    pub is_crowded: bool,
}

impl<'a> Shades<'a> {
    /// For a panel of `lanes` that will hold `parts`. A key that is `along` x tells no curves apart.
    pub(super) fn new(
        context: &'a Context,
        values: &'a ValueNames,
        along: Option<usize>,
        (lanes, parts): (&[usize], &[Part]),
    ) -> Self {
        let family = context.timeline.scenario();
        let curves = parts.iter().filter(|part| part.series.role == Role::Measured).count();
        Self {
            family,
            view: context.view,
            values,
            along,
            coloured: coloured_key(family, along).map(|key| (key, ranks(&family.variations()[key]))),
            dashes: Vec::new(),
            lanes: family.lanes().iter().map(|lane| lane.name()).filter(|_| context.is_overlaid).collect(),
            grey: Vec::new(),
            is_crowded: curves > MANY_CURVES * lanes.len().min(2),
        }
    }

    pub(super) fn has_colours(&self) -> bool {
        self.coloured.is_some()
    }

    /// The colour of a run, and the key that a view has for its value.
    pub(super) fn level(&self, run: usize) -> Option<(Ink, String)> {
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

    /// A curve of the live family as it is drawn, unless it is hidden.
    pub(super) fn shaded(&mut self, part: Part) -> Option<Series> {
        let Some((ink, key)) = self.level(part.run) else { return Some(part.series) };
        let rest = self.rest(&part);
        let is_a_lane = part.series.role == Role::Measured;
        let label = &part.series.label;
        if is_a_lane && !self.dashes.contains(&rest) {
            self.dashes.push(rest.clone());
        } else if !is_a_lane && self.grey.iter().all(|known| known.label != *label) {
            self.grey.push(match part.series.role {
                Role::Theory => sample(label.clone(), label.clone(), Series::theory(Vec::new(), Ink::Muted)),
                _ => sample(REFERENCE.to_owned(), label.clone(), Series::reference(Vec::new())),
            });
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
    pub(super) fn add_the_key(&self, panel: &mut Panel, has_the_bar: bool) {
        let Some((key, ranks)) = &self.coloured else { return };
        self.grey.iter().for_each(|entry| panel.add(entry.clone()));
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
            // At a quarter of the bar, or at the run nearest to it, whichever has the shorter value.
            let tick = |quarter: u32| {
                let place = f64::from(quarter) * (count - 1) as f64 / 4.0;
                let choice = |rank: f64| &of.choices[at_rank(rank as usize)];
                let nearest = (place.round(), choice(place.round()).label());
                let between = choice(place.floor()).number.zip(choice(place.ceil()).number);
                let between = between.map(|(low, high)| (place, number::label(low + place.fract() * (high - low))));
                between.filter(|(_, label)| label.len() < nearest.1.len()).unwrap_or(nearest)
            };
            panel.colour_bar = Some(ColourBar {
                label: self.family.system().heading(&name, unit),
                inks: [0, 1, 2, 3, 4].map(|place| Ink::Level { place, count: 5 }),
                ticks: [0, 1, 2, 3, 4].map(tick),
            });
        }
        let has_dashes = (2..=MOST_DASHES).contains(&self.dashes.len());
        // The dots of the steps would hide dashes, and many curves would hide each other.
        let lacks_dots =
            (has_dashes || count > MOST_NAMED) && self.along.is_none() && self.view.marks == StepMarks::Auto;
        for series in panel.series_mut().filter(|series| series.role == Role::Measured) {
            series.dash = series.dash.filter(|_| has_dashes);
            if lacks_dots && series.line {
                series.dots = Dots::None;
            }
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
