//! Walking through the step at the cursor a line at a time, and laying out its lines, its picture and its outcome.

use std::sync::Arc;

use egui::scroll_area::ScrollSource;
use egui::{Button, DragValue, Key, Modifiers, Rect, ScrollArea, Ui, UiBuilder, Vec2, vec2};

use super::outcome::Outcome;
use super::sheet::{self, ExplainedStep};
use super::{Look, lines};
use crate::app::field::dragged;
use crate::app::figure_view::FigureView;
use crate::app::lessons::set_type_size;
use crate::app::session::Session;
use crate::app::theme::{self, em};
use crate::base::i18n::{Lang, tr};
use crate::figure::Figure;
use crate::plots::{self, Curves, Inspection, View};

/// The widths, in type sizes, from which the outcome stands beside the lines of one method and of two.
const WIDE: [f32; 2] = [52.0, 100.0];
/// Below this width everything stands in one column.
const NARROW: f32 = 33.0;
/// The least width of the picture, and its height where it follows the lines, in type sizes.
const PICTURE: Vec2 = vec2(12.0, 18.0);
const GAP: f32 = 12.0;
/// Frames.
const LONGEST_WAIT: u32 = 20;
/// In a hall the lines shrink to this part of the type size, and then scroll.
const SMALLEST: f32 = 0.6;

#[derive(Default)]
pub(super) struct Walk {
    sheet: Option<ExplainedStep>,
    /// Frames for which the sheet has been out of date.
    waited: u32,
    last_frame: Option<Seen>,
    slide: Option<Slide>,
    curves: Curves,
}

struct Seen {
    cursor: u64,
    is_playing: bool,
    choices: Inspection,
}

/// How the lines fit a hall's screen.
struct Slide {
    room: Vec2,
    /// The type size of lines that need the whole room. It only shrinks, so that they hold still from step to step.
    alone_at: Option<f32>,
}

/// Where the parts stand. A picture or an outcome that has no place of its own follows the lines.
struct Places {
    lines: Rect,
    picture: Option<Rect>,
    outcome: Option<Rect>,
}

impl Walk {
    /// Gives the next step's number when the user walks on past the last line.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        view: &mut View,
        lanes: &[usize],
        look: Look,
    ) -> Option<u64> {
        let now = session.timeline().now();
        let key = sheet::Key {
            step: now.step(),
            lanes: lanes.to_vec(),
            digits: view.inspector.digits(),
            lang: Lang::current(),
        };
        let of_this_run = self.sheet.as_ref().filter(|sheet| Arc::ptr_eq(&sheet.setup, now.setup()));
        let is_current = of_this_run.is_some_and(|sheet| sheet.key == key);
        let same_but_for_the_step =
            of_this_run.is_some_and(|sheet| sheet::Key { step: key.step, ..sheet.key.clone() } == key);
        // A step that the user moves to starts with its results hidden. A beat or an undo brings its own line.
        let has_moved = self.last_frame.as_ref().is_some_and(|seen| {
            seen.cursor != session.step() && seen.choices == session.view.inspector && !seen.is_playing
        });
        if has_moved && of_this_run.is_some() && !session.is_playing() {
            view.inspector.line = view.inspector.line.map(|_| 0);
        }
        // While a drag or a seek takes each frame's time, the last step stays on show under its own number.
        let can_wait = view.inspector.line.is_none() && session.is_busy() && self.waited < LONGEST_WAIT;
        self.waited = if !is_current && can_wait { self.waited + 1 } else { 0 };
        if self.waited > 0 {
            ui.ctx().request_repaint();
        }
        let kept = self.sheet.take().filter(|_| is_current || self.waited > 0);
        let is_fresh = kept.is_none();
        let sheet = kept.unwrap_or_else(|| ExplainedStep::new(now, key));

        let next = ui.horizontal_wrapped(|ui| heading(ui, &sheet, view, look)).inner;
        for why in &sheet.stopped {
            ui.colored_label(ui.visuals().warn_fg_color, why);
        }
        let mut scroll = self.last_frame.as_ref().is_none_or(|seen| seen.choices.line != view.inspector.line);
        if !sheet.sides.is_empty() {
            ui.add_space(GAP / 2.0);
            let contents = Contents {
                sheet: &sheet,
                outcome: Outcome::of(&sheet),
                worked: view.inspector.line.map(|worked| worked.min(sheet.rows.len())),
                figure: look.has_picture.then(|| self.picture(session, view)),
                look,
            };
            let room = ui.available_size();
            self.slide.take_if(|slide| !look.is_presenting || slide.room != room || !same_but_for_the_step);
            if look.is_presenting && (is_fresh || self.slide.is_none()) {
                let alone_at = contents.fit(ui, self.slide.as_ref().and_then(|slide| slide.alone_at));
                self.slide = Some(Slide { room, alone_at });
                scroll = true;
            }
            match self.slide.as_ref().and_then(|slide| slide.alone_at) {
                Some(size) => contents.show_alone(ui, size, scroll),
                None => contents.show(ui, scroll),
            }
        }
        self.sheet = Some(sheet);
        self.last_frame =
            Some(Seen { cursor: session.step(), is_playing: session.is_playing(), choices: view.inspector.clone() });
        next
    }

    /// The construction of the step, where the plots that would show it are out of view.
    fn picture(&mut self, session: &Session, view: &View) -> Figure {
        self.curves.patience = Some(0);
        let mut figure = plots::figure(session.runs(), &view.of_the_inspected_step(), &mut self.curves);
        // The lines beside it have the methods' names in the same inks.
        figure.columns.iter_mut().for_each(|column| column.heading = None);
        Figure { legend: crate::figure::LegendPlace::None, ..figure }
    }
}

