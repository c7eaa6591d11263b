//! A note with a pointer, and the panel that it belongs in however the lanes are arranged.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::text::{number, plain_text};
use crate::figure::{Figure, Frame, Ink, PanelId, Point, Series};
use crate::plots::{Family, PlotKind, View};
use crate::scenario::Scenario;

/// Words with a pointer to a place in a plot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Note {
    /// By default the first plot that is no scene.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<PlotKind>,
    /// Which panel of that kind, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub panel: Option<usize>,
    /// The id or number of the lane that it is about. It is then in the panel that has that lane's curve, whatever `panel` says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lane: Option<String>,
    pub at: [f64; 2],
    /// From the point to the middle of the text, rightwards and upwards in type sizes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<[f64; 2]>,
    pub text: String,
}

impl std::str::FromStr for Note {
    type Err = Error;

    /// `[KIND[.N][@LANE]=]X,Y[@DX,DY]:TEXT`.
    fn from_str(typed: &str) -> Result<Self> {
        let malformed = || {
            Error::input(tr!(text_is_not_a_note, text = quote(typed))).with_help(r#"--note "1.5,0.2:the first peak""#)
        };
        let (place, text) = crate::base::text::split_at_mark(typed, ':').ok_or_else(malformed)?;
        let place = plain_text(place);
        let (plot, place) = place.rsplit_once('=').map_or((None, &*place), |(plot, place)| (Some(plot), place));
        let (plot, lane) =
            plot.and_then(|plot| plot.split_once('@')).map_or((plot, None), |(plot, lane)| (Some(plot), Some(lane)));
        let plot = plot.filter(|plot| lane.is_none() || !plot.trim().is_empty());
        let (kind, panel) = plot
            .filter(|plot| !plot.trim_end().ends_with(')'))
            .and_then(|plot| plot.rsplit_once('.'))
            .map_or((plot, None), |(kind, panel)| (Some(kind), Some(panel)));
        let (at, offset) = place.split_once('@').map_or((place, None), |(at, offset)| (at, Some(offset)));
        let pair = |text: &str| -> Result<[f64; 2]> {
            let (x, y) =
                text.trim().trim_start_matches('(').trim_end_matches(')').split_once(',').ok_or_else(malformed)?;
            Ok([crate::formula::number::evaluate(x)?, crate::formula::number::evaluate(y)?])
        };
        Ok(Self {
            kind: kind.map(str::parse).transpose()?,
            panel: panel.map(|panel| panel.trim().parse().map_err(|_| malformed())).transpose()?,
            lane: lane.map(|lane| lane.trim().to_owned()),
            at: pair(at)?,
            offset: offset.map(pair).transpose()?,
            text: text.trim().to_owned(),
        })
    }
}

impl std::fmt::Display for Note {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let pair = |pair: [f64; 2]| pair.map(number::exact).join(",");
        let panel = self.panel.map(|panel| format!(".{panel}")).unwrap_or_default();
        let kind = self.kind.map(|kind| format!("{}{panel}", kind.key())).unwrap_or_default();
        let plot = kind + &self.lane.as_ref().map(|lane| format!("@{lane}")).unwrap_or_default();
        let plot = if plot.is_empty() { plot } else { plot + "=" };
        let offset = self.offset.map(|offset| format!("@{}", pair(offset))).unwrap_or_default();
        write!(out, "{plot}{}{offset}:{}", pair(self.at), self.text)
    }
}

/// How far a curve passes from a place on the page.
fn distance(series: &Series, frame: &Frame, place: Point) -> f64 {
    let points = || series.shown_points().iter().map(|point| DVec2::from(frame.page(*point)) - DVec2::from(place));
    let on_segment = |(a, b): (DVec2, DVec2)| a.lerp(b, (a.dot(a - b) / a.distance_squared(b)).clamp(0.0, 1.0));
    points().zip(points().skip(1)).map(on_segment).chain(points()).map(DVec2::length).fold(f64::INFINITY, f64::min)
}

impl View {
    /// The `kind` that a note names, or else the first that is no scene.
    pub(in crate::plots) fn row_of_a_note(&self, kind: Option<PlotKind>) -> PlotKind {
        let first = self.shown_rows().into_iter().find(|&row| row != PlotKind::Scene);
        kind.map(|kind| self.drawn_as(kind)).or(first).unwrap_or(PlotKind::Scene)
    }

    /// The panels of a figure of this view that a note on `kind` can be in.
    pub(crate) fn panels_of(&self, kind: Option<PlotKind>, figure: &Figure) -> Vec<PanelId> {
        let kind = self.row_of_a_note(kind);
        figure.panels().map(|(id, _)| id).filter(|&id| self.kind_of(id) == kind).collect()
    }

