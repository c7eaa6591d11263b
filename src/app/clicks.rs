//! One order of events for every click: the press ends any typing, and the release then acts on what was typed.

use egui::{Context, Event, RawInput, SurrenderFocusOn, Ui, ViewportId};

pub(super) fn install(ctx: &Context) {
    ctx.options_mut(|options| options.input_options.surrender_focus_on = SurrenderFocusOn::Presses);
    ctx.add_plugin(QuickClicks::default());
}

/// A tap can come and go between two frames. Its release then waits for the next, and so does all that follows it.
#[derive(Default)]
struct QuickClicks {
    waiting: Vec<Event>,
}

impl egui::Plugin for QuickClicks {
    fn debug_name(&self) -> &'static str {
        "quick clicks"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        if input.viewport_id != ViewportId::ROOT {
            return;
        }
        input.events.splice(..0, self.waiting.drain(..));
        let is_button =
            |event: &Event, is_down: bool| matches!(event, Event::PointerButton { pressed, .. } if *pressed == is_down);
        let mut events = input.events.iter().enumerate().skip_while(|(_, event)| !is_button(event, true));
        if let Some((release, _)) = events.find(|(_, event)| is_button(event, false)) {
            self.waiting = input.events.split_off(release);
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        if !self.waiting.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}