/// The step's name, and the keys and buttons that walk through it. Gives the next step's number past the last line.
fn heading(ui: &mut Ui, sheet: &ExplainedStep, view: &mut View, look: Look) -> Option<u64> {
    let (scenario, step, rows) = (&sheet.setup.scenario, sheet.key.step, sheet.rows.len());
    if let ([only], true) = (&sheet.sides[..], look.is_presenting) {
        ui.label(theme::bold(&only.name).color(theme::colour(ui, only.ink)));
    }
    ui.label(theme::bold(tr!(step_from_to, from = step, to = step + 1)));
    if let Some(name) = &scenario.system().chosen_particle {
        ui.label(crate::base::error::quote(name).trim_matches('`'));
    }
    let listening = !ui.ctx().text_edit_focused() && !egui::Popup::is_any_open(ui.ctx());
    let [mut up, mut down] = [Key::ArrowUp, Key::ArrowDown]
        .map(|key| if listening { ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) } else { 0 });
    if up + down > 0 {
        // Or egui would also move the focus to the control above or below.
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    let worked = view.inspector.line.map(|worked| worked.min(rows));
    let (forward, can_go_on) = match worked {
        None => (tr!(walk_through), true),
        Some(worked) if worked < rows => (tr!(next_line), true),
        Some(_) => (tr!(next_step), step < scenario.steps()),
    };
    if !look.is_presenting {
        ui.separator();
        let button = Button::new(format!("↑ {}", tr!(previous_line)));
        up += usize::from(ui.add_enabled(worked != Some(0), button).clicked());
        let button = Button::new(format!("↓ {forward}")).min_size(vec2(130.0, 0.0));
        down += usize::from(ui.add_enabled(can_go_on, button).clicked());
        if ui.add_enabled(worked.is_some(), Button::new(tr!(whole_step))).clicked() {
            view.inspector.line = None;
        }
        options(ui, view);
    }
    if down > 0 {
        view.inspector.line = Some(worked.map_or(down - 1, |worked| worked + down).min(rows));
    } else if up > 0 {
        view.inspector.line = Some(worked.unwrap_or(rows).saturating_sub(up));
    }
    (down > 0 && can_go_on && worked == Some(rows)).then_some(step + 1)
}

fn options(ui: &mut Ui, view: &mut View) {
    // The label stays beside its box.
    if ui.available_size_before_wrap().x < 8.0 * em(ui) {
        ui.end_row();
    } else {
        ui.separator();
    }
    let label = ui.label(tr!(digits));
    dragged(ui, DragValue::new(&mut view.inspector.digits).range(Inspection::DIGITS).speed(0.05)).labelled_by(label.id);
}

/// What stands under the heading.
struct Contents<'a> {
    sheet: &'a ExplainedStep,
    outcome: Outcome<'a>,
    worked: Option<usize>,
    figure: Option<Figure>,
    look: Look,
}

