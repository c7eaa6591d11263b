//! How quickly the window and the exports answer.

use std::path::Path;
use std::time::Instant;

use super::stepping::{FIVE, sheet};
use super::{builtin, execute, forget_peak_memory, median, peak_memory, report};
use crate::app::App;
use crate::base::error::Result;
use crate::base::progress::{Budget, Progress};
use crate::document::export::{self, Output};
use crate::document::{Experiment, FigureSettings};
use crate::plots::{self, Curves, PlotKind, View};
use crate::run::Timeline;
use crate::scenario::{BUILTINS, Scenario};

/// The real window, with no screen.
struct Window {
    ctx: egui::Context,
    app: App,
    size: [f32; 2],
    /// Seconds from one frame to the next.
    pace: f32,
}

impl Window {
    fn new(scenario: Scenario, step: Option<u64>) -> Self {
        let ctx = egui::Context::default();
        let view = View { step, ..View::opening(&scenario) };
        let settings = Some(FigureSettings { view, ..FigureSettings::default() });
        let app = App::new(&ctx, "", Some(Experiment { settings, ..Experiment::of(scenario) }), None);
        Self { ctx, app, size: [1280.0, 800.0], pace: 0.1 }
    }

    /// The frame in which a key is pressed.
    fn press(&mut self, key: egui::Key, modifiers: egui::Modifiers) -> bool {
        self.frame(vec![egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }])
    }

    /// One frame, up to its triangles. True if it asks for another.
    fn frame(&mut self, events: Vec<egui::Event>) -> bool {
        let Self { ctx, app, size, pace } = self;
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, (*size).into()));
        let input = egui::RawInput { screen_rect, events, predicted_dt: *pace, ..Default::default() };
        let mut output = ctx.run_ui(input, |ui| app.show(ui));
        output.textures_delta.clear();
        ctx.tessellate(output.shapes, output.pixels_per_point);
        ctx.has_requested_repaint()
    }
}

/// A whole frame with the run complete.
fn frame(scenario: Scenario) -> Result<f64> {
    let mut window = Window::new(scenario, None);
    while window.frame(Vec::new()) {}
    median(51, || Ok(window.frame(Vec::new())))
}

/// Plays the first four seconds of every built-in at 60 frames a second, in each way of looking at it. Every frame counts.
pub(super) fn screens(_: &Path) -> Result<()> {
    use egui::{Key, Modifiers};
    let ways = [
        ("as it opens", Key::Z, Modifiers::NONE),
        ("with the step close up", Key::S, Modifiers::NONE),
        ("with every local error", Key::S, Modifiers::SHIFT),
    ];
    for (size, (way, key, modifiers)) in
        [[1024.0, 768.0], [1920.0, 1080.0]].into_iter().flat_map(|size| ways.map(|way| (size, way)))
    {
        let mut times: Vec<(f64, &str)> = Vec::new();
        for builtin in BUILTINS {
            let mut window =
                Window { size, pace: 1.0 / 60.0, ..Window::new(Scenario::builtin(builtin.name)?, Some(0)) };
            while window.frame(Vec::new()) {}
            times.push((median(1, || Ok(window.press(key, modifiers)))?, builtin.name));
            times.push((median(1, || Ok(window.press(Key::Space, Modifiers::NONE)))?, builtin.name));
            for _ in 0..240 {
                times.push((median(1, || Ok(window.frame(Vec::new())))?, builtin.name));
            }
        }
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [middle, most, slowest] = [0.5, 0.99, 1.0].map(|part| times[(part * (times.len() - 1) as f64) as usize]);
        report(&format!("a frame of playback at {}×{}, {way}", size[0], size[1]), middle.0, "ms");
        report("  99 in 100 are within", most.0, "ms");
        report(&format!("  the slowest of {}, which is of `{}`", times.len(), slowest.1), slowest.0, "ms");
        report("  over 16 ms", times.iter().filter(|time| time.0 > 16.0).count() as f64, "frames");
    }
    Ok(())
}

/// Presses Space, and lets an hour pass.
pub(super) fn playback(_: &Path) -> Result<()> {
    let cloth = [("methods", "verlet"), ("cloth.rows", "8"), ("cloth.columns", "8"), ("track", "c4r8")];
    for (name, changes) in [("undamped", &[("dt", "1/600")][..]), ("cloth", &cloth)] {
        let mut window = Window::new(builtin(name, changes)?.with("duration", "3601")?, Some(0));
        window.press(egui::Key::Space, egui::Modifiers::NONE);
        for minute in 1..=60 {
            forget_peak_memory();
            if !(0..600).all(|_| window.frame(Vec::new())) {
                return Err(crate::Error::system("playback stopped"));
            }
            if [1, 10, 30, 60].contains(&minute) {
                report(&format!("peak memory in minute {minute} of playing `{name}`"), peak_memory(), "MB");
            }
        }
    }
    Ok(())
}

