//! What each edition of a handout holds, in any format.

use super::Edition;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::i18n::{Lang, tr};
use crate::base::progress::Progress;
use crate::document::lesson::{AnswerKey, Beat, BeatRole, Lesson};
use crate::document::{Experiment, FigureSettings, export};
use crate::figure::{self, Figure, Format};
use crate::plots::{Family, Font, Medium, PlotKind, View};

/// What stands under the title: the introduction, a beat, or the sources.
#[derive(Default)]
pub(super) struct HandoutSection {
    pub role: &'static str,
    pub heading: String,
    pub markdown: String,
    pub plot: Option<BeatPlot>,
    /// Markdown that is set apart, each with its label.
    pub asides: Vec<(&'static str, String)>,
    /// Ruled lines to answer on.
    pub room: usize,
    /// Whether it is what to remember.
    pub is_a_summary: bool,
}

pub(super) struct BeatPlot {
    /// The beat's, from 1.
    pub number: usize,
    /// Whether it is narrow enough to stand beside the list of what to remember.
    pub is_beside: bool,
    pub figure: Figure,
    pub settings: FigureSettings,
    /// The Markdown of the table of errors that it plots, if it plots one.
    table: String,
    /// Like any exported figure it carries its scenario, so a student can open it in the workbench.
    experiment: String,
}

impl BeatPlot {
    fn of(beat: &Beat, number: usize, view: View, progress: &Progress) -> Result<Self> {
        let mut view = View { medium: Medium::Handout, ..view };
        // That of the page around it.
        view.words.font.get_or_insert(Font::Sans);
        let mut settings = FigureSettings { view, lang: Lang::current(), ..FigureSettings::default() };
        let mut preparation =
            export::prepared(&beat.scenario, &settings, progress).map_err(|error| match error.kind() {
                ErrorKind::Input => Error::input(tr!(beat_n_message, n = number, message = error.message())),
                _ => error,
            })?;
        let figure = preparation.figure(&settings);
        let table = preparation.table(&settings.view).filter(|_| settings.view.kind == PlotKind::Convergence);
        let table =
            table.map(|table| format!("{}\n{}", export::markdown(&table.pretty_cells()), table.notes().join(" ")));
        let is_beside = beat.role == BeatRole::Remember && figure.columns.len() <= 2;
        if figure.columns.len() == 1 || is_beside {
            // The usual size of a lone plot would leave room for only one beat on a page.
            settings.size =
                Some(format!("{}x{}cm", if is_beside { 10 } else { 16 }, 4 + 3 * figure.rows.len().max(1)).parse()?);
        }
        Ok(Self {
            number,
            is_beside,
            figure,
            table: table.unwrap_or_default(),
            experiment: Experiment::store(&beat.scenario, &settings),
            settings,
        })
    }

