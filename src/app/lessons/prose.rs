//! A lesson's Markdown in the window, with typeset formulas.

use std::ops::Range;
use std::sync::Arc;

use egui::{Color32, FontId, Frame, Label, Margin, OutputCommand, RichText, TextStyle, Ui};
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::app::formula::{self, FormulaLabel};
use crate::app::theme;
use crate::document::lesson::{Pictures, is_web_link, parser, plain_words};
use crate::figure::{Illustration, Ink};

/// A line must not start with one of these.
const CLOSING: &str = ",.;:?)，。；：、？）";
/// Nor with a unit that belongs to the number before it.
const UNITS: [&str; 8] = ["m", "s", "ms", "kg", "N", "J", "Hz", "rad"];
/// Points that the frame of a table takes across.
const TABLE_FRAME: f32 = 20.0;
const NO_BREAK: &str = "\u{a0}";
/// Emphasis that ends in a mark closes only before a space or another mark, such as the `&` of this space of no width.
const NO_WIDTH: &str = "&#8203;";

/// The viewer leaves a whole empty line between blocks, runs displayed formulas into the text and
/// makes code a text box that takes the keyboard, so it is given running text only.
#[derive(Debug, PartialEq)]
enum Passage {
    Text(String),
    Code(String),
    Formula(String),
    /// Its address and its description.
    Picture(String, String),
}

/// Cuts Markdown into blocks. A picture that the lesson does not hold becomes its description.
fn blocks(markdown: &str, pictures: &Pictures) -> Vec<Passage> {
    let mut blocks = Vec::new();
    let mut text = String::new();
    let mut from = 0;
    let mut depth = 0;
    let mut waiting = Vec::new();
    // Each block is parsed alone, so it needs the definitions of its own links.
    let mut definitions = String::new();
    for (event, span) in parser(markdown).into_offset_iter() {
        let words = || plain_words(&markdown[span.clone()]);
        let mut swap = |span: Range<usize>, new: &str| {
            // What has been swapped whole, such as code, takes no changes inside.
            if span.start >= from {
                text += &markdown[from..span.start];
                text += new;
                from = span.end;
            }
        };
        let mut apart = None;
        match &event {
            Event::Start(Tag::CodeBlock(_)) if depth == 0 => {
                swap(span.clone(), "");
                apart = Some(Passage::Code(words().trim_end().to_owned()));
            }
            Event::DisplayMath(tex) if depth == 1 => {
                swap(span.clone(), "");
                apart = Some(Passage::Formula(tex.to_string()));
            }
            Event::Start(Tag::Image { dest_url, .. }) if pictures.get(dest_url).is_some() => {
                swap(span.clone(), "");
                // Inside a list or a table, it follows the whole of that.
                waiting.push(Passage::Picture(dest_url.to_string(), words()));
            }
            Event::Start(Tag::Image { .. }) => swap(span.clone(), &words()),
            Event::Start(Tag::Link { id, dest_url, .. }) if !id.is_empty() => {
                definitions += &format!("\n\n[{id}]: <{dest_url}>");
            }
            Event::InlineMath(tex) => {
                let rest = &markdown[span.end..];
                let unit = spaced_unit(rest);
                let mark = rest[unit..].chars().next().filter(|&mark| CLOSING.contains(mark));
                let end = unit + mark.map_or(0, char::len_utf8);
                // The space before the next word goes with the formula, or a line could start with it.
                let has_a_space =
                    rest[end..].strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_alphabetic));
                let tail = &rest[..end + usize::from(has_a_space)];
                if !tail.is_empty() {
                    let set = tail.replace('·', r"}{\cdot}\text{").replace('²', r"}^2\text{");
                    // Set close, a Chinese full stop reads as a subscript zero.
                    let set = set.replace('。', r"\,。");
                    swap(span.start..span.end + tail.len(), &format!(r"${tex}\text{{{set}}}$"));
                }
            }
            Event::Text(_) => {
                for at in markdown[span.clone()].match_indices(' ').map(|(at, _)| span.start + at) {
                    if markdown[..at].ends_with(char::is_numeric) && spaced_unit(&markdown[at..]) > 0 {
                        swap(at..at + 1, NO_BREAK);
                    }
                }
            }
            // The viewer may break a line wherever the style changes, so a closing mark takes the style of its word.
            Event::End(end @ (TagEnd::Emphasis | TagEnd::Strong))
                if let Some(mark) = markdown[span.end..].chars().next().filter(|&mark| CLOSING.contains(mark)) =>
            {
                let start = span.end - if *end == TagEnd::Strong { 2 } else { 1 };
                swap(start..span.end + mark.len_utf8(), &format!("{mark}{}{NO_WIDTH}", &markdown[start..span.end]));
            }
            // The viewer's italics lean into the next word, and its columns touch.
            Event::End(TagEnd::Emphasis) if markdown[span.end..].starts_with(' ') => swap(span.end..span.end, NO_BREAK),
            Event::End(TagEnd::TableCell) if !span.is_empty() => {
                let end = span.start + markdown[span.clone()].trim_end().len();
                swap(end..end, &NO_BREAK.repeat(2));
            }
            Event::End(_) if depth == 1 => swap(span.end..span.end, ""),
            _ => {}
        }
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        if apart.is_some() || depth == 0 {
            let text = std::mem::take(&mut text);
            let definitions = std::mem::take(&mut definitions);
            blocks.extend((!text.trim().is_empty()).then(|| Passage::Text(text.trim().to_owned() + &definitions)));
            blocks.append(&mut waiting);
            blocks.extend(apart);
        }
    }
    blocks
}

