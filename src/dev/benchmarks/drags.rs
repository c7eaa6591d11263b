//! The time of every frame while each slider of each built-in is dragged, with each panel open.

use std::path::Path;
use std::time::Instant;

use egui::{Event, Modifiers, PointerButton, Pos2, Rect, accesskit};

use super::{middle, percentile, report};
use crate::app::App;
use crate::base::error::Result;
use crate::document::Experiment;
use crate::numerics::largest;
use crate::plots::PlotKind;
use crate::scenario::BUILTINS;

/// Where along its track a slider is held, a frame each, and then the frames that follow its release.
const PLACES: [f32; 7] = [0.5, 0.25, 0.0, 0.4, 0.7, 1.0, 0.6];
const AFTERWARDS: usize = 12;
/// Milliseconds: a frame at 120 Hz and at 60 Hz, rounded down.
const QUICK: f64 = 8.0;
const SLOW: f64 = 16.0;

/// The real window with no screen, and the time of each of its frames in milliseconds.
pub(super) struct TimedWindow {
    ctx: egui::Context,
    pub app: App,
    pub times: Vec<f64>,
}

pub(super) fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

impl TimedWindow {
    /// After `prepare` and the first few frames.
    pub(super) fn new(experiment: Experiment, prepare: impl FnOnce(&mut App)) -> Self {
        let ctx = egui::Context::default();
        let mut app = App::new(&ctx, "", Some(experiment), None);
        prepare(&mut app);
        let mut window = Self { ctx, app, times: Vec::new() };
        (0..10).for_each(|_| drop(window.frame(Vec::new())));
        window
    }

    pub(super) fn frame(&mut self, events: Vec<Event>) -> egui::PlatformOutput {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, egui::vec2(1366.0, 768.0)));
        let start = Instant::now();
        let mut output =
            self.ctx.run_ui(egui::RawInput { screen_rect, events, ..Default::default() }, |ui| self.app.show(ui));
        output.textures_delta.clear();
        self.ctx.tessellate(output.shapes, output.pixels_per_point);
        self.times.push(start.elapsed().as_secs_f64() * 1e3);
        output.platform_output
    }

    pub(super) fn sliders(&mut self) -> Vec<(String, Rect)> {
        self.ctx.enable_accesskit();
        let nodes = self.frame(Vec::new()).accesskit_update.map(|update| update.nodes).unwrap_or_default();
        self.ctx.disable_accesskit();
        let slider = |node: &accesskit::Node| {
            let bounds = node.bounds().filter(|_| node.role() == accesskit::Role::Slider)?;
            let [from, to] =
                [[bounds.x0, bounds.y0], [bounds.x1, bounds.y1]].map(|[x, y]| egui::pos2(x as f32, y as f32));
            Some((node.label()?.to_owned(), Rect::from_min_max(from, to)))
        };
        nodes.iter().filter_map(|(_, node)| slider(node)).collect()
    }

    /// Gives the frames of a drag, which is then undone.
    fn drag(&mut self, track: Rect) -> Vec<f64> {
        let at = |place: f32| track.lerp_inside([place, 0.5]);
        self.frame(vec![Event::PointerMoved(at(PLACES[0]))]);
        self.times.clear();
        self.frame(vec![button(at(PLACES[0]), true)]);
        for place in &PLACES[1..] {
            self.frame(vec![Event::PointerMoved(at(*place))]);
        }
        self.frame(vec![button(at(PLACES[PLACES.len() - 1]), false)]);
        (0..AFTERWARDS).for_each(|_| drop(self.frame(Vec::new())));
        let times = std::mem::take(&mut self.times);
        self.app.undo_everything();
        times
    }
}

pub(super) fn drags(_: &Path) -> Result<()> {
    let plots = PlotKind::ALL.iter().map(|kind| kind.id());
    // `SPRINGLAB_DRAGS=cloth,inspector` narrows it, for profiling.
    let wanted = std::env::var("SPRINGLAB_DRAGS").unwrap_or_default();
    let (mut all, mut held): (Vec<f64>, Vec<f64>) = Default::default();
    let mut repeating = 0;
    for panel in plots.chain(["theory", "inspector", "rule", "equations", "homework", "errors", "kept"]) {
        let before = all.len();
        for builtin in
            BUILTINS.iter().filter(|builtin| wanted.split(',').all(|word| ["", builtin.name, panel].contains(&word)))
        {
            let mut window = TimedWindow::new(Experiment::open(builtin.name.as_ref())?, |app| app.open_panel(panel));
            for (name, track) in window.sliders() {
                let times = window.drag(track);
                let slowest = largest(&times);
                // The second pass only tells a slow frame from a pause of the machine. The first is the one that counts.
                if slowest > SLOW {
                    let again = largest(window.drag(track));
                    repeating += u32::from(again > SLOW);
                    report(
                        &format!("  {panel}, {name} of `{}`", builtin.name),
                        slowest,
                        &format!("ms, then {again:.1}"),
                    );
                }
                held.extend(&times[..PLACES.len()]);
                all.extend(times);
            }
        }
        if all.len() > before {
            report(&format!("{panel}: 99 frames in 100 are within"), percentile(all[before..].to_vec(), 99), "ms");
        }
    }
    for (times, which) in [(held, "with the button held"), (all, "with those after its release")] {
        report(&format!("the median of {} frames {which}", times.len()), middle(times.clone()), "ms");
        report("  99 in 100 are within", percentile(times.clone(), 99), "ms");
        for limit in [QUICK, SLOW] {
            report(&format!("  over {limit} ms"), times.iter().filter(|&&time| time > limit).count() as f64, "frames");
        }
        report("  the slowest", largest(times), "ms");
    }
    report(&format!("drags with a frame over {SLOW} ms in both passes"), repeating.into(), "");
    Ok(())
}