    pub(super) fn svg(&self) -> Result<String> {
        let svg = figure::write(&self.figure, &self.settings.page(), Format::Svg, Some(&self.experiment))?;
        Ok(String::from_utf8_lossy(&svg).into_owned())
    }
}

/// The view of a beat's figure, if it has one.
fn view(beat: &Beat, edition: Edition) -> Option<View> {
    let view = View { step: Some(beat.last_step()), ..beat.view.clone() };
    match edition {
        // What sets the scene for the questions needs its picture.
        Edition::Worksheet if beat.role == BeatRole::Explain => Some(view),
        // Only a prediction has axes to sketch on. A study is all result.
        Edition::Worksheet if beat.role != BeatRole::Predict || view.kind.family() == Family::Study => None,
        Edition::Worksheet => Some(View { step: Some(0), ..view }.without_answers()),
        // An exercise that has not been run would only show empty axes.
        _ if beat.role == BeatRole::Exercise && beat.last_step() == 0 => None,
        _ => Some(view),
    }
}

fn room(beat: &Beat, edition: Edition) -> usize {
    match (edition, beat.exercise.as_ref().map(|exercise| &exercise.key)) {
        (Edition::Answers, _) | (Edition::Handout, None | Some(AnswerKey::Choices(_))) => 0,
        (Edition::Worksheet, _) if !beat.asks() => 0,
        (Edition::Handout, Some(AnswerKey::Number(_))) | (Edition::Worksheet, Some(AnswerKey::Choices(_))) => 2,
        (Edition::Handout, Some(AnswerKey::Prose)) | (Edition::Worksheet, None) => 3,
        (Edition::Worksheet, Some(_)) => 5,
    }
}

pub(super) fn sections(lesson: &Lesson, edition: Edition, progress: &Progress) -> Result<Vec<HandoutSection>> {
    let is_worksheet = edition == Edition::Worksheet;
    let first_question = lesson.beats.iter().position(Beat::asks);
    if is_worksheet && first_question.is_none() {
        return Err(Error::input(tr!(this_lesson_has_no_questions)).with_help(tr!(add_a_prediction_or_exercise)));
    }
    let name =
        if is_worksheet { format!("{}\n\n", tr!(name_of_student, name = r"\_".repeat(40))) } else { String::new() };
    let mut sections = vec![HandoutSection { markdown: name + &lesson.introduction, ..HandoutSection::default() }];
    let mut previous = None;
    for (index, beat) in lesson.beats.iter().enumerate() {
        let beat = beat.answered.as_deref().filter(|_| edition == Edition::Answers).unwrap_or(beat);
        // What is explained after a question may answer it.
        let sets_the_scene = beat.role == BeatRole::Explain && Some(index) < first_question;
        if is_worksheet && !beat.asks() && !sets_the_scene {
            continue;
        }
        // What is to be remembered has its picture, even if that was printed before.
        let is_a_summary = beat.role == BeatRole::Remember;
        let shown = view(beat, edition)
            .map(|view| (&beat.scenario, view))
            .filter(|shown| is_a_summary || previous.as_ref() != Some(shown));
        let draw = |(_, view): &(_, View)| {
            BeatPlot::of(beat, index + 1, view.clone(), &progress.part(index, lesson.beats.len()))
        };
        let mut plot = shown.as_ref().map(draw).transpose()?;
        previous = shown.or(previous);
        if let Some(plot) = plot.as_mut().filter(|_| is_worksheet) {
            crate::plots::withhold_answers(&mut plot.figure);
        }
        let more = (!is_worksheet).then(|| (tr!(more_on_this), beat.more.clone()));
        let answer = beat
            .exercise
            .iter()
            .map(|exercise| (tr!(answer), format!("{}\n\n{}", exercise.answer, exercise.more).trim_end().to_owned()));
        let lecturers = answer.chain([(tr!(speaker_notes), beat.notes.clone())]);
        let asides = more.into_iter().chain(lecturers.filter(|_| edition == Edition::Answers));

        let choices = beat.exercise.as_ref().map(|exercise| exercise.choices_in_words()).unwrap_or_default();
        let text = if is_worksheet && beat.asks() { beat.opening_and_conclusion().0 } else { &beat.markdown };
        let words = format!("{text}\n\n{choices}").trim_end().to_owned();
        sections.push(HandoutSection {
            role: beat.role.label(),
            heading: beat.heading.clone(),
            markdown: format!("{words}\n\n{}", plot.as_ref().map_or("", |plot| &plot.table)).trim_end().to_owned(),
            plot,
            asides: asides.filter(|(_, text)| !text.is_empty()).collect(),
            room: room(beat, edition),
            is_a_summary,
        });
    }
    if !is_worksheet && !lesson.sources.is_empty() {
        sections.push(HandoutSection {
            heading: tr!(sources).to_owned(),
            markdown: lesson.sources.clone(),
            ..HandoutSection::default()
        });
    }
    Ok(sections)
}

impl HandoutSection {
    /// With its role in front. Empty for the introduction.
    pub(super) fn full_heading(&self) -> String {
        if self.role.is_empty() { self.heading.clone() } else { format!("{} · {}", self.role, self.heading) }
    }
}
