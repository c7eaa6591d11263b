//! Random actions on the whole window, which must never panic. Undo, redo and a reload must give back the same screen.

use egui::{Event, Key, Modifiers, PointerButton, Role, pos2, vec2};
use egui_kittest::kittest::{NodeT as _, Queryable as _};

use super::App;
use super::tests::Window;

const KEYS: &[Key] = &[
    Key::Space,
    Key::Period,
    Key::Comma,
    Key::R,
    Key::Home,
    Key::A,
    Key::O,
    Key::T,
    Key::E,
    Key::Z,
    Key::Plus,
    Key::Minus,
    Key::ArrowLeft,
    Key::ArrowRight,
    Key::ArrowUp,
    Key::ArrowDown,
    Key::I,
    Key::L,
    Key::Tab,
    Key::Enter,
    Key::Escape,
    Key::Escape,
    Key::PageDown,
    Key::PageUp,
    Key::F5,
    Key::Backspace,
    Key::End,
    Key::N,
    Key::S,
    Key::V,
    Key::U,
    Key::K,
];
const TYPED: &[&str] = &[
    "0",
    "-1",
    "1e30",
    "1e-30",
    "1/60",
    "2π",
    "1e5",
    "0,5",
    "7",
    "1, 2, 3",
    "0:1:9",
    "largest(x)",
    "",
    "rk4@x3, heun@f32",
    "v += x",
    "y' = y^2; y(0) = 1",
    "kinetic; x/v",
    "$\\frac{1$",
];

/// Opens one of the panels that chance alone would seldom reach.
fn open_a_panel(app: &mut App, choice: usize) {
    use super::actions::{Action, Actions, Dialog};
    let file = |name: &str, text: &str| (name.into(), text.as_bytes().to_vec());
    let results = "t,x\n0,1\n0.1,1\n0.2,0.6\n";
    let lesson = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/format-1-additions/lesson.md");
    let mut actions = Actions::default();
    match choice % PANELS {
        0 => actions.push(Action::Show(Dialog::Equations)),
        1 => app.open_files(&vec![file(lesson, &std::fs::read_to_string(lesson).unwrap())]),
        2 => app.open_files(&vec![file("a.csv", results), file("b.csv", "x\nnothing")]),
        3 => actions.push(Action::Show(Dialog::Export)),
        4 => app.open_link(crate::document::link::Link::parse(&format!("#v=1&lesson={}&beat=9", 17 + choice % 6))),
        5 => app.open_files(&vec![file("a.csv", results)]),
        _ => actions.push(Action::Recall(
            serde_json::from_str(include_str!("../../tests/stored/format-1-additions/settings.json")).unwrap(),
        )),
    }
    app.apply(&mut actions);
}

const PANELS: usize = 7;

/// Nothing may be written to the disk, so every file dialog is cancelled. One that ended at once would count as missing,
/// and the window would ask for a path, which the next action might type.
fn cancelling_dialogs() -> super::files::Files {
    super::files::Files::asking(|_, _| {
        Box::new(|| {
            std::thread::sleep(std::time::Duration::from_secs(1));
            Vec::new()
        })
    })
}

/// What is on the screen, and what Reset and Save would do. It asks the panels, and not the value that undo keeps.
fn seen(app: &App) -> Vec<String> {
    let session = &app.session;
    let mut figure = session.figure_settings();
    (figure.view.step, figure.view.scene.held) = (Some(session.step()), None);
    let after_reset = session.without_added_events().map(|scenario| scenario.to_toml().to_owned());
    vec![
        session.scenario().to_toml().to_owned(),
        format!("{figure:?}"),
        format!("speed {}, inspecting {}, named {}", session.speed, session.inspecting, session.stem()),
        format!("after Reset {:?}, a beat: {}", after_reset.ok(), session.provenance.is_a_beat),
        format!("{:?}, asking: {}", app.lessons.beat().map(|beat| &beat.markdown), app.lessons.is_asking(session)),
        format!("answer shown: {:?}", app.lessons.bookmark().map(|place| place.to_stored()["answer"].clone())),
        format!("{:?}", app.homework.as_ref().map(|homework| homework.hand_ins().bytes())),
    ]
}

