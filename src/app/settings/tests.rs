//! No link, second window or restart loses anyone's work.

use egui::{Key, Modifiers};
use proptest::prelude::*;
use serde_json::Value;

use super::store;
use crate::app::tests::Window;
use crate::document::link::{Content, Link};
use crate::document::{Experiment, FigureSettings};
use crate::scenario::Scenario;

const FORMAT_1: &str = include_str!("../../../tests/stored/format-1/settings.json");

fn dt(window: &mut Window) -> f64 {
    window.app().session.scenario().dt()
}

fn open_a_link(window: &mut Window) {
    let mut settings = FigureSettings::default();
    settings.view.step = Some(0);
    let content = Content::figure(&Scenario::builtin("free-fall").unwrap(), settings, false);
    window.app().open_link(Ok(Link { lang: Some(crate::base::i18n::chinese()), ..Link::to(content) }));
    window.settle();
}

#[test]
fn a_link_that_is_only_looked_at_leaves_the_readers_work_and_language() {
    let mut stored = String::new();
    let mut first = Window::new();
    first.enter("dt, typed", "0.05");
    first.store(&mut stored);
    let mut second = Window::restored(stored.clone());
    open_a_link(&mut second);
    second.press(Modifiers::NONE, Key::Period);
    second.store(&mut stored);
    assert!(second.shows("播放"));
    let mut third = Window::restored(stored);
    assert!(dt(&mut third) == 0.05 && third.app().preferences.lang.is_none());
}

#[test]
fn work_that_a_changed_link_displaces_is_in_the_menu() {
    let mut stored = String::new();
    let mut first = Window::new();
    first.enter("dt, typed", "0.05");
    open_a_link(&mut first);
    first.click("切换语言");
    first.enter("dt, typed", "0.5");
    first.store(&mut stored);
    let mut second = Window::restored(stored);
    assert_eq!(dt(&mut second), 0.5);
    for label in ["Scenario", "Recent experiments", "Damped oscillator, dt = 0.05"] {
        second.click(label);
    }
    assert_eq!(dt(&mut second), 0.05);
}

#[test]
fn a_page_comes_back_with_its_step_and_speed_whatever_another_tab_has_stored() {
    let mut stored = String::new();
    let [mut a, mut b] = [Window::new(), Window::new()];
    a.enter("dt, typed", "0.05");
    a.press(Modifiers::SHIFT, Key::Period);
    a.app().session.speed = 4.0;
    b.enter("dt, typed", "0.02");
    b.store(&mut stored);
    let mut reloaded = Window::restored(stored);
    reloaded.app().reload(&a.app().page_state());
    reloaded.settle();
    assert_eq!((dt(&mut reloaded), reloaded.step(), reloaded.app().session.speed), (0.05, 10, 4.0));
    reloaded.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(dt(&mut reloaded), 0.05, "undo must not bring the other tab's work");
    reloaded.app().return_to(&b.app().page_state());
    reloaded.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(dt(&mut reloaded), 0.05, "going back in the same tab is a step to undo");
}

#[test]
fn an_unfinished_rule_that_a_file_displaces_is_in_the_menu_even_after_a_restart() {
    let mut window = Window::with("mine.rule", "v += a(x, v) * ");
    window.app().open_files(&vec![("other.rule".into(), b"x += v * dt".to_vec())]);
    window.settle();
    assert!(window.shows("Your unfinished rule mine is kept"));
    // A rule that runs is a part of the scenario, so it needs no keeping.
    window.app().open_files(&vec![("third.rule".into(), b"x += 2 * v * dt".to_vec())]);
    window.settle();
    let mut later = Window::restored(window.settings());
    later.click("Scenario");
    later.click("Recent experiments");
    assert!(!later.shows("Unfinished rule other"));
    later.click("Unfinished rule mine");
    assert_eq!(later.app().editor.remember()["text"], "v += a(x, v) * ");
}

#[test]
fn a_drawing_that_cannot_run_comes_back_whole() {
    let mut window = Window::new();
    for label in ["Scenario", "Build a system…", "Add a mass", "Pinned"] {
        window.click(label);
    }
    let drawn = window.app().builder.remember();
    let mut pinned = drawn.clone();
    pinned["masses"][1]["pinned"] = true.into();
    window.app().builder.resume(&pinned);
    window.settle();
    assert!(window.shows("not pinned") && drawn["masses"].as_array().unwrap().len() == 3);
    assert_eq!(Window::restored(window.settings()).app().builder.remember(), pinned);
}

#[test]
fn stored_drawings_and_drafts_open_whole() {
    let as_a_scenario = include_str!("../../../tests/stored/format-1-equations/settings.json");
    let as_data = include_str!("../../../tests/stored/format-1-drawing/settings.json");
    for (stored, is_pinned) in [(as_a_scenario, false), (as_data, true)] {
        let mut window = Window::restored(stored.to_owned());
        let expected = serde_json::json!({
            "masses": [
                {"number": 1, "position": [0.0, 1.0], "mass": 1.0, "pinned": true},
                {"number": 2, "position": [0.5, 0.25], "mass": 3.0, "pinned": is_pinned},
            ],
            "links": [{"ends": [0, 1], "stiffness": 70.0}],
            "gravity": 1.6,
            "damping": 0.5,
        });
        assert_eq!(window.app().builder.remember(), expected);
        assert_eq!(window.app().editor.remember()["text"], "y += slope(y, ");
        assert_eq!((dt(&mut window), window.step()), (0.25, 1));
    }
}

