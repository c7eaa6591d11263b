//! The words round a column: its heading and its y labels.

use super::canvas::Canvas;
use super::readout;
use crate::figure::drawing::{Anchor, Rect};
use crate::figure::ink::Ink;
use crate::figure::metrics::{Block, Font, LEADING, clean};
use crate::figure::model::{Figure, Heading, Phrase};
use crate::figure::points::Point;
use crate::figure::typography::with_variables;

/// In type sizes: a name on the screen, where it has room, and the words under it.
const LARGEST_NAME: f64 = 1.35;
const SMALL_PRINT: f64 = 0.85;
/// Of small print, with a little to spare for round-off.
const MOST_LINES: f64 = 3.01;

/// Every column's heading, set alike.
#[derive(Default)]
pub(super) struct Headings {
    /// Name and detail, by column.
    blocks: Vec<[Block; 2]>,
    /// The heights of the names and of the details.
    heights: [f64; 2],
    /// Between the headings and the frames.
    gap: f64,
    /// The type of the columns' lines, and the height of the longest list of them.
    lines: Option<(Font, f64)>,
    /// The room across a column.
    width: f64,
    /// The height of the read-outs.
    pub foot: f64,
}

impl Headings {
    pub(super) fn new(figure: &Figure, frame_width: f64, em: f64) -> Self {
        let all = || figure.columns.iter().filter_map(|column| column.heading.as_ref());
        if all().next().is_none() {
            return Self { gap: 0.4 * em, foot: readout::height(figure, frame_width, em), ..Self::default() };
        }
        let width = frame_width + 0.3 * em;
        let full = Font::bold(em);
        let widest = all().map(|heading| full.width(&with_variables(&heading.name))).fold(1e-9, f64::max);
        let largest = if figure.is_like_the_screen { LARGEST_NAME } else { 1.0 };
        // One line in slightly smaller type, or else two.
        let scale = Some((width / widest).min(largest)).filter(|scale| *scale >= 0.88);
        let wrapped = || all().map(|h| full.scaled(0.92).fit_lines(&h.name, width, 2).font.size).fold(em, f64::min);
        let font = Font::bold(scale.map_or_else(wrapped, |scale| 0.999 * scale * em));

        let small = Font::regular(SMALL_PRINT * em);
        let in_small_print = |text: &str| small.fit(text, [width, MOST_LINES * LEADING * small.size]);
        // A description can be done without, and is left out sooner than set in smaller type.
        let has_room = all().all(|heading| in_small_print(&heading.about).font.size >= small.size);
        let set = |heading: Option<&Heading>| {
            let name = heading.map_or("", |heading| &heading.name);
            let about = heading.filter(|heading| has_room && heading.detail.is_empty()).map(|heading| &heading.about);
            let detail = about.or(heading.map(|heading| &heading.detail)).map_or("", String::as_str);
            [font.fit(name, [width, 2.0 * LEADING * font.size]), in_small_print(detail)]
        };
        let blocks: Vec<_> = figure.columns.iter().map(|column| set(column.heading.as_ref())).collect();
        let tallest = |part: usize| blocks.iter().map(|pair| pair[part].height()).fold(0.0, f64::max);
        let heights = [tallest(0), tallest(1)];
        let small = Font::regular(0.86 * em);
        let most = figure.columns.iter().map(|column| column.lines.len()).max().filter(|most| *most > 0);
        let lines = most.map(|most| (small, (most as f64 * LEADING + 0.4) * small.size));
        Self { blocks, heights, gap: 0.3 * em, lines, foot: readout::height(figure, frame_width, em), width }
    }

    pub(super) fn height(&self) -> f64 {
        self.heights.iter().sum::<f64>() + self.lines.map_or(0.0, |(_, height)| height) + self.gap
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, figure: &Figure, column: usize, [middle, top]: Point) {
        let (Some(heading), Some([name, detail])) = (&figure.columns[column].heading, self.blocks.get(column)) else {
            return;
        };
        let [names, _] = self.heights;
        canvas.block(name, [middle, top + names - name.height()], Anchor::Middle, heading.ink);
        canvas.block(detail, [middle, top + names], Anchor::Middle, Ink::Muted);
        if let Some((font, _)) = self.lines {
            let top = top + self.heights.iter().sum::<f64>() + 0.3 * font.size;
            marked_lines(canvas, &figure.columns[column].lines, ([middle, top], self.width), font, heading.ink);
        }
    }
}

/// Lines under one another from the same left edge. What is marked has a tint of `ink` behind it.
fn marked_lines(canvas: &mut Canvas, lines: &[Vec<Phrase>], ([middle, top], room): (Point, f64), font: Font, ink: Ink) {
    let width = |line: &Vec<Phrase>| line.iter().map(|phrase| font.width(&phrase.text)).sum::<f64>();
    let left = middle - lines.iter().map(width).fold(0.0, f64::max).min(room) / 2.0;
    for (index, line) in lines.iter().enumerate() {
        let y = top + (index as f64 + 0.5) * LEADING * font.size;
        let font = font.scaled((room / width(line)).min(1.0));
        let mut x = left;
        for Phrase { text, is_marked } in line {
            let words = &clean(text);
            let start = x + font.width(&text[..text.len() - text.trim_start().len()]);
            if *is_marked {
                let behind = Rect::new([start, y - 0.5 * font.size], [font.width(words), 1.1 * font.size]);
                canvas.area(vec![behind.grown(0.05 * font.size).corners()], canvas.theme.colour(ink.faded(0.25)));
            }
            canvas.text(words, [start, y], Anchor::Start, font, Ink::Text);
            x += font.width(text);
        }
    }
}

/// On one line if slightly smaller type allows it. On the screen, a remark in brackets is left out sooner than all is
/// set in small type. A unit is too short for that to help.
pub(super) fn y_label(figure: &Figure, text: &str, length: f64, em: f64) -> Block {
    let font = Font::regular(em);
    let set = |text: &str| font.fit_lines(text, length, if font.scaled(0.93).width(text) <= length { 1 } else { 2 });
    let whole = set(text);
    let is_small = figure.is_like_the_screen && whole.font.size < SMALL_PRINT * em;
    let parts = text.rsplit_once(" (").or(text.rsplit_once('（')).filter(|_| text.ends_with([')', '）']));
    match parts.filter(|(name, remark)| is_small && remark.len() > name.len()) {
        Some((name, _)) => set(name),
        None => whole,
    }
}
