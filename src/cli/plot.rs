//! `springlab plot`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::Value as Json;

use super::options::{ScenarioArguments, count};
use super::output;
use super::words::{self, WordFlags};
use crate::base::error::{Error, Result, quote};
use crate::base::files;
use crate::base::i18n::{Lang, tr};
use crate::base::text::names;
use crate::document::export::{self, Output};
use crate::document::{FigureSettings, Origin};
use crate::figure::{BYTE_ORDER_MARK, Figure, Format, Look, Size};
use crate::formula;
use crate::plots::{Family, PlotKind, Spacing, View, scene};
use crate::run::Setup;
use crate::scenario::Scenario;

#[derive(Debug, clap::Args)]
pub(super) struct PlotArguments {
    /// The file to write: .svg, .pdf, .png, .gif, .tex, .py, or .csv for the plotted numbers
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// What to plot: a kind from `springlab list`, or an unknown or named quantity [default: lanes]
    #[arg(long)]
    kind: Option<String>,
    /// A formula to plot, such as kinetic or "x - exact(x)". May be repeated
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    y: Vec<String>,
    /// The formula along the x axis [default: t]
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    x: Option<String>,
    /// Write every kind in this format, each with its numbers, into the folder --out
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, default_missing_value = "pdf", ignore_case = true, value_parser = ["svg", "pdf", "png", "tex", "py"])]
    all: Option<String>,
    /// The rows of `lanes` [default: position,drift]
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    rows: Option<Vec<String>>,
    /// A column per method, or all in one plot
    #[arg(long, ignore_case = true, value_parser = ["lanes", "overlay"])]
    layout: Option<String>,
    /// The coordinate to plot [default: the one that gravity acts along, or x]
    #[arg(long, ignore_case = true, value_parser = ["x", "y", "z"])]
    axis: Option<String>,
    /// Draw the run at this step [default: the last]
    #[arg(long, value_name = "N", value_parser = count)]
    step: Option<u64>,
    /// With --step, draw the curves past the cursor too
    #[arg(long)]
    reveal: bool,
    /// Draw what theory predicts over the measured curves
    #[arg(long)]
    theory: bool,
    /// Give each lane its own scale for drift, energy ratio and error
    #[arg(long)]
    own_scales: bool,
    /// Show each lane's update rule, with the differences marked
    #[arg(long)]
    update_rules: bool,
    /// Leave out `reference`, a lane of an overlay, `read-outs`, `descriptions` or `eigenvalues`. May be repeated
    #[arg(long, value_name = "CURVE")]
    hide: Vec<String>,
    /// The scene's camera and switches, as the export dialog writes them
    #[arg(long, value_name = "JSON")]
    scene: Option<String>,
    /// Such as 0:2.5; in `lanes` name the row, as in phase=-1:1
    #[arg(long, value_name = "[KIND=]MIN:MAX", allow_hyphen_values = true, help_heading = "Axes")]
    x_range: Vec<String>,
    /// Such as -1:1, or position=-1:1
    #[arg(long, value_name = "[KIND=]MIN:MAX", allow_hyphen_values = true, help_heading = "Axes")]
    y_range: Vec<String>,
    /// linear, log or symlog
    #[arg(long, value_name = "[KIND=]SCALE", help_heading = "Axes")]
    x_scale: Vec<String>,
    /// linear, log or symlog
    #[arg(long, value_name = "[KIND=]SCALE", help_heading = "Axes")]
    y_scale: Vec<String>,
    /// notes is 16 cm wide with type for 10–11 pt text, print the same in grey, and slides 16:9 [default: notes]
    #[arg(long, value_parser = look(), help_heading = "Page")]
    style: Option<Look>,
    /// In pixels, as 1600x1000, or in cm, mm, in or pt, as 12x8cm
    #[arg(long, help_heading = "Page")]
    size: Option<Size>,
    /// Pixels to the inch, for PNG and GIF
    #[arg(long, value_parser = formula::number::evaluate, help_heading = "Page")]
    dpi: Option<f64>,
    /// A line above the figure
    #[arg(long, allow_hyphen_values = true, help_heading = "Page")]
    title: Option<String>,
    /// Add a line with the parameters
    #[arg(long, help_heading = "Page")]
    caption: bool,
    /// With .csv, a column per curve
    #[arg(long, help_heading = "Page")]
    wide: bool,
    /// Start a .csv with the byte-order mark that Excel needs
    #[arg(long, help_heading = "Page")]
    excel: bool,
    #[command(flatten)]
    words: WordFlags,
    #[command(flatten)]
    source: ScenarioArguments,
}

