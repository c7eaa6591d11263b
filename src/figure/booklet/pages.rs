//! Stacks blocks on A4 pages, and writes those as a PDF.

use super::lines::{Line, wrap};
use super::{Block, Inline, Lettering, TEXT_WIDTH};
use crate::base::error::Result;
use crate::figure::metrics::Font;
use crate::figure::write::pdf::{self, Graphic};
use crate::figure::{Drawing, Ink, Item, Rect, Stroke, Theme};

/// All lengths are in points.
const PAPER: [f64; 2] = [595.28, 841.89];
const MARGIN: [f64; 2] = [(PAPER[0] - TEXT_WIDTH) / 2.0, 56.0];
const BODY: Font = Font { size: 10.0, bold: false };
const GAP: f64 = 6.0;
const INDENT: f64 = 18.0;
const RULED_LINE: f64 = 24.0;

/// A strip across the page, which is never split. Its contents are measured from the text's left edge and its own top.
#[derive(Default)]
struct Strip<'a> {
    /// Room above it, unless it starts a page.
    gap: f64,
    height: f64,
    /// Each with the left end of its baseline.
    lines: Vec<([f64; 2], Line)>,
    graphic: Option<(Rect, Graphic<'a>)>,
    /// From where to where its foot is ruled.
    rule: Option<[f64; 2]>,
    stays_with_the_next: bool,
}

impl Strip<'_> {
    fn of(line: Line, font: Font, left: f64) -> Self {
        let [above, below] = line.extent(font);
        Self { height: above + below, lines: vec![([left, above], line)], ..Self::default() }
    }
}

fn plain(text: &str, lettering: Lettering) -> [Inline; 1] {
    [Inline::Words(text.to_owned(), lettering)]
}

fn paragraph<'a>(text: &[Inline], font: Font, left: f64) -> Vec<Strip<'a>> {
    let lines = wrap(text, font, TEXT_WIDTH - left);
    let count = lines.len();
    // No line stands alone at the foot or the head of a page.
    let strip = |(index, line)| Strip {
        stays_with_the_next: index + 1 < count && (index == 0 || index + 2 == count),
        ..Strip::of(line, font, left)
    };
    lines.into_iter().enumerate().map(strip).collect()
}

fn table<'a>(rows: &[Vec<Vec<Inline>>], left: f64) -> Vec<Strip<'a>> {
    let room = TEXT_WIDTH - left;
    let font = |row: usize| Font { bold: row == 0, ..BODY };
    let natural = |column: usize| {
        let cells = rows.iter().enumerate().filter_map(|(row, cells)| Some(wrap(cells.get(column)?, font(row), room)));
        cells.flatten().map(|line| line.width()).fold(0.0, f64::max) + 2.0 * GAP + 1.0
    };
    let mut widths: Vec<f64> = (0..rows.first().map_or(0, Vec::len)).map(natural).collect();
    // The widest columns give way first.
    let mut most = room;
    while widths.iter().map(|width| width.min(most)).sum::<f64>() > room {
        most *= 0.97;
    }
    widths.iter_mut().for_each(|width| *width = width.min(most));
    let total: f64 = widths.iter().sum();
    let start = left + (room - total) / 2.0;
    let strip = |(row, cells): (usize, &Vec<Vec<Inline>>)| {
        let mut strip = Strip {
            rule: Some([start, start + total]),
            stays_with_the_next: row + 1 < rows.len().min(12),
            ..Strip::default()
        };
        let mut x = start;
        for (cell, width) in cells.iter().zip(&widths) {
            let mut y = 1.5;
            for line in wrap(cell, font(row), (width - 2.0 * GAP).max(1.0)) {
                let [above, below] = line.extent(BODY);
                strip.lines.push(([x + GAP, y + above], line));
                y += above + below;
            }
            strip.height = strip.height.max(y + 1.5);
            x += width;
        }
        strip
    };
    rows.iter().enumerate().map(strip).collect()
}