fn assert_same(found: &[String], expected: &[String], when: &str) {
    for (found, expected) in found.iter().zip(expected) {
        let same = found.chars().zip(expected.chars()).take_while(|(a, b)| a == b).count();
        let near = |text: &str| text.chars().skip(same.saturating_sub(60)).take(200).collect::<String>();
        assert!(found == expected, "{when} gives\n{}\nin place of\n{}", near(found), near(expected));
    }
}

/// Goes back over the latest step, and forward again.
fn check_undo(app: &mut App, before: &[String], action: u64) {
    let after = seen(app);
    app.undo();
    assert_same(&seen(app), before, &format!("undo of action {action}"));
    app.redo();
    assert_same(&seen(app), &after, &format!("redo of action {action}"));
}

/// `other` is the window after the reload. A class's files are never stored.
fn check_reload(app: &App, other: &mut App, action: u64) {
    // A language that has just been chosen arrives with the next frame.
    if app.preferences.chosen_lang() != Some(crate::base::i18n::Lang::current()) {
        return;
    }
    other.preferences = app.preferences.clone();
    other.reload(&app.page_state());
    let mut expected = seen(app);
    if app.homework.as_ref().is_some_and(|homework| homework.hand_ins().to_stored().is_null()) {
        expected.splice(expected.len() - 1.., ["None".to_owned()]);
    }
    assert_same(&seen(other), &expected, &format!("a reload after action {action}"));
}

/// Whatever a panel keeps to itself shows here: a reload must draw the same plots. A long run would take too long.
fn check_plots_after_a_reload(window: &mut Window, action: u64) {
    let ctx = window.0.ctx.clone();
    let app = window.app();
    let scenario = app.session.scenario();
    let is_quick = scenario.steps() * scenario.parts_of_all_runs().max(1) < 20_000;
    let is_plain = !app.lessons.is_presenting() && app.viewed().view.kind.family() != crate::plots::Family::Study;
    let is_stored = app.homework.as_ref().is_none_or(|homework| !homework.hand_ins().to_stored().is_null());
    let is_at_rest = !app.viewed().is_playing() && !ctx.input(|input| input.pointer.any_down());
    if !(is_quick && is_plain && is_stored && is_at_rest && super::keys::are_free(&ctx)) {
        return;
    }
    app.notices.dismiss();
    let expected = window.reading_of(&[Role::Image]);
    let mut other = Window::new();
    other.0.set_size(ctx.content_rect().size());
    other.app().preferences = window.app().preferences.clone();
    other.app().reload(&window.app().page_state());
    assert_eq!(other.reading_of(&[Role::Image]), expected, "a reload after action {action}");
}

/// Four tests, so that they share the cores. `SPRINGLAB_MONKEY=SEED,ACTIONS` gives others, or longer ones.
macro_rules! seeds {
    ($($name:ident = $seed:literal),*) => {$(
        #[test]
        fn $name() {
            let setting = std::env::var("SPRINGLAB_MONKEY").unwrap_or_else(|_| "0,300".to_owned());
            let (first, actions) = setting.split_once(',').unwrap();
            act(first.parse::<u64>().unwrap() + $seed, actions.parse().unwrap());
        }
    )*};
}
seeds!(first_seed = 1, second_seed = 2, third_seed = 3, fourth_seed = 4);

