//! The numbers that follow from the sliders.

use egui::{Align, Layout, RichText, Ui};

use crate::app::session::Session;
use crate::app::theme;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::Ink;

/// The two numbers that decide how every method behaves, and `in_full` the damping ratio and period of one mass.
/// Which of them there are does not depend on the cursor, so that none comes or goes as the run plays.
pub(super) fn show(ui: &mut Ui, session: &Session, in_full: bool) {
    let (scenario, step) = (session.scenario(), session.step());
    let lane = session.timeline().now().lanes().iter().find(|lane| lane.stop().is_none());
    let lane = lane.or(session.timeline().now().lanes().first());
    let oscillator = lane.and_then(|lane| lane.dynamics().oscillator());
    let reference = &session.timeline().setup().reference;
    let omega = oscillator.map_or_else(|| reference.highest_frequency(), |oscillator| oscillator.omega_squared.sqrt());
    let (dt, k) = (scenario.schedule().dt(step), scenario.system_at(step).damping);
    let retuned = scenario.schedule().events().iter().filter_map(|event| event.action.system());
    let is_ever_damped = scenario.system().damping > 0.0 || retuned.into_iter().any(|system| system.damping > 0.0);
    let swings = reference.highest_frequency() > 0.0;

    let mut rows = Vec::new();
    let mut product = |name: &str, rate: f64, tone: Ink| {
        rows.push((scenario.symbols().rename(name), number::pretty(rate * dt, 3), tone));
    };
    match reference.fastest_rate() {
        Some(rate) => product("max |λ|·dt", rate, Ink::Muted),
        None if swings => product("ω·dt", omega, Ink::Muted),
        None => {}
    }
    if is_ever_damped {
        product("k·dt", k, if k * dt < 1.0 { Ink::Muted } else { Ink::Warning });
    }
    if let Some(oscillator) = oscillator.filter(|_| in_full && swings) {
        let zeta = (k + oscillator.dashpot) / (2.0 * omega);
        let period = std::f64::consts::TAU / (omega * (1.0 - zeta * zeta).sqrt());
        let period =
            if period.is_finite() { format!("{} s", number::pretty(period, 3)) } else { tr!(no_swing).to_owned() };
        let zeta = if zeta.is_finite() { number::pretty(zeta, 3) } else { "–".to_owned() };
        rows.extend([
            (tr!(damping_ratio_zeta).to_owned(), zeta, Ink::Muted),
            (tr!(period).to_owned(), period, Ink::Muted),
        ]);
    }
    if !rows.is_empty() {
        ui.separator();
    }
    for (name, value, tone) in rows {
        let colour = theme::colour(ui, tone);
        ui.horizontal(|ui| {
            let label = ui.label(RichText::new(&name).color(colour));
            if name.contains('λ') {
                label.on_hover_text(tr!(lambda_stands_for_eigenvalues));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.colored_label(colour, value));
        });
    }
}
