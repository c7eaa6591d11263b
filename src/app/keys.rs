//! The window's keys, and the list of them that `?` shows.

use egui::{Context, Event, Grid, Id, Key, Modal, Modifiers};

use super::actions::{Action, Actions, Dialog};
use super::session::Session;
use super::{stage, theme, transport};
use crate::base::i18n::tr;
use crate::document::link::Link;
use crate::plots::{Construction, View};

/// A shortcut as this system writes it.
pub(super) fn spelled(ctx: &Context, keys: &str) -> String {
    if ctx.os().is_mac() { keys.replace("Ctrl", "Cmd") } else { keys.to_owned() }
}

/// Whether keys are the window's to take: not while typing, nor in a menu or a dialog.
pub(super) fn are_free(ctx: &Context) -> bool {
    !ctx.text_edit_focused() && !ctx.any_popup_open() && ctx.memory(|memory| memory.top_modal_layer().is_none())
}

/// Asks for what each key means in the order pressed, and takes the key so that no widget acts on it too.
pub(super) fn take(ctx: &Context, session: &Session, actions: &mut Actions) {
    let mut events = ctx.input_mut(|input| std::mem::take(&mut input.events));
    let focused = ctx.memory(|memory| memory.focused().is_some());
    events.retain(|event| {
        let action = match *event {
            Event::Key { key: Key::Escape, pressed: true, .. } => {
                // Widgets want Escape too.
                actions.push(Action::DismissError);
                None
            }
            // With Shift, these two keys type other signs on many keyboards.
            Event::Key {
                physical_key: Some(key @ (Key::Period | Key::Comma)),
                pressed: true,
                modifiers,
                key: typed,
                ..
            } if modifiers.shift && meaning(typed, modifiers, focused, session).is_none() => {
                meaning(key, modifiers, focused, session)
            }
            Event::Key { key, pressed: true, modifiers, .. } => meaning(key, modifiers, focused, session),
            Event::Paste(ref text) if Link::is_one(text) => Some(Action::OpenLink(Link::parse(text))),
            _ => None,
        };
        action.map(|action| actions.push(action)).is_none()
    });
    ctx.input_mut(|input| input.events = events);
}

/// `focused` says that a widget has the keyboard, and needs the arrow keys.
fn meaning(key: Key, modifiers: Modifiers, focused: bool, session: &Session) -> Option<Action> {
    let stride = if modifiers.shift { 10 } else { 1 };
    let faster = transport::SPEEDS.into_iter().find(|&speed| speed > session.speed);
    let slower = transport::SPEEDS.into_iter().rfind(|&speed| speed < session.speed);
    let is_overlaid = session.view.is_overlaid(session.scenario());
    let view = |change: fn(&mut View)| Action::EditView(Box::new(change));
    Some(match (modifiers.command, key) {
        _ if modifiers.alt => return None,
        (true, Key::Z) if modifiers.shift => Action::Redo,
        (true, Key::Z) => Action::Undo,
        (true, Key::Y) => Action::Redo,
        (true, Key::O) => Action::PickFile,
        (true, Key::S) => Action::SaveScenario { ask: modifiers.shift },
        (true, Key::E) => Action::Show(Dialog::Export),
        (true, _) => return None,
        (_, Key::Space) => Action::TogglePlay,
        (_, Key::Period) => Action::Nudge(stride),
        (_, Key::Comma) => Action::Nudge(-stride),
        (_, Key::ArrowRight) if !focused => Action::Nudge(stride),
        (_, Key::ArrowLeft) if !focused => Action::Nudge(-stride),
        (_, Key::R) => Action::Reset,
        (_, Key::Home) => Action::Seek(0),
        (_, Key::End) => Action::Seek(u64::MAX),
        (_, Key::CloseBracket) => Action::SetSpeed(faster.unwrap_or(session.speed)),
        (_, Key::OpenBracket) => Action::SetSpeed(slower.unwrap_or(session.speed)),
        (_, Key::A) => view(|view| view.reveal = !view.reveal),
        (_, Key::O) => Action::EditView(Box::new(move |view| view.overlay = Some(!is_overlaid))),
        (_, Key::T) => view(|view| view.theory = !view.theory),
        (_, Key::U) => Action::EditView(Box::new(move |view| {
            view.update_rules = !view.update_rules || is_overlaid;
            view.overlay = view.overlay.filter(|_| !view.update_rules);
        })),
        (_, Key::S) if modifiers.shift => view(|view| view.switch_construction(Construction::All)),
        (_, Key::S) => view(|view| view.switch_construction(Construction::Step)),
        (_, Key::E) => Action::Inspect(!session.inspecting),
        (_, Key::K) => Action::Keep,
        (_, Key::L) => Action::Show(Dialog::Share),
        (_, Key::Plus | Key::Equals) => stage::zoom_time(session, 0.5),
        (_, Key::Minus) => stage::zoom_time(session, 2.0),
        (_, Key::Z) => view(View::reset_zoom),
        (_, Key::Questionmark | Key::F1) => Action::Show(Dialog::Keys),
        _ => return None,
    })
}

/// Gives whether the list stays open.
pub(super) fn list(ctx: &Context) -> bool {
    let keys: &[(&str, &str)] = &[
        (tr!(space), tr!(play_or_pause)),
        (".  ,  →  ←", tr!(one_step_forward_or_back)),
        ("R", tr!(reset_dropping_wind_and_grabs)),
        ("Home  End", tr!(first_or_last_step)),
        ("[  ]", tr!(slower_or_faster_playback)),
        ("K", tr!(keep_this_run_as_a_ghost)),
        ("A", tr!(show_the_whole_run)),
        ("O", tr!(overlay_the_methods)),
        ("T", tr!(show_theory)),
        ("U", tr!(show_update_rules)),
        ("S", tr!(show_how_the_step_is_made)),
        ("Shift+S", tr!(show_every_local_error)),
        ("E", tr!(inspect_the_step)),
        ("+  −  Z", tr!(zoom_time_about_the_cursor)),
        ("← ↑ ↓ →  0  I", tr!(in_scenes_with_wind)),
        ("PageDown  PageUp", tr!(next_or_previous_beat)),
        ("Backspace  V", tr!(back_to_the_start)),
        ("F5  Esc  B", tr!(present_stop_presenting)),
        ("N", tr!(speaker_notes_while_presenting)),
        ("Ctrl+Z  Ctrl+Y", tr!(undo_redo)),
        ("Ctrl+O  S  E", tr!(open_save_export)),
        ("L  Ctrl+V", tr!(share_a_link)),
        ("Tab  Enter", tr!(move_between_controls)),
        (tr!(mouse), tr!(drag_pans)),
        (tr!(shift_click), tr!(shift_click_adds_a_start)),
    ];
    let modal = Modal::new(Id::unique("keys")).show(ctx, |ui| {
        ui.heading(tr!(keys));
        let height = (ctx.content_rect().height() - 130.0).max(60.0);
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            let room = ctx.content_rect().width() - 50.0;
            let is_narrow = room < 640.0;
            ui.set_max_width(room.clamp(100.0, 900.0));
            Grid::new("keys")
                .spacing([24.0, 4.0])
                .striped(true)
                .max_col_width(if is_narrow { room - 20.0 } else { room - 230.0 })
                .show(ui, |ui| {
                    for (key, action) in keys {
                        ui.label(theme::bold(spelled(ctx, key)));
                        if is_narrow {
                            ui.end_row();
                        }
                        ui.label(*action);
                        ui.end_row();
                    }
                });
        });
        ui.button(tr!(close)).clicked()
    });
    !modal.inner && !modal.should_close()
}