fn act(mut state: u64, actions: u64) {
    let mut random = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % below
    };
    let mut window = Window::new();
    window.app().files = cancelling_dialogs();
    let mut visited = std::collections::HashSet::new();
    let mut other = Window::new();
    let mut undone = 0;
    let steps = |app: &App| app.session.history.steps_to_undo();
    for action in 0..actions {
        if action % 40 == 39 {
            let (before, steps_before) = (seen(window.app()), steps(window.app()));
            open_a_panel(window.app(), action as usize / 40);
            if steps(window.app()) == steps_before + 1 {
                check_undo(window.app(), &before, action);
            }
        }
        let is_dragging = window.0.ctx.input(|input| input.pointer.any_down());
        let app = window.app();
        // Playback and a drag change the screen before the step is taken.
        let mut may_check = !app.session.is_playing() && !is_dragging;
        let (before, steps_before, redos) = (seen(app), steps(app), app.session.history.steps_to_redo());
        let at = pos2(random(1024) as f32, random(768) as f32);
        let harness = &mut window.0;
        match random(24) {
            0..=4 => harness.key_press_modifiers(
                if random(12) == 0 { Modifiers::COMMAND } else { Modifiers::NONE },
                KEYS[random(KEYS.len())],
            ),
            5..=13 => {
                let pressable = |role| matches!(role, Role::Button | Role::CheckBox | Role::RadioButton);
                let all: Vec<_> = harness.query_all_by(|node| pressable(node.role()) && !node.is_disabled()).collect();
                if let Some(node) = all.get(random(all.len().max(1))).filter(|node| node.rect().is_finite()) {
                    node.click();
                }
            }
            14 | 15 => {
                let all: Vec<_> = harness
                    .query_all_by_role(Role::TextInput)
                    .filter(|node| !node.accesskit_node().is_disabled())
                    .collect();
                if let Some(node) = all.get(random(all.len().max(1))) {
                    node.focus();
                }
                harness.run_steps(2);
                harness.input_mut().events.push(Event::Text(TYPED[random(TYPED.len())].to_owned()));
                harness.key_press(Key::Enter);
            }
            16 | 17 => {
                let button = Event::PointerButton {
                    pos: at,
                    button: PointerButton::Primary,
                    pressed: random(3) > 0,
                    modifiers: if random(3) == 0 { Modifiers::SHIFT } else { Modifiers::NONE },
                };
                harness.input_mut().events.extend([Event::PointerMoved(at), button]);
            }
            18 => harness.input_mut().events.push(Event::PointerMoved(at)),
            // To either end of a slider, the timeline too.
            19 | 20 => {
                let all: Vec<_> = harness.query_all_by_role(Role::Slider).map(|node| node.rect()).collect();
                let Some(rail) = all.get(random(all.len().max(1))).filter(|rail| rail.is_finite()) else { continue };
                let end = rail.center() + vec2([-2000.0, 2000.0][random(2)], 0.0);
                harness.drag_at(rail.center());
                harness.hover_at(end);
                harness.drop_at(end);
            }
            // Another scenario, in the middle of a drag in a scene.
            21 => {
                may_check = false;
                let scene = harness.query_all_by_role(Role::Image).next().map_or(at, |node| node.rect().center());
                harness.drag_at(scene);
                harness.hover_at(scene + vec2(30.0, 10.0));
                harness.step();
                let name = crate::scenario::BUILTINS[random(crate::scenario::BUILTINS.len())].name;
                harness.state_mut().as_mut().unwrap().open(crate::document::Experiment::open(name.as_ref()));
                harness.hover_at(at);
                harness.drop_at(at);
            }
            // A study, which later actions then interrupt.
            22 => {
                let kinds = crate::plots::PlotKind::ALL;
                harness.state_mut().as_mut().unwrap().session.view.kind = kinds[random(kinds.len())];
            }
            _ => drop(harness.set_size(
                [vec2(1024.0, 768.0), vec2(1400.0, 900.0), vec2(1024.0, 768.0), at.to_vec2() + vec2(20.0, 20.0)]
                    [random(4)],
            )),
        }
        harness.step();
        let app = window.app();
        app.files = cancelling_dialogs();
        assert!(app.session.step() <= app.session.scenario().steps());
        visited.insert(app.session.scenario().to_toml().to_owned());
        let may_be_a_redo = app.session.history.steps_to_redo() + 1 == redos;
        // Undo ends a drag, and some drags must go on.
        let is_left_alone = app.session.has_a_gesture() && action % 2 == 0;
        if may_check && steps(app) == steps_before + 1 && !may_be_a_redo && !is_left_alone {
            check_undo(app, &before, action);
            undone += 1;
        }
        if action % 5 == 0 {
            check_reload(app, other.app(), action);
        }
        if action % 20 == 0 {
            check_plots_after_a_reload(&mut window, action);
        }
    }
    assert!(visited.len() > 1 && undone > 0, "the actions changed nothing");
}