fn strips(blocks: &[Block], left: f64) -> Vec<Strip<'_>> {
    let room = TEXT_WIDTH - left;
    let inner = (left + INDENT).min(TEXT_WIDTH / 2.0);
    let mut all: Vec<Strip> = Vec::new();
    for block in blocks {
        let mut own = match block {
            Block::Heading(level, text) => {
                let size = [19.0, 12.5].get(level - 1).copied().unwrap_or(BODY.size);
                let lines = paragraph(text, Font::bold(size), left).into_iter();
                lines.map(|strip| Strip { stays_with_the_next: true, ..strip }).collect()
            }
            Block::Paragraph(text) => paragraph(text, BODY, left),
            Block::Formula(tex) => {
                let line = Line::of_formula(tex, BODY, room);
                let left = left + (room - line.width()) / 2.0;
                vec![Strip::of(line, BODY, left)]
            }
            Block::Code(code) => {
                code.lines().flat_map(|line| paragraph(&plain(line, Lettering::Code), BODY, inner)).collect()
            }
            Block::List(first, items) => {
                let item = |(index, blocks): (usize, _)| {
                    let mut item = strips(blocks, inner);
                    let marker = first.map_or("•".to_owned(), |first| format!("{}.", first + index as u64));
                    if let Some(top) = item.first_mut() {
                        let baseline = top.lines.first().map_or(BODY.size, |([_, y], _)| *y);
                        let marker = wrap(&plain(&marker, Lettering::Plain), BODY, room).into_iter();
                        top.lines.extend(marker.map(|line| ([inner - 5.0 - line.width(), baseline], line)));
                        top.gap = 1.5;
                    }
                    item
                };
                items.iter().map(Vec::as_slice).enumerate().flat_map(item).collect()
            }
            Block::Indented(blocks) => strips(blocks, inner),
            Block::Table(rows) => table(rows, left),
            Block::Figure(_) | Block::Picture(_) => Vec::from_iter(block.graphic(room).map(|(graphic, size)| {
                let place = Rect::new([left + (room - size[0]) / 2.0, 0.0], size);
                Strip { height: size[1], graphic: Some((place, graphic)), ..Strip::default() }
            })),
            Block::Room(lines) => {
                let ruled = |line: usize| Strip {
                    height: RULED_LINE,
                    rule: Some([left, TEXT_WIDTH]),
                    stays_with_the_next: line < *lines,
                    ..Strip::default()
                };
                (1..=*lines).map(ruled).collect()
            }
        };
        if let Some(first) = own.first_mut() {
            first.gap = if matches!(block, Block::Heading(2, _)) { 3.0 * GAP } else { GAP };
        }
        if let (Some(last), Block::Formula(_) | Block::Room(_)) = (all.last_mut(), block) {
            last.stays_with_the_next = true;
        }
        all.append(&mut own);
    }
    all
}

/// A page's text and rules, and its figures.
type LaidPage<'a> = (Drawing, Vec<(Rect, Graphic<'a>)>);

fn blank_page<'a>(number: usize) -> LaidPage<'a> {
    let folio = wrap(&plain(&number.to_string(), Lettering::Plain), BODY.scaled(0.9), TEXT_WIDTH);
    let items = folio.iter().flat_map(|line| line.items([(PAPER[0] - line.width()) / 2.0, PAPER[1] - 32.0])).collect();
    (Drawing::new(PAPER, Theme::Light, items), Vec::new())
}

pub(crate) fn pdf(title: &str, blocks: &[Block]) -> Result<Vec<u8>> {
    let foot = PAPER[1] - MARGIN[1];
    let mut pages = Vec::new();
    let mut page = blank_page(1);
    let mut y = MARGIN[1];
    for group in strips(blocks, 0.0).chunk_by(|strip, _| strip.stays_with_the_next) {
        let mut needed: f64 = group.iter().map(|strip| strip.gap + strip.height).sum();
        for strip in group {
            if y > MARGIN[1] && y + std::mem::take(&mut needed).max(strip.gap + strip.height) > foot {
                pages.push(std::mem::replace(&mut page, blank_page(pages.len() + 2)));
                y = MARGIN[1];
            }
            needed = 0.0;
            y += if y > MARGIN[1] { strip.gap } else { 0.0 };
            let place = |[across, down]: [f64; 2]| [MARGIN[0] + across, y + down];
            page.0.items.extend(strip.lines.iter().flat_map(|(at, line)| line.items(place(*at))));
            page.0.items.extend(strip.rule.map(|ends| Item::Lines {
                paths: vec![ends.map(|x| place([x, strip.height])).to_vec()],
                stroke: Stroke::solid(Theme::Light.colour(Ink::Muted.faded(0.5)), 0.5),
                series: None,
            }));
            page.1.extend(
                strip.graphic.map(|(rect, graphic)| (Rect { min: place(rect.min), max: place(rect.max) }, graphic)),
            );
            y += strip.height;
        }
    }
    pages.push(page);
    let whole = pages.iter().map(|(text, figures)| {
        let mut page = pdf::filled(PAPER, Graphic::Drawn(text));
        page.1.extend(figures);
        page
    });
    pdf::pages(title, &whole.collect::<Vec<_>>(), None)
}