pub(super) fn slider(_: &Path) -> Result<()> {
    let scenario = builtin("oscillator", &[("dt", "0.001"), ("steps", "10000")])?;
    let mut timeline = Timeline::new(&scenario);
    let mut curves = Curves::default();
    let mut damping = 2.0;
    let mut recompute = |plot: bool| {
        damping += 0.001;
        timeline.change(&scenario.edit(|edit| edit.set("damping", damping))?, Budget::UNLIMITED);
        timeline.seek(u64::MAX, Budget::UNLIMITED);
        Ok(plot.then(|| plots::figure((&timeline, &Default::default()), &View::default(), &mut curves)))
    };
    report("edit the scenario and recompute five lanes of 10,000 steps", median(101, || recompute(false))?, "ms");
    report("  and remake every curve", median(101, || recompute(true))?, "ms");
    report("a frame with 30 steps on the plots", frame(builtin("oscillator", &[])?)?, "ms");
    for (what, name, dt) in [("smooth", "oscillator", "3e-6"), ("dense", "undamped", "1/60")] {
        report(
            &format!("a frame with a million steps on the plots, {what}"),
            frame(builtin(name, &[("dt", dt), ("steps", "1e6")])?)?,
            "ms",
        );
    }
    report("a frame of five 64×64 cloths, drawing alone", frame(sheet(64, FIVE, 400)?)?, "ms");
    Ok(())
}

pub(super) fn seek(_: &Path) -> Result<()> {
    // The default scenario decays into subnormal numbers, which processors are slow at. Flushing them to zero would change
    // the result.
    for name in ["undamped", "oscillator"] {
        forget_peak_memory();
        let mut timeline = Timeline::new(&builtin(name, &[("steps", "1e7")])?);
        let start = Instant::now();
        timeline.run_ahead(Budget::UNLIMITED);
        report(&format!("compute ten million steps of `{name}` in five lanes"), start.elapsed().as_secs_f64(), "s");
        let mut slowest: f64 = 0.0;
        for index in 1..=200_u64 {
            slowest = slowest.max(median(1, || Ok(timeline.seek(index * 6_180_339 % 10_000_000, Budget::UNLIMITED)))?);
        }
        report("  the slowest of 200 scattered seeks", slowest, "ms");
        report("  peak memory of the process", peak_memory(), "MB");
    }
    Ok(())
}

pub(super) fn history(_: &Path) -> Result<()> {
    for (side, steps) in [(64, 12_000), (200, 1500)] {
        forget_peak_memory();
        let mut timeline = Timeline::new(&sheet(
            side,
            "linear-damping,reciprocal-damping,semi-implicit-euler,verlet,position-verlet",
            steps,
        )?);
        for fraction in [2, 1] {
            timeline.seek(steps / fraction, Budget::UNLIMITED);
            report(
                &format!("peak memory, five lanes of {side}×{side} cloth at step {}", steps / fraction),
                peak_memory(),
                "MB",
            );
        }
    }
    Ok(())
}

pub(super) fn maps(_: &Path) -> Result<()> {
    let scenario = builtin("oscillator", &[])?;
    let view = View { kind: PlotKind::Stability, ..View::default() };
    let settings = FigureSettings { view, ..FigureSettings::default() };
    let time = median(11, || export::render(&scenario, &settings, Output::Csv { wide: false }, &Progress::default()))?;
    report("five 256×256 stability maps with their outlines", time, "ms");
    Ok(())
}

pub(super) fn export(program: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let time = |arguments: &str, runs: usize| median(runs, || execute(program, arguments, folder.path()));
    report("a five-method drift PDF, whole process", time("plot oscillator --kind drift --out a.pdf", 21)?, "ms");
    execute(program, "plot oscillator --kind drift --out a.py", folder.path())?;
    if let Ok(peer) = median(5, || execute(Path::new("python3"), "a.py b.pdf", folder.path())) {
        report("  the same figure by matplotlib, whole process", peer, "ms");
    }
    report("  the process doing nothing (`--version`)", time("--version", 21)?, "ms");
    report(
        "an SVG of five lanes of a million steps, whole process",
        time("plot undamped --steps 1e6 --out a.svg", 3)?,
        "ms",
    );
    report("  its size", folder.path().join("a.svg").metadata()?.len() as f64 / 1024.0, "KB");
    Ok(())
}