/// The bytes of a space and a unit such as `m/s²` at the start of `text`, or 0.
fn spaced_unit(text: &str) -> usize {
    let Some(rest) = text.strip_prefix(' ') else { return 0 };
    let word = rest.split(|c: char| !(c.is_ascii_alphabetic() || "/·²⁻".contains(c))).next().unwrap_or_default();
    if word.split(['/', '·']).all(|part| UNITS.contains(&part.trim_end_matches('²'))) { 1 + word.len() } else { 0 }
}

/// On white, which most drawings assume. It grows with the type, so that a slide can shrink it to fit.
fn picture(ui: &mut Ui, picture: &Arc<Illustration>, description: &str, type_size: f32) {
    type Painted = (Arc<Illustration>, Result<egui::TextureHandle, String>);
    /// Only the pictures that were shown last keep their textures.
    const KEPT: usize = 16;
    let slot = egui::Id::unique("lesson pictures");
    let mut painted: Vec<Painted> = ui.data(|data| data.get_temp(slot)).unwrap_or_default();
    let known = painted.iter().position(|(known, _)| Arc::ptr_eq(known, picture)).map(|place| painted.remove(place).1);
    let texture = known.unwrap_or_else(|| {
        let pixels = picture.pixels(1400).map_err(|error| error.to_string())?;
        let image =
            egui::ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], &pixels);
        let smooth = egui::TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
        Ok(ui.ctx().load_texture("lesson picture", image, smooth))
    });
    painted.insert(0, (Arc::clone(picture), texture.clone()));
    painted.truncate(KEPT);
    ui.data_mut(|data| data.insert_temp(slot, painted));
    let natural = egui::Vec2::from(picture.size) * type_size / 16.0;
    let size = natural * (ui.available_width() / natural.x).min(16.0 * type_size / natural.y).min(1.0);
    ui.vertical_centered(|ui| match texture {
        Ok(texture) => ui.add(egui::Image::new((texture.id(), size)).bg_fill(Color32::WHITE).alt_text(description)),
        Err(fault) => ui.label(format!("{description} ({fault})")),
    });
}

/// Makes `size` points the body size of `ui`, with the other styles in proportion.
pub(in crate::app) fn set_size(ui: &mut Ui, size: f32) {
    let factor = size / theme::em(ui);
    for font in ui.style_mut().text_styles.values_mut() {
        font.size = (2.0 * font.size * factor).round() / 2.0;
    }
}

