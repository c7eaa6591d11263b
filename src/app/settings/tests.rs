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
    reloaded.app().return_to(&a.app().page_state());
    reloaded.settle();
    assert_eq!((dt(&mut reloaded), reloaded.step(), reloaded.app().session.speed), (0.05, 10, 4.0));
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