impl Contents<'_> {
    fn places(&self, ui: &Ui) -> Places {
        let (room, em, sides) = (ui.available_rect_before_wrap(), em(ui), self.sheet.sides.len());
        if room.width() < NARROW * em {
            return Places { lines: room, picture: None, outcome: None };
        }
        let needed = self.outcome.size(ui) + vec2(2.0 * GAP + ui.spacing().scroll.allocated_width(), GAP);
        let height = needed.y.min(0.48 * room.height());
        let (lines, picture, outcome);
        if room.width() > WIDE[sides - 1] * em {
            let rest;
            (lines, rest) = room.split_left_right_at_fraction(if sides == 1 { 0.6 } else { 0.66 });
            (picture, outcome) =
                rest.split_top_bottom_at_y(if self.look.has_picture { room.bottom() - height } else { room.top() });
        } else {
            // The outcome has the width that it needs, and the picture what is left.
            let beside = (room.width() - needed.x).min(0.55 * room.width());
            let beside = if self.look.has_picture && beside >= PICTURE.x * em { beside } else { 0.0 };
            // Short methods leave room for a taller picture.
            let is_tall = beside > 0.0 && self.sheet.rows.len() <= 4 && !self.look.is_presenting;
            let rest;
            (lines, rest) =
                room.split_top_bottom_at_y(room.bottom() - if is_tall { 0.45 * room.height() } else { height });
            (picture, outcome) = rest.split_left_right_at_x(room.left() + beside);
        }
        Places {
            lines: Rect::from_min_max(lines.min, lines.max - Vec2::splat(GAP / 2.0)),
            picture: picture.is_positive().then_some(picture),
            outcome: Some(outcome.shrink2(vec2(GAP, 2.0))),
        }
    }

    fn show(&self, ui: &mut Ui, scroll: bool) {
        let places = self.places(ui);
        let mut part = |name: &str, rect: Rect| ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
        scrolling(&mut part("lines", places.lines), |ui| {
            ui.scope(|ui| lines::show(ui, self.sheet, self.worked, scroll));
            if places.picture.is_none() && self.look.has_picture && !self.look.is_presenting {
                ui.allocate_ui(vec2(ui.available_width(), PICTURE.y * em(ui)), |ui| self.picture(ui));
            }
            if places.outcome.is_none() && !self.look.is_presenting {
                self.outcome(ui);
            }
        });
        if let Some(rect) = places.picture {
            self.picture(&mut part("plane", rect));
        }
        if let Some(rect) = places.outcome {
            scrolling(&mut part("outcome", rect), |ui| self.outcome(ui));
        }
        ui.advance_cursor_after_rect(ui.available_rect_before_wrap());
    }

    /// For a hall: `None` if every line fits in its usual place, or else the size at which they fit the whole room.
    fn fit(&self, ui: &mut Ui, before: Option<f32>) -> Option<f32> {
        let (room, usual, em) = (ui.available_rect_before_wrap(), self.places(ui), em(ui));
        let mut fits = |place: Rect, size: f32, with_errors: bool| {
            let builder = UiBuilder::new().id_salt(("trial", size.to_bits(), with_errors)).max_rect(place);
            let trial = &mut ui.new_child(builder.invisible());
            set_type_size(trial, size);
            lines::show(trial, self.sheet, None, false);
            if with_errors {
                self.outcome.show_in_brief(trial);
            }
            trial.min_rect().height() <= place.height()
        };
        if before.is_none() && usual.outcome.is_some() && fits(usual.lines, em, false) {
            return None;
        }
        let mut size = before.unwrap_or(em);
        while size > SMALLEST * em && !fits(room, size, true) {
            size = (0.97 * size).floor();
        }
        Some(size)
    }

    fn show_alone(&self, ui: &mut Ui, size: f32, scroll: bool) {
        scrolling(ui, |ui| {
            set_type_size(ui, size);
            lines::show(ui, self.sheet, self.worked, scroll);
            if self.is_complete() {
                self.outcome.show_in_brief(ui);
            }
            // Of a whole step that is too long even so, the result matters most.
            if scroll && self.worked.is_none() {
                ui.scroll_to_rect(ui.min_rect().with_min_y(ui.min_rect().bottom() - 1.0), None);
            }
        });
    }

    fn is_complete(&self) -> bool {
        self.worked.is_none_or(|worked| worked == self.sheet.rows.len())
    }

    fn picture(&self, ui: &mut Ui) {
        let Some(figure) = &self.figure else { return };
        // It is only to be looked at, so a swipe across it goes to what scrolls behind.
        ui.disable();
        ui.set_opacity(1.0);
        FigureView::new(egui::Id::unique("inspector plane"), figure, self.look.style).show(ui);
    }

    fn outcome(&self, ui: &mut Ui) {
        if self.is_complete() {
            self.outcome.show(ui);
        } else if !self.look.is_presenting {
            ui.add_space(GAP);
            ui.add(egui::Label::new(tr!(work_out_the_next_line_first)).wrap());
        }
    }
}

fn scrolling(ui: &mut Ui, show: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false).scroll_source(ScrollSource::ALL).show(ui, show);
}
