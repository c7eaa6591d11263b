//! The line over the lanes: the equation of motion, and what the methods are measured against.

use egui::{RichText, Sense, Ui, UiBuilder, vec2};

use super::actions::Actions;
use super::formula::{self, FormulaLabel};
use super::stage::Shown;
use super::theme;
use crate::analysis::explain::{Written, equations_of_motion, symbol_as_tex};
use crate::base::i18n::tr;
use crate::figure::Style;
use crate::plots::{PlotKind, View};
use crate::reference::ReferenceKind;
use crate::run::Timeline;
use crate::scenario::Scenario;

/// The equations at the cursor. Long typed ones are left to the editor, where they have room.
fn equation(timeline: &Timeline) -> Option<Written> {
    let scenario = timeline.scenario();
    // Those of a family's first run may have numbers or terms that its last has not.
    let at_the_start = |run: &Scenario| {
        let start = run.system().start();
        equations_of_motion(&start.dynamics, &start.state, run, 5)
            .into_iter()
            .map(|line| line.plain)
            .collect::<Vec<String>>()
    };
    if let [first, .., last] = scenario.runs()
        && at_the_start(first) != at_the_start(last)
    {
        return None;
    }
    let now = timeline.now();
    let lane = now.lanes().iter().max_by_key(|lane| lane.step())?;
    let (dynamics, state) = lane.at(now.time()).after(scenario.schedule().events_at(now.step()).0);
    let (tex, plain): (Vec<String>, Vec<String>) =
        equations_of_motion(&dynamics, &state, scenario, 5).into_iter().map(|line| (line.tex, line.plain)).unzip();
    (plain.len() < 5 && plain.concat().chars().count() <= 100)
        .then(|| Written { tex: tex.join(",\\quad "), plain: plain.join(", ") })
}

/// What the grey curve is, and its formula if it has one.
fn reference(timeline: &Timeline, view: &View) -> (String, Option<Written>) {
    let scenario = timeline.scenario();
    let truth = &timeline.setup().reference;
    // The formula is that of the position, and over any other plot would be taken for that plot's.
    let plots_the_position = view.shown_rows().iter().any(|row| matches!(row, PlotKind::Position | PlotKind::Scene));
    let formula = || truth.formula(timeline.now().time(), view.axis(scenario.system()));
    if scenario.is_a_family() {
        return (crate::plots::describe_family(scenario), None);
    } else if let Some(formula) = (plots_the_position && !view.hides(crate::plots::REFERENCE)).then(formula).flatten() {
        let [.., letter] = scenario.symbols().letters();
        let renamed =
            |text: String, letter: &str| text.strip_prefix('x').map_or(text.clone(), |rest| format!("{letter}{rest}"));
        let written =
            Written { tex: renamed(formula.tex(), &symbol_as_tex(&letter)), plain: renamed(formula.text(), &letter) };
        return (tr!(true_solution_regime, regime = formula.regime), Some(written));
    }
    let words = match truth.kind() {
        _ if truth.is_pending() => tr!(working_out_the_reference),
        _ if truth.is_typed() => tr!(grey_is_your_closed_form),
        ReferenceKind::Analytic => tr!(grey_is_analytic),
        ReferenceKind::Numerical => tr!(grey_is_numerical),
        ReferenceKind::Balance => tr!(no_reference_tip),
    };
    (words.to_owned(), None)
}

pub(super) fn show(ui: &mut Ui, shown: &Shown, style: Style, actions: &mut Actions) {
    let Shown { session, lessons, is_embedded, .. } = *shown;
    let size = style.type_size as f32;
    let corner = if is_embedded { 34.0 } else { 0.0 };
    // A line that is too long is cut, and must not widen the plots under it.
    let (line, _) = ui.allocate_exact_size(vec2((ui.available_width() - corner).max(0.0), 1.8 * size), Sense::hover());
    if lessons.is_asking(session) {
        return;
    }
    let mut inside = ui.new_child(UiBuilder::new().max_rect(line));
    inside.shrink_clip_rect(line.expand2(vec2(0.0, size)));
    let (timeline, view) = (session.timeline(), &session.view);
    let equation = equation(timeline);
    let (words, solution) = reference(timeline, view);
    inside.horizontal_centered(|ui| {
        if view.is_zoomed() && !lessons.has_framed(view) && ui.button(tr!(reset_zoom)).clicked() {
            actions.edit_view(View::reset_zoom);
        }
        // The formulas come first. The words about them, and then the title, take what room is left.
        let ems = |written: &Written| {
            formula::layout(ui, &written.tex, false).map_or(0.0, |typeset| 1.15 * typeset.width + 1.5)
        };
        let spare = ui.available_width() / size - equation.iter().chain(&solution).map(ems).sum::<f32>();
        let length =
            |text: &str| text.chars().map(|character| if character.is_ascii() { 0.55 } else { 1.0 }).sum::<f32>() + 1.0;
        // A lesson may well derive a closed form that the workbench does not know.
        let words = Some(words).filter(|words| {
            solution
                .as_ref()
                .map_or(!lessons.is_open() || timeline.setup().reference.is_pending(), |_| spare > length(words))
        });
        let spare = spare - words.as_deref().map_or(0.0, length);
        // A beat may have put damping on the "undamped oscillator", and it has a heading of its own.
        let title = timeline.scenario().title().map(|title| title.chars().take(48).collect::<String>());
        if let Some(title) = title.filter(|title| !lessons.is_open() && spare > 1.1 * length(title)) {
            ui.label(theme::bold(title).size(size + 1.0));
            ui.add_space(0.5 * size);
        }
        if let Some(equation) = equation.filter(|_| solution.is_none() || spare > -6.0) {
            ui.add(FormulaLabel::new(&equation.tex).size(1.15 * size).fit_width().spoken(&equation.plain));
            ui.add_space(0.8 * size);
        }
        if let Some(words) = words {
            ui.add(egui::Label::new(RichText::new(words).size(size).weak()).truncate());
        }
        if let Some(solution) = &solution {
            ui.add(FormulaLabel::new(&solution.tex).size(1.15 * size).fit_width().spoken(&solution.plain));
        }
    });
}
