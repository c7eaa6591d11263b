//! The marks where a curve leaves its frame, each with how far it goes from there.

use super::canvas::Canvas;
use super::labels::{LabelPlace, LabelRequest};
use super::series::{Curve, bounds};
use crate::base::i18n::tr;
use crate::figure::drawing::Item;
use crate::figure::ink::Ink;
use crate::figure::pattern::Marker;
use crate::figure::points::{Point, distance};
use crate::figure::{Series, clip, ticks};

/// If more runs of a family than this leave a frame, their labels would cover it. Each edge then has one, for the farthest.
const MOST_LABELLED_RUNS: usize = 3;

/// A stretch of a curve that lies outside the frame.
#[derive(Clone, Copy)]
struct Excursion {
    /// The edge that it crosses: the axis, and which end of its range.
    side: (usize, usize),
    /// The points on either side of that crossing, the inner one first.
    crossing: [Point; 2],
    /// Its furthest value on that axis.
    farthest: f64,
    /// The curve starts outside, and this is its way in.
    is_the_start: bool,
    is_the_end: bool,
}

impl Curve<'_> {
    fn excursions(&self) -> Vec<Excursion> {
        let Self { series, frame, panel, .. } = *self;
        let axes = [frame.x, frame.y];
        // The edges of the frame, with room for round-off.
        let ranges = axes.map(|axis| {
            let slack = (0.01 * frame.tick_size).copysign(axis.ends[1] - axis.ends[0]);
            [axis.value(axis.ends[0] - slack), axis.value(axis.ends[1] + slack)]
        });
        let side_of = |point: Point| {
            let end = |axis: usize| {
                (!(ranges[axis][0]..=ranges[axis][1]).contains(&point[axis]))
                    .then(|| (axis, usize::from(point[axis] > ranges[axis][1])))
            };
            end(1).or_else(|| end(0))
        };
        let shown = &series.points[self.in_view(series.shown_points().len())];
        let mut all: Vec<Excursion> = Vec::new();
        let mut before: Option<Point> = None;
        for &point in shown.iter().filter(|point| panel.has_a_place_for(point)) {
            let side = side_of(point);
            match all.last_mut().filter(|open| open.is_the_end) {
                // In a plane a curve can get from one edge to another without coming back.
                Some(open) if side == Some(open.side) || (side.is_some() && !self.against_x()) => {
                    let (value, is_above) = (point[open.side.0], open.side.1 == 1);
                    open.farthest = if is_above { open.farthest.max(value) } else { open.farthest.min(value) };
                }
                open => {
                    if let Some(open) = open {
                        open.is_the_end = false;
                        if let Some(outer) = before.filter(|_| open.is_the_start) {
                            open.crossing = [point, outer];
                        }
                    }
                    all.extend(side.map(|side| Excursion {
                        side,
                        crossing: [before.unwrap_or(point), point],
                        farthest: point[side.0],
                        is_the_start: before.is_none(),
                        is_the_end: true,
                    }));
                }
            }
            before = Some(point);
        }
        all
    }

    /// A triangle on each edge where the curve goes furthest beyond it, labelled with the value that it reaches there.
    /// Past `drawn_until` on the page its line is left out, so no triangle stands there, and the label adds what comes later.
    pub(super) fn mark_exits(
        &self,
        canvas: &mut Canvas,
        (has_line, drawn_until): (bool, f64),
        labels: &mut Vec<LabelRequest>,
    ) {
        let Self { series, frame, panel, .. } = *self;
        let em = canvas.em;
        let stays_inside =
            series.points.extent().iter().zip([frame.x, frame.y]).skip(usize::from(self.against_x())).all(
                |(extent, axis)| {
                    let [low, high] = extent.ends(axis.scale);
                    low >= axis.range[0] && high <= axis.range[1]
                },
            );
        if stays_inside || !(series.runaway || (self.against_x() && series.line)) {
            return;
        }
        let mut all = self.excursions();
        // A curve that only left because the user zoomed in needs no mark, unless it stays away.
        all.retain(|excursion| series.runaway || panel.y.is_automatic() || excursion.is_the_end);
        let axes = [(frame.x, &panel.x), (frame.y, &panel.y)];
        let beyond = |Excursion { side: (axis, end), farthest, .. }: &Excursion| {
            let (mapping, _) = axes[*axis];
            (mapping.scale.forward(*farthest) - mapping.scale.forward(mapping.range[*end])).abs()
        };
        let is_a_run = |series: &Series| series.is_computed() && matches!(series.paint.ink, Ink::Level { .. });
        let runs = panel.series().filter(|other| is_a_run(series) && is_a_run(other));
        let leaving: Vec<Vec<Excursion>> =
            runs.map(|series| Curve { series, ..*self }.excursions()).filter(|all| !all.is_empty()).collect();
        let is_outdone = |own: &Excursion| {
            leaving.len() > MOST_LABELLED_RUNS
                && leaving.iter().flatten().any(|other| other.side == own.side && beyond(other) > beyond(own))
        };
        // The way in is marked by itself. Of the others: the farthest that is drawn, and the farthest of them all.
        let (way_in, ways_out): (Vec<&Excursion>, Vec<&Excursion>) =
            all.iter().partition(|excursion| excursion.is_the_start && !excursion.is_the_end);
        let farthest = |end: Option<usize>| {
            let beside =
                || ways_out.iter().copied().filter(move |excursion| end.is_none_or(|end| excursion.side.1 == end));
            let drawn = beside().filter(|excursion| has_line && frame.x.page(excursion.crossing[1][0]) <= drawn_until);
            let order = |a: &&Excursion, b: &&Excursion| beyond(a).total_cmp(&beyond(b));
            drawn.max_by(order).or_else(|| beside().next()).zip(beside().max_by(order))
        };
        let marked = if self.against_x() { [farthest(Some(1)), farthest(Some(0))] } else { [farthest(None), None] };
        for (excursion, later) in way_in.iter().map(|way_in| (*way_in, *way_in)).chain(marked.into_iter().flatten()) {
            let Excursion { side: (index, end), crossing, farthest, is_the_start, is_the_end } = *excursion;
            let (mapping, axis) = axes[index];
            let [inner, outer] = crossing.map(|point| frame.page(point));
            // With no line to leave by, it stands for the step itself.
            let at = clip::segment(inner, outer, &bounds(frame)).filter(|_| has_line).map_or(outer, |[_, end]| end);
            let room = frame.rect.grown(-0.42 * em);
            let mut at = [0, 1].map(|axis| at[axis].min(room.max[axis]).max(room.min[axis]));
            let is_named = !self.against_x() && (1..=3).contains(&axis.label.chars().count());
            let value = ticks::label(farthest, 3, axis.percent);
            let value = if is_named { format!("{} = {value}", axis.label) } else { value };
            let text = match later.farthest == farthest {
                true if is_the_start && !is_the_end => tr!(from_value, value = value),
                true => tr!(to_value, value = value),
                false => tr!(to_value_and_later, value = value, later = ticks::label(later.farthest, 3, axis.percent)),
            };
            // Curves that coincide need say it only once, and so do the quantities of one lane. Others move along the edge.
            let is_at = |said: &LabelRequest, at: Point| matches!(said.place, LabelPlace::Near(there, _) if distance(at, there) < 0.7 * em);
            if labels.iter().any(|said| is_at(said, at) && (said.text == text || series.is_a_quantity)) {
                continue;
            }
            let along = 1 - index;
            let step = (0.75 * em).copysign(room.centre()[along] - at[along]);
            while labels.iter().any(|said| is_at(said, at))
                && (room.min[along]..room.max[along]).contains(&(at[along] + step))
            {
                at[along] += step;
            }
            let is_forwards = mapping.ends[end] > mapping.ends[1 - end];
            canvas.drawing.items.push(Item::Markers {
                centres: vec![at],
                marker: [[Marker::Left, Marker::Right], [Marker::Up, Marker::Down]][index][usize::from(is_forwards)],
                radius: 0.33 * em,
                fill: canvas.theme.colour(series.paint),
                edge: Some(canvas.stroke(Ink::Background, 0.5)),
            });
            if !is_outdone(later) {
                labels.push(LabelRequest { text, ink: series.paint.ink, place: LabelPlace::Near(at, 0.4 * em) });
            }
        }
    }
}