pub(super) fn run(arguments: &PlotArguments, lang: Option<Lang>) -> Result<()> {
    let (scenario, settings, origin) = arguments.experiment(lang)?;
    let file = arguments.source.unchanged_file(&origin);
    let path = &arguments.out;
    if let Some(format) = arguments.all.as_deref().and_then(Format::from_extension) {
        files::check_folder_name(path)?;
        export::check_bundle_folder(path)?;
        output::warn_about(&Setup::new(&scenario), file);
        return output::with_progress_bar(false, |progress| {
            files::write_folder(path, |put| match arguments.excel {
                true => export::bundle(&scenario, &settings, format, progress, &mut export::for_excel(put)),
                false => export::bundle(&scenario, &settings, format, progress, put),
            })
        });
    }
    files::check_target(path)?;
    let output = Output::of(path, arguments.wide)?;
    output::warn_about(&Setup::new(&scenario), file);
    output::with_progress_bar(false, |progress| {
        let inspect = |figure: &Figure| warn_about_words(figure, &settings, output);
        let bytes = export::render_and_inspect(&scenario, &settings, output, progress, inspect)?;
        let mark = if arguments.excel && matches!(output, Output::Csv { .. }) { BYTE_ORDER_MARK } else { &[] };
        files::write_with(path, |out| Ok(out.write_all(&[mark, &bytes].concat())?))
    })
}

/// Names the characters that would be boxes, and the notes that would be missing.
fn warn_about_words(figure: &Figure, settings: &FigureSettings, output: Output) {
    let (Output::Picture(format), Ok(sheet)) = (output, settings.page().sheet(figure)) else { return };
    export::warnings(figure, &sheet.lay_out(figure), &settings.view, format)
        .iter()
        .for_each(|warning| output::warn(warning));
}

impl PlotArguments {
    /// The flags, on top of whatever settings a figure given as the scenario carries.
    fn experiment(&self, lang: Option<Lang>) -> Result<(Scenario, FigureSettings, Origin)> {
        let experiment = self.source.open()?;
        let mut settings = experiment.settings.unwrap_or_default();
        let mut scenario = experiment.scenario.clone();
        // The name of an unknown or a quantity stands for its plot against time.
        let mut kind = |flag: &str, name: &str| {
            let is_followable = !experiment.scenario.system().followable.is_empty();
            let followed = |error: Error| match experiment.scenario.with("track", name).ok().filter(|_| is_followable) {
                Some(following) if scenario == experiment.scenario || scenario == following => {
                    scenario = following;
                    Ok(PlotKind::Position)
                }
                Some(_) => Err(Error::input(tr!(figure_follows_one_name))),
                None => Err(error),
            };
            name.parse().or_else(followed).map_err(|error| error.in_file(flag))
        };
        let rows = self
            .rows
            .as_ref()
            .map(|rows| rows.iter().flat_map(|row| row.split(['，', '、'])).map(|row| kind("--rows", row)).collect())
            .transpose()?;
        let kind = self.kind.as_ref().map(|name| kind("--kind", name)).transpose()?;
        let has_formulas = !self.y.is_empty() || self.x.is_some();
        let kind = kind.or((has_formulas && rows.is_none()).then_some(PlotKind::Formula));
        self.change(&mut settings.view, (kind, rows), &scenario)?;
        self.words.apply(&mut settings, &scenario)?;
        settings.style = self.style.unwrap_or(settings.style);
        settings.size = self.size.or(settings.size);
        settings.dpi = self.dpi.or(settings.dpi);
        settings.title = self.title.clone().unwrap_or(settings.title);
        settings.caption |= self.caption;
        settings.lang = lang.unwrap_or(settings.lang);
        Ok((scenario, settings, experiment.origin))
    }