pub(super) fn show(ui: &mut Ui, markdown: &str, pictures: &Pictures) {
    let size = theme::em(ui);
    let width = ui.available_width();
    let formula = move |ui: &mut Ui, tex: &str, inline: bool| {
        let formula = FormulaLabel::new(tex).display(!inline);
        let ems = formula::layout(ui, tex, !inline).map_or(0.0, |typeset| typeset.width);
        ui.add(if 1.2 * size * ems > width { formula.size(0.95 * width / ems) } else { formula });
    };
    for (index, block) in blocks(markdown, pictures).iter().enumerate() {
        ui.push_id((markdown, index), |ui| match block {
            Passage::Text(text) => {
                ui.spacing_mut().item_spacing.y = 0.0;
                // The viewer has no bold face, only this colour.
                ui.visuals_mut().widgets.active.fg_stroke.color = ui.visuals().hyperlink_color;
                // It would hide a wide table's last columns behind a scroll bar.
                let needed = table_width(ui, text, size);
                if needed > (width - TABLE_FRAME).max(0.0) {
                    set_size(ui, (size * ((width - TABLE_FRAME) / needed).max(0.5)).floor());
                }
                let view = |ui: &mut Ui, text: &str| {
                    CommonMarkViewer::new().render_math_fn(Some(&formula)).show(
                        ui,
                        &mut CommonMarkCache::default(),
                        text,
                    );
                };
                match items(text) {
                    Some((first, items)) => (0..).zip(&items).for_each(|(place, item): (u64, _)| {
                        list_item(ui, first.map(|first| first + place), |ui| view(ui, item))
                    }),
                    None => view(ui, text),
                }
            }
            Passage::Formula(tex) => {
                drop(ui.vertical_centered(|ui| ui.add(FormulaLabel::new(tex).display(true).fit_width())))
            }
            Passage::Code(code) => listing(ui, code),
            Passage::Picture(address, description) => {
                pictures.get(address).into_iter().for_each(|found| picture(ui, found, description, size))
            }
        });
        ui.add_space(0.2 * size);
    }
    // A lesson may come from anyone, so its links open web pages and mail, never files or programs.
    ui.ctx().output_mut(|output| {
        output.commands.retain(|command| !matches!(command, OutputCommand::OpenUrl(link) if !is_web_link(&link.url)));
    });
}

/// If `markdown` is a list: its first number, if it has numbers, and the Markdown of each item. What follows the list
/// defines its links.
fn items(markdown: &str) -> Option<(Option<u64>, Vec<String>)> {
    let mut events = parser(markdown).into_offset_iter();
    let (Event::Start(Tag::List(first)), list) = events.next()? else { return None };
    let mut end = 0;
    let outermost = events.filter_map(|(event, span)| {
        (event == Event::Start(Tag::Item) && span.start >= end).then_some(())?;
        end = span.end;
        let item = &markdown[span];
        let inside =
            item.trim_start().trim_start_matches(|c: char| c.is_ascii_digit()).get(1..)?.trim_start_matches(' ');
        let indent = " ".repeat(item.len() - inside.len());
        let lines: Vec<&str> = inside.lines().map(|line| line.strip_prefix(&indent).unwrap_or(line)).collect();
        Some(format!("{}\n\n{}", lines.join("\n"), &markdown[list.end..]).trim_end().to_owned())
    });
    Some((first, outermost.collect()))
}

/// An item of a list. The viewer leaves no space between items, and sets a bullet or a number above the middle of its line.
fn list_item(ui: &mut Ui, number: Option<u64>, item: impl FnOnce(&mut Ui)) {
    let size = theme::em(ui);
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let colour = ui.visuals().hyperlink_color;
        if let Some(number) = number {
            ui.colored_label(colour, format!("{number}.{NO_BREAK}"));
        } else {
            let (_, place) = ui.allocate_space(egui::vec2(0.8 * size, ui.text_style_height(&TextStyle::Body)));
            ui.painter().circle_filled(place.left_center() + egui::vec2(0.2 * size, 0.08 * size), 0.16 * size, colour);
        }
        ui.vertical(item);
    });
    ui.add_space(0.35 * size);
}

