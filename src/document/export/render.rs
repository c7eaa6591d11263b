//! From a scenario and figure settings to the bytes of a file. The same input gives the same bytes.

use std::path::Path;

use super::{Preparation, refuse_if_empty};
use crate::base::error::{Error, Result};
use crate::base::i18n::tr;
use crate::base::progress::Progress;
use crate::document::{Experiment, FigureSettings};
use crate::figure::{self, Animation, Figure, Format};
use crate::plots::{self, Medium, PlotKind, View};
use crate::run::Setup;
use crate::scenario::Scenario;

/// A GIF shows every step of a short run, and this many frames of a longer one.
const MOST_FRAMES: u64 = 150;

/// What a figure is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Output {
    Picture(Format),
    /// The plotted numbers.
    Csv {
        wide: bool,
    },
}

impl Output {
    /// The output that a file's extension asks for.
    pub(crate) fn of(path: &Path, wide: bool) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let csv = extension.eq_ignore_ascii_case("csv").then_some(Self::Csv { wide });
        Format::from_extension(&extension).map(Self::Picture).or(csv).ok_or_else(|| {
            let error = Error::input(tr!(unknown_extension)).in_file(path.display());
            error.with_help(tr!(choose_from_names, names = "svg, pdf, png, tex, py, gif, csv"))
        })
    }
}

/// With all the work for a figure done.
pub(crate) fn prepared(scenario: &Scenario, settings: &FigureSettings, progress: &Progress) -> Result<Preparation> {
    let mut preparation = Preparation::new(Setup::new(scenario));
    preparation.check(settings)?;
    preparation.finish(&settings.view, progress)?;
    Ok(preparation)
}

impl Preparation {
    /// The figure that a file is made from, unless that would be empty.
    pub(super) fn figure_for(&mut self, settings: &FigureSettings, output: Output) -> Result<Figure> {
        let mut settings = settings.clone();
        settings.view.medium = if matches!(output, Output::Csv { .. }) { Medium::Table } else { Medium::Still };
        refuse_if_empty(self.figure(&settings))
    }
}

/// A figure that has been made already, as a file.
pub(crate) fn encode(
    figure: &Figure,
    scenario: &Scenario,
    settings: &FigureSettings,
    output: Output,
) -> Result<Vec<u8>> {
    match output {
        Output::Picture(format) => {
            figure::write(figure, &settings.page(), format, Some(&Experiment::store(scenario, settings)))
        }
        Output::Csv { wide: true } => figure::wide_csv(figure),
        Output::Csv { wide: false } => figure::long_csv(figure),
    }
}

pub(crate) fn render(
    scenario: &Scenario,
    settings: &FigureSettings,
    output: Output,
    progress: &Progress,
) -> Result<Vec<u8>> {
    render_and_inspect(scenario, settings, output, progress, |_, _| {})
}

/// Renders a figure, and shows a still one to `inspect` before it is written.
pub(crate) fn render_and_inspect(
    scenario: &Scenario,
    settings: &FigureSettings,
    output: Output,
    progress: &Progress,
    inspect: impl FnOnce(&Figure, &Preparation),
) -> Result<Vec<u8>> {
    // A bad size is refused before the run, not after it.
    let sheet = settings.page().sheet(&Figure::default())?;
    if output == Output::Picture(Format::Png) && settings.size.is_some() {
        sheet.pixels()?;
    }
    let bytes = settings.lang.scope(|| match output {
        Output::Picture(Format::Gif) if settings.view.kind.family() != plots::Family::Study => {
            animate(scenario, settings, progress)
        }
        _ => {
            let mut preparation = prepared(scenario, settings, progress)?;
            let figure = preparation.figure_for(settings, output).inspect(|figure| inspect(figure, &preparation))?;
            encode(&figure, scenario, settings, output)
        }
    })?;
    progress.report(1.0)?;
    Ok(bytes)
}

/// A figure of the whole run as SVG, in the notes style. `kind` is one that `springlab list` names.
pub fn plot_svg(scenario: &Scenario, kind: &str) -> Result<String> {
    let view = match kind.parse()? {
        PlotKind::Lanes => View::usual(scenario),
        kind => View { kind, ..View::default() },
    };
    let settings = FigureSettings { view, ..FigureSettings::default() };
    let bytes = render(scenario, &settings, Output::Picture(Format::Svg), &Progress::default())?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The whole run from its start, in real time where that lasts between 4 and 12 seconds.
fn animate(scenario: &Scenario, settings: &FigureSettings, progress: &Progress) -> Result<Vec<u8>> {
    let mut settings = settings.clone();
    let view = &mut settings.view;
    view.step = None;
    view.reveal = false;
    view.medium = Medium::Animation;
    let has_usual_rows = view.rows == View::default().rows || view.rows == View::usual(scenario).rows;
    if view.kind == PlotKind::Lanes
        && has_usual_rows
        && !scenario.is_a_family()
        && !view.rows.contains(&PlotKind::Scene)
    {
        let has_a_scene = View::opening(scenario).rows.contains(&PlotKind::Scene);
        view.rows.splice(..0, has_a_scene.then_some(PlotKind::Scene));
    }
    let mut preparation = prepared(scenario, &settings, progress)?;
    refuse_if_empty(preparation.figure(&settings))?;
    let stride = scenario.steps().div_ceil(MOST_FRAMES).max(1);
    let frames = scenario.steps().div_ceil(stride) as usize + 1;
    let animation =
        Animation { frames, frames_per_second: (frames as f64 / scenario.span().length().clamp(4.0, 12.0)).max(1.0) };
    figure::gif(&settings.page(), animation, progress, |frame| {
        settings.view.step = Some(frame as u64 * stride);
        preparation.seek(frame as u64 * stride, progress)?;
        Ok(preparation.figure(&settings))
    })
}
