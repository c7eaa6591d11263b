//! Opening files and stored settings, sound or damaged.

use super::*;

#[test]
fn a_bad_file_is_reported_and_the_window_keeps_what_it_had() {
    let mut window = Window::new();
    window.click("Step forward");
    window.app().open_files(&vec![("mine.toml".into(), "dt = 0.1\n[oscillator]\nmass = -1\nomega = 1".into())]);
    window.settle();
    assert!(window.shows("mine.toml:3:8: `mass` must be positive") && window.step() == 1);
}

#[test]
fn settings_and_unsaved_work_survive_a_restart_and_damage_does_no_harm() {
    let mut window = Window::new();
    window.click("More settings");
    window.enter("x₀, typed", "2");
    window.click("Switch language");
    window.app().preferences.theme = egui::ThemePreference::Dark;
    let stored = window.settings();
    let mut again = Window::restored(stored.clone());
    assert!(again.shows("播放") && again.x(0) == 2.0 && again.app().preferences.theme == egui::ThemePreference::Dark);
    for damaged in [stored[..stored.len() / 2].replace("lang", ""), r#"{"scale": 0, "experiment": 7}"#.to_owned()] {
        assert_eq!(Window::restored(damaged).x(0), 1.0);
    }
}

#[test]
fn settings_of_format_1_open_whole() {
    let stored = include_str!("../../../tests/stored/format-1/settings.json");
    let mut window = Window::restored(stored.to_owned());
    window.press(Modifiers::NONE, Key::Period);
    let [before, after] =
        [stored, &window.settings()].map(|json| serde_json::from_str::<serde_json::Value>(json).unwrap());
    for key in ["theme", "lang", "scale", "address", "origin", "lesson", "rule"] {
        assert_eq!(before[key], after[key], "{key}");
    }
    assert_eq!([&after["sketch"]["masses"][0]["mass"], &after["sketch"]["gravity"]], [7.0, 3.0]);
    let session = &window.app().session;
    let position = crate::plots::PlotKind::Position;
    let view = &session.view;
    let camera = &session.view.scene.camera;
    assert_eq!(
        (session.scenario().steps(), view.time, view.axes[&position].y_range),
        (10, Some([0.0, 8.0]), Some([1.0, 600.0]))
    );
    assert!(
        view.reveal
            && view.theory
            && view.overlay == Some(true)
            && camera.zoom == 2.0
            && view.scene.trails == Some(true)
    );
}

#[test]
fn settings_with_any_value_in_any_key_still_start() {
    use serde_json::json;
    let sound: serde_json::Value =
        serde_json::from_str(include_str!("../../../tests/stored/format-1/settings.json")).unwrap();
    let odd = [
        json!(null),
        json!(-1e300),
        json!("/"),
        json!([[]]),
        json!({"name": "", "text": "\0", "link": "#v=1", "file": "."}),
    ];
    for (index, key) in sound.as_object().unwrap().keys().enumerate() {
        for value in odd.iter().cycle().skip(index).take(2) {
            let mut damaged = sound.clone();
            damaged[key] = value.clone();
            // What is sound is kept: free fall starts at 0, and the default oscillator at 1.
            assert_eq!(Window::restored(damaged.to_string()).x(0), f64::from(key == "experiment"), "{key}: {value}");
        }
    }
}

#[test]
fn a_dropped_figure_reopens_its_experiment() {
    #[derive(Debug)]
    struct Dropped(std::path::PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }

        fn bytes(&self) -> Result<Vec<u8>, String> {
            std::fs::read(&self.0).map_err(|error| error.to_string())
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let scenario = Scenario::builtin("free-fall").unwrap();
    let path = folder.path().join("fall.svg");
    std::fs::write(&path, crate::plot_svg(&scenario, "velocity").unwrap()).unwrap();
    let mut window = Window::new();
    window.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path)));
    window.settle();
    assert_eq!((window.app().session.view.kind, window.x(0)), (crate::plots::PlotKind::Velocity, 450.0));
}

#[test]
fn a_table_of_results_gets_its_verdict() {
    let Window(window) = Window::with("results.CSV", "t;x;v\n0;1;0\n0,1;1;-3,948\n0,2;0,605;-7,106\n");
    window.get_by_label_contains("The data matches explicit-euler");
}

#[test]
fn a_stored_formula_with_two_readings_opens_with_a_warning() {
    let figure = include_str!("../../../tests/stored/format-1-two-readings/figure.svg");
    let lesson = include_str!("../../../tests/stored/format-1-two-readings/lesson.md");
    let old_settings = Window::with("figure.svg", figure).settings().replace("(w)", " w").replace("(-w)", "-w");
    for window in
        [Window::with("figure.svg", figure), Window::with("lesson.md", lesson), Window::restored(old_settings)]
    {
        assert!(window.shows("It was opened as `cos(w)*t`") && window.shows("It was opened as `2^(-w)*y`"));
    }
}
