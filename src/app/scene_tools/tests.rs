use egui::{Event, Id, Key, Modifiers, PointerButton, Vec2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable as _;

use super::*;
use crate::app::figure_view::FigureView;
use crate::app::fonts::install_fonts;
use crate::base::progress::Budget;
use crate::figure::{Column, Figure, Style, Theme};
use crate::plots::scene::{self, Moment, Stage};
use crate::run::Timeline;
use crate::system::{Action, Vector};

/// Scenes and their tools, with a cursor that the test moves.
struct Rig {
    tools: SceneTools,
    timeline: Timeline,
    options: Options,
    /// Where the first lane's particles are on the screen.
    places: Vec<Pos2>,
    undo_steps: usize,
}

impl Rig {
    fn show(&mut self, ui: &mut Ui) {
        let run = &ParticleRun::of(&self.timeline).unwrap();
        let panels = scene::panels(&self.timeline, &self.options);
        let figure = Figure::grid(panels.into_iter().map(|panel| Column::new(vec![panel])).collect());
        let stage = Stage::of(run, &self.options);
        let now = &self.timeline.now().lanes()[0];
        let scene = &mut SceneContext { run, cursor: run.now().step(), options: &mut self.options, speed: 1.0 };
        self.tools.keys(ui.ctx(), scene);
        self.tools.strip(ui, scene);
        let panels = FigureView::new(Id::unique("scenes"), &figure, Style::new(Theme::Light, 14.0)).show(ui);
        for panel in panels.iter() {
            self.tools.point(ui, scene, panel.id.column, panel);
        }
        let now = Moment::of(run, now);
        self.places = (0..now.world.count())
            .map(|particle| panels[0].screen(stage.place(now.position(particle)).into()))
            .collect();
        if let Some(change) = self.tools.take_change() {
            let step = self.timeline.now().step();
            self.undo_steps += usize::from(!change.continues);
            self.timeline.change(&change.scenario.unwrap(), Budget::UNLIMITED);
            self.timeline.seek(step, Budget::UNLIMITED);
        }
    }
}

type Window = Harness<'static, Rig>;

fn window(name: &str, methods: &str, duration: &str) -> Window {
    let scenario =
        Scenario::builtin(name).unwrap().with("methods", methods).unwrap().with("duration", duration).unwrap();
    let timeline = Timeline::new(&scenario);
    let options = Options::default();
    let rig = Rig { tools: SceneTools::default(), timeline, options, places: Vec::new(), undo_steps: 0 };
    let mut ready = false;
    let show = move |ui: &mut Ui, rig: &mut Rig| match std::mem::replace(&mut ready, true) {
        true => rig.show(ui),
        false => install_fonts(ui.ctx()),
    };
    let builder = Harness::builder().allow_missing_glyphs().with_size([900.0, 500.0]).with_step_dt(0.02);
    let mut window = builder.build_ui_state(show, rig);
    window.run_steps(2);
    window
}

fn seek(window: &mut Window, step: u64) {
    window.state_mut().timeline.seek(step, Budget::UNLIMITED);
    window.step();
}

fn press(window: &mut Window, label: &str) {
    window.get_by_label(label).click();
    window.run_steps(3);
}

/// In `moves` frames, taking `steps` in each, then resting for `rest` frames before letting go.
fn drag(window: &mut Window, from: Pos2, by: Vec2, (moves, steps, rest): (u16, u64, usize)) {
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let path = (1..=moves).map(|index| Event::PointerMoved(from + by * f32::from(index) / f32::from(moves)));
    window.event(Event::PointerMoved(from));
    window.step();
    for event in [button(from, true)].into_iter().chain(path) {
        window.event(event);
        window.step();
        let next = window.state().timeline.now().step() + steps;
        window.state_mut().timeline.seek(next, Budget::UNLIMITED);
    }
    window.run_steps(rest);
    window.event(button(from + by, false));
    window.run_steps(2);
}

fn actions(window: &Window) -> Vec<Action> {
    window.state().timeline.scenario().schedule().events().iter().map(|event| event.action.clone()).collect()
}

fn position(window: &Window, lane: usize, particle: usize) -> Vector {
    let timeline = &window.state().timeline;
    Moment::of(&ParticleRun::of(timeline).unwrap(), &timeline.now().lanes()[lane]).position(particle)
}

#[test]
fn keys_and_buttons_replay_the_particle_tutorial() {
    let mut window = window("ball", "linear-damping", "10");
    seek(&mut window, 60);
    for key in [Key::ArrowUp, Key::ArrowLeft] {
        window.key_press(key);
        window.run_steps(2);
    }
    seek(&mut window, 120);
    window.key_press(Key::I);
    window.run_steps(2);
    seek(&mut window, 180);
    press(&mut window, "Stop the wind");
    assert_eq!(actions(&window).len(), 4);
    seek(&mut window, 600);
    assert!(position(&window, 0, 0).distance(Vector::new(498.3333, 521.5, 0.0)) < 1e-3, "{}", position(&window, 0, 0));
}

#[test]
fn dragging_the_oscillator_at_the_start_sets_x0() {
    let mut window = window("oscillator", "verlet", "3");
    let [mass, rest] = window.state().places[..] else { panic!() };
    drag(&mut window, mass, (rest - mass) * 1.5, (5, 0, 0));
    assert!((position(&window, 0, 0).x + 0.5).abs() < 0.01);
    assert_eq!((actions(&window), window.state().undo_steps), (vec![], 1));
}

#[test]
fn a_paused_drag_is_one_event_that_every_lane_gets() {
    let mut window = window("elastic-pendulum", "explicit-euler,rk4", "1");
    seek(&mut window, 20);
    let bob = window.state().places[1];
    drag(&mut window, bob, vec2(-60.0, -30.0), (5, 0, 10));
    assert!(window.state().places[1].distance(bob + vec2(-60.0, -30.0)) < 1.5);
    assert_eq!(position(&window, 0, 1), position(&window, 1, 1));
    assert!(matches!(actions(&window)[..], [Action::Place { .. }, Action::Throw { velocity: Vector::ZERO, .. }]));
    assert_eq!(window.state().undo_steps, 1);
}

#[test]
fn a_flick_while_playing_holds_the_mass_and_then_throws_it() {
    for (name, particle) in [("oscillator", 0), ("elastic-pendulum", 1), ("cloth", 224)] {
        let mut window = window(name, "verlet", "3");
        seek(&mut window, 3);
        let at = window.state().places[particle];
        drag(&mut window, at, vec2(90.0, 0.0), (6, 1, 0));
        let actions = actions(&window);
        assert!(matches!(actions.last(), Some(Action::Throw { velocity, .. }) if velocity.x > 1.0), "{actions:?}");
        assert!(window.state().timeline.now().lanes()[0].stop().is_none());
        assert_eq!(window.state().timeline.setup().reference.covered().is_some(), name != "cloth");
        let pins = actions.iter().filter(|action| matches!(action, Action::Pin { .. })).count();
        assert_eq!((pins, window.state().undo_steps), (2, 1));
    }
}

#[test]
fn a_click_tracks_or_pins_and_a_swipe_cuts() {
    let mut window = window("two-masses", "verlet,rk4", "1");
    let [light, heavy] = window.state().places[..] else { panic!() };
    drag(&mut window, heavy, Vec2::ZERO, (1, 0, 0));
    assert_eq!(window.state().timeline.scenario().system().as_particles().unwrap().track, 1);
    press(&mut window, "Cut");
    drag(&mut window, light.lerp(heavy, 0.5) - vec2(0.0, 25.0), vec2(4.0, 50.0), (4, 0, 0));
    press(&mut window, "Pin");
    drag(&mut window, heavy, Vec2::ZERO, (1, 0, 0));
    assert_eq!(actions(&window), [Action::Cut { spring: 0 }, Action::Pin { particle: 1, pinned: true }]);
    // Cut loose, the light mass keeps its 0.6 m/s.
    seek(&mut window, 20);
    assert!((0..2).all(|lane| (position(&window, lane, 0).x - 0.6).abs() < 1e-12));
}

#[test]
fn named_controls_do_the_same_without_a_pointer() {
    let mut window = window("two-masses", "verlet", "1");
    for label in ["More…", "Next mass", "Pinned", "Cut from light"] {
        press(&mut window, label);
    }
    assert_eq!(actions(&window), [Action::Pin { particle: 1, pinned: true }, Action::Cut { spring: 0 }]);
}

#[test]
fn dragging_beside_the_cloth_turns_the_camera() {
    let mut window = window("cloth", "verlet", "1");
    let yaw = window.state().options.camera.yaw;
    let beside = window.state().places[0] + vec2(0.0, 200.0);
    drag(&mut window, beside, vec2(-60.0, 0.0), (3, 0, 0));
    assert!(window.state().options.camera.yaw > yaw + 15.0 && actions(&window).is_empty());
}

#[test]
fn a_touch_is_recorded_at_the_cursor_while_the_lanes_are_still_on_their_way() {
    let scenario = Scenario::builtin("cloth").unwrap().with("methods", "verlet").unwrap();
    let blown = [("force", "[1, 0, 0]".parse().unwrap())];
    let scenario = scenario.edit(|edit| {
        edit.add_event(80, blown);
        Ok(())
    });
    let mut session = crate::app::Session::new(crate::document::Experiment::of(scenario.unwrap()));
    session.seek(95);
    assert_eq!(session.timeline().now().step(), 0);

    // The wind that 0 stops has not yet begun in the lanes.
    let mut stage = crate::app::stage::Stage::default();
    let mut asked = crate::app::Actions::default();
    let key =
        Event::Key { key: Key::Num0, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
    let input = egui::RawInput { events: vec![key], ..Default::default() };
    egui::Context::default().run_ui(input, |ui| stage.take_keys(ui.ctx(), &session, &mut asked)).textures_delta.clear();
    let Some(crate::app::actions::Action::Change { scenario, .. }) = asked.take().pop() else { panic!("no change") };
    let last = |scenario: Result<Scenario>| scenario.unwrap().schedule().events().last().cloned().unwrap();
    let stopped = last(scenario);
    assert_eq!((stopped.step, stopped.action), (95, Action::Force { particle: None, force: Vector::ZERO }));

    let run = &ParticleRun::of(session.timeline()).unwrap();
    for touch in [Touch::Cut(vec![3]), Touch::pin(20, true), Touch::Impulse(Vector::X)] {
        stage.tools.begin(&SceneContext { run, cursor: 95, options: &mut Options::default(), speed: 1.0 }, &touch);
        assert_eq!(last(stage.tools.take_change().unwrap().scenario).step, 95, "{touch:?}");
    }
}
