//! Share links. The fragment holds everything, so no server sees or keeps an experiment.
//! docs/sharing.md describes the format.

mod address;
mod code;
#[cfg(test)]
mod tests;

pub(crate) use address::Address;

use crate::base::error::{Error, Result, quote};
use crate::base::i18n::{Lang, tr};
use crate::document::lesson::{Lesson, Parcel};
use crate::document::{Experiment, FigureSettings};

use crate::scenario::Scenario;

/// The version that this release writes, and the newest that it reads.
const VERSION: u32 = 1;
/// Characters of a link that is read. Chromium takes no longer address.
const LONGEST: usize = 2 << 20;
/// Characters after the `#` of a link that is handed out. Firefox stops at 1,048,576 for the whole address.
const LONGEST_SHARED: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Link {
    pub content: Content,
    /// Hides the panels, for a frame in a course page.
    pub embed: bool,
    /// `None` leaves it to the reader.
    pub lang: Option<Lang>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Content {
    /// With whether the step inspector is open.
    Experiment(Box<Experiment>, bool),
    /// With the index of a beat.
    Beat(Course, usize),
}

/// The lesson that a link leads to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Course {
    Builtin(&'static str),
    Carried(Parcel),
}

impl Course {
    pub(crate) fn lesson(&self) -> Result<Lesson> {
        match self {
            Self::Builtin(name) => Lesson::builtin(name, Lang::current()),
            Self::Carried(parcel) => parcel.open(),
        }
    }
}

impl Content {
    /// A student's data is left out.
    pub(crate) fn figure(scenario: &Scenario, settings: FigureSettings, inspect: bool) -> Self {
        let settings = Some(FigureSettings { data: Vec::new(), ..settings });
        Self::Experiment(Box::new(Experiment { settings, ..Experiment::of(scenario.clone()) }), inspect)
    }

    /// For a command, to which a beat is just its experiment.
    pub(crate) fn experiment(self) -> Result<Experiment> {
        match self {
            Self::Experiment(experiment, _) => Ok(*experiment),
            Self::Beat(course, index) => {
                let beats = course.lesson()?.beats;
                Ok(beats[index.min(beats.len() - 1)].experiment())
            }
        }
    }
}

impl Link {
    pub(crate) fn to(content: Content) -> Self {
        Self { content, embed: false, lang: None }
    }

    /// Whether this is meant as a link, sound or not, and not as a name or a path.
    pub(crate) fn is_one(text: &str) -> bool {
        let text = crate::base::text::plain_text(text).to_lowercase();
        let text = text.trim_start().trim_start_matches(['<', '"', '\'']);
        ["http://", "https://"].iter().any(|scheme| text.starts_with(scheme))
            || ["#v=", "%23v=", "#v%3d"].iter().any(|mark| text.contains(mark))
    }

    /// The whole link, to hand out.
    pub(crate) fn at(&self, address: &Address) -> Result<String> {
        Ok(address.with(&self.fragment_for_a_browser()?))
    }

    /// What follows the `#`, if every browser can open that.
    pub(crate) fn fragment_for_a_browser(&self) -> Result<String> {
        self.fragment().ok().filter(|fragment| fragment.len() <= LONGEST_SHARED).ok_or_else(|| {
            let advice = match self.content {
                Content::Beat(..) => tr!(make_the_pictures_smaller),
                Content::Experiment(..) => tr!(save_it_as_a_file),
            };
            Error::input(tr!(this_is_too_large)).with_help(advice)
        })
    }

    /// What follows the `#`, if springlab can read that. The settings keep a lesson in this form.
    pub(crate) fn fragment(&self) -> Result<String> {
        let mut fields = form_urlencoded::Serializer::new(String::new());
        fields.append_pair("v", &VERSION.to_string());
        if self.embed {
            fields.append_key_only("embed");
        }
        fields.extend_pairs(self.lang.map(|lang| ("lang", lang.code())));
        // What a cut would damage comes last, so that no cut goes unnoticed.
        match &self.content {
            Content::Experiment(experiment, inspect) => {
                if *inspect {
                    fields.append_key_only("inspect");
                }
                let stored = Experiment::store(&experiment.scenario, &experiment.settings.clone().unwrap_or_default());
                fields.append_pair("x", &code::pack(&stored)?);
            }
            Content::Beat(course, index) => {
                fields.append_pair("beat", &(index + 1).to_string());
                match course {
                    Course::Builtin(name) => fields.append_pair("lesson", name),
                    Course::Carried(parcel) => {
                        fields.append_pair("md", &code::pack(&serde_json::json!(parcel).to_string())?)
                    }
                };
            }
        }
        Some(fields.finish())
            .filter(|fragment| fragment.len() <= LONGEST - address::LONGEST)
            .ok_or_else(|| Error::input(tr!(this_is_too_large)))
    }

    /// Reads a whole address, or its fragment with the `#`. It opens no file.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        Self::read(text).map_err(|error| error.in_file(tr!(link)))
    }

    fn read(text: &str) -> Result<Self> {
        crate::base::files::check_size(text.len(), LONGEST)?;
        // Mail wraps long lines, and some programs escape or bracket what they take for a link.
        let mut text: String = crate::base::text::plain_text(text).split_whitespace().collect();
        for (escaped, plain) in
            [("&amp;", "&"), ("%23", "#"), ("%26", "&"), ("%3D", "="), ("%3d", "="), ("%20", ""), ("%0A", "")]
        {
            text = text.replace(escaped, plain);
        }
        let text = text.trim_end_matches(|c: char| !c.is_ascii_alphanumeric() && !"-_=".contains(c));
        let fragment = text
            .rsplit_once('#')
            .map(|(_, fragment)| fragment)
            .ok_or_else(|| Error::input(tr!(it_holds_no_experiment)).with_help(tr!(copy_the_whole_link)))?;
        let fields: Vec<_> = form_urlencoded::parse(fragment.as_bytes()).collect();
        let field =
            |name: &str| fields.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| &**value);
        match field("v").map(str::parse::<u32>) {
            Some(Ok(1..=VERSION)) => {}
            Some(Ok(2..)) => {
                let error = Error::input(tr!(made_by_a_newer_version));
                return Err(error.with_help(tr!(update_springlab)));
            }
            _ => return Err(code::cut_short()),
        }
        let beat = || {
            let typed = field("beat").unwrap_or("1");
            let index = typed.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
            index.ok_or_else(|| Error::input(tr!(text_is_not_the_number, text = quote(typed))))
        };
        let content = if let Some(code) = field("x") {
            Content::Experiment(Box::new(Experiment::from_stored(&code::unpack(code)?)?), field("inspect").is_some())
        } else if let Some(code) = field("md") {
            let parcel = serde_json::from_str(&code::unpack(code)?).map_err(|_| code::cut_short())?;
            Content::Beat(Course::Carried(parcel), beat()?)
        } else {
            let name = field("lesson").filter(|name| !name.is_empty()).ok_or_else(code::cut_short)?;
            Content::Beat(Course::Builtin(crate::document::lesson::BuiltinLesson::find(name)?.name), beat()?)
        };
        let lang = field("lang").and_then(|name| name.parse().ok());
        Ok(Self { content, embed: field("embed").is_some(), lang })
    }
}