    fn change(
        &self,
        view: &mut View,
        (kind, rows): (Option<PlotKind>, Option<Vec<PlotKind>>),
        scenario: &Scenario,
    ) -> Result<()> {
        if let Some(kind) = kind.filter(|&kind| kind != view.kind) {
            view.kind = kind;
            view.overlay = None;
        }
        if let Some(rows) = &rows {
            if let Some(odd) = rows.iter().find(|row| !row.is_row()) {
                return Err(Error::input(tr!(kind_cannot_be_a_row, kind = quote(odd.id()))).in_file("--rows"));
            }
            view.rows.clone_from(rows);
        }
        if !self.y.is_empty() {
            view.y.clone_from(&self.y);
            // Formulas that are asked for beside other rows get a row of their own.
            let is_missing = rows.is_some() && view.kind == PlotKind::Lanes && !view.rows.contains(&PlotKind::Formula);
            view.rows.extend(is_missing.then_some(PlotKind::Formula));
        }
        view.x = self.x.clone().unwrap_or(view.x.clone());
        view.overlay = self.layout.as_ref().map(|layout| layout == "overlay").or(view.overlay);
        if let Some(name) = &self.axis {
            let axis = ["x", "y", "z"][..scenario.system().dimension].iter().position(|axis| axis == name);
            view.axis = Some(
                axis.ok_or_else(|| Error::input(tr!(this_system_has_no_axis_axis, axis = name)).in_file("--axis"))?,
            );
        }
        if self.step.is_some_and(|step| step > scenario.steps()) {
            return Err(Error::input(tr!(the_run_ends_at_step_n, n = scenario.steps())).in_file("--step"));
        }
        view.step = self.step.or(view.step);
        view.reveal |= self.reveal;
        view.theory |= self.theory;
        view.own_scales |= self.own_scales;
        view.update_rules |= self.update_rules;
        let key = |typed: &String| words::curve(typed, scenario, view).unwrap_or_else(|_| typed.clone());
        view.hidden = view.hidden.iter().cloned().chain(self.hide.iter().map(key)).collect();
        if let Some(scene) = &self.scene {
            view.scene = scene_options(scene).map_err(|error| error.in_file("--scene"))?;
        }
        each("--x-range", &self.x_range, view, formula::number::range, |view, kind, range| {
            view.zoom(kind, Some(range), None)
        })?;
        each("--y-range", &self.y_range, view, formula::number::range, |view, kind, range| {
            view.zoom(kind, None, Some(range))
        })?;
        each("--x-scale", &self.x_scale, view, spacing, |view, kind, scale| {
            view.axes.entry(kind).or_default().x_scale = Some(scale)
        })?;
        each("--y-scale", &self.y_scale, view, spacing, |view, kind, scale| {
            view.axes.entry(kind).or_default().y_scale = Some(scale)
        })
    }
}

/// Applies each `[KIND=]VALUE`. With no kind, an x flag is for every plot against time if there are
/// any, and otherwise a flag is for the first plot.
fn each<T: Copy>(
    flag: &str,
    given: &[String],
    view: &mut View,
    read: fn(&str) -> Result<T>,
    apply: fn(&mut View, PlotKind, T),
) -> Result<()> {
    let rows: Vec<PlotKind> = view.shown_rows().into_iter().filter(|&row| row != PlotKind::Scene).collect();
    let timed: Vec<PlotKind> = rows.iter().copied().filter(|row| row.family() == Family::Timed).collect();
    let mut one = |text: &str| {
        let (kinds, value) = match text.split_once('=') {
            Some(("time", value)) if flag == "--x-range" => (vec![PlotKind::Position], value),
            Some((kind, value)) => (vec![view.drawn_as(kind.parse()?)], value),
            None if flag.starts_with("--x") && !timed.is_empty() => (timed.clone(), text),
            None => (rows.iter().copied().take(1).collect(), text),
        };
        let value = read(value)?;
        for kind in kinds {
            apply(view, kind, value);
        }
        Ok(())
    };
    given.iter().try_for_each(|text| one(text)).map_err(|error: Error| error.in_file(flag))
}

