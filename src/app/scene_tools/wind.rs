//! Wind on the arrow keys and an impulse on I, with buttons for the same.

use egui::{Button, Context, Event, Key, Modifiers, Role, Ui, WidgetInfo};
use glam::DVec2;

use super::touch::{Touch, force_before};
use super::{SceneContext, SceneTools};
use crate::base::i18n::tr;
use crate::plots::scene::Stage;
use crate::system::Vector;

/// Each wind that the scenario has room for: its key, sign, name and force.
fn winds(scene: &SceneContext) -> Vec<(Key, &'static str, &'static str, Vector)> {
    let scenario = scene.run.scenario();
    let stage = Stage::of(scene.run, scene.options);
    let (Some(strength), dimension) = (scenario.scene().wind, scene.run.model.dimension) else { return Vec::new() };
    // Wind blows along an axis: the one that points most nearly that way. In 3D it blows level.
    let axes = || {
        let axes =
            Vector::AXES.into_iter().take(dimension).filter(|axis| dimension < 3 || axis.dot(stage.up).abs() < 0.9);
        axes.flat_map(|axis| [axis, Vector::ZERO - axis])
    };
    let best = |score: &dyn Fn(Vector) -> f64| {
        axes().max_by(|a, b| score(*a).total_cmp(&score(*b))).filter(|way| score(*way) > 0.1)
    };
    let right = best(&|axis| stage.direction(axis).dot(DVec2::X));
    let (up, names) = match dimension {
        3 => (right.map(|right| stage.up.cross(right).round() + 0.0), [tr!(wind_away_from_you), tr!(wind_towards_you)]),
        _ => (best(&|axis| stage.direction(axis).y), [tr!(wind_up), tr!(wind_down)]),
    };
    let back = |way: Option<Vector>| way.map(|way| Vector::ZERO - way);
    let all = [
        (Key::ArrowLeft, "←", tr!(wind_left), back(right)),
        (Key::ArrowUp, "↑", names[0], up),
        (Key::ArrowDown, "↓", names[1], back(up)),
        (Key::ArrowRight, "→", tr!(wind_right), right),
        (Key::Num0, "0", tr!(stop_the_wind), Some(Vector::ZERO)),
    ];
    all.into_iter().filter_map(|(key, sign, name, way)| Some((key, sign, name, way? * strength))).collect()
}

fn blowing(scene: &SceneContext) -> Vector {
    force_before(scene.run, scene.run.model.track, scene.cursor + 1)
}

fn impulse(scene: &SceneContext) -> Option<Touch> {
    let size = scene.run.scenario().scene().impulse?;
    Some(Touch::Impulse(Stage::of(scene.run, scene.options).up * size + 0.0))
}

/// Takes this key's presses out of the input, and says whether one was new. With Num Lock off the
/// number pad's 0 arrives as Insert, and on some layouts the top row's as a letter.
fn take(ctx: &Context, wanted: Key) -> bool {
    let mut fresh = false;
    ctx.input_mut(|input| {
        input.events.retain(|event| match *event {
            Event::Key { key, physical_key, pressed: true, repeat, modifiers: Modifiers::NONE }
                if key == wanted || (wanted == Key::Num0 && physical_key == Some(wanted)) =>
            {
                fresh |= !repeat;
                false
            }
            _ => true,
        });
    });
    fresh
}

impl SceneTools {
    /// Call before anything else reads the arrow keys: in a scene with wind they are taken here.
    pub(crate) fn keys(&mut self, ctx: &Context, scene: &mut SceneContext) {
        // A drag whose scene went away, as when another scenario was opened, never sees its end.
        if ctx.input(|input| !input.pointer.any_down() && !input.pointer.any_released()) {
            self.grip = None;
            scene.options.held = None;
        }
        if ctx.text_edit_focused() || self.grip.is_some() {
            return;
        }
        // A focused slider needs its arrows.
        let focused = ctx.memory(|memory| memory.focused().is_some());
        for (key, _, _, force) in winds(scene) {
            if (key == Key::Num0 || !focused) && take(ctx, key) && force != blowing(scene) {
                self.begin(scene, &Touch::Wind(force));
            }
        }
        if let Some(touch) = impulse(scene).filter(|_| take(ctx, Key::I)) {
            self.begin(scene, &touch);
        }
    }

    pub(super) fn wind_buttons(&mut self, ui: &mut Ui, scene: &SceneContext) {
        let winds = winds(scene);
        let blowing = blowing(scene);
        if !winds.is_empty() {
            ui.separator();
            ui.label(tr!(wind_label));
        }
        for (_, sign, name, force) in winds {
            let button = ui.add(Button::new(sign).selected(force == blowing).min_size([26.0, 0.0].into()));
            button.widget_info(|| WidgetInfo::selected(Role::Button, true, force == blowing, name));
            if button.on_hover_text(name).clicked() && force != blowing {
                self.begin(scene, &Touch::Wind(force));
            }
        }
        if let Some(touch) = impulse(scene).filter(|_| ui.button(tr!(impulse_i)).clicked()) {
            self.begin(scene, &touch);
        }
    }
}
