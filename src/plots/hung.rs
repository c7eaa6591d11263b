//! The lone mass that hangs beside the plot of its position, and draws that curve.

use super::lanes::Context;
use super::legend::{REFERENCE, SPRING};
use super::{PlotKind, View, ink, scene};
use crate::figure::{HungMass, Panel, Scale};
use crate::scenario::Scenario;
use crate::system::Model;

/// Of its row, beside other rows of height 1.
pub(super) const HEIGHT: f32 = 1.5;

fn lone_mass(scenario: &Scenario) -> Option<&Model> {
    scene::lone_mass(scenario.system()).filter(|_| !scenario.is_a_family()).map(|model| &**model)
}

/// Whether the mass beside its plot shows all that a scene would. Wind and pushes need a scene, for their arrows.
pub(super) fn does_for_a_scene(scenario: &Scenario) -> bool {
    lone_mass(scenario).is_some() && scenario.scene().wind.or(scenario.scene().impulse).is_none()
}

/// It is not where a scene shows the mass already, nor in a picture for a page.
fn is_wanted(view: &View) -> bool {
    view.is_on_show() && !view.hides(SPRING) && !view.shown_rows().contains(&PlotKind::Scene)
}

/// Whether the axis of position points down, as it does where a hung mass falls towards greater positions.
pub(super) fn falls_down_the_screen(scenario: &Scenario, view: &View) -> bool {
    is_wanted(view) && lone_mass(scenario).is_some_and(|model| model.gravity().x > 0.0)
}

/// Hangs a lane's mass beside its plot of position.
pub(super) fn add(context: &Context, lane: usize, panel: &mut Panel) {
    let Context { timeline, view, .. } = *context;
    let is_wanted = is_wanted(view) && panel.y.scale == Scale::Linear;
    let Some(model) = lone_mass(timeline.scenario()).filter(|_| is_wanted) else { return };
    let (setup, body) = (timeline.setup(), &context.now.lanes()[lane]);
    let latest = body.latest(setup);
    // A hand that has just moved the mass shows while the run is paused.
    let events = if body.stop().is_none() { setup.scenario.schedule().events_at(body.step()).0 } else { &[] };
    let (t, position) = (latest.t, latest.after(events).1.x[0]);
    panel.y.reversed = falls_down_the_screen(timeline.scenario(), view);
    panel.mass = Some(HungMass {
        at: [t, position],
        truth: setup
            .reference
            .read(t, &mut Default::default())
            .filter(|_| !view.hides(REFERENCE))
            .map(|truth| truth.x.x),
        swing: setup.reference.range(),
        has_a_spring: model.springs.iter().any(|spring| spring.stiffness > 0.0),
        ink: ink(timeline.scenario(), lane),
    });
}
