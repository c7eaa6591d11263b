//! The work behind one figure, done in slices. The export dialog's preview and the file both come from here.

use std::sync::Arc;

use crate::analysis::theory::ErrorTable;
use crate::base::error::{Error, Result};
use crate::base::i18n::tr;
use crate::base::progress::{Budget, Progress};
use crate::document::FigureSettings;
use crate::figure::{Drawing, Figure, Format, Item, Layer, Listing, Look, beyond_pdflatex};
use crate::plots::studies::Studies;
use crate::plots::{self, Comparison, Curves, Family, Font, Medium, View};
use crate::run::{Setup, Timeline};

pub(crate) struct Preparation {
    timeline: Timeline,
    curves: Curves,
    comparison: Comparison,
    studies: Studies,
    /// The keys of the curves in the last figure, whether or not they were hidden.
    curve_keys: Vec<String>,
}

impl Preparation {
    pub(crate) fn new(setup: Arc<Setup>) -> Self {
        Self {
            timeline: Timeline::start(setup),
            curves: Curves::default(),
            comparison: Comparison::default(),
            studies: Studies::default(),
            curve_keys: Vec::new(),
        }
    }

    pub(crate) fn setup(&self) -> &Arc<Setup> {
        self.timeline.setup()
    }

    /// Refuses settings that this scenario has no figure for.
    pub(crate) fn check(&self, settings: &FigureSettings) -> Result<()> {
        if let Some(reason) = plots::unavailable(settings.view.kind, self.setup()) {
            return Err(Error::input(reason));
        }
        settings.view.check_formulas(self.setup())?;
        settings.view.words.check(&settings.title)
    }

    /// Works towards the figure. Gives the fraction done, or `None` once [`Self::figure`] is complete.
    pub(crate) fn advance(&mut self, view: &View, budget: Budget) -> Option<f32> {
        let timeline = &mut self.timeline;
        if view.kind.family() == Family::Study {
            return self.studies.advance(timeline.setup(), view, budget);
        }
        let last = timeline.scenario().steps();
        let cursor = view.step.unwrap_or(last).min(last);
        // As in the window, the axes of a small system fit its whole run wherever the cursor is.
        let end = if timeline.is_cheap() || view.reveal { last } else { cursor };
        if timeline.furthest().step() > end {
            *timeline = Timeline::start(Arc::clone(timeline.setup()));
        }
        let is_done = (timeline.furthest().step() == end || timeline.seek(end, budget))
            && timeline.seek(cursor, budget)
            && plots::focus(timeline, view, budget);
        match is_done {
            true => self.comparison.advance(timeline.scenario(), view, budget),
            false => {
                Some(timeline.furthest().step() as f32 / end.max(1) as f32 / timeline.scenario().runs().len() as f32)
            }
        }
    }

    /// Does all the work that is left.
    pub(crate) fn finish(&mut self, view: &View, progress: &Progress) -> Result<()> {
        while let Some(fraction) = self.advance(view, Budget::millis(30)) {
            progress.report(fraction)?;
        }
        self.studies.table(view).transpose().map(drop).map_err(Error::clone)
    }

    /// The finished table of errors that the view plots, if it plots one.
    pub(crate) fn table(&self, view: &View) -> Option<&ErrorTable> {
        self.studies.table(view)?.ok()
    }

    /// What a user should be told about the runs of a family.
    pub(crate) fn warnings_of_runs(&self) -> Vec<String> {
        self.comparison.warnings()
    }

    /// Moves the cursor of a finished run, for the next frame of an animation.
    pub(super) fn seek(&mut self, step: u64, progress: &Progress) -> Result<()> {
        while !self.timeline.seek(step, Budget::millis(30)) {
            progress.report(progress.fraction())?;
        }
        Ok(())
    }

    /// The names that the last figure's curves can be hidden by.
    pub(crate) fn curve_keys(&self) -> &[String] {
        &self.curve_keys
    }

    /// With the user's title and data and the line of parameters, and without hidden curves in the legend.
    pub(crate) fn figure(&mut self, settings: &FigureSettings) -> Figure {
        let medium = if settings.view.medium == Medium::Screen { Medium::Still } else { settings.view.medium };
        let view = &View { medium, ..settings.view.clone() };
        let scenario = self.timeline.scenario();
        let mut figure = match view.kind.family() {
            Family::Study => self.studies.figure(self.timeline.setup(), view),
            _ => plots::figure((&self.timeline, &self.comparison), view, &mut self.curves),
        };
        plots::overlay(&mut figure, scenario, view, &settings.data);
        let curves = figure
            .panels()
            .flat_map(|(_, panel)| panel.series())
            .filter(|series| !series.label.is_empty() && series.listing != Listing::None);
        self.curve_keys = curves.map(|series| plots::curve_key(scenario, view, series)).collect();
        figure.drop_hidden_series();
        let mut caption = vec![figure.caption.clone()];
        if settings.caption {
            caption.push(plots::parameters(scenario));
            caption.extend(view.step.map(|step| tr!(shown_at_step_n, n = step.min(scenario.steps()))));
        }
        caption.retain(|part| !part.is_empty());
        figure.typography.is_serif = view.words.font.map_or(settings.style != Look::Slides, |font| font == Font::Serif);
        figure.typography.font_file = settings.font_file;
        let title = if settings.title.is_empty() { figure.title.clone() } else { view.words.set(&settings.title) };
        figure.title(title).caption(caption.join(" · "))
    }
}

/// Refuses a figure with nothing in view, and gives the reason that it has written in place of its curves.
pub(crate) fn refuse_if_empty(figure: Figure) -> Result<Figure> {
    if !figure.is_empty() {
        return Ok(figure);
    }
    let mut layers = figure.panels().flat_map(|(_, panel)| &panel.layers);
    let note = layers.find_map(|layer| if let Layer::Note(text, _) = layer { Some(text.as_str()) } else { None });
    Err(Error::input(tr!(the_figure_would_be_empty)).with_help(note.unwrap_or(tr!(check_ranges_and_hidden_curves))))
}

/// What a user should know about a figure before they publish it in this format.
pub(crate) fn warnings(figure: &Figure, drawing: &Drawing, view: &View, format: Format) -> Vec<String> {
    let missing = match format {
        Format::Tex => {
            let texts =
                drawing.items.iter().filter_map(|item| if let Item::Text(text) = item { Some(text) } else { None });
            let words: Vec<&str> = texts.map(|text| text.text.as_str()).collect();
            listed(beyond_pdflatex(&words.join(" ")))
                .map(|characters| tr!(pdflatex_lacks_these, characters = characters))
        }
        // matplotlib has its own fonts, and its own warning.
        Format::Python => None,
        Format::Svg | Format::Pdf | Format::Png | Format::Gif => {
            listed(drawing.missing_characters()).map(|characters| tr!(no_font_has_these, characters = characters))
        }
    };
    let mut warnings = Vec::from_iter(missing);
    let drawn: Vec<usize> = drawing.pointers.iter().filter_map(|placed| placed.number(figure)).collect();
    for (_, note) in view.words.notes.iter().enumerate().filter(|(number, _)| !drawn.contains(number)) {
        warnings.push(tr!(note_is_out_of_view, note = crate::base::error::quote(&note.text)));
    }
    warnings
}

/// The first few characters with spaces between, unless there are none.
pub(crate) fn listed(characters: impl IntoIterator<Item = char>) -> Option<String> {
    let first: Vec<String> = characters.into_iter().take(20).map(String::from).collect();
    (!first.is_empty()).then(|| first.join(" "))
}
