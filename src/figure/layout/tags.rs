//! The names of quantities, each written at its curve where that is clear of the others.

use super::labels::{LabelPlace, LabelRequest};
use crate::figure::drawing::Frame;
use crate::figure::ink::Ink;
use crate::figure::layer::{Listing, Role, Series};
use crate::figure::metrics::Font;
use crate::figure::model::Panel;
use crate::figure::points::Point;

/// A longer name would hide the curves, and goes in the legend.
const LONGEST: usize = 20;
/// The frame is looked at in this many upright strips.
const STRIPS: usize = 60;
/// How many of the best places are offered, in case other text has the first.
const OFFERS: usize = 12;

/// Whether a series is named at its curve.
pub(super) fn is_tagged(series: &Series, panel: &Panel) -> bool {
    series.listing == Listing::Own
        && (1..=LONGEST).contains(&series.tag.chars().count())
        && series.points.sorted()
        && !panel.equal_aspect
}

/// The top and the bottom of what is drawn of one series, in each strip.
pub(super) struct Outline<'a> {
    series: &'a Series,
    strips: [[f64; 2]; STRIPS],
}

const NOTHING: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];

fn joined(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

impl<'a> Outline<'a> {
    /// `pieces` are on the page, and inside the frame.
    pub(super) fn new(series: &'a Series, pieces: &[Vec<Point>], frame: &Frame) -> Self {
        let mut strips = [NOTHING; STRIPS];
        let place = |[x, _]: Point| (x - frame.rect.min[0]) / frame.rect.width() * STRIPS as f64;
        for pair in pieces.iter().flat_map(|piece| piece.windows(2)) {
            let [from, to] = [place(pair[0]), place(pair[1])];
            let height = |at: usize| {
                pair[0][1] + (pair[1][1] - pair[0][1]) * ((at as f64 - from) / (to - from).max(1e-9)).clamp(0.0, 1.0)
            };
            for (index, strip) in strips.iter_mut().enumerate().take(to as usize + 1).skip(from as usize) {
                let [a, b] = [height(index), height(index + 1)];
                *strip = joined(*strip, [a.min(b), a.max(b)]);
            }
        }
        Self { series, strips }
    }

    fn over(&self, strips: std::ops::Range<usize>) -> [f64; 2] {
        self.strips[strips].iter().copied().fold(NOTHING, joined)
    }
}

/// One request for each tag. It follows the quantity's reference, which holds still as the run goes on.
pub(super) fn requests(outlines: &[Outline], frame: &Frame, em: f64) -> Vec<LabelRequest> {
    let mut requests: Vec<LabelRequest> = Vec::new();
    for named in outlines.iter().map(|outline| outline.series).filter(|series| series.role == Role::Measured) {
        if requests.iter().any(|request| request.text == named.tag) {
            continue;
        }
        let (own, others): (Vec<&Outline>, Vec<&Outline>) =
            outlines.iter().partition(|outline| outline.series.tag == named.tag);
        let is_true =
            |outline: &&&Outline| outline.series.role == Role::Reference && outline.over(0..STRIPS) != NOTHING;
        let strip = frame.rect.width() / STRIPS as f64;
        let count = (((Font::regular(em).width(&named.tag) + 0.4 * em) / strip).ceil() as usize).clamp(1, STRIPS);
        let mut spots: Vec<(f64, (Point, [f64; 2]))> = Vec::new();
        for first in 0..=STRIPS - count {
            let under = first..first + count;
            let has_the_curve = |outline: &Outline| outline.strips[under.clone()].iter().all(|strip| *strip != NOTHING);
            let Some(lead) = own.iter().find(is_true).or(own.first()).filter(|lead| has_the_curve(lead)) else {
                continue;
            };
            let [top, bottom] = lead.over(under.clone());
            // Lanes that stay close are gone round.
            let near = own.iter().map(|outline| outline.over(under.clone()));
            let [top, bottom] =
                near.filter(|near| near[0] > top - em && near[1] < bottom + em).fold([top, bottom], joined);
            let around = first.saturating_sub(1)..(first + count + 1).min(STRIPS);
            for (edge, way, border) in [(top, -1.0, frame.rect.min[1]), (bottom, 1.0, frame.rect.max[1])] {
                let middle = edge + way * 0.8 * em;
                let gap = |other: &&Outline| {
                    let [top, bottom] = other.over(around.clone());
                    (top - middle).max(middle - bottom).max(0.0)
                };
                let clearance = others.iter().map(gap).fold(2.5 * em, f64::min);
                let overhang = (1.8 * em - way * (border - edge)).max(0.0);
                // Above a curve is better than under it, and the middle of a frame better than its sides.
                let taste = 0.1 * way + 0.3 * (first as f64 / STRIPS as f64 - 0.6).abs();
                let cost = 0.5 * (bottom - top).min(3.0 * em) + 6.0 * overhang - 1.5 * clearance + taste * em;
                let x = frame.rect.min[0] + (first as f64 + count as f64 / 2.0) * strip;
                spots.push((cost, ([x, middle], [0.5, 0.5])));
            }
        }
        spots.sort_by(|a, b| a.0.total_cmp(&b.0));
        let offers = spots.into_iter().take(OFFERS).map(|(_, spot)| spot);
        let ink = if named.is_a_quantity { named.paint.ink } else { Ink::Text };
        requests.push(LabelRequest { text: named.tag.clone(), ink, place: LabelPlace::OneOf(offers.collect()) });
    }
    requests
}
