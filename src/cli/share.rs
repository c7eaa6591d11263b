//! `springlab share`.

use super::options::{self, ScenarioArguments};
use super::output;
use crate::base::error::{Error, Result};
use crate::base::i18n::{Lang, tr};
use crate::document::FigureSettings;
use crate::document::lesson::{BuiltinLesson, Lesson};
use crate::document::link::{Address, Content, Course, Link};
use crate::plots::View;

#[derive(Debug, clap::Args)]
pub(super) struct ShareArguments {
    /// Where the web app is hosted, such as https://example.edu/springlab/
    #[arg(long, value_name = "URL")]
    address: Option<Address>,
    /// Where the cursor stands
    #[arg(long, value_name = "N", value_parser = options::count)]
    step: Option<u64>,
    /// For a lesson, which may stand in place of SCENARIO: the beat to open at
    #[arg(long, value_name = "N", value_parser = options::count, conflicts_with = "step")]
    beat: Option<u64>,
    /// Hide the panels, for a frame in a course page
    #[arg(long)]
    embed: bool,
    #[command(flatten)]
    source: ScenarioArguments,
}

/// The lesson that is named in place of a scenario: a Markdown file, or a built-in's number or whole name.
fn course(arguments: &ShareArguments) -> Result<Option<Course>> {
    let Some(path) = &arguments.source.scenario else { return Ok(None) };
    let name = path.to_string_lossy();
    if !Link::is_one(&name) && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md")) {
        let lesson = Lesson::open(path)?;
        lesson.pictures.faults().for_each(|fault| output::warn(&fault.clone().in_file(&name).to_string()));
        return Ok(Some(Course::Carried(lesson.parcel())));
    }
    let is_numbered = name.starts_with(|c: char| c.is_ascii_digit()) && !path.exists();
    Ok(BuiltinLesson::find(&name).ok().filter(|_| is_numbered).map(|builtin| Course::Builtin(builtin.name)))
}

fn beat(arguments: &ShareArguments, course: Course) -> Result<Content> {
    if arguments.step.is_some() || arguments.source.changes != options::ScenarioFlags::default() {
        return Err(Error::input(tr!(a_lesson_is_shared_as_it_is)));
    }
    let lesson = course.lesson()?;
    lesson.mendings.iter().for_each(|warning| output::warn(&warning.to_string()));
    let (number, count) = (arguments.beat.unwrap_or(1), lesson.beats.len() as u64);
    if !(1..=count).contains(&number) {
        return Err(Error::input(tr!(the_lesson_has_n_beats, n = count)).in_file("--beat"));
    }
    Ok(Content::Beat(course, number as usize - 1))
}

fn experiment(arguments: &ShareArguments) -> Result<Content> {
    if arguments.beat.is_some() {
        return Err(Error::input(tr!(only_a_lesson_has_beats)).in_file("--beat"));
    }
    let experiment = arguments.source.open()?;
    let opening = || View { step: Some(0), ..View::opening(&experiment.scenario) };
    let mut settings =
        experiment.settings.clone().unwrap_or_else(|| FigureSettings { view: opening(), ..FigureSettings::default() });
    settings.view.step = arguments.step.or(settings.view.step);
    Ok(Content::figure(&experiment.scenario, settings, false))
}

pub(super) fn run(arguments: &ShareArguments, lang: Option<Lang>) -> Result<()> {
    let content = course(arguments)?.map_or_else(|| experiment(arguments), |course| beat(arguments, course))?;
    let link = Link { embed: arguments.embed, lang, content };
    let link = link.at(&arguments.address.clone().unwrap_or_default())?;
    output::write(None, |out| Ok(writeln!(out, "{link}")?))
}