    /// The panel that a note is in. That of a lane which is not run has none, unless all lanes share one.
    pub(super) fn panel_of(&self, note: &Note, scenario: &Scenario, figure: &Figure) -> Option<PanelId> {
        match (&note.lane, &self.panels_of(note.kind, figure)[..]) {
            (Some(_), [shared]) => Some(*shared),
            (Some(key), panels) if self.kind.family() != Family::Study => {
                let lane = scenario.lanes().iter().position(|lane| lane.id() == *key);
                let lane = lane.or_else(|| key.parse::<usize>().ok()?.checked_sub(1))?;
                panels.iter().copied().find(|panel| panel.column == lane)
            }
            (_, panels) => panels.get(note.panel.unwrap_or(1).wrapping_sub(1)).copied(),
        }
    }

    /// The number of the lane that a note at this place on the page is about: the frame's own, or the nearest curve's.
    pub(crate) fn lane_at(&self, figure: &Figure, frame: &Frame, place: Point) -> Option<String> {
        let lane = match self.panels_of(Some(self.kind_of(frame.id)), figure).len() {
            _ if self.kind.family() == Family::Study => return None,
            1 => {
                // Lanes are drawn in their order, each in an ink of its own.
                let curves =
                    figure.panel(frame.id)?.series().filter(|series| series.is_a_result() && !series.is_a_quantity);
                let mut inks: Vec<Ink> = Vec::new();
                let distances = curves.map(|series| {
                    inks.extend((!inks.contains(&series.paint.ink)).then_some(series.paint.ink));
                    (series.paint.ink, distance(series, frame, place))
                });
                let (nearest, _) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
                inks.iter().position(|ink| *ink == nearest)?
            }
            _ => frame.id.column,
        };
        Some((lane + 1).to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::progress::Budget;
    use crate::figure::{Layer, Page};
    use crate::plots::{Curves, figure};
    use crate::run::Timeline;

    fn drawn(scenario: &Scenario, view: &View) -> Figure {
        let mut timeline = Timeline::new(scenario);
        timeline.seek(u64::MAX, Budget::UNLIMITED);
        figure((&timeline, &Default::default()), view, &mut Curves::default())
    }

    fn drift(is_overlaid: bool, note: Option<&Note>) -> View {
        let mut view = View { kind: PlotKind::Drift, overlay: Some(is_overlaid), ..View::default() };
        view.words.notes.extend(note.cloned());
        view
    }

    fn noted_columns(scenario: &Scenario, view: &View) -> Vec<usize> {
        let figure = drawn(scenario, view);
        let noted =
            figure.panels().filter(|(_, panel)| panel.layers.iter().any(|layer| matches!(layer, Layer::Pointer(_))));
        noted.map(|(id, _)| id.column).collect()
    }

    #[test]
    fn a_note_stays_with_its_curve_whether_or_not_the_lanes_are_overlaid() {
        let scenario = Scenario::builtin("free-fall").unwrap();
        let scenario = scenario.with("methods", "explicit-euler,semi-implicit-euler,verlet").unwrap();
        // In free fall the first gains energy, the second loses as much, and the third is exact.
        for (is_overlaid, column, height, lane) in
            [(true, 0, 0.08, 0), (true, 0, -0.08, 1), (true, 0, 0.0, 2), (false, 1, 0.08, 1)]
        {
            let view = drift(is_overlaid, None);
            let figure = drawn(&scenario, &view);
            let drawing = Page::default().sheet(&figure).unwrap().lay_out(&figure);
            let (frame, at) = (&drawing.panels[column], [8.5, height]);
            let note = Note { lane: view.lane_at(&figure, frame, frame.page(at)), at, ..Note::default() };
            assert_eq!(noted_columns(&scenario, &drift(false, Some(&note))), [lane]);
            assert_eq!(noted_columns(&scenario, &drift(true, Some(&note))), [0]);
        }
    }

    #[test]
    fn a_stored_lesson_names_the_lane_of_its_note() {
        let text = include_str!("../../../tests/stored/format-1-screen/note-on-a-lane.md");
        let lesson = crate::document::lesson::Lesson::parse(text).unwrap();
        let beat = &lesson.beats[0];
        let verlet = beat.scenario.lanes().iter().position(|lane| lane.id() == "verlet").unwrap();
        assert_eq!(noted_columns(&beat.scenario, &View { overlay: Some(false), ..beat.view.clone() }), [verlet]);
    }

    #[test]
    fn a_typed_note_names_a_panel_or_a_lane_and_is_written_as_it_was_read() {
        let scenario = Scenario::builtin("undamped").unwrap().with("methods", "verlet,rk4,rk45@tol=1e-6").unwrap();
        for (typed, columns) in [
            ("1,0:a", &[0][..]),
            ("drift.2=1,0@3,-2:a", &[1]),
            ("@rk4=1,0:a", &[1]),
            ("drift.2@rk45@tol=1e-6=1,0@3,-2:a = b", &[2]),
            ("drift@heun=1,0:a", &[]),
        ] {
            let note: Note = typed.parse().unwrap();
            assert_eq!(note.to_string(), typed);
            assert_eq!(noted_columns(&scenario, &drift(false, Some(&note))), columns, "{typed}");
        }
    }
}
