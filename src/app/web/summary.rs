//! The window in words. A canvas tells a screen reader nothing, so the page holds this beside it.

use crate::app::lessons::Lessons;
use crate::app::notices::Notices;
use crate::app::session::Session;
use crate::base::i18n::tr;
use crate::plots::{self, Curves, Family};

/// Any error or news, the lesson's beat, the verdict on a student's results, the step, and what each plot shows.
pub(super) fn summary(
    notices: &Notices,
    lessons: &Lessons,
    on_homework: Vec<String>,
    session: &Session,
    curves: &mut Curves,
) -> String {
    let mut lines: Vec<String> = notices.error().map(ToString::to_string).into_iter().collect();
    lines.extend(notices.news().map(str::to_owned));
    lines.extend(lessons.beat().into_iter().flat_map(|beat| [beat.heading.clone(), beat.markdown.clone()]));
    lines.extend(on_homework);
    lines.extend(session.scenario().title().map(str::to_owned));
    lines.push(format!("{} {}", tr!(step), session.timeline().now().step()));
    if session.view.kind.family() != Family::Study && !lessons.is_asking(session) {
        let figure = plots::figure(session.runs(), &session.view, curves);
        lines.extend(figure.panels().map(|(_, panel)| panel.summary.clone()));
    }
    lines.join("\n")
}