/// A stored figure may have keys that mean nothing here. In a flag, such a key is a slip.
fn scene_options(text: &str) -> Result<scene::Options> {
    fn check(given: &Json, known: &Json) -> Result<()> {
        given.as_object().into_iter().flatten().try_for_each(|(key, inner)| {
            let keys: Vec<&str> =
                known.as_object().into_iter().flat_map(|object| object.keys()).map(String::as_str).collect();
            check(
                inner,
                known.get(key).ok_or_else(|| names::unknown(tr!(unknown_key_key, key = quote(key)), key, &keys))?,
            )
        })
    }
    let refuse = |cause: serde_json::Error| Error::input(cause.to_string()).with_help(r#"--scene '{"trails":false}'"#);
    check(&serde_json::from_str(text).map_err(refuse)?, &serde_json::json!(scene::Options::default()))?;
    serde_json::from_str(text).map_err(refuse)
}

fn spacing(text: &str) -> Result<Spacing> {
    Spacing::ALL.into_iter().find(|spacing| spacing.id() == text.trim()).ok_or_else(|| {
        names::unknown(tr!(unknown_scale_name, name = quote(text)), text, &Spacing::ALL.map(Spacing::id))
    })
}

fn look() -> impl TypedValueParser<Value = Look> {
    let named = |id: String| Look::ALL.into_iter().find(|look| look.id() == id).unwrap_or_default();
    PossibleValuesParser::new(Look::ALL.map(Look::id)).map(named)
}

#[cfg(test)]
mod tests {
    use clap::Parser as _;

    use super::*;
    use crate::document::Origin;

    #[test]
    fn the_command_that_the_window_shows_gives_the_same_experiment() {
        let source = Scenario::builtin("oscillator").unwrap();
        let edited = source
            .with_dt(0.05)
            .unwrap()
            .with("oscillator.stiffness", "12")
            .unwrap()
            .with("methods", "rk4@f32,heun")
            .unwrap();
        let mut view = View {
            rows: vec![PlotKind::Scene, PlotKind::Phase, PlotKind::Error],
            step: Some(9),
            reveal: true,
            ..View::default()
        };
        view.zoom(PlotKind::Error, Some([-0.1, 1.0 / 3.0]), Some([1e-9, 0.1]));
        view.zoom(PlotKind::Phase, Some([-1.0, 1.0]), None);
        view.axes.entry(PlotKind::Error).or_default().y_scale = Some(Spacing::Log);
        view.rows.push(PlotKind::Formula);
        view.y = vec!["-x".to_owned(), "x - exact(x)".to_owned()];
        view.x = "vx".to_owned();
        view.zoom(PlotKind::FormulaPlane, Some([0.0, 1.0]), None);
        view.words = serde_json::from_value(serde_json::json!({
    "x_labels": { "phase": "a = b: c" }, "y_labels": { "formula-xy": "energy=$E$" },
    "names": { "rk4@f32": "Ünï: $h=1$", "-x": "minus" }, "colours": { "reference": "#AA00ff" },
    "notes": [{ "at": [-1.5, 1e-9], "text": "a, b: c" }, { "kind": "phase", "panel": 2, "at": [0, 1], "offset": [-2, 3.5], "text": "x@y" }],
    "legend": "top-right", "font": "serif",
})).unwrap();
        let title = "-it's 100% $x".to_owned();
        let settings = FigureSettings {
            view,
            style: Look::Print,
            size: "12x8cm".parse().ok(),
            dpi: Some(150.0),
            title,
            caption: true,
            lang: crate::base::i18n::chinese(),
            ..FigureSettings::default()
        };

        let command = export::command((&Origin::Builtin("oscillator"), &source), &edited, &settings, "a.png");
        assert!(!command.needs_file && shlex::split(&command.to_string()).unwrap()[1..] == command.words, "{command}");
        let parsed = crate::cli::Arguments::parse_from(["springlab".to_owned()].into_iter().chain(command.words));
        let Some(crate::cli::Command::Plot(arguments)) = parsed.command else { panic!() };
        let (scenario, again, _) = arguments.experiment(parsed.lang).unwrap();
        assert_eq!((scenario, again), (edited, settings));
    }
}