/// About how wide the columns of a table are in type of `size`; 0 if `markdown` is not a table.
fn table_width(ui: &Ui, markdown: &str, size: f32) -> f32 {
    let words = |text: &str, font| ui.painter().layout_no_wrap(text.to_owned(), font, Color32::PLACEHOLDER).size().x;
    let mut columns = Vec::<f32>::new();
    let mut column = 0;
    let mut cell = 0.0;
    for event in parser(markdown).skip_while(|event| !matches!(event, Event::Start(Tag::Table(_)))) {
        match event {
            Event::Start(Tag::TableHead | Tag::TableRow) => column = 0,
            // The viewer starts each cell with two spaces.
            Event::Start(Tag::TableCell) => cell = 0.6 * size,
            Event::Text(text) => cell += words(&text, FontId::proportional(size)),
            Event::Code(text) => cell += words(&text, FontId::monospace(size)),
            Event::InlineMath(tex) => {
                cell += 1.2 * size * formula::layout(ui, &tex, false).map_or(0.0, |typeset| typeset.width)
            }
            Event::End(TagEnd::TableCell) => {
                columns.resize(columns.len().max(column + 1), 0.0);
                columns[column] = columns[column].max(cell);
                column += 1;
            }
            _ => {}
        }
    }
    columns.iter().sum()
}

/// Code, made a little smaller if that keeps its lines whole.
fn listing(ui: &mut Ui, code: &str) {
    let frame = Frame::new().fill(theme::colour(ui, Ink::Text).gamma_multiply(0.07)).corner_radius(4.0);
    frame.inner_margin(Margin::symmetric(8, 4)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let mut font = TextStyle::Monospace.resolve(ui.style());
        let natural = ui.painter().layout_no_wrap(code.to_owned(), font.clone(), ui.visuals().text_color()).size().x;
        font.size = (2.0 * font.size * (ui.available_width() / (natural + 4.0)).clamp(0.75, 1.0)).floor() / 2.0;
        ui.add(Label::new(RichText::new(code).font(font)).wrap());
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocks(markdown: &str) -> Vec<Passage> {
        super::blocks(markdown, &Pictures::default())
    }

    #[test]
    fn units_stay_with_their_numbers() {
        let kept = "3\u{a0}m/s, 4 more, $g = 10\\text{ m/s}^2\\text{.}$";
        assert_eq!(blocks("3 m/s, 4 more, $g = 10$ m/s²."), [Passage::Text(kept.to_owned())]);
        assert_eq!(blocks("```\n3 m\n```"), [Passage::Code("3 m".to_owned())]);
    }

    #[test]
    fn a_closing_mark_stays_with_an_emphasised_word() {
        let [Passage::Text(text)] = &blocks("这叫**进动**。它很慢")[..] else { panic!() };
        let mut emphasised = parser(text).skip_while(|event| *event != Event::Start(Tag::Strong)).skip(1);
        assert_eq!(emphasised.next(), Some(Event::Text("进动。".into())));
    }

    #[test]
    fn each_item_of_a_list_keeps_its_own_lists_and_links() {
        let list = "- one\n  - inner\n- [two][1]\n\n[1]: <https://example.org>";
        assert_eq!(items("3. one\n4. two"), Some((Some(3), vec!["one".to_owned(), "two".to_owned()])));
        let (_, items) = items(list).unwrap();
        assert!(items.len() == 2 && items[0].starts_with("one\n- inner\n"), "{items:?}");
        assert!(parser(&items[1]).any(|event| matches!(event, Event::Start(Tag::Link { .. }))), "{items:?}");
    }

    #[test]
    fn formulas_and_code_stand_apart_and_pictures_become_words() {
        let markdown = "So $a$, then $$b$$ and ![a cat](file:///cat.png).\n\n```\nx += v\n```\n\n- [one][1]\n- two\n\n[1]: https://example.org";
        let text = |text: &str| Passage::Text(text.to_owned());
        assert_eq!(
            blocks(markdown),
            [
                text(r"So $a\text{, }$then"),
                Passage::Formula("b".to_owned()),
                text("and a cat."),
                Passage::Code("x += v".to_owned()),
                text("- [one][1]\n- two\n\n[1]: <https://example.org>"),
            ]
        );
    }
}
