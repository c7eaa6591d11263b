//! The rules that every figure keeps, on every kind of plot.

mod colours;
mod dots;
mod ranges;
mod scenes;
mod words;

use super::studies::Studies;
use super::*;
use crate::base::progress::Budget;
use crate::figure::{Dots, Drawing, Figure, Frame, Ink, Item, Layer, Marker, Page, Point, Role, Series, StepMarks};
use crate::run::Timeline;
use crate::scenario::Scenario;

const SIR: &str = "S' = -0.5*S*I; I' = 0.5*S*I - 0.1*I; R' = 0.1*I; S(0) = 0.99; I(0) = 0.01; R(0) = 0";
const ROBERTSON: &str =
    "a' = -0.04*a + 1e4*b*c; b' = 0.04*a - 1e4*b*c - 3e7*b^2; c' = 3e7*b^2; a(0) = 1; b(0) = 0; c(0) = 0";

fn typed(equations: &str, keys: &str) -> Scenario {
    Scenario::from_toml(&format!("equations = \"{equations}\"\n{}", keys.replace("; ", "\n"))).unwrap()
}

fn builtin(name: &str, keys: &[(&str, &str)]) -> Scenario {
    keys.iter().fold(Scenario::builtin(name).unwrap(), |scenario, (key, value)| scenario.with(key, value).unwrap())
}

fn still(kind: PlotKind) -> View {
    View { kind, medium: Medium::Still, y: vec!["x".to_owned()], ..View::default() }
}

fn made(scenario: &Scenario, view: &View) -> (Figure, Drawing) {
    let figure = if view.kind.family() == Family::Study {
        Studies::finished(scenario, view)
    } else {
        let mut timeline = Timeline::new(scenario);
        timeline.seek(view.step.unwrap_or(u64::MAX), Budget::UNLIMITED);
        focus(&mut timeline, view, Budget::UNLIMITED);
        figure((&timeline, &Default::default()), view, &mut Curves::default())
    };
    let drawing = Page::default().sheet(&figure).unwrap().lay_out(&figure);
    (figure, drawing)
}

fn in_each_layout(kinds: impl Iterator<Item = PlotKind>) -> Vec<View> {
    let media = |view: View| [Medium::Still, Medium::Screen].map(|medium| View { medium, ..view.clone() });
    kinds
        .flat_map(|kind| [true, false].map(|overlay| View { overlay: Some(overlay), ..still(kind) }))
        .flat_map(media)
        .collect()
}

/// The dots in a frame, in the units of its axes.
fn dots(drawing: &Drawing, frame: &Frame) -> Vec<Point> {
    let centres = drawing.items[frame.content.clone()].iter().flat_map(|item| match item {
        Item::Markers {
            centres,
            marker: Marker::Circle | Marker::Square | Marker::Diamond | Marker::Pentagon,
            edge: None,
            ..
        } => &centres[..],
        _ => &[],
    });
    centres.map(|centre| frame.data(*centre)).collect()
}

fn texts(drawing: &Drawing) -> Vec<String> {
    let texts =
        drawing.items.iter().filter_map(|item| if let Item::Text(text) = item { Some(&text.text) } else { None });
    texts.map(|text| crate::figure::without_math(text)).collect()
}

fn references(figure: &Figure) -> Vec<&Series> {
    figure.columns[0].panels[0].series().filter(|series| series.role == Role::Reference).collect()
}