#[test]
fn each_damage_to_the_settings_is_told_once_and_keeps_its_own_copy() {
    let folder = tempfile::tempdir().unwrap();
    let file = super::SettingsFile(folder.path().join("settings.json"));
    let mut window = Window::new();
    let damages = [
        ("settings.damaged.json", r#"{"experiment": "dt = "#),
        ("settings.damaged-2.json", r#"{"format": 1, "experiment": "{}"}"#),
        ("settings.damaged-3.json", ""),
    ];
    for (copy, text) in damages {
        std::fs::write(&file.0, text).unwrap();
        for is_news in [true, false] {
            file.store(window.app());
            window.settle();
            assert_eq!(window.shows("settings are damaged") && window.shows(copy), is_news, "{copy}");
            window.app().notices.dismiss();
        }
    }
    // The next window finds the last damage too, and needs no second copy of it.
    let mut next = Window::new();
    next.enter("dt, typed", "0.05");
    file.store(next.app());
    next.settle();
    assert!(next.shows("settings.damaged-3.json"));
    assert_eq!(dt(&mut Window::restored(file.read().unwrap())), 0.05);
    for (copy, text) in damages {
        assert_eq!(std::fs::read_to_string(folder.path().join(copy)).unwrap(), text);
    }
}

#[test]
fn two_windows_keep_each_others_preferences_and_answers() {
    let mut stored = String::new();
    let windows = ["a.md", "b.md"].map(|name| Window::with(name, "## Why?\n### Answer\nSo."));
    for (index, mut window) in windows.into_iter().enumerate() {
        window.enter("Your answer", ["first reply", "second reply"][index]);
        if index == 0 {
            window.app().preferences.theme = egui::ThemePreference::Dark;
        }
        window.store(&mut stored);
    }
    assert!(["first reply", "second reply", "\"theme\":\"dark\""].iter().all(|part| stored.contains(part)), "{stored}");
}

#[test]
fn work_of_format_1_moves_to_the_recent_list_whole() {
    let mut stored = FORMAT_1.to_owned();
    let mut window = Window::restored(stored.clone());
    window.app().open(Ok(Experiment::default()));
    window.store(&mut stored);
    let [before, after] = [FORMAT_1, &stored].map(|text| serde_json::from_str::<Value>(text).unwrap());
    assert!(after["recent"].as_array().unwrap().contains(&store::part(&before, true)));
}

#[test]
fn settings_with_recent_work_and_answers_open_whole() {
    let mut window =
        Window::restored(include_str!("../../../tests/stored/format-1-additions/settings.json").to_owned());
    assert_eq!((window.step(), window.app().session.speed), (4, 2.0));
    assert!(window.shows("Right."));
    for label in ["Scenario", "Recent experiments", "Mine, dt = 0.25"] {
        window.click(label);
    }
    assert_eq!((dt(&mut window), window.x(0)), (0.25, 3.0));
}

#[test]
fn saving_one_scenario_never_gives_its_file_to_another() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::new();
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.app().open(Experiment::open("free-fall".as_ref()));
    window.answer_the_file_dialog(&folder.path().join("first.toml"));
    assert_eq!(window.app().session.stem(), "free-fall");
    // Undoing an edit does not undo Save As.
    window.enter("dt, typed", "0.5");
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.answer_the_file_dialog(&folder.path().join("second.toml"));
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!((dt(&mut window), window.app().session.stem()), (1.0, "second".to_owned()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(19), ..ProptestConfig::default() })]

    /// Each action is a window, and whether it opens another experiment or edits its own.
    #[test]
    fn the_last_version_of_every_piece_of_work_is_stored(actions in proptest::collection::vec((0..4usize, any::<bool>()), 1..17)) {
        let work = |id: usize, version: usize| serde_json::json!({"id": id, "own": true, "experiment": version.to_string()});
        let mut shared = serde_json::json!({});
        let mut ids = [100, 101, 102, 103];
        let mut latest = std::collections::BTreeMap::new();
        for (version, (window, opens)) in actions.into_iter().enumerate() {
            let set_aside = Vec::from_iter(opens.then(|| work(ids[window], 1000 + version)));
            if opens {
                latest.insert(ids[window], 1000 + version);
                ids[window] = version;
            }
            latest.insert(ids[window], version);
            store::add_work(&mut shared, set_aside, Some(work(ids[window], version)));
        }
        let stored = store::all_work(&shared);
        prop_assert!(stored.len() == latest.len() && latest.iter().all(|(&id, &version)| stored.contains(&work(id, version))));
    }
}
